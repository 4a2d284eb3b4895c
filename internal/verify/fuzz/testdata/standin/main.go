// Command standin takes the place of kerngen in the fuzzer's own tests. Its
// only variant is a copy of the source, spoilt as -fault says in each kernel
// that contains the text of -in.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

func main() {
	fault := flag.String("fault", "", "refuse, internal, panic, build, exit or swap")
	trigger := flag.String("in", "", "the text that brings on the fault")
	flag.String("isa", "", "ignored")
	flag.String("variants", "", "ignored")
	if err := flag.CommandLine.Parse(os.Args[2:]); err != nil {
		log.Fatal(err)
	}
	paths, _ := filepath.Glob("kern*.go")
	output := map[string]string{"variant.go": "package main\ntype variant struct { Name string; Available bool; Func any }\n"}
	var messages []string
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			log.Fatal(err)
		}
		name := strings.TrimSuffix(path, ".go")
		exported := "K" + name[1:]
		// The copy shares the source's element types, but has its own helpers.
		var copied string
		for declaration := range strings.SplitSeq(string(content), "\n\n") {
			if !strings.HasPrefix(declaration, "type "+name+"_unit") && !strings.HasPrefix(declaration, "type "+name+"_record") {
				copied += declaration + "\n\n"
			}
		}
		copied = strings.NewReplacer(name+"_unit", name+"_unit", name+"_record", name+"_record", name, exported).Replace(copied)
		if strings.Contains(copied, *trigger) {
			switch *fault {
			case "refuse":
				messages = append(messages, fmt.Sprintf("%s:3:1: %s is not to my taste", path, name))
			case "internal":
				messages = append(messages, path+":3:1: internal error: planted")
			case "panic":
				panic("planted")
			case "build":
				copied += "var _ int = planted\n"
			case "exit":
				copied = strings.Replace(copied, "package main\n", "package main\nimport \"os\"\n", 1)
				copied = strings.Replace(copied, " {\n", " {\nos.Exit(3)\n", 1)
			case "swap":
				copied = strings.ReplaceAll(copied, *trigger, "max(")
			}
		}
		var parameter, argument string
		if match := regexp.MustCompile(`func ` + name + `(\[.*?\])`).FindSubmatch(content); match != nil {
			parameter, argument = string(match[1]), "[T]"
		}
		output["copy_"+path] = copied + fmt.Sprintf(`func %sVariants%s() []variant { return []variant{{"source", true, %s}, {"copy", true, %s}} }`,
			exported, parameter, name+argument, exported+argument)
	}
	if len(messages) > 0 {
		fmt.Fprintln(os.Stderr, strings.Join(messages, "\n"))
		os.Exit(1)
	}
	for path, content := range output {
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

package main

import (
	"flag"
	"fmt"
	"strings"
)

const introduction = `Kerngen turns plain Go loops into fast kernels. Mark a function,

	//kerngen:kernel [options]
	func dot(x, y []float32) (s float32) { ... }

and "kerngen gen ." adds Dot, with the same signature. The options are name=Other
and the flags -align, -chains and so on of gen, written as chains=8 or exact.

Usage: kerngen COMMAND [flags] [arguments]

`

// Help lists the commands, so it cannot be in their initialiser.
func init() {
	commands = append(commands, command{
		name:    "help",
		usage:   "[command]",
		summary: "list the commands, or the flags of one",
		setup:   func(*flag.FlagSet) func([]string) error { return help },
	})
}

func help(args []string) error {
	if len(args) > 1 {
		return usagef("kerngen help takes at most one command")
	}
	text := overview()
	if len(args) == 1 {
		cmd, err := findCommand(args[0])
		if err != nil {
			return err
		}
		text = cmd.manual()
	}
	_, err := fmt.Print(text)
	return err
}

func overview() string {
	var text strings.Builder
	text.WriteString(introduction)
	for _, cmd := range commands {
		fmt.Fprintf(&text, "  %-9s %s\n", cmd.name, cmd.summary)
	}
	return text.String()
}

func (cmd command) manual() string {
	var text strings.Builder
	usage := strings.TrimSpace(cmd.name + " " + cmd.usage)
	fmt.Fprintf(&text, "kerngen %s: %s\n\nUsage: kerngen %s\n", cmd.name, cmd.summary, usage)
	fs := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	fs.SetOutput(&text)
	cmd.setup(fs)
	fs.PrintDefaults()
	return text.String()
}

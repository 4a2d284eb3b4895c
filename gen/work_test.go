package gen_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"
	"golang.org/x/tools/cover"

	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

// callOne is a test that calls the function that its flag names, on square matrices of small numbers.
const callOne = `package %s

import (
	"cmp"
	"flag"
	"reflect"
	"testing"
)

var (
	called    = flag.String("call", "", "")
	functions = map[string]struct{ fn any; params []string }{%s}
)

func TestCall(t *testing.T) {
	const side = 96
	own, named := functions[*called]
	if !named {
		return
	}
	fn := reflect.ValueOf(own.fn)
	var args []reflect.Value
	for i, name := range own.params {
		arg := reflect.New(fn.Type().In(i)).Elem()
		switch {
		case arg.Kind() == reflect.Slice:
			length := cmp.Or(map[string]int{"probe": side, "signal": 2 * side * side}[name], side*side)
			arg.Set(reflect.MakeSlice(arg.Type(), length, length))
			for j := range arg.Len() {
				if element := arg.Index(j); element.Kind() == reflect.Bool {
					element.SetBool(j%%3 == 0)
				} else if !element.CanComplex() {
					element.Set(reflect.ValueOf(j %% 3).Convert(element.Type()))
				}
			}
		case arg.CanFloat():
			arg.SetFloat(0.5)
		case len(name) == 1:
			arg.Set(reflect.ValueOf(side).Convert(arg.Type()))
		default:
			arg.Set(reflect.ValueOf(1).Convert(arg.Type()))
		}
		args = append(args, arg)
	}
	fn.Call(args)
}
`

// checkShareOfWork fails unless assembly does most of each kernel's work. A guard that
// always fails would pass every other test. It counts the statements of Go that a call runs.
func checkShareOfWork(t *testing.T, dir string) {
	if runtime.GOARCH != "arm64" && !cpu.X86.HasAVX2 {
		t.Skip("no assembly would run")
	}
	kernels, table := map[string]string{}, ""
	var pkg string
	for name, source := range testmodule.Read(t, dir) {
		if strings.Contains(name, "kerngen") || !strings.HasSuffix(name, ".go") {
			continue
		}
		pkg = regexp.MustCompile(`(?m)^package (\w+)`).FindStringSubmatch(source)[1]
		for _, m := range signature.FindAllStringSubmatch(source, -1) {
			params := strings.Split(parameter.ReplaceAllString(m[2], "$1$2 "), " ")
			kernels[m[1]] = strings.ToUpper(m[1][:1]) + m[1][1:]
			for _, fn := range []string{m[1], kernels[m[1]]} {
				table += fmt.Sprintf("%q: {%[1]s, %#v},\n", fn, params[:len(params)-1])
			}
		}
	}
	testmodule.Write(t, dir, files{"call_test.go": fmt.Sprintf(callOne, pkg, "\n"+table)})
	program, profile := filepath.Join(dir, "call.test"), filepath.Join(dir, "call.out")
	testmodule.Go(t, dir, "test", "-c", "-covermode=count", "-o", program)
	statements := func(fn string) (count int) {
		call := exec.Command(program, "-test.run=TestCall", "-test.coverprofile="+profile, "-call="+fn)
		if out, err := call.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", fn, err, out)
		}
		profiles, err := cover.ParseProfiles(profile)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range profiles {
			for _, block := range file.Blocks {
				count += block.NumStmt * block.Count
			}
		}
		return count
	}
	idle := statements("")
	for plain, fast := range kernels {
		left, all := statements(fast)-idle, statements(plain)-idle
		// A call for each row would run more than this too.
		if t.Logf("%s: %d statements of %d", fast, left, all); left > 250 || left > all/2 {
			t.Errorf("%s runs %d statements of Go, and %s %d", fast, left, plain, all)
		}
	}
}

var (
	signature = regexp.MustCompile(`//kerngen:kernel.*\nfunc (\w+)\((.*?)\)`)
	parameter = regexp.MustCompile(`(\w+)[^,]*, ?|(\w+)[^,]*$`)
)

// Package kernel makes random kernels, and smaller versions of them.
//
// A kernel type-checks, terminates on every input that package trial gives it,
// and has results that do not depend on the float liberties kerngen may take.
package kernel

import (
	"fmt"
	"go/format"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/verify/fuzz/trial"
)

// Kernel is a marked function with the types and helpers that it needs.
type Kernel struct {
	// Number is the kernel's position in its seed's sequence.
	Number int
	// InputSeed decides the arguments that the kernel is tried on.
	InputSeed uint64
	// Depth is that of the deepest loop nest.
	Depth int

	options       []string
	typeArguments []string // of a generic kernel
	needsExact    bool     // the results depend on the option exact
	namedResults  bool
	params        []*param
	results       []variable
	body          *node // starts with the declarations of the results
	helpers       *node // a block of package-level declarations
}

type param struct {
	trial.Arg
	typ    string
	rounds bool // its elements are floats
	slack  int  // elements beyond Arg.Len
	cursor bool // a loop advances it, so nothing else may use it
	fixed  bool // a loop ranges over it, so it must not grow
}

// ownName stands for the kernel's name, which prefixes its package-level names
// so that any kernels can share a package.
const ownName = "KERNEL"

// resultList stands for the results in a return statement. The form
// RESULTS[name=value] returns value in place of one of them.
var resultList = regexp.MustCompile(`RESULTS(?:\[(\w+)=([^\]]+)\])?`)

// Source returns a Go file of package main in which the kernel has the given
// name, and a description of its parameters.
func (k *Kernel) Source(name string) (string, []trial.Arg) {
	function, args := k.function()
	helpers := k.helpers.statements(function)
	k.passTypeParameter(helpers, &function)
	code := strings.ReplaceAll(function+"\n\n"+strings.Join(helpers, "\n\n"), ownName, name)
	file := "package main\n\n"
	for _, pkg := range []string{"encoding/binary", "math", "math/bits"} {
		if mentions(code, path.Base(pkg)) {
			file += fmt.Sprintf("import %q\n", pkg)
		}
	}
	formatted, err := format.Source([]byte(file + "\n" + code))
	if err != nil {
		panic(fmt.Sprintf("kernel %d does not parse: %v\n%s", k.Number, err, code))
	}
	return string(formatted), args
}

// Size returns the bytes of the kernel's body.
func (k *Kernel) Size() int { return len(k.body.String()) }

// function prints the marked function, with only the names that it uses.
func (k *Kernel) function() (string, []trial.Arg) {
	body := k.body.String()
	var names, results, params []string
	for _, r := range k.results {
		if !mentions(body, r.name) {
			continue
		}
		names = append(names, r.name)
		if k.namedResults {
			body = strings.Replace(body, r.name+" :=", r.name+" =", 1)
			results = append(results, r.name+" "+r.typ.name)
		} else {
			results = append(results, r.typ.name)
		}
	}
	if len(names) > 0 {
		body += "\nreturn RESULTS"
	}
	body = resultList.ReplaceAllStringFunc(body, func(text string) string {
		match, values := resultList.FindStringSubmatch(text), slices.Clone(names)
		if i := slices.Index(names, match[1]); i >= 0 {
			values[i] = match[2]
		}
		return strings.Join(values, ", ")
	})
	var args []trial.Arg
	for _, p := range k.params {
		if !mentions(body, p.Name) {
			continue
		}
		arg := p.Arg
		if p.slack > 0 {
			arg.Len += fmt.Sprint("+", p.slack)
		}
		args, params = append(args, arg), append(params, p.Name+" "+p.typ)
	}
	options := strings.Join(k.options, " ")
	if k.typeArguments != nil {
		options = strings.TrimSpace("types=" + strings.Join(k.typeArguments, ",") + " " + options)
	}
	return fmt.Sprintf("//kerngen:kernel %s\nfunc %s(%s) (%s) {\n%s\n}", options,
		ownName+k.typeParameters(), strings.Join(params, ", "), strings.Join(results, ", "), body), args
}

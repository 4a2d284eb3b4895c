package goemit

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/emit/unit"
)

// wordsOf64Bits holds on every platform on which variants may run. All of those lay out a type alike.
const wordsOf64Bits = "!(386 || arm || mips || mipsle)"

// Assertions returns a file that stops compiling when a type or constant that the fast paths depend on changes.
// There is none if they depend on none.
func Assertions(u *unit.File) (map[string][]byte, error) {
	f := &file{u}
	var conditions, types []string
	for _, k := range f.Kernels {
		conditions, types = union(conditions, k.Assumptions.Conditions), union(types, k.Assumptions.Types)
	}
	var decls []jen.Code
	if types != nil {
		decls = append(decls, jen.Comment("Sizeof checks the types of its operand, and evaluates nothing.").Line().
			Const().Id("_").Op("=").Add(f.qualified("unsafe", "Sizeof")).
			Call(jen.Index().Any().Custom(lines("{", "}"), ids(types)...)))
	}
	if conditions != nil {
		fresh := "kerngen_" + f.Kernels[0].Name + "_fresh"
		decls = append(decls,
			jen.Comment("A map literal cannot have the key false twice.").Line().
				Var().Id("_").Op("=").Id("map[bool]int{false: 0, "+fresh+": 1}").Line(),
			jen.Const().Id(fresh).Op("=").Id(strings.Join(conditions, " &&\n")).Line())
	}
	if decls == nil {
		return nil, nil
	}
	name := f.Prefix + "_assert.go"
	directive := "//line " + name + " is stale; generate again with kerngen gen"
	intro := jen.Comment("The fast paths have these values and types built in. If one changes, the compiler says:").
		Line().
		Comment(directive + ":1:1").Line()
	text, err := f.render(wordsOf64Bits, slices.Insert(decls, 0, jen.Code(intro)))
	if err != nil {
		return nil, fmt.Errorf("internal error: %s: %w", name, err)
	}
	// Errors keep their true line numbers.
	before, after, _ := bytes.Cut(text, []byte(directive+":1"))
	line := bytes.Count(before, []byte("\n")) + 2
	return map[string][]byte{name: fmt.Appendf(nil, "%s%s:%d%s", before, directive, line, after)}, nil
}

func union(list, more []string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func fitsName(k *unit.Kernel) string { return "kerngen_" + k.Name + "_fits" }

// fits declares the variable that says whether a kernel's guards hold.
func fits(k *unit.Kernel) jen.Code {
	return jen.Commentf("%s says whether this build has the imported constants", fitsName(k)).Line().
		Comment("and types that the fast paths were made for.").Line().
		Var().Defs(jen.Id(fitsName(k)).Op("=").Id(strings.Join(k.Assumptions.Guards, " &&\n")))
}

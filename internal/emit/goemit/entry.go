package goemit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/plan"
)

// entry writes the declarations of one kernel.
type entry struct {
	*file
	*unit.Kernel
	sig generated.Signature
}

func (e entry) copyName() string      { return "kerngen_" + e.Name }
func (e entry) bestName() string      { return e.copyName() + "_best" }
func (e entry) availableName() string { return e.copyName() + "_available" }

// signature returns the parameters and results, after any others.
func (e entry) signature(first ...string) string {
	for _, p := range e.sig.Params {
		first = append(first, p.Name+" "+p.Type)
	}
	return fmt.Sprintf("(%s) %s", strings.Join(first, ", "), e.sig.Results)
}

// instance returns a generic function of the kernel's, with its type argument.
func (e entry) instance(name string) *jen.Statement {
	if e.sig.TypeName == "" {
		return jen.Id(name)
	}
	return jen.Id(name).Index(jen.Id(e.sig.TypeName))
}

// forward returns a statement that calls the copy of the kernel as some variant.
func (e entry) forward(variant jen.Code) jen.Code { return e.forwardTo(e.copyName(), variant) }

// forwardTo returns a statement that calls a function with the kernel's arguments, after some others.
func (e entry) forwardTo(name string, args ...jen.Code) jen.Code {
	for i, p := range e.sig.Params {
		if args = append(args, jen.Id(p.Name)); e.sig.Variadic && i == len(e.sig.Params)-1 {
			args[len(args)-1] = jen.Id(p.Name).Op("...")
		}
	}
	call := e.instance(name).Call(args...)
	if e.sig.Results == "" {
		return call
	}
	return jen.Return(call)
}

func (f *file) entryPoints(k *unit.Kernel) []jen.Code {
	e := entry{f, k, k.Signature}
	call := e.forward(jen.Id(e.bestName()))
	if len(k.Loops) == 0 && !k.Options.Reproducible {
		call = e.forwardTo(e.Source)
	}
	decls := []jen.Code{
		e.doc().Func().Id(k.Name + e.sig.TypeParams + e.signature()).Block(call),
		e.variants(),
		jen.Commentf("%s says which variants this CPU and build can run.", e.availableName()).Line().
			Var().Id(e.availableName()).Op("=").Index(jen.Op("...")).Bool().CustomFunc(lines("{", "}"), e.availability),
		e.best(),
		e.copy(),
		jen.Id(k.Unfused),
	}
	if k.Options.Parallel {
		decls = append(decls, e.parallel())
	}
	return decls
}

// doc returns the source function's doc comment under the generated name, and how the two relate.
func (e entry) doc() *jen.Statement {
	text, subject := e.Doc, e.Name
	if rest, ok := strings.CutPrefix(text, e.Source+" "); ok {
		text, subject = e.Name+" "+rest, "It"
	}
	text += fmt.Sprintf("\n%s does what %s does, with the best variant that this CPU can run.", subject, e.Source)
	comment := new(jen.Statement)
	for line := range strings.SplitSeq(strings.TrimPrefix(text, "\n"), "\n") {
		comment.Comment("// " + line).Line()
	}
	return comment
}

func lines(open, close string) jen.Options {
	return jen.Options{Open: open, Close: close, Separator: ",", Multi: true}
}

func (e entry) variants() jen.Code {
	funcType := "func" + e.signature()
	names := []jen.Code{jen.Lit("source")}
	for _, p := range e.Variants {
		names = append(names, jen.Lit(p.String()))
	}
	shortest := 0
	for _, loop := range e.Loops {
		if shortest == 0 || loop.Nest.MinLen < shortest {
			shortest = loop.Nest.MinLen
		}
	}
	closure := jen.Id(funcType).Block(e.forward(jen.Id(variantVar)))
	call := jen.Func().Params(jen.Id(variantVar).Int()).Id(funcType).Block(jen.Return(closure))
	return jen.Commentf("%sVariants lists the implementations of %[1]s.", e.Name).Line().
		Func().Id(e.Name + "Variants" + e.sig.TypeParams).Params().Id("KernelVariants").Index(jen.Id(funcType)).Block(
		jen.Return(jen.Id("kerngenList").Custom(lines("(", ")"),
			jen.Index().String().Values(names...), jen.Id(e.availableName()).Index(jen.Op(":")), e.picker(),
			jen.Lit(shortest),
			e.instance(e.Source), call)))
}

// availability lists the condition of each variant. That of assembly comes from its own instructions.
func (e entry) availability(g *jen.Group) {
	g.True()
	for _, p := range e.Variants {
		cond := jen.Id("kerngenCanRun")
		if e.Options.Exact && e.Fuses {
			cond.Op("&& !").Id("kerngenCompilerFuses").Call()
		}
		for _, platform := range plan.Platforms {
			if platform.Has(p.ISA) {
				cond.Op("&&").Id(builtFor(e.Kernel, platform))
			}
		}
		features := map[string]bool{}
		for _, loop := range e.Compiled() {
			if r := loop.Routines[p]; r != nil {
				for _, feature := range r.Features {
					features[feature] = true
				}
			}
		}
		for _, feature := range slices.Sorted(maps.Keys(features)) {
			has := e.qualified("golang.org/x/sys/cpu", feature)
			if p.ISA.IsC() {
				has = jen.Parens(e.qualified("runtime", "GOARCH").Op("!=").Lit("amd64").Op("||").Add(has))
			}
			cond.Op("&&").Add(has)
		}
		g.Add(cond)
	}
}

// numbered returns the instantiations of one loop.
func numbered(loops []*unit.Loop, number int) []*unit.Loop {
	return slices.DeleteFunc(slices.Clone(loops), func(l *unit.Loop) bool { return l.Number != number })
}

// insertions returns the code for some loops, by number. attempts is given the instantiations of each.
func (e entry) insertions(loops []*unit.Loop, attempts func(*jen.Group, []*unit.Loop)) map[int]generated.Insertion {
	insertions := map[int]generated.Insertion{}
	for _, loop := range loops {
		if _, made := insertions[loop.Number]; !made {
			top := func(g *jen.Group) { attempts(g, numbered(loops, loop.Number)) }
			insertions[loop.Number] = e.insertion(loop.Number, loop.Site.Cond, top)
		}
	}
	return insertions
}

// body returns the kernel's statements, which call the helpers that copy declares.
func (e entry) body(insertions map[int]generated.Insertion) string {
	body, _ := e.Copy(fastHelpers, insertions)
	return body
}

// fastHelpers is the family of the copies of helpers that have fast paths.
const fastHelpers = "fast"

// shortcut sends to the plain function the calls that no fast path would take.
func (e entry) shortcut(g *jen.Group) {
	cond := jen.Id(variantVar).Op("==").Lit(0)
	if e.Short != "" {
		// Negated, it has the Go compiler put the plain function out of line.
		cond = jen.Op("!").Parens(jen.Id(variantVar).Op("!=").Lit(0).Op("&& !").Parens(jen.Id(e.Short)))
	}
	e.leaveToSource(g, cond)
}

// leaveToSource does nothing in a reproducible kernel, since the plain function may round otherwise.
func (e entry) leaveToSource(g *jen.Group, cond jen.Code) {
	if e.Options.Reproducible {
		return
	}
	g.If(cond).Block(e.returnFromSource())
}

// returnFromSource returns the statements that hand the whole call to the plain function.
func (e entry) returnFromSource() jen.Code {
	if e.sig.Results == "" {
		return jen.Add(e.forwardTo(e.Source)).Line().Return()
	}
	return e.forwardTo(e.Source)
}

// copy returns the kernel's own statements, with a fast path in each loop that has one.
func (e entry) copy() jen.Code {
	insertions := map[int]generated.Insertion{}
	for _, loop := range e.Loops {
		if _, made := insertions[loop.Number]; !made {
			insertions[loop.Number] = e.withPlainCopy(numbered(e.Loops, loop.Number))
		}
	}
	for _, w := range e.Watchers {
		insertions[w.Number] = e.watch(insertions[w.Number], w)
	}
	body, helpers := e.Copy(fastHelpers, insertions)
	const comment = "%s is %s with a fast path at the top of its loops. The fast path does the"
	return jen.Commentf(comment, e.copyName(), e.Source).Line().
		Comment("iterations that it can prove safe, and leaves the rest to the loop itself.").Line().
		Func().Id(e.copyName() + e.sig.TypeParams + e.signature(variantVar+" int")).BlockFunc(func(g *jen.Group) {
		e.shortcut(g)
		g.Id(body)
	}).Line().Line().Id(helpers)
}

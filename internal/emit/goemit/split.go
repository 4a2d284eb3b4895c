package goemit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/ir"
)

// blockUnits are the iterations that fill whole strips or tiles under the usual
// plans, and the fewest that run at about full speed.
var blockUnits = map[ir.Role]struct{ whole, least int }{
	ir.Sequential: {1, 1}, ir.Jammed: {12, 1}, ir.Skewed: {12, 1}, ir.Vectorised: {192, 96},
}

// splitter writes the code that shares one loop among threads. Like a fast
// path, it stands at the top of the loop's body and moves the loop's variables on.
type splitter struct {
	entry
	*unit.Shared
}

// printerOf returns a printer of one of the split's functions, in which a Stop gives up.
func (s splitter) printerOf(fn *ir.Func, prefix string, extra ...string) *driver {
	d := s.newDriver(s.Kernel, s.Loop, fn, generated.LocalPrefix+prefix, extra...)
	d.special = func(g *jen.Group, stop *ir.Value) { g.If(d.value(stop.Args[0])).Block(jen.Break()) }
	return d
}

// assign sets the loop's variables to the state that fn returns.
func (s splitter) assign(g *jen.Group, fn *ir.Func, extra ...string) {
	d := s.printerOf(fn, "S", slices.Concat(extra, s.snapshot())...)
	d.statements(g, fn.Body.Values)
	d.assignOutputs(g, fn.Body.Last().Args)
}

// snapshot names the variables that hold the cells which the guard has read for Start and Merge.
func (s splitter) snapshot() (names []string) {
	for i := range s.Split.Guard.Body.Last().Args[2:] {
		names = append(names, fmt.Sprint(generated.LocalPrefix, "Cell", i))
	}
	return names
}

// fastPaths returns the versions of the loop's fast path.
func (s splitter) fastPaths() []*unit.Loop {
	return slices.DeleteFunc(numbered(s.Loops, s.Number), func(l *unit.Loop) bool { return l.TypeName != s.TypeName })
}

// ifShort returns code for in front of the loop that runs then if the loop is under the threshold.
func (s splitter) ifShort(then jen.Code) *jen.Statement {
	guard, values := s.printerOf(s.Split.Guard, "G", thresholdVar), shortCallsFirst(s.Split.Guard.Body)
	short := slices.IndexFunc(values, func(v *ir.Value) bool { return v.Op == ir.OpStop })
	condition := guard.evaluable(jen.Id("kerngenCanRun")).Op("&&").Parens(jen.Id(s.Site.Cond))
	return jen.If(condition).BlockFunc(func(g *jen.Group) {
		guard.statements(g, values[:short])
		g.If(guard.value(values[short].Args[0])).Block(then)
	})
}

func (s splitter) write(g *jen.Group) {
	guard := s.printerOf(s.Split.Guard, "G", thresholdVar)
	applies := guard.evaluable(jen.Id("kerngenCanRun"))
	if s.NeedsUnfused {
		applies.Op("&& !").Id("kerngenCompilerFuses").Call()
	}
	g.For(applies).BlockFunc(func(g *jen.Group) {
		guard.statements(g, shortCallsFirst(s.Split.Guard.Body))
		results := guard.values(s.Split.Guard.Body.Last().Args)
		g.Id(blocksVar).Op(":=").Add(s.cut(results[0], results[1]))
		g.If(jen.Id(blocksVar).Dot("count").Op("<").Lit(2)).Block(jen.Break())
		guard.pick(g, jen.Id(blocksVar).Dot("iterations"))
		noteSplit(g, s.Kernel)
		for i, name := range s.snapshot() {
			g.Id(name).Op(":=").Add(results[2+i])
		}

		carries := len(s.Split.Body.Root().Body.Params) > 1
		var fields, leaves []string
		for i, input := range s.Split.State {
			fields = append(fields, fmt.Sprintf("v%d %s", i, s.Site.Func.Inputs[input].Kind().GoType()))
			leaves = append(leaves, fmt.Sprint(endVar, ".v", i))
		}
		if carries {
			g.Id(endsVar).Op(":=").Make(jen.Index().Struct(ids(fields)...), jen.Id(blocksVar).Dot("count"))
		}
		g.BlockFunc(func(g *jen.Group) { s.share(g, carries) })
		for _, leaf := range s.Split.Sums {
			s.checkSum(g, leaf, leaves[leaf])
		}
		if carries {
			g.Add(eachEnd()).BlockFunc(func(g *jen.Group) { s.assign(g, s.Split.Merge, leaves...) })
		} else {
			s.assign(g, s.Split.Start, blocksVar+".iterations")
		}
		leaveFaultsToPlain(g)
		g.Break()
	})
}

// eachEnd returns the header of a loop over the states in which the blocks ended.
func eachEnd() *jen.Statement {
	ends := jen.Id(endsVar).Index(jen.Op(":").Id(blocksVar).Dot("count"))
	return jen.For(jen.List(jen.Id("_"), jen.Id(endVar)).Op(":=").Range().Add(ends))
}

// checkSum leaves the whole loop to one thread if the blocks' parts of a sum do not add up to a finite number.
func (s splitter) checkSum(g *jen.Group, leaf int, part string) {
	sum := jen.Id(fmt.Sprint(generated.LocalPrefix, "Sum", leaf))
	g.Add(sum).Op(":=").Id(s.Site.Inputs[s.Split.State[leaf]].Expr)
	g.Add(eachEnd()).Block(jen.Add(sum).Op("+=").Id(part))
	g.If(jen.Add(sum).Op("*").Lit(0).Op("!=").Lit(0)).Block(
		jen.Comment("A block's sum may have overflowed where the loop's would not, so one thread does it again."),
		jen.Id(thresholdVar).Op("=").Id("kerngenNever"),
		jen.Break())
}

func (s splitter) cut(count, each jen.Code) jen.Code {
	size, packs := blockUnits[ir.Sequential], false
	if fast := s.fastPaths(); len(fast) > 0 {
		size, packs = blockUnits[fast[0].Nest.Body.Root().Body.Role], fast[0].Nest.Driver.Body.Has(ir.OpPool)
	}
	blocks := jen.Id("kerngenCut").Call(count, each, jen.Id(thresholdVar), jen.Lit(size.whole), jen.Lit(size.least))
	if packs && !s.Split.Regroups { // coarse blocks follow GOMAXPROCS, which a float sum must not
		blocks.Dot("coarse").Call(jen.Lit(size.whole))
	}
	return blocks
}

// share writes the passes over the blocks.
func (s splitter) share(g *jen.Group, carries bool) {
	g.Comment("The workers get copies, so that the variables of a short call stay on its stack.")
	copies := append([]string{variantVar}, s.Range.Variables...)
	shadow(g, copies)
	discard(g, s.Range.Unread)
	if s.Lookahead != nil {
		stops := jen.Func().Params(jen.List(ids([]string{fromVar, leftVar})...).Int64()).Bool()
		g.Id(blocksVar).Op("=").Id(blocksVar).Dot("upToStop").Call(stops.BlockFunc(func(g *jen.Group) {
			s.begin(g)
			discard(g, s.assigned())
			s.ranged(g, s.Lookahead)
			g.Return(jen.Id(leftVar).Op("==").Lit(0))
		}))
	}
	if !carries && !s.Split.Stores() {
		// A search has nothing left to do.
		discard(g, copies)
		return
	}
	pass := jen.Id(blocksVar).Op("=").Id(blocksVar).Dot("upToFault")
	if s.Split.Stores() {
		s.checkAccessible(g, s.Kernel, s.Loop, blocksVar+".iterations")
		pass = jen.Id(blocksVar).Dot("run")
	}
	body := jen.Func().Params(jen.Id(blockVar).Int(), jen.List(ids([]string{fromVar, leftVar})...).Int64())
	g.Add(pass).Call(body.BlockFunc(func(g *jen.Group) {
		s.begin(g)
		s.loop(g)
		if !carries {
			discard(g, s.assigned())
			return
		}
		g.Id(endVar).Op(":=").Op("&").Id(endsVar).Index(jen.Id(blockVar))
		for i, input := range s.Split.State {
			g.Id(endVar).Dot(fmt.Sprint("v", i)).Op("=").Id(s.Site.Inputs[input].Expr)
		}
	}))
}

// assigned lists the variables that hold the state, and the temporaries that are declared outside the loop.
func (s splitter) assigned() (names []string) {
	names = slices.Clone(s.Site.Private)
	for _, out := range s.Site.Outputs {
		name, _, _ := strings.Cut(out.Expr, ".")
		if !slices.Contains(names, name) && slices.Contains(s.Range.Variables, name) {
			names = append(names, name)
		}
	}
	return names
}

// begin gives a block variables of its own, in the state from which it starts.
func (s splitter) begin(g *jen.Group) {
	shadow(g, append([]string{variantVar}, s.assigned()...))
	discard(g, s.Site.Private)
	s.assign(g, s.Split.Start, fromVar)
}

// ranged writes a fast path that does no more iterations than its block has left.
func (s splitter) ranged(g *jen.Group, versions ...*unit.Loop) {
	for _, loop := range versions {
		d := s.newDriver(s.Kernel, loop, loop.Nest.Ranged, valueVar, leftVar)
		g.For(d.applies()).BlockFunc(d.attempt)
	}
}

// loop writes the loop itself with its fast paths, to end with the block.
func (s splitter) loop(g *jen.Group) {
	insertions := s.insertions(slices.DeleteFunc(slices.Clone(s.Loops), func(l *unit.Loop) bool {
		return l.TypeName != s.TypeName || !slices.Contains(s.Range.Inner, l.Number)
	}), s.attempts)
	var own generated.Insertion
	if fast := s.fastPaths(); len(fast) > 0 {
		own = s.insertion(s.Number, leftVar+" > 0", func(g *jen.Group) { s.ranged(g, fast...) })
		insertions[s.Number] = own
	}
	if len(insertions) == 0 {
		discard(g, []string{variantVar})
	}
	own.Top += "\n" + leftVar + "--"
	insertions[s.Number] = own
	g.Id(s.Range.Loop(insertions, leftVar+" > 0"))
}

func shadow(g *jen.Group, names []string) {
	if len(names) > 0 {
		g.List(ids(names)...).Op(":=").List(ids(names)...)
	}
}

// discard keeps the compiler from calling variables unused.
func discard(g *jen.Group, names []string) {
	if len(names) > 0 {
		g.List(ids(slices.Repeat([]string{"_"}, len(names)))...).Op("=").List(ids(names)...)
	}
}

package goemit

import (
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/ir"
)

// The variables that threads add to the copy of a kernel.
const (
	thresholdVar = generated.LocalPrefix + "Threshold"
	blocksVar    = generated.LocalPrefix + "Blocks"
	blockVar     = generated.LocalPrefix + "Block"
	fromVar      = generated.LocalPrefix + "From"
	leftVar      = generated.LocalPrefix + "Left"
	endsVar      = generated.LocalPrefix + "Ends"
	endVar       = generated.LocalPrefix + "End"
)

// parallel returns NameParallel, and the copy of the kernel behind it.
func (e entry) parallel() jen.Code {
	name := e.copyName() + "_parallel"
	call := func(threshold jen.Code) jen.Code { return e.forwardTo(name, jen.Id(e.bestName()), threshold) }
	threshold, declaration := e.threshold()
	loops := slices.Clone(e.Loops)
	for _, s := range e.Shared {
		loops = append(loops, s.Loop)
	}
	insertions := e.insertions(loops, e.threadedAttempts)
	for number, in := range insertions {
		in.First = e.onceUnlessSplit(numbered(e.Loops, number))
		insertions[number] = in
	}
	signature := e.signature(variantVar+" int", thresholdVar+" int64")
	always := generated.AlwaysSplit(e.Name)
	const comment = "%sParallel does what %[1]s does, and shares a long loop among up to GOMAXPROCS"
	return declaration.Commentf(comment, e.Name).Line().
		Comment("goroutines. Its results do not depend on how many there are.").Line().
		Func().Id(e.Name+"Parallel"+e.sig.TypeParams+e.signature()).Block(call(threshold)).Line().Line().
		Commentf("%s splits every loop that it can, however short, for the tests.", always).Line().
		Func().Id(always+e.sig.TypeParams+e.signature()).Block(call(jen.Lit(0))).Line().Line().
		Commentf("%s is %s, but splits a loop that it expects to take %s picoseconds.",
			name, e.copyName(), thresholdVar).Line().
		Func().Id(name + e.sig.TypeParams + signature).BlockFunc(func(g *jen.Group) {
		if e.Short != "" && !slices.ContainsFunc(e.Shared, e.outlastsShort) {
			e.leaveToSource(g, jen.Id(e.Short).Op("&&").Id(thresholdVar).Op("> 0"))
		}
		g.Id(e.body(insertions))
	})
}

// outlastsShort reports whether a loop may be worth splitting in a call that is too short for any fast path.
func (e entry) outlastsShort(s *unit.Shared) bool {
	return len(splitter{e, s}.fastPaths()) == 0 || s.Split.Body.Root().Body.Has(ir.OpLoop)
}

// onceUnlessSplit is like once, but passes over a loop that reaches the threshold.
func (e entry) onceUnlessSplit(loops []*unit.Loop) string {
	var attempts []jen.Code
	for _, loop := range loops {
		once := retry{}.first(e, []*unit.Loop{loop})
		if once == "" || loop.Nest.Panel > 0 {
			continue
		}
		attempt := jen.Id(once)
		for _, s := range e.Shared {
			if s := (splitter{e, s}); slices.Contains(s.fastPaths(), loop) {
				attempt = s.ifShort(attempt)
			}
		}
		attempts = append(attempts, attempt)
	}
	return e.text(attempts...)
}

// threadedAttempts writes the splits of one loop, and then its fast paths for what they leave.
func (e entry) threadedAttempts(g *jen.Group, loops []*unit.Loop) {
	for _, s := range e.Shared {
		if slices.Contains(loops, s.Loop) {
			splitter{e, s}.write(g)
		}
	}
	fast := numbered(e.Loops, loops[0].Number)
	for _, loop := range fast {
		d := e.newDriver(e.Kernel, loop, loop.Nest.Driver, valueVar)
		if loop.Nest.Panel > 0 {
			d.outermost = d.sharePanels
		}
		g.For(d.applies()).BlockFunc(d.attempt)
	}
	if len(fast) == 0 {
		discard(g, []string{delayVar(loops[0].Number)})
	}
}

// sharePanels writes the loop of an interchanged nest's driver, whose steps the guard has proved independent.
func (d *driver) sharePanels(g *jen.Group, loop *ir.Value) {
	step := loop.Counter().Next().Args[1-slices.Index(loop.Counter().Next().Args, loop.Counter())]
	steps := jen.Parens(d.operand(loop.Limit()).Op("-").Lit(1)).Op("/").Add(d.operand(step)).Op("+").Lit(1)
	g.If(d.operand(step).Op("<").Add(d.operand(loop.Limit()))).BlockFunc(func(g *jen.Group) {
		panel := jen.Lit(int(d.loop.Nest.Panel))
		g.Id(blocksVar).Op(":=").Id("kerngenCut").Call(steps, panel, jen.Id(thresholdVar), jen.Lit(1), jen.Lit(1))
		if d.loop.Footprint != nil {
			d.checkAccessible(g, d.kernel, d.loop, "int64(kerngenNever)")
			leaveFaultsToPlain(g, jen.Break())
		}
		g.Comment("The workers get copies, so that the variables of a short call stay on its stack.")
		shadow(g, []string{variantVar})
		noteSplit(g, d.kernel)
		outer := maps.Clone(d.names)
		defer func() { d.names = outer }()
		for v := range loop.Body.All() {
			for _, arg := range v.Args {
				if !arg.In(loop) && arg.Op != ir.OpConst && d.names[arg] == outer[arg] {
					d.declare(g, arg, d.value(arg))
				}
			}
		}
		span := jen.List(ids([]string{fromVar, leftVar})...)
		advance := jen.Add(span).Op("=").List(jen.Id(fromVar).Op("+").Lit(1), jen.Id(leftVar).Op("-").Lit(1))
		g.Id(blocksVar).Dot("run").Call(jen.Func().Params(jen.Id("_").Int(), jen.Add(span).Int64()).Block(
			jen.For(jen.Empty(), jen.Id(leftVar).Op(">").Lit(0), advance).
				BlockFunc(func(g *jen.Group) {
					d.declare(g, loop.Counter(), jen.Id(fromVar).Op("*").Add(d.operand(step)))
					d.statements(g, loop.Body.Values)
				})))
	}).Else().BlockFunc(func(g *jen.Group) { d.region(g, loop) })
}

// checkAccessible writes the check that keeps workers from storing past a fault that the caller would recover from.
func (f *file) checkAccessible(g *jen.Group, k *unit.Kernel, loop *unit.Loop, iterations string) {
	d := f.newDriver(k, loop, loop.Footprint, generated.LocalPrefix+"F", iterations)
	g.If(jen.Id("kerngenRecoversFaults").Call()).BlockFunc(func(g *jen.Group) {
		d.statements(g, d.fn.Body.Values)
		var areas []jen.Code
		for fields := range slices.Chunk(d.values(d.fn.Body.Last().Args), form.AreaResults) {
			areas = append(areas, jen.Id("kerngenAreaOf").Call(fields...))
		}
		g.Id(blocksVar).Op("=").Id(blocksVar).Dot("ifAccessible").Custom(lines("(", ")"), areas...)
	})
}

// leaveFaultsToPlain turns the fast paths off, since a vector faults at another address and after other stores.
func leaveFaultsToPlain(g *jen.Group, then ...jen.Code) {
	g.If(jen.Id(blocksVar).Dot("faulted")).Block(append([]jen.Code{jen.Id(variantVar).Op("=").Lit(0)}, then...)...)
}

package goemit

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/ir"
)

// On a CPU with several size ranges, a call starts with a negative variant that
// stands for that CPU. The ranges are branches on constants, since searching a
// table made short calls 2 ns slower.

func usualName(k *unit.Kernel) string { return "kerngen_" + k.Name + "_usual" }

// tunedCPUs lists the CPU models for which any instantiation has ranges.
func tunedCPUs(k *unit.Kernel) (cpus []string) {
	for _, tuning := range k.Tunings {
		cpus = slices.AppendSeq(cpus, maps.Keys(tuning))
	}
	slices.Sort(cpus)
	return slices.Compact(cpus)
}

// numberOf returns a plan's variant. That of a plan with no code of its own is the plain loop.
func numberOf(k *unit.Kernel, r unit.Range) int { return 1 + slices.Index(k.Variants, r.Plan) }

// instances returns one loop for each instantiation of the kernel.
func (e entry) instances() []*unit.Loop {
	return slices.CompactFunc(slices.Clone(e.Loops), func(a, b *unit.Loop) bool { return a.TypeName == b.TypeName })
}

// best declares the variant with which calls start.
func (e entry) best() jen.Code {
	usual := jen.Id("kerngenFirst").Call(jen.Id(e.availableName()).Index(jen.Op(":").Lit(1 + e.Defaults)))
	if e.Tunings == nil {
		return jen.Var().Id(e.bestName()).Op("=").Add(usual)
	}
	table := jen.Map(jen.String()).Id("kerngenTuning").CustomFunc(lines("{", "}"), func(g *jen.Group) {
		for i, cpu := range tunedCPUs(e.Kernel) {
			var needs []jen.Code
			for _, loop := range e.instances() {
				for _, r := range e.Tunings[loop.TypeName][cpu] {
					needs = append(needs, jen.Lit(numberOf(e.Kernel, r)))
				}
			}
			var start jen.Code = jen.Lit(-1 - i)
			if len(needs) == 1 && len(e.instances()) == 1 {
				start = needs[0]
			}
			g.Lit(cpu).Op(":").Values(start, jen.Index().Int().Values(needs...))
		}
	})
	available := jen.Id(e.availableName()).Index(jen.Op(":"))
	return jen.Var().Id(usualName(e.Kernel)).Op("=").Add(usual).Line().Line().
		Commentf("%s follows kerngen.tune.json on the CPUs that it lists.", e.bestName()).Line().
		Var().Id(e.bestName()).Op("=").Id("kerngenTuned").Call(available, jen.Id(usualName(e.Kernel)), table)
}

// threshold returns the picoseconds from which NameParallel splits, and any declaration that they need.
func (e entry) threshold() (value jen.Code, declaration *jen.Statement) {
	picoseconds := func(d time.Duration) jen.Code { return jen.Op(fmt.Sprint(1000 * d.Nanoseconds())) }
	usual, name := picoseconds(e.Options.SplitFrom()), e.copyName()+"_threshold"
	if e.Thresholds == nil && e.Probed == nil {
		return usual, jen.Null()
	}
	byCPU := jen.Dict{}
	for cpu, threshold := range e.Thresholds {
		byCPU[jen.Lit(cpu)] = picoseconds(threshold)
	}
	table := jen.Map(jen.String()).Int64().Values(byCPU)
	return jen.Id(name), jen.Var().Id(name).Op("=").Id("kerngenTunedThreshold").Call(usual, table).Line().Line()
}

// chooseVariant replaces a negative variant with the one for a length. after
// adds to the case of each range, and to that of an untuned instantiation, for which the range is nil.
func chooseVariant(k *unit.Kernel, typeName string, length jen.Code, after func(*jen.Group, *unit.Range)) jen.Code {
	return jen.If(jen.Id(variantVar).Op("<").Lit(0)).Block(jen.Switch().BlockFunc(func(g *jen.Group) {
		for i, cpu := range tunedCPUs(k) {
			ranges := k.Tunings[typeName][cpu]
			for j, r := range ranges {
				cond, name := jen.Id(variantVar).Op("==").Lit(-1-i), "the plain loop"
				if j+1 < len(ranges) {
					cond.Op("&&").Add(length).Op("<").Op(fmt.Sprint(ranges[j+1].From))
				}
				if numberOf(k, r) > 0 {
					name = r.Plan.String()
				}
				g.Case(cond).BlockFunc(func(g *jen.Group) {
					g.Id(variantVar).Op("=").Lit(numberOf(k, r)).Comment(name)
					after(g, &r)
				})
			}
		}
		g.Default().BlockFunc(func(g *jen.Group) {
			g.Id(variantVar).Op("=").Id(usualName(k))
			after(g, nil)
		})
	}))
}

// picker returns a function from a loop's length to the variant that the dispatcher uses.
func (e entry) picker() jen.Code {
	return jen.Func().Params(jen.Id("n").Int()).Int().BlockFunc(func(g *jen.Group) {
		if e.Tunings == nil {
			g.Return(jen.Id(e.bestName()))
			return
		}
		g.Id(variantVar).Op(":=").Id(e.bestName())
		for _, loop := range e.instances() {
			length := jen.Int64().Call(jen.Id("n"))
			choice := chooseVariant(e.Kernel, loop.TypeName, length, func(*jen.Group, *unit.Range) {})
			if loop.TypeKind != ir.Void {
				choice = jen.If(isInstance(e.sig.TypeName, loop.TypeKind)).Block(choice)
			}
			g.Add(choice)
		}
		g.Return(jen.Id(variantVar))
	})
}

// pick lets the first loop that is long enough choose the variant for the whole
// call, which then runs just as the tuner measured it.
func (d *driver) pick(g *jen.Group, length jen.Code) {
	if d.kernel.Tunings == nil {
		return
	}
	g.Add(chooseVariant(d.kernel, d.loop.TypeName, length, func(g *jen.Group, r *unit.Range) {
		if r == nil && d.kernel.Probed != nil {
			g.Id("kerngenPickedAt").Op("=").Add(length)
		}
		once := d.loop.Nest != nil && d.fn == d.loop.Nest.Once // a split has no Nest
		if !once && (r == nil || d.loop.Routines[r.Plan] == nil) {
			g.Continue() // to find that the fast path does not apply
		}
	}))
}

// lengthOf returns the count that a driver compares with its shortest, or nil if the count is fixed.
func lengthOf(driver *ir.Func) *ir.Value {
	for _, stop := range driver.Body.Each(ir.OpStop) {
		if short := stop.Args[0]; stop.Imm == ir.ForGood && short.Op == ir.OpLt {
			return short.Args[0]
		}
	}
	return nil
}

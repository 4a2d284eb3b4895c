package goemit

import (
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/unit"
)

func rangesName(k *unit.Kernel, typeName string) string {
	return "kerngen_" + k.Name + "_ranges" + typeName
}

// instances returns one loop for each instantiation of the kernel.
func (e entry) instances() []*unit.Loop {
	return slices.CompactFunc(slices.Clone(e.Loops), func(a, b *unit.Loop) bool { return a.TypeName == b.TypeName })
}

func (e entry) tuned() bool { return e.Tunings != nil && len(e.Loops) > 0 }

// best declares the variant with which calls start, after the size ranges if there are any.
func (e entry) best() jen.Code {
	usual := jen.Id("kerngenFirst").Call(jen.Id(e.availableName()).Index(jen.Op(":").Lit(1 + e.Defaults)))
	if !e.tuned() {
		return jen.Var().Id(e.bestName()).Op("=").Add(usual)
	}
	decls := new(jen.Statement)
	var names []string
	for _, loop := range e.instances() {
		name, byCPU := rangesName(e.Kernel, loop.TypeName), e.Tunings[loop.TypeName]
		names = append(names, name)
		table := jen.Map(jen.String()).Id("kerngenRanges").CustomFunc(lines("{", "}"), func(g *jen.Group) {
			for _, cpu := range slices.Sorted(maps.Keys(byCPU)) {
				g.Lit(cpu).Op(":").ValuesFunc(func(g *jen.Group) {
					for _, r := range byCPU[cpu] {
						g.Values(jen.Lit(int(r.From)), jen.Lit(1+slices.Index(e.Variants, r.Plan)))
					}
				})
			}
		})
		decls.Commentf("%s gives the variant for each length, from kerngen.tune.json.", name).Line().
			Var().Id(name).Op("=").Id("kerngenTuned").Call(jen.Id(e.availableName()).Index(jen.Op(":")), usual, table).Line().Line()
	}
	return decls.Var().Id(e.bestName()).Op("=").Id("kerngenStart").Call(ids(names)...)
}

// picker returns a function from a loop's length to the variant that the dispatcher uses.
func (e entry) picker() jen.Code {
	return jen.Func().Params(jen.Id("n").Int()).Int().BlockFunc(func(g *jen.Group) {
		if !e.tuned() {
			g.Return(jen.Id(e.bestName()))
			return
		}
		for _, loop := range e.instances() {
			pick := jen.Return(jen.Id(rangesName(e.Kernel, loop.TypeName)).Dot("pick").Call(jen.Int64().Call(jen.Id("n"))))
			if loop.TypeKind == ir.Void {
				g.Add(pick)
				return
			}
			g.If(isInstance(e.Kernel, loop.TypeKind)).Block(pick)
		}
		g.Return(jen.Lit(0))
	})
}

// pick lets the first loop that is long enough choose the variant for the whole
// call, which then runs just as the tuner measured it.
func (d *driver) pick(g *jen.Group, count jen.Code) {
	if d.kernel.Tunings == nil {
		return
	}
	g.If(jen.Id(variantVar).Op("<").Lit(0)).BlockFunc(func(g *jen.Group) {
		if d.kernel.Probed != nil {
			g.Id("kerngenPickedAt").Op("=").Add(count)
		}
		g.Id(variantVar).Op("=").Id(rangesName(d.kernel, d.loop.TypeName)).Dot("pick").Call(count)
		g.Continue()
	})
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

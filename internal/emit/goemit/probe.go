package goemit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/generated"
)

// probe returns what the tuner needs beside a kernel: a copy that counts the
// iterations of its loops, and a loop that calls the source by name.
func (f *file) probe(k *unit.Kernel) []jen.Code {
	e := entry{file: f, Kernel: k, sig: k.Signature}
	trips, sink := e.copyName()+"_trips", e.copyName()+"_sink"
	counters := map[int]generated.Insertion{}
	for _, number := range k.Probed {
		counters[number] = generated.Insertion{Top: fmt.Sprintf("%s[%d]++", trips, number)}
	}
	body, helpers := e.Copy("counted", counters)
	const args, count = generated.LocalPrefix + "Args", generated.LocalPrefix + "Count"
	inlined := jen.Func().Id(e.copyName() + "_inlined" + e.sig.TypeParams)
	counted := jen.Func().Id(e.copyName() + "_counted" + e.sig.TypeParams + e.signature())
	return []jen.Code{
		jen.Var().Id(trips).Index(jen.Lit(1 + slices.Max(k.Probed))).Int64(),
		counted.Block(jen.Const().Id(variantVar).Op("=").Lit(0), jen.Id(body)),
		jen.Id(helpers),
		jen.Var().Id(sink).Index().Any(),
		inlined.Params(jen.Id(args).Index().Any(), jen.Id(count).Int()).BlockFunc(func(g *jen.Group) {
			var passed, results []string
			for i, p := range e.sig.Params {
				name := fmt.Sprint(generated.LocalPrefix, "P", i)
				element, variadic := strings.CutPrefix(p.Type, "...")
				if passed = append(passed, name); variadic {
					passed[i], p.Type = name+"...", "[]"+element
				}
				g.Id(name).Op(":=").Id(args).Index(jen.Lit(i)).Assert(jen.Id(p.Type))
			}
			for i := range e.sig.ResultTypes {
				results = append(results, fmt.Sprint(generated.LocalPrefix, "R", i))
			}
			body := e.instance(e.Source).Call(ids(passed)...)
			if len(results) > 0 {
				// Results that are never used would let the compiler drop the work.
				body = jen.If(jen.List(ids(results)...).Op(":=").Add(body), jen.Id(count).Op("==").Lit(1)).
					Block(jen.Id(sink).Op("=").Index().Any().Values(ids(results)...))
			}
			g.For(jen.Empty(), jen.Id(count).Op(">").Lit(0), jen.Id(count).Op("--")).Block(body)
		}),
	}
}

// noteSplit tells the tuner that a loop has been cut into several blocks.
func noteSplit(g *jen.Group, k *unit.Kernel) {
	if k.Probed != nil {
		g.If(jen.Id(blocksVar).Dot("count").Op(">").Lit(1)).Block(jen.Id("kerngenDidSplit").Op("=").True())
	}
}

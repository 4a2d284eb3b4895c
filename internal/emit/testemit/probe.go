package testemit

import (
	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/tuning/timing"
)

// Probed is a row, and which of its further entry points the tuner is to time.
type Probed struct {
	Row
	Parallel, GPU bool
}

// Probe returns the test that hands some kernels to the tuner. tuner is the
// import path of that package, and specs is passed on to its Main.
func Probe(pkgName, tuner, specs string, rows []Probed) ([]byte, error) {
	f := jen.NewFile(pkgName)
	f.ImportAlias("testing", "kerngentesting")
	f.ImportAlias(tuner, "kerngentuner")
	f.Func().Id("TestKerngenProbe").Params(jen.Id("kerngenT").Op("*").Qual("testing", "T")).Block(
		jen.Qual(tuner, "Main").CallFunc(func(g *jen.Group) {
			g.List(jen.Id("kerngenProbeArgs"), jen.Id("kerngenCPU"), jen.Lit(specs))
			for _, r := range rows {
				own := "kerngen_" + r.Name
				hooks := jen.Dict{}
				var entries []jen.Code
				if r.Parallel {
					hooks[jen.Id("Threshold")] = jen.Id("&" + own + "_threshold")
					hooks[jen.Id("DidSplit")] = jen.Id("&kerngenDidSplit")
					entries = append(entries, r.extra(timing.Parallel, r.Name+"Parallel"))
				}
				if r.GPU {
					report := jen.Qual(tuner, "GPUReport")
					status := report.Clone().Call(jen.Id("GPUStatus").Call())
					hooks[jen.Id("GPUStatus")] = jen.Func().Params().Add(report).Block(jen.Return(status))
					entries = append(entries, r.extra(timing.GPU, r.Name+"GPU"))
				}
				g.Id("kerngenProbed").Call(jen.Id("kerngenT"), r.variable(), r.repeaterName(),
					jen.Id(r.instance(own+"_inlined")), jen.Id(r.instance(own+"_counted")), jen.Id(own+"_trips[:]"),
					jen.Id("&"+own+"_best"), jen.Id("&"+own+"_usual"), jen.Id("&kerngenPickedAt"),
					jen.Qual(tuner, "Kernel").Values(hooks), jen.List(entries...))
			}
		}))
	return render("", f)
}

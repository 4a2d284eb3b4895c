package testemit

import (
	"bytes"

	"github.com/dave/jennifer/jen"
)

// Probe returns the test that hands some kernels to the tuner. tuner is the
// import path of that package, and specs is passed on to its Main.
func Probe(pkgName, tuner, specs string, rows []Row) ([]byte, error) {
	f := jen.NewFile(pkgName)
	f.ImportAlias("testing", "kerngentesting")
	f.ImportAlias(tuner, "kerngentuner")
	f.Func().Id("TestKerngenProbe").Params(jen.Id("kerngenT").Op("*").Qual("testing", "T")).Block(
		jen.Qual(tuner, "Main").CallFunc(func(g *jen.Group) {
			g.List(jen.Id("kerngenProbeArgs"), jen.Id("kerngenCPU"), jen.Lit(specs))
			for _, r := range rows {
				own := "kerngen_" + r.Name
				g.Id("kerngenProbed").Call(jen.Id("kerngenT"), jen.Id("kerngenRowOf"+r.identifier()), jen.Id("kerngenRepeatOf"+r.identifier()),
					jen.Id(r.instance(own+"_inlined")), jen.Id(r.instance(own+"_counted")), jen.Id(own+"_trips[:]"),
					jen.Id("&"+own+"_best"), jen.Id("&"+own+"_usual"), jen.Id("&kerngenPickedAt"))
			}
		}))
	var out bytes.Buffer
	err := f.Render(&out)
	return out.Bytes(), err
}

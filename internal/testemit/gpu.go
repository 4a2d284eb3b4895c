package testemit

import (
	"bytes"
	"slices"

	"github.com/dave/jennifer/jen"
)

// GPUFile returns the tests of the GPU entry points of rows, which File has also been given. header starts the file.
func GPUFile(pkgName, header string, rows []Row, declared ...string) ([]byte, error) {
	f := jen.NewFile(pkgName)
	if slices.Contains(declared, "testing") {
		f.ImportAlias("testing", "kerngentesting")
	}
	for _, r := range rows {
		name, launches := r.Name+"GPU", jen.False()
		if r.Launches {
			launches = jen.Id("kerngenCanRun")
		}
		f.Func().Id(free("Test"+r.identifier()+"GPU", declared)).Params(jen.Id("t").Op("*").Qual("testing", "T")).Block(
			jen.Defer().Id("kerngenWatchGPU").Call(jen.Id("t"), launches).Call(),
			jen.Id("kerngenTest").Call(jen.Id("t"), jen.Id("kerngenRowOf"+r.identifier()).Dot("only").Call(jen.Lit(name), jen.Id(r.instance(name)))),
		).Line()
	}
	out := bytes.NewBufferString(header)
	err := f.Render(out)
	return out.Bytes(), err
}

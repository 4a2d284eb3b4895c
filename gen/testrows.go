package gen

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/emit/testemit"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/ir"
)

// testRows tells the generated tests what each instantiation's variants may do differently.
func (k *kernel) testRows() (rows []testemit.Row) {
	sig := k.source.Func.Signature()
	for _, typeName := range typeNames(k.source) {
		row := testemit.Row{Name: k.Name, Source: k.Source, TypeArg: typeName, Package: k.pkg, Kernel: k.source,
			Variadic: sig.Variadic(), Results: sig.Results().Len(), Depth: 1,
			Reproducible: k.Options.Reproducible, Exclusive: k.Options.Exclusive}
		// Where the Go compiler fuses the source, reproducible still does not.
		row.Exact = k.Options.Exact && (!k.Options.Reproducible || !k.front.HasBareProduct(nil))
		if k.Options.Parallel {
			row.Extras = append(row.Extras, k.Name+"Parallel", generated.AlwaysSplit(k.Name))
		}
		for param := range sig.Params().Variables() {
			row.ParamNames = append(row.ParamNames, param.Name())
		}
		for _, o := range k.outcomes {
			if o.typeName != typeName {
				continue
			}
			row.Depth = max(row.Depth, o.loop.Depth)
			if o.unit != nil {
				noteLiberties(&row, o, o.unit.Nest.Body)
			}
			if l := o.gpu.launched; l != nil {
				noteLiberties(&row, o, l.Grid.Body)
				row.Launches = !row.Exact || !k.Fuses
			}
			row.Liberties.Regroups = row.Liberties.Regroups || o.threads.shared != nil && o.threads.shared.Split.Regroups
		}
		rows = append(rows, row)
	}
	return rows
}

func noteLiberties(row *testemit.Row, o *outcome, body *ir.Func) {
	took := &row.Liberties
	for _, loop := range body.Body.Loops() {
		row.Depth = max(row.Depth, o.loop.Depth-1+loop.Body.Depth)
		for _, c := range analysis.Classify(loop) {
			took.Regroups = took.Regroups || c.Regroups()
			took.Products = took.Products || c.Regroups() && c.Op == ir.OpMul
			took.Scans = took.Scans || c.Regroups() && c.Op == ir.OpAdd && c.Class == analysis.Scan
		}
	}
	for v := range o.site.Func.Body.All() {
		took.Fuses = took.Fuses || v.Op == ir.OpMul && v.Kind().IsFloat()
		took.Float32 = took.Float32 || v.Kind() == ir.F32
	}
	took.Math = took.Math || o.site.Approximates
}

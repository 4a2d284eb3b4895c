package pipeline

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/emit/testemit"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/ir"
)

// TestRows tells the generated tests what each instantiation's variants may do differently.
func (k *Kernel) TestRows() (rows []testemit.Row) {
	sig := k.Marked.Func.Signature()
	for _, typeName := range k.Marked.TypeNames() {
		row := testemit.Row{Name: k.Name, Source: k.Source, TypeArg: typeName, Package: k.Package, Kernel: k.Marked,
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
		for _, o := range k.Instance(typeName) {
			row.Depth = max(row.Depth, o.Loop.Depth)
			for _, version := range o.WithVersions() {
				if version.Fast != nil {
					noteLiberties(&row, o, version.Fast.Nest.Body)
				}
			}
			if l := o.Launched; l != nil {
				noteLiberties(&row, o, l.Grid.Body)
				row.Launches = !row.Exact || !k.Fuses
			}
			row.Liberties.Regroups = row.Liberties.Regroups || o.Shared != nil && o.Shared.Split.Regroups
		}
		rows = append(rows, row)
	}
	return rows
}

func noteLiberties(row *testemit.Row, o *Outcome, body *ir.Func) {
	took := &row.Liberties
	for _, loop := range body.Body.Loops() {
		row.Depth = max(row.Depth, o.Loop.Depth-1+loop.Body.Depth)
		for _, c := range analysis.Classify(loop) {
			took.Regroups = took.Regroups || c.Regroups()
			took.Products = took.Products || c.Regroups() && c.Op == ir.OpMul
			took.Scans = took.Scans || c.Regroups() && c.Op == ir.OpAdd && c.Class == analysis.Scan
			took.Linear = took.Linear || c.Regroups() && c.Factor != nil
		}
	}
	for v := range o.Site.Func.Body.All() {
		took.Fuses = took.Fuses || v.Op == ir.OpMul && v.Kind().IsFloat()
		took.Float32 = took.Float32 || v.Kind() == ir.F32
	}
	took.Math = took.Math || o.Site.Approximates
}

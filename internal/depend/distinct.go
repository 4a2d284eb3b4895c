package depend

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// RequireDistinct has the guard prove that some accesses to one array meet only if they are of one stream.
// The Data of an OpDistinct has, for each offset, its Kind and a number that tells the streams apart.
func RequireDistinct(r *opt.Rewriter, accesses []*ir.Value, polys analysis.Polys) {
	fact := ir.Value{Op: ir.OpDistinct, Args: []*ir.Value{r.Of(accesses[0].Args[0])}, Pos: accesses[0].Pos}
	var bases []string
	for _, v := range accesses {
		cell := analysis.CellOf(v, polys)
		if !slices.Contains(bases, cell.Base) {
			bases = append(bases, cell.Base)
		}
		fact.Args = append(fact.Args, r.Of(v.Args[1]))
		fact.Data = append(fact.Data, int64(cell.Kind), int64(slices.Index(bases, cell.Base)))
	}
	r.Make(fact)
}

// swaps holds, for each stream, the OpDistinct values that name it.
type swaps map[streamKey][]*ir.Value

// findSwapped refuses a nest in which cells that have changed places have since turned out to be one.
func findSwapped(f *ir.Func, polys analysis.Polys) swaps {
	type named struct {
		analysis.Cell
		stream int64
	}
	found := swaps{}
	for fact := range f.Body.All() {
		if fact.Op != ir.OpDistinct {
			continue
		}
		byBase := map[string][]named{}
		for i, offset := range fact.Args[1:] {
			disp, base := polys.Of(offset).Split()
			kind, stream := ir.Kind(fact.Data[2*i]), fact.Data[2*i+1]
			c := named{analysis.Cell{Ptr: fact.Args[0], Base: base.Key(), Disp: disp, Kind: kind}, stream}
			meets := func(d named) bool { return d.stream != c.stream && (d.Cell == c.Cell || d.Clashes(c.Cell)) }
			if slices.ContainsFunc(byBase[c.Base], meets) {
				diag.Refuse(fact.Pos, "this element is used again under an index that is spelt differently; "+
					"spell both alike")
			} else if key := (streamKey{c.Ptr, c.Base}); byBase[c.Base] == nil {
				found[key] = append(found[key], fact)
			}
			byBase[c.Base] = append(byBase[c.Base], c)
		}
	}
	return found
}

func (s swaps) share(a, b *Stream) bool {
	return slices.ContainsFunc(s[a.key], func(fact *ir.Value) bool { return slices.Contains(s[b.key], fact) })
}

package depend

import (
	"go/token"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// Place is a cell of the function that a pass reads, with its offset in the function that it makes.
type Place struct {
	analysis.Cell
	Offset *ir.Value
	Pos    token.Pos
}

// PlaceOf returns the place of an access whose offset has been copied.
func PlaceOf(r *opt.Rewriter, v *ir.Value, polys analysis.Polys) Place {
	return Place{analysis.CellOf(v, polys), r.Of(v.Args[1]), v.Pos}
}

// RequireDistinct has the guard prove that, in each iteration, some places in one array meet only if they are of one
// stream. The Data of an OpDistinct has, for each offset, its Kind and a number that tells the streams apart.
func RequireDistinct(r *opt.Rewriter, places []Place) {
	fact := ir.Value{Op: ir.OpDistinct, Args: []*ir.Value{r.Of(places[0].Ptr)}, Pos: places[0].Pos}
	var bases []string
	for _, p := range places {
		if !slices.Contains(bases, p.Base) {
			bases = append(bases, p.Base)
		}
		fact.Args = append(fact.Args, p.Offset)
		fact.Data = append(fact.Data, int64(p.Kind), int64(slices.Index(bases, p.Base)))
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

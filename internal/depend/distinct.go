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
	Stored bool
	Pos    token.Pos
}

// PlaceOf returns the place of an access whose offset has been copied.
func PlaceOf(r *opt.Rewriter, v *ir.Value, polys analysis.Polys) Place {
	return Place{analysis.CellOf(v, polys), r.Of(v.Args[1]), v.Writes(), v.Pos}
}

// RequireDistinct has the guard prove that, in each iteration, some places in one array meet only if they are of one
// stream. The Data of an OpDistinct has, for each offset, its Kind, the number of its stream and whether it is stored.
func RequireDistinct(r *opt.Rewriter, places []Place) {
	fact := ir.Value{Op: ir.OpDistinct, Args: []*ir.Value{r.Of(places[0].Ptr)}, Pos: places[0].Pos}
	var bases []string
	for _, p := range places {
		if !slices.Contains(bases, p.Base) {
			bases = append(bases, p.Base)
		}
		fact.Args = append(fact.Args, p.Offset)
		fact.Data = append(fact.Data, int64(p.Kind), int64(slices.Index(bases, p.Base)), ir.Truth(p.Stored))
	}
	r.Make(fact)
}

// Swap is two streams of an OpDistinct that must not meet within an iteration. They have no Accesses:
// those may since have been forwarded or moved, and the requirement stands all the same.
type Swap struct {
	Edge
	Pos token.Pos
}

// Swaps returns what the OpDistinct values of a function require. It refuses one whose cells have turned out to be one.
func Swaps(f *ir.Func, offsets analysis.Offsets) (swaps []Swap) {
	for fact := range f.Body.All() {
		if fact.Op != ir.OpDistinct {
			continue
		}
		streams := streamsOf(fact, offsets)
		for i, a := range streams {
			for _, b := range streams[:i] {
				if (a.Stored || b.Stored) && a.key != b.key {
					swaps = append(swaps, Swap{Edge{Store: a, Other: b}, fact.Pos})
				}
			}
		}
	}
	return swaps
}

// streamsOf groups the cells of an OpDistinct as their offsets now are.
func streamsOf(fact *ir.Value, offsets analysis.Offsets) (streams []*Stream) {
	type named struct {
		analysis.Cell
		stream int64
	}
	cells, found := map[streamKey][]named{}, map[streamKey]*Stream{}
	for i, offset := range fact.Args[1:] {
		kind, stream, stored := ir.Kind(fact.Data[3*i]), fact.Data[3*i+1], fact.Data[3*i+2] != 0
		disp, base := offsets.Of(offset).Split()
		c := named{analysis.Cell{Ptr: fact.Args[0], Base: base.Key(), Disp: disp, Kind: kind}, stream}
		key := streamKey{c.Ptr, c.Base}
		meets := func(d named) bool { return d.stream != c.stream && (d.Cell == c.Cell || d.Clashes(c.Cell)) }
		if slices.ContainsFunc(cells[key], meets) {
			diag.Refuse(fact.Pos, "this element is used again under an index spelt differently; spell both alike")
		}
		bound, lagging := offsets.Bounding(offset)
		start, base := splitOffset(bound, fact.Pos)
		if found[key] == nil {
			found[key] = &Stream{Ptr: c.Ptr, Base: base, Lo: start, Hi: start, Lagging: lagging, key: key}
			streams = append(streams, found[key])
		}
		s := found[key]
		s.Lo, s.Hi, s.Stored = min(s.Lo, start), max(s.Hi, start+int64(kind.Size())), s.Stored || stored
		cells[key] = append(cells[key], c)
	}
	return streams
}

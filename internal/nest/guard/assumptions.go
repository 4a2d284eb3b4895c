package guard

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
)

// conditions holds polynomials that must not be negative. Of those that differ
// by a constant it keeps the tightest.
type conditions struct {
	forms   []analysis.Poly
	found   map[string]int // the place of each in forms
	highest map[int]int64  // by place, the greatest constant of an index
}

func (all *conditions) add(p analysis.Poly) (place int) {
	c, rest := p.Split()
	key := rest.Key()
	if ir.Magnitude(c) > 1<<40 {
		key = p.Key()
	}
	if i, ok := all.found[key]; !ok {
		all.found[key], all.forms = len(all.forms), append(all.forms, p)
	} else if old, _ := all.forms[i].Split(); c < old {
		all.forms[i] = p
	}
	return all.found[key]
}

// addCheck adds index >= 0 and length-1-index >= 0.
func (all *conditions) addCheck(index, length analysis.Poly) {
	c, _ := index.Split()
	place := all.add(index)
	if old, ok := all.highest[place]; !ok || old < c {
		all.highest[place] = c
	}
	all.add(length.Sub(index).Sub(analysis.Constant(1)))
}

// RequireAssumptions proves every Assume, and that what the vector code may touch in advance exists.
func (g *Guard) RequireAssumptions() {
	all := conditions{found: map[string]int{}, highest: map[int]int64{}}
	// A Stop that the guard has taken over may be one that a branch protects.
	wasStop := func(v *ir.Value) bool {
		return v.Op == ir.OpAssume && v.Args[0].Op == ir.OpConvert && v.Args[0].Args[0].Kind() == ir.Bool
	}
	stopping := analysis.Stops(g.Root()) || g.Body.Any(wasStop)
	for v := range g.Body.All() {
		if v.Op == ir.OpLoad && v.Reach > 0 && v.Args[0].Op == ir.OpInput && !analysis.Affine(g.Polys.Of(v.Args[1])) {
			// A small table may be read whole.
			g.Require(g.Op(ir.OpLe, g.Int(int64(v.Origin+v.Reach)), g.Of(g.Extent(v.Args[0]))))
		}
		switch {
		case v.Op == ir.OpStop && v.Block.Depth == 0:
			g.Require(g.Op(ir.OpNot, g.Of(v.Args[0])))
		case v.Op == ir.OpLoad && v.Block.Depth > 0 && !v.Args[2].Is(1) && v.Args[0].Op == ir.OpInput:
			// Lanes that must not load may read the first element instead.
			g.Require(g.Op(ir.OpLe, g.Int(int64(v.Element)), g.Of(g.Extent(v.Args[0]))))
		case v.Op == ir.OpAssume:
			if length := v.Args[1]; analysis.IsRowLength(length, g.Polys) {
				g.Set(length, g.shortestRow(length, nil))
				g.requireNonNegative(g.Of(length)) // -1 less a huge index would wrap
			}
			index, length := g.Polys.Of(v.Args[0]), g.Polys.Of(v.Args[1])
			if isKnown := func(f *ir.Value) bool { return f.IsCounter() || g.Of(f) != nil }; !index.All(isKnown) ||
				!length.All(isKnown) {
				diag.Refuse(v.Pos, "whether this index is in range is not known in advance")
			}
			all.addCheck(index, length)
		case v.Op != ir.OpStore || v.Block.Depth == 0 || g.isRagged(v):
		case stopping || g.Options.Exclusive:
			// The store's own check may have stayed a Stop, which spares the iterations that skip it.
			// So may that of its element, which exclusive lets it rewrite, even if it has merged with another store.
			offset, lagging := g.Bounding(v.Args[1])
			rewritesElement := stopping && g.Options.Exclusive && v.Whole() > int64(v.AccessKind().Size())
			if (lagging || !v.Args[2].Is(1) || rewritesElement) && analysis.Affine(offset) {
				first, lastByte := offset.Sub(analysis.Constant(int64(v.Before))), analysis.Constant(v.Whole()-1)
				all.addCheck(first, g.Polys.Of(g.Extent(v.Args[0])).Sub(lastByte))
				g.Inside[v] = true
			}
		default:
			g.Inside[v] = true
		}
	}
	for i, form := range all.forms {
		g.requireThroughout(form)
		least, _ := form.Split()
		if most, isIndex := all.highest[i]; isIndex && most > least {
			// The highest index must not have wrapped either.
			_, start := g.dimensions(form, g.Root())
			g.requireNonNegative(g.OpImm(ir.OpAdd, g.Value(start), most-least))
		}
	}
	if len(all.forms) > 0 {
		g.describe("bounds")
	}
}

// isRagged reports whether an access lies in a triangular loop that lanes may leave at different times.
// The cells of those that have left need not exist.
func (g *Guard) isRagged(v *ir.Value) bool {
	ragged := false
	for b := v.Block; b.Owner != nil; b = b.Parent {
		if ragged && g.Roles[b.Owner] == ir.Vectorised {
			return true
		}
		ragged = ragged || isTriangular(b.Owner)
	}
	return false
}

// requireThroughout requires p >= 0 throughout the nest. The value at the first
// iteration is checked too, since the least one could come from wrapping.
func (g *Guard) requireThroughout(p analysis.Poly) {
	dims, start := g.dimensions(p, g.Root())
	first := g.Value(start)
	below, around := g.extreme(dims, ir.OpMin, 2)
	least, outermost := g.Op(ir.OpAdd, first, below), g.along(around, g.Root()).stride
	if !outermost.Is(-1) || len(without(dims, g.Root())) > 0 {
		g.requireNonNegative(first)
		g.requireNonNegative(least)
	}
	falls := g.towards(ir.OpMin, g.along(around, g.Root()))
	if g.Ranges.Of(falls).Lo >= 0 {
		return
	}
	inRange := func() *ir.Value { return g.OpImm(ir.OpAdd, g.Op(ir.OpDiv, least, g.Op(ir.OpNeg, outermost)), 1) }
	if outermost.Op == ir.OpConst {
		g.Shorten(g.Root(), inRange())
		return
	}
	// Dividing is slow, so it is done only when the last iteration is out of range.
	last := g.Op(ir.OpAdd, least, g.Op(ir.OpMul, g.OpImm(ir.OpSub, g.Count, 1), falls))
	g.Shorten(g.Root(), g.IfValue(g.OpImm(ir.OpLt, last, 0), g.Count, inRange))
}

// shortestRow returns the least length among the rows whose headers a load
// reads, or -1 if one of them meets a stream, which may be nil.
func (g *Guard) shortestRow(header *ir.Value, stored *depend.Stream) *ir.Value {
	if !analysis.WalksHeaders(header, g.Polys) {
		diag.Refuse(header.Pos, "which rows of this slice of slices the loop uses is not known in advance")
	}
	dims, start := g.dimensions(g.Polys.Of(header.Args[1]), g.Root())
	below, above := g.wholeReach(dims)
	first := g.OpImm(ir.OpSub, g.Value(start), int64(header.Before))
	rows := header.Args[0]
	args := []*ir.Value{g.Of(rows), g.Of(g.Extent(rows)), g.Op(ir.OpAdd, first, below), g.Op(ir.OpAdd, first, above)}
	other, low, high := g.Const(ir.Scalar(ir.Ptr), 0), g.Int(0), g.Int(0)
	if stored != nil {
		other = g.Of(stored.Ptr)
		low, high = g.Span(stored)
	}
	args = append(args, g.Int(header.Header()), other, low, high)
	return g.Make(ir.Value{Op: ir.OpRows, Type: ir.Scalar(ir.I64), Args: args, Imm: int64(header.RowElement)})
}

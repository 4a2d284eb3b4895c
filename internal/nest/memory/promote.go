package memory

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// Promote keeps in a register each cell that a loop stores to over and over.
// The cell is loaded in advance, even if the loop would reach it only under a
// condition, so the guard checks that it exists, and that the loop's other accesses to its array miss it.
func Promote(f *ir.Func, site *form.Site) *ir.Func {
	polys := analysis.Polys{}
	held := map[*ir.Value]**ir.Value{}         // for each access, the value that its cell has by then
	promoted := map[*ir.Value][]depend.Place{} // for each loop under way
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v.IsAccess() {
			for b := v.Block; b != nil; b = b.Parent {
				requireMisses(r, v, promoted[b.Owner], polys)
			}
		}
		if cell := held[v]; cell != nil && v.Op == ir.OpLoad {
			return *cell
		} else if cell != nil && v.Op == ir.OpFlow {
			return opt.Dropped // the load in front of the loop stands for it
		} else if cell != nil {
			*cell = r.Op(ir.OpSelect, r.Of(v.Args[2]), r.Of(v.Args[3]), *cell)
			return opt.Dropped
		}
		if v.Op != ir.OpLoop {
			return nil
		}
		cells := fixedCells(v, polys)
		if len(cells) == 0 {
			return nil
		}
		var loads []*ir.Value
		for _, accesses := range cells {
			first := accesses[slices.IndexFunc(accesses, (*ir.Value).IsAccess)]
			offset := polys.Of(first.Args[1]).Build(r, r.Of)
			place := depend.Place{Cell: analysis.CellOf(first, polys), Offset: offset, Stored: true, Pos: first.Pos}
			loads, promoted[v] = append(loads, loadAhead(r, f, site, first, offset)), append(promoted[v], place)
		}
		own := len(v.Body.Params)
		loop := r.OpenLike(v, r.Of(v.Limit()), append(r.OfAll(v.Args[1:]), loads...))
		values := slices.Clone(loop.Body.Params[own:])
		for i, accesses := range cells {
			for _, access := range accesses {
				held[access] = &values[i]
			}
		}
		nexts := r.CopyBlock(v.Body)
		results := r.Close(append(nexts, values...)...)
		for i, load := range loads {
			// A cell that has not changed may not have been stored to, and must then be left alone.
			final := results[own+i]
			written := hasChanged(r.Builder, load, final, isUpdated(v, cells[i]))
			if slices.ContainsFunc(cells[i], func(u *ir.Value) bool { return u.Writes() && u.Args[2].Is(1) }) {
				written = r.Op(ir.OpLt, r.Int(0), results[0])
				if analysis.Rectangular(v) && v != f.Root() { // the guard asks for at least one iteration of it
					written = r.True()
				}
			}
			args := []*ir.Value{load.Args[0], load.Args[1], written, final}
			r.Make(ir.Value{Op: ir.OpStore, Args: args, Access: load.Access, Pos: load.Pos})
		}
		return r.SetResults(v, results[:own])
	})
}

// loadAhead loads a cell like that of an access, at an offset that the guard is to prove in range.
func loadAhead(r *opt.Rewriter, f *ir.Func, site *form.Site, like, offset *ir.Value) *ir.Value {
	kind, extent := like.AccessKind(), r.Of(f.Inputs[site.Inputs[like.Args[0].Imm].Extent])
	assume := func(start *ir.Value, size int64) {
		r.Effect(ir.OpAssume, start, r.OpImm(ir.OpMax, r.OpImm(ir.OpSub, extent, size-1), 0))
	}
	// Lanes may read the whole element, which can be an array laid over several of the slice's own.
	if assume(offset, like.Whole()-int64(like.Before)); like.Before > 0 && offset.Block.Depth > 0 {
		assume(r.OpImm(ir.OpSub, offset, int64(like.Before)), like.Whole())
	}
	args := []*ir.Value{r.Of(like.Args[0]), offset, r.True()}
	load := ir.Value{Op: ir.OpLoad, Type: ir.Scalar(kind), Args: args, Access: like.Access, Pos: like.Pos}
	load.Sure = false // the source may not get to it
	return r.Make(load)
}

// hasChanged reports whether a cell ends with other bits than it started with. Arithmetic may turn a NaN into
// another, even in the iterations that skip it, so for a cell that is updated all NaNs count as one.
func hasChanged(b *opt.Builder, first, final *ir.Value, updated bool) *ir.Value {
	bits := ir.Signed(first.Kind().Size())
	changed := b.Op(ir.OpNot, b.Op(ir.OpEq, b.Bitcast(bits, final), b.Bitcast(bits, first)))
	if !updated || !first.Kind().IsFloat() {
		return changed
	}
	return b.Op(ir.OpAnd, changed, b.Op(ir.OpOr, b.Op(ir.OpEq, first, first), b.Op(ir.OpEq, final, final)))
}

// isUpdated reports whether a loop stores to a cell something that float arithmetic makes from the cell.
func isUpdated(loop *ir.Value, accesses []*ir.Value) bool {
	fromCell := analysis.Dependents(loop, accesses...)
	keepsBits := []ir.Op{ir.OpSelect, ir.OpNeg, ir.OpAbs, ir.OpBitcast}
	isArithmetic := func(v *ir.Value) bool {
		return fromCell[v] && !v.HasCell() && v.Kind().IsFloat() && !slices.Contains(keepsBits, v.Op)
	}
	return loop.Body.Any(isArithmetic) &&
		slices.ContainsFunc(accesses, func(v *ir.Value) bool { return v.Writes() && fromCell[v.Args[3]] })
}

// requireMisses has the guard prove that an access misses the cells of other streams that are in registers.
func requireMisses(r *opt.Rewriter, v *ir.Value, held []depend.Place, polys analysis.Polys) {
	for _, other := range held {
		if place := depend.PlaceOf(r, v, polys); other.Ptr == place.Ptr && other.Base != place.Base {
			depend.RequireDistinct(r, []depend.Place{place, other})
		}
	}
}

// fixedCells returns, grouped by cell, the accesses of a loop that can be promoted: those of
// the streams that stand still, in arrays of which the guard can place every access.
func fixedCells(loop *ir.Value, polys analysis.Polys) [][]*ir.Value {
	var order []analysis.Cell
	accesses, unfit := map[analysis.Cell][]*ir.Value{}, map[*ir.Value]bool{}
	for v := range loop.Body.All() {
		if !v.HasCell() || v.ReadOnly {
			continue
		}
		c, offset := analysis.CellOf(v, polys), polys.Of(v.Args[1])
		fixed := offset.Outside(loop)
		if !analysis.Affine(offset) || fixed && (v.Block != loop.Body || slices.ContainsFunc(order, c.Clashes)) {
			unfit[c.Ptr] = true
		} else if fixed {
			if accesses[c] == nil {
				order = append(order, c)
			}
			accesses[c] = append(accesses[c], v)
		}
	}
	var cells [][]*ir.Value
	for _, c := range order {
		if !unfit[c.Ptr] && slices.ContainsFunc(accesses[c], (*ir.Value).Writes) {
			cells = append(cells, accesses[c])
		}
	}
	return cells
}

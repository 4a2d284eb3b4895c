package memory

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// WidenLoads takes some values out of wider words. A small field of a struct then
// needs no lanes narrower than the other fields', and two neighbours in a table
// share one load for each lane.
func WidenLoads(f *ir.Func) *ir.Func {
	w := wordFinder{polys: analysis.Polys{}, checked: map[*ir.Value]bool{}}
	for v := range f.Body.All() {
		if cond := v.Asserted(); cond != nil && v.Block.Depth == 1 {
			w.checked[cond] = true
		}
		if v.Op == ir.OpLoad && v.Block.Depth > 0 && v.Args[0].Op == ir.OpInput {
			w.loads = append(w.loads, v)
		}
		if v.Writes() {
			w.stored = append(w.stored, v.Args[0])
		}
	}
	shared := map[*ir.Value]func() *ir.Value{} // for the later of two neighbours
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if shared[v] != nil {
			return shared[v]()
		}
		if v.Op != ir.OpLoad || !slices.Contains(w.loads, v) {
			return nil
		}
		if size := w.fieldWord(v); size > 0 {
			skip := int64(v.Before) % size
			return partOf(r, v, loadWord(r, v, size, skip, r.Of(v.Args[2])), skip)
		}
		twin := w.neighbour(v)
		if twin == nil || shared[twin] != nil {
			return nil
		}
		size := int64(v.Kind().Size())
		skip := max(analysis.CellOf(v, w.polys).Disp-analysis.CellOf(twin, w.polys).Disp, 0)
		twinSafe := r.Substitute(twin.Args[2], v.Block.Owner, map[*ir.Value]*ir.Value{})
		word := loadWord(r, v, 2*size, skip, r.Op(ir.OpAnd, r.Of(v.Args[2]), twinSafe))
		shared[twin] = func() *ir.Value { return partOf(r, twin, word, size-skip) }
		return partOf(r, v, word, skip)
	})
}

type wordFinder struct {
	polys   analysis.Polys
	loads   []*ir.Value
	stored  []*ir.Value        // pointers, for which a wider load would seem to depend on the store
	checked map[*ir.Value]bool // conditions whose failure always stops the iteration
}

// peers returns the other loads of a block whose addresses differ from that of v by a constant.
func (w *wordFinder) peers(v *ir.Value) []*ir.Value {
	own := analysis.CellOf(v, w.polys)
	return slices.DeleteFunc(slices.Clone(w.loads), func(u *ir.Value) bool {
		return u == v || u.Block != v.Block || u.Args[0] != own.Ptr || analysis.CellOf(u, w.polys).Base != own.Base
	})
}

// fieldWord returns the size of a word of its struct from which to take a small field, or 0.
func (w *wordFinder) fieldWord(v *ir.Value) (size int64) {
	step, _, fixed := w.polys.Of(v.Args[1]).Step(v.Block.Owner)
	consecutive := fixed && ir.Magnitude(step) == int64(v.Element)
	smallField := v.Kind().Size() < 4 && v.Element >= 8
	if !consecutive || !smallField || slices.Contains(w.stored, v.Args[0]) {
		return 0
	}
	for _, peer := range w.peers(v) {
		size = max(size, int64(peer.Kind().Size()))
	}
	if size < 4 || int64(v.Element)%size != 0 || int(v.Before)%v.Kind().Size() != 0 {
		return 0
	}
	return size
}

// neighbour returns a later load of the element beside that which v gathers, or nil.
// Each is then made only where both are safe, so neither may be under a branch.
func (w *wordFinder) neighbour(v *ir.Value) *ir.Value {
	branches := func(check *ir.Value) bool { return !check.Is(1) && !w.checked[check] }
	pairs := func(u *ir.Value) bool {
		gathered := u.ReadOnly && u.Kind().Size() <= 4 && (u.Reach == 0 || u.Reach > smallTable)
		return gathered && !slices.ContainsFunc(ir.Terms(ir.OpAnd, u.Args[2]), branches)
	}
	if _, _, linear := w.polys.Of(v.Args[1]).Stride(v.Block.Owner); linear || v.Block.Depth > 1 || !pairs(v) {
		return nil
	}
	for _, u := range w.peers(v) {
		apart := analysis.CellOf(u, w.polys).Disp - analysis.CellOf(v, w.polys).Disp
		adjacent := u.Kind().Size() == v.Kind().Size() && ir.Magnitude(apart) == int64(v.Kind().Size())
		if u.ID > v.ID && adjacent && pairs(u) && w.follows(u.Args[2], v) {
			return u
		}
	}
	return nil
}

// follows reports whether x can be computed where v is, by arithmetic on what precedes it.
func (w *wordFinder) follows(x, v *ir.Value) bool {
	return x.Block.Depth == 0 || x.ID < v.ID ||
		x.Op.Lanewise() && !slices.ContainsFunc(x.Args, func(arg *ir.Value) bool { return !w.follows(arg, v) })
}

// smallTable is the size in bytes up to which shuffles may serve for a look-up.
const smallTable = 256

// loadWord loads size bytes, from skip bytes before what v loads.
func loadWord(r *opt.Rewriter, v *ir.Value, size, skip int64, safe *ir.Value) *ir.Value {
	access := ir.Access{ReadOnly: v.ReadOnly, CheckedAt: v.CheckedAt, Before: max(v.Before-int32(skip), 0)}
	access.Element = max(v.Element, access.Before+int32(size))
	offset := r.OpImm(ir.OpSub, r.Of(v.Args[1]), skip)
	return r.Load(ir.Scalar(ir.Unsigned(int(size))), r.Of(v.Args[0]), offset, safe, access)
}

// partOf returns what v loads, which lies skip bytes into a word.
func partOf(r *opt.Rewriter, v, word *ir.Value, skip int64) *ir.Value {
	k := ir.Unsigned(v.Kind().Size())
	part := r.OpImm(ir.OpShr, word, 8*skip)
	if k.Size() < 4 {
		part = r.OpImm(ir.OpAnd, part, k.Greatest())
	}
	return r.Bitcast(v.Kind(), r.Convert(k, part))
}

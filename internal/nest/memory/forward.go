// Package memory optimises the loads and stores of a nest, and reorders loops for their sake.
//
// Loads of arrays that the nest never stores to are marked ReadOnly, which opens them to value
// numbering and loop-invariant code motion. SinkStores does store-to-load forwarding, redundant load
// elimination and the merging of stores within a block. Promote is scalar promotion of the cells that
// a loop keeps updating; Interchange and FuseLoops bring such updates into one inner loop.
// CarryStores forwards stores from one iteration to the next few.
// CarryLookups and WidenLoads save gathers and narrow loads.
//
// Two accesses are the same cell if their pointers, kinds and offset polynomials are equal. The passes
// treat other streams as if they never met. That is sound only because package depend has recorded
// the source's order first, and each pass adds what more it requires (Distinct, Independent, Unchanged)
// for the guard to prove. A store is never added to a cell that the source would have left alone.
package memory

import (
	"cmp"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// pendingStore is a store that has been put off to the end of its block.
type pendingStore struct {
	analysis.Cell
	like        *ir.Value
	cond, value *ir.Value
}

// blockMemory is what is known of memory part of the way through a block.
type blockMemory struct {
	*opt.Rewriter
	loaded  map[analysis.Cell]*ir.Value
	pending []*pendingStore

	polys     analysis.Polys
	swapped   []depend.Place // each cell that has passed one of another stream of its array, or been passed
	swappedAt map[analysis.Cell]int
}

func newBlockMemory(r *opt.Rewriter, polys analysis.Polys) *blockMemory {
	return &blockMemory{r, map[analysis.Cell]*ir.Value{}, nil, polys, nil, map[analysis.Cell]int{}}
}

// SinkStores moves each store to the end of its block, merges those to one
// cell, and hands their values to the loads that they pass.
func SinkStores(f *ir.Func) *ir.Func {
	polys := analysis.Polys{}
	r := opt.NewRewriter(f)
	m := newBlockMemory(r, polys)
	r.Hook = func(v *ir.Value) *ir.Value {
		switch {
		case v.Op == ir.OpStore:
			return m.store(v, analysis.CellOf(v, polys))
		case v.Op == ir.OpFlow:
			if s := m.find(v, analysis.CellOf(v, polys)); s != nil && s.cond.Is(1) {
				return opt.Dropped // the load gets the stored value, and the store's own edges cover the cell
			}
		case v.Op == ir.OpLoad && !v.ReadOnly:
			return m.load(v, analysis.CellOf(v, polys))
		case v.Op == ir.OpBreak:
			m.flush(func(*ir.Value) bool { return true })
		case v.Op == ir.OpLoop:
			m.flush(func(ptr *ir.Value) bool {
				return v.Body.Any(func(u *ir.Value) bool { return u.IsAccess() && u.Args[0] == ptr })
			})
			outer := m
			m = newBlockMemory(r, polys)
			r.Reopen(v)
			nexts := r.CopyBlock(v.Body)
			m.end()
			m = outer
			return r.SetResults(v, r.Close(nexts...))
		}
		return nil
	}
	results := r.CopyBlock(f.Body)
	m.end()
	return r.Return(results...)
}

func (m *blockMemory) find(v *ir.Value, c analysis.Cell) *pendingStore {
	var same *pendingStore
	for _, s := range m.pending {
		if s.Clashes(c) {
			diag.Refuse(v.Pos, "this overlaps a store of another width in the same iteration; use one width")
		}
		if s.Cell == c {
			same = s
		} else if s.Ptr == c.Ptr && s.Base != c.Base {
			m.swap(s.like, s.Cell)
			m.swap(v, c)
		}
	}
	return same
}

func (m *blockMemory) swap(v *ir.Value, c analysis.Cell) {
	if i, seen := m.swappedAt[c]; seen {
		m.swapped[i].Stored = m.swapped[i].Stored || v.Writes()
	} else {
		m.swappedAt[c], m.swapped = len(m.swapped), append(m.swapped, depend.PlaceOf(m.Rewriter, v, m.polys))
	}
}

// requireDistinct records, array by array, the streams that have changed places in the block.
func (m *blockMemory) requireDistinct() {
	for len(m.swapped) > 0 {
		ptr := m.swapped[0].Ptr
		elsewhere := func(p depend.Place) bool { return p.Ptr != ptr }
		depend.RequireDistinct(m.Rewriter, slices.DeleteFunc(slices.Clone(m.swapped), elsewhere))
		m.swapped = slices.DeleteFunc(m.swapped, func(p depend.Place) bool { return !elsewhere(p) })
	}
}

// end makes the stores that are still pending.
func (m *blockMemory) end() {
	m.requireDistinct()
	m.putLeadersFirst()
	m.flush(func(*ir.Value) bool { return true })
}

// putLeadersFirst orders the stores of each contiguous stream from the one that is furthest ahead.
// Where a later iteration stores to a cell again, its lane's store is then the later one too.
func (m *blockMemory) putLeadersFirst() {
	streams := map[analysis.Cell][]int{}
	for i, s := range m.pending {
		stream := analysis.Cell{Ptr: s.Ptr, Base: s.Base, Kind: s.Kind}
		streams[stream] = append(streams[stream], i)
	}
	unsorted := slices.Clone(m.pending)
	for stream, turns := range streams {
		like := unsorted[turns[0]].like
		if like.Block.Owner == nil {
			continue
		}
		step, _, fixed := m.polys.Of(like.Args[1]).Step(like.Block.Owner)
		if !fixed || ir.Magnitude(step) != int64(stream.Kind.Size()) {
			continue
		}
		ahead := func(i, j int) int { return cmp.Compare(unsorted[j].Disp, unsorted[i].Disp) * cmp.Compare(step, 0) }
		for i, from := range slices.SortedFunc(slices.Values(turns), ahead) {
			m.pending[turns[i]] = unsorted[from]
		}
	}
}

func (m *blockMemory) load(v *ir.Value, c analysis.Cell) *ir.Value {
	s := m.find(v, c)
	if s != nil && s.cond.Is(1) {
		return s.value
	}
	// A load that was safe in fewer cases cannot stand in for this one.
	if old := m.loaded[c]; old == nil || m.Op(ir.OpAnd, old.Args[2], m.Of(v.Args[2])) != m.Of(v.Args[2]) {
		m.loaded[c] = m.Copy(v)
	} else if v.Sure {
		old.Sure = true
	}
	if s != nil {
		return m.Op(ir.OpSelect, s.cond, s.value, m.loaded[c])
	}
	return m.loaded[c]
}

func (m *blockMemory) store(v *ir.Value, c analysis.Cell) *ir.Value {
	cond, value := m.Of(v.Args[2]), m.Of(v.Args[3])
	if s := m.find(v, c); s != nil {
		s.cond, s.value = m.Op(ir.OpOr, s.cond, cond), m.Op(ir.OpSelect, cond, value, s.value)
	} else {
		m.pending = append(m.pending, &pendingStore{c, v, cond, value})
	}
	return opt.Dropped
}

// flush makes the pending stores to some arrays, and forgets what they hold.
func (m *blockMemory) flush(touches func(ptr *ir.Value) bool) {
	m.pending = slices.DeleteFunc(m.pending, func(s *pendingStore) bool {
		if !touches(s.Ptr) {
			return false
		}
		store := *s.like
		store.Args = append(m.OfAll(s.like.Args[:2]), s.cond, s.value)
		m.Make(store)
		return true
	})
	for c := range m.loaded {
		if touches(c.Ptr) {
			delete(m.loaded, c)
		}
	}
}

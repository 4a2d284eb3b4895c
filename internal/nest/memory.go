package nest

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// The passes in this file assume that different streams never meet. The guard
// sees to that, or else proves that the way they meet is harmless.

func isAccess(v *ir.Value) bool { return v.Op == ir.OpLoad || v.Op == ir.OpStore }

func accessKind(v *ir.Value) ir.Kind {
	if v.Op == ir.OpStore {
		return v.Args[3].Kind()
	}
	return v.Kind()
}

// markReadOnly frees the loads of arrays that the nest never stores to, so that
// they are shared and hoisted.
func markReadOnly(f *ir.Func) *ir.Func {
	stored := map[*ir.Value]bool{}
	for v := range f.Body.All() {
		if v.Op == ir.OpStore {
			stored[v.Args[0]] = true
		}
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		switch {
		case !isAccess(v):
			return nil
		case v.Op == ir.OpStore && v.Args[0].Op == ir.OpLoad:
			diag.Refuse(v.Pos, "the loop stores to a different row of a slice of slices each time, and rows may overlap")
		case v.Op == ir.OpStore || stored[v.Args[0]]:
			return nil
		}
		load := *v
		load.Args, load.ReadOnly, load.Sure = r.OfAll(v.Args), true, false // which matters only beside a store
		return r.Make(load)
	})
}

// cell is the memory that one access covers.
type cell struct {
	ptr  *ir.Value
	base string // the offset without its constant
	disp int64
	kind ir.Kind
}

func cellOf(v *ir.Value, polys analysis.Polys) cell {
	disp, base := polys.Of(v.Args[1]).Split()
	return cell{v.Args[0], base.Key(), disp, accessKind(v)}
}

// clashes reports whether c and d surely share bytes without being the same cell.
func (c cell) clashes(d cell) bool {
	return c != d && c.ptr == d.ptr && c.base == d.base && c.disp < d.disp+int64(d.kind.Size()) && d.disp < c.disp+int64(c.kind.Size())
}

// pendingStore is a store that has been put off to the end of its block.
type pendingStore struct {
	cell
	like        *ir.Value
	cond, value *ir.Value
}

// blockMemory is what is known of memory part of the way through a block.
type blockMemory struct {
	*opt.Rewriter
	loaded  map[cell]*ir.Value
	pending []*pendingStore
}

// sinkStores moves each store to the end of its block, merges those to one
// cell, and hands their values to the loads that they pass.
func sinkStores(f *ir.Func) *ir.Func {
	polys := analysis.Polys{}
	r := opt.NewRewriter(f)
	m := &blockMemory{Rewriter: r, loaded: map[cell]*ir.Value{}}
	r.Hook = func(v *ir.Value) *ir.Value {
		switch {
		case v.Op == ir.OpStore:
			return m.store(v, cellOf(v, polys))
		case v.Op == ir.OpLoad && !v.ReadOnly:
			return m.load(v, cellOf(v, polys))
		case v.Op == ir.OpBreak:
			m.flush(func(*ir.Value) bool { return true })
		case v.Op == ir.OpLoop:
			m.flush(func(ptr *ir.Value) bool {
				return v.Body.Find(func(u *ir.Value) bool { return isAccess(u) && u.Args[0] == ptr }) != nil
			})
			outer := m
			m = &blockMemory{Rewriter: r, loaded: map[cell]*ir.Value{}}
			r.OpenLike(v, r.Of(v.Limit()), r.OfAll(v.Args[1:]))
			nexts := r.CopyBlock(v.Body)
			m.flush(func(*ir.Value) bool { return true })
			m = outer
			return r.SetResults(v, r.Close(nexts...))
		}
		return nil
	}
	results := r.CopyBlock(f.Body)
	m.flush(func(*ir.Value) bool { return true })
	return r.Return(results...)
}

func (m *blockMemory) find(v *ir.Value, c cell) *pendingStore {
	var same *pendingStore
	for _, s := range m.pending {
		if s.clashes(c) {
			diag.Refuse(v.Pos, "this overlaps a store of another width in the same iteration; use one width")
		}
		if s.cell == c {
			same = s
		}
	}
	return same
}

func (m *blockMemory) load(v *ir.Value, c cell) *ir.Value {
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

func (m *blockMemory) store(v *ir.Value, c cell) *ir.Value {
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
		if !touches(s.ptr) {
			return false
		}
		store := *s.like
		store.Args = append(m.OfAll(s.like.Args[:2]), s.cond, s.value)
		m.Make(store)
		return true
	})
	for c := range m.loaded {
		if touches(c.ptr) {
			delete(m.loaded, c)
		}
	}
}

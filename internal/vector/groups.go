package vector

import (
	"cmp"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// maxFields is the largest stride, in elements, that shuffles serve better than a gather.
const maxFields = 16

// phaseOf returns the value that starts the part of a block in which an access lies. Within a phase, all loads
// of an array come before all its stores, and no inner loop uses it, so a group may load first and store last.
func phaseOf(v *ir.Value) (start *ir.Value) {
	if v.ReadOnly {
		return nil
	}
	usesArray := func(u *ir.Value) bool { return u.IsAccess() && u.Args[0] == v.Args[0] }
	stored := false
	for _, u := range v.Block.Values[:slices.Index(v.Block.Values, v)+1] {
		switch {
		case usesArray(u) && u.Writes():
			stored = true
		case usesArray(u) && stored, u.Op == ir.OpLoop && u.Body.Any(usesArray):
			start, stored = u, false
		}
	}
	return start
}

// keepStoresTogether scatters all the stores of a stream unless they make one group, since the last stores them all.
func (l *layout) keepStoresTogether(v *ir.Value) {
	r := l.routes[v]
	differs := func(u *ir.Value) bool {
		return u.Writes() && (l.routes[u].kind != grouped || l.routes[u].start != r.start)
	}
	if v.Writes() && r.kind == grouped && slices.ContainsFunc(r.peers, differs) {
		l.routes[v] = route{stride: r.stride, start: r.start + r.field*int64(v.AccessKind().Size()), peers: r.peers}
	}
}

// group finds a whole stride around an access that may be read, or written.
func (w *widener) group(l *layout, v *ir.Value, r *route) {
	span, size, at := ir.Magnitude(r.stride), int64(v.AccessKind().Size()), r.start
	// A store's check may be part of the Stop, so its cell is known to exist only once the loads are done.
	unchecked := v.Op == ir.OpLoad && w.stopsByLane && l.loop.Body.Has(ir.OpStop)
	sure := func(u *ir.Value) bool {
		return u.Args[2].Is(1) && (!unchecked || !u.Writes()) || u.Writes() && u.Cover == ir.Inside
	}
	lo, hi := at, at+size
	for _, peer := range r.peers {
		if sure(peer) {
			lo, hi = min(lo, w.constantOffset(peer)), max(hi, w.constantOffset(peer)+int64(peer.AccessKind().Size()))
		}
	}
	start, spare := min(lo+(at-lo)/span*span, hi-span), false
	switch {
	case int64(v.Element) == span:
		start = at - int64(v.Before)
	case hi-lo < span && r.stride > 0:
		start, spare = lo, true
	case hi-lo < span:
		spare = true
	}
	if spare && l.fixedSlots || (at-start)%size != 0 || v.Op == ir.OpLoad && !sure(v) {
		return
	}
	if v.Op == ir.OpStore && !w.coversGroup(v, r.peers, start, span) {
		if r.sparse = w.masksGroup(l, v, r.peers, start, span); !r.sparse {
			return
		}
	}
	r.kind, r.start, r.field = grouped, start, (at-start)/size
	l.groups, l.spare = true, l.spare || spare
}

// coversGroup reports whether a group may be stored whole. A field that is not stored is written
// back, which is harmless if the source is sure to read it: no other goroutine may then be writing it.
func (w *widener) coversGroup(v *ir.Value, peers []*ir.Value, start, span int64) bool {
	covered := map[int64]bool{}
	// No guard keeps another store of the nest out of the fields that this stream leaves alone.
	owned := w.nest.Exclusive && int64(v.Element) == span && !w.nest.Body.Body.Any(func(u *ir.Value) bool {
		return u.Writes() && !slices.Contains(peers, u)
	})
	for _, peer := range peers {
		isField, exists := w.isField(peer, v, start, span), peer.Args[2].Is(1)
		switch {
		case peer.Writes() && (!isField || !exists && (!owned || peer.Cover != ir.Inside)):
			return false
		case isField && exists && (peer.Writes() || peer.Sure || w.nest.Exclusive):
			covered[w.constantOffset(peer)] = true
		}
	}
	return owned || int64(len(covered)*v.AccessKind().Size()) == span
}

// isField reports whether an access is one of the fields, all as large as another, that make up a group.
func (w *widener) isField(v, like *ir.Value, start, span int64) bool {
	at, size := w.constantOffset(v)-start, int64(like.AccessKind().Size())
	return 0 <= at && at < span && int64(v.AccessKind().Size()) == size && at%size == 0
}

// masksGroup reports whether a group can be stored under a mask. That must cost nothing, and lie in the array.
func (w *widener) masksGroup(l *layout, v *ir.Value, peers []*ir.Value, start, span int64) bool {
	strays := func(u *ir.Value) bool { return u.Writes() && (!w.isField(u, v, start, span) || u.Cover != ir.Inside) }
	fillsRegisters := span&(span-1) == 0 || l.width*v.AccessKind().Size() >= w.shape.VectorBytes
	return w.shape.MaskedSize == 1 && fillsRegisters && !slices.ContainsFunc(peers, strays)
}

// needsWholeVectors reports whether a group that a loop stores would otherwise end within a register.
func (l *layout) needsWholeVectors() bool {
	return l.hasRoute(func(_ *ir.Value, r route) bool {
		return r.sparse && ir.Magnitude(r.stride)&(ir.Magnitude(r.stride)-1) != 0
	})
}

// loadGroup returns the fields of the group around an access, as unsigned integers in memory order.
func (w *widener) loadGroup(s *scope, v *ir.Value, i int) []*ir.Value {
	r, size := s.strip.routes[v], v.AccessKind().Size()
	t := ir.Type{Kind: ir.Unsigned(size), Lanes: s.strip.lanes}
	key := groupKey{r.peers[0], r.start, size, i}
	if s.groups[key] == nil {
		load := w.lowest(s, v, i, ir.OpLoadGroup, t)
		load.Imm = ir.Magnitude(r.stride) / int64(size)
		group := w.Make(load)
		s.groups[key] = each(int(load.Imm), func(field int) *ir.Value { return w.Result(group, field, t) })
	}
	return s.groups[key]
}

type groupKey struct {
	stream   *ir.Value
	start    int64
	size     int
	instance int
}

// storeGroup stores a whole group when v is the last store to it.
func (w *widener) storeGroup(s *scope, v *ir.Value, i int) {
	t, r := s.strip, s.strip.routes[v]
	stores := slices.DeleteFunc(slices.Clone(r.peers), func(u *ir.Value) bool { return !u.Writes() })
	if v != stores[len(stores)-1] {
		return
	}
	kind, n := ir.Unsigned(v.AccessKind().Size()), ir.Magnitude(r.stride)/int64(v.AccessKind().Size())
	fields, masks := make([]*ir.Value, n), spread([]*ir.Value{w.Splat(w.False(), t.lanes)}, int(n))
	if !r.sparse {
		copy(fields, w.loadGroup(s, v, i))
	}
	for _, store := range stores {
		f := t.routes[store].field
		value := w.inMemoryOrder(r, w.Bitcast(kind, w.wide(s, store.Args[3], t.lanes)[i]))
		mask := w.inMemoryOrder(r, w.and(t.lanes, w.get(s, store.Args[2])[i], t.commit))
		fields[f], masks[f] = w.Op(ir.OpSelect, mask, value, cmp.Or(fields[f], value)), w.Op(ir.OpOr, masks[f], mask)
	}
	if !r.sparse {
		w.put(t, w.lowest(s, v, i, ir.OpStoreGroup, ir.Type{}, fields...))
		return
	}
	store := w.lowest(s, v, i, ir.OpStore, ir.Type{}, w.interleaveMasks(masks, kind.Size()), w.interleave(fields))
	store.Cover = ir.Inside
	w.put(t, store)
}

// interleave returns one long vector of some fields. Those that are nil may hold anything.
func (w *widener) interleave(fields []*ir.Value) *ir.Value {
	some := cmp.Or(fields...)
	long := ir.Value{Op: ir.OpInterleave, Type: ir.Type{Kind: some.Kind(), Lanes: len(fields) * some.Type.Lanes}}
	for f, x := range fields {
		if long.Args = append(long.Args, cmp.Or(x, some)); x == nil {
			long.Data = append(long.Data, int64(f))
		}
	}
	return w.Make(long)
}

// interleaveMasks is interleave for the conditions of elements of some size.
func (w *widener) interleaveMasks(masks []*ir.Value, size int) *ir.Value {
	n, t := len(masks), masks[0].Type
	if !slices.ContainsFunc(masks, func(mask *ir.Value) bool { return mask.Op != ir.OpConst }) {
		return w.Vector(ir.Type{Kind: ir.Bool, Lanes: n * t.Lanes}, func(i int64) int64 { return masks[int(i)%n].Imm })
	}
	t.Kind = ir.Signed(size)
	signs := each(n, func(f int) *ir.Value { return w.Op(ir.OpSelect, masks[f], w.Const(t, -1), w.Const(t, 0)) })
	return w.OpImm(ir.OpLt, w.interleave(signs), 0)
}

package vector

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// maxFields is the largest stride, in elements, that shuffles serve better than a gather.
const maxFields = 16

// route is how the lanes of one access reach memory.
type route struct {
	kind   routeKind
	stride int64 // in bytes, unless scattered
	start  int64 // the constant offset of the access, or of the first field of its group
	field  int64
	period *ir.Value   // of a repeated access, the counter shifted right
	peers  []*ir.Value // the accesses to the same stream in the same phase of the same block
	filter *analysis.Carried
}

type routeKind int

const (
	scattered  routeKind = iota // each lane on its own
	contiguous                  // forward or backward
	grouped                     // as one field of interleaved groups
	compressed                  // the chosen lanes side by side
	repeated                    // each element serves several lanes in a row
)

func (l *layout) filters() bool {
	return slices.ContainsFunc(l.loop.Body.Values, func(v *ir.Value) bool { return l.routes[v].kind == compressed })
}

// storesAlways reports whether a flat loop stores, and only whole runs under no condition.
func (l *layout) storesAlways() bool {
	stores := l.loop.Body.Each(ir.OpStore)
	return len(stores) > 0 && l.loop.Body.StoresLast() && !slices.ContainsFunc(stores, func(v *ir.Value) bool {
		return !v.Args[2].Is(1) || l.routes[v].kind != contiguous && l.routes[v].kind != grouped
	})
}

func (w *widener) constantOffset(v *ir.Value) int64 {
	c, _ := w.polys.Of(v.Args[1]).Split()
	return c
}

func (w *widener) chooseRoutes(l *layout) {
	type streamKey struct {
		ptr   *ir.Value
		block *ir.Block
		base  string
		phase *ir.Value
	}
	streams := map[streamKey][]*ir.Value{}
	key := func(v *ir.Value) streamKey {
		_, base := w.polys.Of(v.Args[1]).Split()
		return streamKey{v.Args[0], v.Block, base.Key(), phaseOf(v)}
	}
	var accesses []*ir.Value
	for v := range l.loop.Body.All() {
		if l.varies[v] && (v.Op == ir.OpLoad || v.Op == ir.OpStore) {
			accesses, streams[key(v)] = append(accesses, v), append(streams[key(v)], v)
		}
	}
	l.routes = map[*ir.Value]route{}
	probe := &scope{strip: &strip{layout: l}}
	for _, v := range accesses {
		r := route{start: w.constantOffset(v), peers: streams[key(v)]}
		along, _, regular := w.along(probe, v.Args[1])
		stride, isConst := along.Const()
		size := int64(v.AccessKind().Size())
		interleaved := stride != 0 && stride%size == 0 && ir.Magnitude(stride) <= maxFields*size
		r.stride = stride
		switch {
		case v.Op == ir.OpStore && l.width > 1 && !regular:
			r.filter = analysis.Filter(v, w.polys.Of(v.Args[1]), l.carried)
			if r.filter != nil && l.loop.Block.Depth == 0 {
				r.kind = compressed
			}
		case !regular && v.Op == ir.OpLoad && v.Args[2].Is(1) && !w.diverges(l, v):
			if r.period = w.period(l, v); r.period != nil {
				r.kind = repeated
			}
		case !regular || !isConst:
		case stride == size || stride == -size || l.width == 1:
			r.kind = contiguous
		case interleaved && int64(l.width)*size >= 16 && !w.diverges(l, v):
			w.group(l, v, &r)
		}
		l.routes[v] = r
	}
	for _, v := range accesses {
		l.keepStoresTogether(v)
	}
}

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

// period returns the counter shifted right, if that is how a load moves from one
// element to the next and a lane can hold all the repeats of one.
func (w *widener) period(l *layout, v *ir.Value) *ir.Value {
	offset, size := w.polys.Of(v.Args[1]), int64(v.AccessKind().Size())
	for _, f := range offset.Factors() {
		if f.Op != ir.OpShr || f.Args[0] != l.loop.Counter() || f.Args[1].Op != ir.OpConst {
			continue
		}
		stride, rest := offset.Divide(f)
		step, _ := stride.Const()
		dense := len(stride) == 1 && step == size && rest.All(func(g *ir.Value) bool { return !l.varies[g] })
		repeats := int64(1) << f.Args[1].Imm
		if dense && repeats > 0 && (repeats >= int64(l.width) || repeats*size <= 8) {
			return f
		}
	}
	return nil
}

// diverges reports whether v is in a loop that lanes leave at different times.
func (w *widener) diverges(l *layout, v *ir.Value) bool {
	for b := v.Block; b != l.loop.Body; b = b.Parent {
		if l.varies[b.Owner] {
			return true
		}
	}
	return false
}

// group finds a whole stride around an access that may be read, or written.
func (w *widener) group(l *layout, v *ir.Value, r *route) {
	span, size, at := ir.Magnitude(r.stride), int64(v.AccessKind().Size()), r.start
	// A store's check may be part of the Stop, so its cell is known to exist only once the loads are done.
	unchecked := v.Op == ir.OpLoad && w.stopsByLane && l.loop.Body.Has(ir.OpStop)
	sure := func(u *ir.Value) bool { return u.Args[2].Is(1) && (!unchecked || !u.Writes()) }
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
		return
	}
	r.kind, r.start, r.field = grouped, start, (at-start)/size
	l.groups, l.spare = true, l.spare || spare
}

// coversGroup reports whether a group may be stored whole. A field that is not stored is written
// back, which is harmless if the source is sure to read it: no other goroutine may then be writing it.
func (w *widener) coversGroup(v *ir.Value, peers []*ir.Value, start, span int64) bool {
	size, covered := int64(v.AccessKind().Size()), map[int64]bool{}
	// No guard keeps another store of the nest out of the fields that this stream leaves alone.
	owned := w.nest.Exclusive && int64(v.Element) == span && !w.nest.Body.Body.Any(func(u *ir.Value) bool {
		return u.Writes() && !slices.Contains(peers, u)
	})

	for _, peer := range peers {
		at := w.constantOffset(peer)
		isField := start <= at && at < start+span && int64(peer.AccessKind().Size()) == size && (at-start)%size == 0
		exists := peer.Args[2].Is(1)
		switch {
		case peer.Writes() && (!isField || !exists && (!owned || peer.Cover != ir.Inside)):
			return false
		case isField && exists && (peer.Writes() || peer.Sure || w.nest.Exclusive):
			covered[at] = true
		}
	}
	return owned || int64(len(covered))*size == span
}

// alignable returns one forward access to each array, with the main stream first.
func (w *widener) alignable(l *layout) []*ir.Value {
	var streams []*ir.Value
	for _, op := range []ir.Op{ir.OpStore, ir.OpLoad} {
		for _, v := range l.loop.Body.Each(op) {
			_, start := w.polys.Of(v.Args[1]).Divide(l.loop.Counter())
			forward := l.routes[v].kind == contiguous && l.routes[v].stride > 0
			fixedStart := start.Outside(l.loop) && !v.Args[0].In(l.loop)
			listed := slices.ContainsFunc(streams, func(u *ir.Value) bool { return u.Args[0] == v.Args[0] })
			if l.width > 1 && forward && fixedStart && !listed {
				streams = append(streams, v)
			}
		}
	}
	return streams
}

// startAddress returns, as an integer, where an access is in the first iteration.
func (w *widener) startAddress(s *scope, l *layout, v *ir.Value, row int) *ir.Value {
	_, start := w.polys.Of(v.Args[1]).Divide(l.loop.Counter())
	return w.Op(ir.OpAdd, w.Convert(ir.I64, w.get(s, v.Args[0])[row]), w.scalar(s, start, row, nil))
}

// checkAlignment returns whether every stream starts aligned, and the accesses that then are.
func (w *widener) checkAlignment(s *scope, l *layout) (*ir.Value, map[*ir.Value]bool) {
	stray, aligned := w.Int(0), map[*ir.Value]bool{}
	for _, v := range w.alignable(l) {
		bytes := min(v.AccessKind().Size()*l.width, w.shape.VectorBytes)
		for row := range s.n {
			stray = w.Op(ir.OpOr, stray, w.OpImm(ir.OpAnd, w.startAddress(s, l, v, row), int64(bytes-1)))
		}
		for _, peer := range l.routes[v].peers {
			sameSize := peer.AccessKind().Size() == v.AccessKind().Size()
			aligned[peer] = sameSize && l.routes[peer].start == l.routes[v].start
		}
	}
	return w.OpImm(ir.OpEq, stray, 0), aligned
}

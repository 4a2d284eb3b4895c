package vector

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// route is how the lanes of one access reach memory.
type route struct {
	kind   routeKind
	stride int64 // in bytes, unless scattered
	start  int64 // the constant offset of the access, or of the first field of its group
	field  int64
	sparse bool        // of a group, that a mask keeps its stores off the other fields
	period *ir.Value   // of a repeated access, the counter shifted right
	dead   int64       // of a store, after how many iterations it is overwritten; or zero
	beside *ir.Value   // of a contiguous load, the neighbour from which it can be cut; or nil
	peers  []*ir.Value // the accesses to the same stream in the same phase of the same block

	filter  *analysis.Carried // the counter that places a compressed store
	outputs []*ir.Value       // all that it places in that array
}

type routeKind int

const (
	scattered  routeKind = iota // each lane on its own
	contiguous                  // forward or backward
	grouped                     // as one field of interleaved groups
	compressed                  // the chosen lanes side by side
	repeated                    // each element serves several lanes in a row
	transposed                  // as one column of a block, whose others are the next rows of the tile
)

func (l *layout) filters() bool {
	return slices.ContainsFunc(l.loop.Body.Values, func(v *ir.Value) bool { return l.routes[v].kind == compressed })
}

// storesAlways reports whether a flat loop stores, and only whole runs under no condition.
func (l *layout) storesAlways() bool {
	stores, whole := l.loop.Body.Each(ir.OpStore), []routeKind{contiguous, grouped, transposed}
	return len(stores) > 0 && l.loop.Body.StoresLast() && !slices.ContainsFunc(stores, func(v *ir.Value) bool {
		return !v.Args[2].Is(1) || !slices.Contains(whole, l.routes[v].kind)
	})
}

func (w *widener) constantOffset(v *ir.Value) int64 {
	c, _ := w.polys.Of(v.Args[1]).Split()
	return c
}

func (w *widener) chooseRoutes(l *layout, rows int) {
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
			r.filter, r.outputs = analysis.Filter(v, w.polys, l.carried)
			if r.filter != nil && l.loop.Block.Depth == 0 && (len(r.outputs) == 1 || w.shape.Has != nil) {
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
		if r.kind == scattered && regular && w.transposes(l, v, rows) {
			r.kind = transposed
		}
		l.routes[v] = r
	}
	for _, v := range accesses {
		l.keepStoresTogether(v)
		r := l.routes[v]
		r.beside = w.lowestNeighbour(l, v)
		r.dead = w.overwrittenIn(l, v)
		l.routes[v], l.reserve = r, max(l.reserve, r.dead)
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

// alignable returns one forward access to each array, with the main stream first.
func (w *widener) alignable(l *layout) []*ir.Value {
	var streams []*ir.Value
	for _, op := range []ir.Op{ir.OpStore, ir.OpLoad} {
		for _, v := range l.loop.Body.Each(op) {
			_, start := w.polys.Of(v.Args[1]).Divide(l.loop.Counter())
			forward := l.routes[v].kind == contiguous && l.routes[v].stride > 0 && l.routes[v].dead == 0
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

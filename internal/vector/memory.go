package vector

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// maxDisp keeps displacements within what instructions can hold.
const maxDisp = 1 << 24

// access returns an operation on memory at ptr + offset + disp.
func (w *widener) access(op ir.Op, t ir.Type, like *ir.Value, ptr, offset *ir.Value, disp int64, rest ...*ir.Value) ir.Value {
	if offset.Op == ir.OpAdd && offset.Args[1].Op == ir.OpConst {
		offset, disp = offset.Args[0], disp+offset.Args[1].Imm
	} else if offset.Op == ir.OpConst {
		offset, disp = w.Int(0), disp+offset.Imm
	}
	if disp < -maxDisp || disp > maxDisp {
		offset, disp = w.OpImm(ir.OpAdd, offset, disp), 0
	}
	return ir.Value{Op: op, Type: t, Args: append([]*ir.Value{ptr, offset}, rest...), Access: ir.Access{Disp: disp, ReadOnly: like.ReadOnly && !w.pinned(like)}}
}

// pinned reports whether only its condition keeps a load in its loop. A Stop
// there may make that condition true, but the load must stay behind it.
func (w *widener) pinned(load *ir.Value) bool {
	loop := load.Block.Owner
	return loop != nil && !load.Args[0].In(loop) && w.polys.Of(load.Args[1]).Outside(loop)
}

// lowest returns an operation at the lowest address that an instance's lanes cover.
func (w *widener) lowest(s *scope, v *ir.Value, i int, op ir.Op, t ir.Type, rest ...*ir.Value) ir.Value {
	r := s.strip.routes[v]
	_, base := w.polys.Of(v.Args[1]).Split()
	first := s.strip.offset(i)
	if r.stride < 0 {
		first += int64(s.strip.lanes - 1)
	}
	made := w.access(op, t, v, w.get(s, v.Args[0])[i], w.scalar(s, base, i, s.strip.at), r.start+first*r.stride, rest...)
	made.Aligned = s.strip.aligned[v]
	made.Streaming = made.Aligned && s.strip.streaming && op == ir.OpStore
	return made
}

// cacheLine is in bytes.
const cacheLine = 64

// prefetch asks for the lines that a later strip will load.
func (w *widener) prefetch(s *scope) {
	for _, v := range s.source.Each(ir.OpLoad) {
		r := s.strip.routes[v]
		if s.strip.ahead == 0 || r.kind != contiguous && r.kind != grouped || r.stride < 0 || r.peers[0] != v {
			continue
		}
		for line := int64(0); line < r.stride*int64(s.strip.lanes*s.strip.chains); line += cacheLine {
			hint := w.lowest(s, v, 0, ir.OpPrefetch, ir.Type{})
			hint.Access = ir.Access{Disp: hint.Disp + int64(s.strip.ahead) + line}
			w.Make(hint)
		}
	}
}

// inMemoryOrder reverses the lanes of an access that runs backward.
func (w *widener) inMemoryOrder(r route, x *ir.Value) *ir.Value {
	if r.stride > 0 {
		return x
	}
	return w.Make(ir.Value{Op: ir.OpReverse, Type: x.Type, Args: []*ir.Value{x}})
}

func (w *widener) load(s *scope, v *ir.Value) []*ir.Value {
	lanes, safe := s.lanes(v), w.get(s, v.Args[2])
	t := ir.Type{Kind: v.Kind(), Lanes: lanes}
	if lanes == 0 {
		return each(s.n, func(i int) *ir.Value {
			ok := safe[i]
			if s.strip == nil {
				ok = w.and(0, ok, s.liveLanes(i))
			}
			return w.Make(w.access(ir.OpLoad, t, v, w.get(s, v.Args[0])[i], w.scalar(s, w.polys.Of(v.Args[1]), i, nil), 0, ok))
		})
	}
	r := s.strip.routes[v]
	return each(s.n, func(i int) *ir.Value {
		mask := w.and(lanes, safe[i], s.liveLanes(i))
		if s.strip.masked {
			mask = w.and(lanes, mask, s.strip.active)
		}
		switch {
		case r.kind == repeated:
			return w.loadRepeated(s, v, i)
		case r.kind == grouped:
			return w.inMemoryOrder(r, w.Bitcast(t.Kind, w.loadGroup(s, v, i)[r.field]))
		case r.kind == contiguous && (mask.Is(1) || lanes == 1 || w.shape.MaskedSize > 0 && t.Kind.Size() >= w.shape.MaskedSize):
			return w.inMemoryOrder(r, w.Make(w.lowest(s, v, i, ir.OpLoad, t, w.inMemoryOrder(r, mask))))
		}
		return w.Make(w.indexed(s, v, i, ir.OpGather, t, mask))
	})
}

// loadRepeated loads elements that each serve several lanes. The strip starts at a multiple of its lanes.
func (w *widener) loadRepeated(s *scope, v *ir.Value, i int) *ir.Value {
	t, period := s.strip, s.strip.routes[v].period
	shift, k := period.Args[1].Imm, v.Kind()
	offset := w.polys.Of(v.Args[1]).Build(w.Builder, func(f *ir.Value) *ir.Value {
		if f == period {
			return w.OpImm(ir.OpShr, w.OpImm(ir.OpAdd, t.at, t.offset(i)), shift)
		}
		return w.get(s, f)[i]
	})
	load := func(lanes int) *ir.Value {
		return w.Make(w.access(ir.OpLoad, ir.Type{Kind: k, Lanes: lanes}, v, w.get(s, v.Args[0])[i], offset, 0, w.and(lanes)))
	}
	if t.lanes>>shift <= 1 {
		return w.Splat(load(0), t.lanes)
	}
	wide := w.Convert(ir.Unsigned(k.Size()<<shift), w.Bitcast(ir.Unsigned(k.Size()), load(t.lanes>>shift)))
	for bits := k.Bits(); bits < wide.Kind().Bits(); bits *= 2 {
		wide = w.Op(ir.OpOr, wide, w.OpImm(ir.OpShl, wide, bits))
	}
	return w.Bitcast(k, wide)
}

// loadGroup returns the fields of the group around an access, as unsigned integers in memory order.
func (w *widener) loadGroup(s *scope, v *ir.Value, i int) []*ir.Value {
	r, size := s.strip.routes[v], elementSize(v)
	t := ir.Type{Kind: ir.Unsigned(size), Lanes: s.strip.lanes}
	key := groupKey{r.peers[0], r.start, size, i}
	if s.groups[key] == nil {
		load := w.lowest(s, v, i, ir.OpLoadGroup, t)
		load.Imm = max(r.stride, -r.stride) / int64(size)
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

// indexed returns a gather or scatter. The index keeps its own narrow lanes if
// it is one value, so that no widening can overflow.
func (w *widener) indexed(s *scope, v *ir.Value, i int, op ir.Op, t ir.Type, mask *ir.Value, value ...*ir.Value) ir.Value {
	var uniform, moving analysis.Poly
	for _, term := range w.polys.Of(v.Args[1]) {
		if slices.ContainsFunc(term.Factors, func(f *ir.Value) bool { return s.strip.varies[f] }) {
			moving = append(moving, term)
		} else {
			uniform = append(uniform, term)
		}
	}
	lanes, scale, reach := s.strip.lanes, int64(1), int64(0)
	var offset, index *ir.Value
	if stride, _, regular := w.along(s, v.Args[1]); regular {
		offset = w.scalar(s, w.polys.Of(v.Args[1]), i, w.OpImm(ir.OpAdd, s.strip.at, s.strip.offset(i)))
		steps := ir.Type{Kind: ir.I64, Lanes: lanes}
		if c, ok := stride.Const(); ok && max(c, -c) < maxDisp {
			steps.Kind = ir.I32
		}
		index = w.Op(ir.OpMul, w.Vector(steps, func(lane int64) int64 { return lane }), w.Splat(w.Convert(steps.Kind, w.scalar(s, stride, i, nil)), lanes))
	} else if offset = w.scalar(s, uniform, i, nil); len(moving) == 1 && len(moving[0].Factors) == 1 && moving[0].Coef > 0 && moving[0].Coef < maxDisp {
		index, scale = w.get(s, w.ranges.Source(moving[0].Factors[0]))[i], moving[0].Coef
		if op == ir.OpGather && offset.Op == ir.OpConst && scale == int64(t.Kind.Size()) && v.Args[0].Op == ir.OpInput {
			reach = tableReach(v, offset.Imm, w.ranges.Of(moving[0].Factors[0]))
		}
	} else {
		index = w.Op(ir.OpSub, w.Convert(ir.I64, w.get(s, v.Args[1])[i]), w.Splat(offset, lanes))
	}
	made := w.access(op, t, v, w.get(s, v.Args[0])[i], offset, 0, append([]*ir.Value{mask, index}, value...)...)
	if made.Imm, made.Reach = scale, int32(reach); offset.Is(int64(v.Before)) && v.Args[0].Op == ir.OpInput && !v.Args[2].Is(1) {
		made.Element = v.Element // the guard has seen to it that index 0 exists
	}
	return made
}

// tableReach returns a round number of bytes from start on that lie in a load's
// array and hold all that some indices can reach, or zero.
func tableReach(v *ir.Value, start int64, indices analysis.Range) int64 {
	size, left := int64(v.Kind().Size()), int64(v.Origin+v.Reach)-start
	if start < int64(v.Origin) || left <= 0 || indices.Lo < 0 && start > int64(v.Origin) {
		return 0
	}
	needed := min(min(max(indices.Hi, 0), left)*size+size, left)
	for _, reach := range []int64{(needed + 15) &^ 15, 8, 4, 2} {
		if needed <= reach && reach <= left {
			return reach
		}
	}
	return 0
}

func (w *widener) store(s *scope, v *ir.Value) {
	lanes := s.lanes(v)
	if s.strip != nil && lanes == 0 {
		panic("a store in a vectorised loop does not vary")
	}
	conds, values := w.get(s, v.Args[2]), w.wide(s, v.Args[3], lanes)
	if lanes == 0 {
		for i := range s.n {
			offset := w.scalar(s, w.polys.Of(v.Args[1]), i, nil)
			w.Make(w.access(ir.OpStore, ir.Type{}, v, w.get(s, v.Args[0])[i], offset, 0, w.and(0, conds[i], s.liveLanes(i)), values[i]))
		}
		return
	}
	t, r := s.strip, s.strip.routes[v]
	masks := each(s.n, func(i int) *ir.Value { return w.and(lanes, conds[i], s.liveLanes(i), t.commit) })
	if r.kind == compressed {
		w.compress(s, v, masks, values)
		return
	}
	for i, mask := range masks {
		switch r.kind {
		case grouped:
			w.storeGroup(s, v, i)
		case contiguous:
			w.storeRun(s, v, i, mask, values[i])
		default:
			w.Make(w.indexed(s, v, i, ir.OpScatter, ir.Type{}, mask, values[i]))
		}
	}
}

// put makes a store now, or when the strip wants its stores.
func (w *widener) put(t *strip, store ir.Value) {
	if store.Pos = w.Pos; t.later == nil {
		w.Make(store)
	} else {
		*t.later = append(*t.later, func() { w.Make(store) })
	}
}

// storeRun stores contiguous lanes. Where the other lanes are the loop's own to
// write, it blends them in instead of using a mask, which is slow or missing.
func (w *widener) storeRun(s *scope, v *ir.Value, i int, mask, value *ir.Value) {
	t, r := s.strip, s.strip.routes[v]
	all := w.and(t.lanes)
	put := func(mask, value *ir.Value) {
		w.put(t, w.lowest(s, v, i, ir.OpStore, ir.Type{}, w.inMemoryOrder(r, mask), w.inMemoryOrder(r, value)))
	}
	always := v.Args[2].Is(1) && s.live == nil && t.commit == t.active
	read := slices.IndexFunc(r.peers, func(u *ir.Value) bool {
		return u.Op == ir.OpLoad && u.Args[2].Is(1) && t.routes[u].start == r.start && u.Kind() == value.Kind() && s.live == nil
	})
	switch {
	case mask.Is(1) || t.masked || t.lanes == 1 || w.shape.MaskedSize == 1:
		put(mask, value)
	case always:
		old := w.Make(w.lowest(s, v, i, ir.OpLoad, value.Type, all))
		put(all, w.Op(ir.OpSelect, mask, value, w.inMemoryOrder(r, old)))
	case read >= 0 && !v.Block.Has(ir.OpLoop):
		// Memory that no lane is to write may be read-only.
		w.If(w.anyOf([]*ir.Value{mask}), nil, func() []*ir.Value {
			put(all, w.Op(ir.OpSelect, mask, value, w.wide(s, r.peers[read], t.lanes)[i]))
			return nil
		})
	default:
		put(mask, value)
	}
}

// storeGroup stores a whole group when v is the last store to it.
func (w *widener) storeGroup(s *scope, v *ir.Value, i int) {
	t, r := s.strip, s.strip.routes[v]
	stores := slices.DeleteFunc(slices.Clone(r.peers), func(u *ir.Value) bool { return !u.Writes() })
	if v != stores[len(stores)-1] {
		return
	}
	fields := slices.Clone(w.loadGroup(s, v, i))
	for _, store := range stores {
		field := t.routes[store].field
		value := w.Bitcast(fields[0].Kind(), w.wide(s, store.Args[3], t.lanes)[i])
		fields[field] = w.Op(ir.OpSelect, w.inMemoryOrder(r, w.and(t.lanes, t.commit)), w.inMemoryOrder(r, value), fields[field])
	}
	w.put(t, w.lowest(s, v, i, ir.OpStoreGroup, ir.Type{}, fields...))
}

// compress stores the chosen lanes side by side. With slack, each chain stores
// a whole vector, and what the last one overran is put back.
func (w *widener) compress(s *scope, v *ir.Value, masks, values []*ir.Value) {
	t := s.strip
	counter := t.routes[v].filter.Param
	at := func(i int, op ir.Op, typ ir.Type, rest ...*ir.Value) ir.Value {
		offset := w.polys.Of(v.Args[1]).Build(w.Builder, func(f *ir.Value) *ir.Value {
			if f == counter {
				return t.places[counter](i)
			}
			return w.get(s, f)[0]
		})
		return w.access(op, typ, v, w.get(s, v.Args[0])[0], offset, 0, rest...)
	}
	all := w.and(t.lanes)
	overrun := w.Make(at(s.n, ir.OpLoad, values[0].Type, all))
	for i := range s.n {
		store := at(i, ir.OpCompressStore, ir.Type{}, masks[i], values[i])
		store.Imm = truth(t.slack)
		w.Make(store)
	}
	if t.slack {
		w.Make(at(s.n, ir.OpStore, ir.Type{}, all, overrun))
	}
}

package vector

import (
	"cmp"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// address is ptr + offset + disp.
type address struct {
	ptr, offset *ir.Value
	disp        int64
}

// access returns an operation on memory that stands for an access of the source.
func (w *widener) access(op ir.Op, t ir.Type, like *ir.Value, at address, rest ...*ir.Value) ir.Value {
	offset, disp := at.offset, at.disp
	if offset.Op == ir.OpAdd && offset.Args[1].Op == ir.OpConst {
		offset, disp = offset.Args[0], disp+offset.Args[1].Imm
	} else if offset.Op == ir.OpConst {
		offset, disp = w.Int(0), disp+offset.Imm
	}
	if disp < -ir.MaxDisp || disp > ir.MaxDisp {
		offset, disp = w.OpImm(ir.OpAdd, offset, disp), 0
	}
	args := append([]*ir.Value{at.ptr, offset}, rest...)
	readOnly := like.ReadOnly && !w.pinned(like, args)
	return ir.Value{Op: op, Type: t, Args: args, Access: ir.Access{Disp: disp, ReadOnly: readOnly}}
}

// pinned reports whether the address of a checked load would let it leave the
// current block. A Stop there, or in front of it, may have replaced the check, so it must stay behind that.
func (w *widener) pinned(load *ir.Value, args []*ir.Value) bool {
	holdsHere := func(arg *ir.Value) bool { return arg.Kind() != ir.Bool && arg.Block == w.Block() }
	return (!load.Args[2].Is(1) || load.CheckedAt > 1) && !slices.ContainsFunc(args, holdsHere)
}

// lowest returns an operation at the lowest address that an instance's lanes cover.
func (w *widener) lowest(s *scope, v *ir.Value, i int, op ir.Op, t ir.Type, rest ...*ir.Value) ir.Value {
	r := s.strip.routes[v]
	_, base := w.polys.Of(v.Args[1]).Split()
	first := s.strip.offset(i)
	if r.stride < 0 {
		first += int64(s.strip.lanes - 1)
	}
	at := address{w.get(s, v.Args[0])[i], w.scalar(s, base, i, s.strip.at), r.start + first*r.stride}
	made := w.access(op, t, v, at, rest...)
	made.Aligned = s.strip.aligned[v]
	made.Streaming = made.Aligned && s.strip.streaming && op == ir.OpStore
	return made
}

// cover returns what is known of the lanes of an access under a mask.
func (w *widener) cover(t *strip, v, mask *ir.Value) ir.Cover {
	switch {
	case t.masked && w.shape.Sketch:
		return ir.Inside // the check of a tail's page is a predicted branch, which the model would overrate
	case t.masked && mask == t.active:
		return ir.Touching
	case t.masked:
		return ir.Anywhere
	}
	return v.Cover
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
			if live := s.liveLanes(i); live != nil && (s.strip == nil || s.n > s.strip.chains) {
				// The loop runs on for the other rows of a tile, past what was checked for this one.
				ok = w.and(0, ok, w.anyOf([]*ir.Value{live}))
			}
			at := address{w.get(s, v.Args[0])[i], w.scalar(s, w.polys.Of(v.Args[1]), i, nil), 0}
			return w.Make(w.access(ir.OpLoad, t, v, at, ok))
		})
	}
	r := s.strip.routes[v]
	return each(s.n, func(i int) *ir.Value {
		mask := w.and(lanes, safe[i], s.liveLanes(i))
		if s.strip.masked {
			mask = w.and(lanes, mask, s.strip.active)
		}
		switch {
		case r.beside != nil && !s.strip.masked && (i+1)%s.strip.chains != 0:
			return w.loadBeside(s, v, i)
		case r.kind == repeated:
			return w.loadRepeated(s, v, i)
		case r.kind == transposed:
			return w.loadColumn(s, v, i)
		case r.kind == grouped:
			return w.inMemoryOrder(r, w.Bitcast(t.Kind, w.loadGroup(s, v, i)[r.field]))
		case r.kind == contiguous && (mask.Is(1) || lanes == 1 || w.shape.masks(t.Kind)):
			load := w.lowest(s, v, i, ir.OpLoad, t, w.inMemoryOrder(r, mask))
			load.Cover = w.cover(s.strip, v, mask)
			return w.inMemoryOrder(r, w.Make(load))
		}
		return w.Make(w.indexed(s, v, i, ir.OpGather, t, mask))
	})
}

func (w *widener) store(s *scope, v *ir.Value) {
	lanes := s.lanes(v)
	if s.strip != nil && lanes == 0 {
		panic("a store in a vectorised loop does not vary")
	}
	conds, values := w.get(s, v.Args[2]), w.wide(s, v.Args[3], lanes)
	if updated := w.updateInTurn(s, v); updated != nil {
		values = updated // of the first row, which stores for all
	}
	if lanes == 0 {
		for i := range values {
			offset := w.scalar(s, w.polys.Of(v.Args[1]), i, nil)
			at := address{w.get(s, v.Args[0])[i], offset, 0}
			w.Make(w.access(ir.OpStore, ir.Type{}, v, at, w.and(0, conds[i], s.liveLanes(i)), values[i]))
		}
		return
	}
	t, r := s.strip, s.strip.routes[v]
	if r.kind == compressed {
		w.storeOutputs(s, v)
		return
	} else if r.dead > 0 && t.repeats {
		return
	}
	masks := each(len(values), func(i int) *ir.Value { return w.and(lanes, conds[i], s.liveLanes(i), t.commit) })
	for i, mask := range masks {
		switch {
		case r.kind == transposed && t.commit == nil:
			w.storeColumn(s, v, i, values)
		case r.kind == grouped:
			w.storeGroup(s, v, i)
		case r.kind == contiguous:
			w.storeRun(s, v, i, mask, values[i])
		default:
			w.Make(w.indexed(s, v, i, ir.OpScatter, ir.Type{}, mask, values[i]))
		}
	}
}

// put makes a store now, or when the strip wants its stores.
func (w *widener) put(t *strip, store ir.Value) {
	store.Pos = w.Pos
	if t.later == nil {
		w.Make(store)
	} else {
		*t.later = append(*t.later, func() { w.Make(store) })
	}
}

// storeRun stores contiguous lanes. Masks are slow or missing, so it writes the other lanes back
// where no other goroutine can be using them: the source stores to them, or is sure to read them.
func (w *widener) storeRun(s *scope, v *ir.Value, i int, mask, value *ir.Value) {
	t, r := s.strip, s.strip.routes[v]
	put := func(mask, value *ir.Value) {
		store := w.lowest(s, v, i, ir.OpStore, ir.Type{}, w.inMemoryOrder(r, mask), w.inMemoryOrder(r, value))
		store.Cover = w.cover(t, v, mask)
		w.put(t, store)
	}
	blend := func(old *ir.Value) { put(w.and(t.lanes), w.Op(ir.OpSelect, mask, value, old)) }
	reload := func() *ir.Value {
		return w.inMemoryOrder(r, w.Make(w.lowest(s, v, i, ir.OpLoad, value.Type, w.and(t.lanes))))
	}
	read := slices.IndexFunc(r.peers, func(u *ir.Value) bool {
		return u.Sure && u.Args[2].Is(1) && t.routes[u].start == r.start && u.Kind() == value.Kind()
	})
	// The source never gets to the lanes that are past a Stop, or that have left their loop.
	reached := s.live == nil && t.commit == t.active
	switch {
	case mask.Is(1) || t.masked || t.lanes == 1 || w.shape.MaskedSize == 1:
		put(mask, value)
	case reached && v.Args[2].Is(1), w.nest.Exclusive && v.Cover == ir.Inside:
		blend(reload())
	case reached && read >= 0 && v.Block.StoresLast():
		// Memory that no lane is to write may be read-only.
		w.If(w.anyOf([]*ir.Value{mask}), nil, func() []*ir.Value {
			if w.maySkip(r.peers[read]) {
				blend(reload())
			} else {
				blend(w.wide(s, r.peers[read], t.lanes)[i])
			}
			return nil
		})
	default:
		put(mask, value)
	}
}

// updateInTurn returns what each chain stores to cells that all the rows of a tile update, or nil for any other store.
func (w *widener) updateInTurn(s *scope, store *ir.Value) []*ir.Value {
	tile := store.Block.Parent
	if tile == nil || tile.Role != ir.Jammed || slices.Contains(w.polys.Of(store.Args[1]).Factors(), tile.Params[0]) {
		return nil
	}
	u, chains := analysis.SharedUpdate(store, w.polys), 1
	if u == nil {
		panic("the rows of a tile overwrite each other")
	} else if s.strip != nil {
		chains = s.strip.chains
	}
	cells := slices.Clone(w.get(s, u.Load)[:chains])
	for i := range s.n {
		own := map[*ir.Value]*ir.Value{u.Load: cells[i%chains]}
		for _, v := range store.Block.Values {
			if u.Links[v] && v != u.Load {
				own[v] = w.instance(s, v, i, own)
			}
		}
		cells[i%chains] = own[store.Args[3]]
	}
	return cells
}

// instance computes one instance of a lanewise value again, with some of its arguments replaced.
func (w *widener) instance(s *scope, v *ir.Value, i int, with map[*ir.Value]*ir.Value) *ir.Value {
	like := *v
	like.Type.Lanes, like.Args = s.lanes(v), each(len(v.Args), func(j int) *ir.Value {
		return cmp.Or(with[v.Args[j]], w.wide(s, v.Args[j], s.lanes(v))[i])
	})
	return w.Make(like)
}

package lower

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// pack returns a vector that holds some fields, in any kind of their size, or nil.
// It takes the fields that are made like the latest one, and blends them with the rest.
func (w *packer) pack(xs fields) *superword {
	xs = xs.apply((*ir.Value).Uncast)
	t, n := xs.first().Type, len(xs)
	if w.budget--; w.budget < 0 || n&(n-1) != 0 && t.Kind != ir.Bool && t.Bytes()%w.vectorBytes != 0 {
		return nil
	}
	// Broadcasts are made afresh: a vector that happens to hold them may lie in the loop that they are to start.
	if _, varying := xs.split(isBroadcast); varying != nil {
		if found := w.find(xs); found != nil {
			return found
		}
	}
	t.Lanes *= n
	lead := xs.first()
	for _, x := range xs {
		if x != nil && (isBroadcast(lead) || !isBroadcast(x) && x.ID > lead.ID) {
			lead = x
		}
	}
	var chosen, rest fields
	var build func() *superword
	switch holder := w.holder(lead); {
	case lead.Op == ir.OpConst || lead.Op == ir.OpVector:
		chosen, rest = xs.split(func(x *ir.Value) bool { return x.Op == ir.OpConst || x.Op == ir.OpVector })
		build = func() *superword { return w.constants(t, chosen) }
	case lead.Op == ir.OpSplat:
		chosen, rest = xs.split(func(x *ir.Value) bool { return x == lead })
		build = func() *superword { return &superword{w.Splat(lead.Args[0], t.Lanes), slices.Repeat(fields{lead}, n)} }
	case !lead.Op.Lanewise() && holder == nil:
		return nil
	case !lead.Op.Lanewise():
		chosen, rest = xs.split(func(x *ir.Value) bool { return slices.Contains(holder.fields, x) })
		build = func() *superword { return w.find(chosen) }
	case lead.Op == ir.OpNeg && lead.Kind().IsFloat():
		return w.negate(xs, lead.Kind())
	default:
		chosen, rest = xs.split(func(x *ir.Value) bool {
			return x.Op == lead.Op && x.Type == lead.Type && x.Args[len(x.Args)-1].Type == lead.Args[len(x.Args)-1].Type
		})
		build = func() *superword { return w.operate(t.With(lead.Kind()), lead, chosen) }
	}
	if rest == nil {
		return build()
	}
	// The rest come first, since the others may use them.
	others := w.pack(rest)
	if others == nil {
		return nil
	}
	made := build()
	if made == nil {
		return nil
	}
	held := slices.Clone(others.fields)
	mask := w.Vector(t.With(ir.Bool), func(lane int64) int64 { return ir.Truth(chosen[int(lane)%n] != nil) })
	for f, x := range chosen {
		if x != nil {
			held[f] = x
		}
	}
	return w.hold(w.Op(ir.OpSelect, mask, made.Value, w.Bitcast(made.Kind(), others.Value)), held)
}

func (w *packer) holder(x *ir.Value) *superword {
	if i := slices.IndexFunc(w.holders[x], func(h *superword) bool { return w.Sees(h.Value) }); i >= 0 {
		return w.holders[x][i]
	}
	return nil
}

// find returns a vector that already holds the fields, shuffled if its groups lie within segments.
func (w *packer) find(xs fields) *superword {
	var moved *superword
	for _, h := range w.holders[xs.first()] {
		switch _, missing := xs.split(func(x *ir.Value) bool { return slices.Contains(h.fields, x) }); {
		case missing != nil || len(h.fields) != len(xs) || !w.Sees(h.Value):
		case slices.EqualFunc(xs, h.fields, func(x, held *ir.Value) bool { return x == nil || x == held }):
			return h
		case moved == nil && h.Kind() != ir.Bool && segment%(len(xs)*h.Kind().Size()) == 0:
			moved = h
		}
	}
	if moved == nil {
		return nil
	}
	n, size := len(xs), moved.Kind().Size()
	held, bytes := slices.Clone(moved.fields), make([]int64, segment)
	for i := range bytes {
		f := i / size % n
		if bytes[i] = int64(i); xs[f] != nil {
			bytes[i], held[f] = int64(i+(slices.Index(moved.fields, xs[f])-f)*size), xs[f]
		}
	}
	return w.hold(w.Make(ir.Value{Op: ir.OpShuffle, Type: moved.Type, Args: registers{moved.Value}, Data: bytes}), held)
}

func (w *packer) constants(t ir.Type, xs fields) *superword {
	return &superword{w.Vector(t, func(lane int64) int64 {
		x := xs[int(lane)%len(xs)]
		if x == nil {
			x = xs.first()
		}
		if x.Op == ir.OpVector {
			return x.Data[int(lane)/len(xs)]
		}
		return x.Imm
	}), xs}
}

// negate flips the signs of those fields that are negations of floats.
func (w *packer) negate(xs fields, k ir.Kind) *superword {
	negated := func(x *ir.Value) bool { return x != nil && x.Op == ir.OpNeg && x.Kind() == k }
	all := w.pack(xs.apply(func(x *ir.Value) *ir.Value {
		if negated(x) {
			return x.Args[0]
		}
		return x
	}))
	if all == nil {
		return nil
	}
	bits := w.Bitcast(ir.Signed(k.Size()), all.Value)
	signs := w.Vector(bits.Type, func(lane int64) int64 {
		return ir.Truth(negated(xs[int(lane)%len(xs)])) * bits.Kind().Least()
	})
	return w.hold(w.Op(ir.OpXor, bits, signs), xs)
}

// operate does the one operation that makes all of some fields.
func (w *packer) operate(t ir.Type, lead *ir.Value, xs fields) *superword {
	like := *lead
	like.Type, like.Args = t, nil
	for i, arg := range lead.Args {
		all := w.pack(xs.apply(func(x *ir.Value) *ir.Value {
			if w.swaps(lead, x, i&^1) {
				return x.Args[i^1]
			}
			return x.Args[i]
		}))
		if all == nil {
			return nil
		}
		like.Args = append(like.Args, w.Bitcast(arg.Kind(), all.Value))
	}
	return w.hold(w.Make(like), xs)
}

// swaps reports whether arguments i and i+1 of x commute, and match those of lead better the other way round.
func (w *packer) swaps(lead, x *ir.Value, i int) bool {
	likeness := func(inLead, inX int) int64 {
		a, b := lead.Args[inLead], x.Args[inX]
		p, q := w.origin(a), w.origin(b)
		return 2*ir.Truth(p == q || p != nil && q != nil && p.Args[0] == q.Args[0]) + ir.Truth(a.Op == b.Op)
	}
	commute := x.Op == ir.OpTwoProducts || i == 0 && (x.Op.Commutes() || x.Op == ir.OpMulAdd || x.Op == ir.OpFMA)
	return commute && likeness(i, i+1)+likeness(i+1, i) > likeness(i, i)+likeness(i+1, i+1)
}

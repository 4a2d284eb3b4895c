package lower

import (
	"maps"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// formSuperwords finds superword-level parallelism among interleaved fields. Where isomorphic
// operations are done to several, it does one on the fields as they lie in memory, instead
// of separating them and interleaving the results. Grouped stores and accumulators are the seeds.
func formSuperwords(f *ir.Func, vectorBytes int) *ir.Func {
	if f.Body.Find(func(v *ir.Value) bool { return v.Op == ir.OpLoadGroup }) == nil {
		return nil
	}
	w := &packer{Rewriter: opt.NewRewriter(f), vectorBytes: vectorBytes, budget: 2 * f.Size,
		holders: map[*ir.Value][]*superword{}, origins: map[*ir.Value]*ir.Value{}}
	w.Hook = func(v *ir.Value) *ir.Value {
		switch v.Op {
		case ir.OpLoadGroup:
			return w.load(v)
		case ir.OpStoreGroup:
			return w.store(v)
		case ir.OpInterleave:
			return w.interleave(v)
		case ir.OpLoop:
			return w.loop(v)
		}
		return nil
	}
	if f = w.Return(w.CopyBlock(f.Body)...); !w.changed {
		return nil
	}
	return ir.MustVerify(f, "formSuperwords")
}

// fields has a vector for each field of a group, or nil where any will do.
type fields []*ir.Value

// superword is one long vector that holds some fields interleaved.
type superword struct {
	*ir.Value
	fields fields
}

type packer struct {
	*opt.Rewriter
	vectorBytes int
	holders     map[*ir.Value][]*superword // of each field
	origins     map[*ir.Value]*ir.Value    // the first field from memory that a value depends on
	budget      int                        // of vectors still to be tried
	changed     bool
}

func (w *packer) hold(v *ir.Value, held fields) *superword {
	made := &superword{v, held}
	for _, field := range held {
		w.holders[field] = append(w.holders[field], made)
	}
	return made
}

func (w *packer) load(v *ir.Value) *ir.Value {
	group := w.Copy(v)
	whole := ir.Value{Op: ir.OpLoad, Type: v.Type, Args: append(w.OfAll(v.Args), w.True()), Access: v.Access}
	whole.Type.Lanes *= int(v.Imm)
	w.hold(w.Make(whole), each(int(v.Imm), func(f int) *ir.Value { return w.Result(group, f, v.Type) }))
	return group
}

func (w *packer) store(v *ir.Value) *ir.Value {
	all := w.pack(w.OfAll(v.Args[2:]))
	if all == nil {
		return nil
	}
	w.changed = true
	return w.Make(ir.Value{Op: ir.OpStore, Args: append(w.OfAll(v.Args[:2]), w.True(), all.Value), Access: v.Access})
}

func (w *packer) interleave(v *ir.Value) *ir.Value {
	xs := w.OfAll(v.Args)
	for _, idle := range v.Data {
		xs[idle] = nil
	}
	all := w.pack(xs)
	if all == nil {
		return nil
	}
	w.changed = true
	return w.Bitcast(v.Kind(), all.Value)
}

// loop carries as one the accumulators that each take one field of a group.
func (w *packer) loop(v *ir.Value) *ir.Value {
	loop := w.OpenLike(v, w.Of(v.Limit()), w.OfAll(v.Args[1:]))
	nexts := w.CopyBlock(v.Body)
	var sets []fields
	for _, p := range loop.Body.Params {
		from := w.origin(nexts[p.Imm])
		takesField := from != nil && from.Block == loop.Body
		if !takesField || p.Kind() == ir.Bool || p.Type.Bytes() < segment || !isBroadcast(p.Init()) {
			continue
		}
		i := slices.IndexFunc(sets, func(set fields) bool {
			other := set.first()
			isomorphic := other.Type == p.Type && nexts[other.Imm].Op == nexts[p.Imm].Op
			return isomorphic && w.origin(nexts[other.Imm]).Args[0] == from.Args[0] && slices.Contains(set, nil)
		})
		if i < 0 {
			i, sets = len(sets), append(sets, make(fields, from.Args[0].Imm))
		}
		if place := int(from.Imm); sets[i][place] == nil {
			sets[i][place] = p
		} else {
			sets[i][slices.Index(sets[i], nil)] = p
		}
	}
	carried := map[int]fields{}
	for _, set := range sets {
		init := w.pack(set.apply((*ir.Value).Init))
		if init == nil {
			continue
		}
		before := maps.Clone(w.holders)
		param := w.hold(w.Carry(loop, init.Value), set).Value
		if next := w.pack(set.apply(func(p *ir.Value) *ir.Value { return nexts[p.Imm] })); next != nil {
			carried[len(nexts)], param = set, w.Bitcast(param.Kind(), next.Value)
		} else {
			w.holders = before // the param never advances, so nothing may be read from it
		}
		nexts = append(nexts, param)
	}
	results := w.Close(nexts...)
	for i, result := range results {
		if carried[i] != nil {
			w.separate(result, carried[i], results)
		}
	}
	return w.SetResults(v, results)
}

// separate replaces the results of some params with the fields of their superword, by way of the frame.
func (w *packer) separate(all *ir.Value, params fields, results []*ir.Value) {
	t, space := params.first().Type, w.Scratch(all.Type.Bytes(), true)
	w.Effect(ir.OpStore, space, w.Int(0), w.True(), all)
	group := w.Make(ir.Value{Op: ir.OpLoadGroup, Type: t.With(ir.Unsigned(t.Kind.Size())),
		Args: registers{space, w.Int(0)}, Imm: int64(len(params))})
	for f, p := range params {
		if p != nil {
			results[p.Imm], w.changed = w.Bitcast(t.Kind, w.Result(group, f, group.Type)), true
		}
	}
}

func (w *packer) origin(v *ir.Value) *ir.Value {
	from, known := w.origins[v]
	if v.Op == ir.OpResult && v.Args[0].Op == ir.OpLoadGroup {
		return v
	}
	for i := 0; !known && from == nil && v.Op.Lanewise() && i < len(v.Args); i++ {
		from = w.origin(v.Args[i])
	}
	w.origins[v] = from
	return from
}

func (xs fields) first() *ir.Value {
	return xs[slices.IndexFunc(xs, func(x *ir.Value) bool { return x != nil })]
}

// apply changes each field that matters.
func (xs fields) apply(change func(x *ir.Value) *ir.Value) fields {
	return apply(xs, func(x *ir.Value) *ir.Value {
		if x == nil {
			return nil
		}
		return change(x)
	})
}

// split returns the fields that satisfy a condition, and the rest, or nil if there is none.
func (xs fields) split(keep func(x *ir.Value) bool) (kept, rest fields) {
	kept = make(fields, len(xs))
	for f, x := range xs {
		switch {
		case x == nil:
		case keep(x):
			kept[f] = x
		case rest == nil:
			rest = make(fields, len(xs))
			fallthrough
		default:
			rest[f] = x
		}
	}
	return kept, rest
}

// isBroadcast reports whether v can be had with any number of lanes.
func isBroadcast(v *ir.Value) bool { return v.Op == ir.OpConst || v.Op == ir.OpSplat }

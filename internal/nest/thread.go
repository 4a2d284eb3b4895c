package nest

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// threadBody returns form.Grid's Body and Merge for an outlined nest. A thread's
// iterations are not consecutive, so each pick also carries the iteration that
// made it, or -1, which settles ties.
func threadBody(f *ir.Func) (body, merge *ir.Func) {
	root := f.Root()
	var reductions, picks []*analysis.Carried
	for _, c := range classifyNest(root, f.Users()) {
		switch {
		case c.Class == analysis.Reduction:
			reductions = append(reductions, c)
		case c.Class == analysis.Previous && len(analysis.Dependents(root, c.Param)) == 1:
			picks = append(picks, &analysis.Carried{Group: []*ir.Value{c.Param}, Key: -1, Last: true})
		case c.Class == analysis.Pick && (!c.Last || c.Param.Next().Op == ir.OpSelect):
			picks = append(picks, c)
		default:
			diag.Refuse(c.Param.Next().Pos, "each iteration needs this value from the one before; read it from the slice instead")
		}
	}
	r, polys := opt.NewRewriter(f), analysis.Polys{}
	first := r.Input(ir.Scalar(ir.Bool))
	var state []*ir.Value
	r.Hook = func(v *ir.Value) *ir.Value {
		if isAccess(v) && !isAligned(v, polys) {
			return bytewise(r, v)
		} else if v != root {
			return nil
		}
		inits := r.OfAll(root.Args[1:])
		for _, c := range reductions {
			inits[c.Param.Imm] = r.Op(ir.OpSelect, first, inits[c.Param.Imm], r.Const(c.Param.Type, ir.Identity(c.Op, c.Param.Kind())))
		}
		loop := r.OpenLike(root, r.Of(root.Limit()), inits)
		nexts := r.CopyBlock(root.Body)
		for _, c := range picks {
			position := r.Carry(loop, r.Const(ir.Scalar(ir.I32), -1))
			nexts = append(nexts, r.Op(ir.OpSelect, picked(r, c), r.Convert(ir.I32, loop.Counter()), position))
		}
		results := r.Close(nexts...)
		state = results[1:]
		return r.SetResults(root, results)
	}
	r.CopyBlock(f.Body)
	if body = r.Return(state...); len(state) == 0 {
		return body, nil
	}
	return body, mergeThreads(state, reductions, picks)
}

// picked reports whether the iteration just copied replaced a pick's values.
func picked(r *opt.Rewriter, c *analysis.Carried) *ir.Value {
	switch {
	case c.Cond == nil:
		return r.True()
	case !c.Last:
		return beats(r.Builder, c, r.Of(c.Group[c.Key].Next()), r.Of(c.Group[c.Key]))
	case c.Negated:
		return r.Op(ir.OpNot, r.Of(c.Cond))
	}
	return r.Of(c.Cond)
}

// beats reports whether x is strictly nearer than y to the extreme that a pick seeks.
func beats(b *opt.Builder, c *analysis.Carried, x, y *ir.Value) *ir.Value {
	if c.Op == ir.OpMin {
		return b.Op(ir.OpLt, x, y)
	}
	return b.Op(ir.OpLt, y, x)
}

func mergeThreads(state []*ir.Value, reductions, picks []*analysis.Carried) *ir.Func {
	b := opt.NewBuilder()
	inputs := func() (all []*ir.Value) {
		for _, v := range state {
			all = append(all, b.Input(v.Type))
		}
		return all
	}
	x, y := inputs(), inputs()
	merged := slices.Clone(x)
	for _, c := range reductions {
		i := c.Param.Imm - 1
		merged[i] = b.Op(c.Op, x[i], y[i])
	}
	for n, c := range picks {
		at := len(state) - len(picks) + n
		wins := b.Op(ir.OpLt, x[at], y[at])
		if !c.Last {
			// Unsigned, a thread that picked nothing comes after all others.
			wins = b.Op(ir.OpLt, b.Convert(ir.U32, y[at]), b.Convert(ir.U32, x[at]))
		}
		if c.Key >= 0 {
			key := c.Group[c.Key].Imm - 1
			wins = b.Op(ir.OpOr, beats(b, c, y[key], x[key]), b.Op(ir.OpAnd, b.Op(ir.OpEq, x[key], y[key]), wins))
		}
		merged[at] = b.Op(ir.OpSelect, wins, y[at], x[at])
		for _, member := range c.Group {
			merged[member.Imm-1] = b.Op(ir.OpSelect, wins, y[member.Imm-1], x[member.Imm-1])
		}
	}
	return b.Return(merged...)
}

// isAligned reports whether an access's offset is surely a multiple of its size. A GPU faults on any other.
func isAligned(v *ir.Value, polys analysis.Polys) bool {
	size := int64(accessKind(v).Size())
	return !slices.ContainsFunc(polys.Of(v.Args[1]), func(t analysis.Term) bool { return t.Coef%size != 0 }) && int64(v.Element)%size == 0
}

// bytewise makes an access one byte at a time.
func bytewise(r *opt.Rewriter, v *ir.Value) *ir.Value {
	k := accessKind(v)
	word := r.Const(ir.Scalar(ir.Unsigned(k.Size())), 0)
	for i := range int64(k.Size()) {
		part := *v
		part.Args = r.OfAll(v.Args)
		if part.Args[1] = r.OpImm(ir.OpAdd, part.Args[1], i); v.Writes() {
			part.Args[3] = r.Convert(ir.U8, r.OpImm(ir.OpShr, r.Bitcast(word.Kind(), part.Args[3]), 8*i))
			r.Make(part)
			continue
		}
		part.Type = ir.Scalar(ir.U8)
		word = r.Op(ir.OpOr, word, r.OpImm(ir.OpShl, r.Convert(word.Kind(), r.Make(part)), 8*i))
	}
	if v.Writes() {
		return opt.Dropped
	}
	return r.Bitcast(k, word)
}

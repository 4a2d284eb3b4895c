package gpu

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/combine"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// threadBody returns form.Grid's Body and Merge for an outlined nest. The state of a
// thread is the values of the params, and then the position of each pick.
func threadBody(f *ir.Func) (body, merge *ir.Func) {
	root := f.Root()
	carried := analysis.ClassifyNest(root, f.Users())
	for _, c := range carried {
		overwritten := c.Class == analysis.Previous && len(analysis.Dependents(root, c.Param)) == 1
		shows := c.Class == analysis.Pick && (!c.Last || c.Param.Next().Op == ir.OpSelect) // whether it picked
		if c.Class != analysis.Reduction && !overwritten && !shows {
			diag.Refuse(c.Param.Next().Pos, "each iteration needs this value from the one before; "+
				"read it from the slice instead")
		}
	}
	r, polys := opt.NewRewriter(f), analysis.Polys{}
	first := r.Input(ir.Scalar(ir.Bool))
	var state []*ir.Value
	r.Hook = func(v *ir.Value) *ir.Value {
		if v.IsAccess() && !isAligned(v, polys) {
			return bytewise(r, v)
		} else if v != root {
			return nil
		}
		inits := r.OfAll(root.Args[1:])
		for _, c := range carried {
			if p := c.Param; c.Class == analysis.Reduction {
				inits[p.Imm] = r.Op(ir.OpSelect, first, inits[p.Imm], combine.Of(r.Builder, c).Neutral(p.Type))
			}
		}
		loop := r.OpenLike(root, r.Of(root.Limit()), inits)
		nexts := r.CopyBlock(root.Body)
		for _, c := range carried {
			if m := combine.Of(r.Builder, c); m.Class == analysis.Pick {
				position := r.Carry(loop, r.Const(ir.Scalar(ir.I32), combine.Nowhere))
				nexts = append(nexts, r.Op(ir.OpSelect, m.Takes(r.Of), r.Convert(ir.I32, loop.Counter()), position))
			}
		}
		results := r.Close(nexts...)
		state = results[1:]
		return r.SetResults(root, results)
	}
	r.CopyBlock(f.Body)
	if body = r.Return(state...); len(state) == 0 {
		return body, nil
	}
	return body, mergeThreads(state, carried)
}

func mergeThreads(state []*ir.Value, carried []*analysis.Carried) *ir.Func {
	b := opt.NewBuilder()
	inputs := func() (all []*ir.Value) {
		for _, v := range state {
			all = append(all, b.Input(v.Type))
		}
		return all
	}
	x, y := inputs(), inputs()
	merged, position := slices.Clone(x), len(carried[0].Param.Block.Params)-1
	for _, c := range carried {
		m := combine.Of(b, c)
		part := func(of []*ir.Value) (s combine.State) {
			for _, p := range m.Params() {
				s.Values = append(s.Values, of[p.Imm-1])
			}
			if m.Class == analysis.Pick {
				s.Position = of[position]
			}
			return s
		}
		both := m.Combine(part(x), part(y))
		for i, p := range m.Params() {
			merged[p.Imm-1] = both.Values[i]
		}
		if m.Class == analysis.Pick {
			merged[position] = both.Position
			position++
		}
	}
	return b.Return(merged...)
}

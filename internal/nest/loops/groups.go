package loops

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// longestWrittenGroup is how many iterations of a group are written out, rather than made a loop.
const longestWrittenGroup = 8

// GroupQuotients strip-mines a flat loop that stores at its counter divided by a power of two, as b[i/8] |= m does.
// Each new iteration does all those that share a cell, so no two store to the same. It returns f for any other loop.
func GroupQuotients(f *ir.Func) *ir.Func {
	g := grouper{Rewriter: opt.NewRewriter(f), polys: analysis.Polys{}, f: f, root: f.Root()}
	if g.quotient = storedQuotient(g.root, g.polys); g.quotient == nil {
		return f
	}
	g.size = 1 << g.quotient.Args[1].Imm
	g.Hook = func(v *ir.Value) *ir.Value {
		switch {
		case v == g.root:
			return g.groups()
		case v == g.quotient:
			return g.group
		case v.Op == ir.OpLoad && v.Block == g.root.Body:
			depend.FollowStores(g.Rewriter, f, v)
		case v.Op == ir.OpAnd && v.Kind().IsInt() && v.Block == g.root.Body && g.isPlaceInGroup(v):
			return g.OpImm(ir.OpAnd, g.Convert(v.Kind(), g.member), v.Args[1].Imm)
		}
		return nil
	}
	return g.Return(g.CopyBlock(f.Body)...)
}

// storedQuotient returns the counter shifted right, if that places a store of a flat loop.
func storedQuotient(loop *ir.Value, polys analysis.Polys) *ir.Value {
	if loop.Body.Has(ir.OpLoop) {
		return nil
	}
	for _, store := range loop.Body.Each(ir.OpStore) {
		for _, v := range polys.Of(store.Args[1]).Factors() {
			if v.Op == ir.OpShr && v.Args[0] == loop.Counter() && v.Args[1].Op == ir.OpConst &&
				v.Args[1].Imm > 0 && v.Args[1].Imm < 8 {
				return v
			}
		}
	}
	return nil
}

type grouper struct {
	*opt.Rewriter
	polys          analysis.Polys
	f              *ir.Func
	root, quotient *ir.Value
	size           int64
	group, member  *ir.Value // the two counters that stand for the old one
}

func (g *grouper) groups() *ir.Value {
	log := g.quotient.Args[1].Imm
	outer := g.OpenLike(g.root, g.OpImm(ir.OpShr, g.Of(g.root.Limit()), log), g.OfAll(g.root.Args[1:]))
	outer.Body.Grain, outer.Body.Constant = log, max(int64(analysis.ExpectedTrips(g.root))>>log, 1)
	g.group = outer.Counter()
	state := outer.Body.Params[1:]
	iteration := func(member *ir.Value, params []*ir.Value) []*ir.Value {
		g.member = member
		g.Set(g.root.Counter(), g.Op(ir.OpAdd, g.OpImm(ir.OpMul, g.group, g.size), member))
		for i, param := range params {
			g.Set(g.root.Body.Params[1+i], param)
		}
		return g.CopyBlock(g.root.Body)[1:]
	}
	if g.size <= longestWrittenGroup {
		for member := range g.size {
			state = iteration(g.Int(member), state)
		}
	} else {
		inner := g.Open(ir.OpLoop, g.Int(g.size), append([]*ir.Value{g.Int(0)}, state...)...)
		nexts := iteration(inner.Counter(), inner.Body.Params[1:])
		state = g.Close(append([]*ir.Value{g.OpImm(ir.OpAdd, inner.Counter(), 1)}, nexts...)...)[1:]
	}
	results := g.Close(append([]*ir.Value{g.OpImm(ir.OpAdd, g.group, 1)}, state...)...)
	results[0] = g.OpImm(ir.OpMul, results[0], g.size)
	return g.SetResults(g.root, results)
}

// isPlaceInGroup reports whether v takes low bits of an index that the guard proves to start at a whole group.
func (g *grouper) isPlaceInGroup(v *ir.Value) bool {
	if mask, fixed := v.Args[1].Const(); !fixed || mask < 0 || mask >= g.size {
		return false
	}
	first := g.polys.Of(v.Args[0]).Sub(analysis.Factor(g.root.Counter()))
	return g.f.Body.Any(func(u *ir.Value) bool {
		return u.Op == ir.OpAssume && u.Args[1].Is(1) && u.Args[0].Op == ir.OpAnd && u.Args[0].Args[1].Is(g.size-1) &&
			len(g.polys.Of(u.Args[0].Args[0]).Sub(first)) == 0
	})
}

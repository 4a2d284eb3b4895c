package nest

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// simplifyCarried gives each integer reduction, and each scan, the form
// p = op(p, step). A sum's step can then be narrowed on its own.
func simplifyCarried(f *ir.Func, regroup bool) *ir.Func {
	users := f.Users()
	f = ir.Rewrite(f, func(r *ir.Rewriter, v *ir.Value) *ir.Value {
		// An integer extreme that no other value follows is a plain minimum or
		// maximum. That of floats is one only as a scan, where no lanes tie.
		if v.Op != ir.OpSelect || v.Args[0].Op != ir.OpLt || len(users[v.Args[0].ID]) > 1 {
			return nil
		}
		least, greatest := ir.OpMin, ir.OpMax
		if p := v.Args[2]; v.Kind().IsFloat() {
			if least, greatest = ir.OpLesser, ir.OpGreater; p.Op != ir.OpParam || p.Next() != v || len(users[v.ID])+len(users[p.ID]) <= 3 {
				return nil
			}
		}
		switch lo, hi := v.Args[0].Args[0], v.Args[0].Args[1]; {
		case lo == v.Args[1] && hi == v.Args[2]:
			return r.Op(least, r.Of(lo), r.Of(hi))
		case hi == v.Args[1] && lo == v.Args[2]:
			return r.Op(greatest, r.Of(hi), r.Of(lo))
		}
		return nil
	})
	type update struct {
		param *ir.Value
		op    ir.Op
	}
	updates := map[*ir.Value]update{}
	for _, loop := range f.Body.Loops() {
		for _, p := range loop.Body.Params[1:] {
			depends := analysis.Dependents(loop, p)
			op, links := analysis.Chain(p, depends)
			if links != nil && (!p.Kind().IsFloat() || regroup && !analysis.Private([]*ir.Value{p}, depends, links)) {
				updates[p.Next()] = update{p, op}
			}
		}
	}
	return ir.Rewrite(f, func(r *ir.Rewriter, v *ir.Value) *ir.Value {
		if v.Op == ir.OpSelect && v.Kind().IsInt() && v.Args[1].Is(1) && v.Args[2].Is(0) {
			return r.Convert(v.Kind(), r.Of(v.Args[0]))
		}
		u, ok := updates[v]
		if !ok {
			return nil
		}
		identity := r.Const(v.Type, ir.Identity(u.op, v.Kind()))
		step := r.Substitute(v, u.param.Block.Owner, map[*ir.Value]*ir.Value{u.param: identity})
		return r.Op(u.op, r.Of(u.param), countOf(r.Builder, step))
	})
}

// countOf rewrites a choice between zero and one as a converted condition.
func countOf(b *ir.Builder, v *ir.Value) *ir.Value {
	var truth func(v *ir.Value, depth int) *ir.Value
	truth = func(v *ir.Value, depth int) *ir.Value {
		switch {
		case v.Is(0) || v.Is(1):
			return b.Const(ir.Scalar(ir.Bool), v.Imm)
		case v.Op == ir.OpConvert && v.Args[0].Kind() == ir.Bool:
			return v.Args[0]
		case v.Op == ir.OpSelect && depth > 0:
			if x, y := truth(v.Args[1], depth-1), truth(v.Args[2], depth-1); x != nil && y != nil {
				return b.Op(ir.OpSelect, v.Args[0], x, y)
			}
		}
		return nil
	}
	if cond := truth(v, 8); cond != nil && v.Kind().IsInt() {
		return b.Convert(v.Kind(), cond)
	}
	return v
}

// carryLookups carries what a loop looks up through a picked value, such as
// x[best], beside that value. Since f(select(c, new, p)) is select(c, f(new), f(p)),
// the lookup becomes one more member of the pick.
func carryLookups(f *ir.Func) *ir.Func {
	return ir.Rewrite(f, func(r *ir.Rewriter, loop *ir.Value) *ir.Value {
		if loop.Op != ir.OpLoop {
			return nil
		}
		lookups := findLookups(loop)
		if len(lookups) == 0 {
			return nil
		}
		// at evaluates a lookup for a value of its param, and insists that it is in range.
		at := func(l lookup, index *ir.Value) *ir.Value {
			with := map[*ir.Value]*ir.Value{l.param: index}
			for _, check := range l.checks {
				r.Effect(ir.OpStop, r.Op(ir.OpNot, r.Substitute(check, loop, with)))
			}
			return r.Substitute(l.value, loop, with)
		}
		inits := r.OfAll(loop.Args[1:])
		for _, l := range lookups {
			inits = append(inits, at(l, r.Of(l.param.Init())))
		}
		own := len(loop.Body.Params)
		params := r.OpenLike(loop, r.Of(loop.Limit()), inits).Body.Params[own:]
		outer := r.Hook
		r.Hook = func(v *ir.Value) *ir.Value {
			for i, l := range lookups {
				if v == l.value {
					return params[i]
				}
				if v.Op == ir.OpInRange && v.In(loop) && slices.Contains(l.checks, v) {
					return r.True()
				}
			}
			return outer(v)
		}
		nexts := r.CopyBlock(loop.Body)
		r.Hook = outer
		for i, l := range lookups {
			arms := r.OfAll(l.param.Next().Args)
			taken := 3 - slices.Index(l.param.Next().Args, l.param)
			arms[taken], arms[3-taken] = at(l, arms[taken]), params[i]
			nexts = append(nexts, r.Op(ir.OpSelect, arms...))
		}
		return r.SetResults(loop, r.Close(nexts...)[:own])
	})
}

// lookup is a value that depends on memory and one param alone.
type lookup struct {
	value, param *ir.Value
	checks       []*ir.Value // under which its loads are safe
}

// findLookups returns the largest such values for the params that a condition replaces.
func findLookups(loop *ir.Value) (lookups []lookup) {
	for _, p := range loop.Body.Params[1:] {
		if next := p.Next(); next.Op != ir.OpSelect || !p.Kind().IsInt() || !slices.Contains(next.Args[1:], p) {
			continue
		}
		checks, largest := map[*ir.Value][]*ir.Value{p: nil}, map[*ir.Value]bool{} // of each value that depends on nothing else
		for _, v := range loop.Body.Values {
			others := !v.Op.Lanewise() && (v.Op != ir.OpLoad || !v.ReadOnly || v.Args[0].In(loop)) || v == p.Next()
			var own []*ir.Value
			for _, arg := range v.Args {
				earlier, only := checks[arg]
				own, others = append(own, earlier...), others || !only && arg.In(loop)
			}
			if others {
				for _, arg := range v.Args {
					largest[arg] = len(checks[arg]) > 0
				}
				continue
			}
			if v.Op == ir.OpLoad {
				own = append(own, ir.Terms(ir.OpAnd, v.Args[2])...)
			}
			slices.SortFunc(own, func(a, b *ir.Value) int { return a.ID - b.ID })
			checks[v] = slices.Compact(own)
		}
		for _, v := range loop.Body.Values {
			if largest[v] {
				lookups = append(lookups, lookup{v, p, checks[v]})
			}
		}
	}
	return lookups
}

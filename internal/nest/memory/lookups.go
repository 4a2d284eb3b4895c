package memory

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// CarryLookups carries what a loop looks up through a picked value, such as
// x[best], beside that value. Since f(select(c, new, p)) is select(c, f(new), f(p)),
// the lookup becomes one more member of the pick.
func CarryLookups(f *ir.Func) *ir.Func {
	if !slices.ContainsFunc(f.Body.Loops(), func(loop *ir.Value) bool { return findLookups(loop) != nil }) {
		return f
	}
	return opt.Rewrite(roundProducts(f), func(r *opt.Rewriter, loop *ir.Value) *ir.Value {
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
				r.StopUnless(r.Substitute(check, loop, with))
			}
			return r.Substitute(l.value, loop, with)
		}
		inits := r.OfAll(loop.Args[1:])
		var picked []*ir.Value
		for _, l := range lookups {
			inits, picked = append(inits, at(l, r.Of(l.param.Init()))), append(picked, l.param)
		}
		through, unchanged := analysis.Dependents(loop, picked...), map[*ir.Value]bool{}
		for _, load := range loop.Body.Each(ir.OpLoad) {
			if array := load.Args[0].Array(); through[load] && load.ReadOnly && !unchanged[array] {
				depend.RequireUnchanged(r.Builder, r.Of(array))
				unchanged[array] = true
			}
		}
		own := len(loop.Body.Params)
		params := r.OpenLike(loop, r.Of(loop.Limit()), inits).Body.Params[own:]
		outer := r.Hook
		r.Hook = func(v *ir.Value) *ir.Value {
			covers := func(l lookup) bool { return l.covers(v) }
			if v.Op == ir.OpFlow && through[v] && slices.ContainsFunc(lookups, covers) {
				return opt.Dropped // the loads of the candidates stand for it
			}
			if i := slices.IndexFunc(lookups, func(l lookup) bool { return v == l.value }); i >= 0 {
				return params[i]
			} else if v.Op == ir.OpStop {
				r.Effect(ir.OpStop, givenChecks(r, v.Args[0], loop, lookups))
				return opt.Dropped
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

// givenChecks copies the condition of a Stop, without the checks that the lookups have made earlier.
// Other loads keep theirs, since a lane goes on past its Stop.
func givenChecks(r *opt.Rewriter, cond, loop *ir.Value, lookups []lookup) *ir.Value {
	made := map[*ir.Value]*ir.Value{}
	var copyOf func(v *ir.Value) *ir.Value
	copyOf = func(v *ir.Value) *ir.Value {
		isMade := func(l lookup) bool { return v.Op == ir.OpInRange && slices.Contains(l.checks, v) }
		switch {
		case made[v] != nil:
		case v.In(loop) && slices.ContainsFunc(lookups, isMade):
			made[v] = r.True()
		case v.In(loop) && v.Op.OneOf(ir.OpAnd, ir.OpOr):
			made[v] = r.Op(v.Op, copyOf(v.Args[0]), copyOf(v.Args[1]))
		case v.In(loop) && v.Op == ir.OpNot:
			made[v] = r.Op(v.Op, copyOf(v.Args[0]))
		default:
			made[v] = r.Of(v)
		}
		return made[v]
	}
	return copyOf(cond)
}

// roundProducts keeps every product from being contracted. A lookup's first value
// is computed before its loop, where none is, and must tie with its equals inside.
func roundProducts(f *ir.Func) *ir.Func {
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if !v.Fusable() {
			return nil
		}
		return r.Op(ir.OpMul, r.OfAll(v.Args)...)
	})
}

// lookup is a value that depends on memory and one param alone.
type lookup struct {
	value, param *ir.Value
	checks       []*ir.Value // under which its loads are safe
}

// covers reports whether a lookup makes the load that an OpFlow stands for.
func (l lookup) covers(flow *ir.Value) bool {
	needed := map[*ir.Value]bool{l.value: true}
	for _, v := range slices.Backward(l.param.Block.Values) {
		if needed[v] && v.Op == ir.OpLoad && slices.Equal(v.Args[:2], flow.Args) {
			return true
		}
		for _, arg := range v.Args {
			needed[arg] = needed[arg] || needed[v]
		}
	}
	return false
}

// findLookups returns the largest such values for the params that a condition replaces.
func findLookups(loop *ir.Value) (lookups []lookup) {
	for _, p := range loop.Body.Params[1:] {
		if next := p.Next(); next.Op != ir.OpSelect || !p.Kind().IsInt() || !slices.Contains(next.Args[1:], p) {
			continue
		} else if taken := next.Args[3-slices.Index(next.Args, p)]; analysis.Dependents(loop, p)[taken] {
			continue // it is a counter, and no pick
		}
		checks := map[*ir.Value][]*ir.Value{p: nil} // of each value that depends on nothing else
		largest := map[*ir.Value]bool{}
		for _, v := range loop.Body.Values {
			if v.Op == ir.OpFlow {
				continue
			}
			others := !v.Op.Lanewise() && (v.Op != ir.OpLoad || !v.ReadOnly || v.Args[0].In(loop)) || v == p.Next() ||
				v.Kind() == ir.Ptr // a row that is carried no longer names its array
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

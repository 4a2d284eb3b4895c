package loops

import (
	"math/bits"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// RemoveDrift splits in two an integer that a flat loop both adds to and bounds from one side, as in
// d = min(d+1, x) or s = max(s+x, 0). One part, the drift, is the sum of what has been added. The
// rest is then only ever bounded, by x less the drift, so both are scans. A minimum does not commute with
// an addition that wraps, so an iteration stops unless its terms are small enough to rule that out.
func RemoveDrift(f *ir.Func) *ir.Func {
	root := f.Root()
	var found []*drift
	for _, p := range root.Body.Params[1:] {
		d := &drift{param: p, depends: analysis.Dependents(root, p), follows: map[*ir.Value]bool{p: true}}
		isWide := p.Kind().IsSigned() && p.Kind().Size() >= 4
		if isWide && d.depends[p.Next()] && d.follow(p.Next()) && d.bound != 0 && d.adds > 0 && d.adds <= mostAdds {
			found = append(found, d)
		}
	}
	if len(found) == 0 || root.Body.Has(ir.OpLoop) {
		return f
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v != root {
			return nil
		}
		for _, d := range found {
			requireWithin(r.Builder, r.Of(d.param.Init()), boundBits(d.param.Kind()))
		}
		loop := r.Reopen(root)
		for _, d := range found {
			d.Rewriter, d.rest, d.sum = r, r.Of(d.param), r.Carry(loop, r.Const(d.param.Type, 0))
			d.parts = map[*ir.Value]parts{d.param: {d.rest, r.Const(d.param.Type, 0)}}
			r.Set(d.param, r.Op(ir.OpAdd, d.rest, d.sum))
		}
		nexts := copyDrifting(r, root, found)
		results := r.Close(nexts...)
		for _, d := range found {
			results[d.param.Imm] = r.Op(ir.OpAdd, results[d.param.Imm], results[d.sum.Imm])
		}
		return r.SetResults(root, results[:len(root.Body.Params)])
	})
}

// copyDrifting copies the body of a loop, and returns the next values of its params and then of the sums.
func copyDrifting(r *opt.Rewriter, loop *ir.Value, drifts []*drift) []*ir.Value {
	values := loop.Body.Values
	for _, v := range values[:len(values)-1] {
		r.Visit(v)
		for _, d := range drifts {
			if d.follows[v] {
				d.parts[v] = d.split(v)
				r.Set(v, r.Op(ir.OpAdd, d.parts[v].rest, d.total(v)))
			}
		}
	}
	nexts := r.OfAll(loop.Body.Last().Args)
	for _, d := range drifts {
		nexts[d.param.Imm] = d.parts[d.param.Next()].rest
		nexts = append(nexts, d.total(d.param.Next()))
	}
	return nexts
}

// mostAdds is how many additions an iteration may make. With ir.MaxTrips it bounds the drift.
const mostAdds = 4

// boundBits returns the bits of the magnitude of a bound, a fresh start and the drift. Three such fit in the kind.
func boundBits(k ir.Kind) int64 { return k.Bits() - 3 }

// requireWithin stops unless the magnitude of x fits in some bits.
func requireWithin(b *opt.Builder, x *ir.Value, bits int64) {
	moved := b.Convert(ir.Unsigned(x.Kind().Size()), b.OpImm(ir.OpAdd, x, 1<<bits))
	b.StopUnless(b.OpImm(ir.OpLt, moved, 2<<bits))
}

// drift is the way from a param to its next value.
type drift struct {
	*opt.Rewriter
	param            *ir.Value
	depends, follows map[*ir.Value]bool
	bound            ir.Op // OpMin or OpMax
	adds             int

	rest, sum *ir.Value // the params that stand for it
	parts     map[*ir.Value]parts
}

// parts is a value on the way, as the sum of a rest and of what this iteration has added to the drift.
type parts struct{ rest, added *ir.Value }

// total returns the drift by the time of a value on the way.
func (d *drift) total(v *ir.Value) *ir.Value { return d.Op(ir.OpAdd, d.sum, d.parts[v].added) }

// follow reports whether v is on the way.
func (d *drift) follow(v *ir.Value) bool {
	either := func(arg *ir.Value) bool { return !d.depends[arg] || d.follow(arg) }
	switch {
	case d.follows[v]:
	case v.Op == ir.OpSelect:
		d.follows[v] = !d.depends[v.Args[0]] && either(v.Args[1]) && either(v.Args[2])
	case len(v.Args) != 2 || d.depends[v.Args[0]] == d.depends[v.Args[1]]:
	case v.Op == ir.OpAdd || v.Op == ir.OpSub && d.depends[v.Args[0]]:
		d.adds++
		d.follows[v] = either(v.Args[0]) && either(v.Args[1])
	case v.Op.OneOf(ir.OpMin, ir.OpMax) && (d.bound == 0 || d.bound == v.Op):
		d.bound = v.Op
		d.follows[v] = either(v.Args[0]) && either(v.Args[1])
	}
	return d.follows[v]
}

// split returns the parts of a value on the way, given those of the values before it.
func (d *drift) split(v *ir.Value) parts {
	operands := v.Args[len(v.Args)-2:]
	own := slices.IndexFunc(operands, func(arg *ir.Value) bool { return d.depends[arg] })
	from, k := d.parts[operands[own]], v.Kind()
	if v.Op == ir.OpAdd || v.Op == ir.OpSub {
		term := d.Of(operands[1-own])
		requireWithin(d.Builder, term, boundBits(k)-int64(bits.Len(mostAdds*ir.MaxTrips-1)))
		return parts{from.rest, d.Op(v.Op, from.added, term)}
	}
	both := [2]parts{}
	for i, arg := range operands {
		if both[i] = d.parts[arg]; !d.depends[arg] {
			requireWithin(d.Builder, d.Of(arg), boundBits(k))
			both[i] = parts{d.Op(ir.OpSub, d.Of(arg), d.total(operands[own])), from.added}
		}
	}
	if v.Op != ir.OpSelect {
		return parts{d.Op(v.Op, both[0].rest, both[1].rest), from.added}
	}
	cond := d.Of(v.Args[0])
	return parts{d.Op(v.Op, cond, both[0].rest, both[1].rest), d.Op(v.Op, cond, both[0].added, both[1].added)}
}

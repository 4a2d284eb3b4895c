package lanes

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// specialise copies a ranged driver for a loop with no bound but its own limit.
// It requires each of counts, to which the guard shortens a run, to be that limit.
// The condition long, which may be nil, then never holds.
func specialise(ranged *ir.Func, limit *ir.Value, counts []*ir.Value, long *ir.Value) *ir.Func {
	r := opt.NewRewriter(ranged)
	most := ranged.Inputs[len(ranged.Inputs)-1]
	r.Set(most, r.Int(ir.I64.Greatest()))
	var known, required []*ir.Value
	r.Hook = func(v *ir.Value) *ir.Value {
		switch {
		case counts == nil:
		case v == long:
			return r.False()
		case v.Op == ir.OpCall:
			ok := r.True()
			for _, term := range required {
				if !slices.Contains(known, term) {
					ok, known = r.Op(ir.OpAnd, ok, term), append(known, term)
				}
			}
			r.StopUnless(ok)
		case v.Op == ir.OpStop && v.Imm == ir.ForGood:
			known = append(known, r.Op(ir.OpNot, r.Of(v.Args[0])))
		case v.Op == ir.OpStop:
			required = append(required, ir.Terms(ir.OpAnd, r.Op(ir.OpNot, r.Of(v.Args[0])))...)
			return opt.Dropped
		case v != limit && slices.Contains(counts, v):
			required = append(required, reaches(r.Builder, r.Copy(v), r.Of(limit)))
			return r.Of(limit)
		}
		return nil
	}
	results := r.CopyBlock(ranged.Body)
	if counts != nil { // nothing reads the counts, and Go refuses a variable that only they need
		results[0], results[1], results[2] = r.Of(limit), r.Of(limit), r.Of(limit)
	}
	f := r.Return(results...)
	f.Inputs = f.Inputs[:most.Imm]
	return f
}

// reaches returns count >= limit as separate conditions, since predicted
// branches cost less than computing the count.
func reaches(b *opt.Builder, count, limit *ir.Value) *ir.Value {
	switch {
	case count == limit:
		return b.True()
	case count.Op == ir.OpMin:
		return b.Op(ir.OpAnd, reaches(b, count.Args[0], limit), reaches(b, count.Args[1], limit))
	case count.Op == ir.OpSelect && count.Args[2] == limit:
		return b.Op(ir.OpSelect, count.Args[0], reaches(b, count.Args[1], limit), b.True())
	case count.Op == ir.OpResult && count.Args[0].Op == ir.OpIf && count.Args[0].Args[1+count.Imm] == limit:
		return b.Op(ir.OpNot, count.Args[0].Args[0]) // too strict, but it spares the division
	}
	return b.Op(ir.OpLe, limit, count)
}

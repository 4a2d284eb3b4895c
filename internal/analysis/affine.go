package analysis

import (
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// Bounded reports whether the guard can bound a factor before the nest starts.
func Bounded(v *ir.Value) bool {
	if !v.IsCounter() {
		return v.Block.Depth == 0
	}
	limit, _ := FullLimit(v.Block.Owner)
	return v.Block.Depth == 1 || v.Block.Triangular || limit.Block.Depth == 0 && !limit.Is(math.MaxInt64)
}

// FullLimit returns the limit that a loop has unless it is capped, or skipped as it is when a check fails.
// The caps are fixed for the whole nest, and bound the loop too.
func FullLimit(loop *ir.Value) (limit *ir.Value, caps []*ir.Value) {
	limit = loop.Limit()
	for limit.Block.Depth > 0 {
		switch {
		case limit.Op == ir.OpSelect && limit.Args[1].Is(0):
			limit = limit.Args[2]
		case limit.Op == ir.OpSelect && limit.Args[2].Is(0):
			limit = limit.Args[1]
		case limit.Op == ir.OpMax && limit.Args[1].Is(0):
			limit = limit.Args[0]
		case limit.Op == ir.OpMin && limit.Args[0].Block.Depth == 0:
			limit, caps = limit.Args[1], append(caps, limit.Args[0])
		case limit.Op == ir.OpMin && limit.Args[1].Block.Depth == 0:
			limit, caps = limit.Args[0], append(caps, limit.Args[1])
		default:
			return limit, caps
		}
	}
	return limit, caps
}

// Affine reports whether p is a fixed value plus fixed multiples of counters.
func Affine(p Poly) bool {
	return p.All(Bounded) && !slices.ContainsFunc(p, func(t Term) bool {
		counters := 0
		for _, f := range t.Factors {
			counters += min(f.Block.Depth, 1)
		}
		return counters > 1
	})
}

// Offsets gives indices as polynomials in which a conditional counter of the
// outermost loop stands at its upper bound, as if it always advanced as far as it can.
type Offsets struct {
	Polys
	counters []*Carried
}

// NewOffsets finds the conditional counters of a nest.
func NewOffsets(f *ir.Func) Offsets {
	o := Offsets{Polys: Polys{}}
	for _, c := range Classify(f.Root()) {
		if c.MostSteps() > 0 {
			o.counters = append(o.counters, c)
		}
	}
	return o
}

// Bounding returns the polynomial, and whether it is only a bound.
func (o Offsets) Bounding(v *ir.Value) (Poly, bool) {
	p := o.Of(v)
	for _, c := range o.counters {
		// The counter's range says nothing of how it moves against other counters.
		k := c.Param
		stride, rest := p.Divide(k)
		if len(stride) > 0 && stride.Outside(k.Block.Owner) && rest.Outside(k.Block.Owner) {
			return p.Replace(k, o.Of(k.Init()).Add(Factor(k.Block.Params[0]).Mul(Constant(c.MostSteps())))), true
		}
	}
	return p, false
}

// IsIndexed reports whether v is checked as an index.
func IsIndexed(v *ir.Value, users [][]*ir.Value) bool {
	return slices.ContainsFunc(users[v.ID], func(user *ir.Value) bool {
		checks := user.Op == ir.OpInRange && user.Args[0] == v
		widens := user.Op == ir.OpConvert && user.Kind() == ir.I64
		return checks || widens && IsIndexed(user, users)
	})
}

// MaxFixedStride is the largest constant stride that cannot make an extent overflow.
const MaxFixedStride = 1 << 20

// IsRowLength reports whether v is the length of a row of a slice of slices,
// and the guard can tell which rows it comes from.
func IsRowLength(v *ir.Value, polys Polys) bool {
	return v.Op == ir.OpLoad && v.RowElement > 0 && v.Block.Depth > 0 && WalksHeaders(v, polys)
}

// WalksHeaders reports whether a load of part of a row's header goes through
// an array that holds one in every ir.HeaderSize bytes, as the guard does.
func WalksHeaders(v *ir.Value, polys Polys) bool {
	_, moving := polys.Of(v.Args[1]).Split()
	offGrid := func(t Term) bool { return t.Coef%ir.HeaderSize != 0 }
	return v.Args[0].Op == ir.OpInput && v.Element == ir.HeaderSize && Affine(moving) &&
		!slices.ContainsFunc(moving, offGrid)
}

// RowStep returns 1 or -1 if each iteration of a loop moves an access on to the next element, or back to
// the one before, whatever the loops inside it do. Otherwise it returns zero.
func RowStep(v, loop *ir.Value, polys Polys) int64 {
	stride, rest := polys.Of(v.Args[1]).Divide(loop.Counter())
	step, fixed := stride.Const()
	sameInRows := rest.All(func(f *ir.Value) bool { return f.IsCounter() || !f.In(loop) })
	if size := int64(v.AccessKind().Size()); fixed && sameInRows && ir.Magnitude(step) == size {
		return step / size
	}
	return 0
}

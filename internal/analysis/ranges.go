package analysis

import (
	"math"
	"math/bits"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// Range holds every value that an integer can take.
type Range struct{ Lo, Hi int64 }

// unknown is also the range of a U64 that may reach 2^63.
var unknown = Range{math.MinInt64, math.MaxInt64}

// Whole returns the range of an integer kind.
func Whole(k ir.Kind) Range {
	if k.Size() == 8 {
		return unknown
	}
	return Range{k.Least(), k.Greatest()}
}

// Known reports whether the range says anything.
func (r Range) Known() bool { return r != unknown }

// Fits reports whether a kind can hold every value in r.
func (r Range) Fits(k ir.Kind) bool {
	whole := Whole(k)
	return r.Known() && r.Lo >= whole.Lo && r.Hi <= whole.Hi && (k.IsSigned() || r.Lo >= 0)
}

// Union returns a range that holds both.
func (r Range) Union(s Range) Range { return Range{min(r.Lo, s.Lo), max(r.Hi, s.Hi)} }

// Magnitude returns the largest absolute value in r.
func (r Range) Magnitude() float64 { return max(-float64(r.Lo), float64(r.Hi)) }

// Add returns the range of a sum.
func (r Range) Add(s Range) Range {
	if r.Magnitude()+s.Magnitude() > 0x1p62 {
		return unknown
	}
	return Range{r.Lo + s.Lo, r.Hi + s.Hi}
}

// Mul returns the range of a product.
func (r Range) Mul(s Range) Range {
	if r.Magnitude()*s.Magnitude() > 0x1p62 {
		return unknown
	}
	corners := []int64{r.Lo * s.Lo, r.Lo * s.Hi, r.Hi * s.Lo, r.Hi * s.Hi}
	return Range{slices.Min(corners), slices.Max(corners)}
}

// Sub returns the range of a difference.
func (r Range) Sub(s Range) Range { return r.Add(s.Mul(Range{-1, -1})) }

// Ranges finds and remembers the ranges of integers.
type Ranges struct {
	known map[*ir.Value]Range
	polys Polys
}

// NewRanges returns an empty Ranges.
func NewRanges() *Ranges { return &Ranges{map[*ir.Value]Range{}, Polys{}} }

// Assume gives a value a range, before that of anything computed from it is asked for.
func (rs *Ranges) Assume(v *ir.Value, r Range) { rs.known[v] = r }

// Of returns the range of an integer or Bool, in every lane.
func (rs *Ranges) Of(v *ir.Value) Range {
	r, ok := rs.known[v]
	if !ok {
		if r = rs.derive(v); v.Kind() == ir.Bool {
			r = Range{0, 1}
		} else if !r.Fits(v.Kind()) {
			r = Whole(v.Kind())
		}
		rs.known[v] = r
	}
	return r
}

// derive returns the range that v would have if it never wrapped.
func (rs *Ranges) derive(v *ir.Value) Range {
	switch {
	case !v.Kind().IsInt():
		return unknown
	case v.Op == ir.OpConst:
		return Range{v.Imm, v.Imm}
	case v.Op == ir.OpVector:
		return Range{slices.Min(v.Data), slices.Max(v.Data)}
	case v.Op == ir.OpInput && v.Data != nil:
		return Range{v.Data[0], v.Data[1]}
	case v.Op == ir.OpSelect:
		return rs.Of(v.Args[1]).Union(rs.Of(v.Args[2]))
	case v.Op == ir.OpSplat || v.Op == ir.OpReverse:
		return rs.Of(v.Args[0])
	case !v.Op.Lanewise() || v.Args[0].Kind().IsFloat():
		return unknown
	}
	x, y := rs.Of(v.Args[0]), rs.Of(v.Args[len(v.Args)-1])
	switch v.Op {
	case ir.OpConvert:
		return x
	case ir.OpAdd:
		return rs.tighten(v, x.Add(y))
	case ir.OpSub:
		return rs.tighten(v, x.Sub(y))
	case ir.OpNeg:
		return Range{}.Sub(x)
	case ir.OpMul:
		product := x.Mul(y)
		if v.Args[0] == v.Args[1] && product.Known() {
			product.Lo = max(product.Lo, 0)
		}
		return product
	case ir.OpPopCount, ir.OpLeadingZeros, ir.OpTrailingZeros:
		return Range{0, v.Kind().Bits()}
	case ir.OpMin, ir.OpMax:
		return extremeRange(v, x, y)
	case ir.OpAbs:
		if x.Magnitude() < 0x1p52 {
			return Range{0, int64(x.Magnitude())}
		}
	case ir.OpAbsDiff:
		if difference := x.Sub(y); difference.Known() {
			return Range{0, max(difference.Hi, -difference.Lo)}
		}
	case ir.OpAverage:
		return x.Union(y)
	case ir.OpAddSat:
		return x.Add(y).clamp(Whole(v.Kind()))
	case ir.OpSubSat:
		return x.Sub(y).clamp(Whole(v.Kind()))
	case ir.OpMulHigh:
		if product := x.Mul(y); product.Known() && v.Kind().Size() < 8 {
			return Range{product.Lo >> v.Kind().Bits(), product.Hi >> v.Kind().Bits()}
		}
	}
	return bitRange(v, x, y)
}

func extremeRange(v *ir.Value, x, y Range) Range {
	switch {
	case v.Kind() == ir.U64 && (!x.Known() || !y.Known()):
		if v.Op == ir.OpMin && x.Known() != y.Known() {
			return Range{0, min(x.Hi, y.Hi)}
		}
		return unknown
	case v.Op == ir.OpMin:
		return Range{min(x.Lo, y.Lo), min(x.Hi, y.Hi)}
	}
	return Range{max(x.Lo, y.Lo), max(x.Hi, y.Hi)}
}

func bitRange(v *ir.Value, x, y Range) Range {
	switch v.Op {
	case ir.OpAnd:
		switch {
		case x.Lo >= 0 && y.Lo >= 0:
			return Range{0, min(x.Hi, y.Hi)}
		case y.Lo >= 0:
			return Range{0, y.Hi}
		case x.Lo >= 0:
			return Range{0, x.Hi}
		}
	case ir.OpAndNot:
		if x.Lo >= 0 {
			return Range{0, x.Hi}
		}
	case ir.OpOr, ir.OpXor:
		if x.Lo >= 0 && y.Lo >= 0 {
			return Range{0, 1<<bits.Len64(uint64(x.Hi|y.Hi)) - 1}
		}
	case ir.OpShl:
		if y.Lo >= 0 && y.Hi < 62 {
			return x.Mul(Range{1 << y.Lo, 1 << y.Hi})
		}
	case ir.OpShr:
		least := max(y.Lo, 0)
		switch {
		case v.Kind() == ir.U64 && !x.Known():
			if least > 0 {
				return Range{0, int64(uint64(math.MaxUint64) >> least)}
			}
		default:
			return Range{min(x.Lo>>least, 0), max(x.Hi>>least, 0)}
		}
	case ir.OpDiv:
		if x.Lo >= 0 && y.Lo > 0 {
			return Range{0, x.Hi / y.Lo}
		}
	case ir.OpRem:
		if y.Lo > 0 && (x.Lo >= 0 || !v.Kind().IsSigned()) {
			return Range{0, y.Hi - 1}
		}
	}
	return unknown
}

// tighten uses what intervals miss: in a*x + (255-a)*y the two uses of a are
// one value. A polynomial that is linear in each factor is extreme at a corner.
func (rs *Ranges) tighten(v *ir.Value, r Range) Range {
	if !r.Known() || r.Fits(ir.U8) || v.Type.Lanes > 0 {
		return r
	}
	p := rs.polys.Of(v)
	factors := p.Factors()
	if len(factors) > 4 || slices.Contains(factors, v) {
		return r
	}
	if tight := rs.corners(p, factors); tight.Fits(v.Kind()) {
		return tight
	}
	return r
}

func (rs *Ranges) corners(p Poly, factors []*ir.Value) Range {
	if len(factors) == 0 {
		c, _ := p.Const()
		return Range{c, c}
	}
	x := rs.Of(factors[0])
	q, r := p.Divide(factors[0])
	if slices.Contains(q.Factors(), factors[0]) || !x.Known() {
		return unknown
	}
	at := func(c int64) Range {
		for _, t := range q {
			if math.Abs(float64(t.Coef)*float64(c)) > 0x1p56 {
				return unknown
			}
		}
		return rs.corners(q.Mul(Constant(c)).Add(r), factors[1:])
	}
	return at(x.Lo).Union(at(x.Hi))
}

// Source returns the narrowest value that v merely extends.
func (rs *Ranges) Source(v *ir.Value) *ir.Value {
	for v.Op == ir.OpConvert && v.Kind().IsInt() && v.Args[0].Kind().IsInt() &&
		v.Args[0].Kind().Size() <= v.Kind().Size() && rs.Of(v.Args[0]).Fits(v.Kind()) {
		v = v.Args[0]
	}
	return v
}

// Within returns the part of r that lies in s.
func (r Range) Within(s Range) Range { return Range{max(r.Lo, s.Lo), min(r.Hi, s.Hi)} }

func (r Range) clamp(to Range) Range {
	return Range{min(max(r.Lo, to.Lo), to.Hi), min(max(r.Hi, to.Lo), to.Hi)}
}

// Unclamp returns the value that v clamps between constants, and those constants.
func Unclamp(v *ir.Value) (*ir.Value, Range) {
	x, to := v, unknown
	for (x.Op == ir.OpMin || x.Op == ir.OpMax) && x.Args[1].Op == ir.OpConst && x.Kind().IsInt() && x.Kind() != ir.U64 {
		if x.Op == ir.OpMin {
			to.Hi = min(to.Hi, x.Args[1].Imm)
		} else {
			to.Lo = max(to.Lo, x.Args[1].Imm)
		}
		x = x.Args[0]
	}
	if to.Lo > to.Hi {
		return v, unknown
	}
	return x, to
}

package values

import (
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// maxFraction is the most bits that a fixed-point number has after its point.
const maxFraction = 16

// fixedPoint describes a float that equals an integer divided by 2^fraction. A zero may have either sign.
type fixedPoint struct {
	analysis.Range // of the integer
	fraction       int64
}

// scaled returns the range of the integer for more bits of fraction.
func (x fixedPoint) scaled(fraction int64) analysis.Range {
	unit := int64(1) << (fraction - x.fraction)
	return x.Mul(analysis.Range{Lo: unit, Hi: unit})
}

// fixedPoints holds the floats that are computed from integers without rounding.
type fixedPoints map[*ir.Value]fixedPoint

// AvoidFloats computes in integers what goes from integers to integers by way of floats that never
// round, such as int(math.Abs(float64(a) - float64(b))). No rule can see both ends of such a path.
func AvoidFloats(f *ir.Func) *ir.Func {
	exact := findFixedPoints(f)
	if f.Body.Any(exact.isInRange) {
		f = opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
			if exact.isInRange(v) {
				return r.True()
			}
			return nil
		})
		exact = findFixedPoints(f)
	}
	values := slices.Collect(f.Body.All())
	// Floats that are needed anyway serve their other users too.
	needed, users := map[*ir.Value]bool{}, f.Users()
	isNeeded := func(v *ir.Value) bool { return needed[v] }
	for _, v := range slices.Backward(values) {
		if _, ok := exact[v]; !ok {
			needed[v] = !exact.ends(v)
		} else if v.Block.Depth > 0 {
			needed[v] = slices.ContainsFunc(users[v.ID], isNeeded)
		}
	}
	ends := map[*ir.Value]bool{}
	for _, v := range values {
		onFloats := slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Kind().IsFloat() && needed[arg] })
		if needed[v] = needed[v] || onFloats; !needed[v] && v.Block.Depth > 0 && exact.ends(v) {
			ends[v] = true
		}
	}
	if len(ends) == 0 {
		return f
	}
	integers := map[*ir.Value]*ir.Value{}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if _, ok := exact[v]; ok || ends[v] {
			integers[v] = exact.build(r, v, integers)
		}
		if ends[v] {
			return r.Convert(v.Kind(), integers[v])
		}
		return nil
	})
}

func findFixedPoints(f *ir.Func) fixedPoints {
	exact, ranges := fixedPoints{}, analysis.NewRanges()
	for v := range f.Body.All() {
		if x, ok := exact.derive(v, ranges); ok {
			exact[v] = x
		}
	}
	return exact
}

// isInRange reports whether v tests that an exact float is below a limit that none reaches, as conversions do.
func (exact fixedPoints) isInRange(v *ir.Value) bool {
	if v.Op != ir.OpLt || v.Args[1].Op != ir.OpConst {
		return false
	}
	_, ok := exact[v.Args[0]]
	return ok && v.Args[1].Kind().Decode(v.Args[1].Imm) >= 1<<53
}

// operands returns the float operands of v with a common fraction, and whether all are exact.
func (exact fixedPoints) operands(v *ir.Value) (all []analysis.Range, fraction int64, ok bool) {
	floats := slices.DeleteFunc(slices.Clone(v.Args), func(arg *ir.Value) bool { return !arg.Kind().IsFloat() })
	for _, arg := range floats {
		if _, ok := exact[arg]; !ok {
			return nil, 0, false
		}
		fraction = max(fraction, exact[arg].fraction)
	}
	for _, arg := range floats {
		all = append(all, exact[arg].scaled(fraction))
	}
	return all, fraction, all != nil && !slices.ContainsFunc(all, func(r analysis.Range) bool { return !r.Known() })
}

// ends reports whether v compares exact floats, or converts one to an integer as every machine does.
func (exact fixedPoints) ends(v *ir.Value) bool {
	if !v.Op.OneOf(ir.OpEq, ir.OpLt, ir.OpLe) && (v.Op != ir.OpConvert || !v.Kind().IsInt()) {
		return false
	}
	args, fraction, ok := exact.operands(v)
	if !ok || v.Op != ir.OpConvert {
		return ok
	}
	k := v.Kind()
	if k.Size() < 4 {
		k = ir.I32 // through which the conversion goes
	}
	return analysis.Range{Lo: args[0].Lo >> fraction, Hi: args[0].Hi >> fraction}.Fits(k)
}

func (exact fixedPoints) derive(v *ir.Value, ranges *analysis.Ranges) (x fixedPoint, ok bool) {
	switch {
	case !v.Kind().IsFloat():
		return x, false
	case v.Op == ir.OpConst:
		return fixedConstant(v.Kind().Decode(v.Imm))
	case v.Op == ir.OpConvert && v.Args[0].Kind().IsInt():
		x.Range, ok = ranges.Of(v.Args[0]), true
	default:
		x, ok = exact.combine(v)
	}
	digits := map[ir.Kind]float64{ir.F32: 1 << 24, ir.F64: 1 << 53}
	return x, ok && x.fraction <= maxFraction && x.Magnitude() < digits[v.Kind()]
}

func fixedConstant(c float64) (x fixedPoint, ok bool) {
	for ; c != math.Trunc(c) && x.fraction < maxFraction; x.fraction++ {
		c *= 2
	}
	x.Lo, x.Hi = int64(c), int64(c)
	return x, c == math.Trunc(c) && math.Abs(c) < 1<<53
}

func (exact fixedPoints) combine(v *ir.Value) (fixedPoint, bool) {
	args, fraction, ok := exact.operands(v)
	if !ok {
		return fixedPoint{}, false
	}
	x, y := args[0], args[len(args)-1]
	switch v.Op {
	case ir.OpConvert:
	case ir.OpAdd:
		x = x.Add(y)
	case ir.OpSub:
		x = x.Sub(y)
	case ir.OpNeg:
		x = analysis.Range{}.Sub(x)
	case ir.OpAbs:
		x = analysis.Range{Hi: max(x.Hi, -x.Lo)}
	case ir.OpMin, ir.OpMathMin, ir.OpLesser:
		x = analysis.Range{Lo: min(x.Lo, y.Lo), Hi: min(x.Hi, y.Hi)}
	case ir.OpMax, ir.OpMathMax, ir.OpGreater:
		x = analysis.Range{Lo: max(x.Lo, y.Lo), Hi: max(x.Hi, y.Hi)}
	case ir.OpSelect:
		x = x.Union(y)
	case ir.OpFloor, ir.OpCeil, ir.OpTrunc:
		x, fraction = analysis.Range{Lo: x.Lo >> fraction, Hi: -(-x.Hi >> fraction)}, 0
	case ir.OpMul:
		a, b := exact[v.Args[0]], exact[v.Args[1]]
		x, fraction = a.Mul(b.Range), a.fraction+b.fraction
		ok = x.Fits(ir.I32) || x.Fits(ir.U32) // a wider product is cheaper as a float
	default:
		ok = false
	}
	return fixedPoint{x, fraction}, ok
}

// build returns the integer of an exact float, or the result of an end, from the integers of its operands.
func (exact fixedPoints) build(r *opt.Rewriter, v *ir.Value, integers map[*ir.Value]*ir.Value) *ir.Value {
	switch {
	case v.Op == ir.OpConst:
		return r.Int(exact[v].Lo)
	case v.Op == ir.OpConvert && v.Args[0].Kind().IsInt():
		return r.Convert(ir.I64, r.Of(v.Args[0]))
	case v.Op == ir.OpMul:
		return r.Op(v.Op, integers[v.Args[0]], integers[v.Args[1]])
	}
	_, fraction, _ := exact.operands(v)
	args := r.OfAll(v.Args)
	for i, arg := range v.Args {
		if arg.Kind().IsFloat() {
			args[i] = r.OpImm(ir.OpShl, integers[arg], fraction-exact[arg].fraction)
		}
	}
	switch v.Op {
	case ir.OpConvert, ir.OpTrunc:
		if v.Op == ir.OpConvert && v.Kind().IsFloat() {
			return args[0]
		}
		return r.OpImm(ir.OpDiv, args[0], 1<<fraction)
	case ir.OpFloor:
		return r.OpImm(ir.OpShr, args[0], fraction)
	case ir.OpCeil:
		return r.OpImm(ir.OpShr, r.OpImm(ir.OpAdd, args[0], 1<<fraction-1), fraction)
	case ir.OpMathMin:
		return r.Op(ir.OpMin, args...)
	case ir.OpMathMax:
		return r.Op(ir.OpMax, args...)
	}
	return r.Op(v.Op, args...)
}

package opt

import (
	"math"
	"math/bits"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// simplify returns a value equal to v that is simpler, or nil. Every rule is
// exact: none holds only for real numbers.
func (b *Builder) simplify(v *ir.Value) *ir.Value {
	if v.Op == ir.OpVector && slices.Min(v.Data) == slices.Max(v.Data) {
		return b.Const(v.Type, v.Data[0])
	}
	if len(v.Args) == 0 {
		return nil
	}
	if !v.Op.Lanewise() {
		return b.simplifyLanes(v)
	}
	if folded := b.foldConstants(v); folded != nil {
		return folded
	}
	if reversed := b.reverseLast(v); reversed != nil {
		return reversed
	}
	if chosen := b.foldChoice(v); chosen != nil {
		return chosen
	}
	switch k := v.Args[0].Kind(); {
	case v.Op == ir.OpSelect:
		return b.simplifySelect(v.Args[0], v.Args[1], v.Args[2])
	case v.Op == ir.OpConvert || v.Op == ir.OpBitcast:
		return b.simplifyConvert(v)
	case k.IsFloat():
		return b.simplifyFloat(v)
	case k == ir.Bool:
		if simpler := b.simplifyLogic(v); simpler != nil {
			return simpler
		}
	}
	return b.simplifyInt(v)
}

func (b *Builder) foldConstants(v *ir.Value) *ir.Value {
	var consts [4]int64
	for i, arg := range v.Args {
		if arg.Op != ir.OpConst {
			return nil
		}
		consts[i] = arg.Imm
	}
	if r, ok := ir.Eval(v, consts[:len(v.Args)]...); ok {
		return b.Const(v.Type, r)
	}
	return nil
}

// foldChoice combines a constant with each of two that a select chooses between, if that gives one value.
func (b *Builder) foldChoice(v *ir.Value) *ir.Value {
	choice := v.Args[0]
	if b.Lowered || len(v.Args) != 2 || v.Args[1].Op != ir.OpConst || choice.Op != ir.OpSelect || choice.Args[1].Op != ir.OpConst || choice.Args[2].Op != ir.OpConst {
		return nil
	}
	yes, yesKnown := ir.Eval(v, choice.Args[1].Imm, v.Args[1].Imm)
	if no, noKnown := ir.Eval(v, choice.Args[2].Imm, v.Args[1].Imm); !yesKnown || !noKnown || yes != no {
		return nil
	}
	return b.Const(v.Type, yes)
}

// reverseLast reverses the result of a lanewise operation in place of its
// arguments, so that a backward store or a test of all lanes can cancel it.
func (b *Builder) reverseLast(v *ir.Value) *ir.Value {
	if b.Lowered || v.Type.Lanes != v.Args[0].Type.Lanes || !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Op == ir.OpReverse }) {
		return nil
	}
	forward := *v
	forward.Args = slices.Clone(v.Args)
	for i, arg := range v.Args {
		switch arg.Op {
		case ir.OpReverse:
			forward.Args[i] = arg.Args[0]
		case ir.OpConst, ir.OpSplat:
		default:
			return nil
		}
	}
	return b.Make(ir.Value{Op: ir.OpReverse, Type: v.Type, Args: []*ir.Value{b.Make(forward)}})
}

func (b *Builder) simplifyLanes(v *ir.Value) *ir.Value {
	x := v.Args[0]
	switch v.Op {
	case ir.OpSplat:
		if x.Op == ir.OpConst {
			return b.Const(v.Type, x.Imm)
		}
		if x.Op == ir.OpExtract && x.Args[0].Type == v.Type && v.Type.Lanes == 1 {
			return x.Args[0]
		}
	case ir.OpExtract, ir.OpAny:
		if x.Op == ir.OpConst {
			return b.Const(v.Type, x.Imm)
		}
		if x.Op == ir.OpSplat && x.Args[0].Type == v.Type {
			return x.Args[0]
		}
		if v.Op == ir.OpAny && x.Op == ir.OpReverse {
			return b.Make(ir.Value{Op: ir.OpAny, Type: v.Type, Args: x.Args})
		}
		if v.Op == ir.OpAny && x.Type.Lanes == 1 {
			return b.Extract(x, 0)
		}
	case ir.OpReduce:
		if x.Type.Lanes == 1 {
			return b.Extract(x, 0)
		}
	case ir.OpReverse, ir.OpScan:
		if x.Type.Lanes == 1 || v.Op == ir.OpReverse && (x.Op == ir.OpConst || x.Op == ir.OpSplat) {
			return x
		}
		if v.Op == ir.OpReverse && x.Op == ir.OpReverse {
			return x.Args[0]
		}
	case ir.OpDistance:
		if x == v.Args[1] {
			return b.Int(0)
		}
	case ir.OpSlide, ir.OpPart:
		if v.Imm == 0 {
			return x
		}
	}
	return nil
}

func (b *Builder) simplifyInt(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	c, isConst := y.Const()
	switch v.Op {
	case ir.OpAdd:
		switch {
		case y.Is(0):
			return x
		case isConst && x.Op == ir.OpAdd && x.Args[1].Op == ir.OpConst:
			return b.OpImm(ir.OpAdd, x.Args[0], x.Args[1].Imm+c)
		case y.Op == ir.OpNeg:
			return b.Op(ir.OpSub, x, y.Args[0])
		case x.Op == ir.OpNeg && !isConst:
			return b.Op(ir.OpSub, y, x.Args[0])
		case y.Op == ir.OpSub && y.Args[1] == x:
			return y.Args[0]
		case x.Op == ir.OpSub && x.Args[1] == y:
			return x.Args[0]
		}
	case ir.OpSub:
		switch {
		case isConst:
			return b.OpImm(ir.OpAdd, x, -c)
		case x == y:
			return b.Const(v.Type, 0)
		case x.Is(0):
			return b.Op(ir.OpNeg, y)
		case x.Op == ir.OpAdd && x.Args[0] == y:
			return x.Args[1]
		case x.Op == ir.OpAdd && x.Args[1] == y:
			return x.Args[0]
		}
	case ir.OpMul:
		switch {
		case y.Is(0):
			return y
		case y.Is(1):
			return x
		case y.Is(-1):
			return b.Op(ir.OpNeg, x)
		case isConst && x.Op == ir.OpMul && x.Args[1].Op == ir.OpConst:
			return b.OpImm(ir.OpMul, x.Args[0], x.Args[1].Imm*c)
		}
	case ir.OpDiv:
		if y.Is(1) {
			return x
		}
		if isConst && c > 0 && c&(c-1) == 0 && !v.Kind().IsSigned() {
			return b.OpImm(ir.OpShr, x, int64(bits.TrailingZeros64(uint64(c))))
		}
	case ir.OpAnd, ir.OpOr, ir.OpMin, ir.OpMax, ir.OpXor:
		return b.simplifyAssociative(v.Op, x, y)
	case ir.OpAndNot:
		if isConst {
			return b.OpImm(ir.OpAnd, x, ^c)
		}
	case ir.OpNot, ir.OpNeg:
		if x.Op == v.Op {
			return x.Args[0]
		}
	case ir.OpShl, ir.OpShr:
		switch width := v.Kind().Bits(); {
		case y.Is(0):
			return x
		case isConst && uint64(c) >= uint64(width) && v.Op == ir.OpShr && v.Kind().IsSigned():
			return b.OpImm(ir.OpShr, x, width-1)
		case isConst && uint64(c) >= uint64(width):
			return b.Const(v.Type, 0)
		}
	case ir.OpEq, ir.OpLe, ir.OpLt:
		least, greatest := x.Kind().Least(), x.Kind().Greatest()
		switch {
		case x == y:
			return b.Const(v.Type, -ir.Truth(v.Op != ir.OpLt))
		case v.Op == ir.OpLt && (y.Is(least) || x.Is(greatest)):
			return b.Const(v.Type, 0)
		case isConst && isMaskedField(x):
			wide := x.Args[0].Kind().Size()
			return b.OpImm(v.Op, b.Convert(ir.Signed(wide), x.Args[0]), c)
		case v.Op == ir.OpLe:
			// One form of integer ordering leaves less for the passes to match.
			return b.Op(ir.OpNot, b.Op(ir.OpLt, y, x))
		}
	}
	return nil
}

func (b *Builder) simplifyAssociative(op ir.Op, x, y *ir.Value) *ir.Value {
	k := x.Kind()
	switch {
	case x == y && op == ir.OpXor:
		return b.Const(x.Type, 0)
	case x == y:
		return x
	case op != ir.OpXor && y.Op == op && slices.Contains(y.Args, x):
		return y
	case y.Op != ir.OpConst:
		return nil
	case y.Is(ir.Identity(op, k)):
		return x
	case op == ir.OpAnd && y.Is(0), op == ir.OpOr && y.Is(-1):
		return y
	case op == ir.OpXor && y.Is(-1):
		return b.Op(ir.OpNot, x)
	case x.Op == op && x.Args[1].Op == ir.OpConst:
		return b.Op(op, x.Args[0], b.Op(op, x.Args[1], y))
	}
	return nil
}

func (b *Builder) simplifyFloat(v *ir.Value) *ir.Value {
	x, y, k := v.Args[0], v.Args[len(v.Args)-1], v.Args[0].Kind()
	// These give a float32 when given float32, so they can be done in its lanes.
	if slices.Contains([]ir.Op{ir.OpFloor, ir.OpCeil, ir.OpTrunc, ir.OpRoundEven, ir.OpAbs, ir.OpMin, ir.OpMax, ir.OpMathMin, ir.OpMathMax}, v.Op) && !b.Lowered {
		if args := b.Singles(v.Args); args != nil {
			return b.Convert(ir.F64, b.Op(v.Op, args...))
		}
	}
	switch v.Op {
	case ir.OpAdd, ir.OpMul, ir.OpMin, ir.OpMax:
		if y.Op == ir.OpConst && y.Imm == ir.Identity(v.Op, k) {
			return x
		}
	case ir.OpMathMin, ir.OpMathMax:
		// It takes an infinity and a NaN to differ from the builtin.
		if c := k.Decode(y.Imm); y.Op == ir.OpConst && !math.IsNaN(c) && c != -k.Decode(ir.Identity(v.Op, k)) {
			return b.Op(v.Op-ir.OpMathMin+ir.OpMin, x, y)
		}
	case ir.OpDiv:
		// The reciprocal of a power of two is exact.
		if fraction, exp := math.Frexp(k.Decode(y.Imm)); y.Op == ir.OpConst && math.Abs(fraction) == 0.5 && -100 < exp && exp < 100 {
			return b.Op(ir.OpMul, x, b.Float(v.Type, 1/k.Decode(y.Imm)))
		}
	case ir.OpNeg:
		if x.Op == ir.OpNeg {
			return x.Args[0]
		}
	case ir.OpAbs:
		if x.Op == ir.OpNeg || x.Op == ir.OpAbs {
			return b.Op(ir.OpAbs, x.Args[0])
		}
	case ir.OpEq, ir.OpLt, ir.OpLe:
		if a, c := b.Single(x), b.Single(y); a != nil && c != nil {
			return b.Op(v.Op, a, c)
		}
	}
	return nil
}

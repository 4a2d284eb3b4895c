package goemit

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/ir"
)

var operators = map[ir.Op]string{
	ir.OpAdd: "+", ir.OpSub: "-", ir.OpMul: "*", ir.OpDiv: "/", ir.OpRem: "%", ir.OpAnd: "&", ir.OpOr: "|",
	ir.OpXor:    "^",
	ir.OpAndNot: "&^", ir.OpEq: "==", ir.OpLt: "<", ir.OpLe: "<=",
}

var logicalOperators = map[ir.Op]string{ir.OpAnd: "&&", ir.OpOr: "||", ir.OpXor: "!=", ir.OpAndNot: "&& !"}

var mathFunctions = map[ir.Op]string{
	ir.OpAbs: "Abs", ir.OpSqrt: "Sqrt", ir.OpFloor: "Floor", ir.OpCeil: "Ceil", ir.OpTrunc: "Trunc",
	ir.OpRoundEven: "RoundToEven", ir.OpFMA: "FMA",
	ir.OpMathMin: "Min", ir.OpMathMax: "Max",
}

var bitsFunctions = map[ir.Op]string{
	ir.OpPopCount: "OnesCount", ir.OpLeadingZeros: "LeadingZeros", ir.OpTrailingZeros: "TrailingZeros",
	ir.OpByteSwap: "ReverseBytes",
}

// operand returns v ready to stand beside an operator.
func (p *printer) operand(v *ir.Value) *jen.Statement {
	for p.names[v] == "" && (v.Op == ir.OpSplat || v.Op == ir.OpExtract) {
		v = v.Args[0]
	}
	compound := []ir.Op{ir.OpShl, ir.OpShr, ir.OpInRange, ir.OpMulAdd, ir.OpNeg, ir.OpAbsDiff}
	switch _, infix := operators[v.Op]; {
	case p.names[v] != "":
	case infix || v.Op == ir.OpNot && v.Args[0].Op == ir.OpLt || slices.Contains(compound, v.Op):
		return jen.Parens(p.value(v))
	}
	return p.value(v)
}

// right is like operand, for one whose type the other operand gives.
func (p *printer) right(v *ir.Value) *jen.Statement {
	if v.Op == ir.OpConst && v.Kind().IsInt() && p.names[v] == "" {
		return jen.Op(integerText(v))
	}
	return p.operand(v)
}

func integerText(v *ir.Value) string {
	if v.Kind().IsSigned() {
		return strconv.FormatInt(v.Imm, 10)
	}
	return strconv.FormatUint(uint64(v.Imm), 10)
}

func as(k ir.Kind, x jen.Code) *jen.Statement { return jen.Id(k.GoType()).Call(x) }

// converted returns v as kind k.
func (p *printer) converted(k ir.Kind, v *ir.Value) *jen.Statement {
	if v.Kind() == k {
		return p.value(v)
	}
	if v.Op == ir.OpConst && v.Kind().IsInt() && k.IsInt() && p.names[v] == "" {
		return as(k, jen.Op(integerText(&ir.Value{Type: ir.Scalar(k), Imm: k.Wrap(v.Imm)})))
	}
	return as(k, p.value(v))
}

func (p *printer) constant(v *ir.Value) *jen.Statement {
	switch k := v.Kind(); {
	case k == ir.Bool:
		return jen.Lit(v.Imm != 0)
	case k == ir.Ptr:
		return as(k, jen.Nil())
	case k.IsInt():
		return as(k, jen.Op(integerText(v)))
	}
	if f := v.Kind().Decode(v.Imm); v.Imm == 0 || f != 0 && !math.IsNaN(f) && !math.IsInf(f, 0) {
		return as(v.Kind(), jen.Op(strconv.FormatFloat(f, 'g', -1, int(v.Kind().Bits()))))
	}
	bits := jen.Op(fmt.Sprintf("%#x", uint64(v.Imm)))
	return p.qualified("math", fmt.Sprintf("Float%dfrombits", v.Kind().Bits())).Call(bits)
}

// expression returns the formula of a pure value.
func (p *printer) expression(v *ir.Value) *jen.Statement {
	if v.Op == ir.OpConst {
		return p.constant(v)
	}
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	k := y.Kind()
	switch {
	case v.Op == ir.OpSplat || v.Op == ir.OpExtract:
		return p.value(x)
	case v.Op == ir.OpConvert || v.Op == ir.OpBitcast || v.Op == ir.OpMaskBits:
		return p.conversion(v)
	case k == ir.Bool && v.Op == ir.OpNot:
		return p.negation(x)
	case k == ir.Bool && (v.Op == ir.OpAnd || v.Op == ir.OpOr):
		terms := p.terms(p.terms(nil, v.Op, x), v.Op, y)
		chain := p.operand(terms[0])
		for _, term := range terms[1:] {
			chain.Op(logicalOperators[v.Op]).Add(p.operand(term))
		}
		return chain
	case k == ir.Bool:
		return p.operand(x).Op(logicalOperators[v.Op]).Add(p.operand(y))
	case k.IsFloat() && v.Op == ir.OpMul:
		// The conversion keeps the compiler from fusing what the IR has not.
		return as(k, p.operand(x).Op("*").Add(p.operand(y)))
	case k.IsFloat() && v.Op == ir.OpDiv && y.Op == ir.OpConst:
		return as(k, p.operand(x).Op("/").Add(p.operand(y)))
	case k.IsInt() && (v.Op == ir.OpDiv || v.Op == ir.OpRem) && (y.Op != ir.OpConst || y.Is(0)):
		return p.operand(x).Op(operators[v.Op]).Id("kerngenNonZero").Call(p.value(y))
	case operators[v.Op] != "":
		return p.operand(x).Op(operators[v.Op]).Add(p.right(y))
	case k.IsFloat() && (mathFunctions[v.Op] != "" || v.Op == ir.OpMath):
		return p.mathCall(v)
	case bitsFunctions[v.Op] != "":
		name := fmt.Sprint(bitsFunctions[v.Op], k.Bits())
		count := p.qualified("math/bits", name).Call(p.converted(ir.Unsigned(k.Size()), x))
		return as(k, count)
	}
	return p.rarer(v, x, y)
}

// negation returns the opposite of a condition.
func (p *printer) negation(v *ir.Value) *jen.Statement {
	switch {
	case p.names[v] != "":
	case v.Op == ir.OpNot:
		return p.operand(v.Args[0])
	case v.Op == ir.OpLt && v.Args[0].Kind().IsInt():
		return p.operand(v.Args[0]).Op(">=").Add(p.right(v.Args[1]))
	}
	return jen.Op("!").Add(p.operand(v))
}

// terms adds the operands of a chain of && or || to list, each once: the vet
// checks of go test fail on a repeated one.
func (p *printer) terms(list []*ir.Value, op ir.Op, v *ir.Value) []*ir.Value {
	if v.Op == op && p.names[v] == "" {
		return p.terms(p.terms(list, op, v.Args[0]), op, v.Args[1])
	}
	if slices.Contains(list, v) {
		return list
	}
	return append(list, v)
}

func (p *printer) rarer(v, x, y *ir.Value) *jen.Statement {
	k := y.Kind()
	wide := func(op string) *jen.Statement { return p.converted(ir.I64, x).Op(op).Add(p.converted(ir.I64, y)) }
	switch v.Op {
	case ir.OpNeg:
		return jen.Op("-").Add(p.operand(x))
	case ir.OpNot:
		return jen.Op("^").Add(p.operand(x))
	case ir.OpShl, ir.OpShr:
		count := p.operand(y)
		if k.IsSigned() {
			count = p.converted(ir.Unsigned(k.Size()), y)
		}
		if y.Op == ir.OpConst && p.names[y] == "" {
			count = jen.Lit(int(y.Imm))
		}
		return p.operand(x).Op(map[ir.Op]string{ir.OpShl: "<<", ir.OpShr: ">>"}[v.Op]).Add(count)
	case ir.OpMin, ir.OpMax:
		return p.extreme(v.Op, p.value(x), p.right(y))
	case ir.OpAbs:
		return jen.Id("kerngenAbs").Call(p.value(x))
	case ir.OpMulAdd:
		return p.operand(x).Op("*").Add(p.operand(v.Args[1])).Op("+").Add(p.operand(y))
	case ir.OpTwoProducts:
		times := func(a, b *ir.Value) *jen.Statement {
			return p.converted(ir.F64, a).Op("*").Add(p.converted(ir.F64, b))
		}
		return as(k, times(x, v.Args[1]).Op("+").Add(times(v.Args[2], y)))
	case ir.OpInRange:
		return p.converted(ir.U64, x).Op("<").Add(p.converted(ir.U64, y))
	case ir.OpMulHigh:
		if k.Size() == 8 {
			return jen.Id("kerngenMulHigh").Call(p.value(x), p.value(y))
		}
		return as(k, wide("*").Op(">>").Lit(int(k.Bits())))
	case ir.OpAverage:
		return as(k, jen.Parens(wide("+").Op("+").Lit(1)).Op(">>").Lit(1))
	case ir.OpAbsDiff:
		return p.extreme(ir.OpMax, p.value(x), p.right(y)).Op("-").Add(p.extreme(ir.OpMin, p.value(x), p.right(y)))
	case ir.OpAddSat, ir.OpSubSat:
		sum := wide(map[ir.Op]string{ir.OpAddSat: "+", ir.OpSubSat: "-"}[v.Op])
		return as(k, p.extreme(ir.OpMax, p.extreme(ir.OpMin, sum, jen.Lit(int(k.Greatest()))), jen.Lit(int(k.Least()))))
	case ir.OpReciprocal:
		return jen.Id("kerngenReciprocal").Call(p.value(x))
	case ir.OpDistance:
		return jen.Id("kerngenOffset").Call(p.value(x), p.value(y))
	case ir.OpRows:
		return jen.Id("kerngenRows").Call(append(p.values(v.Args), jen.Lit(int(v.Imm)))...)
	}
	panic(fmt.Sprintf("no Go for %s %s", v.Type, v.Op))
}

// extreme uses the builtin, unless the package has declared its own.
func (p *printer) extreme(op ir.Op, x, y jen.Code) *jen.Statement {
	if slices.Contains(p.Declared, op.String()) {
		return jen.Id(map[ir.Op]string{ir.OpMin: "kerngenMin", ir.OpMax: "kerngenMax"}[op]).Call(x, y)
	}
	return jen.Id(op.String()).Call(x, y)
}

func (p *printer) conversion(v *ir.Value) *jen.Statement {
	x, to := v.Args[0], v.Kind()
	switch from := x.Kind(); {
	case from == ir.Bool:
		return as(to, jen.Id("kerngenBit").Call(p.value(x)))
	case from == ir.Ptr:
		panic("Go cannot hold an address as an integer, since the stack may move")
	case v.Op == ir.OpBitcast && to.IsFloat():
		fromBits := p.qualified("math", fmt.Sprintf("Float%dfrombits", to.Bits()))
		return fromBits.Call(p.converted(ir.Unsigned(to.Size()), x))
	case v.Op == ir.OpBitcast && from.IsFloat():
		return as(to, p.qualified("math", fmt.Sprintf("Float%dbits", to.Bits())).Call(p.value(x)))
	}
	return p.converted(to, x)
}

func (p *printer) mathCall(v *ir.Value) *jen.Statement {
	name, args := mathFunctions[v.Op], v.Args
	if v.Op == ir.OpMath {
		name, args = ir.MathNames[v.Imm], args[1:]
	}
	if v.Op == ir.OpFMA && v.Kind() == ir.F32 {
		return jen.Id("kerngenFMA32").Call(p.values(args)...)
	}
	call := p.qualified("math", name).CallFunc(func(g *jen.Group) {
		for _, arg := range args {
			g.Add(p.converted(ir.F64, arg))
		}
	})
	if v.Kind() == ir.F32 {
		return as(ir.F32, call)
	}
	return call
}

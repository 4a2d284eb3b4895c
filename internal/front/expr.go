package front

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
)

// list evaluates the expressions on one side of an assignment or call.
func (t *translator) list(exprs []ast.Expr) []value {
	var values []value
	for _, e := range exprs {
		values = append(values, t.values(e)...)
	}
	return values
}

// values evaluates an expression that may yield any number of values.
func (t *translator) values(e ast.Expr) []value {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && t.info.Types[e].Value == nil {
		return t.call(call)
	}
	return []value{t.expr(e)}
}

func (t *translator) scalar(e ast.Expr) *ir.Value { return t.expr(e)[0] }

func (t *translator) expr(e ast.Expr) value {
	t.at(e)
	tv := t.info.Types[e]
	if tv.Value != nil {
		if t.outer != nil {
			if name := t.outer.pkg.PlatformConstant(e); name != nil {
				diag.Refuse(name.Pos(),
					"the constant %s differs between platforms; copy it to a variable before the loop", name.Name)
			}
		}
		return t.constant(tv.Type, tv.Value)
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return t.expr(e.X)
	case *ast.Ident:
		if _, ok := t.info.Uses[e].(*types.Var); ok {
			return t.read(t.place(e))
		}
	case *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		p := t.place(e)
		t.at(e)
		return t.read(p)
	case *ast.SliceExpr:
		return t.slice(e)
	case *ast.CallExpr:
		return t.call(e)[0]
	case *ast.CompositeLit:
		return t.composite(e)
	case *ast.UnaryExpr:
		return t.unary(e)
	case *ast.BinaryExpr:
		unordered := t.unordered
		x := t.expr(e.X)
		if e.Op == token.LAND || e.Op == token.LOR {
			t.unordered = unordered
			return value{t.shortCircuit(e.Op, x[0], func() *ir.Value { return t.scalar(e.Y) })}
		}
		y := t.expr(e.Y)
		t.at(e)
		return t.binary(e.Op, t.info.TypeOf(e.X), x, y)
	}
	diag.Refuse(e.Pos(), "%s cannot be vectorised; move it out of the loop", types.ExprString(e))
	return nil
}

func (t *translator) constant(typ types.Type, c constant.Value) value {
	if t.is(typ, types.IsString) {
		text := strconv.QuoteToASCII(constant.StringVal(c))
		v := t.bindOuter(place{typ: typ, expr: text, title: "table"})
		v[refLen] = t.Int(int64(len(constant.StringVal(c))))
		v[refCap] = v[refLen]
		t.outer.Inputs[v[refBase].Imm].Array = form.Array{Element: v[refLen].Imm, Length: -1, Capacity: -1}
		return v
	}
	kinds := t.leaves(typ)
	if len(kinds) == 2 {
		return value{t.number(kinds[0], constant.Real(c)), t.number(kinds[1], constant.Imag(c))}
	}
	return value{t.number(kinds[0], c)}
}

func (t *translator) number(k ir.Kind, c constant.Value) *ir.Value {
	switch k {
	case ir.Bool:
		if constant.BoolVal(c) {
			return t.True()
		}
		return t.False()
	case ir.F32:
		f, _ := constant.Float32Val(constant.ToFloat(c))
		return t.Float(ir.Scalar(k), float64(f)+0)
	case ir.F64:
		f, _ := constant.Float64Val(constant.ToFloat(c))
		return t.Float(ir.Scalar(k), f+0)
	}
	bits, fits := constant.Int64Val(constant.ToInt(c))
	if !fits {
		unsigned, _ := constant.Uint64Val(constant.ToInt(c))
		bits = int64(unsigned)
	}
	return t.Const(ir.Scalar(k), bits)
}

func (t *translator) one(typ types.Type) value { return t.constant(typ, constant.MakeInt64(1)) }

func (t *translator) unary(e *ast.UnaryExpr) value {
	switch e.Op {
	case token.AND:
		return t.address(t.place(e.X))
	case token.ADD:
		return t.expr(e.X)
	case token.ARROW:
		diag.Refuse(e.Pos(), "a channel receive cannot be vectorised; move it out of the loop")
	}
	op := ir.OpNot
	if e.Op == token.SUB {
		op = ir.OpNeg
	}
	var v value
	for _, leaf := range t.expr(e.X) {
		v = append(v, t.Op(op, leaf))
	}
	return v
}

// shortCircuit translates x && y or x || y, where y runs only if it is needed.
func (t *translator) shortCircuit(op token.Token, x *ir.Value, y func() *ir.Value) *ir.Value {
	needed, join := x, ir.OpAnd
	if op == token.LOR {
		needed, join = t.Op(ir.OpNot, x), ir.OpOr
	}
	result := x
	t.branch(needed, func() { result = t.Op(join, x, y()) }, func() {})
	return result
}

var arithmetic = map[token.Token]ir.Op{
	token.ADD: ir.OpAdd, token.SUB: ir.OpSub, token.QUO: ir.OpDiv, token.REM: ir.OpRem,
	token.AND: ir.OpAnd, token.OR: ir.OpOr, token.XOR: ir.OpXor, token.AND_NOT: ir.OpAndNot,
	token.LSS: ir.OpLt, token.LEQ: ir.OpLe, token.SHL: ir.OpShl, token.SHR: ir.OpShr,
}

// binary applies an operator to operands, the first of which has type typ.
func (t *translator) binary(op token.Token, typ types.Type, x, y value) value {
	if slices.ContainsFunc(x, func(leaf *ir.Value) bool { return leaf.Kind() == ir.Ptr }) {
		diag.Refuse(t.Pos, "%s on a %s cannot be vectorised; move it out of the loop", op, typeName(typ))
	}
	switch op {
	case token.NEQ:
		return value{t.Op(ir.OpNot, t.binary(token.EQL, typ, x, y)[0])}
	case token.EQL:
		return value{t.equal(typ, x, y)}
	case token.GTR:
		return t.binary(token.LSS, typ, y, x)
	case token.GEQ:
		return t.binary(token.LEQ, typ, y, x)
	case token.SHL, token.SHR:
		return value{t.shift(arithmetic[op], x[0], y[0])}
	}
	switch {
	case len(x) == 2:
		return t.complexBinary(op, x, y)
	case op == token.MUL:
		return value{t.multiply(x[0], y[0])}
	case (op == token.QUO || op == token.REM) && y[0].Kind().IsInt():
		t.require(t.Op(ir.OpNot, t.OpImm(ir.OpEq, y[0], 0)))
	}
	return value{t.Op(arithmetic[op], x[0], y[0])}
}

func (t *translator) equal(typ types.Type, x, y value) *ir.Value {
	if t.hasBlankField(typ) {
		diag.Refuse(t.Pos, "comparing structs with blank fields cannot be vectorised; compare their fields")
	}
	all := t.True()
	for i := range x {
		all = t.Op(ir.OpAnd, all, t.Op(ir.OpEq, x[i], y[i]))
	}
	return all
}

func (t *translator) hasBlankField(typ types.Type) bool {
	parts, _ := t.parts(typ)
	return slices.ContainsFunc(parts, func(p part) bool { return p.suffix == "._" || t.hasBlankField(p.typ) })
}

func (t *translator) multiply(x, y *ir.Value) *ir.Value {
	product := ir.Value{Op: ir.OpMul, Type: x.Type, Args: value{x, y}}
	if x.Kind().IsFloat() && t.fuses {
		product.Imm = ir.Fusable
	}
	return t.Make(product)
}

// shift brings a count of any integer type into the range that the IR asks for.
func (t *translator) shift(op ir.Op, x, count *ir.Value) *ir.Value {
	if count.Kind().IsFloat() { // an untyped constant such as 2.0
		count = t.Convert(ir.I64, count)
	}
	t.require(t.Op(ir.OpNot, t.OpImm(ir.OpLt, count, 0)))
	count = t.OpImm(ir.OpMin, t.OpImm(ir.OpMax, count, 0), op.LongestShift(x.Kind()))
	return t.Op(op, x, t.Convert(x.Kind(), count))
}

// complexBinary multiplies as the Go compiler does, in float64 whatever the type.
func (t *translator) complexBinary(op token.Token, x, y value) value {
	switch op {
	case token.QUO:
		diag.Refuse(t.Pos,
			"complex division cannot be vectorised; multiply by the conjugate and divide by the squared modulus")
	case token.MUL:
		term := func(i, j int) *ir.Value { return t.multiply(t.Convert(ir.F64, x[i]), t.Convert(ir.F64, y[j])) }
		part := func(sum *ir.Value) *ir.Value {
			return t.Make(ir.Value{Op: ir.OpConvert, Type: x[0].Type, Args: value{sum}, Imm: ir.Fusable})
		}
		return value{part(t.Op(ir.OpSub, term(0, 0), term(1, 1))), part(t.Op(ir.OpAdd, term(0, 1), term(1, 0)))}
	}
	return value{t.Op(arithmetic[op], x[0], y[0]), t.Op(arithmetic[op], x[1], y[1])}
}

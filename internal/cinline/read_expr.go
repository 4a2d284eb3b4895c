package cinline

import (
	"go/token"
	"slices"
	"strings"

	"modernc.org/cc/v4"
)

var operatorNamed = func() map[string]token.Token {
	table := map[string]token.Token{"~": token.XOR}
	for tok := token.ADD; tok <= token.GEQ; tok++ {
		table[tok.String()] = tok
	}
	return table
}()

// value reads an expression whose result is used, so an array becomes a pointer.
func (r *reader) value(n cc.ExpressionNode) *expr {
	x := r.expr(n)
	if x.typ.kind == kindArray {
		return node(opDecay, pointerTo(x.typ.elem), 0, x)
	}
	return x
}

func (r *reader) condition(n cc.ExpressionNode) *expr { return r.coerce(r.value(n), tBool) }

func (r *reader) expr(n cc.ExpressionNode) *expr {
	defer r.enter(n)()
	binary := func(x cc.ExpressionNode, op cc.Token, y cc.ExpressionNode) *expr {
		return r.binary(operatorNamed[op.SrcStr()], r.value(x), r.value(y))
	}
	switch n := n.(type) {
	case *cc.PrimaryExpression:
		return r.primary(n)
	case *cc.PostfixExpression:
		return r.postfix(n)
	case *cc.UnaryExpression:
		return r.prefix(n)
	case *cc.CastExpression:
		return r.cast(n)
	case *cc.MultiplicativeExpression:
		return binary(n.MultiplicativeExpression, n.Token, n.CastExpression)
	case *cc.AdditiveExpression:
		return binary(n.AdditiveExpression, n.Token, n.MultiplicativeExpression)
	case *cc.ShiftExpression:
		return binary(n.ShiftExpression, n.Token, n.AdditiveExpression)
	case *cc.RelationalExpression:
		return binary(n.RelationalExpression, n.Token, n.ShiftExpression)
	case *cc.EqualityExpression:
		return binary(n.EqualityExpression, n.Token, n.RelationalExpression)
	case *cc.AndExpression:
		return binary(n.AndExpression, n.Token, n.EqualityExpression)
	case *cc.ExclusiveOrExpression:
		return binary(n.ExclusiveOrExpression, n.Token, n.AndExpression)
	case *cc.InclusiveOrExpression:
		return binary(n.InclusiveOrExpression, n.Token, n.ExclusiveOrExpression)
	case *cc.LogicalAndExpression:
		return r.logical(token.LAND, n.LogicalAndExpression, n.InclusiveOrExpression)
	case *cc.LogicalOrExpression:
		return r.logical(token.LOR, n.LogicalOrExpression, n.LogicalAndExpression)
	case *cc.ConditionalExpression:
		if n.ExpressionList == nil {
			r.refuse("?: needs its middle operand")
		}
		cond := r.condition(n.LogicalOrExpression)
		return r.conditional(cond,
			r.valueUnless(cond.isInt(0), n.ExpressionList), r.valueUnless(cond.isInt(1), n.ConditionalExpression))
	case *cc.AssignmentExpression:
		target := r.expr(n.UnaryExpression)
		if n.Case == cc.AssignmentExpressionAssign {
			return r.assign(target, r.valueAs(n.AssignmentExpression, target.typ))
		}
		tok := operatorNamed[strings.TrimSuffix(n.Token.SrcStr(), "=")]
		return r.update(tok, target, r.value(n.AssignmentExpression))
	case *cc.ConstantExpression:
		return r.expr(n.ConditionalExpression)
	case *cc.ExpressionList:
		if n.ExpressionList == nil {
			return r.expr(n.AssignmentExpression)
		}
		first, rest := r.value(n.AssignmentExpression), r.value(n.ExpressionList)
		return node(opComma, rest.typ, 0, first, rest)
	}
	r.refuse("this expression is not supported")
	return nil
}

func (r *reader) valueUnless(skipped bool, n cc.ExpressionNode) *expr {
	defer func(was bool) { r.unreachable = was }(r.unreachable)
	r.unreachable = r.unreachable || skipped
	return r.value(n)
}

func (r *reader) logical(tok token.Token, left, right cc.ExpressionNode) *expr {
	x := r.condition(left)
	decided := x.op == opConst && x.isInt(1) == (tok == token.LOR)
	y := r.coerce(r.valueUnless(decided, right), tBool)
	switch {
	case decided:
		return x
	case x.op == opConst:
		return y
	}
	return node(opLogical, tBool, tok, x, y)
}

func (r *reader) primary(n *cc.PrimaryExpression) *expr {
	switch n.Case {
	case cc.PrimaryExpressionIdent:
		switch d := n.ResolvedTo().(type) {
		case *cc.Enumerator:
			return r.named(d.Token.SrcStr(), r.enumerator(d))
		case *cc.Declarator:
			return r.reference(d)
		}
	case cc.PrimaryExpressionInt, cc.PrimaryExpressionFloat, cc.PrimaryExpressionChar, cc.PrimaryExpressionLChar:
		return r.scalarLiteral(n)
	case cc.PrimaryExpressionString, cc.PrimaryExpressionLString:
		text := r.text(n, r.typeOf(n.Type().Undecay()))
		v := r.newGlobal("text", text.typ)
		v.init = text
		return use(v)
	case cc.PrimaryExpressionExpr:
		return r.expr(n.ExpressionList)
	case cc.PrimaryExpressionGeneric:
		r.checkType(n.GenericSelection.AssignmentExpression)
		return r.expr(n.GenericSelection.Associated().AssignmentExpression)
	case cc.PrimaryExpressionStmt:
		r.refuse("statement expressions are not supported; use a static function")
	}
	r.refuse("%s is not supported", n.Token.SrcStr())
	return nil
}

// valueAs reads n, and converts it as an assignment or a cast does.
func (r *reader) valueAs(n cc.ExpressionNode, t *ctype) *expr {
	// float.h spells DBL_MAX and its kin as long doubles under a cast.
	if long := r.longDouble(n); long != nil && t.kind == kindFloat {
		return narrowed(long, t)
	}
	return rounded(r.coerce(r.value(n), t))
}

func (r *reader) cast(n *cc.CastExpression) *expr {
	t := r.typeOf(n.TypeName.Type())
	if t == tVoid {
		return discarded(r.value(n.CastExpression))
	}
	if offset := r.offsetof(n); offset != nil {
		return offset
	}
	return r.valueAs(n.CastExpression, t)
}

func (r *reader) step(operand cc.ExpressionNode, op cc.Token, yieldsOld bool) *expr {
	x := r.update(operatorNamed[op.SrcStr()[:1]], r.expr(operand), intConst(tInt32, 1))
	x.yieldsOld = yieldsOld
	return x
}

func (r *reader) postfix(n *cc.PostfixExpression) *expr {
	switch n.Case {
	case cc.PostfixExpressionIndex:
		return r.deref(r.binary(token.ADD, r.value(n.PostfixExpression), r.value(n.ExpressionList)))
	case cc.PostfixExpressionCall:
		return r.call(n)
	case cc.PostfixExpressionSelect:
		return r.field(r.expr(n.PostfixExpression), n.Token2.SrcStr())
	case cc.PostfixExpressionPSelect:
		return r.field(r.deref(r.value(n.PostfixExpression)), n.Token2.SrcStr())
	case cc.PostfixExpressionComplit:
		return r.braced(n.InitializerList, r.typeOf(n.TypeName.Type()), 0)
	}
	return r.step(n.PostfixExpression, n.Token, true)
}

func (r *reader) field(x *expr, name string) *expr {
	i := slices.IndexFunc(x.typ.fields, func(f field) bool { return f.name == name })
	if i < 0 {
		r.refuse("there is no field %s", name)
	}
	return &expr{op: opField, typ: x.typ.fields[i].typ, name: x.typ.fields[i].goName, args: []*expr{x}}
}

func (r *reader) prefix(n *cc.UnaryExpression) *expr {
	switch n.Case {
	case cc.UnaryExpressionInc, cc.UnaryExpressionDec:
		return r.step(n.UnaryExpression, n.Token, false)
	case cc.UnaryExpressionAddrof:
		return r.address(r.expr(n.CastExpression))
	case cc.UnaryExpressionDeref:
		if cast, ok := n.CastExpression.(*cc.CastExpression); ok {
			return r.derefCast(r.value(cast.CastExpression), r.typeOf(cast.TypeName.Type()))
		}
		return r.deref(r.value(n.CastExpression))
	case cc.UnaryExpressionPlus, cc.UnaryExpressionMinus, cc.UnaryExpressionCpl:
		return r.unary(operatorNamed[n.Token.SrcStr()], r.value(n.CastExpression))
	case cc.UnaryExpressionNot:
		return not(r.condition(n.CastExpression))
	case cc.UnaryExpressionReal, cc.UnaryExpressionImag:
		z := r.value(n.UnaryExpression)
		if z.typ.kind == kindComplex {
			return goCall(z.typ.elem, "", strings.Trim(n.Token.SrcStr(), "_"), z)
		}
	case cc.UnaryExpressionSizeofExpr, cc.UnaryExpressionSizeofType, cc.UnaryExpressionAlignofExpr,
		cc.UnaryExpressionAlignofType:
		return r.size(n)
	}
	r.refuse("%s is not supported here", n.Token.SrcStr())
	return nil
}

func (r *reader) call(n *cc.PostfixExpression) *expr {
	ident, ok := n.PostfixExpression.(*cc.PrimaryExpression)
	if !ok || ident.Case != cc.PrimaryExpressionIdent {
		r.refuse(noFunctionPointers)
	}
	name := ident.Token.SrcStr()
	var args []cc.ExpressionNode
	for list := n.ArgumentExpressionList; list != nil; list = list.ArgumentExpressionList {
		args = append(args, list.AssignmentExpression)
	}
	fn := r.callee(name, ident)
	if fn == nil {
		return r.libraryCall(name, args)
	}
	r.checkArity(name, len(args), len(fn.params))
	call := &expr{op: opCall, typ: fn.result, fn: fn}
	for i, param := range fn.params {
		var arg *expr
		if fn.callback != nil {
			arg = r.coerce(r.valueAs(args[i], fn.callback.cParams[i]), param.typ)
		} else {
			arg = r.valueAs(args[i], param.typ)
		}
		param.arguments = append(param.arguments, arg)
		call.args = append(call.args, arg)
	}
	if fn.callback != nil && fn.result != tVoid {
		return r.coerce(call, fn.callback.cResult)
	}
	return call
}

func (r *reader) checkArity(name string, got, want int) {
	if got != want {
		r.refuse("%s takes %d arguments, not %d", name, want, got)
	}
}

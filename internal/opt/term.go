package opt

import (
	"go/ast"
	"go/token"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kerngen/kerngen/internal/ir"
)

// term is a node of a rule's pattern or replacement.
type term struct {
	class termClass
	slot  int     // of a variable or constant, or of the kind to which a conversion goes
	value float64 // of a number
	imm   formula // of a computed number

	op   ir.Op
	args []*term
	to   func(from ir.Kind) ir.Kind // of a conversion whose kind is no variable
}

type termClass uint8

const (
	operation termClass = iota
	variable
	constant
	number
	computed
)

var (
	unaryOps  = map[token.Token]ir.Op{token.SUB: ir.OpNeg, token.NOT: ir.OpNot, token.XOR: ir.OpNot}
	binaryOps = map[token.Token]ir.Op{
		token.ADD: ir.OpAdd, token.SUB: ir.OpSub, token.MUL: ir.OpMul, token.QUO: ir.OpDiv, token.REM: ir.OpRem,
		token.AND: ir.OpAnd, token.OR: ir.OpOr, token.XOR: ir.OpXor, token.AND_NOT: ir.OpAndNot,
		token.SHL: ir.OpShl, token.SHR: ir.OpShr, token.EQL: ir.OpEq, token.LSS: ir.OpLt, token.LEQ: ir.OpLe,
	}
	numbers = map[string]float64{"true": -1, "false": 0, "inf": math.Inf(1)}
	// resigned holds the conversions that keep the size.
	resigned = map[string]func(ir.Kind) ir.Kind{
		"signed":   func(k ir.Kind) ir.Kind { return ir.Signed(k.Size()) },
		"unsigned": func(k ir.Kind) ir.Kind { return ir.Unsigned(k.Size()) },
	}
)

func (s *scope) term(e ast.Expr) *term {
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		return &term{class: number, value: float64(parseInt(e))}
	case *ast.Ident:
		if value, ok := numbers[e.Name]; ok {
			return &term{class: number, value: value}
		} else if e.IsExported() {
			return &term{class: constant, slot: s.slot(e.Name)}
		}
		return &term{class: variable, slot: s.slot(e.Name)}
	case *ast.UnaryExpr:
		x := s.term(e.X)
		if x.class == number {
			return &term{class: number, value: -x.value}
		}
		return &term{op: unaryOps[e.Op], args: []*term{x}}
	case *ast.BinaryExpr:
		return &term{op: binaryOps[e.Op], args: []*term{s.term(e.X), s.term(e.Y)}}
	}
	return s.call(ast.Unparen(e).(*ast.CallExpr))
}

func (s *scope) call(e *ast.CallExpr) *term {
	name := strings.TrimSuffix(e.Fun.(*ast.Ident).Name, "_")
	if name == "imm" {
		return &term{class: computed, imm: s.formula(e.Args[0])}
	}
	t := &term{op: ir.OpConvert, to: resigned[name]}
	for _, arg := range e.Args {
		t.args = append(t.args, s.term(arg))
	}
	if op, ok := ir.OpNamed(name); ok {
		t.op = op
	} else if k, ok := ir.KindNamed(name); ok {
		t.to = func(ir.Kind) ir.Kind { return k }
	} else if t.to == nil {
		t.slot = s.slot(name)
	}
	return t
}

func parseInt(literal *ast.BasicLit) int64 {
	n, err := strconv.ParseInt(literal.Value, 0, 64)
	if err != nil {
		panic(err)
	}
	return n
}

// orders returns a pattern in every order of its commuting operands. The builder puts a constant last.
func (t *term) orders() []*term {
	all := [][]*term{nil}
	for _, arg := range t.args {
		var longer [][]*term
		for _, args := range all {
			for _, order := range arg.orders() {
				longer = append(longer, append(slices.Clip(args), order))
			}
		}
		all = longer
	}
	if t.op.Commutes() && t.args[1].class != constant && t.args[1].class != number {
		for _, args := range slices.Clone(all) {
			all = append(all, []*term{args[1], args[0]})
		}
	}
	orders := make([]*term, len(all))
	for i, args := range all {
		order := *t
		order.args, orders[i] = args, &order
	}
	return orders
}

// bits returns a number as a constant of a kind.
func (t *term) bits(k ir.Kind) int64 {
	if k.IsFloat() {
		return k.Encode(t.value)
	}
	return k.Wrap(int64(t.value))
}

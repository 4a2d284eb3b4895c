package opt

import (
	"go/ast"
	"go/token"
	"math"
	"math/big"
	"math/bits"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// formula is a rule's condition, or a number that it computes. A constant stands for its bits, and true is 1.
type formula func(m *match) int64

var formulaOps = map[token.Token]func(x, y int64) int64{
	token.ADD: func(x, y int64) int64 { return x + y },
	token.SUB: func(x, y int64) int64 { return x - y },
	token.AND: func(x, y int64) int64 { return x & y },
	token.SHL: func(x, y int64) int64 { return x << y },
	token.EQL: func(x, y int64) int64 { return ir.Truth(x == y) },
	token.NEQ: func(x, y int64) int64 { return ir.Truth(x != y) },
	token.LSS: func(x, y int64) int64 { return ir.Truth(x < y) },
	token.LEQ: func(x, y int64) int64 { return ir.Truth(x <= y) },
	token.GTR: func(x, y int64) int64 { return ir.Truth(x > y) },
	token.GEQ: func(x, y int64) int64 { return ir.Truth(x >= y) },
}

// ofKind holds what a formula can ask of a kind, or of the kind of a variable.
var ofKind = map[string]func(k ir.Kind) int64{
	"kind":     func(k ir.Kind) int64 { return int64(k) },
	"size":     func(k ir.Kind) int64 { return int64(k.Size()) },
	"boolean":  func(k ir.Kind) int64 { return ir.Truth(k == ir.Bool) },
	"integer":  func(k ir.Kind) int64 { return ir.Truth(k.IsInt()) },
	"signed":   func(k ir.Kind) int64 { return ir.Truth(k.IsSigned()) },
	"float":    func(k ir.Kind) int64 { return ir.Truth(k.IsFloat()) },
	"bits":     ir.Kind.Bits,
	"least":    ir.Kind.Least,
	"greatest": ir.Kind.Greatest,
}

// ofValues holds what it can ask of one or two values.
var ofValues = map[string]func(x, y *ir.Value) bool{
	"constant": func(x, _ *ir.Value) bool { return x.Op == ir.OpConst },
	"carried":  func(x, _ *ir.Value) bool { return x.Op == ir.OpParam && x.Type.Lanes == 0 },
	"opaque":   func(x, _ *ir.Value) bool { return x.Op == ir.OpParam || x.Op == ir.OpInput },
	"single":   func(x, _ *ir.Value) bool { return isSingle(x) },
	"upperBits": func(x, _ *ir.Value) bool { // are the ones that are set
		lowest := ir.Unsigned(x.Kind().Size()).Wrap(-x.Imm)
		return lowest != 0 && lowest&(lowest-1) == 0
	},

	// These take constants as the numbers that they are, whatever their kinds.
	"same":          func(x, y *ir.Value) bool { return gap(x, y) == 0 },
	"atMost":        func(x, y *ir.Value) bool { return gap(x, y) <= 0 },
	"follows":       func(x, y *ir.Value) bool { return x.Kind().IsInt() && y.Kind().IsInt() && gap(x, y) == 1 },
	"nonzero":       func(x, _ *ir.Value) bool { return x.Kind().Decode(x.Imm) != 0 },
	"under":         func(x, y *ir.Value) bool { return x.Kind().Decode(x.Imm) < y.Kind().Decode(y.Imm) },
	"aboveLeast":    func(x, _ *ir.Value) bool { return x.Kind().Decode(x.Imm) > math.Inf(-1) },
	"belowGreatest": func(x, _ *ir.Value) bool { return x.Kind().Decode(x.Imm) < math.Inf(1) },
	"exactReciprocal": func(x, _ *ir.Value) bool {
		fraction, exp := math.Frexp(x.Kind().Decode(x.Imm))
		return math.Abs(fraction) == 0.5 && -100 < exp && exp < 100
	},
}

// gap returns x - y, or NaN. Only x may be a float.
func gap(x, y *ir.Value) float64 {
	exact := func(v *ir.Value) *big.Float {
		switch k := v.Kind(); {
		case k.IsFloat():
			return big.NewFloat(k.Decode(v.Imm))
		case k.IsSigned():
			return new(big.Float).SetInt64(v.Imm)
		}
		return new(big.Float).SetUint64(uint64(v.Imm))
	}
	if x.Kind().IsFloat() && math.IsNaN(x.Kind().Decode(x.Imm)) {
		return math.NaN()
	}
	difference, _ := new(big.Float).Sub(exact(x), exact(y)).Float64()
	return difference
}

// isSingle reports whether x is an F64 that is known to equal a float32.
func isSingle(x *ir.Value) bool {
	if f := ir.F64.Decode(x.Imm); x.Op == ir.OpConst {
		return x.Kind() == ir.F64 && float64(float32(f)) == f
	}
	return x.Kind() == ir.F64 && x.Op == ir.OpConvert && x.Args[0].Kind() == ir.F32
}

func (s *scope) formula(e ast.Expr) formula {
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		n := parseInt(e)
		return func(*match) int64 { return n }
	case *ast.Ident:
		if e.Name == "true" {
			return func(*match) int64 { return 1 }
		}
		slot := s.slot(e.Name)
		return func(m *match) int64 { return m.values[slot].Imm }
	case *ast.UnaryExpr:
		if x := s.formula(e.X); e.Op == token.NOT {
			return func(m *match) int64 { return ir.Truth(x(m) == 0) }
		}
	case *ast.BinaryExpr:
		x, y, op := s.formula(e.X), s.formula(e.Y), formulaOps[e.Op]
		switch e.Op {
		case token.LAND:
			return func(m *match) int64 { return ir.Truth(x(m) != 0 && y(m) != 0) }
		case token.LOR:
			return func(m *match) int64 { return ir.Truth(x(m) != 0 || y(m) != 0) }
		}
		return func(m *match) int64 { return op(x(m), y(m)) }
	}
	call := ast.Unparen(e).(*ast.CallExpr)
	return s.question(call.Fun.(*ast.Ident).Name, call.Args)
}

func (s *scope) question(name string, args []ast.Expr) formula {
	if name == "lowered" {
		return func(m *match) int64 { return ir.Truth(m.lowered) }
	}
	first, last := args[0], args[len(args)-1]
	if ask := ofKind[name]; ask != nil {
		kind := s.kind(first)
		return func(m *match) int64 { return ask(kind(m)) }
	} else if ask := ofValues[name]; ask != nil {
		x, y := s.slot(first.(*ast.Ident).Name), s.slot(last.(*ast.Ident).Name)
		return func(m *match) int64 { return ir.Truth(ask(m.values[x], m.values[y])) }
	}
	x := s.interval(first)
	switch name {
	case "lo":
		return func(m *match) int64 { return x(m).Lo }
	case "hi":
		return func(m *match) int64 { return x(m).Hi }
	case "fits":
		kind := s.kind(last)
		return func(m *match) int64 { return ir.Truth(x(m).Fits(kind(m))) }
	case "overflows": // the kind, but not that of "it"
		kind := s.kind(last)
		return func(m *match) int64 { return ir.Truth(!x(m).Fits(kind(m)) && x(m).Fits(m.types[0].Kind)) }
	case "narrows": // the kind is narrower than that of "it", and can stand for it as to one operand
		kind := s.kind(last)
		return func(m *match) int64 {
			k, wide := kind(m), m.types[0].Kind
			keepsSign := wide.IsSigned() || wide.IsInt() && !k.IsSigned()
			return ir.Truth(k.Size() < wide.Size() && keepsSign && x(m).Fits(k))
		}
	case "log2":
		return func(m *match) int64 { return int64(bits.TrailingZeros64(uint64(x(m).Lo))) }
	}
	panic("no function " + name)
}

// kind reads the name of a kind, or of a variable that has it.
func (s *scope) kind(e ast.Expr) func(m *match) ir.Kind {
	name := e.(*ast.Ident).Name
	if k, ok := ir.KindNamed(name); ok {
		return func(*match) ir.Kind { return k }
	}
	slot := s.slot(name)
	return func(m *match) ir.Kind { return m.types[slot].Kind }
}

var intervalOps = map[token.Token]func(x, y analysis.Range) analysis.Range{
	token.ADD: analysis.Range.Add, token.SUB: analysis.Range.Sub, token.MUL: analysis.Range.Mul,
}

// interval reads arithmetic on the ranges of variables. It never wraps.
func (s *scope) interval(e ast.Expr) func(m *match) analysis.Range {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		slot := s.slot(e.Name)
		return func(m *match) analysis.Range { return m.ranges.Of(m.values[slot]) }
	case *ast.BinaryExpr:
		if op := intervalOps[e.Op]; op != nil {
			x, y := s.interval(e.X), s.interval(e.Y)
			return func(m *match) analysis.Range { return op(x(m), y(m)) }
		}
	}
	n := s.formula(e)
	return func(m *match) analysis.Range { return analysis.Range{Lo: n(m), Hi: n(m)} }
}

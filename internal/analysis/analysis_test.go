package analysis_test

import (
	"math/rand/v2"
	"testing"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// expressions builds random integer expressions, and knows the value that each
// would have if the builder had simplified nothing.
type expressions struct {
	*opt.Builder
	random *rand.Rand
	inputs map[*ir.Value]int64
}

var binaryOps = []ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAndNot, ir.OpMin, ir.OpMax}

func (e *expressions) number(k ir.Kind) int64 {
	edges := []int64{0, 1, -1, 2, 255, k.Least(), k.Greatest(), e.random.Int64(), e.random.Int64N(300)}
	return k.Wrap(edges[e.random.IntN(len(edges))])
}

func (e *expressions) apply(op ir.Op, k ir.Kind, args []*ir.Value, values ...int64) (*ir.Value, int64) {
	v := ir.Value{Op: op, Type: ir.Scalar(k), Args: args}
	want, _ := ir.Eval(&v, values...)
	return e.Make(v), want
}

func (e *expressions) build(k ir.Kind, depth int) (*ir.Value, int64) {
	if depth == 0 {
		c := e.number(k)
		if e.random.IntN(2) == 0 {
			return e.Const(ir.Scalar(k), c), c
		}
		in := e.Input(ir.Scalar(k))
		e.inputs[in] = c
		return in, c
	}
	x, a := e.build(k, depth-1)
	y, b := e.build(k, e.random.IntN(depth))
	switch e.random.IntN(7) {
	case 0:
		x, a = e.build(ir.I8+ir.Kind(e.random.IntN(8)), depth-1)
		return e.apply(ir.OpConvert, k, []*ir.Value{x}, a)
	case 1:
		by := e.random.Int64N(k.Bits() + 1)
		return e.apply([]ir.Op{ir.OpShl, ir.OpShr}[e.random.IntN(2)], k, []*ir.Value{x, e.Const(x.Type, by)}, a, by)
	case 2:
		cond, holds := e.apply([]ir.Op{ir.OpLt, ir.OpLe, ir.OpEq}[e.random.IntN(3)], ir.Bool, []*ir.Value{x, y}, a, b)
		return e.apply(ir.OpSelect, k, []*ir.Value{cond, y, x}, holds, b, a)
	}
	return e.apply(binaryOps[e.random.IntN(len(binaryOps))], k, []*ir.Value{x, y}, a, b)
}

func (e *expressions) eval(v *ir.Value) int64 {
	switch v.Op {
	case ir.OpConst:
		return v.Imm
	case ir.OpInput:
		return e.inputs[v]
	}
	var args []int64
	for _, arg := range v.Args {
		args = append(args, e.eval(arg))
	}
	result, _ := ir.Eval(v, args...)
	return result
}

func TestSimplifierRangesAndPolynomialsAgreeWithValues(t *testing.T) {
	for seed := range uint64(5000) {
		e := &expressions{opt.NewBuilder(), rand.New(rand.NewPCG(seed, 0)), map[*ir.Value]int64{}}
		k := ir.I8 + ir.Kind(seed%8)
		v, want := e.build(k, 4)
		var sum int64
		for _, term := range (analysis.Polys{}).Of(v) {
			for _, factor := range term.Factors {
				term.Coef *= e.eval(factor)
			}
			sum += term.Coef
		}
		got, within := e.eval(v), analysis.NewRanges().Of(v)
		if got != want || k.Wrap(sum) != want || want < within.Lo || want > within.Hi {
			t.Fatalf("seed %d: want %d; the value is %d, its polynomial %d and its range %v in\n%s",
				seed, want, got, k.Wrap(sum), within, e.Return(v))
		}
	}
}

package identify

import (
	"math/rand/v2"
	"testing"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// generator draws expressions of some leaves.
type generator struct {
	*Finder
	*rand.Rand
	leaves cut
	ops    []ir.Op
}

func newGenerator(seed uint64, ops []ir.Op, kinds ...ir.Kind) generator {
	g := generator{Finder: &Finder{ranges: analysis.NewRanges()}, Rand: rand.New(rand.NewPCG(seed, 0)), ops: ops}
	for _, k := range kinds {
		g.leaves = append(g.leaves, g.draft(ir.OpInput, k))
	}
	return g
}

func (g generator) number() int64 {
	return []int64{int64(g.Uint64()), 1<<g.IntN(64) - 1, -1 << g.IntN(64), 0x0f0f0f0f0f0f0f0f, g.Int64N(4)}[g.IntN(5)]
}

func (g generator) expression(k ir.Kind, depth int) *ir.Value {
	if depth == 0 {
		return g.convert(k, g.leaves[g.IntN(len(g.leaves))])
	}
	x, y := g.expression(k, depth-1), g.expression(k, g.IntN(depth))
	switch op := g.ops[g.IntN(len(g.ops))]; op {
	case ir.OpConvert:
		return g.convert(k, g.expression(ir.I8+ir.Kind(g.IntN(8)), depth-1))
	case ir.OpNeg, ir.OpNot, ir.OpPopCount, ir.OpByteSwap:
		return g.op(op, x)
	case ir.OpAbs:
		return g.convert(k, g.op(op, g.convert(ir.Signed(k.Size()), x)))
	case ir.OpShl, ir.OpShr:
		return g.opImm(op, x, g.Int64N(k.Bits()+1))
	case ir.OpDiv:
		return g.opImm(op, x, 1<<g.Int64N(k.Bits()-1))
	case ir.OpEq, ir.OpLt:
		return g.op(ir.OpSelect, g.op(op, x, y), g.expression(k, depth-1), y)
	case ir.OpAddSat, ir.OpSubSat, ir.OpAverage:
		narrow := k.Resized(min(k.Size(), 2))
		return g.convert(k, g.op(op, g.convert(narrow, x), g.convert(narrow, y)))
	default:
		if g.IntN(2) == 0 {
			y = g.constant(k, g.number())
		}
		return g.op(op, x, y)
	}
}

var circuitOps = []ir.Op{ir.OpConvert, ir.OpNeg, ir.OpNot, ir.OpAbs, ir.OpShl, ir.OpShr, ir.OpDiv, ir.OpEq, ir.OpLt,
	ir.OpAddSat, ir.OpSubSat, ir.OpAverage, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpAndNot, ir.OpOr, ir.OpXor,
	ir.OpMin, ir.OpMax, ir.OpAbsDiff}

func TestCircuitsComputeWhatTheInterpreterDoes(t *testing.T) {
	for seed := range uint64(3000) {
		k := ir.I8 + ir.Kind(seed%8)
		g := newGenerator(seed, circuitOps, k, k)
		c, p := g.cone(g.expression(k, 3), g.leaves), point{k.Wrap(g.number()), k.Wrap(g.number())}
		want, _ := c.at(p)
		for i, b := range newDiagram().circuit(c, []word{literal(p[0], width(k)), literal(p[1], width(k))}) {
			if int64(b) != want>>i&1 {
				t.Fatalf("bit %d is wrong at %v for\n%s", i, p, c.key())
			}
		}
	}
}

func TestDiagramsAgreeWithTables(t *testing.T) {
	equals := 0
	for seed := range uint64(3000) {
		g := newGenerator(seed, circuitOps, ir.I8, ir.U16)
		g.leaves[0].Data, g.leaves[1].Data = []int64{-9, 6}, []int64{250, 260}
		a, b := g.cone(g.expression(ir.U8, 2), g.leaves), g.cone(g.expression(ir.U8, 1), g.leaves)
		same, decided := compareCircuits(a, b)
		if decided && same != sameTable(a, b) {
			t.Fatalf("the diagrams say %v for\n%s\n%s", same, a.key(), b.key())
		}
		equals += int(ir.Truth(same))
	}
	if equals < 20 {
		t.Errorf("only %d pairs were equal", equals)
	}
}

func TestWeightsAddUpToTheValue(t *testing.T) {
	ops := []ir.Op{ir.OpConvert, ir.OpShl, ir.OpShr, ir.OpAnd, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAdd, ir.OpSub,
		ir.OpMul, ir.OpPopCount, ir.OpByteSwap}
	for seed := range uint64(10000) {
		k := ir.I8 + ir.Kind(seed%8)
		g := newGenerator(seed, ops, k)
		c := g.cone(g.expression(k, 3), g.leaves)
		all := c.weights()
		for try := 0; all != nil && try < 8; try++ {
			x, sum := k.Wrap(g.number()), int64(0)
			for i, w := range all {
				sum += x >> i & 1 * int64(w)
			}
			if want, _ := c.at(point{x}); k.Wrap(sum) != want {
				t.Fatalf("the weights give %d, not %d, at %d for\n%s", k.Wrap(sum), want, x, c.key())
			}
		}
	}
}

package front

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
)

// A slice from which each iteration drops a fixed number of leading elements, as
// in b = b[4:], is carried as its length. The rest follows from that.

// remainder returns what is left of a slice outside the loop when it has some length.
func (t *translator) remainder(p place, length *ir.Value) value {
	whole := t.bindOuter(p)
	dropped := t.Op(ir.OpSub, whole[refLen], length)
	offset := t.OpImm(ir.OpMul, dropped, t.size(t.element(p.typ)))
	return value{whole[refBase], offset, t.True(), length, t.Op(ir.OpSub, whole[refCap], dropped)}
}

// carrySlice makes a param of a slice's length.
func (t *translator) carrySlice(loop *ir.Value, p place) {
	for i, leaf := range t.remainder(p, t.Carry(loop, t.bindOuter(p)[refLen])) {
		t.set(leafKey{p.variable, p.path, i}, leaf)
	}
}

// isCarried reports whether the loop carries a variable, or part of one, from outside it.
func (t *translator) isCarried(p place) bool {
	return t.get(t.slot(leafKey{p.variable, p.path, 0})) != nil
}

// nextLength returns the length that an iteration leaves to a carried slice, whose param is given.
// With a fixed step the guard proves every slicing, so no lane goes on from one that failed.
func (t *translator) nextLength(p place, param *ir.Value) *ir.Value {
	left, polys := t.read(p), analysis.Polys{}
	fits := slices.EqualFunc(left, t.remainder(p, left[refLen]), func(got, want *ir.Value) bool {
		return got.Kind() == ir.Bool || len(polys.Of(got).Sub(polys.Of(want))) == 0
	})
	if !fits || !polys.Of(left[refLen]).Sub(polys.Of(param)).Outside(param.Block.Owner) {
		diag.Refuse(left[refLen].Pos, "the loop assigns %s, other than by dropping a fixed number of leading "+
			"elements; index from a fixed slice instead", p.expr)
	}
	return left[refLen]
}

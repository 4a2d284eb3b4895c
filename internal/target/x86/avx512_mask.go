package x86

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// A mask register has a bit for each lane. The bits above those are arbitrary,
// so each instruction on masks is taken at the width of its lanes.

var (
	maskLogic   = ir.UnitLogic.Takes(1, 1)
	maskShuffle = ir.UnitShuffle.Takes(1, 3) // also comparisons, which share the port
	maskTemp    = ir.Type{Kind: ir.M64, Lanes: 1}
)

// maskWidth returns the ending of an instruction on the masks of lanes of a kind.
func maskWidth(k ir.Kind) string { return suffix(ir.Signed(8 / k.Size())) }

func selectMask(v *ir.Value) machine.Rule {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	logic := func(e machine.Emitter, name string, a, b *ir.Value) *ir.Value {
		return e.Inst(plain(maskLogic, name+maskWidth(v.Kind())+" k0, k1, kd"), 0, a, b)
	}
	comparesHere := func(m *ir.Value) bool { return m.Op.Compares() && !m.Args[0].Kind().IsMask() && m.Block == v.Block }
	return func(e machine.Emitter) *ir.Value {
		switch {
		case v.Op == ir.OpBitcast:
			return signs(e, x)
		case comparesHere(v):
			return compareLanes(e, v, false)
		case v.Op == ir.OpNot && comparesHere(x):
			return compareLanes(e, x, true)
		case (v.Op == ir.OpAnd || v.Op == ir.OpAndNot) && comparesHere(y):
			return compareLanes(e, y, v.Op == ir.OpAndNot, e.Of(x))
		case v.Op == ir.OpAnd && comparesHere(x):
			return compareLanes(e, x, false, e.Of(y))
		case v.Op == ir.OpNot:
			return e.Inst(plain(maskLogic, "KNOT"+maskWidth(v.Kind())+" k0, kd"), 0, e.Of(x))
		case v.Op == ir.OpSelect:
			return logic(e, "KOR", logic(e, "KAND", e.Arg(1), e.Of(x)), logic(e, "KANDN", e.Arg(2), e.Of(x)))
		}
		name := map[ir.Op]string{ir.OpAnd: "KAND", ir.OpOr: "KOR", ir.OpXor: "KXOR", ir.OpAndNot: "KANDN", ir.OpEq: "KXNOR"}[v.Op]
		return logic(e, name, e.Of(x), e.Of(y))
	}
}

// compareLanes makes the mask of a comparison or its opposite, within a governing mask if given one.
func compareLanes(e machine.Emitter, c *ir.Value, negated bool, within ...*ir.Value) *ir.Value {
	k, args := c.Args[0].Kind(), c.Args
	name, imm := "VCMP"+suffix(k)+" $,", predicates[c.Op]
	if negated {
		imm = negatedPredicates[c.Op]
	}
	switch {
	case k.IsFloat():
	case c.Op == ir.OpEq && args[0].Op == ir.OpAnd && args[1].Is(0):
		name, args = map[bool]string{false: "VPTESTNM", true: "VPTESTM"}[negated]+suffix(k), args[0].Args
	default:
		// The predicates for integers are the first eight of those for floats.
		name, imm = sign(k, "VPCMP", "VPCMPU")+suffix(k)+" $,", imm&7
	}
	text := name + " v1, v0, " + strings.Repeat("k2, ", len(within)) + "kd"
	return e.Inst(reading(maskShuffle, text, 1), imm, append(e.OfAll(args), within...)...)
}

// signs returns the mask of integers that are each zero or all ones.
func signs(e machine.Emitter, x *ir.Value) *ir.Value {
	size, fromInteger := e.V.Kind().Size(), plain(maskShuffle, "KMOVQ q0, kd")
	switch mask := followMask(e, x, size); {
	case mask != nil:
		return mask
	case x.Kind().Size() != size:
	case x.Op == ir.OpVector:
		var bits int64
		for lane, c := range x.Data {
			bits |= c & 1 << lane
		}
		return e.Inst(fromInteger, 0, e.Int(bits))
	case x.Op == ir.OpSplat && x.Args[0].Type.Lanes == 0 && x.Args[0].Kind().IsSigned():
		return e.Inst(fromInteger, 0, e.Of(x.Args[0]))
	}
	return e.Inst(plain(maskShuffle, "VPMOV"+suffix(ir.Signed(size))+"2M v0, kd"), 0, e.Of(x))
}

// spread is the instruction that makes integers of a mask.
func spread(size int) *ir.Inst { return plain(logic, "VPMOVM2"+suffix(ir.Signed(size))+" k0, vd") }

// resized is a rule for widening or packing that, given masks, leaves the work to mask registers.
func resized(otherwise machine.Rule) machine.Rule {
	return func(e machine.Emitter) *ir.Value {
		if mask := followMask(e, e.V, e.V.Kind().Size()); mask != nil {
			return e.Inst(spread(e.V.Kind().Size()), 0, mask)
		}
		return otherwise(e)
	}
}

// followMask returns x as a mask for lanes of some size, or nil unless x is made
// from masks alone. Lowering resizes masks as integers.
func followMask(e machine.Emitter, x *ir.Value, size int) *ir.Value {
	t := x.Type.With(ir.Mask(size))
	switch {
	case x.Kind().Size() != size || x.Kind().IsFloat():
	case x.Kind().IsMask():
		return e.Of(x)
	case x.Op == ir.OpBitcast:
		return followMask(e, x.Args[0], size)
	case x.Op == ir.OpWiden && x.Args[0].Kind().IsSigned():
		return followMask(e, x.Args[0], x.Args[0].Kind().Size())
	case x.Op == ir.OpPart:
		if all := followMask(e, x.Args[0], size); all != nil {
			return e.Typed(t, plain(maskShuffle, "KSHIFTR"+maskWidth(t.Kind)+" $, k0, kd"), x.Imm/int64(size), all)
		}
	case x.Op == ir.OpPack || x.Op == ir.OpPackSat && x.Kind().IsSigned():
		if low, high := followMask(e, x.Args[0], 2*size), followMask(e, x.Args[1], 2*size); low != nil && high != nil {
			return e.Typed(t, plain(maskShuffle, "KUNPCK"+maskWidth(ir.Mask(2*size))+maskWidth(t.Kind)+" k0, k1, kd"), 0, low, high)
		}
	}
	return nil
}

// anyLane tests a mask register, or the union of two.
func anyLane(e machine.Emitter, mask *ir.Value) comparison {
	both := []*ir.Value{mask, mask}
	if mask.Op == ir.OpOr {
		both = mask.Args
	}
	return comparison{text: "KORTEST" + maskWidth(mask.Kind()) + " k0, k1", code: "NE", args: e.OfAll(both)}
}

// selectMasked makes numbers from a mask, or chooses between numbers by one.
func selectMasked(v *ir.Value) machine.Rule {
	lane := ir.Signed(v.Args[0].Kind().Size())
	if v.Op == ir.OpBitcast {
		return direct(spread(lane.Size()), 0)
	}
	yes, no := v.Args[1], v.Args[2]
	return func(e machine.Emitter) *ir.Value {
		if no.Is(0) {
			return e.Inst(zeroing(lane), 0, e.Arg(0), e.Arg(1))
		}
		if inst := update(yes); inst != nil && yes.Block == v.Block && slices.Contains(yes.Args, no) {
			return e.Inst(inst, 0, e.Of(yes.Args[0]), e.Of(yes.Args[1]), e.Arg(0), e.Of(no))
		}
		if inst, cond := update(no), v.Args[0]; inst != nil && no.Block == v.Block && slices.Contains(no.Args, yes) && cond.Op.Compares() {
			opposite := e
			opposite.V = &ir.Value{Op: ir.OpNot, Type: cond.Type, Args: v.Args[:1], Block: v.Block}
			return e.Inst(inst, 0, e.Of(no.Args[0]), e.Of(no.Args[1]), selectAVX512(opposite.V)(opposite), e.Of(yes))
		}
		return e.Inst(reading(logic, "VPBLENDM"+suffix(lane)+" v1, v2, k0, vd", 1), 0, e.OfAll(v.Args)...)
	}
}

// update returns the instruction that computes v only in the lanes of argument 2,
// and keeps argument 3 in the others. It is nil unless v is as cheap as a blend.
func update(v *ir.Value) *ir.Inst {
	if !slices.Contains([]ir.Op{ir.OpAdd, ir.OpSub, ir.OpMin, ir.OpMax, ir.OpLesser, ir.OpGreater}, v.Op) && (v.Op != ir.OpMul || !v.Kind().IsFloat()) {
		return nil
	}
	whole := intInst(v.Op, v.Kind())
	if v.Kind().IsFloat() {
		whole = floatInst(v.Op, v.Kind())
	}
	if whole == nil {
		return nil
	}
	name, _, _ := strings.Cut(whole.Forms[0].Text, " ")
	return define(whole.Cost, []ir.Form{{Text: fmt.Sprint(name, " v1, v0, k2, vd"), Tied: 3, Mem: 1}})
}

// selectCount adds one in the lanes of a mask, which lowering writes as taking away all ones.
func selectCount(v *ir.Value) machine.Rule {
	ones := v.Args[len(v.Args)-1]
	if ones.Op != ir.OpBitcast || ones.Args[0].Kind() != ir.Mask(v.Kind().Size()) {
		return nil
	}
	return func(e machine.Emitter) *ir.Value {
		if v.Op == ir.OpNeg {
			return e.Inst(zeroing(v.Kind()), 0, e.Of(ones.Args[0]), e.Const(v.Type, 1))
		}
		return e.Inst(update(v), 0, e.Arg(0), e.Const(v.Type, -1), e.Of(ones.Args[0]), e.Arg(0))
	}
}

// zeroing keeps the lanes of argument 1 that argument 0 chooses.
func zeroing(k ir.Kind) *ir.Inst { return reading(logic, maskedMove(k)+".Z v1, k0, vd", 1) }

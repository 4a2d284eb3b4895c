package x86

import (
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// maskRows has the operations that make or use a mask register of AVX-512. That has a bit for each
// lane. The bits above those are arbitrary, so each instruction is taken at the width of its lanes.
var maskRows = machine.Table{
	{Op: ir.OpEq, From: ints | floats, Emit: compareIntoMask},
	{Op: ir.OpLt, From: ints | floats, Emit: compareIntoMask},
	{Op: ir.OpLe, From: floats, Emit: compareIntoMask},
	{Op: ir.OpNot, If: comparesAt(0), Emit: compareIntoMask},
	{Op: ir.OpAnd, If: comparesAt(1), Emit: compareWithin(1)},
	{Op: ir.OpAnd, If: comparesAt(0), Emit: compareWithin(0)},
	{Op: ir.OpAndNot, If: comparesAt(1), Emit: compareWithin(1)},

	{Op: ir.OpNot, From: masks, Cost: logic, Text: "KNOT{K} k0, kd"},
	{Op: ir.OpAnd, From: masks, Cost: logic, Text: maskAnd},
	{Op: ir.OpOr, From: masks, Cost: logic, Text: maskOr},
	{Op: ir.OpXor, From: masks, Cost: logic, Text: "KXOR{K} k0, k1, kd"},
	{Op: ir.OpAndNot, From: masks, Cost: logic, Text: maskAndNot},
	{Op: ir.OpSelect, From: masks, Emit: chooseMasks},

	{Op: ir.OpBitcast, To: masks, Emit: maskOfSigns},
	{Op: ir.OpBitcast, From: masks, Cost: logic, Text: "VPMOVM2{I} k0, vd"},
	{Op: ir.OpMaskBits, From: 1 << ir.M8, Cost: ir.UnitLogic.Takes(1, 3), Text: "KMOVQ k0, qd"},
	{Op: ir.OpMaskBits, Cost: ir.UnitLogic.Takes(1, 3), Text: "KMOV{K} k0, ld"},
	{Op: ir.OpFirstLanes, Emit: firstLanes},

	{Op: ir.OpSelect, If: machine.ZeroAt("2"), Cost: logic, Text: zeroMasked, Args: "0 1"},
	{Op: ir.OpSelect, If: updatesAt(1), Emit: mergeMasked(1)},
	{Op: ir.OpSelect, If: updatesAt(2), Emit: mergeMasked(2)},
	{Op: ir.OpSelect, Cost: logic, Text: "VPBLENDM{I} v1?, v2, k0, vd"},
	// Lowering adds one in the lanes of a mask by taking away all ones.
	{Op: ir.OpNeg, From: ints, If: takesMask, Cost: logic, Text: zeroMasked, Args: "0.0 =1"},
	{Op: ir.OpSub, From: ints, If: takesMask, Cost: logic, Text: "VPSUB{T} v1?, v0, k2, vd=3", Args: "0 =-1 1.0 0"},
}

const (
	maskAnd    = "KAND{K} k0, k1, kd"
	maskOr     = "KOR{K} k0, k1, kd"
	maskAndNot = "KANDN{K} k0, k1, kd"
	zeroMasked = "VMOVDQU{bits}.Z v1?, k0, vd"
)

// comparesAt returns the condition that an argument is a comparison, and is made as often as the value.
func comparesAt(i int) func(*ir.Value) bool {
	return func(v *ir.Value) bool { return v.Args[i].Op.Compares() && v.Args[i].Block == v.Block }
}

func compareIntoMask(e machine.Emitter) *ir.Value {
	if e.V.Op == ir.OpNot {
		return compareLanes(e, e.V.Args[0], true)
	}
	return compareLanes(e, e.V, false)
}

// compareWithin makes the comparison that is argument i under the mask that is the other.
func compareWithin(i int) func(machine.Emitter) *ir.Value {
	return func(e machine.Emitter) *ir.Value {
		return compareLanes(e, e.V.Args[i], e.V.Op == ir.OpAndNot, e.Arg(1-i))
	}
}

// compareLanes makes the mask of a comparison or its opposite, within a governing mask if given one.
func compareLanes(e machine.Emitter, c *ir.Value, negated bool, within ...*ir.Value) *ir.Value {
	args, name, imm := c.Args, "VCMP{T} $,", predicate(c.Op, negated)
	switch {
	case args[0].Kind().IsFloat():
	case c.Op == ir.OpEq && args[0].Op == ir.OpAnd && args[1].Is(0):
		name, args = []string{"VPTESTNM{T}", "VPTESTM{T}"}[ir.Truth(negated)], args[0].Args
	default:
		// The predicates for integers are the first eight of those for floats.
		name, imm = "VPCMP{|U}{T} $,", imm&7
	}
	text := spell(name, c) + " v1?, v0, " + strings.Repeat("k2, ", len(within)) + "kd"
	return e.Inst(inst(maskShuffle, text), imm, append(e.OfAll(args), within...)...)
}

func chooseMasks(e machine.Emitter) *ir.Value {
	yes, no := emit(e, logic, maskAnd, 0, e.Arg(1), e.Arg(0)), emit(e, logic, maskAndNot, 0, e.Arg(2), e.Arg(0))
	return emit(e, logic, maskOr, 0, yes, no)
}

func maskOfBits(e machine.Emitter, bits *ir.Value) *ir.Value {
	return emit(e, maskShuffle, "KMOVQ q0, kd", 0, bits)
}

func firstLanes(e machine.Emitter) *ir.Value {
	return maskOfBits(e, e.Typed(ir.Scalar(ir.I64), inst(scalar, "BZHIQ q1, q0, qd"), 0, e.Int(-1), e.Arg(0)))
}

// maskOfSigns returns the mask of integers that are each zero or all ones.
func maskOfSigns(e machine.Emitter) *ir.Value {
	x, size := e.V.Args[0], e.V.Kind().Size()
	switch mask := followMask(e, x, size); {
	case mask != nil:
		return mask
	case x.Kind().Size() != size:
	case x.Op == ir.OpVector:
		var bits int64
		for lane, c := range x.Data {
			bits |= c & 1 << lane
		}
		return maskOfBits(e, e.Int(bits))
	case x.Op == ir.OpSplat && machine.FromInteger(x) && x.Args[0].Kind().IsSigned():
		return maskOfBits(e, e.Of(x.Args[0]))
	}
	return emit(e, maskShuffle, "VPMOV{R}2M v0, kd", 0, e.Of(x))
}

// resizeMask leaves a widening or a pack to mask registers, or returns nil if it is not one of masks.
func resizeMask(e machine.Emitter) *ir.Value {
	if mask := followMask(e, e.V, e.V.Kind().Size()); mask != nil {
		return emit(e, logic, "VPMOVM2{R} k0, vd", 0, mask)
	}
	return nil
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
			return e.Typed(t, inst(maskShuffle, "KSHIFTR"+maskSuffix(t.Kind)+" $, k0, kd"), x.Imm/int64(size), all)
		}
	case x.Op == ir.OpPack || x.Op == ir.OpPackSat && x.Kind().IsSigned():
		if low, high := followMask(e, x.Args[0], 2*size), followMask(e, x.Args[1], 2*size); low != nil && high != nil {
			name := "KUNPCK" + maskSuffix(ir.Mask(2*size)) + maskSuffix(t.Kind)
			return e.Typed(t, inst(maskShuffle, name+" k0, k1, kd"), 0, low, high)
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
	return comparison{"KORTEST" + maskSuffix(mask.Kind()) + " k0, k1", "NE", 0, e.OfAll(both)}
}

func takesMask(v *ir.Value) bool {
	ones := v.Args[len(v.Args)-1]
	return ones.Op == ir.OpBitcast && ones.Args[0].Kind() == ir.Mask(v.Kind().Size())
}

// mergeRow returns the row of an operation that is as cheap under a mask as a blend is, or nil.
func mergeRow(v *ir.Value) *machine.Row {
	isCheap := slices.Contains([]ir.Op{ir.OpAdd, ir.OpSub, ir.OpMin, ir.OpMax, ir.OpLesser, ir.OpGreater}, v.Op)
	for i := 0; (isCheap || v.Op == ir.OpMul && v.Kind().IsFloat()) && i < len(vectorRows); i++ {
		if row := vectorRows[i]; row.Op == v.Op && row.From.Admits(v.Kind()) {
			return row
		}
	}
	return nil
}

// updatesAt returns the condition that arm i of a select is a cheap operation on the other arm.
// The second arm needs the opposite mask, which only a comparison gives for nothing.
func updatesAt(i int) func(*ir.Value) bool {
	return func(v *ir.Value) bool {
		arm := v.Args[i]
		return arm.Block == v.Block && slices.Contains(arm.Args, v.Args[3-i]) && mergeRow(arm) != nil &&
			(i == 1 || v.Args[0].Op.Compares())
	}
}

// mergeMasked computes arm i of a select in its own lanes, and keeps the other arm in the rest.
func mergeMasked(i int) func(machine.Emitter) *ir.Value {
	return func(e machine.Emitter) *ir.Value {
		arm, mask := e.V.Args[i], e.Arg(0)
		if i == 2 {
			mask = e.Select(&ir.Value{Op: ir.OpNot, Type: e.V.Args[0].Type, Args: e.V.Args[:1], Block: e.V.Block})
		}
		row := mergeRow(arm)
		name, _, _ := strings.Cut(spell(row.Text, arm), " ")
		return emit(e, row.Cost, name+" v1?, v0, k2, vd=3", 0, append(e.OfAll(arm.Args), mask, e.Arg(3-i))...)
	}
}

package x86

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

const zmmBytes = 64

// lowIndex is the register kept for the indices of a gather or scatter that lie
// in registers 16 to 31, on which Bochs, and so the tests, would fault.
const lowIndex = 15

// AVX512 is amd64 with AVX-512 F, BW, CD, DQ and VL. Its costs are those of an
// Intel server core, which has two ports for whole vectors.
var AVX512 = avx512(selectAVX512)

// AVX512Ext adds VNNI, VPOPCNTDQ and VBMI2.
var AVX512Ext = avx512(func(v *ir.Value) machine.Rule {
	if rule := selectExtension(v); rule != nil {
		return rule
	}
	return selectAVX512(v)
})

func avx512(choose func(*ir.Value) machine.Rule) *machine.Target {
	var vectors []int
	for n := range 32 {
		if n != lowIndex {
			vectors = append(vectors, n)
		}
	}
	masks := []int{1, 2, 3, 4, 5, 6, 7} // K0 cannot govern an instruction
	return &machine.Target{
		VectorBytes:   zmmBytes,
		MaskedSize:    1,
		Registers:     [machine.NumClasses][]int{machine.Integer: integerRegisters, machine.Vector: vectors, machine.Predicate: masks},
		Streams:       true,
		Indexed:       true,
		FrameRegister: frameRegister,
		Select:        choose,
		Test:          test,
		Less:          AVX2.Less,
		Units: [ir.NumUnits]float64{ir.UnitScalar: 4, ir.UnitLogic: 2, ir.UnitAdd: 2, ir.UnitMul: 2, ir.UnitShuffle: 1.25,
			ir.UnitDivide: 0.4, ir.UnitLoad: 2, ir.UnitStore: 1},
		VectorRate: 2,
		IssueRate:  5,
	}
}

func selectAVX512(v *ir.Value) machine.Rule {
	switch {
	case v.Reads() || v.Writes():
		return selectMemory512(v)
	case !v.Op.Lanewise():
		return selectShuffle512(v)
	case v.Type.Lanes == 0:
		return selectScalar(v)
	case v.Kind().IsMask():
		return selectMask(v)
	case v.Args[0].Kind().IsMask():
		return selectMasked(v)
	}
	if rule := selectLanewise512(v); rule != nil {
		return rule
	}
	return selectLanewise(v)
}

// conversions holds those between lanes of one size that AVX2 lacks, by source
// kind. Unsigned sources are left to be expanded: Bochs, on which the tests
// rely, misrounds VCVTUQQ2PD when the top bit is set.
var conversions = map[ir.Kind]string{ir.I64: "VCVTQQ2PD", ir.F64: "VCVTTPD2QQ"}

// selectLanewise512 has the operations that AVX2 lacks, or needs more instructions for.
func selectLanewise512(v *ir.Value) machine.Rule {
	k, y := v.Args[0].Kind(), v.Args[len(v.Args)-1]
	s, size := suffix(k), k.Size()
	switch {
	case v.Op == ir.OpConvert && conversions[k] != "":
		return direct(unary(floatAdd, conversions[k]), 0)
	case !k.IsInt():
	case isBitwise(v):
		return selectLogic(v)
	case v.Op == ir.OpSub || v.Op == ir.OpNeg:
		return selectCount(v)
	case v.Op == ir.OpLeadingZeros && size >= 4:
		return direct(unary(multiply, "VPLZCNT"+s), 0)
	case v.Op == ir.OpTrailingZeros && size >= 4:
		return func(e machine.Emitter) *ir.Value {
			below := e.Inst(intInst(ir.OpAndNot, k), 0, e.Inst(intInst(ir.OpAdd, k), 0, e.Arg(0), e.Const(v.Type, -1)), e.Arg(0))
			return e.Inst(intInst(ir.OpSub, k), 0, e.Const(v.Type, k.Bits()), e.Inst(unary(multiply, "VPLZCNT"+s), 0, below))
		}
	case v.Op == ir.OpShl && size == 2 && y.Op != ir.OpConst:
		return direct(binary(shift, "VPSLLVW"), 0)
	case v.Op == ir.OpShr && size == 2 && y.Op != ir.OpConst:
		return direct(binary(shift, sign(k, "VPSRAVW", "VPSRLVW")), 0)
	case size < 8:
	case v.Op == ir.OpShr && k.IsSigned() && y.Op == ir.OpConst:
		return func(e machine.Emitter) *ir.Value { return e.Inst(plain(shift, "VPSRAQ $, v0, vd"), y.Imm, e.Arg(0)) }
	case v.Op == ir.OpShr && k.IsSigned():
		return direct(binary(shift, "VPSRAVQ"), 0)
	case v.Op == ir.OpMin:
		return direct(commutative(shuffle, sign(k, "VPMINSQ", "VPMINUQ")), 0)
	case v.Op == ir.OpMax:
		return direct(commutative(shuffle, sign(k, "VPMAXSQ", "VPMAXUQ")), 0)
	case v.Op == ir.OpAbs:
		return direct(unary(logic, "VPABSQ"), 0)
	case v.Op == ir.OpMul:
		return direct(commutative(ir.UnitMul.Takes(3, 15), "VPMULLQ"), 0)
	}
	return nil
}

// rotation returns the left shift of a rotation by a constant, or nil if v is none.
func rotation(v *ir.Value) *ir.Value {
	k := v.Kind()
	if v.Op != ir.OpOr || k.Size() < 4 || k.IsSigned() {
		return nil
	}
	for i, left := range v.Args {
		if right := v.Args[1-i]; left.Op == ir.OpShl && right.Op == ir.OpShr && left.Args[0] == right.Args[0] &&
			left.Args[1].Op == ir.OpConst && right.Args[1].Is(k.Bits()-left.Args[1].Imm) {
			return left
		}
	}
	return nil
}

func isBitwise(v *ir.Value) bool {
	return v.Op == ir.OpAnd || v.Op == ir.OpOr || v.Op == ir.OpXor || v.Op == ir.OpAndNot
}

// selectLogic makes one instruction of a rotation, or of two bitwise operations.
func selectLogic(v *ir.Value) machine.Rule {
	if left := rotation(v); left != nil {
		return func(e machine.Emitter) *ir.Value {
			return e.Inst(reading(shift, "VPROL"+suffix(v.Kind())+" $, v0, vd", 0), left.Args[1].Imm, e.Of(left.Args[0]))
		}
	}
	i := slices.IndexFunc(v.Args, func(arg *ir.Value) bool { return isBitwise(arg) && arg.Block == v.Block && rotation(arg) == nil })
	if i < 0 {
		return nil
	}
	return func(e machine.Emitter) *ir.Value {
		// The immediate is the result on the columns of a truth table.
		inner, columns := v.Args[i], []int64{0xaa, 0xaa}
		columns[i], _ = ir.Eval(inner, 0xf0, 0xcc)
		table, _ := ir.Eval(v, columns...)
		inst := define(logic, []ir.Form{{Text: "VPTERNLOGQ $, v2, v1, vd", Tied: 0, Mem: 2}})
		return e.Inst(inst, table&0xff, e.Of(inner.Args[0]), e.Of(inner.Args[1]), e.Arg(1-i))
	}
}

// selectExtension has the operations that VNNI, VPOPCNTDQ and VBMI2 do better.
func selectExtension(v *ir.Value) machine.Rule {
	switch k := v.Kind(); {
	case v.Type.Lanes == 0:
	case v.Op == ir.OpPopCount && k.Size() >= 4:
		return direct(unary(crossing, "VPOPCNT"+suffix(k)), 0)
	case v.Op == ir.OpCompress:
		return compress512
	case v.Op == ir.OpDotInto && v.Args[1].Kind() == ir.I16:
		return direct(dotProduct("VPDPWSSD"), 0)
	case v.Op == ir.OpDotInto:
		return dotBytes
	}
	return nil
}

func dotProduct(name string) *ir.Inst {
	return define(multiply, []ir.Form{{Text: name + " v2, v1, vd", Tied: 0, Mem: 2}})
}

// dotBytes multiplies unsigned bytes by signed ones. Where both have one sign,
// it moves one factor by 128, and takes away what that has added.
func dotBytes(e machine.Emitter) *ir.Value {
	dot := func(acc, unsigned, signed *ir.Value) *ir.Value {
		return e.Inst(dotProduct("VPDPBUSD"), 0, acc, unsigned, signed)
	}
	acc, x, y, t := e.Arg(0), e.Arg(1), e.Arg(2), e.V.Args[1].Type
	if t.Kind.IsSigned() {
		x, y = y, x
	}
	if t.Kind != e.V.Args[2].Kind() {
		return dot(acc, x, y)
	}
	bias, zero := e.Const(t, 0x80), e.Const(e.V.Type, 0)
	moved := func(v *ir.Value) *ir.Value { return e.Typed(t, intInst(ir.OpXor, t.Kind), 0, v, bias) }
	if t.Kind.IsSigned() {
		return e.Inst(intInst(ir.OpSub, ir.I32), 0, dot(acc, moved(x), y), dot(zero, bias, y))
	}
	return e.Inst(intInst(ir.OpSub, ir.I32), 0, dot(acc, x, moved(y)), dot(zero, x, bias))
}

// maskedMove returns the move that a mask governs by lanes of a kind.
func maskedMove(k ir.Kind) string { return fmt.Sprint("VMOVDQU", k.Bits()) }

func selectMemory512(v *ir.Value) machine.Rule {
	switch {
	case v.Op == ir.OpLoad && v.Args[2].Type.Lanes > 0:
		return access(plain(load, maskedMove(v.Kind())+maskedOperands(v, ".Z @, k0, vd"), loads), 2)
	case v.Op == ir.OpStore && v.Args[2].Type.Lanes > 0:
		return access(plain(store, maskedMove(v.Args[3].Kind())+maskedOperands(v, " v1, k0, @"), stores), 2, 3)
	case v.Op == ir.OpLoad && v.Imm == zmmBytes && !v.Aligned:
		return access(plain(load, "VMOVDQU @, vd", whole))
	case v.Op == ir.OpLoad && v.Imm >= 32:
		return access(plain(load, wholeMove(v)+" @, "+widthOf(int(v.Imm))+"d", loads))
	case v.Op == ir.OpStore && v.Imm >= 32:
		return access(plain(store, wholeMove(v)+" "+widthOf(int(v.Imm))+"0, @", stores), 3)
	case v.Op == ir.OpGather || v.Op == ir.OpScatter:
		return selectIndexed(v)
	}
	return selectMemory(v)
}

// widthOf returns the operand width that holds some bytes of a 64-byte vector.
func widthOf(bytes int) string { return []string{"x", "y", "v"}[bytes/32] }

// selectIndexed gathers or scatters under a copy of the mask, which the instruction clears.
func selectIndexed(v *ir.Value) machine.Rule {
	element, index := v.Kind().Size(), v.Args[3].Kind().Size()
	if v.Writes() {
		element = v.Args[4].Kind().Size()
	}
	if element < 4 {
		return nil
	}
	lanes := zmmBytes / max(element, index)
	fill := strings.NewReplacer("{sizes}", suffix(ir.Signed(index))+suffix(ir.Signed(element)), "{index}", widthOf(lanes*index), "{data}", widthOf(lanes*element))
	inst := plain(ir.UnitLoad.Takes(1.25*float64(lanes), 26), fill.Replace("KMOVW k0, kt; VPXOR xd, xd, xd; VPGATHER{sizes} @{index}, kt, {data}d"), loads, early, needs(maskTemp))
	if v.Writes() {
		inst = plain(store.Times(float64(lanes)), fill.Replace("KMOVW k0, kt; VPSCATTER{sizes} {data}2, kt, @{index}"), stores, needs(maskTemp))
	}
	return func(e machine.Emitter) *ir.Value {
		return e.Make(ir.Value{Op: ir.OpInst, Type: v.Type, Inst: inst, Imm: v.Imm, Access: v.Access, Args: append(e.OfAll(v.Args[2:]), e.Arg(0))})
	}
}

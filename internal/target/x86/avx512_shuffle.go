package x86

import (
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// selectShuffle512 has the operations that cross segments. Those within
// segments are as in AVX2, but for blends, which take a mask.
func selectShuffle512(v *ir.Value) machine.Rule {
	k, from := v.Kind(), v.Args[0].Kind()
	switch v.Op {
	case ir.OpExtract, ir.OpAny, ir.OpShuffle, ir.OpLookup, ir.OpUnzip, ir.OpZip, ir.OpMulLow, ir.OpMulLowSigned, ir.OpSumLanes, ir.OpDotInto:
		return selectShuffle(v)
	case ir.OpSplat:
		return selectSplat512(v)
	case ir.OpMaskBits:
		return direct(plain(ir.UnitLogic.Takes(1, 3), "KMOV"+maskWidth(from)+map[bool]string{false: " k0, ld", true: " k0, qd"}[from.Size() == 1]), 0)
	case ir.OpPart:
		switch {
		case v.Imm < 16:
			return selectShuffle(v)
		case v.Imm == 32:
			return direct(plain(crossing, "VEXTRACTI64X4 $1, v0, yd"), 0)
		}
		return func(e machine.Emitter) *ir.Value { return slideWords(e, e.Arg(0), e.Arg(0), v.Imm) }
	case ir.OpJoin:
		return direct(plain(crossing, "VINSERTI64X4 $1, y1, v0, vd"), 0)
	case ir.OpSlide:
		return slide512
	case ir.OpReverse:
		return func(e machine.Emitter) *ir.Value {
			return permute(e, e.Arg(0), k.Size(), func(lane int64) int64 { return int64(v.Type.Lanes) - 1 - lane })
		}
	case ir.OpWiden:
		return resized(direct(plain(crossing, widening(from, k)+" "+widthOf(v.Type.Lanes*from.Size())+"0, vd"), 0))
	case ir.OpNarrow:
		return direct(plain(ir.UnitAdd.Takes(2, 7), map[ir.Kind]string{ir.F32: "VCVTPD2PS", ir.I32: "VCVTTPD2DQ"}[k]+" v0, yd"), 0)
	case ir.OpPack:
		if from.Size() == 8 {
			return resized(permuteTwo(func(lane int64) int64 { return 2 * lane }))
		}
	case ir.OpPermute:
		if k.Size() > 1 {
			return permuteTwo(func(lane int64) int64 { return v.Data[lane] })
		}
	case ir.OpPackSat:
		return resized(func(e machine.Emitter) *ir.Value {
			return permute(e, pack(e, from, k, e.Arg(0), e.Arg(1)), 8, func(lane int64) int64 { return lane%4*2 + lane/4 })
		})
	case ir.OpFirstLanes:
		return func(e machine.Emitter) *ir.Value {
			bits := e.Typed(integerTemp, plain(scalar, "BZHIQ q1, q0, qd"), 0, e.Int(-1), e.Arg(0))
			return e.Inst(plain(maskShuffle, "KMOVQ q0, kd"), 0, bits)
		}
	case ir.OpCompress:
		if k.Size() >= 4 {
			return compress512
		}
	}
	return nil
}

// permute gives each lane of some size the one that source names. Bytes can
// move only by segments, and then in the same way within each.
func permute(e machine.Emitter, x *ir.Value, size int, source func(lane int64) int64) *ir.Value {
	if size > 1 {
		t := ir.Type{Kind: ir.Signed(size), Lanes: zmmBytes / size}
		return e.Inst(reading(crossing, "VPERM"+suffix(t.Kind)+" v0, v1, vd", 0), 0, x, e.Vector(t, source))
	}
	var order int64
	for segment := range int64(4) {
		order |= source(16*segment) / 16 << (2 * segment)
	}
	within := e.Inst(shuffleBytes(), 0, x, bytePattern(e, func(i int64) int64 { return source(i) % 16 }))
	return e.Inst(plain(crossing, "VSHUFI64X2 $, v0, v0, vd"), order, within)
}

// permuteTwo gives each lane the one of the two arguments, taken as one vector, that source names.
func permuteTwo(source func(lane int64) int64) machine.Rule {
	return func(e machine.Emitter) *ir.Value {
		t := e.V.Type.With(ir.Signed(e.V.Kind().Size()))
		inst := define(ir.UnitShuffle.Takes(1.25, 3), []ir.Form{
			{Text: "VPERMT2" + suffix(t.Kind) + " v1, v2, vd", Tied: 0, Mem: 1}, {Text: "VPERMI2" + suffix(t.Kind) + " v1, v0, vd", Tied: 2, Mem: 1}})
		return e.Inst(inst, 0, e.Arg(0), e.Arg(1), e.Vector(t, source))
	}
}

func selectSplat512(v *ir.Value) machine.Rule {
	size := v.Kind().Size()
	switch {
	case v.Args[0].Type.Lanes == 0:
		return direct(plain(crossing, "VPBROADCAST"+suffix(ir.Signed(size))+map[bool]string{false: " l0, vd", true: " q0, vd"}[size == 8]), 0)
	case v.Imm == 0:
		return selectSplat(v)
	}
	return func(e machine.Emitter) *ir.Value {
		return permute(e, e.Arg(0), size, func(int64) int64 { return v.Imm })
	}
}

// slideWords slides by a multiple of four bytes.
func slideWords(e machine.Emitter, x, y *ir.Value, by int64) *ir.Value {
	switch by {
	case 0:
		return x
	case zmmBytes:
		return y
	}
	return e.Inst(reading(crossing, "VALIGND $, v0, v1, vd", 0), by/4, x, y)
}

func slide512(e machine.Emitter) *ir.Value {
	x, y, by := e.Arg(0), e.Arg(1), e.V.Imm
	if by%4 == 0 {
		return slideWords(e, x, y, by)
	}
	return e.Inst(reading(shuffle, "VPALIGNR $, v0, v1, vd", 0), by%16, slideWords(e, x, y, by&^15), slideWords(e, x, y, by&^15+16))
}

// compress512 compresses in place, so the result waits for no other register.
// The form that stores is far slower on Zen 4.
func compress512(e machine.Emitter) *ir.Value {
	return e.Inst(updating(maskShuffle.Times(2), "VPCOMPRESS"+suffix(ir.Signed(e.V.Kind().Size()))+" vd, k1, vd", 0), 0, e.Arg(0), e.Arg(1))
}

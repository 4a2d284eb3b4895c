package x86

import (
	"math/bits"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

func permuteQuads() *ir.Inst { return reading(crossing, "VPERMQ $, v0, vd", 0) }
func shuffleBytes() *ir.Inst { return binary(shuffle, "VPSHUFB") }
func permuteWords() *ir.Inst { return reading(crossing, "VPERMD v0, v1, vd", 0) }

func bytePattern(e machine.Emitter, source func(i int64) int64) *ir.Value {
	return e.Vector(ir.Type{Kind: ir.I8, Lanes: e.V.Type.Bytes()}, func(i int64) int64 { return source(i % 16) })
}

func selectShuffle(v *ir.Value) machine.Rule {
	k, from := v.Kind(), v.Args[0].Kind()
	switch v.Op {
	case ir.OpSplat:
		return selectSplat(v)
	case ir.OpExtract:
		return func(e machine.Emitter) *ir.Value {
			return extend(e, e.Inst(plain(crossing, "VMOVQ x0, qd"), 0, e.Arg(0)))
		}
	case ir.OpAny:
		return setFlag
	case ir.OpMaskBits:
		if from.Size() == 2 {
			return func(e machine.Emitter) *ir.Value {
				packed := e.Typed(v.Args[0].Type, plain(crossing, "VEXTRACTI128 $1, y0, xt; VPACKSSWB xt, x0, xd", needs(vectorTemp)), 0, e.Arg(0))
				return e.Inst(plain(crossing, "VPMOVMSKB x0, ld"), 0, packed)
			}
		}
		return direct(plain(crossing, map[int]string{1: "VPMOVMSKB", 4: "VMOVMSKPS", 8: "VMOVMSKPD"}[from.Size()]+" v0, ld"), 0)
	case ir.OpPart:
		if v.Imm == 16 {
			return direct(plain(crossing, "VEXTRACTI128 $1, y0, xd"), 0)
		}
		return direct(plain(shuffle, "VPSRLDQ $, x0, xd"), v.Imm)
	case ir.OpJoin:
		return join
	case ir.OpSlide:
		return slide
	case ir.OpReverse:
		return reverse
	case ir.OpWiden:
		return direct(plain(crossing, widening(from, k)+" x0, vd"), 0)
	case ir.OpNarrow:
		return direct(reading(ir.UnitAdd.Takes(2, 6), map[ir.Kind]string{ir.F32: "VCVTPD2PSY", ir.I32: "VCVTTPD2DQY"}[k]+" y0, xd", 0), 0)
	case ir.OpPack, ir.OpPackSat:
		if v.Op == ir.OpPack && from.Size() < 8 {
			return nil
		}
		return packInOrder
	case ir.OpShuffle:
		return shuffleWithin
	case ir.OpLookup:
		return direct(shuffleBytes(), 0)
	case ir.OpBlend:
		return selectBlend(v)
	case ir.OpUnzip:
		return unzip
	case ir.OpZip:
		name := "VPUNPCK" + []string{"L", "H"}[v.Imm] + map[int]string{1: "BW", 2: "WD", 4: "DQ", 8: "QDQ"}[k.Size()]
		return direct(binary(shuffle, name), 0)
	case ir.OpMulLow:
		return direct(commutative(multiply, "VPMULUDQ"), 0)
	case ir.OpMulLowSigned:
		return direct(commutative(multiply, "VPMULDQ"), 0)
	case ir.OpSumLanes:
		return selectSumLanes(v)
	case ir.OpDotInto:
		if v.Args[1].Kind() != ir.I16 {
			return nil
		}
		return func(e machine.Emitter) *ir.Value {
			products := e.Inst(commutative(multiply, "VPMADDWD"), 0, e.Arg(1), e.Arg(2))
			if v.Args[0].Is(0) {
				return products
			}
			return e.Inst(intInst(ir.OpAdd, k), 0, e.Arg(0), products)
		}
	case ir.OpCompress:
		if k.Size() >= 4 {
			return compress
		}
	}
	return nil
}

// widening returns the instruction that converts lanes to a wider kind.
func widening(from, to ir.Kind) string {
	switch {
	case from == ir.F32:
		return "VCVTPS2PD"
	case to == ir.F64:
		return "VCVTDQ2PD"
	}
	return sign(from, "VPMOVSX", "VPMOVZX") + suffix(from) + suffix(to)
}

func selectSplat(v *ir.Value) machine.Rule {
	size := v.Kind().Size()
	broadcast := "VPBROADCAST" + suffix(ir.Signed(size))
	switch {
	case v.Args[0].Type.Lanes == 0:
		return direct(plain(crossing.Times(1.5), "VMOVQ q0, xd; "+broadcast+" xd, vd"), 0)
	case v.Imm == 0:
		return direct(plain(crossing, broadcast+" x0, vd"), 0)
	case size == 8:
		return direct(permuteQuads(), v.Imm*0b01_01_01_01)
	}
	return func(e machine.Emitter) *ir.Value {
		first := v.Imm * int64(size)
		within := e.Inst(shuffleBytes(), 0, e.Arg(0), bytePattern(e, func(i int64) int64 { return first%16 + i%int64(size) }))
		return e.Inst(plain(crossing, "VPERM2I128 $, y0, y0, yd"), first/16*0x11, within)
	}
}

// join takes an upper segment straight from its register.
func join(e machine.Emitter) *ir.Value {
	var upper [2]int64
	args := slices.Clone(e.V.Args)
	for i, arg := range args {
		if arg.Op == ir.OpPart && arg.Imm == 16 {
			args[i], upper[i] = arg.Args[0], 1
		}
	}
	switch upper {
	case [2]int64{0, 0}:
		return e.Inst(plain(shuffle, "VINSERTI128 $1, x1, y0, yd"), 0, e.OfAll(args)...)
	case [2]int64{0, 1}:
		return e.Inst(reading(logic, "VPBLENDD $, v1, v0, vd", 1), 0xf0, e.OfAll(args)...)
	}
	return e.Inst(reading(ir.UnitShuffle.Takes(1, 3), "VPERM2I128 $, v1, v0, vd", 1), upper[0]|(2+upper[1])<<4, e.OfAll(args)...)
}

func slide(e machine.Emitter) *ir.Value {
	x, y, by := e.Arg(0), e.Arg(1), e.V.Imm
	middle := e.Inst(reading(crossing, "VPERM2I128 $, v1, v0, vd", 1), 0x21, x, y)
	switch {
	case by == 16:
		return middle
	case by < 16:
		y = middle
	default:
		x = middle
	}
	return e.Inst(reading(shuffle, "VPALIGNR $, v0, v1, vd", 0), by%16, x, y)
}

func reverse(e machine.Emitter) *ir.Value {
	size := int64(e.V.Kind().Size())
	if size == 8 {
		return e.Inst(permuteQuads(), 0b00_01_10_11, e.Arg(0))
	}
	within := e.Inst(shuffleBytes(), 0, e.Arg(0), bytePattern(e, func(i int64) int64 { return i ^ (16 - size) }))
	return e.Inst(plain(crossing, "VPERM2I128 $, y0, y0, yd"), 0x01, within)
}

// shuffleWithin uses an immediate where whole 32-bit lanes move, which spares a constant.
func shuffleWithin(e machine.Emitter) *ir.Value {
	var order int64
	for i, source := range e.V.Data {
		if source < 0 || source != e.V.Data[i&^3]+int64(i%4) || source%4 != int64(i%4) {
			return e.Inst(shuffleBytes(), 0, e.Arg(0), bytePattern(e, func(i int64) int64 { return e.V.Data[i] }))
		}
		order |= source / 4 << (i / 4 * 2)
	}
	return e.Inst(reading(shuffle, "VPSHUFD $, v0, vd", 0), order, e.Arg(0))
}

func selectBlend(v *ir.Value) machine.Rule {
	size, name, unit := v.Kind().Size(), "VPBLENDD", 4
	switch size {
	case 1:
		return nil
	case 2:
		name, unit = "VPBLENDW", 2
	}
	var taken int64
	for bit := range 8 {
		taken |= v.Data[bit*unit/size%len(v.Data)] << bit
	}
	return direct(reading(logic, name+" $, v1, v0, vd", 1), taken)
}

func unzip(e machine.Emitter) *ir.Value {
	size, odd := e.V.Kind().Size(), e.V.Imm
	switch size {
	case 8:
		return e.Inst(binary(shuffle, []string{"VPUNPCKLQDQ", "VPUNPCKHQDQ"}[odd]), 0, e.Arg(0), e.Arg(1))
	case 4:
		return e.Inst(reading(shuffle, "VSHUFPS $, v1, v0, vd", 1), 0b10_00_10_00+odd*0b01_01_01_01, e.Arg(0), e.Arg(1))
	}
	// Each argument is first sorted into even lanes and odd, which serves both results.
	sorted := func(x *ir.Value) *ir.Value {
		n := int64(size)
		return e.Inst(shuffleBytes(), 0, x, bytePattern(e, func(i int64) int64 { return i%8/n*2*n + i/8*n + i%n }))
	}
	return e.Inst(binary(shuffle, []string{"VPUNPCKLQDQ", "VPUNPCKHQDQ"}[odd]), 0, sorted(e.Arg(0)), sorted(e.Arg(1)))
}

func selectSumLanes(v *ir.Value) machine.Rule {
	x := v.Args[0]
	with := func(inst *ir.Inst, c int64, constantFirst bool) machine.Rule {
		return func(e machine.Emitter) *ir.Value {
			args := []*ir.Value{e.Arg(0), e.Const(x.Type, c)}
			if constantFirst {
				slices.Reverse(args)
			}
			return e.Inst(inst, 0, args...)
		}
	}
	switch from, to := x.Kind(), v.Kind().Size(); {
	case from == ir.U8 && to == 8:
		sad := commutative(multiply, "VPSADBW")
		if x.Op == ir.OpSub && x.Args[0].Op == ir.OpMax && x.Args[1].Op == ir.OpMin && slices.Equal(x.Args[0].Args, x.Args[1].Args) {
			return func(e machine.Emitter) *ir.Value { return e.Inst(sad, 0, e.OfAll(x.Args[0].Args)...) }
		}
		return with(sad, 0, false)
	case from.Size() == 1 && to == 2:
		return with(binary(multiply, "VPMADDUBSW"), 1, from.IsSigned())
	case from == ir.I16 && to == 4:
		return with(commutative(multiply, "VPMADDWD"), 1, false)
	}
	return nil
}

// compress permutes by a table that has, for each mask, the numbers of the
// chosen 32-bit lanes as bytes.
func compress(e machine.Emitter) *ir.Value {
	table := make([]int64, 256*8)
	for i := range table {
		left := uint8(i / 8)
		for range i % 8 {
			left &= left - 1
		}
		table[i] = int64(bits.TrailingZeros8(left))
	}
	start := e.Make(ir.Value{Op: ir.OpTable, Type: ir.Scalar(ir.Ptr), Data: table})
	chosen := e.Typed(ir.Scalar(ir.I64), plain(crossing, "VMOVMSKPS v0, ld"), 0, e.Arg(1))
	order := e.Make(ir.Value{Op: ir.OpInst, Type: e.V.Type, Inst: plain(load, "VPMOVZXBD @, vd", loads),
		Args: []*ir.Value{start, chosen}, Access: ir.Access{Scale: 8, ReadOnly: true}})
	return e.Inst(permuteWords(), 0, e.Arg(0), order)
}

package x86

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// avx512Rows has the operations on numbers that AVX2 lacks, or does in other ways.
var avx512Rows = machine.Table{
	{Op: ir.OpMul, From: int64s, Cost: ir.UnitMul.Takes(3, 15), Text: "VPMULLQ v1?, v0?, vd"},
	{Op: ir.OpMin, From: int64s, Cost: shuffle, Text: "VPMIN{S|U}Q v1?, v0?, vd"},
	{Op: ir.OpMax, From: int64s, Cost: shuffle, Text: "VPMAX{S|U}Q v1?, v0?, vd"},
	{Op: ir.OpAbs, From: int64s & signed, Cost: logic, Text: "VPABSQ v0?, vd"},
	{Op: ir.OpShl, From: int16s, Cost: shift, Text: "VPSLLVW v1?, v0, vd"},
	{Op: ir.OpShr, From: int16s | int64s&signed, Cost: shift, Text: "VPSR{A|L}V{T} v1?, v0, vd"},
	{Op: ir.OpShr, Form: machine.ByConstant, From: int64s & signed, Cost: shift,
		Text: "VPSRAQ $, v0, vd", Args: "0 $1"},
	{Op: ir.OpLeadingZeros, From: int32s | int64s, Cost: multiply, Text: leadingZeros},
	{Op: ir.OpTrailingZeros, From: int32s | int64s, Emit: trailingZeros},
	{Op: ir.OpOr, If: func(v *ir.Value) bool { return rotation(v) != nil }, Emit: rotate},
	{Op: ir.OpAnd, If: hasInnerLogic, Emit: ternaryLogic},
	{Op: ir.OpOr, If: hasInnerLogic, Emit: ternaryLogic},
	{Op: ir.OpXor, If: hasInnerLogic, Emit: ternaryLogic},
	{Op: ir.OpAndNot, If: hasInnerLogic, Emit: ternaryLogic},

	{Op: ir.OpConvert, From: int32s & unsigned, To: f32, Cost: floatAdd, Text: "VCVTUDQ2PS v0?, vd"},
	{Op: ir.OpConvert, From: int64s, To: f64, Cost: floatAdd, Text: "VCVT{|U}QQ2PD v0?, vd"},
	{Op: ir.OpConvert, From: f64, To: int64s & signed, Cost: floatAdd, Text: "VCVTTPD2QQ v0?, vd"},
	{Op: ir.OpNarrow, To: f32, Cost: ir.UnitAdd.Takes(2, 7), Text: "VCVTPD2PS v0, yd"},
	{Op: ir.OpNarrow, To: int32s & signed, Cost: ir.UnitAdd.Takes(2, 7), Text: "VCVTTPD2DQ v0, yd"},
	{Op: ir.OpWiden, From: signed &^ int64s, To: ints, Emit: resizeMask, Cost: crossing, Text: widenInts},
	{Op: ir.OpPack, To: int32s, Emit: packQuads},
	{Op: ir.OpPackSat, To: int8s | int16s, Emit: packSaturating},

	{Op: ir.OpSplat, To: size8, If: machine.FromInteger, Cost: crossing, Text: "VPBROADCASTQ q0, vd"},
	{Op: ir.OpSplat, If: machine.FromInteger, Cost: crossing, Text: "VPBROADCAST{I} l0, vd"},
	{Op: ir.OpSplat, If: machine.ImmIs(0), Cost: crossing, Text: "VPBROADCAST{I} x0, vd"},
	{Op: ir.OpSplat, Emit: splatLane512},
	{Op: ir.OpPart, If: machine.ImmIs(32), Cost: crossing, Text: "VEXTRACTI64X4 $1, v0, yd"},
	{Op: ir.OpPart, If: func(v *ir.Value) bool { return v.Imm >= 16 }, Emit: slide512},
	{Op: ir.OpSlide, Emit: slide512},
	{Op: ir.OpJoin, Cost: crossing, Text: "VINSERTI64X4 $1, y1, v0, vd"},
	{Op: ir.OpReverse, Emit: reverse512},
	{Op: ir.OpPermute, To: int16s | size4 | size8, Emit: permuteByData},
	{Op: ir.OpCompress, To: size4 | size8, Cost: maskShuffle.Times(2), Text: compressInPlace},
	{Op: ir.OpExpand, To: size4 | size8, Cost: maskShuffle.Times(2), Text: "VPEXPAND{I} vd=0, k1, vd"},

	{Op: ir.OpLoad, If: isMasked, Cost: load, Text: "VMOVDQU{bits}.Z @, k0, {w}d", Args: "2"},
	{Op: ir.OpStore, If: isMasked, Cost: store, Text: "VMOVDQU{bits} {w}1, k0, @", Args: "2 3"},
	{Op: ir.OpLoadSegment, Cost: ir.UnitLogic.Takes(1, 2), Text: "VINSERTI32X4 $, @, v0, vd", Args: "2 $"},
	{Op: ir.OpStoreSegment, Cost: store, Text: "VEXTRACTI32X4 $, v0, @", Args: "2 $"},
	{Op: ir.OpGather, From: size4 | size8, Emit: accessByIndex},
	{Op: ir.OpScatter, From: size4 | size8, Emit: accessByIndex},
}

// extensionRows has the operations that VNNI, VPOPCNTDQ and VBMI2 add or do better.
var extensionRows = machine.Table{
	{Op: ir.OpPopCount, From: int32s | int64s, Cost: crossing, Text: "VPOPCNT{T} v0?, vd"},
	{Op: ir.OpCompress, To: int8s | int16s, Cost: maskShuffle.Times(2), Text: compressInPlace},
	{Op: ir.OpDotInto, From: int16s & signed, Cost: multiply, Text: "VPDPWSSD v2?, v1, vd=0"},
	{Op: ir.OpDotInto, Form: machine.MixedSigns, From: int8s & signed, Cost: multiply, Text: dotBytes},
	{Op: ir.OpDotInto, Form: machine.MixedSigns, From: int8s & unsigned, Cost: multiply, Text: dotBytes, Args: "0 2 1"},
	{Op: ir.OpDotInto, From: int8s, Emit: dotLikeBytes},
}

const (
	leadingZeros = "VPLZCNT{T} v0?, vd"
	// compressInPlace waits for no other register. The form that stores is far slower on Zen 4.
	compressInPlace = "VPCOMPRESS{I} vd=0, k1, vd"
	// dotBytes multiplies the unsigned bytes of argument 1 by the signed ones of argument 2.
	dotBytes = "VPDPBUSD v2?, v1, vd=0"
)

func trailingZeros(e machine.Emitter) *ir.Value {
	x, t := e.Arg(0), e.V.Type
	below := emit(e, logic, andNot, 0, emit(e, logic, addInts, 0, x, e.Const(t, -1)), x)
	return emit(e, logic, subtractInts, 0, e.Const(t, t.Kind.Bits()), emit(e, multiply, leadingZeros, 0, below))
}

// rotation returns the left shift of a rotation by a constant, or nil if v is none.
func rotation(v *ir.Value) *ir.Value {
	k := v.Kind()
	if v.Op != ir.OpOr || k.Size() < 4 || k.IsSigned() {
		return nil
	}
	for i, left := range v.Args {
		right := v.Args[1-i]
		shiftsBothWays := left.Op == ir.OpShl && right.Op == ir.OpShr && left.Args[0] == right.Args[0]
		if shiftsBothWays && left.Args[1].Op == ir.OpConst && right.Args[1].Is(k.Bits()-left.Args[1].Imm) {
			return left
		}
	}
	return nil
}

func rotate(e machine.Emitter) *ir.Value {
	left := rotation(e.V)
	return emit(e, shift, "VPROL{T} $, v0?, vd", left.Args[1].Imm, e.Of(left.Args[0]))
}

// innerLogic returns which argument of v is a bitwise operation that is made as often as v, or -1.
func innerLogic(v *ir.Value) int {
	return slices.IndexFunc(v.Args, func(arg *ir.Value) bool {
		isBitwise := arg.Op == ir.OpAnd || arg.Op == ir.OpOr || arg.Op == ir.OpXor || arg.Op == ir.OpAndNot
		return isBitwise && arg.Block == v.Block && rotation(arg) == nil
	})
}

func hasInnerLogic(v *ir.Value) bool { return innerLogic(v) >= 0 }

// ternaryLogic does two bitwise operations. The immediate is their result on the columns of a truth table.
func ternaryLogic(e machine.Emitter) *ir.Value {
	i := innerLogic(e.V)
	inner, columns := e.V.Args[i], []int64{0xaa, 0xaa}
	columns[i], _ = ir.Eval(inner, 0xf0, 0xcc)
	table, _ := ir.Eval(e.V, columns...)
	return emit(e, logic, "VPTERNLOGQ $, v2?, v1, vd=0", table&0xff, append(e.OfAll(inner.Args), e.Arg(1-i))...)
}

// dotLikeBytes multiplies bytes of one sign. It moves one factor by 128, and takes away what that has added.
func dotLikeBytes(e machine.Emitter) *ir.Value {
	dot := func(args ...*ir.Value) *ir.Value { return emit(e, multiply, dotBytes, 0, args...) }
	acc, x, y, t := e.Arg(0), e.Arg(1), e.Arg(2), e.V.Args[1].Type
	bias, zero := e.Const(t, 0x80), e.Const(e.V.Type, 0)
	moved := e.Typed(t, inst(logic, xor), 0, y, bias)
	if t.Kind.IsSigned() {
		return emit(e, logic, subtractInts, 0, dot(acc, moved, x), dot(zero, bias, x))
	}
	return emit(e, logic, subtractInts, 0, dot(acc, x, moved), dot(zero, x, bias))
}

// accessByIndex gathers or scatters under a copy of the mask, which the instruction clears.
func accessByIndex(e machine.Emitter) *ir.Value {
	v := e.V
	element, index := machine.OperandKind(v).Size(), v.Args[3].Kind().Size()
	lanes, sizes := zmmBytes/max(element, index), intSuffix(index)+intSuffix(element)
	address, data := "@"+widthOf(lanes*index), widthOf(lanes*element)
	cost, text := store.Times(2*float64(lanes)), "VPSCATTER"+sizes+" "+data+"2, kt, "+address
	if v.Reads() {
		cost = ir.UnitLoad.Takes(2*float64(lanes), 26)
		text = "VPXOR xd, xd, xd!; VPGATHER" + sizes + " " + address + ", kt, " + data + "d"
	}
	return e.Make(ir.Value{Op: ir.OpInst, Type: v.Type, Inst: inst(cost, "KMOVW k0, kt; "+text), Imm: v.Imm,
		Access: v.Access, Args: append(e.OfAll(v.Args[2:]), e.Arg(0))})
}

// permute gives each lane of some size the one that source names. Bytes can
// move only by segments, and then in the same way within each.
func permute(e machine.Emitter, x *ir.Value, size int, source func(lane int64) int64) *ir.Value {
	if size > 1 {
		order := e.Vector(ir.Type{Kind: ir.Signed(size), Lanes: zmmBytes / size}, source)
		return emit(e, crossing, "VPERM"+intSuffix(size)+" v0?, v1, vd", 0, x, order)
	}
	var order int64
	for segment := range int64(4) {
		order |= source(16*segment) / 16 << (2 * segment)
	}
	within := shuffled(e, x, func(i int64) int64 { return source(i) % 16 })
	return emit(e, crossing, "VSHUFI64X2 $, v0, v0, vd", order, within)
}

func splatLane512(e machine.Emitter) *ir.Value {
	return permute(e, e.Arg(0), e.V.Kind().Size(), func(int64) int64 { return e.V.Imm })
}

func reverse512(e machine.Emitter) *ir.Value {
	return permute(e, e.Arg(0), e.V.Kind().Size(), func(lane int64) int64 { return int64(e.V.Type.Lanes) - 1 - lane })
}

// permuteTwo gives each lane the one of the two arguments, taken as one vector, that source names.
func permuteTwo(e machine.Emitter, source func(lane int64) int64) *ir.Value {
	t := e.V.Type.With(ir.Signed(e.V.Kind().Size()))
	text := "VPERMT2" + suffix(t.Kind) + " v1?, v2, vd=0 | VPERMI2" + suffix(t.Kind) + " v1?, v0, vd=2"
	return emit(e, ir.UnitShuffle.Takes(1.25, 3), text, 0, e.Arg(0), e.Arg(1), e.Vector(t, source))
}

func permuteByData(e machine.Emitter) *ir.Value {
	return permuteTwo(e, func(lane int64) int64 { return e.V.Data[lane] })
}

func packQuads(e machine.Emitter) *ir.Value {
	if made := resizeMask(e); made != nil {
		return made
	}
	return permuteTwo(e, func(lane int64) int64 { return 2 * lane })
}

func packSaturating(e machine.Emitter) *ir.Value {
	if made := resizeMask(e); made != nil {
		return made
	}
	packed := pack(e, e.V.Args[0].Kind(), e.V.Kind(), e.Arg(0), e.Arg(1))
	return permute(e, packed, 8, func(lane int64) int64 { return lane%4*2 + lane/4 })
}

// slide512 slides by whole 32-bit words if it can, and otherwise by segments and then within them.
func slide512(e machine.Emitter) *ir.Value {
	x, y := e.Arg(0), e.Arg(len(e.V.Args)-1)
	words := func(by int64) *ir.Value {
		switch by {
		case 0:
			return x
		case zmmBytes:
			return y
		}
		return emit(e, crossing, "VALIGND $, v0?, v1, vd", by/4, x, y)
	}
	if by := e.V.Imm; by%4 != 0 {
		return emit(e, shuffle, alignBytes, by%16, words(by&^15), words(by&^15+16))
	}
	return words(e.V.Imm)
}

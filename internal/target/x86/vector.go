package x86

import (
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// vectorRows has the operations on vectors that are alike in AVX2 and AVX-512; see evexNames.
var vectorRows = machine.Table{
	{Op: ir.OpAdd, From: floats, Cost: floatAdd, Text: "VADD{T} v1?, v0?, vd"},
	{Op: ir.OpSub, From: floats, Cost: floatAdd, Text: "VSUB{T} v1?, v0, vd"},
	{Op: ir.OpMul, From: floats, Cost: multiply, Text: "VMUL{T} v1?, v0?, vd"},
	{Op: ir.OpFMA, From: floats, Emit: multiplyAdd},
	{Op: ir.OpDiv, From: f32, Cost: ir.UnitDivide.Takes(4, 12), Text: "VDIVPS v1?, v0, vd"},
	{Op: ir.OpDiv, From: f64, Cost: ir.UnitDivide.Takes(6, 12), Text: "VDIVPD v1?, v0, vd"},
	{Op: ir.OpSqrt, From: f32, Cost: ir.UnitDivide.Takes(5, 16), Text: "VSQRTPS v0?, vd"},
	{Op: ir.OpSqrt, From: f64, Cost: ir.UnitDivide.Takes(9, 16), Text: "VSQRTPD v0?, vd"},
	{Op: ir.OpLesser, From: floats, Cost: floatChoice, Text: "VMIN{T} v1?, v0, vd"},
	{Op: ir.OpGreater, From: floats, Cost: floatChoice, Text: "VMAX{T} v1?, v0, vd"},
	// The rounding modes have 8 added, which turns off the inexact exception.
	{Op: ir.OpRoundEven, From: floats, Cost: floatAdd, Text: "VROUND{T} $8, v0?, vd"},
	{Op: ir.OpFloor, From: floats, Cost: floatAdd, Text: "VROUND{T} $9, v0?, vd"},
	{Op: ir.OpCeil, From: floats, Cost: floatAdd, Text: "VROUND{T} $10, v0?, vd"},
	{Op: ir.OpTrunc, From: floats, Cost: floatAdd, Text: "VROUND{T} $11, v0?, vd"},

	{Op: ir.OpAdd, From: ints, Cost: logic, Text: addInts},
	{Op: ir.OpSub, From: ints, Cost: logic, Text: subtractInts},
	{Op: ir.OpNeg, From: ints, Cost: logic, Text: subtractInts, Args: "=0 0"},
	{Op: ir.OpAbs, From: signed &^ int64s, Cost: logic, Text: "VPABS{T} v0?, vd"},
	{Op: ir.OpMin, From: ints &^ int64s, Cost: logic, Text: "VPMIN{S|U}{T} v1?, v0?, vd"},
	{Op: ir.OpMax, From: ints &^ int64s, Cost: logic, Text: "VPMAX{S|U}{T} v1?, v0?, vd"},
	{Op: ir.OpAddSat, From: int8s | int16s, Cost: logic, Text: "VPADD{S|US}{T} v1?, v0?, vd"},
	{Op: ir.OpSubSat, From: int8s | int16s, Cost: logic, Text: "VPSUB{S|US}{T} v1?, v0, vd"},
	{Op: ir.OpAverage, From: (int8s | int16s) & unsigned, Cost: logic, Text: "VPAVG{T} v1?, v0?, vd"},
	{Op: ir.OpMul, From: int16s, Cost: multiply, Text: "VPMULLW v1?, v0?, vd"},
	{Op: ir.OpMul, From: int32s, Cost: multiply.Times(2), Text: "VPMULLD v1?, v0?, vd"},
	{Op: ir.OpMulHigh, From: int16s, Cost: multiply, Text: "VPMULH{W|UW} v1?, v0?, vd"},
	{Op: ir.OpMulLow, Cost: multiply, Text: "VPMULUDQ v1?, v0?, vd"},
	{Op: ir.OpMulLowSigned, Cost: multiply, Text: "VPMULDQ v1?, v0?, vd"},

	{Op: ir.OpAnd, From: ints | masks, Cost: logic, Text: and},
	{Op: ir.OpOr, From: ints | masks, Cost: logic, Text: "VPOR v1?, v0?, vd"},
	{Op: ir.OpXor, From: ints | masks, Cost: logic, Text: xor},
	{Op: ir.OpAndNot, From: ints | masks, Cost: logic, Text: andNot},
	{Op: ir.OpNot, From: ints | masks, Cost: logic, Text: xor, Args: "0 =-1"},
	{Op: ir.OpShl, Form: machine.ByConstant, From: ints &^ int8s, Cost: shift,
		Text: "VPSLL{T} $, v0, vd", Args: "0 $1"},
	{Op: ir.OpShr, Form: machine.ByConstant, From: int16s | int32s | int64s&unsigned, Cost: shift,
		Text: "VPSR{A|L}{T} $, v0, vd", Args: "0 $1"},
	{Op: ir.OpShl, From: int32s | int64s, Cost: shift, Text: "VPSLLV{T} v1?, v0, vd"},
	{Op: ir.OpShr, From: int32s | int64s&unsigned, Cost: shift, Text: "VPSR{A|L}V{T} v1?, v0, vd"},

	{Op: ir.OpSumLanes, From: int8s & unsigned, To: int64s, If: sumsDistances, Cost: multiply,
		Text: "VPSADBW v1?, v0?, vd", Args: "0.0.0 0.0.1"},
	{Op: ir.OpSumLanes, From: int8s & unsigned, To: int64s, Cost: multiply, Text: "VPSADBW v1?, v0?, vd", Args: "0 =0"},
	{Op: ir.OpSumLanes, From: int8s & unsigned, To: int16s, Cost: multiply, Text: dotPairs, Args: "0 =1"},
	{Op: ir.OpSumLanes, From: int8s & signed, To: int16s, Cost: multiply, Text: dotPairs, Args: "=1 0"},
	{Op: ir.OpSumLanes, From: int16s & signed, To: int32s, Cost: multiply, Text: dotWords, Args: "0 =1"},
	{Op: ir.OpDotInto, From: int16s & signed, If: machine.ZeroAt("0"), Cost: multiply, Text: dotWords, Args: "1 2"},
	{Op: ir.OpDotInto, From: int16s & signed, Emit: addDotWords},

	{Op: ir.OpConvert, From: int32s & signed, To: f32, Cost: floatAdd, Text: "VCVTDQ2PS v0?, vd"},
	{Op: ir.OpConvert, From: f32, To: int32s & signed, Cost: floatAdd, Text: "VCVTTPS2DQ v0?, vd"},
	{Op: ir.OpWiden, From: f32, Cost: crossing, Text: "VCVTPS2PD {h}0, vd"},
	{Op: ir.OpWiden, From: int32s & signed, To: f64, Cost: crossing, Text: "VCVTDQ2PD {h}0, vd"},
	{Op: ir.OpWiden, From: ints &^ int64s, To: ints, Cost: crossing, Text: widenInts},

	{Op: ir.OpExtract, Cost: crossing, Text: "VMOVQ x0, qd", Wraps: true},
	{Op: ir.OpAny, Emit: setFlag},
	{Op: ir.OpPart, Cost: shuffle, Text: "VPSRLDQ $, x0, xd", Args: "0 $"},
	{Op: ir.OpShuffle, Emit: shuffleWithin},
	{Op: ir.OpLookup, Cost: shuffle, Text: shuffleBytes},
	{Op: ir.OpZip, Emit: zip},
	{Op: ir.OpUnzip, Emit: unzip},

	{Op: ir.OpLoad, If: isPlainRegister, Cost: load, Text: "VMOVDQU @?, vd"},
	{Op: ir.OpLoad, If: func(v *ir.Value) bool { return v.Imm < 16 }, Cost: load, Text: "VPBROADCAST{B} @, vd"},
	{Op: ir.OpLoad, Cost: load, Text: "{move} @, {w}d"},
	{Op: ir.OpLoadSplat, Cost: load, Text: "VPBROADCAST{I} @, vd"},
	{Op: ir.OpLoadWide, From: f32, Cost: wideLoad, Text: "VCVTPS2PD @, vd"},
	{Op: ir.OpLoadWide, From: int32s & signed, To: f64, Cost: wideLoad, Text: "VCVTDQ2PD @, vd"},
	{Op: ir.OpLoadWide, From: ints &^ int64s, To: ints, Cost: wideLoad, Text: "VPMOV{SX|ZX}{T}{R} @, vd"},
	{Op: ir.OpStore, If: machine.ImmIs(1), Cost: store, Text: "VPEXTRB $0, x0, @", Args: "3"},
	{Op: ir.OpStore, If: machine.ImmIs(2), Cost: store, Text: "VPEXTRW $0, x0, @", Args: "3"},
	{Op: ir.OpStore, If: machine.ImmIs(4), Cost: store, Text: "VMOVD x0, @", Args: "3"},
	{Op: ir.OpStore, If: machine.ImmIs(8), Cost: store, Text: "VMOVQ x0, @", Args: "3"},
	{Op: ir.OpStore, Cost: store, Text: "{move} {w}0, @", Args: "3"},
	{Op: ir.OpCopyLanes, Cost: store.Times(8), Text: copyLanes + "{B} q0, q1, @, qt, qu, qv", Args: "2 3"},
	{Op: ir.OpPrefetch, Cost: load, Text: "PREFETCHT0 @"},
}

// The instructions that several rows have. Values are shared only if their texts are the same.
const (
	addInts      = "VPADD{R} v1?, v0?, vd"
	subtractInts = "VPSUB{R} v1?, v0, vd"
	and          = "VPAND v1?, v0?, vd"
	andNot       = "VPANDN v0?, v1, vd"
	xor          = "VPXOR v1?, v0?, vd"
	dotPairs     = "VPMADDUBSW v1?, v0, vd"
	dotWords     = "VPMADDWD v1?, v0?, vd"
	widenInts    = "VPMOV{SX|ZX}{T}{R} {h}0, vd"
	shuffleBytes = "VPSHUFB v1?, v0, vd"
	alignBytes   = "VPALIGNR $, v0?, v1, vd"
	evenWords    = "VSHUFPS $0x88, v1?, v0, vd"
)

// emit adds an instruction whose braces are filled in for the value being selected.
func emit(e machine.Emitter, c ir.Cost, text string, imm int64, args ...*ir.Value) *ir.Value {
	return e.Inst(inst(c, spell(text, e.V)), imm, args...)
}

func isMasked(v *ir.Value) bool        { return v.Args[2].Type.Lanes > 0 }
func isPlainRegister(v *ir.Value) bool { return int(v.Imm) == v.Type.Bytes() && !v.Aligned }

func addDotWords(e machine.Emitter) *ir.Value {
	return emit(e, logic, addInts, 0, e.Arg(0), emit(e, multiply, dotWords, 0, e.Arg(1), e.Arg(2)))
}

// multiplyAddForms lets any argument be overwritten and any be in memory.
const multiplyAddForms = "*231{T} v1?, v0, vd=2 | *231{T} v0?, v1, vd=2 | *213{T} v2?, v1, vd=0 | " +
	"*213{T} v2?, v0, vd=1 | *132{T} v1?, v2, vd=0 | *132{T} v0?, v2, vd=1"

// multiplyAdd takes negations into the instruction.
func multiplyAdd(e machine.Emitter) *ir.Value {
	var negated [3]int
	args := e.OfAll(e.V.Args)
	for i, arg := range e.V.Args {
		if x := negationOf(arg); x != nil {
			args[i], negated[i] = e.Of(x), 1
		}
	}
	name := []string{"VFM", "VFNM"}[negated[0]^negated[1]] + []string{"ADD", "SUB"}[negated[2]]
	return emit(e, multiply, strings.ReplaceAll(multiplyAddForms, "*", name), 0, args...)
}

// negationOf returns the float whose sign bit v flips, or nil.
func negationOf(v *ir.Value) *ir.Value {
	if v.Op != ir.OpBitcast {
		return nil
	}
	flip := v.Args[0]
	if flip.Op != ir.OpXor || flip.Kind() != ir.Signed(v.Kind().Size()) || !flip.Args[1].Is(flip.Kind().Least()) {
		return nil
	}
	return flip.Args[0]
}

// shuffled gives byte i of each segment of x the one that source names.
func shuffled(e machine.Emitter, x *ir.Value, source func(i int64) int64) *ir.Value {
	pattern := e.Vector(ir.Type{Kind: ir.I8, Lanes: e.V.Type.Bytes()}, func(i int64) int64 { return source(i % 16) })
	return emit(e, shuffle, shuffleBytes, 0, x, pattern)
}

// shuffleWithin uses an immediate where whole 32-bit lanes move, which spares a constant.
func shuffleWithin(e machine.Emitter) *ir.Value {
	var order int64
	for i, source := range e.V.Data {
		if source < 0 || source != e.V.Data[i&^3]+int64(i%4) || source%4 != int64(i%4) {
			return shuffled(e, e.Arg(0), func(i int64) int64 { return e.V.Data[i] })
		}
		order |= source / 4 << (i / 4 * 2)
	}
	return emit(e, shuffle, "VPSHUFD $, v0?, vd", order, e.Arg(0))
}

// unpack interleaves the lanes of some size from the halves of each segment that V's Imm names.
func unpack(e machine.Emitter, size int, x, y *ir.Value) *ir.Value {
	name := "VPUNPCK" + []string{"L", "H"}[e.V.Imm] + []string{1: "BW", 2: "WD", 4: "DQ", 8: "QDQ"}[size]
	return emit(e, shuffle, name+" v1?, v0, vd", 0, x, y)
}

func zip(e machine.Emitter) *ir.Value { return unpack(e, e.V.Kind().Size(), e.Arg(0), e.Arg(1)) }

func unzip(e machine.Emitter) *ir.Value {
	n := int64(e.V.Kind().Size())
	switch n {
	case 8:
		return zip(e)
	case 4:
		return emit(e, shuffle, []string{evenWords, "VSHUFPS $0xdd, v1?, v0, vd"}[e.V.Imm], 0, e.Arg(0), e.Arg(1))
	}
	// Each argument is first sorted into even lanes and odd, which serves both results.
	sorted := func(i int64) int64 { return i%8/n*2*n + i/8*n + i%n }
	return unpack(e, 8, shuffled(e, e.Arg(0), sorted), shuffled(e, e.Arg(1), sorted))
}

// pack narrows the lanes of x and y within each segment.
func pack(e machine.Emitter, from, to ir.Kind, x, y *ir.Value) *ir.Value {
	if from.Size() == 8 {
		return emit(e, shuffle, evenWords, 0, x, y)
	}
	return emit(e, shuffle, machine.Spell("VPACK{SS|US}", to, nil)+suffix(from)+suffix(to)+" v1?, v0, vd", 0, x, y)
}

// sumsDistances reports whether the operand of v is what an OpAbsDiff has been expanded to.
func sumsDistances(v *ir.Value) bool {
	x := v.Args[0]
	return x.Op == ir.OpSub && x.Args[0].Op == ir.OpMax && x.Args[1].Op == ir.OpMin &&
		slices.Equal(x.Args[0].Args, x.Args[1].Args)
}

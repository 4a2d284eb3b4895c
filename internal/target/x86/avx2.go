package x86

import (
	"math/bits"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// avx2Rows has what AVX-512 does in other ways: masks, which here are vectors, and moves across segments.
var avx2Rows = machine.Table{
	{Op: ir.OpEq, From: ints, Cost: logic, Text: "VPCMPEQ{T} v1?, v0?, vd"},
	{Op: ir.OpLt, From: signed, Cost: logic, Text: "VPCMPGT{T} v0?, v1, vd"},
	{Op: ir.OpEq, From: floats, Emit: compareFloats},
	{Op: ir.OpLt, From: floats, Emit: compareFloats},
	{Op: ir.OpLe, From: floats, Emit: compareFloats},
	{Op: ir.OpNot, If: negatesFloatComparison, Emit: compareFloats},
	// Predicate 7 is that neither argument is a NaN.
	{Op: ir.OpAnd, If: bothAreNumbers, Cost: floatChoice, Text: "VCMP{F} $7, v1?, v0, vd", Args: "0.0 1.0"},
	{Op: ir.OpMaskBits, From: 1 << ir.M8, Cost: crossing, Text: "VPMOVMSKB v0, ld"},
	{Op: ir.OpMaskBits, From: 1 << ir.M16, Emit: wordMaskBits},
	{Op: ir.OpMaskBits, From: 1<<ir.M32 | 1<<ir.M64, Cost: crossing, Text: "VMOVMSK{F} v0, ld"},

	{Op: ir.OpSelect, If: machine.ZeroAt("2"), Cost: logic, Text: and, Args: "1 0"},
	{Op: ir.OpSelect, If: machine.ZeroAt("1"), Cost: logic, Text: andNot, Args: "2 0"},
	{Op: ir.OpSelect, If: choosesFixedWords, Emit: chooseFixedWords},
	// A blend reads only the sign of each lane, or of each byte of 16-bit lanes.
	{Op: ir.OpSelect, If: choosesBySign(1), Cost: blend, Text: "VPBLENDVB v0, v1?, v2, vd", Args: "0.0 1 2"},
	{Op: ir.OpSelect, If: choosesBySign(4, 8), Cost: blend, Text: "VBLENDV{F} v0, v1?, v2, vd", Args: "0.0 1 2"},
	{Op: ir.OpSelect, From: size4 | size8 | 1<<ir.M32 | 1<<ir.M64, Cost: blend, Text: "VBLENDV{F} v0, v1?, v2, vd"},
	{Op: ir.OpSelect, Cost: blend, Text: "VPBLENDVB v0, v1?, v2, vd"},
	{Op: ir.OpBlend, To: int16s | size4 | size8, Emit: blendLanes},

	{Op: ir.OpSplat, If: machine.FromInteger, Cost: crossing.Times(1.5), Text: "VMOVQ q0, xd; VPBROADCAST{I} xd, vd"},
	{Op: ir.OpSplat, If: machine.ImmIs(0), Cost: crossing, Text: "VPBROADCAST{I} x0, vd"},
	{Op: ir.OpSplat, Emit: splatLane},
	{Op: ir.OpPart, If: machine.ImmIs(16), Cost: crossing, Text: "VEXTRACTI128 $1, y0, xd"},
	{Op: ir.OpJoin, Emit: join},
	{Op: ir.OpSlide, Emit: slide},
	{Op: ir.OpReverse, Emit: reverse},
	{Op: ir.OpNarrow, To: f32, Cost: ir.UnitAdd.Takes(2, 6), Text: "VCVTPD2PSY y0?, xd"},
	{Op: ir.OpNarrow, To: int32s & signed, Cost: ir.UnitAdd.Takes(2, 6), Text: "VCVTTPD2DQY y0?, xd"},
	{Op: ir.OpPack, To: int32s, Emit: packInOrder},
	{Op: ir.OpPackSat, To: int8s | int16s, Emit: packInOrder},
	{Op: ir.OpCompress, To: size4 | size8, Emit: compress},
	{Op: ir.OpExpand, To: size4 | size8, Emit: expand},

	{Op: ir.OpLoad, If: isMasked, Cost: load, Text: "VPMASKMOV{I} @, {w}0, {w}d", Args: "2"},
	{Op: ir.OpStore, If: isMasked, Cost: store.Times(5), Text: "VPMASKMOV{I} {w}1, {w}0, @", Args: "2 3"},
	{Op: ir.OpStore, If: storesNarrowed, Emit: storeHalves},
	{Op: ir.OpLoadSegment, Cost: load, Text: "VINSERTI128 $, @, v0, vd", Args: "2 $"},
	{Op: ir.OpStoreSegment, Cost: store, Text: "VEXTRACTI128 $, v0, @", Args: "2 $"},
}

const (
	permuteQuads    = "VPERMQ $, v0?, vd"
	permuteWords    = "VPERMD v0?, v1, vd"
	permuteSegments = "VPERM2I128 $, v1?, v0, vd"
	swapSegments    = "VPERM2I128 $, y0, y0, yd"
	blendWords      = "VPBLENDD $, v1?, v0, vd"
)

// predicate returns the immediate of VCMPPS and VCMPPD for an ordered and quiet comparison, or for its negation.
func predicate(op ir.Op, negated bool) int64 {
	return map[ir.Op]int64{ir.OpEq: 0x00, ir.OpLt: 0x11, ir.OpLe: 0x12}[op] | 4*ir.Truth(negated)
}

func negatesFloatComparison(v *ir.Value) bool {
	return v.Args[0].Op.Compares() && v.Args[0].Args[0].Kind().IsFloat()
}

func compareFloats(e machine.Emitter) *ir.Value {
	c := e.V
	if c.Op == ir.OpNot {
		c = c.Args[0]
	}
	return emit(e, floatChoice, "VCMP{F} $, v1?, v0, vd", predicate(c.Op, c != e.V), e.OfAll(c.Args)...)
}

func bothAreNumbers(v *ir.Value) bool {
	isNumber := func(m *ir.Value) bool { return m.Op == ir.OpEq && m.Args[0] == m.Args[1] }
	return isNumber(v.Args[0]) && isNumber(v.Args[1])
}

func wordMaskBits(e machine.Emitter) *ir.Value {
	packed := e.Typed(e.V.Args[0].Type, inst(crossing, "VEXTRACTI128 $1, y0, xt; VPACKSSWB xt, x0, xd"), 0, e.Arg(0))
	return emit(e, crossing, "VPMOVMSKB x0, ld", 0, packed)
}

// choosesBySign returns the condition that a select of lanes of some sizes asks whether an integer is negative.
func choosesBySign(sizes ...int) func(*ir.Value) bool {
	return func(v *ir.Value) bool {
		cond := v.Args[0]
		isSignTest := cond.Op == ir.OpLt && cond.Args[0].Kind().IsSigned() && cond.Args[1].Is(0)
		return isSignTest && slices.Contains(sizes, v.Kind().Size())
	}
}

func choosesFixedWords(v *ir.Value) bool {
	return v.Kind().Size() >= 4 && v.Args[0].Op == ir.OpBitcast && v.Args[0].Args[0].Op == ir.OpVector
}

func chooseFixedWords(e machine.Emitter) *ir.Value {
	var taken int64
	for mask, word := e.V.Args[0].Args[0], 0; word < 8; word++ {
		taken |= mask.Data[word*4/mask.Kind().Size()] & 1 << word
	}
	return emit(e, logic, blendWords, taken, e.Arg(2), e.Arg(1))
}

func blendLanes(e machine.Emitter) *ir.Value {
	size, text, taken := e.V.Kind().Size(), blendWords, int64(0)
	if size == 2 {
		text = "VPBLENDW $, v1?, v0, vd"
	}
	for bit := range 8 {
		taken |= e.V.Data[bit*min(size, 4)/size%len(e.V.Data)] << bit
	}
	return emit(e, logic, text, taken, e.Arg(0), e.Arg(1))
}

func splatLane(e machine.Emitter) *ir.Value {
	size := int64(e.V.Kind().Size())
	if size == 8 {
		return emit(e, crossing, permuteQuads, e.V.Imm*0b01_01_01_01, e.Arg(0))
	}
	first := e.V.Imm * size
	within := shuffled(e, e.Arg(0), func(i int64) int64 { return first%16 + i%size })
	return emit(e, crossing, swapSegments, first/16*0x11, within)
}

// join takes an upper segment straight from its register.
func join(e machine.Emitter) *ir.Value {
	var upper [2]int64
	args := e.OfAll(e.V.Args)
	for i, arg := range e.V.Args {
		if arg.Op == ir.OpPart && arg.Imm == 16 {
			args[i], upper[i] = e.Of(arg.Args[0]), 1
		}
	}
	switch upper {
	case [2]int64{0, 0}:
		return emit(e, shuffle, "VINSERTI128 $1, x1, y0, yd", 0, args...)
	case [2]int64{0, 1}:
		return emit(e, logic, blendWords, 0xf0, args...)
	}
	return emit(e, ir.UnitShuffle.Takes(1, 3), permuteSegments, upper[0]|(2+upper[1])<<4, args...)
}

func slide(e machine.Emitter) *ir.Value {
	x, y, by := e.Arg(0), e.Arg(1), e.V.Imm
	middle := emit(e, crossing, permuteSegments, 0x21, x, y)
	switch {
	case by == 16:
		return middle
	case by < 16:
		return emit(e, shuffle, alignBytes, by, x, middle)
	}
	return emit(e, shuffle, alignBytes, by-16, middle, y)
}

func reverse(e machine.Emitter) *ir.Value {
	size := int64(e.V.Kind().Size())
	if size == 8 {
		return emit(e, crossing, permuteQuads, 0b00_01_10_11, e.Arg(0))
	}
	return emit(e, crossing, swapSegments, 0x01, shuffled(e, e.Arg(0), func(i int64) int64 { return i ^ (16 - size) }))
}

// packInOrder packs, and undoes the way that a pack alternates between its
// arguments by segment. Rounds of packing share one permutation.
func packInOrder(e machine.Emitter) *ir.Value {
	rounds := packRounds(e.V)
	var within func(v *ir.Value, rounds int) *ir.Value
	within = func(v *ir.Value, rounds int) *ir.Value {
		if v = v.Uncast(); rounds == 0 {
			return e.Of(v)
		}
		return pack(e, v.Args[0].Kind(), v.Kind(), within(v.Args[0], rounds-1), within(v.Args[1], rounds-1))
	}
	packed := within(e.V, rounds)
	if rounds == 2 {
		order := e.Vector(ir.Type{Kind: ir.I32, Lanes: 8}, func(i int64) int64 { return i/2 + i%2*4 })
		return emit(e, crossing, permuteWords, 0, packed, order)
	}
	if packed = emit(e, crossing, permuteQuads, 0b11_01_10_00, packed); rounds == 1 {
		return packed
	}
	return shuffled(e, packed, func(i int64) int64 { return i/4*2 + i/2%2*8 + i%2 })
}

// packRounds returns how many times every lane of v has been packed, each time to half the size.
func packRounds(v *ir.Value) int {
	if v.Op != ir.OpPack && v.Op != ir.OpPackSat {
		return 0
	}
	return 1 + min(packRounds(v.Args[0].Uncast()), packRounds(v.Args[1].Uncast()))
}

// compress permutes by a table that has, for each mask, the numbers of the chosen 32-bit lanes as bytes.
func compress(e machine.Emitter) *ir.Value {
	table := make([]int64, 256*8)
	for i := range table {
		left := uint8(i / 8)
		for range i % 8 {
			left &= left - 1
		}
		table[i] = int64(bits.TrailingZeros8(left))
	}
	return permuteByMask(e, table)
}

// expand gives each lane the one whose number is the count of those chosen before it.
func expand(e machine.Emitter) *ir.Value {
	table := make([]int64, 256*8)
	for i := range table {
		table[i] = int64(bits.OnesCount8(uint8(i/8) & (1<<(i%8) - 1)))
	}
	return permuteByMask(e, table)
}

func permuteByMask(e machine.Emitter, table []int64) *ir.Value {
	start := e.Make(ir.Value{Op: ir.OpTable, Type: ir.Scalar(ir.Ptr), Data: table})
	chosen := e.Typed(ir.Scalar(ir.I64), inst(crossing, "VMOVMSKPS v0, ld"), 0, e.Arg(1))
	order := e.Make(ir.Value{Op: ir.OpInst, Type: e.V.Type, Inst: inst(load, "VPMOVZXBD @, vd"),
		Args: []*ir.Value{start, chosen}, Access: ir.Access{Scale: 8, ReadOnly: true}})
	return emit(e, crossing, permuteWords, 0, e.Arg(0), order)
}

func storesNarrowed(v *ir.Value) bool {
	return v.Imm == 32 && v.Args[3].Op == ir.OpJoin && v.Args[3].Args[0].Op == ir.OpNarrow
}

// storeHalves spares a join, since the conversions have kept busy the ports that would do it.
func storeHalves(e machine.Emitter) *ir.Value {
	half, halves := inst(store, wholeMove(e.V)+" x0, @"), e.OfAll(e.V.Args[3].Args)
	e.Access(half, 0, 0, halves[0])
	return e.Access(half, 0, 16, halves[1])
}

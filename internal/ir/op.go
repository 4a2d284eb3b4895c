package ir

import "slices"

// Op is an operation. Arithmetic follows Go, except that nothing traps: the
// front end guards whatever could panic with a Stop.
type Op uint8

// The operations, with their arguments.
const (
	OpConst  Op = iota // Imm in every lane
	OpVector           // the constant lanes in Data
	OpInput            // input number Imm of the function
	OpParam            // carried value number Imm of a loop; number 0 is its counter
	OpResult           // (region): its result number Imm

	OpLoop      // (limit, initial params...): repeats its body while the counter is under limit
	OpIf        // (cond, results if false...)
	OpYield     // (next params or results...): ends a body
	OpBreak     // (cond): leaves the loop with its params as they were at the top of this iteration
	OpStop      // (cond): this iteration of the outermost loop is left to the plain Go loop
	OpAssume    // (index, length): the guard has proved index < length, unsigned
	OpFlow      // (ptr, offset): the source loads the Kind in Imm here, maybe after a store; see package depend
	OpDistinct  // (ptr, offsets...): these cells have changed places, on the ground that their streams differ
	OpUnchanged // (ptr): the guard has proved that no store changes what is read of this array
	OpPause     // (budget): the outermost loop may end here once loops of unknown length have run this often
	OpBypass    // (cond): what the outermost loop stores is too much for the cache
	OpApart     // (iterations): no more of the outermost loop's may run together, since a later one loads a store
	OpCall      // (args...): runs a variant of the loop
	OpReturn    // (results...)

	OpAdd
	OpSub
	OpMul // Imm is Fusable if the product may be contracted
	OpDiv
	OpRem
	OpNeg
	OpAnd
	OpOr
	OpXor
	OpAndNot
	OpNot
	OpShl // (x, count): count has the kind of x and lies between 0 and its width inclusive
	OpShr
	OpMin // as Go's builtin
	OpMax
	OpMathMin // as math.Min, for which an infinity wins over a NaN
	OpMathMax
	OpLesser  // (a, b): a if a < b, else b
	OpGreater // (a, b): a if a > b, else b
	OpAbs
	OpSqrt
	OpFloor
	OpCeil
	OpTrunc
	OpRoundEven
	OpFMA         // (a, b, c): a*b + c, rounded once
	OpMulAdd      // (a, b, c): a*b + c, rounded once or twice
	OpTwoProducts // (a, b, c, d): a*b + c*d of F32, in float32 unless that overflows, or else in float64
	OpMulHigh     // the upper half of the double-width product
	OpAddSat
	OpSubSat
	OpAverage // (a + b + 1) >> 1 without overflow
	OpAbsDiff // the larger of two integers less the smaller
	OpPopCount
	OpLeadingZeros
	OpTrailingZeros
	OpByteSwap
	OpReciprocal // (d): 2^64 * (2^ceil(log2 d) - d) / d + 1, which divides by d

	OpEq
	OpLt
	OpLe
	OpInRange // (index, length): index < length, unsigned
	OpSelect  // (cond, a, b)
	OpConvert // Go's conversion; Bool becomes 0 or 1
	OpBitcast

	OpMath     // (cond, args...): MathNames[Imm] of package math, needed only where cond holds
	OpPool     // (bytes): pooled space that lasts until the driver returns
	OpDistance // (ptr, other): the bytes from other to ptr
	OpRows     // (ptr, extent, first, last, field, other, low, high): see kerngenRows; Imm is the element size

	OpLoad  // (ptr, offset, safe): Disp is added; where safe is false the address may be invalid
	OpStore // (ptr, offset, cond, value)

	OpSplat         // (scalar); after lowering also (register), of which it repeats lane Imm
	OpExtract       // (vector): lane Imm
	OpReduce        // (vector): the lanes folded by halves with the Op in Imm
	OpScan          // (vector): the inclusive prefix under the Op in Imm, whose first argument is the later
	OpAny           // (mask)
	OpMaskBits      // (mask): one bit a lane, as an I64
	OpSlide         // (a, b): the lanes of a then b, starting at lane Imm
	OpReverse       // (vector)
	OpRepeatLast    // (vector): its last Imm lanes, which fit in a segment, over and over
	OpInterleave    // (fields...): one long vector, which takes a lane of each in turn; Data lists any of no account
	OpSumInto       // (acc, x): adds the lanes of x to any of the fewer, wider lanes of acc
	OpDotInto       // (acc, a, b): the same for the full products of a and b, of which each lane takes equally many
	OpLoadGroup     // (ptr, offset): results are the Imm interleaved fields
	OpStoreGroup    // (ptr, offset, fields...)
	OpLoadColumns   // (ptr, offset, pitch): results are the Imm fields of a segment; each lane's is pitch further on
	OpStoreColumns  // (ptr, offset, pitch, fields...)
	OpPrefetch      // (ptr, offset): a hint, which may name any address
	OpGather        // (ptr, offset, mask, index): index counts units of Imm bytes
	OpScatter       // (ptr, offset, mask, index, value), in lane order
	OpCompressStore // (ptr, offset, mask, value); see MayOverrun
	OpExpandLoad    // (ptr, offset, mask): the chosen lanes take successive elements; a whole vector may be read

	// After lowering, every vector fills a register, and loads and stores of
	// vectors have their size in Imm.
	OpLoadSplat    // (ptr, offset): one element in every lane
	OpLoadWide     // (ptr, offset): a register of lanes, converted from the narrower Kind in Imm
	OpLoadSegment  // (ptr, offset, register): the register, with segment number Imm loaded; it is not the first
	OpStoreSegment // (ptr, offset, register): stores that segment
	OpPart         // (register): its bytes from Imm on, a multiple of 16 or else within the first segment
	OpWiden        // (register): its first lanes, converted to a wider kind
	OpNarrow       // (register): its F64 lanes converted to half the width, in the lower half
	OpJoin         // (a, b): the lower halves of two registers, side by side
	OpPack         // (a, b): the lanes of two registers, truncated to half their width
	OpPackSat      // (a, b): the same from signed lanes, saturating
	OpShuffle      // (register): byte i of each segment takes its byte Data[i], or zero if that is negative
	OpLookup       // (table, index): each byte takes the byte of its segment of table that index names
	OpBlend        // (a, b): lane i of each segment comes from b if Data[i] is 1
	OpUnzip        // (a, b): in each segment, the even (Imm 0) or odd lanes of a then b
	OpZip          // (a, b): in each segment, the lower (Imm 0) or upper halves interleaved
	OpPermute      // (a, b): lane i is lane Data[i] of a then b, across segments
	OpMulLow       // (a, b): the product of the low 32 bits of 64-bit lanes
	OpMulLowSigned // (a, b): the same with their signs
	OpSumLanes     // (register): in each lane, the sum of the narrower lanes that it covers
	OpFirstLanes   // (n): the mask of the lanes under n, which is at most their number
	OpCompress     // (register, mask): the chosen lanes first
	OpExpand       // (register, mask): its first lanes, in those that are chosen
	OpCopyLanes    // (to, offset, bits, from): copies the Imm-byte elements whose bits are set; needs masks
	OpScratch      // the address of Disp bytes in the frame, numbered Imm; for whole vectors if it is Aligned
	OpTable        // the address of the constant bytes in Data
	OpInst         // the machine instruction Inst

	numOps
)

// Segment is the unit, in bytes, within which all targets shuffle cheaply.
const Segment = 16

// Fusable is the Imm of an OpMul that may be contracted, and of the
// OpConvert that rounds part of a complex64 product, whose own products may be rounded.
const Fusable = 1

// Outermost is the Imm of an OpBreak that leaves the outermost loop from any depth.
const Outermost = 1

// AnyLanes is the Imm of a lowered OpSumInto or OpDotInto whose lanes all count.
// Without it, each lane of acc takes only those that it covers.
const AnyLanes = 1

// MayOverrun is the Imm of an OpCompressStore that may write a whole vector.
const MayOverrun = 1

// The Imm of a driver's OpStop says whether later attempts may fare better. By default they may.
const (
	ForGood = 1 + iota // none can: too little is left to do
	Lasting            // only the next few can: the arrays overlap
)

// trait is a set of facts about an Op.
type trait uint8

const (
	commutes trait = 1 << iota
	compares       // yields Bool
	pinned         // belongs to its region or function: never shared or moved
	effect         // pinned, and kept even when unused
	reads          // pinned unless it is marked ReadOnly
	lanewise       // each lane depends on that lane of the arguments alone
)

var ops = [numOps]struct {
	name   string
	args   int // -1 for any number
	traits trait
}{
	OpConst: {"const", 0, 0}, OpVector: {"vector", 0, 0}, OpInput: {"input", 0, pinned},
	OpParam: {"param", 0, pinned}, OpResult: {"result", 1, 0},

	OpLoop: {"loop", -1, pinned}, OpIf: {"if", -1, pinned}, OpYield: {"yield", -1, effect},
	OpBreak: {"break", -1, effect}, OpStop: {"stop", 1, effect},
	OpAssume: {"assume", 2, effect}, OpPause: {"pause", 1, effect}, OpBypass: {"bypass", 1, effect},
	OpApart: {"apart", 1, effect},
	OpFlow:  {"flow", 2, effect}, OpDistinct: {"distinct", -1, effect}, OpUnchanged: {"unchanged", 1, effect},
	OpCall: {"call", -1, effect}, OpReturn: {"return", -1, effect},

	OpAdd: {"add", 2, lanewise | commutes}, OpSub: {"sub", 2, lanewise}, OpMul: {"mul", 2, lanewise | commutes},
	OpDiv: {"div", 2, lanewise}, OpRem: {"rem", 2, lanewise}, OpNeg: {"neg", 1, lanewise},
	OpAnd: {"and", 2, lanewise | commutes}, OpOr: {"or", 2, lanewise | commutes},
	OpXor:    {"xor", 2, lanewise | commutes},
	OpAndNot: {"andnot", 2, lanewise}, OpNot: {"not", 1, lanewise},
	OpShl: {"shl", 2, lanewise}, OpShr: {"shr", 2, lanewise},
	OpMin: {"min", 2, lanewise | commutes}, OpMax: {"max", 2, lanewise | commutes},
	OpMathMin: {"mathmin", 2, lanewise | commutes}, OpMathMax: {"mathmax", 2, lanewise | commutes},
	OpLesser: {"lesser", 2, lanewise}, OpGreater: {"greater", 2, lanewise},
	OpAbs: {"abs", 1, lanewise}, OpSqrt: {"sqrt", 1, lanewise}, OpFloor: {"floor", 1, lanewise},
	OpCeil: {"ceil", 1, lanewise}, OpTrunc: {"trunc", 1, lanewise}, OpRoundEven: {"roundeven", 1, lanewise},
	OpFMA: {"fma", 3, lanewise}, OpMulAdd: {"muladd", 3, lanewise}, OpMulHigh: {"mulhigh", 2, lanewise | commutes},
	OpTwoProducts: {"twoproducts", 4, lanewise},
	OpAddSat:      {"addsat", 2, lanewise | commutes}, OpSubSat: {"subsat", 2, lanewise},
	OpAverage: {"average", 2, lanewise | commutes}, OpAbsDiff: {"absdiff", 2, lanewise | commutes},
	OpPopCount: {"popcount", 1, lanewise}, OpLeadingZeros: {"leadingzeros", 1, lanewise},
	OpTrailingZeros: {"trailingzeros", 1, lanewise},
	OpByteSwap:      {"byteswap", 1, lanewise},

	OpEq: {"eq", 2, lanewise | commutes | compares}, OpLt: {"lt", 2, lanewise | compares},
	OpLe: {"le", 2, lanewise | compares}, OpInRange: {"inrange", 2, lanewise | compares},
	OpSelect: {"select", 3, lanewise}, OpConvert: {"convert", 1, lanewise}, OpBitcast: {"bitcast", 1, lanewise},

	OpReciprocal: {"reciprocal", 1, lanewise}, OpPool: {"pool", 1, pinned}, OpDistance: {"distance", 2, 0},
	OpMath: {"math", -1, 0}, OpRows: {"rows", 8, 0},

	OpLoad: {"load", 3, reads}, OpStore: {"store", 4, effect},

	OpSplat: {"splat", 1, 0}, OpExtract: {"extract", 1, 0}, OpReduce: {"reduce", 1, 0}, OpScan: {"scan", 1, 0},
	OpAny: {"any", 1, 0}, OpMaskBits: {"maskbits", 1, 0}, OpSlide: {"slide", 2, 0},
	OpReverse: {"reverse", 1, 0}, OpRepeatLast: {"repeatlast", 1, 0}, OpInterleave: {"interleave", -1, 0},
	OpSumInto: {"suminto", 2, 0}, OpDotInto: {"dotinto", 3, 0},
	OpLoadColumns: {"loadcolumns", 3, reads}, OpStoreColumns: {"storecolumns", -1, effect},
	OpLoadGroup: {"loadgroup", 2, reads}, OpStoreGroup: {"storegroup", -1, effect},
	OpPrefetch: {"prefetch", 2, effect}, OpGather: {"gather", 4, reads},
	OpScatter: {"scatter", 5, effect}, OpCompressStore: {"compressstore", 4, effect},
	OpExpandLoad: {"expandload", 3, reads},

	OpLoadSplat: {"loadsplat", 2, reads}, OpLoadWide: {"loadwide", 2, reads},
	OpLoadSegment: {"loadsegment", 3, reads}, OpStoreSegment: {"storesegment", 3, effect},
	OpPart: {"part", 1, 0}, OpWiden: {"widen", 1, 0}, OpNarrow: {"narrow", 1, 0}, OpJoin: {"join", 2, 0},
	OpPack: {"pack", 2, 0}, OpPackSat: {"packsat", 2, 0}, OpShuffle: {"shuffle", 1, 0}, OpLookup: {"lookup", 2, 0},
	OpBlend: {"blend", 2, 0}, OpUnzip: {"unzip", 2, 0}, OpZip: {"zip", 2, 0}, OpMulLow: {"mullow", 2, commutes},
	OpMulLowSigned: {"mullowsigned", 2, commutes}, OpSumLanes: {"sumlanes", 1, 0},
	OpFirstLanes: {"firstlanes", 1, 0}, OpCopyLanes: {"copylanes", 4, effect},
	OpCompress: {"compress", 2, 0}, OpExpand: {"expand", 2, 0}, OpPermute: {"permute", 2, 0},
	OpScratch: {"scratch", 0, 0}, OpTable: {"table", 0, 0}, OpInst: {"inst", -1, 0},
}

// String returns the name that printed IR and rules use.
func (op Op) String() string { return ops[op].name }

// OpNamed is the inverse of String.
func OpNamed(name string) (Op, bool) {
	for op := range numOps {
		if op.String() == name {
			return op, true
		}
	}
	return 0, false
}

func (op Op) has(t trait) bool { return ops[op].traits&t != 0 }

// OneOf reports whether op is in a list.
func (op Op) OneOf(list ...Op) bool { return slices.Contains(list, op) }

// Lanewise reports whether op treats each lane on its own, and so has the
// same meaning on scalars and vectors.
func (op Op) Lanewise() bool { return op.has(lanewise) }

// Commutes reports whether the two arguments of op may change places.
func (op Op) Commutes() bool { return op.has(commutes) }

// Compares reports whether op yields Bool from numbers.
func (op Op) Compares() bool { return op.has(compares) }

// LongestShift returns the count past which a shift of some kind gives nothing new.
func (op Op) LongestShift(k Kind) int64 {
	if op == OpShr && k.IsSigned() {
		return k.Bits() - 1 // by then only the sign is left
	}
	return k.Bits()
}

// MathNames lists the functions of package math that OpMath stands for.
var MathNames = []string{"Exp", "Exp2", "Expm1", "Log", "Log2", "Log10", "Log1p", "Pow", "Sin", "Cos", "Tan",
	"Asin", "Acos", "Atan", "Atan2", "Tanh", "Erf", "Erfc", "Cbrt", "Hypot", "Round"}

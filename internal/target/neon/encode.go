package neon

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/kerngen/kerngen/internal/ir"
)

// encoding is how one mnemonic is encoded.
type encoding struct {
	opcode uint32 // with every variable field zero
	shape  shape
	lanes  string // the letters of the lanes that it takes; of the narrower, if there are two
	cost   ir.Cost
}

// shape is a list of operands, and where the lane's size and the immediate go.
// D, N and M are registers, and I is the immediate. T is a whole register of
// lanes, H a half, W a whole one of lanes twice as wide, L one lane, and G the
// letter of an integer register that holds one.
type shape struct {
	operands string
	fields   func(scale, imm uint32) uint32 // scale is log2 of the lane's bytes
}

func intSize(scale, _ uint32) uint32      { return scale << 22 }
func floatSize(scale, _ uint32) uint32    { return scale & 1 << 22 }
func leftShift(scale, by uint32) uint32   { return (8<<scale + by) << 16 }
func rightShift(scale, by uint32) uint32  { return (16<<scale - by) << 16 }
func laneIndex(scale, lane uint32) uint32 { return (2*lane + 1) << scale << 16 }

// upperHalf is the bit that makes H the upper half of its register.
const upperHalf = 1 << 30

var (
	three      = shape{"vD.T, vN.T, vM.T", intSize}
	two        = shape{"vD.T, vN.T", intSize}
	threeFloat = shape{"vD.T, vN.T, vM.T", floatSize}
	twoFloat   = shape{"vD.T, vN.T", floatSize}
	long       = shape{"vD.W, vN.H, vM.H", intSize}
	wide       = shape{"vD.W, vN.W, vM.H", intSize}
	narrow     = shape{"vD.H, vN.W", intSize}
	pairwise   = shape{"vD.W, vN.T", intSize}
	left       = shape{"vD.T, vN.T, #I", leftShift}
	right      = shape{"vD.T, vN.T, #I", rightShift}
	extension  = shape{"vD.W, vN.H", leftShift}
	dot        = shape{"vD.4s, vN.T, vM.T", intSize}
	byLane     = shape{"vD.T, vN.T, vM.L[I]", func(scale, lane uint32) uint32 {
		word := lane << (scale - 2)
		return floatSize(scale, 0) | word&1<<21 | word>>1<<11
	}}
)

// encodings holds the instructions by mnemonic. What follows a slash tells apart the forms of one.
var encodings = map[string]encoding{
	"and": {0x4e201c00, three, "b", logic}, "bic": {0x4e601c00, three, "b", logic},
	"orr": {0x4ea01c00, three, "b", logic}, "orn": {0x4ee01c00, three, "b", logic},
	"eor": {0x6e201c00, three, "b", logic}, "mvn": {0x6e205800, two, "b", logic},
	"bsl": {0x6e601c00, three, "b", logic},
	"bit": {0x6ea01c00, three, "b", logic}, "bif": {0x6ee01c00, three, "b", logic},

	"add": {0x4e208400, three, "bhsd", logic}, "sub": {0x6e208400, three, "bhsd", logic},
	"abs": {0x4e20b800, two, "bhsd", logic}, "neg": {0x6e20b800, two, "bhsd", logic},
	"sqadd": {0x4e200c00, three, "bhsd", logic}, "uqadd": {0x6e200c00, three, "bhsd", logic},
	"sqsub": {0x4e202c00, three, "bhsd", logic}, "uqsub": {0x6e202c00, three, "bhsd", logic},
	"srhadd": {0x4e201400, three, "bhs", logic}, "urhadd": {0x6e201400, three, "bhs", logic},
	"smax": {0x4e206400, three, "bhs", logic}, "umax": {0x6e206400, three, "bhs", logic},
	"smin": {0x4e206c00, three, "bhs", logic}, "umin": {0x6e206c00, three, "bhs", logic},
	"sabd": {0x4e207400, three, "bhs", logic}, "uabd": {0x6e207400, three, "bhs", logic},
	"cmeq": {0x6e208c00, three, "bhsd", logic}, "cmtst": {0x4e208c00, three, "bhsd", logic},
	"cmgt": {0x4e203400, three, "bhsd", logic}, "cmhi": {0x6e203400, three, "bhsd", logic},
	"cmge": {0x4e203c00, three, "bhsd", logic}, "cmhs": {0x6e203c00, three, "bhsd", logic},
	"cnt": {0x4e205800, two, "b", logic}, "clz": {0x6e204800, two, "bhs", logic},
	"mul": {0x4e209c00, three, "bhs", multiply.Times(2)},
	"mla": {0x4e209400, three, "bhs", accumulate.Times(2)}, "mls": {0x6e209400, three, "bhs", accumulate.Times(2)},

	"shl":  {0x4f005400, left, "bhsd", shift},
	"sshr": {0x4f000400, right, "bhsd", shift}, "ushr": {0x6f000400, right, "bhsd", shift},
	"ssra": {0x4f001400, right, "bhsd", accumulate}, "usra": {0x6f001400, right, "bhsd", accumulate},
	"sshl": {0x4e204400, three, "bhsd", shift}, "ushl": {0x6e204400, three, "bhsd", shift},

	"sxtl":  {0x0f00a400, extension, "bhs", shift},
	"saddl": {0x0e200000, long, "bhs", logic}, "uaddl": {0x2e200000, long, "bhs", logic},
	"ssubl": {0x0e202000, long, "bhs", logic}, "usubl": {0x2e202000, long, "bhs", logic},
	"saddw": {0x0e201000, wide, "bhs", logic}, "uaddw": {0x2e201000, wide, "bhs", logic},
	"ssubw": {0x0e203000, wide, "bhs", logic}, "usubw": {0x2e203000, wide, "bhs", logic},
	"smull": {0x0e20c000, long, "bhs", multiply}, "umull": {0x2e20c000, long, "bhs", multiply},
	"smlal": {0x0e208000, long, "bhs", accumulate}, "umlal": {0x2e208000, long, "bhs", accumulate},
	"smlsl": {0x0e20a000, long, "bhs", accumulate}, "umlsl": {0x2e20a000, long, "bhs", accumulate},
	"saddlp": {0x4e202800, pairwise, "bhs", logic}, "uaddlp": {0x6e202800, pairwise, "bhs", logic},
	"sadalp": {0x4e206800, pairwise, "bhs", accumulate}, "uadalp": {0x6e206800, pairwise, "bhs", accumulate},
	"sdot": {0x4e809400, dot, "b", logic}, "udot": {0x6e809400, dot, "b", logic},
	"addp": {0x4e20bc00, three, "bhsd", logic}, "umaxp": {0x6e20a400, three, "bhs", logic},
	"xtn": {0x0e212800, narrow, "bhs", logic}, "shrn": {0x0f008400, shape{"vD.H, vN.W, #I", rightShift}, "bhs", shift},
	"addhn": {0x0e204000, shape{"vD.H, vN.W, vM.W", intSize}, "bhs", logic},
	"sqxtn": {0x0e214800, narrow, "bhs", convert}, "sqxtun": {0x2e212800, narrow, "bhs", convert},

	"fadd": {0x4e20d400, threeFloat, "sd", floatAdd}, "fsub": {0x4ea0d400, threeFloat, "sd", floatAdd},
	"fmul": {0x6e20dc00, threeFloat, "sd", floatMul}, "fdiv": {0x6e20fc00, threeFloat, "sd", divide},
	"fmla": {0x4e20cc00, threeFloat, "sd", floatMul}, "fmls": {0x4ea0cc00, threeFloat, "sd", floatMul},
	"fmul/lane": {0x4f809000, byLane, "sd", floatMul},
	"fmla/lane": {0x4f801000, byLane, "sd", floatMul}, "fmls/lane": {0x4f805000, byLane, "sd", floatMul},
	"fmax": {0x4e20f400, threeFloat, "sd", floatAdd}, "fmin": {0x4ea0f400, threeFloat, "sd", floatAdd},
	"fabd": {0x6ea0d400, threeFloat, "sd", floatAdd}, "fcmeq": {0x4e20e400, threeFloat, "sd", logic},
	"fcmge": {0x6e20e400, threeFloat, "sd", logic}, "fcmgt": {0x6ea0e400, threeFloat, "sd", logic},
	"fabs": {0x4ea0f800, twoFloat, "sd", logic}, "fneg": {0x6ea0f800, twoFloat, "sd", logic},
	"fsqrt":  {0x6ea1f800, twoFloat, "sd", divide},
	"frintn": {0x4e218800, twoFloat, "sd", convert}, "frintp": {0x4ea18800, twoFloat, "sd", convert},
	"frintm": {0x4e219800, twoFloat, "sd", convert}, "frintz": {0x4ea19800, twoFloat, "sd", convert},
	"scvtf": {0x4e21d800, twoFloat, "sd", convert}, "ucvtf": {0x6e21d800, twoFloat, "sd", convert},
	"fcvtzs": {0x4ea1b800, twoFloat, "sd", convert},
	"fcvtl":  {0x0e617800, shape{"vD.W, vN.H", floatSize}, "s", convert},
	"fcvtn":  {0x0e616800, shape{"vD.H, vN.W", floatSize}, "s", convert},

	"uzp1": {0x4e001800, three, "bhsd", logic}, "uzp2": {0x4e005800, three, "bhsd", logic},
	"zip1": {0x4e003800, three, "bhsd", logic}, "zip2": {0x4e007800, three, "bhsd", logic},
	"rev16": {0x4e201800, two, "b", logic}, "rev32": {0x6e200800, two, "bh", logic},
	"rev64":    {0x4e200800, two, "bhs", logic},
	"movi":     {0x6f00e400, shape{"vD.T, #0", func(_, _ uint32) uint32 { return 0 }}, "d", logic},
	"ext":      {0x6e000000, shape{"vD.T, vN.T, vM.T, #I", func(_, by uint32) uint32 { return by << 11 }}, "b", logic},
	"tbl":      {0x4e000000, shape{"vD.T, {vN.T}, vM.T", intSize}, "b", shift},
	"dup":      {0x4e000c00, shape{"vD.T, GN", laneIndex}, "bhsd", crossing},
	"dup/lane": {0x4e000400, shape{"vD.T, vN.L[I]", laneIndex}, "bhsd", logic},
	"ins":      {0x4e001c00, shape{"vD.L[I], GN", laneIndex}, "bhsd", crossing},
	"smov":     {0x4e002c00, shape{"xD, vN.L[I]", laneIndex}, "bhs", crossing},
	"umov":     {0x0e003c00, shape{"GD, vN.L[I]", laneIndex}, "bhs", crossing},
	"umov/64":  {0x4e003c00, shape{"GD, vN.L[I]", laneIndex}, "d", crossing},
}

// extensions holds the field of package cpu for each mnemonic that is not in Armv8.0.
var extensions = map[string]string{"sdot": "ARM64.HasASIMDDP", "udot": "ARM64.HasASIMDDP"}

// opcode is an encoding with everything chosen but its registers.
type opcode struct {
	name  string
	size  int // of a lane in bytes
	imm   int64
	upper bool
}

func (o opcode) scale() int { return bits.TrailingZeros(uint(o.size)) }

func (o opcode) exists() bool {
	return strings.Contains(encodings[o.name].lanes, "bhsd"[o.scale():][:1])
}

// text returns the instruction on some of %d and %0 to %3, given in Arm's order.
func (o opcode) text(registers string) string {
	if !o.exists() {
		panic(fmt.Sprintf("no %s for lanes of %d bytes", o.name, o.size))
	}
	r, scale := encodings[o.name], o.scale()
	mnemonic, _, _ := strings.Cut(o.name, "/")
	word, whole := r.opcode|r.shape.fields(uint32(scale), uint32(o.imm)), []string{"16b", "8h", "4s", "2d", ""}
	half := []string{"8b", "4h", "2s", ""}[scale]
	if o.upper {
		mnemonic, word, half = mnemonic+"2", word|upperHalf, whole[scale]
	}
	names := []string{"T", whole[scale], "W", whole[scale+1], "H", half,
		"L", "bhsd"[scale:][:1], "G", "wwwx"[scale:][:1], "I", fmt.Sprint(o.imm)}
	for i, register := range registers {
		names = append(names, "DNM"[i:i+1], "%"+string(register))
	}
	return fmt.Sprintf("%#08x %s %s", word, mnemonic, strings.NewReplacer(names...).Replace(r.shape.operands))
}

// encode finishes what text made, with number giving each register. It returns
// false for an instruction in Go's syntax.
func encode(text string, number func(register byte) int) (word uint32, syntax string, ok bool) {
	hex, syntax, _ := strings.Cut(text, " ")
	opcode, err := strconv.ParseUint(hex, 0, 32)
	if err != nil {
		return 0, text, false
	}
	word = uint32(opcode)
	for i, operand := range strings.Split(syntax, "%")[1:] {
		word |= uint32(number(operand[0])) << []int{0, 5, 16}[i]
	}
	return word, syntax, true
}

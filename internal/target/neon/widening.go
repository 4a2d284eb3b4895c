package neon

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// wideningRows has the operations that change the size of lanes.
var wideningRows = machine.Table{
	{Op: ir.OpWiden, Emit: by(widen)},
	{Op: ir.OpNarrow, Emit: by(func(e emitter) *ir.Value { return e.narrowed(e.V, nil) })},
	{Op: ir.OpPack, Emit: by(pack)},
	{Op: ir.OpPackSat, Emit: by(pack)},
	{Op: ir.OpMulLow, Emit: multiplyLowWords("umull")},
	{Op: ir.OpMulLowSigned, Emit: multiplyLowWords("smull")},
	{Op: ir.OpSumLanes, From: int8s & unsigned, To: int16s, Text: "uaddlp"},
	{Op: ir.OpSumLanes, From: int16s & signed, To: int32s, Text: "saddlp"},
	{Op: ir.OpSumLanes, From: int32s & signed, To: int64s, Text: "saddlp"},
	{Op: ir.OpSumInto, From: int8s | int16s&signed, To: int32s, Emit: by(sumInto)},
	{Op: ir.OpDotInto, From: int8s | int16s&signed, To: int32s, Emit: by(dotInto)},
}

// dotRows has the uses of SDOT and UDOT.
var dotRows = machine.Table{
	{Op: ir.OpSumInto, From: int8s, To: int32s, Emit: by(dotBytes)},
	{Op: ir.OpDotInto, From: int8s, To: int32s, Emit: by(dotBytes)},
	{Op: ir.OpSumLanes, To: int32s, If: sumsFours, Emit: by(sumFours)},
}

// half is the lower or upper lanes of a selected register, which a widening instruction reads.
type half struct {
	of    *ir.Value
	kind  ir.Kind
	upper bool
}

func (h half) opcode(name string) opcode {
	return opcode{name: prefixed(h.kind, name), size: h.kind.Size(), upper: h.upper}
}

// extended returns the lanes of h at twice their width. Interleaving with zero
// runs in more pipes than a shift does.
func (e emitter) extended(h half) *ir.Value {
	switch {
	case h.kind.IsFloat():
		return e.emit(opcode{name: "fcvtl", size: 4, upper: h.upper}, h.of)
	case h.kind.IsSigned():
		return e.emit(h.opcode("xtl"), h.of)
	}
	return e.do(h.zip(), h.kind.Size(), h.of, e.zero())
}

func (h half) zip() string {
	if h.upper {
		return "zip2"
	}
	return "zip1"
}

func (e emitter) zero() *ir.Value { return e.Const(lanesOf(ir.U8), 0) }

// lastHalf returns what the last doubling of an OpWiden reads.
func (e emitter) lastHalf(widen *ir.Value) half {
	x, start := widen.Args[0], 0
	k, size := x.Kind(), widen.Kind().Size()
	if x.Op == ir.OpPart && int(x.Imm)%(16*k.Size()/size) == 0 {
		x, start = x.Args[0], int(x.Imm)
	}
	h := half{e.Of(x), k, start >= 8}
	for 2*h.kind.Size() < size {
		start = start % 8 * 2
		h = half{e.extended(h), h.kind.Resized(2 * h.kind.Size()), start >= 8}
	}
	return h
}

func widen(e emitter) *ir.Value {
	wider := e.extended(e.lastHalf(e.V))
	if e.V.Kind().IsFloat() && e.V.Args[0].Kind().IsInt() {
		return e.do("scvtf", e.V.Kind().Size(), wider)
	}
	return wider
}

func isExtension(v *ir.Value) bool { return v.Uncast().Op == ir.OpWiden && v.Uncast().Kind().IsInt() }

// halves reports whether x and y are extended from like halves, and returns
// those. A small constant, or a repeated narrow scalar, will do for y.
func (e emitter) halves(x, y *ir.Value) (h half, other *ir.Value, ok bool) {
	if !isExtension(x) {
		return h, nil, false
	}
	h = e.lastHalf(x.Uncast())
	if y.Op == ir.OpConst && h.kind.Wrap(y.Imm) == y.Imm {
		return h, e.Const(lanesOf(h.kind), y.Imm), true
	}
	y = y.Uncast()
	repeatsScalar := y.Op == ir.OpSplat && machine.FromInteger(y) && y.Args[0].Kind() == y.Kind()
	if repeatsScalar && analysis.NewRanges().Of(y.Args[0]).Fits(h.kind) {
		return h, e.do("dup", h.kind.Size(), e.Of(y.Args[0])), true
	}
	if !isExtension(y) {
		return h, nil, false
	}
	g := e.lastHalf(y.Uncast())
	return h, g.of, g.kind == h.kind && g.upper == h.upper
}

// factors is halves for the arguments of a product, in either order.
func (e emitter) factors(product *ir.Value) (h half, other *ir.Value, ok bool) {
	if x, y := product.Args[0], product.Args[1]; isExtension(x) {
		return e.halves(x, y)
	}
	return e.halves(product.Args[1], product.Args[0])
}

// addOrSubtract takes into the instruction what made one or both of its arguments, if it can.
func addOrSubtract(e emitter) *ir.Value {
	x, y, size := e.V.Args[0], e.V.Args[1], e.V.Kind().Size()
	name, orders := "sub", [][2]*ir.Value{{x, y}}
	if e.V.Op == ir.OpAdd {
		name, orders = "add", append(orders, [2]*ir.Value{y, x})
	}
	if h, other, ok := e.halves(x, y); ok {
		return e.emit(h.opcode(name+"l"), h.of, other)
	}
	for _, order := range orders {
		sum, term := e.Of(order[0]), order[1].Uncast()
		if term.Block != e.V.Block {
			continue // it is made less often than this
		}
		switch product := "ml" + name[:1]; {
		case isExtension(term):
			h := e.lastHalf(term)
			return e.emit(h.opcode(name+"w"), sum, h.of)
		case term.Op == ir.OpMul && term.Kind().IsInt():
			if h, other, ok := e.factors(term); ok {
				return e.update(h.opcode(product+"l"), sum, h.of, other)
			} else if size < 8 {
				return e.update(opcode{name: product, size: size}, sum, e.Of(term.Args[0]), e.Of(term.Args[1]))
			}
		case term.Op == ir.OpMulLow:
			x, y := e.lowWords(term.Args[0]), e.lowWords(term.Args[1])
			return e.update(opcode{name: "u" + product + "l", size: 4}, sum, x, y)
		case name == "sub":
		case term.Op == ir.OpSumLanes:
			from := term.Args[0].Kind()
			return e.update(opcode{name: prefixed(from, "adalp"), size: from.Size()}, sum, e.Of(term.Args[0]))
		case term.Op == ir.OpShr && term.Args[1].Op == ir.OpConst:
			o := opcode{name: prefixed(term.Kind(), "sra"), size: size, imm: term.Args[1].Imm}
			return e.update(o, sum, e.Of(term.Args[0]))
		}
	}
	return nil
}

// lowWords returns the low 32 bits of two 64-bit lanes, side by side.
func (e emitter) lowWords(v *ir.Value) *ir.Value {
	switch v = v.Uncast(); {
	case v.Op == ir.OpConst:
		return e.Const(lanesOf(ir.U32), v.Imm)
	case v.Op == ir.OpShr && v.Args[1].Is(32):
		return e.do("uzp2", 4, e.Of(v.Args[0]), e.Of(v.Args[0]))
	}
	return e.do("xtn", 4, e.Of(v))
}

// products returns the full products of the lower lanes of x and y, and of the upper.
func (e emitter) products(k ir.Kind, x, y *ir.Value) (lower, upper *ir.Value) {
	return e.emit(half{kind: k}.opcode("mull"), x, y), e.emit(half{kind: k, upper: true}.opcode("mull"), x, y)
}

func multiplyLowWords(name string) func(machine.Emitter) *ir.Value {
	return by(func(e emitter) *ir.Value { return e.do(name, 4, e.lowWords(e.V.Args[0]), e.lowWords(e.V.Args[1])) })
}

func multiplyHigh(e emitter) *ir.Value {
	lower, upper := e.products(e.V.Kind(), e.Arg(0), e.Arg(1))
	return e.do("uzp2", e.V.Kind().Size(), lower, upper)
}

// multiplyInts has the products of extended lanes, and those of 64 bits.
func multiplyInts(e emitter) *ir.Value {
	if h, other, ok := e.factors(e.V); ok {
		return e.emit(h.opcode("mull"), h.of, other)
	} else if e.V.Kind().Size() < 8 {
		return nil
	}
	// One multiplication of 32-bit lanes gives both cross products.
	cross := e.do("uaddlp", 4, e.do("mul", 4, e.Arg(0), e.do("rev64", 4, e.Arg(1))))
	upper := e.emit(opcode{name: "shl", size: 8, imm: 32}, cross)
	return e.update(opcode{name: "umlal", size: 4}, upper, e.lowWords(e.V.Args[0]), e.lowWords(e.V.Args[1]))
}

// addPairs adds each pair of 16-bit lanes, which have the sign of k, to a 32-bit lane.
func (e emitter) addPairs(k ir.Kind, sum, x *ir.Value) *ir.Value {
	return e.update(opcode{name: prefixed(k, "adalp"), size: 2}, sum, x)
}

func sumInto(e emitter) *ir.Value {
	k, x := e.V.Args[1].Kind(), e.Arg(1)
	if k.Size() == 1 {
		x = e.do(prefixed(k, "addlp"), 1, x)
	}
	return e.addPairs(k, e.Arg(0), x)
}

func dotInto(e emitter) *ir.Value {
	k, sum, x, y := e.V.Args[1].Kind(), e.Arg(0), e.Arg(1), e.Arg(2)
	lower, upper := e.products(k, x, y)
	switch anyLanes := e.V.Imm == ir.AnyLanes; {
	case anyLanes && k.Size() == 1:
		return e.addPairs(k, e.addPairs(k, sum, lower), upper)
	case anyLanes:
		sum = e.update(half{kind: k}.opcode("mlal"), sum, x, y)
		return e.update(half{kind: k, upper: true}.opcode("mlal"), sum, x, y)
	case k.Size() == 1:
		lower, upper = e.do(prefixed(k, "addlp"), 2, lower), e.do(prefixed(k, "addlp"), 2, upper)
	}
	return e.do("add", 4, sum, e.do("addp", 4, lower, upper))
}

// dotBytes adds products of bytes, or else bytes as their products with one.
func dotBytes(e emitter) *ir.Value {
	k, y := e.V.Args[1].Kind(), e.Arg(len(e.V.Args)-1)
	if e.V.Op == ir.OpSumInto {
		y = e.Const(lanesOf(k), 1)
	}
	return e.update(opcode{name: prefixed(k, "dot"), size: 1}, e.Arg(0), e.Arg(1), y)
}

// zeroing clears the result's register, which costs recent cores nothing.
var zeroing = opcode{name: "movi", size: 8}.text("d")

func sumsFours(v *ir.Value) bool {
	return v.Args[0].Op == ir.OpSumLanes && machine.OperandKind(v.Args[0]) == ir.U8
}

// sumFours does two rounds of pairwise sums of bytes as one dot product.
func sumFours(e emitter) *ir.Value {
	return e.vector(define("sumFours", logic, func(inst *ir.Inst) {
		inst.Forms, inst.Early = []ir.Form{form(zeroing+"; "+opcode{name: "udot", size: 1}.text("d01"), -1)}, true
	}), e.Of(e.V.Args[0].Args[0]), e.Const(lanesOf(ir.U8), 1))
}

// narrowed converts the F64 lanes of an OpNarrow, into the upper half of lower
// if that is given. Integers saturate, as Go's conversion does on arm64.
func (e emitter) narrowed(v, lower *ir.Value) *ir.Value {
	o, x := opcode{name: "fcvtn", size: 4, upper: lower != nil}, e.Of(v.Args[0])
	if v.Kind().IsInt() {
		o.name, x = "sqxtn", e.do("fcvtzs", 8, x)
	}
	if lower == nil {
		return e.emit(o, x)
	}
	return e.update(o, lower, x)
}

func narrowIntoUpperHalf(e emitter) *ir.Value { return e.narrowed(e.V.Args[1], e.Arg(0)) }

// isIntSum reports whether v is an addition that takes nothing else into its instruction.
func isIntSum(v *ir.Value) bool {
	absorbs := func(arg *ir.Value) bool { return arg.Op == ir.OpMul || isExtension(arg) }
	return v.Op == ir.OpAdd && v.Kind().IsInt() && !slices.ContainsFunc(v.Args, absorbs)
}

// pack narrows two registers into one, together with a shift that both have had.
func pack(e emitter) *ir.Value {
	k, x, y := e.V.Kind(), e.V.Args[0].Uncast(), e.V.Args[1].Uncast()
	o := opcode{name: machine.Spell("sqxt{n|un}", k, nil), size: k.Size()}
	if e.V.Op == ir.OpPack {
		shiftedAlike := x.Op == ir.OpShr && y.Op == ir.OpShr && x.Args[1] == y.Args[1] && x.Args[1].Op == ir.OpConst
		if !shiftedAlike || x.Args[1].Imm > k.Bits() {
			return e.do("uzp1", k.Size(), e.Arg(0), e.Arg(1))
		}
		o.name, o.imm, x, y = "shrn", x.Args[1].Imm, x.Args[0], y.Args[0]
		if x, y := x.Uncast(), y.Uncast(); o.imm == k.Bits() && isIntSum(x) && isIntSum(y) {
			o = opcode{name: "addhn", size: k.Size()}
			lower := e.emit(o, e.OfAll(x.Args)...)
			o.upper = true
			return e.update(o, lower, e.Of(y.Args[0]), e.Of(y.Args[1]))
		} else if o.imm == k.Bits() {
			return e.do("uzp2", k.Size(), e.Of(x), e.Of(y))
		}
	}
	lower := e.emit(o, e.Of(x))
	o.upper = true
	return e.update(o, lower, e.Of(y))
}

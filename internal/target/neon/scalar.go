package neon

import (
	"math/bits"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// scalarRows has the operations in integer registers.
var scalarRows = machine.Scalars(machine.Table{
	{Op: ir.OpAdd, If: bySmall, Cost: scalar, Text: "ADD $%i, R%0, R%d", Args: "0 $1", Wraps: true},
	{Op: ir.OpAdd, Emit: withShift("ADD"), Cost: scalar, Text: "ADD R%1, R%0, R%d", Wraps: true},
	{Op: ir.OpSub, Emit: withShift("SUB"), Cost: scalar, Text: "SUB R%1, R%0, R%d", Wraps: true},
	{Op: ir.OpNeg, Cost: scalar, Text: "NEG R%0, R%d", Wraps: true},
	{Op: ir.OpMul, Emit: multiplyByShift, Cost: scalar.Times(2), Text: "MUL R%1, R%0, R%d", Wraps: true},
	{Op: ir.OpMin, Cost: scalar.Times(2), Text: "CMP R%1, R%0; CSEL {LT|LO}, R%0, R%1, R%d"},
	{Op: ir.OpMax, Cost: scalar.Times(2), Text: "CMP R%1, R%0; CSEL {GT|HI}, R%0, R%1, R%d"},

	{Op: ir.OpAnd, If: byRun, Cost: scalar, Text: "AND $%i, R%0, R%d", Args: "0 $1"},
	{Op: ir.OpAnd, Emit: withShift("AND"), Cost: scalar, Text: "AND R%1, R%0, R%d"},
	{Op: ir.OpOr, If: byRun, Cost: scalar, Text: "ORR $%i, R%0, R%d", Args: "0 $1"},
	{Op: ir.OpOr, Emit: withShift("ORR"), Cost: scalar, Text: "ORR R%1, R%0, R%d"},
	{Op: ir.OpXor, If: byRun, Cost: scalar, Text: "EOR $%i, R%0, R%d", Args: "0 $1"},
	{Op: ir.OpXor, Emit: withShift("EOR"), Cost: scalar, Text: "EOR R%1, R%0, R%d"},
	{Op: ir.OpAndNot, Emit: withShift("BIC"), Cost: scalar, Text: "BIC R%1, R%0, R%d"},
	{Op: ir.OpNot, From: ints, Cost: scalar, Text: "MVN R%0, R%d", Wraps: true},
	{Op: ir.OpNot, If: func(v *ir.Value) bool { return v.Args[0].Op.Compares() }, Emit: setFlag},
	{Op: ir.OpNot, Cost: scalar, Text: "EOR $1, R%0, R%d"},
	{Op: ir.OpShl, If: machine.OpAt("1", ir.OpConst), Cost: scalar, Text: shiftLeft, Args: "0 $1", Wraps: true},
	{Op: ir.OpShl, Cost: scalar, Text: "LSL R%1, R%0, R%d", Wraps: true},
	{Op: ir.OpShr, If: machine.OpAt("1", ir.OpConst), Cost: scalar, Text: "{ASR|LSR} $%i, R%0, R%d", Args: "0 $1"},
	{Op: ir.OpShr, Cost: scalar, Text: "{ASR|LSR} R%1, R%0, R%d"},
	{Op: ir.OpPopCount, From: int64s, Emit: by(countBits)},
	{Op: ir.OpTrailingZeros, From: int64s, Cost: scalar.Times(2), Text: "RBIT R%0, R%d; CLZ R%d, R%d"},

	{Op: ir.OpEq, Emit: setFlag},
	{Op: ir.OpLt, Emit: setFlag},
	{Op: ir.OpInRange, Emit: setFlag},
	{Op: ir.OpSelect, Emit: conditionalMove},
	{Op: ir.OpConvert, Emit: machine.ConvertScalar},
	{Op: ir.OpBitcast, Emit: machine.ConvertScalar},
})

const shiftLeft = "LSL $%i, R%0, R%d"

func bySmall(v *ir.Value) bool { return isSmall(v.Args[1]) }

// isSmall reports whether v is a constant that an addition or comparison can hold.
func isSmall(v *ir.Value) bool { return v.Op == ir.OpConst && -4096 < v.Imm && v.Imm < 4096 }

// byRun reports whether a logical instruction can hold the second argument of v:
// a constant that is one run of ones, which may wrap around.
func byRun(v *ir.Value) bool {
	c := uint64(v.Args[1].Imm)
	return v.Args[1].Op == ir.OpConst && bits.OnesCount64(c^bits.RotateLeft64(c, 1)) == 2
}

// shifted returns what v is shifted left from, and by how much.
func shifted(v *ir.Value) (*ir.Value, int64) {
	if v.Kind().Size() == 8 && (v.Op == ir.OpMul || v.Op == ir.OpShl) && v.Args[1].Op == ir.OpConst {
		if c := v.Args[1].Imm; v.Op == ir.OpShl {
			return v.Args[0], c
		} else if c > 0 && c&(c-1) == 0 {
			return v.Args[0], int64(bits.TrailingZeros64(uint64(c)))
		}
	}
	return v, 0
}

// moveName returns the move that extends a kind to 64 bits.
func moveName(k ir.Kind) string {
	if k.Size() == 8 {
		return "MOVD"
	}
	return machine.Spell([]string{1: "MOVB{|U}", 2: "MOVH{|U}", 4: "MOVW{|U}"}[k.Size()], k, nil)
}

func extend(e machine.Emitter, x *ir.Value) *ir.Value {
	if e.V.Kind().Size() == 8 {
		return x
	}
	return e.Inst(plain(scalar, moveName(e.V.Kind())+" R%0, R%d"), 0, x)
}

// withShift takes into an instruction the left shift of an argument, if that is made as often.
func withShift(name string) func(machine.Emitter) *ir.Value {
	return func(e machine.Emitter) *ir.Value {
		x, y := e.V.Args[0], e.V.Args[1]
		if _, shift := shifted(x); shift > 0 && x.Block == e.V.Block && e.V.Op.Commutes() {
			x, y = y, x
		}
		if from, shift := shifted(y); shift > 0 && y.Block == e.V.Block {
			return e.Inst(plain(scalar, name+" R%1<<%i, R%0, R%d"), shift, e.Of(x), e.Of(from))
		}
		return nil
	}
}

func multiplyByShift(e machine.Emitter) *ir.Value {
	if from, shift := shifted(e.V); shift > 0 {
		return e.Inst(plain(scalar, shiftLeft), shift, e.Of(from))
	}
	return nil
}

// countBits goes through a vector register, since only those can count.
func countBits(e emitter) *ir.Value {
	if x := e.V.Args[0]; x.Op == ir.OpMaskBits {
		return e.lane(ir.U8, e.weigh(x.Args[0], 16, func(int64) int64 { return 1 }), 0)
	}
	counts := e.do("cnt", 1, e.do("dup", 8, e.Arg(0)))
	for range 3 {
		counts = e.do("addp", 1, counts, counts)
	}
	return e.lane(ir.U8, counts, 0)
}

var opposites = map[string]string{"LT": "GE", "GE": "LT", "GT": "LE", "LE": "GT",
	"LO": "HS", "HS": "LO", "HI": "LS", "LS": "HI", "EQ": "NE", "NE": "EQ"}

// branch is a test that holds under a condition code.
func branch(text, code string) *ir.Inst {
	return define(text+code, scalar, func(inst *ir.Inst) {
		inst.Forms, inst.Jumps = []ir.Form{form(text, -1)}, [2]string{"B" + opposites[code], "B" + code}
	})
}

// comparison is how to set the flags for a Bool, on arguments from 0 on.
type comparison struct {
	text, code string
	imm        int64
	args       []*ir.Value
}

func compare(e emitter, cond *ir.Value) comparison {
	with := func(x *ir.Value, c int64, code string) comparison {
		return comparison{"CMP $%i, R%0", code, c, []*ir.Value{x}}
	}
	switch cond.Op {
	case ir.OpNot:
		c := compare(e, cond.Args[0])
		c.code = opposites[c.code]
		return c
	case ir.OpAny:
		mask := e.Of(cond.Args[0])
		return with(e.lane(ir.U64, e.do("umaxp", 4, mask, mask), 0), 0, "NE")
	case ir.OpEq, ir.OpLt, ir.OpInRange:
		x, y := cond.Args[0], cond.Args[1]
		less, greater := "LO", "HI"
		if cond.Op == ir.OpEq {
			less, greater = "EQ", "EQ"
		} else if cond.Op == ir.OpLt && x.Kind().IsSigned() {
			less, greater = "LT", "GT"
		}
		switch {
		case isSmall(y) && y.Imm >= 0:
			return with(e.Of(x), y.Imm, less)
		case isSmall(x) && x.Imm >= 0:
			return with(e.Of(y), x.Imm, greater)
		}
		return comparison{text: "CMP R%1, R%0", code: less, args: e.OfAll(cond.Args)}
	}
	return with(e.Of(cond), 0, "NE")
}

func test(e machine.Emitter, cond *ir.Value) *ir.Value {
	c := compare(emitter{e}, cond)
	return e.Typed(ir.Type{}, branch(c.text, c.code), c.imm, c.args...)
}

func setFlag(e machine.Emitter) *ir.Value {
	c := compare(emitter{e}, e.V)
	return e.Inst(plain(scalar.Times(2), c.text+"; CSET "+c.code+", R%d"), c.imm, c.args...)
}

func conditionalMove(e machine.Emitter) *ir.Value {
	c := compare(emitter{e}, e.V.Args[0])
	text := c.text + "; CSEL " + c.code + []string{1: ", R%1, R%2, R%d", 2: ", R%2, R%3, R%d"}[len(c.args)]
	return e.Inst(plain(scalar.Times(2), text), c.imm, append(c.args, e.Arg(1), e.Arg(2))...)
}

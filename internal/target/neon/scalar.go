package neon

import (
	"math/bits"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// An integer register always holds its value extended to 64 bits, and a Bool as 0 or 1.

// isSmall reports whether v is a constant that an addition or comparison can hold.
func isSmall(v *ir.Value) bool { return v.Op == ir.OpConst && -4096 < v.Imm && v.Imm < 4096 }

// isRun reports whether v is a constant that a logical instruction can hold:
// one run of ones, which may wrap around.
func isRun(v *ir.Value) bool {
	return v.Op == ir.OpConst && bits.OnesCount64(uint64(v.Imm)^bits.RotateLeft64(uint64(v.Imm), 1)) == 2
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
	return map[int]string{1: "MOVB", 2: "MOVH", 4: "MOVW"}[k.Size()] + sign(k, "", "U")
}

// extend wraps a result to its kind.
func extend(e machine.Emitter, x *ir.Value) *ir.Value {
	if e.V.Kind().Size() == 8 {
		return x
	}
	return e.Inst(plain(scalar, moveName(e.V.Kind())+" R%0, R%d"), 0, x)
}

var scalarNames = map[ir.Op]string{ir.OpAdd: "ADD", ir.OpSub: "SUB", ir.OpAnd: "AND", ir.OpOr: "ORR", ir.OpXor: "EOR", ir.OpAndNot: "BIC",
	ir.OpNeg: "NEG", ir.OpNot: "MVN"}

func selectScalar(v *ir.Value) machine.Rule {
	x, y, name := v.Args[0], v.Args[len(v.Args)-1], scalarNames[v.Op]
	exact := func(c ir.Cost, text string, imm int64, args ...*ir.Value) machine.Rule {
		return func(e machine.Emitter) *ir.Value { return e.Inst(plain(c, text), imm, e.OfAll(args)...) }
	}
	wrapped := func(c ir.Cost, text string, imm int64, args ...*ir.Value) machine.Rule {
		return func(e machine.Emitter) *ir.Value { return extend(e, exact(c, text, imm, args...)(e)) }
	}
	switch v.Op {
	case ir.OpAdd, ir.OpSub, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAndNot:
		apply, isImmediate := exact, isRun(y)
		if v.Op == ir.OpAdd || v.Op == ir.OpSub {
			apply, isImmediate = wrapped, isSmall(y)
		}
		if isImmediate {
			return apply(scalar, name+" $%i, R%0, R%d", y.Imm, x)
		}
		if _, by := shifted(x); by > 0 && x.Block == v.Block && v.Op != ir.OpSub && v.Op != ir.OpAndNot {
			x, y = y, x
		}
		if from, by := shifted(y); by > 0 && y.Block == v.Block {
			return apply(scalar, name+" R%1<<%i, R%0, R%d", by, x, from)
		}
		return apply(scalar, name+" R%1, R%0, R%d", 0, x, y)
	case ir.OpMul:
		if from, by := shifted(v); by > 0 {
			return exact(scalar, "LSL $%i, R%0, R%d", by, from)
		}
		return wrapped(scalar.Times(2), "MUL R%1, R%0, R%d", 0, x, y)
	case ir.OpNeg, ir.OpNot:
		if v.Kind() != ir.Bool {
			return wrapped(scalar, name+" R%0, R%d", 0, x)
		}
		if !x.Op.Compares() {
			return exact(scalar, "EOR $%i, R%0, R%d", 1, x)
		}
		return setFlag
	case ir.OpShl, ir.OpShr:
		apply, name := wrapped, "LSL"
		if v.Op == ir.OpShr {
			apply, name = exact, sign(v.Kind(), "ASR", "LSR")
		}
		if y.Op == ir.OpConst {
			return apply(scalar, name+" $%i, R%0, R%d", y.Imm, x)
		}
		return apply(scalar, name+" R%1, R%0, R%d", 0, x, y)
	case ir.OpMin:
		return exact(scalar.Times(2), "CMP R%1, R%0; CSEL "+sign(v.Kind(), "LT", "LO")+", R%0, R%1, R%d", 0, x, y)
	case ir.OpMax:
		return exact(scalar.Times(2), "CMP R%1, R%0; CSEL "+sign(v.Kind(), "GT", "HI")+", R%0, R%1, R%d", 0, x, y)
	case ir.OpEq, ir.OpLt, ir.OpInRange:
		return setFlag
	case ir.OpSelect:
		return conditionalMove
	case ir.OpConvert, ir.OpBitcast:
		return machine.ScalarConversion(x.Kind(), v.Kind(), extend)
	case ir.OpPopCount:
		return rule(countBits)
	case ir.OpTrailingZeros:
		return exact(scalar.Times(2), "RBIT R%0, R%d; CLZ R%d, R%d", 0, x)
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

var opposites = map[string]string{"LT": "GE", "GE": "LT", "GT": "LE", "LE": "GT", "LO": "HS", "HS": "LO", "HI": "LS", "LS": "HI", "EQ": "NE", "NE": "EQ"}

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
		less, greater := sign(x.Kind(), "LT", "LO"), sign(x.Kind(), "GT", "HI")
		switch cond.Op {
		case ir.OpInRange:
			less, greater = "LO", "HI"
		case ir.OpEq:
			less, greater = "EQ", "EQ"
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
	choices := []string{1: "R%1, R%2", 2: "R%2, R%3"}[len(c.args)]
	return e.Inst(plain(scalar.Times(2), c.text+"; CSEL "+c.code+", "+choices+", R%d"), c.imm, append(c.args, e.Arg(1), e.Arg(2))...)
}

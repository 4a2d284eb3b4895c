package neon

import (
	"strings"

	"github.com/kerngen/kerngen/internal/machine"
)

// merge joins neighbouring steps where the registers that they were given allow it.
func merge(ops []machine.Op) (merged []machine.Op) {
	for len(ops) > 0 {
		op, n := pair(ops)
		if n == 1 {
			op, n = directGroup(ops)
		}
		merged, ops = append(merged, op), ops[n:]
	}
	return merged
}

// pair returns one access for the first two steps, if they move adjacent
// vectors, and otherwise the first step. It also returns how many it covers.
func pair(ops []machine.Op) (machine.Op, int) {
	op, at := ops[0], ops[0].Address
	adjacent := len(ops) > 1 && ops[1].Address.Base.N == at.Base.N && ops[1].Address.Disp == at.Disp+16
	encodable := at.Disp%16 == 0 && -1024 <= at.Disp && at.Disp < 1024
	if !adjacent || !encodable || ops[1].Text != op.Text {
		return op, 1
	}
	switch {
	case op.Text == "FMOVQ %a, F%d" && op.Dst.N != ops[1].Dst.N:
		op.Text, op.Args = "FLDPQ %a, (F%d, F%0)", []machine.Operand{ops[1].Dst}
	case op.Text == "FMOVQ F%0, %a":
		op.Text, op.Args = "FSTPQ (F%0, F%1), %a", []machine.Operand{op.Args[0], ops[1].Args[0]}
	default:
		return op, 1
	}
	return op, 2
}

// directGroup is like pair for a structure access and the moves of its fields.
// Those are not needed if the fields' own registers are consecutive.
func directGroup(ops []machine.Op) (machine.Op, int) {
	for n := leastFields; n <= groupRegisters && n < len(ops); n++ {
		access, moves, name := ops[0], ops[1:n+1], "VLD"
		own := func(move machine.Op) int { return move.Dst.N }
		if ops[0].Text == putField {
			access, moves, name = ops[n], ops[:n], "VST"
			own = func(move machine.Op) int { return move.Args[0].N }
		}
		direct := strings.HasPrefix(access.Text, name+string(rune('0'+n)))
		for i, move := range moves {
			movesField := (move.Text == getField || move.Text == putField) && move.Imm == firstGroupRegister+int64(i)
			direct = direct && movesField && own(move) == own(moves[0])+i
		}
		if direct {
			access.Imm = int64(own(moves[0]))
			return access, n + 1
		}
	}
	return ops[0], 1
}

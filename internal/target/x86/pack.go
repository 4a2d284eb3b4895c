package x86

import (
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// segmentsInOrder undoes the way that a pack alternates between its arguments by segment.
const segmentsInOrder = 0b11_01_10_00

// pack narrows the lanes of x and y within each segment.
func pack(e machine.Emitter, from, to ir.Kind, x, y *ir.Value) *ir.Value {
	if from.Size() == 8 {
		return e.Inst(reading(shuffle, "VSHUFPS $, v1, v0, vd", 1), 0b10_00_10_00, x, y)
	}
	return e.Inst(binary(shuffle, sign(to, "VPACKSS", "VPACKUS")+suffix(from)+suffix(to)), 0, x, y)
}

// packInOrder packs, and puts the segments in order. Rounds of packing share one permutation.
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
		return e.Inst(permuteWords(), 0, packed, e.Vector(ir.Type{Kind: ir.I32, Lanes: 8}, func(i int64) int64 { return i/2 + i%2*4 }))
	}
	if packed = e.Inst(permuteQuads(), segmentsInOrder, packed); rounds == 1 {
		return packed
	}
	return e.Inst(shuffleBytes(), 0, packed, bytePattern(e, func(i int64) int64 { return i/4*2 + i/2%2*8 + i%2 }))
}

// packRounds returns how many times every lane of v has been packed, each time to half the size.
func packRounds(v *ir.Value) int {
	if v.Op != ir.OpPack && v.Op != ir.OpPackSat {
		return 0
	}
	return 1 + min(packRounds(v.Args[0].Uncast()), packRounds(v.Args[1].Uncast()))
}

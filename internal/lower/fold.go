package lower

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// folding is a register that holds what is left of some vectors.
type folding struct {
	register *ir.Value
	at       map[*ir.Value]int // the byte at which each Reduce has its lanes
}

// reduce folds the lanes of a vector. Later folds whose vectors are ready, such
// as those of a tile's other rows, share its steps; each keeps its own order.
func (s *splitter) reduce(v *ir.Value) registers {
	if done := s.vectors[v]; done != nil {
		return done
	}
	op, shape := ir.Op(v.Imm), v.Args[0].Type
	var all []folding
	for _, peer := range v.Block.Values[slices.Index(v.Block.Values, v):] {
		if peer == v || peer.Op == ir.OpReduce && peer.Imm == v.Imm && peer.Args[0].Type == shape &&
			shape.Bytes() >= s.target.VectorBytes && s.vectors[peer.Args[0]] != nil && s.vectors[peer] == nil {
			all = append(all, folding{s.byHalves(op, s.vector(peer.Args[0])), map[*ir.Value]int{peer: 0}})
		}
	}
	for half := min(shape.Bytes(), s.target.VectorBytes) / 2; half >= v.Kind().Size(); half /= 2 {
		var halved []folding
		for pair := range slices.Chunk(all, 2) {
			if len(pair) == 2 && half >= 4 && (half < segment || 2*half == s.target.VectorBytes) {
				halved = append(halved, s.halveBoth(op, pair[0], pair[1], half))
				continue
			}
			for _, f := range pair {
				halved = append(halved, s.halve(op, f, half))
			}
		}
		all = halved
	}
	for _, peer := range v.Block.Each(ir.OpReduce) {
		for _, f := range all {
			if at, held := f.at[peer]; held {
				s.vectors[peer] = registers{s.part(f.register, at)}
			}
		}
	}
	return s.vectors[v]
}

// halve folds the upper half of each vector in a register onto the lower.
func (b builder) halve(op ir.Op, f folding, half int) folding {
	x := f.register
	switch {
	case len(f.at) == 1:
		f.register = b.Op(op, x, b.part(x, half))
	case half < segment:
		f.register = b.Op(op, x, b.shuffle(x, half, func(block int) int { return block | 1 }))
	default:
		f.register = b.Op(op, x, b.slide(x, x, half))
	}
	return f
}

// halveBoth is halve for two registers, whose results fit in one.
func (b builder) halveBoth(op ir.Op, x, y folding, half int) folding {
	k, at := x.register.Kind(), map[*ir.Value]int{}
	for side, f := range []folding{x, y} {
		for v, old := range f.at {
			if at[v] = side * half; half < segment {
				at[v] = old - old%segment + old%segment/2 + side*segment/2
			}
		}
	}
	halves := each(2, func(upper int) *ir.Value {
		if half >= segment {
			return b.op(ir.OpJoin, k, 0, b.part(x.register, upper*half), b.part(y.register, upper*half))
		}
		block := k.Resized(half)
		return b.Bitcast(k, b.op(ir.OpUnzip, block, int64(upper), b.Bitcast(block, x.register), b.Bitcast(block, y.register)))
	})
	return folding{b.Op(op, halves...), at}
}

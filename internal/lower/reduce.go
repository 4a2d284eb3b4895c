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
		isAlike := peer.Op == ir.OpReduce && peer.Imm == v.Imm && peer.Args[0].Type == shape
		isReady := isAlike && s.vectors[peer.Args[0]] != nil && s.vectors[peer] == nil
		if peer == v || isReady && shape.Bytes() >= s.target.VectorBytes {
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
		return b.Bitcast(k, b.op(ir.OpUnzip, block, int64(upper), b.casts(block, registers{x.register, y.register})...))
	})
	return folding{b.Op(op, halves...), at}
}

// scan computes prefixes by doubling. With zero for an identity, the steps
// within a segment are cheap shifts, and only the segments' totals cross.
func (b builder) scan(op ir.Op, all registers, bytes int) registers {
	k, width := all[0].Kind(), b.target.VectorBytes
	size, identity := k.Size(), b.constant(k, ir.Identity(op, k))
	var before *ir.Value
	return apply(all, func(x *ir.Value) *ir.Value {
		for by := size; by < min(bytes, width); by *= 2 {
			switch {
			case op == ir.OpAdd && k.IsFloat():
				x = b.addLeftHalves(x, by)
			case !identity.Is(0):
				x = b.Op(op, x, b.slide(identity, x, width-by))
			case by < segment:
				x = b.Op(op, b.shuffle(x, size, func(lane int) int { return lane - by/size }), x)
			default:
				totals := b.shuffle(x, size, func(int) int { return segment/size - 1 })
				x = b.Op(op, b.slide(identity, totals, width-by), x)
			}
		}
		if before != nil {
			x = b.Op(op, x, before)
		}
		before = b.op(ir.OpSplat, k, int64(width/size-1), x)
		return x
	})
}

// addLeftHalves is a step of Sklansky's scan: in each block of twice some bytes, it adds the last lane of the
// left half to the right half. Neighbours then share their roundings, so a rising sum never falls.
func (b builder) addLeftHalves(x *ir.Value, bytes int) *ir.Value {
	size, width := x.Kind().Size(), b.target.VectorBytes
	half := bytes / size
	var last *ir.Value
	switch {
	case bytes < segment:
		last = b.shuffle(x, size, func(lane int) int { return lane&^(2*half-1) + half - 1 })
	case bytes == segment:
		lasts := b.shuffle(x, size, func(int) int { return half - 1 })
		last = b.slide(lasts, lasts, width-segment)
	default:
		last = b.op(ir.OpSplat, x.Kind(), int64(half-1), x) // no register has more than four segments
	}
	right := b.fixedMask(size, func(lane int) bool { return lane&half != 0 })
	return b.Op(ir.OpSelect, right, b.Op(ir.OpAdd, x, last), x)
}

// accumulate splits a sum or dot product into wider lanes.
func (s *splitter) accumulate(v *ir.Value) registers {
	accs := slices.Clone(s.vector(v.Args[0]))
	operands := make([]registers, len(v.Args)-1)
	widens := v.Op == ir.OpDotInto && v.Args[1].Kind().Size() == 1 && !s.target.Supports(v)
	for i, arg := range v.Args[1:] {
		if operands[i] = s.vector(arg); widens {
			operands[i] = s.convert(arg, ir.I16)
		}
	}
	// A partial register of products would land in lanes that the total ignores.
	fills := v.Type.Bytes() >= s.target.VectorBytes
	for r := range operands[0] {
		args := each(len(operands), func(i int) *ir.Value { return operands[i][r] })
		acc := &accs[r%len(accs)]
		if widens && !fills {
			products := s.op(v.Op, v.Kind(), 0, append(registers{s.constant(v.Kind(), 0)}, args...)...)
			*acc = s.Op(ir.OpAdd, *acc, s.Op(ir.OpAdd, products, s.part(products, v.Type.Bytes())))
		} else {
			*acc = s.op(v.Op, v.Kind(), ir.AnyLanes*ir.Truth(fills), append(registers{*acc}, args...)...)
		}
	}
	return accs
}

package lower

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

func (s *splitter) scatter(v *ir.Value) {
	value := v.Args[4]
	if index, scale := s.hardwareIndex(v, value.Kind()); index != nil {
		masks := s.validMask(v.Args[2], value.Kind().Size())
		for i, x := range s.vector(value) {
			s.access(ir.OpScatter, ir.Type{}, v, 0, scale, masks[i], index[i], x)
		}
		return
	}
	var index laneReader
	if v.Args[2].Is(1) {
		index = s.indexReader(v.Args[3])
	} else {
		index = s.spilled(s.vector(v.Args[3]))
	}
	offset := func(lane, _ *ir.Value) *ir.Value { return s.OpImm(ir.OpMul, index(lane), v.Imm) }
	s.storeLanes(v, s.maskBits(v.Args[2]), offset)
}

// hardwareIndex returns, for each register of elements, a register that starts
// with their indices, and the scale. It returns nil if the target cannot use them.
func (s *splitter) hardwareIndex(v *ir.Value, element ir.Kind) (registers, int64) {
	scale := min(v.Imm&-v.Imm, 8)
	k, rest := ir.I64, v.Imm/scale
	if s.ranges.Of(v.Args[3]).Mul(analysis.Range{Lo: rest, Hi: rest}).Fits(ir.I32) {
		k = ir.I32
	}
	// Without a mask to obey, moving lanes one by one is faster on AMD's cores and on most of Intel's.
	if !s.target.Has(v.Op, element, element) || v.Args[2].Is(1) || v.Op == ir.OpScatter && k.Size() > element.Size() {
		return nil, 0
	}
	index := apply(s.convertOrKeep(v.Args[3], k), func(x *ir.Value) *ir.Value { return s.OpImm(ir.OpMul, x, rest) })
	if k.Size() >= element.Size() {
		return index, scale
	}
	return each(s.count(v.Args[3].Type.Lanes, 8), func(i int) *ir.Value { return s.half(index[i/2], i) }), scale
}

// half returns a register that starts with the lower half of x if i is even, and otherwise with the upper.
func (b builder) half(x *ir.Value, i int) *ir.Value { return b.part(x, i%2*b.target.VectorBytes/2) }

func (s *splitter) gather(v *ir.Value) registers {
	k := v.Kind()
	if found := s.lookUp(v); found != nil {
		return found
	}
	index, scale := s.hardwareIndex(v, k)
	if index == nil {
		return s.gatherLanes(v)
	}
	masks := s.validMask(v.Args[2], k.Size())
	fetch := func(mask, index *ir.Value) *ir.Value {
		return s.access(ir.OpGather, s.full(k), v, 0, scale, mask, index)
	}
	if index[0].Kind().Size() <= k.Size() {
		return each(len(masks), func(i int) *ir.Value { return fetch(masks[i], index[i]) })
	}
	// A register of wide indices fetches half a register of elements.
	halves := each(len(index), func(i int) *ir.Value {
		return fetch(s.Bitcast(ir.M32, s.half(s.Bitcast(ir.I32, masks[i/2]), i)), index[i])
	})
	return pairs(halves, func(x, y *ir.Value) *ir.Value { return s.op(ir.OpJoin, k, 0, x, y) })
}

// gatherLanes loads lane by lane. Lanes that are masked off read element 0 if
// there surely is one, or else repeat the first lane that is not masked off.
func (s *splitter) gatherLanes(v *ir.Value) registers {
	index := s.vector(v.Args[3])
	k := ir.Scalar(index[0].Kind())
	otherwise := func(idle *ir.Value) registers {
		masks := s.mask(v.Args[2], k.Bytes())
		return each(len(index), func(i int) *ir.Value { return s.Op(ir.OpSelect, masks[i], index[i], idle) })
	}
	if v.Args[2].Is(1) {
		return s.fetchLanes(v, s.indexReader(v.Args[3]))
	}
	if v.Element > 0 {
		return s.fetchLanes(v, s.extracted(otherwise(s.constant(k.Kind, 0))))
	}
	bits := s.maskBits(v.Args[2])
	zeros := slices.Repeat(registers{s.constant(v.Kind(), 0)}, s.count(v.Type.Lanes, v.Kind().Size()))
	return s.If(s.Op(ir.OpNot, s.OpImm(ir.OpEq, bits, 0)), zeros, func() registers {
		first := s.at(k, s.spill(index), s.times(s.Op(ir.OpTrailingZeros, bits), k.Bytes()), 0)
		return s.fetchLanes(v, s.extracted(otherwise(s.op(ir.OpSplat, k.Kind, 0, first))))
	})
}

// fetchLanes broadcasts each word of the result and blends the words together.
// A word is one wide element, or eight bytes put together in an integer register.
func (s *splitter) fetchLanes(v *ir.Value, index laneReader) registers {
	k, lanes := ir.Scalar(ir.Unsigned(v.Kind().Size())), v.Type.Lanes
	offsetOf := func(lane int) *ir.Value { return s.OpImm(ir.OpMul, index(s.Int(int64(lane))), v.Imm) }
	base := s.address(s.integer(v.Args[0]), s.integer(v.Args[1]), 0)
	words, perWord := s.full(v.Kind()), 1
	if k.Bytes() < 4 {
		words, perWord = s.full(ir.I64), min(8/k.Bytes(), lanes)
	}
	word := func(first int) *ir.Value {
		if k.Bytes() >= 4 {
			load := ir.Value{Op: ir.OpLoadSplat, Type: words, Access: v.Access, Args: registers{base, offsetOf(first)}}
			// One lane's index may be fixed, and its load must still follow the check.
			load.ReadOnly = v.ReadOnly && load.Args[1].Block == s.Block()
			return s.Make(load)
		}
		packed := s.Int(0)
		for i := range perWord {
			x := s.at(k, base, offsetOf(first+i), int(v.Disp))
			packed = s.Op(ir.OpOr, packed, s.OpImm(ir.OpShl, s.Convert(ir.I64, x), int64(i)*k.Kind.Bits()))
		}
		return s.op(ir.OpSplat, ir.I64, 0, packed)
	}
	return each(s.count(lanes, k.Bytes()), func(r int) *ir.Value {
		var fill func(from, n int) *ir.Value
		fill = func(from, n int) *ir.Value {
			if n == 1 {
				return word((r*words.Lanes + from) * perWord)
			}
			lower := s.firstLanes(words.Kind.Size(), s.Int(int64(from+n/2)))
			if s.target.MaskRegisters { // they are few, so each level of the tree shares one
				lower = s.fixedMask(words.Kind.Size(), func(lane int) bool { return lane%n < n/2 })
			}
			return s.Op(ir.OpSelect, lower, fill(from, n/2), fill(from+n/2, n/2))
		}
		return s.Bitcast(v.Kind(), fill(0, min(words.Lanes, lanes/perWord)))
	})
}

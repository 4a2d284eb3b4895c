package interp

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// crossLane computes an operation whose lanes depend on other lanes.
func (fr *frame) crossLane(v *ir.Value, out []int64) {
	k, from, x := v.Kind(), v.Args[0].Kind(), fr.of(v.Args[0])
	switch v.Op {
	case ir.OpSplat, ir.OpExtract:
		fill(out, k.Wrap(x[v.Imm]))
	case ir.OpAny:
		out[0] = ir.Truth(slices.ContainsFunc(x, func(lane int64) bool { return lane != 0 }))
	case ir.OpMaskBits:
		out[0] = 0
		for i, lane := range x {
			out[0] |= ir.Truth(lane != 0) << i
		}
	case ir.OpFirstLanes:
		for i := range out {
			out[i] = -ir.Truth(int64(i) < x[0])
		}
	case ir.OpReduce:
		for x = slices.Clone(x); len(x) > 1; x = x[:len(x)/2] {
			for i, later := range x[len(x)/2:] {
				x[i] = fr.combine(ir.Op(v.Imm), k, x[i], later)
			}
		}
		out[0] = x[0]
	case ir.OpScan:
		out[0] = x[0]
		for i := 1; i < len(x); i++ {
			out[i] = fr.combine(ir.Op(v.Imm), k, x[i], out[i-1])
		}
	case ir.OpInterleave:
		fr.gather(v, out, func(i int) (int64, bool) {
			field := i % len(v.Args)
			return fr.of(v.Args[field])[i/len(v.Args)], !slices.Contains(v.Data, int64(field))
		})
	case ir.OpSumLanes, ir.OpSumInto, ir.OpDotInto:
		fr.accumulate(v, out)
	case ir.OpWiden, ir.OpNarrow:
		fr.gather(v, out, func(i int) (int64, bool) { return fr.convert(from, k, x[min(i, len(x)-1)]), i < len(x) })
	case ir.OpPart, ir.OpShuffle, ir.OpLookup:
		fr.setBytes(v, fr.moveBytes(v))
	default:
		fr.moveLanes(v, out)
	}
}

// gather sets each lane that has a value, and leaves junk in the others.
func (fr *frame) gather(v *ir.Value, out []int64, lane func(i int) (x int64, defined bool)) {
	for i := range out {
		x, defined := lane(i)
		if out[i] = v.Kind().Wrap(x); !defined {
			out[i] = fr.junk(v.Kind())
		}
	}
}

func (fr *frame) accumulate(v *ir.Value, out []int64) {
	factors := v.Args
	if clear(out); v.Op != ir.OpSumLanes {
		copy(out, fr.of(v.Args[0]))
		factors = v.Args[1:]
	}
	// Where any lanes will do, the terms go to unlikely ones.
	terms, shift := fr.of(factors[0]), int(ir.Truth(v.Imm == ir.AnyLanes && v.Op == ir.OpSumInto))
	for i, term := range terms {
		if v.Op == ir.OpDotInto {
			term *= fr.of(factors[1])[i]
		}
		lane := (i*len(out)/len(terms) + shift) % len(out)
		out[lane] = v.Kind().Wrap(out[lane] + term)
	}
}

// moveLanes computes an operation that only rearranges the lanes of one or two vectors.
func (fr *frame) moveLanes(v *ir.Value, out []int64) {
	k, x, y := v.Kind(), fr.of(v.Args[0]), fr.of(v.Args[len(v.Args)-1])
	both, n, per, imm := slices.Concat(x, y), len(x), segment/k.Size(), int(v.Imm)
	var source func(i int) int // in both
	switch v.Op {
	case ir.OpReverse:
		source = func(i int) int { return n - 1 - i }
	case ir.OpRepeatLast:
		source = func(i int) int { return n - imm + i%imm }
	case ir.OpSlide:
		if fr.lowered {
			imm /= k.Size()
		}
		source = func(i int) int { return imm + i }
	case ir.OpJoin:
		source = func(i int) int { return i/(n/2)*n + i%(n/2) }
	case ir.OpPack:
		source = func(i int) int { return i }
	case ir.OpPackSat:
		for i := range both {
			both[i] = saturate(k, both[i])
		}
		source = func(i int) int { return i }
	case ir.OpBlend:
		source = func(i int) int { return int(v.Data[i%len(v.Data)])*n + i }
	case ir.OpUnzip:
		source = func(i int) int { return i%per/(per/2)*n + i/per*per + i%(per/2)*2 + imm }
	case ir.OpZip:
		source = func(i int) int { return i%2*n + i/per*per + imm*per/2 + i%per/2 }
	case ir.OpPermute:
		source = func(i int) int { return int(v.Data[i]) }
	case ir.OpExpand:
		source = func(i int) int {
			if y[i] == 0 {
				return len(both)
			}
			return len(slices.DeleteFunc(slices.Clone(y[:i]), func(chosen int64) bool { return chosen == 0 }))
		}
	case ir.OpCompress:
		both = both[:0]
		for i, chosen := range y {
			if chosen != 0 {
				both = append(both, x[i])
			}
		}
		source = func(i int) int { return i }
	default:
		trap(v, "has no meaning")
	}
	fr.gather(v, out, func(i int) (int64, bool) {
		if source(i) >= len(both) {
			return 0, false
		}
		return both[source(i)], true
	})
}

// moveBytes returns the first bytes of an operation that rearranges bytes.
func (fr *frame) moveBytes(v *ir.Value) []byte {
	data := fr.bytes(v.Args[0])
	if v.Op == ir.OpPart && v.Imm%segment == 0 {
		return data[v.Imm:]
	} else if v.Op == ir.OpPart {
		return data[v.Imm:segment]
	}
	moved := make([]byte, len(data))
	for i := range moved {
		own := data[i/segment*segment:]
		if v.Op == ir.OpShuffle && v.Data[i%segment] >= 0 {
			moved[i] = own[v.Data[i%segment]]
		} else if v.Op == ir.OpLookup {
			index := uint8(fr.of(v.Args[1])[i])
			if moved[i] = own[index%segment]; index >= segment {
				moved[i] = byte(fr.junk(ir.U8)) // targets differ
			}
		}
	}
	return moved
}

func (fr *frame) bytes(v *ir.Value) []byte {
	data, size := make([]byte, v.Type.Bytes()), v.Kind().Size()
	for i, x := range fr.of(v) {
		Encode(data[i*size:][:size], x)
	}
	return data
}

// setBytes gives v its first bytes.
func (fr *frame) setBytes(v *ir.Value, data []byte) {
	size := v.Kind().Size()
	fr.gather(v, fr.of(v), func(i int) (int64, bool) {
		return Decode(data[min(i*size, len(data)):min((i+1)*size, len(data))]), i*size < len(data)
	})
}

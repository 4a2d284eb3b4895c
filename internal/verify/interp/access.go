package interp

import "github.com/kerngen/kerngen/internal/ir"

const segment = ir.Segment

func (fr *frame) address(v *ir.Value) int64 {
	return fr.scalar(v.Args[0]) + fr.scalar(v.Args[1]) + v.Disp
}

// cell returns the bytes at an address, and their uses.
func (fr *frame) cell(v *ir.Value, address int64, size int) ([]byte, []Use) {
	r := fr.Memory.find(address, size)
	if r == nil {
		trap(v, "%d bytes at %#x lie in no array", size, address)
	}
	return r.Data[address-r.Address:][:size], r.Uses[address-r.Address:][:size]
}

func (fr *frame) read(v *ir.Value, address int64, k ir.Kind) int64 {
	data, uses := fr.cell(v, address, k.Size())
	for i := range uses {
		uses[i] |= Read | SurelyRead*Use(ir.Truth(v.Sure))
	}
	return k.Wrap(Decode(data))
}

func (fr *frame) write(v *ir.Value, address int64, size int, x int64) {
	data, uses := fr.cell(v, address, size)
	fr.Memory.log = append(fr.Memory.log, logged{data, Decode(data)})
	for i := range data {
		uses[i] |= Stored | Changed*Use(ir.Truth(data[i] != byte(x>>(8*i))))
	}
	Encode(data, x)
}

// checkElement checks the claim of a scalar access that the whole element around it exists.
func (fr *frame) checkElement(v *ir.Value) {
	if v.Element > 0 && fr.Memory.find(fr.address(v)-int64(v.Before), int(v.Whole())) == nil {
		trap(v, "the element of %d bytes around %#x lies in no array", v.Whole(), fr.address(v))
	}
}

// selects reports whether a mask, which may be one condition for all lanes, holds in a lane.
func (fr *frame) selects(mask *ir.Value, lane int) bool {
	lanes := fr.of(mask)
	return lanes[min(lane, len(lanes)-1)] != 0
}

// span returns how many lanes of a type a plain load or store covers, and checks what it claims of its address.
func (fr *frame) span(v *ir.Value, t ir.Type) int {
	size, address := t.Bytes(), fr.address(v)
	if fr.lowered && t.Lanes > 0 {
		size = int(v.Imm)
	}
	if fr.lowered && v.Aligned && address%int64(size) != 0 {
		trap(v, "%#x is not a multiple of %d", address, size)
	}
	// A CPU may fault on the lanes that an instruction's mask leaves out.
	last := address + int64(max(size, segment)) - 1
	if fr.lowered && v.Args[2].Type.Lanes > 0 && (!fr.Memory.mapped(address) || !fr.Memory.mapped(last)) {
		trap(v, "its mask covers %#x to %#x, in a page that holds no array", address, last)
	}
	return size / t.Kind.Size()
}

func (fr *frame) load(v *ir.Value, out []int64) {
	k, size, address := v.Kind(), int64(v.Kind().Size()), fr.address(v)
	loadWhere := func(chosen func(lane int) bool, offset func(lane int64) int64) {
		for i := range out {
			if chosen(i) {
				out[i] = fr.read(v, address+offset(int64(i)), k)
			} else {
				out[i] = fr.junk(k)
			}
		}
	}
	switch v.Op {
	case ir.OpLoad:
		lanes := fr.span(v, v.Type)
		chosen := func(i int) bool { return i < lanes && fr.selects(v.Args[2], i) }
		loadWhere(chosen, func(i int64) int64 { return i * size })
		if v.Args[2].Is(1) && v.Block.Depth > 0 {
			fr.checkElement(v)
		}
	case ir.OpExpandLoad:
		fr.cell(v, address, v.Type.Bytes())
		taken := int64(0)
		next := func(int64) int64 { taken++; return (taken - 1) * size }
		loadWhere(func(i int) bool { return fr.selects(v.Args[2], i) }, next)
	case ir.OpGather:
		index := fr.of(v.Args[3])
		loadWhere(func(i int) bool { return i < len(index) && fr.selects(v.Args[2], i) },
			func(i int64) int64 { return index[i] * v.Imm })
	case ir.OpLoadSegment:
		copy(out, fr.of(v.Args[2]))
		for i := range segment / size {
			out[v.Imm*segment/size+i] = fr.read(v, address+i*size, k)
		}
	case ir.OpLoadSplat:
		fill(out, fr.read(v, address, k))
	case ir.OpLoadWide:
		from := ir.Kind(v.Imm)
		for i := range out {
			out[i] = fr.convert(from, k, fr.read(v, address+int64(i*from.Size()), from))
		}
	case ir.OpLoadGroup, ir.OpLoadColumns:
		fields, pitch := make([][]int64, v.Imm), v.Imm*size
		if v.Op == ir.OpLoadColumns {
			pitch = fr.scalar(v.Args[2])
		}
		for i := range int64(len(out)) * v.Imm {
			fields[i%v.Imm] = append(fields[i%v.Imm], fr.read(v, address+i/v.Imm*pitch+i%v.Imm*size, k))
		}
		fr.results[v.ID] = fields
	default:
		trap(v, "not a load that has a meaning")
	}
}

func (fr *frame) store(v *ir.Value) {
	if v.Op == ir.OpPrefetch {
		return
	}
	value, address := v.Args[len(v.Args)-1], fr.address(v)
	lanes, size := fr.of(value), int64(value.Kind().Size())
	storeWhere := func(chosen func(lane int) bool, offset func(lane int64) int64) {
		for i, x := range lanes {
			if chosen(i) {
				fr.write(v, address+offset(int64(i)), int(size), x)
			}
		}
	}
	masked := func(lane int) bool { return fr.selects(v.Args[2], lane) }
	switch v.Op {
	case ir.OpStore:
		count := fr.span(v, value.Type)
		storeWhere(func(i int) bool { return i < count && masked(i) }, func(i int64) int64 { return i * size })
		if v.Cover == ir.Inside {
			fr.checkElement(v)
		}
	case ir.OpScatter:
		storeWhere(masked, func(i int64) int64 { return fr.of(v.Args[3])[i] * v.Imm })
	case ir.OpStoreSegment:
		storeWhere(func(i int) bool { return int64(i)*size/segment == v.Imm },
			func(i int64) int64 { return i * size % segment })
	case ir.OpCompressStore:
		kept := int64(0)
		storeWhere(masked, func(int64) int64 { kept++; return (kept - 1) * size })
		for ; v.Imm == ir.MayOverrun && kept < int64(len(lanes)); kept++ {
			fr.write(v, address+kept*size, int(size), fr.junk(value.Kind()))
		}
	case ir.OpStoreGroup, ir.OpStoreColumns:
		fields, pitch := v.Args[2:], int64(len(v.Args)-2)*size
		if v.Op == ir.OpStoreColumns {
			fields, pitch = v.Args[3:], fr.scalar(v.Args[2])
		}
		for lane := range lanes {
			for f, field := range fields {
				fr.write(v, address+int64(lane)*pitch+int64(f)*size, int(size), fr.of(field)[lane])
			}
		}
	case ir.OpCopyLanes:
		for lane, chosen := int64(0), uint64(fr.scalar(v.Args[2])); chosen != 0; lane, chosen = lane+1, chosen>>1 {
			if chosen&1 != 0 {
				fr.write(v, address+lane*v.Imm, int(v.Imm), fr.read(v, lanes[0]+lane*v.Imm, ir.Signed(int(v.Imm))))
			}
		}
	default:
		trap(v, "not a store that has a meaning")
	}
}

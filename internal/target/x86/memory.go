package x86

import (
	"fmt"
	"strings"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// access is the rule for an instruction on memory that takes some of the value's arguments.
func access(inst *ir.Inst, args ...int) machine.Rule {
	return func(e machine.Emitter) *ir.Value {
		var taken []*ir.Value
		for _, i := range args {
			taken = append(taken, e.Arg(i))
		}
		return e.Access(inst, 0, taken...)
	}
}

func selectMemory(v *ir.Value) machine.Rule {
	switch v.Op {
	case ir.OpLoad:
		return selectLoad(v)
	case ir.OpStore:
		return selectStore(v)
	case ir.OpLoadSplat:
		return access(plain(load, "VPBROADCAST"+suffix(ir.Signed(v.Kind().Size()))+" @, vd", loads))
	case ir.OpLoadWide:
		return access(plain(ir.UnitShuffle.Takes(1, 9), widening(ir.Kind(v.Imm), v.Kind())+" @, vd", loads))
	case ir.OpLoadSegments, ir.OpStoreSegments:
		return segments
	case ir.OpCopyLanes:
		text := fmt.Sprintf("%s%d q0, q1, @, qt, qu, qv", copyLanes, v.Imm)
		return access(plain(store.Times(8), text, stores, needs(integerTemp, integerTemp, integerTemp)), 2, 3)
	case ir.OpPrefetch:
		return access(plain(load, "PREFETCHT0 @", stores))
	}
	return nil
}

func wholeMove(v *ir.Value) string {
	if v.Streaming {
		return "VMOVNTDQ"
	}
	if v.Aligned {
		return "VMOVDQA"
	}
	return "VMOVDQU"
}

// maskedOperands narrows the vectors of a masked access to the least width that holds its bytes.
func maskedOperands(v *ir.Value, operands string) string {
	return strings.ReplaceAll(operands, "v", widthOf(int(v.Imm)))
}

func selectLoad(v *ir.Value) machine.Rule {
	var text string
	switch {
	case v.Type.Lanes == 0:
		name, _ := extension(v.Kind())
		return access(plain(ir.UnitLoad.Takes(0.67, 4), name+" @, qd", loads))
	case v.Args[2].Type.Lanes > 0:
		return access(plain(load, "VPMASKMOV"+suffix(ir.Signed(v.Kind().Size()))+maskedOperands(v, " @, v0, vd"), loads), 2)
	case v.Imm == 32 && !v.Aligned:
		return access(plain(load, "VMOVDQU @, vd", whole))
	case v.Imm >= 16:
		text = wholeMove(v) + map[int64]string{16: " @, xd", 32: " @, vd"}[v.Imm]
	default:
		text = "VPBROADCAST" + suffix(ir.Signed(int(v.Imm))) + " @, vd"
	}
	return access(plain(load, text, loads))
}

func selectStore(v *ir.Value) machine.Rule {
	value := v.Args[3]
	switch {
	case value.Type.Lanes == 0:
		text := map[int64]string{1: "MOVB b0, @", 2: "MOVW w0, @", 4: "MOVL l0, @", 8: "MOVQ q0, @"}[v.Imm]
		return access(plain(store, text, stores), 3)
	case v.Args[2].Type.Lanes > 0:
		return access(plain(store.Times(5), "VPMASKMOV"+suffix(ir.Signed(value.Kind().Size()))+maskedOperands(v, " v1, v0, @"), stores), 2, 3)
	case v.Imm == 32 && value.Type.Bytes() == 32 && value.Op == ir.OpJoin && value.Args[0].Op == ir.OpNarrow:
		// The conversions have kept busy the ports that would join their results.
		return func(e machine.Emitter) *ir.Value {
			half := plain(store, wholeMove(v)+" x0, @", stores)
			e.Access(half, 0, e.Of(value.Args[0]))
			return e.Access(half, 16, e.Of(value.Args[1]))
		}
	}
	text := map[int64]string{1: "VPEXTRB $0, x0, @", 2: "VPEXTRW $0, x0, @", 4: "VMOVD x0, @", 8: "VMOVQ x0, @", 16: wholeMove(v) + " x0, @", 32: wholeMove(v) + " v0, @"}[v.Imm]
	return access(plain(store, text, stores), 3)
}

func segments(e machine.Emitter) (made *ir.Value) {
	register := e.V
	if e.V.Writes() {
		register = e.V.Args[2]
	}
	insert, extract, inserting := "VINSERTI128", "VEXTRACTI128", load
	if register.Type.Bytes() == zmmBytes {
		insert, extract, inserting = "VINSERTI32X4", "VEXTRACTI32X4", ir.UnitLogic.Takes(1, 2)
	}
	for i := range e.V.Data[0] {
		switch at := i * e.V.Imm; {
		case e.V.Reads() && i == 0:
			made = e.Access(plain(load, "VMOVDQU @, xd", loads), at)
		case e.V.Reads():
			made = e.Access(plain(inserting, fmt.Sprintf("%s $%d, @, v0, vd", insert, i), loads), at, made)
		case i == 0:
			made = e.Access(plain(store, "VMOVDQU x0, @", stores), at, e.Arg(2))
		default:
			made = e.Access(plain(store, fmt.Sprintf("%s $%d, v0, @", extract, i), stores), at, e.Arg(2))
		}
	}
	return made
}

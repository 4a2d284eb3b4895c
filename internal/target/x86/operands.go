package x86

import (
	"strconv"
	"strings"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

var (
	widths = map[byte]reg.Spec{'b': reg.S8L, 'w': reg.S16, 'l': reg.S32, 'q': reg.S64, 'k': reg.S64,
		'x': reg.S128, 'y': reg.S256}
	families = [machine.NumClasses]*reg.Family{reg.GeneralPurpose, reg.Vector, reg.Opmask}
)

// operand returns the operand that a token of an instruction's text stands for.
func (f *function) operand(op machine.Op, name, token string) operand.Op {
	base := func() reg.Register { return f.register(op.Args[0], 'q') }
	if literal, ok := strings.CutPrefix(token, "$"); ok {
		if literal != "" {
			op.Imm, _ = strconv.ParseInt(literal, 0, 64)
		}
		// Only instructions on 64-bit integers take more than a byte.
		if name[0] != 'V' && name[0] != 'K' && name != "SHLQ" && name != "SHRQ" && name != "SARQ" {
			return operand.I32(op.Imm)
		}
		return operand.U8(op.Imm)
	}
	switch token {
	case "@":
		return f.address(op.Address)
	case "@v", "@y":
		mem := f.address(op.Address)
		mem.Index, mem.Scale = f.register(op.Args[1], token[1]), uint8(op.Imm)
		return mem
	case "0+1", "0+1*$":
		return operand.Mem{Base: base(), Index: f.register(op.Args[1], 'q'), Scale: uint8(max(op.Imm, 1))}
	case "0+$":
		return operand.Mem{Base: base(), Disp: int(op.Imm)}
	}
	o := op.Dst
	switch source := token[1]; source {
	case 'd':
	case 't', 'u', 'v':
		o = op.Temps[source-'t']
	default:
		o = op.Args[source-'0']
	}
	switch o.Kind {
	case machine.Register:
		return f.register(o, token[0])
	case machine.Memory:
		return f.address(op.Address)
	case machine.Result:
		return operand.NewParamAddr(f.ResultName(o.N), f.ResultOffset(o.N))
	case machine.Known:
		return f.known(o, name)
	}
	return f.slot(o.N)
}

func (f *function) known(o machine.Operand, name string) operand.Op {
	switch v := o.Value; {
	case v.Op == ir.OpInput:
		return operand.NewParamAddr(f.Names[v.Imm], f.InputOffset(int(v.Imm)))
	case v.Op == ir.OpScratch:
		return f.slot(o.N)
	case v.Op == ir.OpConst && v.Type.Lanes == 0:
		if isImmediate(v) {
			return operand.I32(v.Imm)
		}
		return operand.I64(v.Imm)
	case readsWord(name):
		return f.words.address(machine.Bytes(v)[:8])
	}
	return f.vectors.address(machine.Bytes(o.Value))
}

func (f *function) register(o machine.Operand, width byte) reg.Register {
	spec := widths[width]
	if width == 'v' {
		spec = map[int]reg.Spec{32: reg.S256, 64: reg.S512}[f.Target.VectorBytes]
	}
	return families[o.Class].Lookup(reg.Index(o.N), spec)
}

func (f *function) address(a machine.Address) operand.Mem {
	mem := operand.Mem{Base: f.register(a.Base, 'q'), Disp: int(a.Disp)}
	if a.Scale > 0 {
		mem.Index, mem.Scale = f.register(a.Index, 'q'), uint8(a.Scale)
	}
	return mem
}

func (f *function) slot(offset int) operand.Mem {
	if f.AlignedFrame {
		return operand.Mem{Base: reg.R14, Disp: offset}
	}
	return operand.NewStackAddr(offset)
}

// frame reserves the frame, and aligns it if it holds vectors.
func (f *function) frame() {
	if !f.AlignedFrame {
		f.AllocLocal(f.FrameSize)
		return
	}
	unit := f.Target.VectorBytes
	f.LEAQ(f.AllocLocal(f.FrameSize+unit).Offset(unit-1), reg.R14)
	f.ANDQ(operand.I32(-unit), reg.R14)
}

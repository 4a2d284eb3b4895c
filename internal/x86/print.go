package x86

import (
	"bytes"
	"cmp"
	encoding "encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// function is one function being given to avo.
type function struct {
	*build.Context
	*machine.Function
	pool  *pool
	fault error
	seen  map[string]bool // source lines already shown since the last label
}

// pool holds the constants of one file.
type pool struct {
	data    []byte
	offsets map[string]int
}

const poolName = "constants"

func (p *pool) address(data []byte) operand.Mem {
	if _, ok := p.offsets[string(data)]; !ok {
		p.offsets[string(data)], p.data = len(p.data), append(p.data, data...)
	}
	return operand.NewDataAddr(operand.NewStaticSymbol(poolName), p.offsets[string(data)])
}

// Print returns the assembly of some functions, without a header, and the
// fields of package cpu that each needs.
func Print(functions []*machine.Function) (text []byte, features [][]string, err error) {
	file, constants := avo.NewFile(), &pool{offsets: map[string]int{}}
	file.Includes = []string{"textflag.h"}
	for _, fn := range functions {
		f := &function{Context: build.NewContext(), Function: fn, pool: constants}
		made, err := f.build()
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", fn.Name, err)
		}
		file.AddSection(made)
		features = append(features, cpuFeatures(made.ISA))
	}
	if len(constants.data) > 0 {
		global := avo.NewStaticGlobal(poolName)
		global.Attributes = attr.RODATA | attr.NOPTR
		for word := range slices.Chunk(constants.data, 8) {
			global.Append(operand.U64(encoding.LittleEndian.Uint64(word)))
		}
		file.AddSection(global)
	}
	text, err = printer.NewGoAsm(printer.Config{}).Print(file)
	_, text, _ = bytes.Cut(text, []byte("\n")) // avo's own header
	return text, features, err
}

// cpuFeatures translates avo's names of extensions. Every amd64 CPU has those that it leaves out.
func cpuFeatures(extensions []string) []string {
	var fields []string
	for _, name := range extensions {
		switch name {
		case "CMOV", "MMX+", "SSE", "SSE2":
		case "FMA3":
			fields = append(fields, "X86.HasFMA")
		case "BMI":
			fields = append(fields, "X86.HasBMI1")
		default:
			fields = append(fields, "X86.Has"+name)
		}
	}
	return fields
}

func (f *function) build() (*avo.Function, error) {
	signature, err := gotypes.ParseSignature("func" + strings.ReplaceAll(f.Declaration(), "kerngenPointer", "uintptr"))
	if err != nil {
		return nil, err
	}
	f.Context.Function(f.Name)
	f.Context.Signature(signature)
	if f.FrameSize > 0 {
		f.AllocLocal(f.FrameSize)
	} else {
		f.Attributes(attr.NOSPLIT)
	}
	f.Comment(f.Notes...)
	for _, op := range f.Ops {
		f.op(op)
	}
	file, err := f.Result()
	if err != nil {
		return nil, cmp.Or(f.fault, err)
	}
	// None of avo's other passes is wanted: registers are already physical.
	made := file.Functions()[0]
	return made, pass.RequiredISAExtensions(made)
}

func label(n int) string { return fmt.Sprint("L", n) }

func (f *function) op(op machine.Op) {
	switch op.Kind {
	case machine.LoopLabel, machine.Label:
		if op.Kind == machine.LoopLabel {
			// The NOP keeps any label above apart from the padding, which must not be jumped to.
			f.Instruction(&avo.Instruction{Opcode: "NOP"})
			f.Instruction(&avo.Instruction{Opcode: "PCALIGN", Operands: []operand.Op{operand.U8(32)}})
		}
		f.Label(label(op.Label))
		f.seen = nil
	case machine.Jump:
		f.call(cmp.Or(op.Text, "JMP"), operand.LabelRef(label(op.Label)))
	case machine.Return:
		// Streaming stores are not ordered with later ones, such as an unlock.
		if slices.ContainsFunc(f.Ops, func(op machine.Op) bool { return strings.HasPrefix(op.Text, "VMOVNT") }) {
			f.SFENCE()
		}
		f.VZEROUPPER()
		f.RET()
	case machine.Move:
		op.Text = moveText(op.Dst, op.Args[0], f.Results)
		f.instructions(op)
	default:
		if line := f.Source(op.Pos); line != "" && !f.seen[line] && f.seen != nil {
			f.seen[line] = true
			f.Comment(line)
		}
		f.instructions(op)
	}
	if op.Note != "" {
		f.Comment(op.Note)
	}
	if op.Kind == machine.LoopLabel {
		f.seen = map[string]bool{}
	}
}

func (f *function) instructions(op machine.Op) {
	for text := range strings.SplitSeq(op.Text, "; ") {
		name, list, _ := strings.Cut(text, " ")
		var operands []operand.Op
		for token := range strings.SplitSeq(list, ", ") {
			operands = append(operands, f.operand(op, name, token))
		}
		f.call(name, operands...)
	}
}

// call adds an instruction through avo's method of that name, which checks its operands.
func (f *function) call(name string, operands ...operand.Op) {
	args := make([]reflect.Value, len(operands))
	for i, o := range operands {
		args[i] = reflect.ValueOf(o)
	}
	method := reflect.ValueOf(f.Context).MethodByName(name)
	if !method.IsValid() {
		panic("avo has no instruction " + name)
	}
	method.Call(args)
	if _, err := f.Result(); err != nil && f.fault == nil {
		var texts []string
		for _, o := range operands {
			texts = append(texts, o.Asm())
		}
		f.fault = fmt.Errorf("avo refuses %s %s", name, strings.Join(texts, ", "))
	}
}

// moveText returns the instruction for a move, whose source is argument 0.
func moveText(to, from machine.Operand, results []ir.Kind) string {
	v := from.Value
	switch {
	case to.Kind == machine.Result && to.Class == machine.Vector:
		return map[int]string{4: "VMOVSS", 8: "VMOVSD"}[results[to.N].Size()] + " x0, xd"
	case to.Kind == machine.Result:
		return map[int]string{1: "MOVB b0, bd", 2: "MOVW w0, wd", 4: "MOVL l0, ld", 8: "MOVQ q0, qd"}[results[to.N].Size()]
	case to.Class == machine.Vector && from.Kind == machine.Known && v.Op == ir.OpInput && v.Kind().Size() == 4:
		return "VBROADCASTSS v0, vd" // go vet takes VPBROADCASTD for a load of eight bytes
	case to.Class == machine.Vector && from.Kind == machine.Known && v.Op == ir.OpInput:
		return "VPBROADCAST" + suffix(ir.Signed(v.Kind().Size())) + " v0, vd"
	case to.Class == machine.Vector && from.Kind == machine.Known && v.Is(0):
		return "VPXOR xd, xd, xd"
	case to.Class == machine.Vector && from.Kind == machine.Register && to.Kind == machine.Register:
		return "VMOVDQA v0, vd"
	case to.Class == machine.Vector:
		return "VMOVDQU v0, vd"
	case from.Kind == machine.Known && v.Op == ir.OpInput:
		name, _ := extension(v.Kind())
		return name + " q0, qd"
	case from.Kind == machine.Known && v.Op != ir.OpConst:
		return "LEAQ q0, qd"
	}
	return "MOVQ q0, qd"
}

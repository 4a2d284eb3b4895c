package x86

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/printer"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// function is one function being given to avo.
type function struct {
	*build.Context
	*machine.Function
	vectors, words *pool // apart, so that vectors stay aligned
	fault          error
	seen           map[string]bool // source lines already shown since the last label
}

// Print returns the assembly of some functions, without a header, and the
// fields of package cpu that each needs.
func Print(functions []*machine.Function) (text []byte, features [][]string, err error) {
	file, vectors, words := avo.NewFile(), newPool("constants"), newPool("words")
	file.Includes = []string{"textflag.h"}
	for _, fn := range functions {
		f := &function{Context: build.NewContext(), Function: fn, vectors: vectors, words: words}
		made, err := f.build()
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", fn.Name, err)
		}
		file.AddSection(made)
		features = append(features, cpuFeatures(made))
	}
	vectors.addTo(file)
	words.addTo(file)
	text, err = printer.NewGoAsm(printer.Config{}).Print(file)
	_, text, _ = bytes.Cut(text, []byte("\n")) // avo's own header
	return withMacros(text), features, err
}

// maxUnchecked is how many bytes of frame and arguments go without a check of the
// stack. The linker allows 800 for a function and the wrapper that may call it.
const maxUnchecked = 512

func (f *function) build() (*avo.Function, error) {
	signature, err := gotypes.ParseSignature("func" + strings.ReplaceAll(f.Declaration(), "kerngenPointer", "uintptr"))
	if err != nil {
		return nil, err
	}
	f.Context.Function(f.Name)
	f.Context.Signature(signature)
	if f.FrameSize > 0 {
		f.frame()
	}
	if f.FrameSize == 0 || f.FrameSize+f.ResultOffset(len(f.Results)) <= maxUnchecked {
		f.Attributes(attr.NOSPLIT)
	}
	f.Comment(f.Notes...)
	for i, op := range f.Ops {
		f.op(op)
		// Streaming stores are not ordered with later ones, such as an unlock.
		if slices.ContainsFunc(loopBody(f.Ops[:i+1]), streams) {
			f.SFENCE()
		}
	}
	file, err := f.Result()
	if err != nil {
		return nil, cmp.Or(f.fault, err)
	}
	// None of avo's passes is wanted: registers are already physical.
	return file.Functions()[0], nil
}

func streams(op machine.Op) bool { return strings.HasPrefix(op.Text, "VMOVNT") }

// loopBody returns the steps of the loop that the last of some steps closes, if it does.
func loopBody(ops []machine.Op) []machine.Op {
	last := ops[len(ops)-1]
	if last.Kind != machine.Jump || last.Text == "" {
		return nil
	}
	top := slices.IndexFunc(ops, func(op machine.Op) bool {
		return (op.Kind == machine.Label || op.Kind == machine.LoopLabel) && op.Label == last.Label
	})
	if top < 0 {
		return nil
	}
	return ops[top:]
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
		if f.Target.VectorBytes == zmmBytes {
			name = evexName(op, name, list)
		}
		var operands []operand.Op
		for token := range strings.SplitSeq(list, ", ") {
			operands = append(operands, f.operand(op, name, token))
		}
		if suffix, isMacro := strings.CutPrefix(name, copyLanes); isMacro {
			f.copyLanes(suffix, operands)
		} else {
			f.call(name, operands...)
		}
	}
}

// avoMethods remembers look-ups, each of which searches thousands of methods.
var avoMethods sync.Map

// avoMethod returns the method of a build.Context that adds an instruction, if there is one.
func avoMethod(name string) reflect.Value {
	found, ok := avoMethods.Load(name)
	if !ok {
		method, _ := reflect.TypeFor[*build.Context]().MethodByName(strings.ReplaceAll(name, ".", "_"))
		found, _ = avoMethods.LoadOrStore(name, method.Func)
	}
	return found.(reflect.Value)
}

// call adds an instruction through avo's method of that name, which checks its operands.
func (f *function) call(name string, operands ...operand.Op) {
	args := make([]reflect.Value, len(operands))
	for i, o := range operands {
		args[i] = reflect.ValueOf(o)
	}
	method := avoMethod(name)
	if !method.IsValid() {
		panic("avo has no instruction " + name)
	}
	method.Call(append([]reflect.Value{reflect.ValueOf(f.Context)}, args...))
	if _, err := f.Result(); err != nil && f.fault == nil {
		f.fault = fmt.Errorf("avo refuses %s %s", name, operandList(operands))
	}
}

func operandList(operands []operand.Op) string {
	var texts []string
	for _, o := range operands {
		texts = append(texts, o.Asm())
	}
	return strings.Join(texts, ", ")
}

// moveText returns the instruction for a move, whose source is argument 0.
func moveText(to, from machine.Operand, results []ir.Kind) string {
	v := from.Value
	switch {
	case to.Class == machine.Predicate && from.Kind == machine.Known:
		return map[bool]string{true: "KXORQ", false: "KXNORQ"}[v.Is(0)] + " kd, kd, kd"
	case to.Class == machine.Predicate:
		return "KMOVQ k0, kd"
	case to.Kind == machine.Result && to.Class == machine.Vector:
		return map[int]string{4: "VMOVSS", 8: "VMOVSD"}[results[to.N].Size()] + " x0, xd"
	case to.Kind == machine.Result:
		return []string{1: "MOVB b0, bd", 2: "MOVW w0, wd", 4: "MOVL l0, ld", 8: "MOVQ q0, qd"}[results[to.N].Size()]
	case to.Class == machine.Vector && from.Kind == machine.Known && v.Op == ir.OpInput && v.Kind().Size() == 4:
		return "VBROADCASTSS v0, vd" // go vet takes VPBROADCASTD for a load of eight bytes
	case to.Class == machine.Vector && from.Kind == machine.Known && v.Op == ir.OpInput:
		return "VPBROADCAST" + intSuffix(v.Kind().Size()) + " v0, vd"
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

package neon

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// frameStart is the offset of the first slot from RSP: past the saved link
// register, and aligned for vectors.
const frameStart = 16

// printer writes one file.
type printer struct {
	bytes.Buffer
	*machine.Function
	constants []byte
	offsets   map[string]int  // in constants
	features  []string        // of the current function
	seen      map[string]bool // source lines already shown since the last label
}

// Print returns the assembly of some functions, without a header, and the
// fields of package cpu that each needs.
func Print(functions []*machine.Function) (text []byte, features [][]string, err error) {
	p := &printer{offsets: map[string]int{}}
	p.WriteString("\n#include \"textflag.h\"\n")
	for _, f := range functions {
		p.function(f)
		features = append(features, p.features)
	}
	if len(p.constants) > 0 {
		p.WriteString("\n")
		for at := 0; at < len(p.constants); at += 8 {
			word := binary.LittleEndian.Uint64(p.constants[at:])
			_, _ = fmt.Fprintf(p, "DATA constants<>+%d(SB)/8, $%#016x\n", at, word)
		}
		_, _ = fmt.Fprintf(p, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", len(p.constants))
	}
	return p.Bytes(), features, nil
}

func (p *printer) function(f *machine.Function) {
	p.Function, p.features, p.seen = f, []string{"ARM64.HasASIMD"}, nil
	flags, frame := "NOSPLIT, ", 0
	if f.FrameSize > 0 {
		flags, frame = "", f.FrameSize+frameStart-8 // the assembler adds the link register's
	}
	_, _ = fmt.Fprintf(p, "\n// func %s%s\n", f.Name, f.Declaration())
	_, _ = fmt.Fprintf(p, "TEXT ·%s(SB), %s$%d-%d\n", f.Name, flags, frame, f.ResultOffset(len(f.Results)))
	for _, note := range f.Notes {
		p.line("// " + note)
	}
	if slices.ContainsFunc(f.Ops, func(op machine.Op) bool { return op.Kind == machine.Move && isPooled(op.Args[0]) }) {
		p.line("MOVD $constants<>(SB), R17")
	}
	for _, op := range merge(f.Ops) {
		p.op(op)
	}
}

func (p *printer) line(text string) { p.WriteString("\t" + text + "\n") }

func (p *printer) op(op machine.Op) {
	switch op.Kind {
	case machine.LoopLabel:
		// The NOP keeps any label above apart from the padding, which must not be jumped to.
		_, _ = fmt.Fprintf(p, "\tNOP\n\tPCALIGN $16\n\nL%d:\n", op.Label)
		p.seen = map[string]bool{}
	case machine.Label:
		_, _ = fmt.Fprintf(p, "\nL%d:\n", op.Label)
		p.seen = nil
	case machine.Jump:
		p.line(fmt.Sprintf("%s L%d", cmp.Or(op.Text, "B"), op.Label))
	case machine.Return:
		p.line("RET")
	case machine.Move:
		op.Text = p.moveText(op.Dst, op.Args[0])
		p.instructions(op)
	default:
		if line := p.Source(op.Pos); line != "" && !p.seen[line] && p.seen != nil {
			p.seen[line] = true
			p.line("// " + line)
		}
		p.instructions(op)
	}
	if op.Note != "" {
		p.line("// " + op.Note)
	}
}

func (p *printer) instructions(op machine.Op) {
	number := func(register byte) int {
		if register == 'd' {
			return op.Dst.N
		}
		return op.Args[register-'0'].N
	}
	for text := range strings.SplitSeq(op.Text, "; ") {
		word, syntax, encoded := encode(text, number)
		parts := strings.Split(syntax, "%")
		for i, part := range parts[1:] {
			switch part[0] {
			case 'a':
				parts[1+i] = address(op.Address) + part[1:]
			case 'i', 'j', 'k', 'l':
				parts[1+i] = strconv.FormatInt(op.Imm+int64(part[0]-'i'), 10) + part[1:]
			default:
				parts[1+i] = strconv.Itoa(number(part[0])) + part[1:]
			}
		}
		if text = strings.Join(parts, ""); encoded {
			mnemonic, _, _ := strings.Cut(text, " ")
			if feature := extensions[mnemonic]; feature != "" && !slices.Contains(p.features, feature) {
				p.features = append(p.features, feature)
			}
			text = fmt.Sprintf("WORD $%#08x // %s", word, text)
		}
		p.line(text)
	}
}

func address(a machine.Address) string {
	switch {
	case a.Scale > 1:
		return fmt.Sprintf("(R%d)(R%d<<%d)", a.Base.N, a.Index.N, bits.TrailingZeros8(uint8(a.Scale)))
	case a.Scale == 1:
		return fmt.Sprintf("(R%d)(R%d)", a.Base.N, a.Index.N)
	case a.Disp == 0:
		return fmt.Sprintf("(R%d)", a.Base.N)
	}
	return fmt.Sprintf("%d(R%d)", a.Disp, a.Base.N)
}

// moveText returns the instructions for a move. Go's assembler builds far
// addresses and long constants, in R27.
func (p *printer) moveText(to, from machine.Operand) string {
	v, k, known, isVector := from.Value, ir.I64, from.Kind == machine.Known, to.Class == machine.Vector
	size, isInput := 16, known && v.Op == ir.OpInput
	if to.Kind == machine.Result {
		k, size = p.Results[to.N], p.Results[to.N].Size()
	} else if isInput {
		k, size = v.Kind(), v.Kind().Size()
	}
	operands := " " + p.operand(from) + ", " + p.operand(to)
	switch {
	case !isVector && known && !isInput:
		return "MOVD $" + operands[1:]
	case !isVector:
		return moveName(k) + operands
	case isInput:
		return vectorMoves[size] + operands + "; " + opcode{name: "dup/lane", size: size}.text("dd")
	case known && v.Is(0):
		return zeroing
	case known && !isPooled(from):
		return fmt.Sprintf("VMOVI $%d, V%%d.B16", uint8(v.Imm))
	case from.Kind == machine.Register && to.Kind == machine.Register:
		return "VMOV V%0.B16, V%d.B16"
	}
	return vectorMoves[size] + operands
}

// isPooled reports whether an operand is among the file's constants. Vectors that repeat one byte are not.
func isPooled(o machine.Operand) bool {
	if o.Kind != machine.Known {
		return false
	}
	v := o.Value
	mixesBytes := v.Op == ir.OpConst && v.Type.Lanes > 0 && bytes.Count(machine.Bytes(v), []byte{byte(v.Imm)}) < 16
	return mixesBytes || v.Op == ir.OpTable || v.Op == ir.OpVector
}

func (p *printer) operand(o machine.Operand) string {
	switch v := o.Value; {
	case o.Kind == machine.Register && o.Class == machine.Vector:
		return fmt.Sprint("F", o.N)
	case o.Kind == machine.Register:
		return fmt.Sprint("R", o.N)
	case o.Kind == machine.Result:
		return fmt.Sprintf("%s+%d(FP)", p.ResultName(o.N), p.ResultOffset(o.N))
	case o.Kind == machine.Slot || v.Op == ir.OpScratch:
		return fmt.Sprintf("%d(RSP)", frameStart+o.N)
	case v.Op == ir.OpInput:
		return fmt.Sprintf("%s+%d(FP)", p.Names[v.Imm], p.InputOffset(int(v.Imm)))
	case !isPooled(o):
		return fmt.Sprint(v.Imm)
	}
	data := machine.Bytes(o.Value)
	if _, ok := p.offsets[string(data)]; !ok {
		p.offsets[string(data)], p.constants = len(p.constants), append(p.constants, data...)
	}
	return fmt.Sprintf("%d(R17)", p.offsets[string(data)])
}

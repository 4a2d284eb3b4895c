package x86

import (
	"bytes"
	"fmt"

	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
)

// copyLanes is a macro, since every masked access has a use of it that almost never runs.
// In an instruction's text, the suffix for the elements follows the name.
const copyLanes = "COPY_LANES"

const copyLanesDefinition = `
// COPY_LANES copies the elements whose bits are set. The last three are scratch registers.
#define COPY_LANES(MOV, size, bits, from, to, left, lane, element) \
	MOVQ   bits, left; \
	TZCNTQ left, lane; \
	JCS    5(PC); \
	MOV    (from)(lane*size), element; \
	MOV    element, to(lane*size); \
	BLSRQ  left, left; \
	JMP    -5(PC)
`

func (f *function) copyLanes(suffix string, operands []operand.Op) {
	moveAndSize := map[string]string{"B": "MOVB, 1", "W": "MOVW, 2", "D": "MOVL, 4", "Q": "MOVQ, 8"}[suffix]
	use := fmt.Sprintf("%s(%s, %s)", copyLanes, moveAndSize, operandList(operands))
	f.Instruction(&avo.Instruction{Opcode: use, ISA: []string{"BMI"}})
}

// withMacros defines the macros that some assembly uses, which avo cannot.
func withMacros(text []byte) []byte {
	const include = "#include \"textflag.h\"\n"
	if !bytes.Contains(text, []byte(copyLanes+"(")) {
		return text
	}
	return bytes.Replace(text, []byte(include), []byte(include+copyLanesDefinition), 1)
}

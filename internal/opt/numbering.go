package opt

import (
	"fmt"

	"github.com/kerngen/kerngen/internal/ir"
)

// valueKey is the same for equal pure values. It is small and has no padding, which makes it quick to hash.
type valueKey struct {
	imm    int64
	args   [4]int32 // their IDs, plus one
	op     ir.Op
	kind   ir.Kind
	lanes  uint16
	extras int32
}

// extras is what few values have.
type extras struct {
	ir.Access
	inst *ir.Inst
	rest string
}

func (b *Builder) keyOf(v *ir.Value) valueKey {
	key := valueKey{imm: v.Imm, op: v.Op, kind: v.Kind(), lanes: uint16(v.Type.Lanes)}
	more := extras{Access: v.Access, inst: v.Inst}
	for i, arg := range v.Args {
		if i < len(key.args) {
			key.args[i] = int32(arg.ID + 1)
		} else {
			more.rest += fmt.Sprint(arg.ID, " ")
		}
	}
	if v.Data != nil {
		more.rest += fmt.Sprint(v.Data)
	}
	if more != (extras{}) {
		if key.extras = b.extras[more]; key.extras == 0 {
			key.extras = int32(len(b.extras) + 1)
			b.extras[more] = key.extras
		}
	}
	return key
}

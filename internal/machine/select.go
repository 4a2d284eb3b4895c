package machine

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// Row is one way to compute a lowered value. It fits those of its Op and Form whose kinds
// it admits, and for which If holds. Only a row without an If makes an operation legal.
type Row struct {
	Op       ir.Op
	Form     Form
	From, To Kinds // of the operand, as OperandKind has it, and of the result
	If       func(v *ir.Value) bool

	Cost ir.Cost
	Text string // the instruction, in the target's notation
	// Args lists its arguments, if they are not the value's own or, of a load or store, just the address.
	// "1" is argument 1, "1.0" is argument 0 of that, and "=7" is a vector of sevens like argument 0.
	// "$1" makes the constant argument 1 the immediate, and "$" the value's own Imm.
	Args  string
	Wraps bool // the result is then wrapped to its kind

	// Emit computes what one instruction does not. It may return nil, to leave the value to Text.
	Emit func(e Emitter) *ir.Value
}

// Table is rows in order of preference.
type Table []*Row

// Scalars gives rows the form OnScalars.
func Scalars(rows Table) Table {
	for _, row := range rows {
		row.Form = OnScalars
	}
	return rows
}

// Select returns the row for a lowered value, or nil if it needs none or has none.
func (t *Target) Select(v *ir.Value) *Row {
	if t.isFree(v) || int(v.Op) >= len(t.byOp) {
		return nil
	}
	form, from := formOf(v), OperandKind(v)
	for _, row := range t.byOp[v.Op] {
		if row.Form == form && row.From.Admits(from) && row.To.Admits(v.Kind()) && (row.If == nil || row.If(v)) {
			return row
		}
	}
	return nil
}

// selectInstructions replaces each operation with the target's instructions.
// Constants, inputs and regions remain.
func selectInstructions(f *ir.Func, t *Target) *ir.Func {
	f = splitAddresses(f, t)
	low := lowBitsOnly(f)
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		switch e := (Emitter{r, v, t, low}); {
		case v.Op == ir.OpBreak:
			r.Make(ir.Value{Op: ir.OpBreak, Imm: v.Imm, Args: []*ir.Value{t.Test(e, v.Args[0])}})
			return opt.Dropped
		case v.Op == ir.OpIf:
			r.OpenLike(v, t.Test(e, v.Args[0]), r.OfAll(v.Args[1:]))
			return r.SetResults(v, r.Close(r.CopyBlock(v.Body)...))
		case !t.isFree(v):
			return e.Select(v)
		case v.Op == ir.OpBitcast:
			return e.Arg(0)
		}
		return nil
	})
}

// Emitter is what a row builds with.
type Emitter struct {
	*opt.Rewriter
	V      *ir.Value // the value being selected; Of gives the result for any that precedes it
	target *Target
	low    map[*ir.Value]bool // see lowBitsOnly
}

// Select emits the instructions for a value whose arguments have been selected.
func (e Emitter) Select(v *ir.Value) *ir.Value {
	e.V = v
	row := e.target.Select(v)
	if row == nil {
		panic(fmt.Sprintf("no instruction for %s %s", v.Type, v.Op))
	}
	if row.Emit != nil {
		if made := row.Emit(e); made != nil {
			return made
		}
	}
	args, imm := e.arguments(row.Args)
	switch inst := e.target.Define(row, v, imm); {
	case v.Reads() || v.Writes():
		return e.Access(inst, imm, 0, args...)
	case row.Wraps:
		return e.Wrap(e.Inst(inst, imm, args...))
	default:
		return e.Inst(inst, imm, args...)
	}
}

// arguments returns what the Args of a row stand for.
func (e Emitter) arguments(list string) (args []*ir.Value, imm int64) {
	if list == "" && !e.V.Reads() && !e.V.Writes() {
		return e.OfAll(e.V.Args), 0
	}
	for word := range strings.FieldsSeq(list) {
		switch word[0] {
		case '=':
			c, _ := strconv.ParseInt(word[1:], 0, 64)
			args = append(args, e.Const(e.V.Args[0].Type, c))
		case '$':
			imm = At(e.V, word[1:]).Imm
		default:
			args = append(args, e.Of(At(e.V, word)))
		}
	}
	return args, imm
}

// ConvertScalar converts between integers. It extends only where the
// result's kind cannot hold every value of the argument's.
func ConvertScalar(e Emitter) *ir.Value {
	from, to := e.V.Args[0].Kind(), e.V.Kind()
	if from == ir.Bool || from.Size() < to.Size() && (to.IsSigned() || !from.IsSigned()) {
		return e.Arg(0)
	}
	return e.Wrap(e.Arg(0))
}

// NeedsUpperBits reports whether V must be extended to the whole register.
func (e Emitter) NeedsUpperBits() bool { return !e.low[e.V] }

// Wrap returns x wrapped to the kind of V, if a user could tell.
func (e Emitter) Wrap(x *ir.Value) *ir.Value {
	if !e.NeedsUpperBits() {
		return x
	}
	return e.target.Extend(e, x)
}

// Arg returns the selected form of an argument of V.
func (e Emitter) Arg(i int) *ir.Value { return e.Of(e.V.Args[i]) }

// Inst emits an instruction whose result has the type of V.
func (e Emitter) Inst(inst *ir.Inst, imm int64, args ...*ir.Value) *ir.Value {
	return e.Typed(e.V.Type, inst, imm, args...)
}

// Typed emits an instruction with a result of any type.
func (e Emitter) Typed(t ir.Type, inst *ir.Inst, imm int64, args ...*ir.Value) *ir.Value {
	return e.Make(ir.Value{Op: ir.OpInst, Type: t, Inst: inst, Imm: imm, Args: args})
}

// Access emits an instruction on the memory that V names, disp bytes further on.
func (e Emitter) Access(inst *ir.Inst, imm, disp int64, args ...*ir.Value) *ir.Value {
	v := ir.Value{Op: ir.OpInst, Type: e.V.Type, Inst: inst, Imm: imm, Access: e.V.Access}
	v.Disp += disp
	if v.Args = append(args, e.Arg(0)); !e.V.Args[1].Is(0) {
		v.Args, v.Scale = append(v.Args, e.Arg(1)), max(v.Scale, 1)
	}
	return e.Make(v)
}

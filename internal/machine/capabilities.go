package machine

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// Capabilities says what a target can do, and nothing of how. It is all that lowering knows of one.
type Capabilities struct {
	VectorBytes   int
	MaskedSize    int  // the smallest element that loads and stores can mask; zero if none
	MaskRegisters bool // masks have registers of their own, with a bit for each lane
	Streams       bool // it heeds Access.Streaming

	LeastFields, MostFields int // of the groups that one instruction loads or stores

	// Legal lists, by Op, the operations that need no expansion. It must include the
	// scalar ones that InIntegerRegister accepts.
	Legal [][]Operation
}

// Operation is a class of the values that have some Op.
type Operation struct {
	Form     Form
	From, To Kinds // of the operand and the result
}

// Form tells apart uses of one Op that need different instructions.
type Form uint8

// The forms.
const (
	OnVectors  Form = iota // or anything that is none of the others
	OnScalars              // a lanewise operation, load or store in integer registers
	ByConstant             // a shift of a vector by a constant
	MixedSigns             // a dot product of signed and unsigned lanes
)

// Kinds is a set of kinds. Where it is a condition, the empty set stands for all.
type Kinds uint32

// Some sets of kinds.
const (
	Signed   Kinds = 1<<ir.I8 | 1<<ir.I16 | 1<<ir.I32 | 1<<ir.I64
	Unsigned Kinds = 1<<ir.U8 | 1<<ir.U16 | 1<<ir.U32 | 1<<ir.U64
	Floats   Kinds = 1<<ir.F32 | 1<<ir.F64
	Masks    Kinds = 1<<ir.M8 | 1<<ir.M16 | 1<<ir.M32 | 1<<ir.M64
	Int8     Kinds = 1<<ir.I8 | 1<<ir.U8
	Int16    Kinds = 1<<ir.I16 | 1<<ir.U16
	Int32    Kinds = 1<<ir.I32 | 1<<ir.U32
	Int64    Kinds = 1<<ir.I64 | 1<<ir.U64
)

// Admits reports whether a kind meets the condition.
func (ks Kinds) Admits(k ir.Kind) bool { return ks == 0 || ks>>k&1 != 0 }

// OperandKind returns the kind by which v is selected: what a load reads, or else that of the last argument.
func OperandKind(v *ir.Value) ir.Kind {
	switch {
	case v.Op == ir.OpLoadWide:
		return ir.Kind(v.Imm)
	case v.Reads():
		return v.Kind()
	}
	return v.Args[len(v.Args)-1].Kind()
}

func formOf(v *ir.Value) Form {
	switch {
	case (v.Op.Lanewise() || v.Op == ir.OpLoad) && v.Type.Lanes == 0, v.Op == ir.OpStore && v.Args[3].Type.Lanes == 0:
		return OnScalars
	case (v.Op == ir.OpShl || v.Op == ir.OpShr) && v.Args[1].Op == ir.OpConst:
		return ByConstant
	case v.Op == ir.OpDotInto && v.Args[1].Kind() != v.Args[2].Kind():
		return MixedSigns
	}
	return OnVectors
}

func (c *Capabilities) has(op ir.Op, form Form, from, to ir.Kind) bool {
	return int(op) < len(c.Legal) && slices.ContainsFunc(c.Legal[op], func(o Operation) bool {
		return o.Form == form && o.From.Admits(from) && o.To.Admits(to)
	})
}

// Has reports whether an operation from vectors of some kinds to one of kind k is legal.
func (c *Capabilities) Has(op ir.Op, k ir.Kind, from ...ir.Kind) bool {
	form := OnVectors
	if op == ir.OpDotInto && from[1] != from[2] {
		form = MixedSigns
	}
	return c.has(op, form, from[len(from)-1], k)
}

// Supports reports whether a lowered value is legal.
func (c *Capabilities) Supports(v *ir.Value) bool {
	return c.isFree(v) || c.has(v.Op, formOf(v), OperandKind(v), v.Kind())
}

// isFree reports whether v needs no instruction of its own.
func (c *Capabilities) isFree(v *ir.Value) bool {
	switch v.Op {
	case ir.OpConst, ir.OpVector, ir.OpScratch, ir.OpLoop, ir.OpIf, ir.OpBreak, ir.OpYield, ir.OpReturn:
		return true
	case ir.OpResult:
		return v.Args[0].Body != nil
	case ir.OpBitcast:
		return v.Type.Lanes > 0 && c.Class(v.Type) == c.Class(v.Args[0].Type)
	}
	return false
}

// Class returns the class of register that holds a type.
func (c *Capabilities) Class(typ ir.Type) Class {
	switch {
	case typ.Lanes == 0:
		return Integer
	case typ.Kind.IsMask() && c.MaskRegisters:
		return Predicate
	}
	return Vector
}

// Full returns the type of a vector register of some kind.
func (c *Capabilities) Full(k ir.Kind) ir.Type {
	return ir.Type{Kind: k, Lanes: c.VectorBytes / k.Size()}
}

// InIntegerRegister reports whether a scalar operation is done in integer
// registers. Others are done in the first lane of a vector.
func InIntegerRegister(v *ir.Value) bool {
	last := v.Args[len(v.Args)-1]
	if v.Kind().IsFloat() || last.Kind().IsFloat() {
		return false
	}
	switch v.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpNeg, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAndNot, ir.OpNot,
		ir.OpMin, ir.OpMax, ir.OpEq, ir.OpLt, ir.OpInRange, ir.OpSelect, ir.OpConvert, ir.OpBitcast:
		return true
	case ir.OpShl, ir.OpShr:
		return last.Op == ir.OpConst || v.Kind().Size() < 8
	case ir.OpPopCount, ir.OpTrailingZeros:
		return v.Kind().Size() == 8
	}
	return false
}

package ir

import (
	"fmt"
	"math"
	"slices"
)

// Kind is the type of one lane.
type Kind uint8

// The kinds. Masks appear only after lowering, where a vector of Bool has
// taken the lane width of the values that it governs.
const (
	Void Kind = iota
	Bool
	I8
	I16
	I32
	I64
	U8
	U16
	U32
	U64
	M8
	M16
	M32
	M64
	F32
	F64
	Ptr
)

var kindNames = [...]string{"void", "bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
	"mask8", "mask16", "mask32", "mask64", "float32", "float64", "pointer"}

var kindSizes = [...]int{0, 1, 1, 2, 4, 8, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8, 8}

// String returns the Go name of a numeric kind.
func (k Kind) String() string { return kindNames[k] }

// KindNamed is the inverse of String.
func KindNamed(name string) (Kind, bool) {
	i := slices.Index(kindNames[:], name)
	return Kind(i), i >= 0
}

// GoType returns the name that generated Go has for a kind.
func (k Kind) GoType() string {
	if k == Ptr {
		return "kerngenPointer"
	}
	return k.String()
}

// Size returns the width in bytes.
func (k Kind) Size() int { return kindSizes[k] }

// Bits returns the width in bits.
func (k Kind) Bits() int64 { return int64(8 * k.Size()) }

// IsInt reports whether k is an integer, signed or not.
func (k Kind) IsInt() bool { return I8 <= k && k <= U64 }

// IsSigned reports whether k is a signed integer.
func (k Kind) IsSigned() bool { return I8 <= k && k <= I64 }

// IsFloat reports whether k is F32 or F64.
func (k Kind) IsFloat() bool { return k == F32 || k == F64 }

// IsMask reports whether k is one of the lowered forms of Bool.
func (k Kind) IsMask() bool { return M8 <= k && k <= M64 }

var sizeSteps = [9]Kind{1: 0, 2: 1, 4: 2, 8: 3}

// Signed returns the signed integer kind of the given size.
func Signed(size int) Kind { return I8 + sizeSteps[size] }

// Unsigned returns the unsigned integer kind of the given size.
func Unsigned(size int) Kind { return U8 + sizeSteps[size] }

// Mask returns the mask kind of the given size.
func Mask(size int) Kind { return M8 + sizeSteps[size] }

// Resized returns the integer or mask kind like k that has the given size.
func (k Kind) Resized(size int) Kind { return k - sizeSteps[k.Size()] + sizeSteps[size] }

// Wrap returns the canonical form of a constant: extended from the kind's
// width, with the sign for signed integers and masks.
func (k Kind) Wrap(x int64) int64 {
	spare := 64 - k.Bits()
	switch {
	case k == Bool:
		return x & 1
	case k.IsSigned() || k.IsMask():
		return x << spare >> spare
	}
	return int64(uint64(x) << spare >> spare)
}

// Least returns the smallest constant of an integer kind.
func (k Kind) Least() int64 {
	if k.IsSigned() {
		return -1 << (k.Bits() - 1)
	}
	return 0
}

// Greatest returns the largest constant of an integer kind.
func (k Kind) Greatest() int64 { return k.Wrap(^k.Least()) }

// LeastNormal returns the smallest positive number of a float kind that has full precision.
func (k Kind) LeastNormal() float64 {
	if k == F32 {
		return 0x1p-126
	}
	return 0x1p-1022
}

// Encode returns the constant of a float kind that is nearest to x.
func (k Kind) Encode(x float64) int64 {
	if k == F32 {
		return int64(math.Float32bits(float32(x)))
	}
	return int64(math.Float64bits(x))
}

// Decode returns the value of a constant of a float kind.
func (k Kind) Decode(bits int64) float64 {
	if k == F32 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(uint64(bits))
}

// Type is a scalar, when Lanes is zero, or a vector.
type Type struct {
	Kind  Kind
	Lanes int
}

// Scalar returns the scalar type of a kind.
func Scalar(k Kind) Type { return Type{Kind: k} }

// With returns t with another kind of lane.
func (t Type) With(k Kind) Type { return Type{k, t.Lanes} }

// Bytes returns the size of all lanes together.
func (t Type) Bytes() int { return t.Kind.Size() * max(t.Lanes, 1) }

// String returns a name such as int64 or float32x8.
func (t Type) String() string {
	if t.Lanes == 0 {
		return t.Kind.String()
	}
	return fmt.Sprintf("%sx%d", t.Kind, t.Lanes)
}

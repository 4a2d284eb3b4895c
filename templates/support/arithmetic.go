package support

import (
	"math"
	"math/bits"
	"unsafe"
)

type kerngenIntegral interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

type kerngenNumber interface {
	kerngenIntegral | ~float32 | ~float64
}

// The compiler decides these for each instantiation, so they cost nothing.

func kerngenIsFloat[T kerngenNumber](size uintptr) bool {
	one := T(1)
	return unsafe.Sizeof(one) == size && one/2 != 0
}

func kerngenIsSigned[T kerngenNumber](size uintptr) bool {
	one := T(1)
	return unsafe.Sizeof(one) == size && one/2 == 0 && -one < 0
}

func kerngenIsUnsigned[T kerngenNumber](size uintptr) bool {
	one := T(1)
	return unsafe.Sizeof(one) == size && -one > 0
}

// kerngenMin is the builtin min, for packages that declare their own.
func kerngenMin[T kerngenNumber](a, b T) T {
	if a < b || a != a || a == b && math.Signbit(float64(a)) {
		return a
	}
	return b
}

// kerngenMax is the builtin max.
func kerngenMax[T kerngenNumber](a, b T) T {
	if a > b || a != a || a == b && !math.Signbit(float64(a)) {
		return a
	}
	return b
}

func kerngenAbs[T kerngenIntegral](x T) T {
	if x < 0 {
		return -x
	}
	return x
}

// kerngenNonZero makes a divisor harmless. A check elsewhere sees to it that the quotient by zero is not used.
func kerngenNonZero[T kerngenIntegral](x T) T {
	if x == 0 {
		return 1
	}
	return x
}

func kerngenBit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

func kerngenMulHigh(a, b uint64) uint64 {
	high, _ := bits.Mul64(a, b)
	return high
}

// kerngenReciprocal returns the multiplier that divides by d, less its top bit.
func kerngenReciprocal(d uint64) uint64 {
	q, _ := bits.Div64(1<<bits.Len64(d-1)-d, 0, d)
	return q + 1
}

// kerngenFMA32 returns a*b + c with one rounding. The product is exact in
// float64; an inexact sum is made odd, so that rounding it again does no harm.
func kerngenFMA32(a, b, c float32) float32 {
	product, addend := float64(float64(a)*float64(b)), float64(c)
	sum := product + addend
	part := sum - product
	lost := (product - (sum - part)) + (addend - part)
	if word := math.Float64bits(sum); word&1 == 0 && (lost < 0 || lost > 0) {
		if word++; lost < 0 != (sum < 0) {
			word -= 2
		}
		sum = math.Float64frombits(word)
	}
	return float32(sum)
}

package vmath

import "math"

// The compiler replaces calls of these functions by instructions. The bodies
// define what those instructions must do.

// fma32 rounds a·b + c once. The product is exact in float64. Narrowing the sum
// can round a second time only if that has landed on a tie, whose low bits are zero.
func fma32(a, b, c float32) float32 {
	product := float64(a) * float64(b)
	sum := product + float64(c)
	if math.Float64bits(sum)&(1<<28-1) == 0 {
		sum = offTie(sum, product, float64(c))
	}
	return float32(sum)
}

// offTie moves an inexact sum of a and b one step towards the true value.
func offTie(sum, a, b float64) float64 {
	part := sum - a
	lost := (a - (sum - part)) + (b - part)
	if math.Abs(lost) > 0 {
		return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return sum
}

func fma64(a, b, c float64) float64 { return math.FMA(a, b, c) }

func abs32(x float32) float32 { return fromBits32(bits32(x) &^ signBit32) }
func abs64(x float64) float64 { return math.Abs(x) }

func sqrt32(x float32) float32 { return float32(math.Sqrt(float64(x))) }
func sqrt64(x float64) float64 { return math.Sqrt(x) }

func trunc32(x float32) float32 { return float32(math.Trunc(float64(x))) }
func trunc64(x float64) float64 { return math.Trunc(x) }

func roundEven32(x float32) float32 { return float32(math.RoundToEven(float64(x))) }
func roundEven64(x float64) float64 { return math.RoundToEven(x) }

func bits32(x float32) uint32 { return math.Float32bits(x) }
func bits64(x float64) uint64 { return math.Float64bits(x) }

func fromBits32(b uint32) float32 { return math.Float32frombits(b) }
func fromBits64(b uint64) float64 { return math.Float64frombits(b) }

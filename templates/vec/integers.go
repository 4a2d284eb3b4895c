package vec

import "math"

// dotInt8 returns the sum of x[i] * y[i], wrapping on overflow.
//
//kerngen:kernel
func dotInt8(x, y []int8) (s int32) {
	for i, v := range x {
		s += int32(v) * int32(y[i])
	}
	return s
}

// dotUint8 returns the sum of x[i] * y[i], wrapping on overflow.
//
//kerngen:kernel
func dotUint8(x, y []uint8) (s int32) {
	for i, v := range x {
		s += int32(v) * int32(y[i])
	}
	return s
}

// squaredDistanceInt8 returns the sum of the squares of x[i] - y[i], wrapping on
// overflow.
//
//kerngen:kernel
func squaredDistanceInt8(x, y []int8) (s int32) {
	for i, v := range x {
		d := int32(v) - int32(y[i])
		s += d * d
	}
	return s
}

// squaredDistanceUint8 returns the sum of the squares of x[i] - y[i], wrapping on
// overflow.
//
//kerngen:kernel
func squaredDistanceUint8(x, y []uint8) (s int32) {
	for i, v := range x {
		d := int32(v) - int32(y[i])
		s += d * d
	}
	return s
}

// quantize sets dst[i] to x[i] * scale, limited to the range of int8 and rounded
// to the nearest integer, halves to even. NaN becomes -128.
//
//kerngen:kernel
func quantize(dst []int8, x []float32, scale float32) {
	for i := range dst {
		v := x[i] * scale
		if !(v > math.MinInt8) {
			v = math.MinInt8
		}
		if v > math.MaxInt8 {
			v = math.MaxInt8
		}
		dst[i] = int8(math.RoundToEven(float64(v)))
	}
}

// dequantize sets dst[i] to x[i] * scale.
//
//kerngen:kernel
func dequantize(dst []float32, x []int8, scale float32) {
	for i := range dst {
		dst[i] = float32(x[i]) * scale
	}
}

// fromInt32 sets dst[i] to x[i], converted.
//
//kerngen:kernel
func fromInt32[T Float](dst []T, x []int32) {
	for i := range dst {
		dst[i] = T(x[i])
	}
}

// toFloat32 sets dst[i] to x[i], rounded to float32.
//
//kerngen:kernel
func toFloat32(dst []float32, x []float64) {
	for i := range dst {
		dst[i] = float32(x[i])
	}
}

// toFloat64 sets dst[i] to x[i].
//
//kerngen:kernel
func toFloat64(dst []float64, x []float32) {
	for i := range dst {
		dst[i] = float64(x[i])
	}
}

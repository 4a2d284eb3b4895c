package vec

import (
	"math"
	"math/bits"
)

// dot returns the sum of x[i] * y[i].
//
//kerngen:kernel
func dot[T Float](x, y []T) (s T) {
	for i, v := range x {
		s += v * y[i]
	}
	return s
}

// norm returns the Euclidean length of x. It overflows if the sum of squares does.
//
//kerngen:kernel
func norm[T Float](x []T) (s T) {
	for _, v := range x {
		s += v * v
	}
	return T(math.Sqrt(float64(s)))
}

// manhattan returns the L1 distance between x and y.
//
//kerngen:kernel
func manhattan[T Float](x, y []T) (s T) {
	for i, v := range x {
		s += T(math.Abs(float64(v - y[i])))
	}
	return s
}

// distance returns the Euclidean (L2) distance between x and y.
//
//kerngen:kernel
func distance[T Float](x, y []T) (s T) {
	for i, v := range x {
		s += (v - y[i]) * (v - y[i])
	}
	return T(math.Sqrt(float64(s)))
}

// cosine returns the cosine of the angle between x and y, or NaN if either is all
// zeros.
//
//kerngen:kernel
func cosine[T Float](x, y []T) T {
	var xy, xx, yy T
	for i, v := range x {
		xy += v * y[i]
		xx += v * v
		yy += y[i] * y[i]
	}
	return cosineOf(xy, xx, yy)
}

func cosineOf[T Float](xy, xx, yy T) T {
	return xy / (T(math.Sqrt(float64(xx))) * T(math.Sqrt(float64(yy))))
}

// hamming returns the number of bits in which x and y differ.
//
//kerngen:kernel
func hamming(x, y []uint64) (s int) {
	for i, v := range x {
		s += bits.OnesCount64(v ^ y[i])
	}
	return s
}

// manhattanMany sets dst[r] to the [Manhattan] of x and row r of rows, a matrix of
// len(dst) by len(x).
//
//kerngen:kernel
func manhattanMany[T Float](dst, rows, x []T) {
	n := len(x)
	for r := range dst {
		var s T
		for i, v := range x {
			s += T(math.Abs(float64(v - rows[r*n+i])))
		}
		dst[r] = s
	}
}

// distanceMany sets dst[r] to the [Distance] of x and row r of rows, a matrix of
// len(dst) by len(x). [MatVec] does the same for [Dot].
//
//kerngen:kernel
func distanceMany[T Float](dst, rows, x []T) {
	n := len(x)
	for r := range dst {
		var s T
		for i, v := range x {
			d := v - rows[r*n+i]
			s += d * d
		}
		dst[r] = T(math.Sqrt(float64(s)))
	}
}

// cosineMany sets dst[r] to the [Cosine] of x and row r of rows, a matrix of
// len(dst) by len(x).
//
//kerngen:kernel
func cosineMany[T Float](dst, rows, x []T) {
	var xx T
	for _, v := range x {
		xx += v * v
	}
	n := len(x)
	for r := range dst {
		var xy, yy T
		for i, v := range x {
			y := rows[r*n+i]
			xy += v * y
			yy += y * y
		}
		dst[r] = cosineOf(xy, xx, yy)
	}
}

// hammingMany sets dst[r] to the [Hamming] of x and row r of rows, a matrix of
// len(dst) by len(x).
//
//kerngen:kernel
func hammingMany(dst []int, rows, x []uint64) {
	n := len(x)
	for r := range dst {
		var s int
		for i, v := range x {
			s += bits.OnesCount64(v ^ rows[r*n+i])
		}
		dst[r] = s
	}
}

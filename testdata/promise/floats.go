package promise

import "math"

//kerngen:kernel parallel gpu
func sum(x []float32) (s float32) {
	for _, v := range x {
		s += v
	}
	return s
}

//kerngen:kernel
func rowDots(out, a, x []float32) {
	for i := range out {
		var s float32
		for j, v := range x {
			s += a[i*len(x)+j] * v
		}
		out[i] = s
	}
}

//kerngen:kernel parallel gpu
func drain(x []float32) (s float32) {
	for i, v := range x {
		s += v
		x[i] = 0
	}
	return s
}

//kerngen:kernel parallel gpu
func copyAndSubtract(dst, x []float32) (s float32) {
	for i, v := range x {
		dst[i] = 1
		if v != 0 {
			s -= v
		}
	}
	return -s
}

//kerngen:kernel parallel
func addSizes(s float32, x []float32) float32 {
	for _, v := range x {
		s += float32(math.Abs(float64(v)))
	}
	return s
}

//kerngen:kernel parallel gpu
func product(x []float32) float32 {
	p := float32(1)
	for _, v := range x {
		p *= v
	}
	return p
}

//kerngen:kernel
func runningProduct(dst, x []float32) {
	p := float32(1)
	for i, v := range x {
		p *= v
		dst[i] = p
	}
}

//kerngen:kernel
func running(dst, x []float32) {
	var s float32
	for i, v := range x {
		s += v
		dst[i] = s
	}
}

//kerngen:kernel
func runningWhereNotZero(dst, x []float32) (k int) {
	var s float32
	for _, v := range x {
		if v != 0 {
			s += v
			dst[k] = s
			k++
		}
	}
	return k
}

//kerngen:kernel
func runningInPairs(dst, x []float32) {
	var s float32
	for i := 0; i+1 < len(x); i += 2 {
		s += x[i]
		dst[i] = s
		s += x[i+1]
		dst[i+1] = s
	}
}

//kerngen:kernel
func runningDoubles(dst, x []float64) {
	var s float64
	for i, v := range x {
		dst[i] = s
		s += v
	}
}

//kerngen:kernel
func leg(dst, c, a []float64) {
	for i := range dst {
		dst[i] = math.Sqrt(c[i]*c[i] - a[i]*a[i])
	}
}

//kerngen:kernel
func deviation(dst, meanSquare, mean []float64) {
	for i := range dst {
		dst[i] = math.Sqrt(meanSquare[i] - mean[i]*mean[i])
	}
}

//kerngen:kernel
func cross(dst, x, y []float64) {
	for i := range dst {
		dst[i] = x[i]*y[0] + -(y[i] * x[0])
	}
}

//kerngen:kernel
func multiply(dst, x, y []complex64) {
	for i := range dst {
		dst[i] = x[i] * y[i]
	}
}

//kerngen:kernel
func power16(dst, x []float32) {
	for i := range dst {
		dst[i] = float32(math.Pow(float64(x[i]), 16))
	}
}

//kerngen:kernel
func cube(dst, x []float32) {
	for i, v := range x {
		dst[i] = float32(math.Pow(float64(v), 3))
	}
}

//kerngen:kernel
func lessPrevious(dst, x, y []float64) {
	previous := y[0] * y[0]
	for i := range len(dst) - 1 {
		dst[i] = x[i]*x[i] - previous
		previous = y[i+1] * y[i+1]
	}
}

//kerngen:kernel
func hinge(dst, x, y []float64) {
	for i := range dst {
		dst[i] = x[i]*x[i] - max(y[i]*y[i], 0)
	}
}

//kerngen:kernel
func remainingLeg(dst, squares, legs []float64) {
	n := len(legs) / len(dst)
	for i := range dst {
		d := squares[i]
		for k := range n {
			d -= legs[k*len(dst)+i] * legs[k*len(dst)+i]
		}
		dst[i] = math.Sqrt(d)
	}
}

// Where Go fuses, it may take this product into the loop.
//
//kerngen:kernel exact parallel
func addProduct(x []float32, a, b float32) {
	product := a * b
	for i := range x {
		x[i] += product
	}
}

//kerngen:kernel exact reproducible
func weigh(x []float32, a, b float32) {
	for i := range x {
		x[i] = x[i]*a + b
	}
}

//kerngen:kernel
func lessLargest(dst, x, y []float64) {
	n := len(y) / len(dst)
	for i := range dst {
		var largest float64
		for k := range n {
			largest = max(largest, y[k*len(dst)+i]*y[k*len(dst)+i])
		}
		dst[i] = x[i]*x[i] - largest
	}
}

func pair(a float32) (float32, float32) { return a, a }
func times(a, b float32) float32        { return a * b }

// Go inlines this product too.
//
//kerngen:kernel exact
func addProductOfCall(x []float32, a float32) {
	product := times(pair(a))
	for i := range x {
		x[i] += product
	}
}

//kerngen:kernel chains=1
func addProductsAndCopy(out, x, y []float32, s float32) float32 {
	for i := range out {
		s += x[i] * y[i]
		out[i] = x[i]
	}
	return s
}

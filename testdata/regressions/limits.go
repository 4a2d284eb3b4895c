package regressions

// Limits: loops whose trip count is unknown, or differs between lanes.

// No part of the condition counts, so the loop has no limit.
//
//kerngen:kernel
func terminated(b []byte) (n int) {
	for b[n] != 0 {
		n++
	}
	return n
}

// Floats cannot do every division, and this one decides when the loop ends.
//
//kerngen:kernel
func leastDivisors(out, x []int64, limit int64) {
	for i, v := range x {
		d := int64(1)
		for d < 50 && v/d > limit {
			d++
		}
		out[i] = d
	}
}

// Rows cannot share an innermost loop whose length differs between them.
//
//kerngen:kernel
func partialEnergies(out, a, b []float32, w int) {
	for i := range out {
		var total float32
		for j := range w {
			var sum float32
			for k := range i {
				sum += a[k] * b[k*w+j]
			}
			total += sum * sum
		}
		out[i] = total
	}
}

// The inner loop's condition shares a comparison with the outer loop's.
//
//kerngen:kernel
func neverEntered(out, x []int32) {
	for i := 0; i < len(out); i++ {
		var sum int32
		for j := 0; j < len(x) && i >= len(out); j++ {
			sum += x[j]
		}
		out[i] = sum
	}
}

// Each chain computes the second inner loop's limit apart, and yet all leave it together.
//
//kerngen:kernel chains=2
func repeatByOddCount(out, x, w []int32) {
	for i := range out {
		odd := 0
		for k := range w {
			odd += int(w[k] & 1)
		}
		s := x[i]
		for range odd {
			s = s*3 + 1
		}
		out[i] = s
	}
}

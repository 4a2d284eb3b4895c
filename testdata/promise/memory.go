package promise

type point struct{ X, Y float32 }

//kerngen:kernel
func bumpOwn(x, owner []int32, me int32) {
	for i := range x {
		if owner[i] == me {
			x[i]++
		}
	}
}

//kerngen:kernel
func bumpOwnBytes(x, owner []uint8, me uint8) {
	for i := range x {
		if owner[i] == me {
			x[i]++
		}
	}
}

//kerngen:kernel
func step(p []point, useY bool) {
	for i := range p {
		d := float32(1)
		if useY {
			d = p[i].Y
		}
		p[i].X += d
	}
}

// The loop reads every element, but none past the first negative one.
//
//kerngen:kernel
func clipUntil(x []int16, limits []int16) {
	for i, limit := range limits {
		if limit < 0 {
			return
		}
		if x[i] > limit {
			x[i] = limit
		}
	}
}

//kerngen:kernel
func positives(out, x []int32) (k int) {
	for _, v := range x {
		if v > 0 {
			out[k] = v
			k++
		}
	}
	return k
}

//kerngen:kernel
func sparsify(values []float64, places []int16, x []float64) (k int) {
	for i, v := range x {
		if v != 0 {
			values[k], places[k] = v, int16(i)
			k++
		}
	}
	return k
}

//kerngen:kernel
func mixedDot(x []float32, y []float64) (s float64) {
	for i := range x {
		s += float64(x[i]) * y[i]
	}
	return s
}

// The lanes leave the inner loop at different times.
//
//kerngen:kernel
func columnSums(out, a, heights []int32) {
	for i := range out {
		var s int32
		for k := range int(heights[i] & 15) {
			s += a[k*len(out)+i]
		}
		out[i] = s
	}
}

//kerngen:kernel exclusive
func bumpAlone(x, owner []uint8, me uint8) {
	for i := range x {
		if owner[i] == me {
			x[i]++
		}
	}
}

//kerngen:kernel exclusive
func raiseAlone(p []point, floor []float32) {
	for i := range p {
		if floor[i] > 0 {
			p[i].Y = floor[i]
		}
	}
}

//kerngen:kernel exclusive
func positivesAlone(out, x []int32) (k int) {
	for _, v := range x {
		if v > 0 {
			out[k] = v
			k++
		}
	}
	return k
}

//kerngen:kernel
func positivesBackwards(out, x []int32) (k int) {
	for i := len(x) - 1; i >= 0; i-- {
		if x[i] > 0 {
			out[k] = x[i]
			k++
		}
	}
	return k
}

// The function that lend is given may be called by another goroutine, until stop returns.
//
//kerngen:kernel
func lastNegative(x []int32, lend func(increment func()), stop func()) int32 {
	var last int32
	var seen struct{ last int32 }
	increment := func() { last++; seen.last++ }
	lend(func() { increment() })
	for _, v := range x {
		if v < 0 {
			last, seen.last = v, v
		}
	}
	stop()
	return min(last, seen.last)
}

// A closure that is only called here leaves its variable in a register, which threads need.
//
//kerngen:kernel parallel
func countPositives(x []int32) (n int) {
	reset := func() { n = 0 }
	reset()
	for _, v := range x {
		if v > 0 {
			n++
		}
	}
	return n
}

//kerngen:kernel
func sumRowsFrom(out []int32, rows [][]int32, first int) {
	for i := range len(rows) {
		var s int32
		for j := range out {
			s += rows[first+i][j]
		}
		out[i] = s
	}
}

type window struct{ shift int64 }

//kerngen:kernel chains=1
func copyShifted(out, x, wanted []int32, w *window, shifts []int64) {
	for i := range out {
		if wanted[i] > 0 {
			out[i] = x[i+int(w.shift)] + x[i+int(shifts[0])]
		}
	}
}

// The fixed value shows whether a range has set t.
//
//kerngen:kernel parallel threshold=1ns
func setIfAny(wanted []int32, cells []int64, t int64) int64 {
	for i := range wanted {
		if wanted[i] > 0 {
			t = cells[0]
		}
	}
	return t
}

// A range computes its first value of before again.
//
//kerngen:kernel parallel threshold=1ns
func delayShifted(out, x, wanted []int32, shifts []int64) {
	var before int32
	for i := range out {
		out[i], before = before, 0
		if wanted[i] > 0 {
			before = x[i+int(shifts[0])]
		}
	}
}

//kerngen:kernel chains=1
func sumWantedRows(out, wanted []int32, rows [][]int32, n int) {
	for i := range out {
		var s int32
		if wanted[i] > 0 {
			for j := range n {
				s += rows[i][j]
			}
		}
		out[i] = s
	}
}

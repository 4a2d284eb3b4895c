package regressions

// The front end: corners of Go's syntax, scopes and order of evaluation.

// The count of a shift binds more loosely than the shift.
//
//kerngen:kernel
func oneBit(dst, which []uint) {
	for i := range dst {
		dst[i] = 1 << (which[i] & 7)
	}
}

// Range reads a copy of the array that the loop changes.
//
//kerngen:kernel
func smear(counts *[20]int32, x []int32) (sum int32) {
	for _, scale := range x {
		for j, v := range *counts {
			counts[(j+1)%20]++
			sum += v * scale
		}
	}
	for _, v := range x {
		sum ^= v
	}
	return sum
}

func deal[A ~[4]int32](v int32, cards int) (hands A) {
	for j := range cards {
		hands[j&3] += v
	}
	return hands
}

// The helper's array has a type parameter for its type.
//
//kerngen:kernel
func firstHands(x []int32, cards uint8) {
	for i := range x {
		x[i] = deal[[4]int32](x[i], int(cards))[0]
	}
}

var gain int32 = 3

func amplified(v int32) int32 { return v * gain }

// The variable of the switch hides the one that the helper reads.
//
//kerngen:kernel
func amplifyAndShift(x []int32, shift int32) {
	switch gain := any(shift).(type) {
	case int32:
		for i := range x {
			x[i] = amplified(x[i]) + gain
		}
	}
}

// Counting the inner loop's iterations must not run its post statement's store.
//
//kerngen:kernel
func addOnce(x, y []int32) {
	current, next := [1]int32{}, [1]int32{7}
	for i := range x {
		current[0] = y[i]
		for j := 0; j < 1; j, current = j+1, next {
			x[i] += current[0]
		}
	}
}

func octave() *[12]int32 { return new([12]int32) }

// The operand of range is evaluated, although only its length matters.
//
//kerngen:kernel
func semitones(out []int32) {
	for i := range octave() {
		out[i] = int32(i)
	}
}

func addColumn(y, a []int64, j, n int) {
	for i := range y {
		y[i] += a[i*n+j]
	}
}

//kerngen:kernel
func addColumns(y, a []int64, n int) {
	for j := range n {
		addColumn(y, a, j, n)
	}
}

// The constant takes its type from the index, and fits no signed one.
//
//kerngen:kernel
func countByShift(a, b []int32, by uint8) {
	for i := uint64(0); i < 1<<63>>(by|60); i++ {
		for j := range a {
			a[j] += b[j] * int32(i)
		}
	}
}

// No count is too short for the first attempt, so nothing jumps to a plain copy.
//
//kerngen:kernel reproducible
func transposeBackward(dst, src []int32, n int) {
	for i := n - 1; i >= 0; i-- {
		for j := n - 1; j > 0; j-- {
			dst[i*n+j] = src[j*n+i]
		}
	}
}

// The divisor is -1 only because the 1 is an int8.
//
//kerngen:kernel
func countByNarrowShift(a, b []int32, by uint8) {
	for i := int8(0); i < -9/(1<<(by&7+8)>>(by&7+8)-1); i++ {
		for j := range a {
			a[j] += b[j]
		}
	}
}

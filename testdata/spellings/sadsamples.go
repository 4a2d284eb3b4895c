package spellings

import "math"

// The sum of absolute differences of 16-bit samples.

//kerngen:kernel
func sadSamplesHelper(x, y []int16) (s int) {
	for i, a := range x {
		b := y[i]
		s += abs(int(a) - int(b))
	}
	return s
}

//kerngen:kernel
func sadSamplesBranch(x, y []int16) (s int) {
	for i, a := range x {
		b := y[i]
		if a > b {
			s += int(a) - int(b)
		} else {
			s += int(b) - int(a)
		}
	}
	return s
}

//kerngen:kernel
func sadSamplesSignMask(x, y []int16) (s int) {
	for i, a := range x {
		b := y[i]
		d := int32(a) - int32(b)
		m := d >> 31
		s += int((d ^ m) - m)
	}
	return s
}

//kerngen:kernel
func sadSamplesFloat(x, y []int16) (s int) {
	for i, a := range x {
		b := y[i]
		s += int(math.Abs(float64(a) - float64(b)))
	}
	return s
}

//kerngen:kernel
func sadSamplesExtremes(x, y []int16) (s int) {
	for i, a := range x {
		b := y[i]
		s += int(max(a, b)) - int(min(a, b))
	}
	return s
}

//kerngen:kernel
func sadSamplesSwap(x, y []int16) (s int) {
	for i, a := range x {
		b := y[i]
		if a < b {
			a, b = b, a
		}
		s += int(uint16(a - b))
	}
	return s
}

//kerngen:kernel
func sadSamplesNegate(x, y []int16) (s int) {
	for i, a := range x {
		b := y[i]
		d := int(a) - int(b)
		if a < b {
			d = -d
		}
		s += d
	}
	return s
}

//kerngen:kernel
func sadSamplesMax(x, y []int16) (s int) {
	for i, a := range x {
		b := y[i]
		s += max(int(a)-int(b), int(b)-int(a))
	}
	return s
}

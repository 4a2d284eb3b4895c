package spellings

import "math"

// The sum of absolute differences of bytes.

//kerngen:kernel
func sadHelper(x, y []uint8) (s int) {
	for i, a := range x {
		b := y[i]
		s += abs(int(a) - int(b))
	}
	return s
}

//kerngen:kernel
func sadBranch(x, y []uint8) (s int) {
	for i, a := range x {
		b := y[i]
		if a >= b {
			s += int(a - b)
		} else {
			s += int(b - a)
		}
	}
	return s
}

//kerngen:kernel
func sadSigns(x, y []uint8) (s int) {
	for i, a := range x {
		b := y[i]
		if d := int(a) - int(b); d > 0 {
			s += d
		} else {
			s -= d
		}
	}
	return s
}

//kerngen:kernel
func sadSignMask(x, y []uint8) (s int) {
	for i, a := range x {
		b := y[i]
		d := int(a) - int(b)
		m := d >> 63
		s += (d + m) ^ m
	}
	return s
}

//kerngen:kernel
func sadFloat(x, y []uint8) (s int) {
	for i, a := range x {
		b := y[i]
		s += int(math.Abs(float64(a) - float64(b)))
	}
	return s
}

//kerngen:kernel
func sadTwoSteps(x, y []uint8) (s int) {
	for i, a := range x {
		b := y[i]
		s += int(max(a, b))
		s -= int(min(a, b))
	}
	return s
}

//kerngen:kernel
func sadTimesSign(x, y []uint8) (s int) {
	for i, a := range x {
		b := y[i]
		d := int(a) - int(b)
		s += d * (d>>63 | 1)
	}
	return s
}

//kerngen:kernel
func sadShort(x, y []uint8) (s int) {
	for i, a := range x {
		b := y[i]
		d := int16(a) - int16(b)
		if d < 0 {
			d *= -1
		}
		s += int(d)
	}
	return s
}

//kerngen:kernel
func sadUnequal(x, y []uint8) (s int) {
	for i, a := range x {
		b := y[i]
		if a < b {
			s += int(b - a)
		} else if a > b {
			s += int(a - b)
		}
	}
	return s
}

//kerngen:kernel
func sadSingle(x, y []uint8) (s int) {
	for i, a := range x {
		b := y[i]
		s += int(float32(math.Abs(float64(float32(a) - float32(b)))))
	}
	return s
}

//kerngen:kernel
func sadContinue(x, y []uint8) (s int) {
	for i, a := range x {
		b := y[i]
		if a == b {
			continue
		}
		s += abs(int(b) - int(a))
	}
	return s
}

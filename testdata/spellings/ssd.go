package spellings

import "math"

// The sum of squared differences of bytes.

//kerngen:kernel
func ssdSquare(x, y []uint8) (s int) {
	for i, a := range x {
		b := y[i]
		d := int(a) - int(b)
		s += d * d
	}
	return s
}

//kerngen:kernel
func ssdAbsolute(x, y []uint8) (s int) {
	for i, a := range x {
		b := y[i]
		d := int(max(a, b) - min(a, b))
		s += d * d
	}
	return s
}

//kerngen:kernel
func ssdExpanded(x, y []uint8) (s int) {
	for i, a := range x {
		b := y[i]
		p, q := int(a), int(b)
		s += p*p - 2*p*q + q*q
	}
	return s
}

//kerngen:kernel
func ssdPow(x, y []uint8) (s int) {
	for i, a := range x {
		b := y[i]
		s += int(math.Pow(float64(a)-float64(b), 2))
	}
	return s
}

//kerngen:kernel
func ssdMinus(x, y []uint8) (s int) {
	for i, a := range x {
		b := y[i]
		d := int32(a) - int32(b)
		s -= int(d * -d)
	}
	return s
}

//kerngen:kernel
func ssdBranch(x, y []uint8) (s int) {
	for i, a := range x {
		b := y[i]
		if a > b {
			s += int(a-b) * int(a-b)
		} else {
			s += int(b-a) * int(b-a)
		}
	}
	return s
}

//kerngen:kernel
func ssdFloat(x, y []uint8) (s int) {
	for i, a := range x {
		b := y[i]
		d := float32(a) - float32(b)
		s += int(d * d)
	}
	return s
}

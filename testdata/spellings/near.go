package spellings

import "math"

// How many pairs of bytes are within a distance.

//kerngen:kernel
func nearExtremes(x, y []byte, t byte) (n int) {
	for i, a := range x {
		b := y[i]
		if max(a, b)-min(a, b) <= t {
			n++
		}
	}
	return n
}

//kerngen:kernel
func nearHelper(x, y []byte, t byte) (n int) {
	for i, a := range x {
		b := y[i]
		if abs(int(a)-int(b)) <= int(t) {
			n++
		}
	}
	return n
}

//kerngen:kernel
func nearInterval(x, y []byte, t byte) (n int) {
	for i, a := range x {
		b := y[i]
		if d := int(a) - int(b); -int(t) <= d && d <= int(t) {
			n++
		}
	}
	return n
}

//kerngen:kernel
func nearFloat(x, y []byte, t byte) (n int) {
	for i, a := range x {
		b := y[i]
		if math.Abs(float64(a)-float64(b)) <= float64(t) {
			n++
		}
	}
	return n
}

//kerngen:kernel
func nearOutside(x, y []byte, t byte) (n int) {
	for i, a := range x {
		b := y[i]
		if d := int(a) - int(b); d > int(t) || d < -int(t) {
			continue
		}
		n++
	}
	return n
}

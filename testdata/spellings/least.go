package spellings

import "math"

// The lesser of two words.

//kerngen:kernel
func leastBuiltin(dst, x, y []int32) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = min(a, b)
	}
}

//kerngen:kernel
func leastBranch(dst, x, y []int32) {
	for i := range dst {
		a, b := x[i], y[i]
		if a <= b {
			dst[i] = a
		} else {
			dst[i] = b
		}
	}
}

//kerngen:kernel
func leastFloat(dst, x, y []int32) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = int32(math.Min(float64(a), float64(b)))
	}
}

//kerngen:kernel
func leastXor(dst, x, y []int32) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = b ^ (a^b)&-int32(b2i(a < b))
	}
}

//kerngen:kernel
func leastSignMask(dst, x, y []int32) {
	for i := range dst {
		a, b := x[i], y[i]
		d := int64(a) - int64(b)
		dst[i] = int32(int64(b) + d&(d>>63))
	}
}

//kerngen:kernel
func leastDifference(dst, x, y []int32) {
	for i := range dst {
		a, b := x[i], y[i]
		if int(a)-int(b) < 0 {
			dst[i] = a
		} else {
			dst[i] = b
		}
	}
}

//kerngen:kernel
func leastHalved(dst, x, y []int32) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = int32((int64(a) + int64(b) - abs(int64(a)-int64(b))) / 2)
	}
}

//kerngen:kernel
func leastBlend(dst, x, y []int32) {
	for i := range dst {
		a, b := x[i], y[i]
		m := -int32(b2i(a > b))
		dst[i] = a&^m | b&m
	}
}

//kerngen:kernel
func leastSwap(dst, x, y []int32) {
	for i := range dst {
		a, b := x[i], y[i]
		if b < a {
			a, b = b, a
		}
		dst[i] = a
	}
}

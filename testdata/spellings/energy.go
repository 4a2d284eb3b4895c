package spellings

import "math"

// The sum of squares of samples.

//kerngen:kernel
func energyProduct(x []int16) (s int64) {
	for _, v := range x {
		s += int64(v) * int64(v)
	}
	return s
}

//kerngen:kernel
func energyNarrow(x []int16) (s int64) {
	for _, v := range x {
		w := int32(v)
		s += int64(w * w)
	}
	return s
}

//kerngen:kernel
func energyAbsolute(x []int16) (s int64) {
	for _, v := range x {
		w := abs(int64(v))
		s += w * w
	}
	return s
}

//kerngen:kernel
func energyFloat(x []int16) (s int64) {
	for _, v := range x {
		s += int64(math.Pow(float64(v), 2))
	}
	return s
}

//kerngen:kernel
func energyDown(x []int16) (s int64) {
	for _, v := range x {
		s -= int64(v) * int64(v)
	}
	return -s
}

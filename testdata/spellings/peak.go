package spellings

import "math"

// The greatest byte.

//kerngen:kernel
func peakBuiltin(x []uint8) int {
	var m uint8
	for _, v := range x {
		m = max(m, v)
	}
	return int(m)
}

//kerngen:kernel
func peakBranch(x []uint8) int {
	var m uint8
	for _, v := range x {
		if v >= m {
			m = v
		}
	}
	return int(m)
}

//kerngen:kernel
func peakWide(x []uint8) int {
	m := 0
	for _, v := range x {
		if int(v) > m {
			m = int(v)
		}
	}
	return m
}

//kerngen:kernel
func peakFloat(x []uint8) int {
	var m uint8
	for _, v := range x {
		m = uint8(math.Max(float64(m), float64(v)))
	}
	return int(m)
}

//kerngen:kernel
func peakFromFirst(x []uint8) int {
	m := int32(0)
	for _, v := range x {
		m = max(int32(v), m)
	}
	return int(m)
}

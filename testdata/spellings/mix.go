package spellings

import "math"

// The saturating sum of signed samples.

//kerngen:kernel
func mixBuiltins(dst, x, y []int16) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = int16(max(min(int32(a)+int32(b), 32767), -32768))
	}
}

//kerngen:kernel
func mixHelper(dst, x, y []int16) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = int16(clamp(int(a)+int(b), math.MinInt16, math.MaxInt16))
	}
}

//kerngen:kernel
func mixSwitch(dst, x, y []int16) {
	for i := range dst {
		a, b := x[i], y[i]
		switch t := int32(a) + int32(b); {
		case t >= 32767:
			dst[i] = 32767
		case t <= -32768:
			dst[i] = -32768
		default:
			dst[i] = int16(t)
		}
	}
}

//kerngen:kernel
func mixFloat(dst, x, y []int16) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = int16(math.Max(-32768, math.Min(32767, float64(a)+float64(b))))
	}
}

//kerngen:kernel
func mixRoundTrip(dst, x, y []int16) {
	for i := range dst {
		a, b := x[i], y[i]
		t := int32(a) + int32(b)
		if int32(int16(t)) != t {
			t = t>>31 ^ 0x7fff
		}
		dst[i] = int16(t)
	}
}

//kerngen:kernel
func mixBiased(dst, x, y []int16) {
	for i := range dst {
		a, b := x[i], y[i]
		t := int32(a) + int32(b)
		if uint32(t+32768) > 65535 {
			t = t>>31 ^ 0x7fff
		}
		dst[i] = int16(t)
	}
}

//kerngen:kernel
func mixTwoIfs(dst, x, y []int16) {
	for i := range dst {
		a, b := x[i], y[i]
		t := int(a) + int(b)
		if t > math.MaxInt16 {
			t = math.MaxInt16
		}
		if t < -32767 {
			t = math.MinInt16
		}
		dst[i] = int16(t)
	}
}

//kerngen:kernel
func mixOverflow(dst, x, y []int16) {
	for i := range dst {
		a, b := x[i], y[i]
		t := a + b
		if (a^t)&(b^t) < 0 {
			t = a>>15 ^ math.MaxInt16
		}
		dst[i] = t
	}
}

//kerngen:kernel
func mixSingle(dst, x, y []int16) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = int16(clamp(float32(a)+float32(b), -32768, 32767))
	}
}

//kerngen:kernel
func mixSigns(dst, x, y []int16) {
	for i := range dst {
		a, b := x[i], y[i]
		t := a + b
		if a > 0 && b > 0 && t < 0 {
			t = 32767
		} else if a < 0 && b < 0 && t >= 0 {
			t = -32768
		}
		dst[i] = t
	}
}

//kerngen:kernel
func mixRoom(dst, x, y []int16) {
	for i := range dst {
		a, b := x[i], y[i]
		switch {
		case b > 0 && a > math.MaxInt16-b:
			dst[i] = math.MaxInt16
		case b < 0 && a < math.MinInt16-b:
			dst[i] = math.MinInt16
		default:
			dst[i] = a + b
		}
	}
}

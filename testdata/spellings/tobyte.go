package spellings

import "math"

// Words clamped to bytes.

//kerngen:kernel
func toByteBuiltins(dst []uint8, x []int32) {
	for i, v := range x {
		dst[i] = uint8(min(max(v, 0), 255))
	}
}

//kerngen:kernel
func toByteOffByOne(dst []uint8, x []int32) {
	for i, v := range x {
		if v <= -1 {
			v = 0
		} else if v >= 256 {
			v = 255
		}
		dst[i] = uint8(v)
	}
}

//kerngen:kernel
func toByteStores(dst []uint8, x []int32) {
	for i, v := range x {
		if v < 0 {
			dst[i] = 0
		} else if v > 255 {
			dst[i] = 255
		} else {
			dst[i] = uint8(v)
		}
	}
}

//kerngen:kernel
func toByteUnsigned(dst []uint8, x []int32) {
	for i, v := range x {
		if uint32(v) > 255 {
			v = ^v >> 31
		}
		dst[i] = uint8(v)
	}
}

//kerngen:kernel
func toByteHighBits(dst []uint8, x []int32) {
	for i, v := range x {
		if v&^0xff != 0 {
			if v < 0 {
				v = 0
			} else {
				v = 255
			}
		}
		dst[i] = uint8(v)
	}
}

//kerngen:kernel
func toByteMasks(dst []uint8, x []int32) {
	for i, v := range x {
		v &^= v >> 31
		v |= (255 - v) >> 31
		dst[i] = uint8(v)
	}
}

//kerngen:kernel
func toByteFloat(dst []uint8, x []int32) {
	for i, v := range x {
		dst[i] = uint8(math.Min(255, math.Max(0, float64(v))))
	}
}

//kerngen:kernel
func toByteWide(dst []uint8, x []int32) {
	for i, v := range x {
		dst[i] = uint8(clamp(int(v), 0, 255))
	}
}

//kerngen:kernel
func toByteInside(dst []uint8, x []int32) {
	for i, v := range x {
		switch {
		case v >= 0 && v < 256:
			dst[i] = byte(v)
		case v < 0:
			dst[i] = 0
		default:
			dst[i] = 255
		}
	}
}

//kerngen:kernel
func toByteRoundTrip(dst []uint8, x []int32) {
	for i, v := range x {
		b := uint8(v)
		if int32(b) != v {
			b = uint8(^(v >> 31))
		}
		dst[i] = b
	}
}

//kerngen:kernel
func toByteShifted(dst []uint8, x []int32) {
	for i, v := range x {
		if v>>8 == 0 {
			dst[i] = uint8(v)
		} else {
			dst[i] = uint8(255 * b2i(v > 0))
		}
	}
}

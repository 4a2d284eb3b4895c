package spellings

import (
	"math"
	"math/bits"
)

// The saturating sum of bytes.

//kerngen:kernel
func addSatMin(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint8(min(int(a)+int(b), 255))
	}
}

//kerngen:kernel
func addSatAtLeast(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		t := uint16(a) + uint16(b)
		if t >= 256 {
			t = 255
		}
		dst[i] = uint8(t)
	}
}

//kerngen:kernel
func addSatWrapped(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		t := a + b
		if t < a {
			t = 255
		}
		dst[i] = t
	}
}

//kerngen:kernel
func addSatRoom(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		if a > 255-b {
			dst[i] = 255
		} else {
			dst[i] = a + b
		}
	}
}

//kerngen:kernel
func addSatCarry(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		t := uint32(a) + uint32(b)
		dst[i] = uint8(t | -(t >> 8))
	}
}

//kerngen:kernel
func addSatFloat(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = uint8(math.Min(float64(a)+float64(b), 255))
	}
}

//kerngen:kernel
func addSatComplement(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		dst[i] = a + min(b, ^a)
	}
}

//kerngen:kernel
func addSatHighByte(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		t := int(a) + int(b)
		if t&0x100 != 0 {
			dst[i] = 0xff
		} else {
			dst[i] = byte(t)
		}
	}
}

//kerngen:kernel
func addSatAdd64(dst, x, y []uint8) {
	for i := range dst {
		a, b := x[i], y[i]
		t, _ := bits.Add64(uint64(a), uint64(b), 0)
		dst[i] = uint8(min(t, math.MaxUint8))
	}
}

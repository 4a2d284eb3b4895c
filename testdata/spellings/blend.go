package spellings

// Alpha blending, rounded down.

//kerngen:kernel
func blendDivide(dst, x, y, alpha []uint8) {
	for i := range dst {
		p, q, a := int(x[i]), int(y[i]), int(alpha[i])
		dst[i] = uint8((p*a + q*(255-a)) / 255)
	}
}

//kerngen:kernel
func blendShifts(dst, x, y, alpha []uint8) {
	for i := range dst {
		p, q, a := int(x[i]), int(y[i]), int(alpha[i])
		t := p*a + q*(255-a)
		dst[i] = uint8((t + 1 + t>>8) >> 8)
	}
}

//kerngen:kernel
func blendReciprocal(dst, x, y, alpha []uint8) {
	for i := range dst {
		p, q, a := int(x[i]), int(y[i]), int(alpha[i])
		dst[i] = uint8((p*a + q*(255-a)) * 0x8081 >> 23)
	}
}

// Slower on neon: the difference and its product are one more step.
//
//kerngen:kernel
func blendLerp(dst, x, y, alpha []uint8) {
	for i := range dst {
		p, q, a := int(x[i]), int(y[i]), int(alpha[i])
		dst[i] = uint8((q*255 + (p-q)*a) / 255)
	}
}

//kerngen:kernel
func blendComplement(dst, x, y, alpha []uint8) {
	for i := range dst {
		p, q, a := int(x[i]), int(y[i]), int(alpha[i])
		dst[i] = uint8((p*a + q*int(^alpha[i])) / 255)
	}
}

//kerngen:kernel
func blendFloat(dst, x, y, alpha []uint8) {
	for i := range dst {
		p, q, a := int(x[i]), int(y[i]), int(alpha[i])
		dst[i] = uint8(float64(p*a+q*(255-a)) / 255)
	}
}

//kerngen:kernel
func blendWords(dst, x, y, alpha []uint8) {
	for i := range dst {
		p, q, a := int(x[i]), int(y[i]), int(alpha[i])
		t := uint16(x[i])*uint16(alpha[i]) + uint16(y[i])*uint16(255-alpha[i])
		_, _, _ = p, q, a
		dst[i] = uint8(t / 255)
	}
}

//kerngen:kernel
func blendBy257(dst, x, y, alpha []uint8) {
	for i := range dst {
		p, q, a := int(x[i]), int(y[i]), int(alpha[i])
		dst[i] = uint8((a*p + (255-a)*q + 1) * 257 >> 16)
	}
}

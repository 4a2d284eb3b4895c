package spellings

// Bytes above a level become 255, and the others 0.

//kerngen:kernel
func thresholdBranch(dst, x []uint8, t uint8) {
	for i, v := range x {
		if v > t {
			dst[i] = 255
		} else {
			dst[i] = 0
		}
	}
}

//kerngen:kernel
func thresholdOpposite(dst, x []uint8, t uint8) {
	for i, v := range x {
		o := uint8(255)
		if v <= t {
			o = 0
		}
		dst[i] = o
	}
}

//kerngen:kernel
func thresholdProduct(dst, x []uint8, t uint8) {
	for i, v := range x {
		dst[i] = uint8(255 * b2i(v > t))
	}
}

//kerngen:kernel
func thresholdSignMask(dst, x []uint8, t uint8) {
	for i, v := range x {
		dst[i] = uint8((int32(t) - int32(v)) >> 31)
	}
}

//kerngen:kernel
func thresholdPlusOne(dst, x []uint8, t uint8) {
	for i, v := range x {
		if int(v) >= int(t)+1 {
			dst[i] = 255
		} else {
			dst[i] = 0
		}
	}
}

//kerngen:kernel
func thresholdFloat(dst, x []uint8, t uint8) {
	for i, v := range x {
		if float64(v)/255 > float64(t)/255 {
			dst[i] = 255
		} else {
			dst[i] = 0
		}
	}
}

//kerngen:kernel
func thresholdNegated(dst, x []uint8, t uint8) {
	for i, v := range x {
		var on uint8
		if t < v {
			on = 1
		}
		dst[i] = -on
	}
}

//kerngen:kernel
func thresholdMin(dst, x []uint8, t uint8) {
	for i, v := range x {
		dst[i] = uint8(min(max(int(v)-int(t), 0), 1) * 255)
	}
}

//kerngen:kernel
func thresholdTable(dst, x []uint8, t uint8) {
	for i, v := range x {
		dst[i] = [2]uint8{0, 255}[b2i(v > t)]
	}
}

package applications

// Images and video.

// Video: the sum of absolute differences of two blocks.
//
//kerngen:kernel
func blockDistance(a, b []uint8, width, height, stride int) (sum int) {
	for y := range height {
		for x := range width {
			d := int(a[y*stride+x]) - int(b[y*stride+x])
			if d < 0 {
				d = -d
			}
			sum += d
		}
	}
	return sum
}

// Pixel is a colour with straight alpha.
type Pixel struct{ R, G, B, A uint8 }

func (p Pixel) scaled(c uint8) uint8 { return uint8((uint(c)*uint(p.A) + 127) / 255) }

// Graphics: premultiply alpha in place.
//
//kerngen:kernel
func premultiply(pixels []Pixel) {
	for i, p := range pixels {
		pixels[i] = Pixel{p.scaled(p.R), p.scaled(p.G), p.scaled(p.B), p.A}
	}
}

// Imaging: brighten and average two exposures.
//
//kerngen:kernel
func fuse(dst, a, b []uint8, lift uint8) {
	for i := range dst {
		mean := (int(a[i]) + int(b[i]) + 1) >> 1
		dst[i] = uint8(min(mean+int(lift), 255))
	}
}

// Vision: a convolution with a square filter of any size.
//
//kerngen:kernel
func convolve(dst, src, filter []float32, width, height, size int) {
	for y := 0; y+size <= height; y++ {
		for x := 0; x+size <= width; x++ {
			var sum float32
			for fy := range size {
				for fx := range size {
					sum += filter[fy*size+fx] * src[(y+fy)*width+x+fx]
				}
			}
			dst[y*width+x] = sum
		}
	}
}

var gamma = func() (table [256]float32) {
	for i := range table {
		table[i] = float32(i*i) / 256
	}
	return table
}()

// Colour: add linear light into a total through a table.
//
//kerngen:kernel
func addLight(total *float32, levels []uint8) {
	for _, level := range levels {
		*total += gamma[level]
	}
}

// Images: swap red and blue and dim them, walking both slices.
//
//kerngen:kernel parallel
func dimPixels(dst, src []byte, gain uint8) (left int) {
	for len(src) >= 4 && len(dst) >= 4 {
		dim := uint16(gain)
		dst[0], dst[1], dst[2], dst[3] = byte(uint16(src[2])*dim>>8), src[1], byte(uint16(src[0])*dim>>8), src[3]
		dst, src = dst[4:], src[4:]
	}
	return len(src) + cap(dst)
}

// Video: add a plane of half the width, and clamp to bytes.
//
//kerngen:kernel
func addChroma(dst, luma []uint8, chroma []int16) {
	for x, l := range luma {
		switch v := int32(l) + int32(chroma[x/2]); {
		case v < 0:
			dst[x] = 0
		case v > 255:
			dst[x] = 255
		default:
			dst[x] = uint8(v)
		}
	}
}

package regressions

import "math"

// Value rewrites: expressions that have a narrower or cheaper form than the obvious one.

// The difference just fits a byte, and its operands are right only in their low bits.
//
//kerngen:kernel
func levelAbove(out []int32, a, d []uint8, c []uint16) {
	for i := range out {
		level, floor := int32(a[i]&63)+1000, int32(min(max(c[i], 1000), 1050))
		out[i] = level - floor + int32(d[i]&7)
	}
}

// The limit turns out to be constant only once it is narrowed.
//
//kerngen:kernel
func clampByLevel(out, x, levels []uint8) {
	for i := range out {
		limit := 100
		if int(levels[i]) > 255 {
			limit = 300
		}
		out[i] = uint8(min(int(x[i]), limit))
	}
}

//kerngen:kernel
func rotateLetters(text []byte) {
	for i, c := range text {
		if 'a' <= c && c <= 'z' {
			text[i] = 'a' + (c-'a'+13)%26
		} else if 'A' <= c && c <= 'Z' {
			text[i] = 'A' + (c-'A'+13)%26
		}
	}
}

//kerngen:kernel
func stableSigmoid(out, x []float32) {
	for i, v := range x {
		if v >= 0 {
			out[i] = 1 / (1 + float32(math.Exp(float64(-v))))
		} else {
			e := float32(math.Exp(float64(v)))
			out[i] = e / (1 + e)
		}
	}
}

//kerngen:kernel
func ramp(out []float32, from int) {
	for i := range out {
		out[i] = float32(from - 3*i)
	}
}

//kerngen:kernel
func powers(fifth, root, bent, x []float64) {
	for i, v := range x {
		fifth[i], root[i], bent[i] = math.Pow(v, 5), math.Pow(v, -0.5), math.Pow(v, 1.5)
	}
}

//kerngen:kernel
func instants(seconds []float64, nanos int64) {
	for i := range seconds {
		seconds[i] = float64(nanos + int64(i)*1000)
	}
}

// Both fields are cut from lanes as wide as the result's.
//
//kerngen:kernel
func unpackHalves(out []float32, packed []uint16, signed []int8) {
	for i, h := range packed {
		size := math.Float32frombits(uint32(h&0x7fff)<<13) * 0x1p112
		out[i] = size*float32(signed[i]>>2&-3) + float32(h>>12^5)
	}
}

//kerngen:kernel
func adjustContrast(dst, src []uint8, gain, offset int16) {
	for i, v := range src {
		dst[i] = uint8(min(max((int(v)-128)*int(gain)>>8+int(offset), 0), 255))
	}
}

// Some factors just have room to move left, and some lack a bit.
//
//kerngen:kernel
func scaledProducts(out [][4]int32, small []int8, large []int16, bytes []uint8, words []uint16) {
	for i := range out {
		s, l, b, w := int32(small[i]), int32(large[i]), uint32(bytes[i]), uint32(words[i])
		out[i] = [4]int32{s*l>>8 ^ l*s>>7, s * l >> 15, int32(w*b>>8 ^ b*w>>7), int32(b)*l>>9 ^ int32(b)*l>>8 ^ s*int32(w)>>12}
	}
}

// The limits lie inside, across and outside the range of each sum.
//
//kerngen:kernel
func clampedSums(out [][4]int32, a, b []uint8, c, d []int16) {
	for i := range out {
		sum, gap, wide := int32(a[i])+int32(b[i]), int32(a[i])-int32(b[i]), int32(c[i])-int32(d[i])
		out[i] = [4]int32{min(max(sum, 16), 235) ^ min(sum, 256), max(gap, 3) ^ max(gap, -1), max(min(sum, -5), -10), min(max(wide, -100), 32767) ^ max(wide, 0)}
	}
}

// The difference does not fit an int64.
//
//kerngen:kernel
func addGaps(sums, x []uint64, a, b uint64) {
	for i, v := range x {
		sums[i] += (max(a, b) - min(a, b)) ^ (max(a, v) - min(a, v))
	}
}

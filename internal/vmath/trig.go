package vmath

// π in three parts. Each is rounded down, so that subtracting zero times each
// from -0 leaves -0.
const (
	piHi32  = 0x1.921fb4p+1
	piMid32 = 0x1.4442dp-23
	piHi64  = 0x1.921fb54442d18p+1
	piMid64 = 0x1.1a62633145c06p-53

	// Beyond these the rounded quotient strays too far from the nearest multiple.
	trigLimit32 = 0x1p17
	trigLimit64 = 0x1p40
)

// Sin32 returns the sine of x.
func Sin32(x float32) (y float32, ok bool) {
	t := fma32(x, 1/pi, rounder32)
	return halfTurnSin32(lessPis32(x, t-rounder32), t), abs32(x) < trigLimit32
}

// Sin64 returns the sine of x.
func Sin64(x float64) (y float64, ok bool) {
	t := fma64(x, 1/pi, rounder64)
	return halfTurnSin64(lessPis64(x, t-rounder64), t), abs64(x) < trigLimit64
}

// Cos32 returns the cosine of x, as the sine of x + π/2.
func Cos32(x float32) (y float32, ok bool) {
	t := fma32(x, 1/pi, 0.5) + rounder32
	return halfTurnSin32(lessPis32(x, t-rounder32-0.5), t), abs32(x) < trigLimit32
}

// Cos64 returns the cosine of x, as the sine of x + π/2.
func Cos64(x float64) (y float64, ok bool) {
	t := fma64(x, 1/pi, 0.5) + rounder64
	return halfTurnSin64(lessPis64(x, t-rounder64-0.5), t), abs64(x) < trigLimit64
}

// Sincos32 returns the sine and cosine of x, for two thirds of the cost of both.
func Sincos32(x float32) (sin, cos float32, ok bool) {
	r, quadrant := lessQuarters32(x)
	z := float32(r * r)
	// sin r ≈ r + r³P(r²) and cos r ≈ 1 + r²Q(r²) for |r| ≤ π/4.
	p := fma32(z, -0.0001950884, 0.008332111)
	p = fma32(p, z, -0.16666654)
	q := fma32(z, -0.0013586613, 0.041655373)
	q = fma32(q, z, -0.49999878)
	sin, cos = fma32(cube32(r, z), p, r), fma32(z, q, 1)
	odd := quadrant << 31
	if int32(odd) < 0 {
		sin, cos = cos, sin
	}
	sinSign := quadrant << 30 & signBit32
	return fromBits32(bits32(sin) ^ sinSign), fromBits32(bits32(cos) ^ sinSign ^ odd), abs32(x) < trigLimit32
}

// Sincos64 returns the sine and cosine of x, for two thirds of the cost of both.
func Sincos64(x float64) (sin, cos float64, ok bool) {
	r, quadrant := lessQuarters64(x)
	z := float64(r * r)
	// sin r ≈ r + r³P(r²) and cos r ≈ 1 + r²Q(r²) for |r| ≤ π/4.
	p := fma64(z, 1.5895906301763347e-10, -2.505074172172182e-08)
	p = fma64(p, z, 2.7557313578825485e-06)
	p = fma64(p, z, -0.0001984126982945023)
	p = fma64(p, z, 0.008333333333321912)
	p = fma64(p, z, -0.1666666666666663)
	q := fma64(z, 2.063049948309434e-09, -2.7555240063724875e-07)
	q = fma64(q, z, 2.4801578634427325e-05)
	q = fma64(q, z, -0.001388888887054857)
	q = fma64(q, z, 0.0416666666664873)
	q = fma64(q, z, -0.4999999999999941)
	sin, cos = fma64(cube64(r, z), p, r), fma64(z, q, 1)
	odd := quadrant << 63
	if int64(odd) < 0 {
		sin, cos = cos, sin
	}
	sinSign := quadrant << 62 & signBit64
	return fromBits64(bits64(sin) ^ sinSign), fromBits64(bits64(cos) ^ sinSign ^ odd), abs64(x) < trigLimit64
}

// Tan32 returns the tangent of x.
func Tan32(x float32) (y float32, ok bool) {
	r, quadrant := lessQuarters32(x)
	z := float32(r * r)
	// tan r ≈ (r + r³P(r²))/Q(r²) for |r| ≤ π/4.
	const p = -0.09578853
	q := fma32(z, 0.009712033, -0.4291224)
	q = fma32(q, z, 1)
	num, den := fma32(cube32(r, z), p, r), q
	odd := quadrant << 31
	if int32(odd) < 0 {
		num, den = den, num
	}
	return fromBits32(bits32(num/den) ^ odd), abs32(x) < trigLimit32
}

// Tan64 returns the tangent of x.
func Tan64(x float64) (y float64, ok bool) {
	r, quadrant := lessQuarters64(x)
	z := float64(r * r)
	// tan r ≈ (r + r³P(r²))/Q(r²) for |r| ≤ π/4.
	p := fma64(z, -7.482600636085192e-06, 0.0028058115293195167)
	p = fma64(p, z, -0.12828251277021138)
	q := fma64(z, -0.00020843272020635404, 0.023344426897108084)
	q = fma64(q, z, -0.4616158461035427)
	q = fma64(q, z, 1)
	num, den := fma64(cube64(r, z), p, r), q
	odd := quadrant << 63
	if int64(odd) < 0 {
		num, den = den, num
	}
	return fromBits64(bits64(num/den) ^ odd), abs64(x) < trigLimit64
}

// lessPis32 returns x - k·π.
func lessPis32(x, k float32) float32 {
	return fma32(k, piHi32+piMid32-pi, fma32(k, -piMid32, fma32(k, -piHi32, x)))
}

// lessPis64 returns x - k·π.
func lessPis64(x, k float64) float64 {
	return fma64(k, piHi64+piMid64-pi, fma64(k, -piMid64, fma64(k, -piHi64, x)))
}

// lessQuarters32 writes x as k·π/2 + r with |r| ≤ π/4. The low bits of quadrant hold k.
func lessQuarters32(x float32) (r float32, quadrant uint32) {
	// Half the rounder rounds to halves.
	t := fma32(x, 1/pi, rounder32/2)
	return lessPis32(x, t-rounder32/2), bits32(t)
}

// lessQuarters64 writes x as k·π/2 + r with |r| ≤ π/4. The low bits of quadrant hold k.
func lessQuarters64(x float64) (r float64, quadrant uint64) {
	// Half the rounder rounds to halves.
	t := fma64(x, 1/pi, rounder64/2)
	return lessPis64(x, t-rounder64/2), bits64(t)
}

// halfTurnSin32 returns sin(k·π + r) for |r| ≤ π/2 and the k in t's low bits, as
// ±(r + r³P(r²)). Rounding could carry that past 1, so it is clamped.
func halfTurnSin32(r, t float32) float32 {
	z := float32(r * r)
	p := fma32(z, 2.6048297e-06, -0.0001980933)
	p = fma32(p, z, 0.008333066)
	p = fma32(p, z, -0.1666666)
	y := atLeast32(atMost32(fma32(cube32(r, z), p, r), 1), -1)
	return fromBits32(bits32(y) ^ bits32(t)<<31)
}

// halfTurnSin64 returns sin(k·π + r) for |r| ≤ π/2 and the k in t's low bits, as
// ±(r + r³P(r²)). Rounding could carry that past 1, so it is clamped.
func halfTurnSin64(r, t float64) float64 {
	z := float64(r * r)
	p := fma64(z, 2.721667992058344e-15, -7.643042641868993e-13)
	p = fma64(p, z, 1.6058941877252675e-10)
	p = fma64(p, z, -2.5052106921214156e-08)
	p = fma64(p, z, 2.7557319211741455e-06)
	p = fma64(p, z, -0.0001984126984121336)
	p = fma64(p, z, 0.008333333333333208)
	p = fma64(p, z, -0.16666666666666666)
	y := atLeast64(atMost64(fma64(cube64(r, z), p, r), 1), -1)
	return fromBits64(bits64(y) ^ bits64(t)<<63)
}

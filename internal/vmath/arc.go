package vmath

// Asin32 returns the arcsine of x.
func Asin32(x float32) (y float32, ok bool) {
	y, folded := foldedAsin32(abs32(x))
	if folded {
		y = fma32(y, -2, pi/2)
	}
	return orSign32(y, x), true
}

// Asin64 returns the arcsine of x.
func Asin64(x float64) (y float64, ok bool) {
	y, folded := foldedAsin64(abs64(x))
	if folded {
		y = fma64(y, -2, pi/2)
	}
	return orSign64(y, x), true
}

// Acos32 returns the arccosine of x.
func Acos32(x float32) (y float32, ok bool) {
	y, folded := foldedAsin32(abs32(x))
	y = orSign32(y, x)
	if !folded {
		return pi/2 - y, true
	}
	var base float32
	if int32(bits32(x)) < 0 {
		base = pi
	}
	return fma32(y, 2, base), true
}

// Acos64 returns the arccosine of x.
func Acos64(x float64) (y float64, ok bool) {
	y, folded := foldedAsin64(abs64(x))
	y = orSign64(y, x)
	if !folded {
		return pi/2 - y, true
	}
	var base float64
	if int64(bits64(x)) < 0 {
		base = pi
	}
	return fma64(y, 2, base), true
}

// Atan32 returns the arctangent of x.
func Atan32(x float32) (y float32, ok bool) {
	a := abs32(x)
	y = smallAtan32(atMost32(a, 1) / atLeast32(a, 1))
	if a > 1 {
		y = pi/2 - y
	}
	return orSign32(y, x), true
}

// Atan64 returns the arctangent of x.
func Atan64(x float64) (y float64, ok bool) {
	a := abs64(x)
	y = smallAtan64(atMost64(a, 1) / atLeast64(a, 1))
	if a > 1 {
		y = pi/2 - y
	}
	return orSign64(y, x), true
}

// Atan232 returns the angle of the point (x, y).
func Atan232(y, x float32) (angle float32, ok bool) {
	num, den := abs32(y), abs32(x)
	steep := num > den
	if steep {
		num, den = den, num
	}
	// The smallest positive divisor gives the origin its angle of 0 or π.
	t := num / atLeast32(den, 0x1p-149)
	angle = smallAtan32(t)
	if steep {
		angle = pi/2 - angle
	}
	if int32(bits32(x)) < 0 {
		angle = pi - angle
	}
	return orSign32(angle, y), t <= 1
}

// Atan264 returns the angle of the point (x, y).
func Atan264(y, x float64) (angle float64, ok bool) {
	num, den := abs64(y), abs64(x)
	steep := num > den
	if steep {
		num, den = den, num
	}
	// The smallest positive divisor gives the origin its angle of 0 or π.
	t := num / atLeast64(den, 0x1p-1074)
	angle = smallAtan64(t)
	if steep {
		angle = pi/2 - angle
	}
	if int64(bits64(x)) < 0 {
		angle = pi - angle
	}
	// Where the quotient underflows, package math can return π for -π.
	return orSign64(angle, y), t > 0 || num == 0
}

// foldedAsin32 returns asin a for a ≤ 1/2. Above that it folds, and returns
// asin √((1-a)/2), which is (acos a)/2. It uses asin s ≈ s + s³P(s²) for s ≤ 1/2.
func foldedAsin32(a float32) (y float32, folded bool) {
	folded = a > 0.5
	z := atMost32(float32(a*a), fma32(a, -0.5, 0.5))
	s := a
	if folded {
		s = sqrt32(z)
	}
	p := fma32(z, 0.042157095, 0.024185468)
	p = fma32(p, z, 0.045469023)
	p = fma32(p, z, 0.0749531)
	p = fma32(p, z, 0.16666752)
	return fma32(float32(s*z), p, s), folded
}

// foldedAsin64 returns asin a for a ≤ 1/2. Above that it folds, and returns
// asin √((1-a)/2), which is (acos a)/2. It uses asin s ≈ s + s³P(s²) for s ≤ 1/2.
func foldedAsin64(a float64) (y float64, folded bool) {
	folded = a > 0.5
	z := atMost64(float64(a*a), fma64(a, -0.5, 0.5))
	s := a
	if folded {
		s = sqrt64(z)
	}
	p := fma64(z, 0.03191231939706616, -0.016224351948479456)
	p = fma64(p, z, 0.019528349344162532)
	p = fma64(p, z, 0.006527935040342797)
	p = fma64(p, z, 0.012169223680163493)
	p = fma64(p, z, 0.013885233109429525)
	p = fma64(p, z, 0.017359705068951764)
	p = fma64(p, z, 0.022371758024373217)
	p = fma64(p, z, 0.030381959138384578)
	p = fma64(p, z, 0.04464285682828228)
	p = fma64(p, z, 0.07500000000337093)
	p = fma64(p, z, 0.16666666666665408)
	return fma64(float64(s*z), p, s), folded
}

// smallAtan32 returns atan t for 0 ≤ t ≤ 1, as t + t³P(t²)/Q(t²).
func smallAtan32(t float32) float32 {
	z := float32(t * t)
	p := fma32(z, -0.0028856392, -0.18560919)
	p = fma32(p, z, -0.33333123)
	q := fma32(z, 0.2748941, 1.1567069)
	q = fma32(q, z, 1)
	return fma32(float32(t*z), p/q, t)
}

// smallAtan64 returns atan t for 0 ≤ t ≤ 1, as t + t³P(t²)/Q(t²).
func smallAtan64(t float64) float64 {
	z := float64(t * t)
	p := fma64(z, -0.000748808473034519, -0.023702507533659656)
	p = fma64(p, z, -0.19087586475050838)
	p = fma64(p, z, -0.5854400735824846)
	p = fma64(p, z, -0.7466532404002365)
	p = fma64(p, z, -0.3333333333333315)
	q := fma64(z, 0.0008298745241271594, 0.033092998774025204)
	q = fma64(q, z, 0.3504450041420967)
	q = fma64(q, z, 1.5078701074390564)
	q = fma64(q, z, 3.031724624913709)
	q = fma64(q, z, 2.839959721200179)
	q = fma64(q, z, 1)
	return fma64(float64(t*z), p/q, t)
}

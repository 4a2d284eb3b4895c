package vmath

// Cbrt32 returns the cube root of x. A third of the bits of a float, rebiased,
// is within 3.2% of it; one step of Halley's method and one of Newton's follow.
func Cbrt32(x float32) (y float32, ok bool) {
	a := abs32(x)
	y = fromBits32(uint32(int32(fma32(float32(int32(bits32(a))), 1.0/3, (127*2.0/3-cbrtSkew)*0x1p23))))
	c := float32(float32(y*y) * y)
	y = fma32(y, (a-c)/fma32(c, 2, a), y)
	z := float32(y * y)
	y = fma32(fma32(-z, y, a)/z, 1.0/3, y)
	if x == 0 {
		return x, true
	}
	return orSign32(y, x), a > 0x1p-120 && a < 0x1p126
}

// Cbrt64 returns the cube root of x. It starts as Cbrt32 does, and ends with the
// series of (1-h)^(-1/3) for h = 1 - y³/|x|.
func Cbrt64(x float64) (y float64, ok bool) {
	a := abs64(x)
	// The top 52 bits are divided as the fraction of a float between 2^52 and 2^53.
	top := fromBits64(bits64(a)>>12 | twoTo52Bits)
	y = fromBits64(bits64(fma64(top, 1.0/3, 0x1p53/3+(1023*2.0/3-cbrtSkew)*0x1p40)) << 12)
	c := float64(float64(y*y) * y)
	y = fma64(y, (a-c)/fma64(c, 2, a), y)
	h := fma64(-float64(y*y), y, a) / a
	y = fma64(float64(y*h), fma64(fma64(h, 14.0/81, 2.0/9), h, 1.0/3), y)
	if x == 0 {
		return x, true
	}
	return orSign64(y, x), a > 0x1p-1000 && a < 0x1p1022
}

// cbrtSkew, in binades, centres the error of the first guess at a cube root.
const cbrtSkew = 0.0337

// Hypot32 returns √(x² + y²).
func Hypot32(x, y float32) (z float32, ok bool) {
	sum := fma32(x, x, float32(y*y))
	return sqrt32(sum), positiveNormal32(sum) || fromBits32(bits32(x)|bits32(y)) == 0
}

// Hypot64 returns √(x² + y²).
func Hypot64(x, y float64) (z float64, ok bool) {
	sum := fma64(x, x, float64(y*y))
	return sqrt64(sum), positiveNormal64(sum) || fromBits64(bits64(x)|bits64(y)) == 0
}

// Round32 returns the nearest integer, rounding halves away from zero. Adding the
// float just below 1/2 carries exactly the fractions of 1/2 and more.
func Round32(x float32) (y float32, ok bool) {
	return trunc32(x + orSign32(0.5-0x1p-25, x)), true
}

// Round64 returns the nearest integer, rounding halves away from zero. Adding the
// float just below 1/2 carries exactly the fractions of 1/2 and more.
func Round64(x float64) (y float64, ok bool) {
	return trunc64(x + orSign64(0.5-0x1p-54, x)), true
}

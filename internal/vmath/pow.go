package vmath

// Pow is 2^(y·log2 x), with the logarithm carried in three parts: the exponent
// of x, and a high and a low part for its fraction.
const (
	twoLog2eHi32 = 0x1.715476p+1
	twoLog2eHi64 = 0x1.71547652b82fep+1

	// Added to the exponent field, these undo expUnit32 and expUnit64.
	powBias32 = expBias32 - 127
	powBias64 = expBias64 - 1023

	// Only y times the low part loses precision, so that product is limited. The
	// limit admits every |y| ≤ 100, and larger ones for x near a power of two.
	powTailLimit = 0.5
)

// Pow32 returns x^y.
func Pow32(x, y float32) (z float32, ok bool) {
	// The masks depend on y alone, so a uniform exponent pays for them once. A
	// negative x keeps its sign, and so is not ok, unless y is an integer.
	keep, oddSign := ^uint32(0), uint32(0)
	if roundEven32(y) == y {
		keep = signBit32 - 1
		if half := float32(y * 0.5); roundEven32(half) != half {
			oddSign = signBit32
		}
	}
	a := fromBits32(bits32(x) & keep)
	e, m := split32(abs32(x)) // free of y, so that a uniform base pays for its logarithm once
	hi, lo := wideLog232(m)

	w := float32(y * (e + (hi + lo)))
	t := w + (rounder32 + powBias32)
	k := t - (rounder32 + powBias32)
	tail := float32(y * lo)
	r := fma32(y, hi, fma32(y, e, -k)) + tail
	magnitude := bits32(unitExp232(r)) + bits32(t)<<23
	ok = positiveNormal32(a) && abs32(w) < 125 && abs32(tail) < powTailLimit

	zero := x == 0 && y > 0
	if zero || y == 1 {
		magnitude = bits32(abs32(x))
	}
	return fromBits32(magnitude | bits32(x)&oddSign), ok || zero
}

// wideLog232 returns log2 m as hi + lo for √½ ≤ m ≤ √2. With s = (m-1)/(m+1), hi is
// 2s/ln2, and lo is s³P(s²) plus the rounding errors of s and hi.
func wideLog232(m float32) (hi, lo float32) {
	f := m - 1
	s := f / (m + 1)
	z := float32(s * s)
	p := fma32(z, 0.33341727, 0.4120642)
	p = fma32(p, z, 0.5770774)
	p = fma32(p, z, 0.9617967)
	hi = float32(s * twoLog2eHi32)
	// The remainder of the division adds rest/(1+s) to the natural logarithm.
	rest := fma32(-s, f, fma32(s, -2, f))
	lo = fma32(rest, fma32(z-s, log2e, log2e), fma32(s, twoLog2eHi32, -hi))
	return hi, fma32(s, fma32(z, p, 2*log2e-twoLog2eHi32), lo)
}

// powSigns64 returns the bits of x that count, and the sign that it passes on. The
// masks depend on y alone, so a uniform exponent pays for them once. A negative
// x keeps its sign, and so is not ok, unless y is an integer.
func powSigns64(y float64) (keep, oddSign uint64) {
	keep = ^uint64(0)
	if roundEven64(y) == y {
		keep = signBit64 - 1
		if half := float64(y * 0.5); roundEven64(half) != half {
			oddSign = signBit64
		}
	}
	return keep, oddSign
}

// PowRough64 returns x^y precisely enough to be rounded to float32. Both
// polynomials are Taylor's: 2·atanh(s)/ln2 for log2 m, and 2^r.
func PowRough64(x, y float64) (z float64, ok bool) {
	keep, oddSign := powSigns64(y)
	a := fromBits64(bits64(x) & keep)
	e, m := split64(abs64(x))
	s := (m - 1) / (m + 1)
	square := float64(s * s)
	p := fma64(square, 2*log2e/11, 2*log2e/9)
	p = fma64(p, square, 2*log2e/7)
	p = fma64(p, square, 2*log2e/5)
	p = fma64(p, square, 2*log2e/3)
	p = fma64(p, square, 2*log2e)
	w := float64(y * fma64(p, s, e))
	t := w + rounder64
	r := w - (t - rounder64)
	const l2, l4 = ln2 * ln2, ln2 * ln2 * ln2 * ln2
	q := fma64(r, l4*l2*ln2/5040, l4*l2/720)
	q = fma64(q, r, l4*ln2/120)
	q = fma64(q, r, l4/24)
	q = fma64(q, r, l2*ln2/6)
	q = fma64(q, r, l2/2)
	q = fma64(q, r, ln2)
	magnitude := bits64(fma64(q, r, 1)) + bits64(t)<<52
	zero := x == 0 && y > 0
	if zero {
		magnitude = 0
	}
	return fromBits64(magnitude | bits64(x)&oddSign), positiveNormal64(a) && abs64(w) < 125 || zero
}

// Pow64 returns x^y.
func Pow64(x, y float64) (z float64, ok bool) {
	keep, oddSign := powSigns64(y)
	a := fromBits64(bits64(x) & keep)
	e, m := split64(abs64(x))
	hi, lo := wideLog264(m)

	w := float64(y * (e + (hi + lo)))
	t := w + (rounder64 + powBias64)
	k := t - (rounder64 + powBias64)
	tail := float64(y * lo)
	r := fma64(y, hi, fma64(y, e, -k)) + tail
	magnitude := bits64(unitExp64(float64(r*ln2))) + bits64(t)<<52
	ok = positiveNormal64(a) && abs64(w) < 1021 && abs64(tail) < powTailLimit

	zero := x == 0 && y > 0
	if zero || y == 1 {
		magnitude = bits64(abs64(x))
	}
	return fromBits64(magnitude | bits64(x)&oddSign), ok || zero
}

// wideLog264 returns log2 m as hi + lo for √½ ≤ m ≤ √2. With s = (m-1)/(m+1), hi is
// 2s/ln2, and lo is s³P(s²) plus the rounding errors of s and hi.
func wideLog264(m float64) (hi, lo float64) {
	f := m - 1
	s := f / (m + 1)
	z := float64(s * s)
	p := fma64(z, 0.19327232138542685, 0.19095133109133972)
	p = fma64(p, z, 0.22199669013179646)
	p = fma64(p, z, 0.26230743320949246)
	p = fma64(p, z, 0.3205989052887448)
	p = fma64(p, z, 0.4121985830743245)
	p = fma64(p, z, 0.5770780163556666)
	p = fma64(p, z, 0.9617966939259756)
	hi = float64(s * twoLog2eHi64)
	// The remainder of the division adds rest/(1+s) to the natural logarithm.
	rest := fma64(-s, f, fma64(s, -2, f))
	lo = fma64(rest, fma64(z-s, log2e, log2e), fma64(s, twoLog2eHi64, -hi))
	return hi, fma64(s, fma64(z, p, 2*log2e-twoLog2eHi64), lo)
}

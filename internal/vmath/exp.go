package vmath

// Every exponential is 2^k·e^r with k an integer and |r| ≤ ln2/2.
//
// Exp and Exp2 build 2^k as expUnit times a power of two whose exponent field
// is k+expBias. The field is 0 just where the result must vanish, so one clamp
// and one product give both subnormal results and zero. The price is the top of
// the range, which goes to package math.
const (
	expUnit32 = 0x1p-24
	expUnit64 = 0x1p-53
	expBias32 = 127 + 24
	expBias64 = 1023 + 53

	// The high parts are short enough for their products with k to be exact.
	ln2Hi32 = 0x1.62e4p-1
	ln2Hi64 = 0x1.62e42fefa38p-1
)

// Exp32 returns e^x.
func Exp32(x float32) (y float32, ok bool) {
	ok = x < 71.5
	x = atLeast32(x, -expBias32*ln2)
	t := fma32(x, log2e, rounder32+expBias32)
	r := lessLn2s32(x, t-(rounder32+expBias32))
	// e^r ≈ P(r).
	p := fma32(r, 0.008289633*expUnit32, 0.041898176*expUnit32)
	p = fma32(p, r, 0.16667649*expUnit32)
	p = fma32(p, r, 0.49999148*expUnit32)
	p = fma32(p, r, 0.9999997*expUnit32)
	p = fma32(p, r, expUnit32)
	return float32(p * twoTo32(t)), ok
}

// Exp64 returns e^x.
func Exp64(x float64) (y float64, ok bool) {
	ok = x < 672
	x = atLeast64(x, -expBias64*ln2)
	t := fma64(x, log2e, rounder64+expBias64)
	r := lessLn2s64(x, t-(rounder64+expBias64))
	return float64(unitExp64(r) * twoTo64(t)), ok
}

// Exp232 returns 2^x.
func Exp232(x float32) (y float32, ok bool) {
	ok = x < 103
	x = atLeast32(x, -expBias32)
	t := x + (rounder32 + expBias32)
	r := x - (t - (rounder32 + expBias32))
	return float32(unitExp232(r) * twoTo32(t)), ok
}

// Exp264 returns 2^x.
func Exp264(x float64) (y float64, ok bool) {
	ok = x < 970
	x = atLeast64(x, -expBias64)
	t := x + (rounder64 + expBias64)
	r := x - (t - (rounder64 + expBias64))
	return float64(unitExp64(float64(r*ln2)) * twoTo64(t)), ok
}

// Expm132 returns e^x - 1.
func Expm132(x float32) (y float32, ok bool) {
	ok = x < 88
	x = atLeast32(x, -20)
	t := fma32(x, log2e, rounder32+127)
	r := lessLn2s32(x, t-(rounder32+127))
	s := twoTo32(t)
	return orSign32(fma32(s, smallExpm132(r), s-1), x), ok
}

// Expm164 returns e^x - 1.
func Expm164(x float64) (y float64, ok bool) {
	ok = x < 709
	x = atLeast64(x, -40)
	t := fma64(x, log2e, rounder64+1023)
	r := lessLn2s64(x, t-(rounder64+1023))
	s := twoTo64(t)
	return orSign64(fma64(s, smallExpm164(r), s-1), x), ok
}

// Tanh32 returns the hyperbolic tangent of x, by the addition formula for
// x = k·ln2/2 + r, where tanh(k·ln2/2) = (2^k-1)/(2^k+1).
func Tanh32(x float32) (y float32, ok bool) {
	x = atLeast32(atMost32(x, 10), -10)
	t := fma32(x, 2*log2e, rounder32+127)
	r := fma32(t-(rounder32+127), -ln2/2, x)
	z := float32(r * r)
	// tanh r ≈ r + r³P(r²) for |r| ≤ ln2/4.
	p := fma32(z, -0.05271985, 0.13331152)
	p = fma32(p, z, -0.33333322)
	h := fma32(cube32(r, z), p, r)
	s := twoTo32(t)
	u, v := 1-s, 1+s
	return fma32(v, h, -u) / fma32(-u, h, v), true
}

// Tanh64 returns the hyperbolic tangent of x, as Tanh32 does.
func Tanh64(x float64) (y float64, ok bool) {
	x = atLeast64(atMost64(x, 20), -20)
	t := fma64(x, 2*log2e, rounder64+1023)
	r := fma64(t-(rounder64+1023), -ln2/2, x)
	z := float64(r * r)
	// tanh r ≈ r + r³P(r²) for |r| ≤ ln2/4.
	p := fma64(z, 0.0034447554925418136, -0.008857302236110627)
	p = fma64(p, z, 0.021869370523213787)
	p = fma64(p, z, -0.05396825277947963)
	p = fma64(p, z, 0.13333333332782277)
	p = fma64(p, z, -0.3333333333333248)
	h := fma64(cube64(r, z), p, r)
	s := twoTo64(t)
	u, v := 1-s, 1+s
	return fma64(v, h, -u) / fma64(-u, h, v), true
}

// twoTo32 returns the float whose exponent field is the integer in t's low bits.
func twoTo32(t float32) float32 { return fromBits32(bits32(t) << 23) }

// twoTo64 returns the float whose exponent field is the integer in t's low bits.
func twoTo64(t float64) float64 { return fromBits64(bits64(t) << 52) }

// lessLn2s32 returns x - k·ln2.
func lessLn2s32(x, k float32) float32 { return fma32(k, ln2Hi32-ln2, fma32(k, -ln2Hi32, x)) }

// lessLn2s64 returns x - k·ln2.
func lessLn2s64(x, k float64) float64 { return fma64(k, ln2Hi64-ln2, fma64(k, -ln2Hi64, x)) }

// unitExp232 returns expUnit32·2^r for |r| ≤ 1/2, as a polynomial in r.
func unitExp232(r float32) float32 {
	p := fma32(r, 0.0013273924*expUnit32, 0.009671503*expUnit32)
	p = fma32(p, r, 0.05550701*expUnit32)
	p = fma32(p, r, 0.24022242*expUnit32)
	p = fma32(p, r, 0.693147*expUnit32)
	p = fma32(p, r, expUnit32)
	return p
}

// unitExp64 returns expUnit64·e^r for |r| ≤ ln2/2.
func unitExp64(r float64) float64 {
	return fma64(r/(2-expBend64(r)), 2*expUnit64, expUnit64)
}

// smallExpm132 returns e^r - 1 for |r| ≤ ln2/2, as r + r²P(r).
func smallExpm132(r float32) float32 {
	p := fma32(r, 0.0013864218, 0.008366541)
	p = fma32(p, r, 0.041667506)
	p = fma32(p, r, 0.16666543)
	p = fma32(p, r, 0.49999997)
	return fma32(float32(r*r), p, r)
}

// smallExpm164 returns e^r - 1 for |r| ≤ ln2/2.
func smallExpm164(r float64) float64 {
	c := expBend64(r)
	return fma64(r, c/(2-c), r)
}

// expBend64 returns the c for which e^r = 1 + 2r/(2-c), as r + r²P(r²) for
// |r| ≤ ln2/2. The division that it needs is cheaper than five more terms.
func expBend64(r float64) float64 {
	z := float64(r * r)
	p := fma64(z, -4.138110864813274e-08, 1.6533901531752266e-06)
	p = fma64(p, z, -6.613756320835217e-05)
	p = fma64(p, z, 0.0027777777777013416)
	p = fma64(p, z, -0.16666666666666602)
	return fma64(z, p, r)
}

package vmath

// Every logarithm splits its argument into 2^e·(1+f), with 1+f between √½ and √2.
const (
	sqrtHalfBits32 = 0x3f3504f3
	sqrtHalfBits64 = 0x3fe6a09e667f3bcd
	oneBits32      = 127 << 23
	oneBits64      = 1023 << 52
	twoTo52Bits    = (1023 + 52) << 52

	log10Of2     = ln2 / ln10
	log10Of2Hi32 = 0x1.344134p-2
)

// Log32 returns the natural logarithm of x.
func Log32(x float32) (y float32, ok bool) {
	e, m := split32(x)
	return fma32(e, ln2, smallLog1p32(m-1, m+1)), positiveNormal32(x)
}

// Log64 returns the natural logarithm of x.
func Log64(x float64) (y float64, ok bool) {
	e, m := split64(x)
	return fma64(e, ln2, smallLog1p64(m-1, m+1)), positiveNormal64(x)
}

// Log232 returns the binary logarithm of x.
func Log232(x float32) (y float32, ok bool) {
	e, m := split32(x)
	return fma32(smallLog1p32(m-1, m+1), log2e, e), positiveNormal32(x)
}

// Log264 returns the binary logarithm of x.
func Log264(x float64) (y float64, ok bool) {
	e, m := split64(x)
	return fma64(smallLog1p64(m-1, m+1), log2e, e), positiveNormal64(x)
}

// Log1032 returns the decimal logarithm of x.
func Log1032(x float32) (y float32, ok bool) {
	e, m := split32(x)
	low := fma32(smallLog1p32(m-1, m+1), log10e, float32(e*(log10Of2-log10Of2Hi32)))
	return fma32(e, log10Of2Hi32, low), positiveNormal32(x)
}

// Log1064 returns the decimal logarithm of x.
func Log1064(x float64) (y float64, ok bool) {
	e, m := split64(x)
	return fma64(smallLog1p64(m-1, m+1), log10e, float64(e*log10Of2)), positiveNormal64(x)
}

// Log1p32 returns the natural logarithm of 1+x. The rounded sum only chooses e;
// f comes from x itself. The signs are arranged so that -0 gives -0.
func Log1p32(x float32) (y float32, ok bool) {
	minusE := int32(sqrtHalfBits32+fraction32-bits32(1+x)) >> 23
	s := fromBits32(uint32(minusE)<<23 + oneBits32)
	f := fma32(x, s, -(1 - s))
	return fma32(float32(minusE), -ln2, smallLog1p32(f, f+2)), x > -1 && x < 0x1p126
}

// Log1p64 returns the natural logarithm of 1+x, as Log1p32 does.
func Log1p64(x float64) (y float64, ok bool) {
	field := (oneBits64 + sqrtHalfBits64 + fraction64 - bits64(1+x)) >> 52
	s := fromBits64(field << 52)
	f := fma64(x, s, -(1 - s))
	return fma64(unbias64(field), -ln2, smallLog1p64(f, f+2)), x > -1 && x < 0x1p1022
}

// positiveNormal32 needs one comparison: the sum wraps for infinities and NaN.
func positiveNormal32(x float32) bool { return int32(bits32(x)+1<<23) > 2<<23-1 }

// positiveNormal64 needs one comparison: the sum wraps for infinities and NaN.
func positiveNormal64(x float64) bool { return int64(bits64(x)+1<<52) > 2<<52-1 }

// split32 writes a positive normal x as 2^e·m with √½ ≤ m < √2.
func split32(x float32) (e, m float32) {
	b := bits32(x) - sqrtHalfBits32
	return float32(int32(b) >> 23), fromBits32(b&fraction32 + sqrtHalfBits32)
}

// split64 writes a positive normal x as 2^e·m with √½ ≤ m < √2.
func split64(x float64) (e, m float64) {
	b := bits64(x) + (oneBits64 - sqrtHalfBits64)
	return unbias64(b >> 52), fromBits64(b&fraction64 + sqrtHalfBits64)
}

// unbias64 returns field-1023 without a conversion, which AVX2 lacks.
func unbias64(field uint64) float64 { return fromBits64(field|twoTo52Bits) - (0x1p52 + 1023) }

// smallLog1p32 returns log(1+f) for √½ ≤ 1+f ≤ √2, given d = 2+f. With s = f/d it
// is 2s + s³P(s²). Writing 2s as f - s·f keeps the error of s out of the first term.
func smallLog1p32(f, d float32) float32 {
	s := f / d
	z := float32(s * s)
	p := fma32(z, 0.29870808, 0.39977583)
	p = fma32(p, z, 0.66666776)
	return fma32(s, fma32(z, p, -f), f)
}

// smallLog1p64 is smallLog1p32 for float64.
func smallLog1p64(f, d float64) float64 {
	s := f / d
	z := float64(s * s)
	p := fma64(z, 0.14795694480034355, 0.15314079884230744)
	p = fma64(p, z, 0.1818356299766326)
	p = fma64(p, z, 0.2222219860318523)
	p = fma64(p, z, 0.2857142874203721)
	p = fma64(p, z, 0.39999999999416636)
	p = fma64(p, z, 0.6666666666666734)
	return fma64(s, fma64(z, p, -f), f)
}

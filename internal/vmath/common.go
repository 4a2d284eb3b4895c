package vmath

const (
	pi     = 3.14159265358979323846264338327950288419716939937510582097494459
	ln2    = 0.693147180559945309417232121458176568075500134360255254120680009
	ln10   = 2.30258509299404568401799145468436420760110148862877297603332790
	log2e  = 1 / ln2
	log10e = 1 / ln10

	signBit32  = 1 << 31
	signBit64  = 1 << 63
	fraction32 = 1<<23 - 1
	fraction64 = 1<<52 - 1

	// Adding a rounder to a small value rounds it to an integer, which then
	// stands in the low bits of the sum.
	rounder32 = 0x1.8p23
	rounder64 = 0x1.8p52
)

// orSign32 sets the sign bit of y if that of x is set.
func orSign32(y, x float32) float32 { return fromBits32(bits32(y) | bits32(x)&signBit32) }

// orSign64 sets the sign bit of y if that of x is set.
func orSign64(y, x float64) float64 { return fromBits64(bits64(y) | bits64(x)&signBit64) }

// atMost32 limits x in one instruction, and keeps a NaN x.
func atMost32(x, limit float32) float32 {
	if limit < x {
		x = limit
	}
	return x
}

// atMost64 limits x in one instruction, and keeps a NaN x.
func atMost64(x, limit float64) float64 {
	if limit < x {
		x = limit
	}
	return x
}

// atLeast32 limits x in one instruction, and keeps a NaN x.
func atLeast32(x, limit float32) float32 {
	if limit > x {
		x = limit
	}
	return x
}

// atLeast64 limits x in one instruction, and keeps a NaN x.
func atLeast64(x, limit float64) float64 {
	if limit > x {
		x = limit
	}
	return x
}

// cube32 returns r·z for z = r², but +0 for -0. That way r + r³P keeps
// the sign of a zero r where P is negative.
func cube32(r, z float32) float32 { return fma32(r, z, 0) }

// cube64 is cube32 for float64.
func cube64(r, z float64) float64 { return fma64(r, z, 0) }

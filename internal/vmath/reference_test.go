package vmath

import (
	"math"
	"math/big"
)

// The functions here are slow definitions of the true values, good to over 100 bits.
const precision = 256

func num(x float64) *big.Float       { return new(big.Float).SetPrec(precision).SetFloat64(x) }
func add(a, b *big.Float) *big.Float { return num(0).Add(a, b) }
func sub(a, b *big.Float) *big.Float { return num(0).Sub(a, b) }
func mul(a, b *big.Float) *big.Float { return num(0).Mul(a, b) }
func quo(a, b *big.Float) *big.Float { return num(0).Quo(a, b) }
func neg(a *big.Float) *big.Float    { return num(0).Neg(a) }
func root(a *big.Float) *big.Float   { return num(0).Sqrt(a) }

func nearest(a *big.Float) float64 {
	f, _ := a.Float64()
	return f
}

var (
	one   = num(1)
	bigPi = mul(num(4), bigAtan(one))
	bigL2 = bigLog1p(one)
)

// series sums terms from first, where term n is term n-1 times x·above/below.
func series(first, x *big.Float, ratio func(n float64) (above, below float64)) *big.Float {
	sum, term := num(0).Set(first), num(0).Set(first)
	var factor big.Float
	for n := 1.0; term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-200; n++ {
		above, below := ratio(n)
		term.Mul(term, x).Mul(term, factor.SetFloat64(above))
		sum.Add(sum, term.Quo(term, factor.SetFloat64(below)))
	}
	return sum
}

// oddSeries returns x + x·z/3 + x·z²/5 + ….
func oddSeries(x, z *big.Float) *big.Float {
	return series(x, z, func(n float64) (float64, float64) { return 2*n - 1, 2*n + 1 })
}

func bigExpm1(x *big.Float) *big.Float {
	if math.Abs(nearest(x)) > 1 {
		return sub(bigExp(x), one)
	}
	return series(x, x, func(n float64) (float64, float64) { return 1, n + 1 })
}

func bigExp(x *big.Float) *big.Float {
	k := math.Round(nearest(x) / math.Ln2)
	return num(0).SetMantExp(add(one, bigExpm1(sub(x, mul(num(k), bigL2)))), int(k))
}

func bigExp2(x *big.Float) *big.Float { return bigExp(mul(x, bigL2)) }

func bigTanh(x *big.Float) *big.Float {
	e := bigExpm1(add(x, x))
	return quo(e, add(e, num(2)))
}

// bigLog1p converges quickly for -1/2 ≤ x ≤ 1.
func bigLog1p(x *big.Float) *big.Float {
	s := quo(x, add(x, num(2)))
	return oddSeries(add(s, s), mul(s, s))
}

func bigLog(x *big.Float) *big.Float {
	e := x.MantExp(nil)
	m := num(0).SetMantExp(x, -e)
	if nearest(m) < 0.7 {
		m, e = add(m, m), e-1
	}
	return add(bigLog1p(sub(m, one)), mul(num(float64(e)), bigL2))
}

func bigLogOnePlus(x *big.Float) *big.Float {
	if math.Abs(nearest(x)) < 0.25 {
		return bigLog1p(x)
	}
	return bigLog(add(x, one))
}

func bigLogBase(base float64) func(*big.Float) *big.Float {
	scale := bigLog(num(base))
	return func(x *big.Float) *big.Float { return quo(bigLog(x), scale) }
}

func bigPow(x, y *big.Float) *big.Float {
	z := bigExp(mul(y, bigLog(num(0).Abs(x))))
	if x.Sign() < 0 && math.Mod(nearest(y), 2) != 0 {
		return neg(z)
	}
	return z
}

func bigCbrt(x *big.Float) *big.Float {
	return mul(num(float64(x.Sign())), bigPow(num(0).Abs(x), quo(one, num(3))))
}

func bigHypot(x, y *big.Float) *big.Float { return root(add(mul(x, x), mul(y, y))) }

func bigRound(x *big.Float) *big.Float { return num(math.Round(nearest(x))) }

func bigSin(x *big.Float) *big.Float {
	turns := math.Round(nearest(x) / (2 * math.Pi))
	r := sub(x, mul(num(2*turns), bigPi))
	return series(r, mul(r, r), func(n float64) (float64, float64) { return -1, 2 * n * (2*n + 1) })
}

func bigCos(x *big.Float) *big.Float { return bigSin(add(x, quo(bigPi, num(2)))) }
func bigTan(x *big.Float) *big.Float { return quo(bigSin(x), bigCos(x)) }

func bigAtan(x *big.Float) *big.Float {
	if math.Abs(nearest(x)) > 0.25 {
		return mul(num(2), bigAtan(quo(x, add(one, bigHypot(x, one)))))
	}
	return oddSeries(x, neg(mul(x, x)))
}

func bigAtan2(y, x *big.Float) *big.Float {
	angle := bigAtan(quo(y, x))
	if x.Sign() < 0 {
		return add(angle, mul(num(float64(y.Sign())), bigPi))
	}
	return angle
}

func bigAsin(x *big.Float) *big.Float {
	return mul(num(2), bigAtan(quo(x, add(one, root(sub(one, mul(x, x)))))))
}

func bigAcos(x *big.Float) *big.Float { return sub(quo(bigPi, num(2)), bigAsin(x)) }

// bell returns e^(-x²)/√π.
func bell(x *big.Float) *big.Float { return quo(bigExp(neg(mul(x, x))), root(bigPi)) }

func bigErf(x *big.Float) *big.Float {
	sum := series(add(x, x), mul(x, x), func(n float64) (float64, float64) { return 2, 2*n + 1 })
	return mul(bell(x), sum)
}

func bigErfc(x *big.Float) *big.Float {
	if nearest(x) < 6 {
		return sub(one, bigErf(x))
	}
	fraction := x
	for n := 60.0; n > 0; n-- {
		fraction = add(x, quo(num(n/2), fraction))
	}
	return quo(bell(x), fraction)
}

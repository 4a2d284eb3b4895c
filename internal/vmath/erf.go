package vmath

// √π as each type rounds it. The approximations absorb the difference.
const (
	sqrtPi32 = 0x1.c5bf8ap+0
	sqrtPi64 = 0x1.c5bf891b4ef6bp+0
)

// Erf32 returns the error function of x, as ±(1 - e^h) with h = log erfc|x|.
// One formula serves the whole range, since e^h damps the error of a large h.
func Erf32(x float32) (y float32, ok bool) {
	a := atMost32(abs32(x), 4)
	// -h ≈ a + a·P(a)/Q(a) for 0 ≤ a ≤ 4.
	p := fma32(a, 0.09202734, 0.42320213)
	p = fma32(p, a, 0.6987458)
	p = fma32(p, a, 0.12837915)
	q := fma32(a, -0.00035343005, 0.09641149)
	q = fma32(q, a, 0.48391572)
	q = fma32(q, a, 1)
	h := fma32(-a, p/q, -a)
	t := fma32(h, log2e, rounder32+127)
	r := fma32(t-(rounder32+127), -ln2, h)
	s := twoTo32(t)
	return orSign32(fma32(-s, smallExpm132(r), 1-s), x), true
}

// Erf64 returns the error function of x, as ±(1 - e^h) with h = log erfc|x|.
// One formula serves the whole range, since e^h damps the error of a large h.
func Erf64(x float64) (y float64, ok bool) {
	a := atMost64(abs64(x), 6)
	// -h ≈ a + a·P(a)/Q(a) for 0 ≤ a ≤ 6.
	p := fma64(a, 0.00012288392261541176, 0.003359188108368677)
	p = fma64(p, a, 0.0324993449376762)
	p = fma64(p, a, 0.16930142009315768)
	p = fma64(p, a, 0.541320764208602)
	p = fma64(p, a, 1.0960914874202694)
	p = fma64(p, a, 1.3488215780927673)
	p = fma64(p, a, 0.8529503607110894)
	p = fma64(p, a, 0.12837916709551256)
	q := fma64(a, 0.00012290615690989054, 0.0034795419107879724)
	q = fma64(q, a, 0.03539884860880263)
	q = fma64(q, a, 0.19321843006618142)
	q = fma64(q, a, 0.644395739046837)
	q = fma64(q, a, 1.3498037402603398)
	q = fma64(q, a, 1.6850910723120491)
	q = fma64(q, a, 1)
	h := fma64(-a, p/q, -a)
	t := fma64(h, log2e, rounder64+1023)
	r := fma64(t-(rounder64+1023), -ln2, h)
	s := twoTo64(t)
	return orSign64(fma64(-s, smallExpm164(r), 1-s), x), true
}

// Erfc32 returns 1 - erf x.
func Erfc32(x float32) (y float32, ok bool) {
	// At the limit the exponent field below is 0, and so is the result.
	a := atMost32(abs32(x), 10.23)
	// e^(-a²)/erfc a ≈ 1 + √π·a - a·P(a)/Q(a) from 0 to the limit.
	p := fma32(a, 0.038506452, 0.22213341)
	p = fma32(p, a, 0.5584281)
	p = fma32(p, a, 0.6440737)
	q := fma32(a, 0.038511313, 0.2561055)
	q = fma32(q, a, 0.7875444)
	q = fma32(q, a, 1.2912326)
	q = fma32(q, a, 1)
	d := fma32(a, sqrtPi32, fma32(-a, p/q, 1))
	t := fma32(float32(a*a), -log2e, rounder32+expBias32)
	k := t - (rounder32 + expBias32)
	// The square enters the reduction unrounded.
	r := fma32(k, ln2Hi32-ln2, fma32(-a, a, float32(k*-ln2Hi32)))
	y = float32(fma32(smallExpm132(r), expUnit32, expUnit32) / d * twoTo32(t))
	if int32(bits32(x)) < 0 {
		y = 2 - y
	}
	return y, true
}

// Erfc64 returns 1 - erf x.
func Erfc64(x float64) (y float64, ok bool) {
	// At the limit the exponent field below is 0, and so is the result.
	a := atMost64(abs64(x), 27.31)
	// e^(-a²)/erfc a ≈ 1 + √π·a - a·P(a)/Q(a) from 0 to the limit.
	p := fma64(a, 6.235469740832572e-05, 0.0011313326583017066)
	p = fma64(p, a, 0.010002706050851936)
	p = fma64(p, a, 0.05548162401643516)
	p = fma64(p, a, 0.2098267388647109)
	p = fma64(p, a, 0.5534432796920539)
	p = fma64(p, a, 0.99816915007033)
	p = fma64(p, a, 1.137614049748985)
	p = fma64(p, a, 0.644074683810013)
	q := fma64(a, 3.4455340909764965e-16, 6.235469735845763e-05)
	q = fma64(q, a, 0.0011865930733248836)
	q = fma64(q, a, 0.011054296651755322)
	q = fma64(q, a, 0.06522298242733163)
	q = fma64(q, a, 0.2665774436370294)
	q = fma64(q, a, 0.7800339174404989)
	q = fma64(q, a, 1.6342714424271898)
	q = fma64(q, a, 2.3737855652849333)
	q = fma64(q, a, 2.1905124202969755)
	q = fma64(q, a, 1)
	d := fma64(a, sqrtPi64, fma64(-a, p/q, 1))
	t := fma64(float64(a*a), -log2e, rounder64+expBias64)
	k := t - (rounder64 + expBias64)
	// The square enters the reduction unrounded.
	r := fma64(k, ln2Hi64-ln2, fma64(-a, a, float64(k*-ln2Hi64)))
	y = float64(fma64(smallExpm164(r), expUnit64, expUnit64) / d * twoTo64(t))
	if int64(bits64(x)) < 0 {
		y = 2 - y
	}
	return y, true
}

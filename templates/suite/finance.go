package suite

import "math"

func normalCDF(x float64) float64 { return 0.5 * (1 + math.Erf(x/math.Sqrt2)) }

// blackScholes prices a European call and put for each spot price, given its
// strike price and years to expiry, the risk-free rate and the volatility.
//
//kerngen:kernel parallel gpu
func blackScholes(call, put, spot, strike, years []float64, rate, vol float64) {
	for i, s := range spot {
		k, t := strike[i], years[i]
		spread := vol * math.Sqrt(t)
		d1 := (math.Log(s/k) + (rate+vol*vol/2)*t) / spread
		discounted := k * math.Exp(-rate*t)
		call[i] = s*normalCDF(d1) - discounted*normalCDF(d1-spread)
		put[i] = call[i] - s + discounted
	}
}

package applications

import "math"

// Sound, radio and other signals.

// Audio: count zero crossings and find the peak.
//
//kerngen:kernel
func crossings(samples []int16) (count int, peak int32) {
	var last int16
	for _, s := range samples {
		if (s < 0) != (last < 0) {
			count++
		}
		peak, last = max(peak, int32(s), -int32(s)), s
	}
	return count, peak
}

// Radio: the strongest bin of a spectrum.
//
//kerngen:kernel
func strongest(spectrum []complex64) (bin int, power float32) {
	for i, z := range spectrum {
		if p := float32(real(z)*real(z)) + float32(imag(z)*imag(z)); p > power {
			bin, power = i, p
		}
	}
	return bin, power
}

// Signals: the range of some samples, in package math's spelling.
//
//kerngen:kernel
func envelope(x []float64, y []float32) (lo float64, hi float32) {
	lo = math.Inf(1)
	for i, v := range x {
		lo = math.Min(lo, v)
		hi = float32(math.Max(float64(hi), math.Abs(float64(y[i]))))
	}
	return lo, hi
}

// Radio: mix a signal with an oscillator.
//
//kerngen:kernel
func heterodyne(signal, oscillator []complex64) {
	for i := range signal {
		signal[i] *= oscillator[i]
	}
}

// Wavelets: the sums of pairs, with alternate ones negated.
//
//kerngen:kernel
func foldPairs(dst, x []int32) {
	for i := 0; i+1 < len(x); i += 2 {
		if dst[i/2] = x[i] + x[i+1]; i/2%2 == 1 {
			dst[i/2] = -dst[i/2]
		}
	}
}

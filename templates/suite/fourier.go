package suite

import "math"

// series sets a[k] and b[k] to the kth cosine and sine coefficients of a function
// with period 2, by the trapezoid rule. The samples f are evenly spaced on [0, 2],
// both ends included.
//
//kerngen:kernel parallel gpu
func series(a, b, f []float64) {
	last := len(f) - 1
	dx := 2 / float64(last)
	for k := range a {
		omega := math.Pi * float64(k)
		var c, s float64
		for j, v := range f {
			if j == 0 || j == last {
				v /= 2
			}
			x := float64(j) * dx
			c += v * math.Cos(omega*x)
			s += v * math.Sin(omega*x)
		}
		a[k], b[k] = c*dx, s*dx
	}
}

// A Sample is one measurement of an MRI scan: a point in k-space and the squared
// magnitude there.
type Sample struct{ KX, KY, KZ, Magnitude float32 }

// mriQ sets re and im to the Q matrix of non-Cartesian MRI reconstruction, at the
// voxels with the coordinates x, y and z.
//
//kerngen:kernel parallel name=MRIQ gpu
func mriQ(re, im, x, y, z []float32, samples []Sample) {
	for i := range x {
		var qr, qi float32
		for _, s := range samples {
			phase := 2 * math.Pi * (s.KX*x[i] + s.KY*y[i] + s.KZ*z[i])
			sin, cos := math.Sincos(float64(phase))
			qr += s.Magnitude * float32(cos)
			qi += s.Magnitude * float32(sin)
		}
		re[i], im[i] = qr, qi
	}
}

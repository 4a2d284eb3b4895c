package regressions

// Layouts: interleaved fields, rings, neighbouring gathers and non-temporal stores.

// The main store bypasses the cache.
//
//kerngen:kernel stream prefetch=512
func streamed(dst, src []float64) {
	for i, v := range src {
		dst[i] = v + 1
	}
}

// The sums could form a superword, but the values that they use cannot.
//
//kerngen:kernel
func correlatePairs(out, pairs, bias []int32, h, w int) {
	for i := range w {
		var lastX, lastY, sumX, sumY int32
		for r := range h {
			x, y := pairs[r*2*w+2*i], pairs[r*2*w+2*i+1]
			sumX += x * lastX
			sumY += y * lastY
			lastX, lastY = x+bias[r*w+i], y+bias[r*w+i]
		}
		out[2*i], out[2*i+1] = sumX, sumY
	}
}

// A superword of three fields has a mask that does not fill whole registers of bytes.
//
//kerngen:kernel
func bumpChannels(out, x []uint16, outer, middle bool) {
	for i := range len(out) / 3 {
		r, g, b := x[3*i], x[3*i+1], x[3*i+2]
		if outer {
			r++
			b++
		}
		if middle {
			g++
		}
		out[3*i], out[3*i+1], out[3*i+2] = r, g, b
	}
}

//kerngen:kernel
func echo(out, ring, small []int32, at, mask int) {
	for i := range out {
		out[i] = ring[(at+i)%len(ring)] + small[(at+i)&mask]
	}
}

//kerngen:kernel
func halve(out, x []int32) {
	for i := range out {
		out[i] = x[i] >> 1
	}
}

type account struct {
	balance  int64
	branch   int32
	currency int8
	frozen   bool
}

//kerngen:kernel
func openBalance(accounts []account, rates *[256]int64) (sum int64) {
	for i := range accounts {
		if a := &accounts[i]; !a.frozen && a.currency > -3 {
			sum += a.balance * rates[uint8(a.currency)]
			a.branch++
		}
	}
	return sum
}

//kerngen:kernel
func spans(out []int16, at []int32, marks []int16) {
	for i, k := range at {
		out[i] = marks[int(k)+1] - marks[k]
	}
}

// The second store completes a group that the first does not start.
//
//kerngen:kernel
func straddleGroups(a []int32, n int) {
	for i := range n {
		x, y, z := a[4*i], a[4*i+2], a[4*i+4]
		a[4*i+3] = x + y
		a[4*i+5] = z
	}
}

type couple struct{ x, y int32 }

// The first store must be made before the inner loop, and the last load after it.
//
//kerngen:kernel
func fieldsAroundLoop(out []int32, pairs []couple, weights []int32) {
	for i := range pairs {
		pairs[i].y = pairs[i].x + 1
		pairs[i].x = int32(i)
		s := int32(0)
		for _, w := range weights {
			s = s*3 + pairs[i].x*w
		}
		out[i] = s + pairs[i].y
		pairs[i].y = s
	}
}

// The field that the last store leaves alone has changed since it was first loaded.
//
//kerngen:kernel
func fieldChangedInLoop(pairs []couple, weights []int32) {
	for i := range pairs {
		sum := pairs[i].x + pairs[i].y
		for _, w := range weights {
			pairs[i].y = pairs[i].y*3 + w
			for _, v := range weights {
				pairs[i].y ^= pairs[i].x*v + pairs[i].y>>3
			}
		}
		pairs[i].x = sum + 5
	}
}

// The mask of the sparse store holds zeros, from which the sums must not be started.
//
//kerngen:kernel
func sumsBesideSparseStore(a, b []int32, n int) (s, t int) {
	for i := range n {
		if b[4*i+2] > 5 {
			a[4*i+3] = b[4*i+2]
		}
		s += int(b[4*i])
		t += int(b[4*i+1])
	}
	return s, t
}

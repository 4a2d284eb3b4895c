package regressions

import "math"

// Memory order: loads and stores that may meet, and loops that may not change places.

// Neither loop moves the store, so swapping them gains nothing.
//
//kerngen:kernel
func sumAgain(total, x []int32, times int) {
	for range times {
		for _, v := range x {
			total[0] += v
		}
	}
}

// Rows are looked up by the data, and added into rows that the guard can bound.
//
//kerngen:kernel
func addEmbeddings(dst, table []float32, ids []int32, dim int) {
	for i, id := range ids {
		for j, v := range table[int(id)*dim:][:dim] {
			dst[i*dim+j] += v
		}
	}
}

// Both sides of the condition move.
//
//kerngen:kernel
func reverse(x []int32) {
	for i, j := 0, len(x)-1; i < j; i, j = i+1, j-1 {
		x[i], x[j] = x[j], x[i]
	}
}

// The two outer loops update the same cells, and must keep their order.
//
//kerngen:kernel
func iterateHorner(out, x []int32, n int) {
	for range n & 3 {
		for _, v := range x {
			for k := range out {
				out[k] = out[k]*v + v
			}
		}
	}
}

// The scatter must use the index as it was before the store.
//
//kerngen:kernel
func relabel(labels []uint8, next *[256]uint32, lastSeen *[256]int32) {
	for i := range labels {
		label := labels[i]
		labels[i] = uint8(next[label])
		lastSeen[label] = int32(i)
	}
}

// The best element so far changes if cleared is x.
//
//kerngen:kernel
func takePeaks(at []int, cleared, x []int32, width int) {
	for r := range at {
		best := 0
		for j := 1; j < width; j++ {
			if x[r*width+j] > x[r*width+best] {
				best = j
			}
			cleared[r*width+j] = 0
		}
		at[r] = best
	}
}

// The two loads are equal unless out is x.
//
//kerngen:kernel
func overwrite(out, x []int32, changed []bool) {
	for i := range out {
		old := x[i]
		out[i] = 7
		changed[i] = x[i] != old
	}
}

// The inner loop reaches past the length of the slice that it advances.
//
//kerngen:kernel
func sumPastLength(out, x []int32, at []uint8, times uint8) {
	for i := range out {
		rest, sum := x, int32(0)
		for range times {
			sum += rest[:200][at[i]]
			rest = rest[1:]
		}
		out[i] = sum
	}
}

type record struct {
	sum, low uint8
	high     int16
	count    int32
}

// The word that holds low also holds sum, which the last iteration stored.
//
//kerngen:kernel
func besideStored(r []record) {
	for i := 1; i < len(r); i++ {
		r[i].sum = r[i-1].low + uint8(r[i-1].count)
	}
}

//kerngen:kernel
func eliminate(a, pivot []int32, j int) {
	n := len(pivot)
	for i := range len(a) / max(n, 1) {
		row := a[i*n : (i+1)*n]
		row[j] *= 3
		factor := row[j]
		for k := range n {
			row[k] -= factor * pivot[k]
		}
	}
}

// The row and the column meet on the diagonal.
//
//kerngen:kernel
func symmetric(out, x []float32, n, dims int) {
	for i := range n {
		for j := 0; j <= i; j++ {
			var dot float32
			for k := range dims {
				dot += x[i*dims+k] * x[j*dims+k]
			}
			out[i*n+j], out[j*n+i] = dot, -dot
		}
	}
}

// The two indices are one, once the second is widened.
//
//kerngen:kernel
func storeAndReadNarrow(a, c []int32) {
	for i := range a {
		a[i] = 7
		c[i] = a[int32(i)]
	}
}

// And these, once the flag has settled.
//
//kerngen:kernel
func storeAndReadUnlessFirst(a []int32, first bool) (s int32) {
	for i := range a {
		j := i
		if first {
			j = 0
		}
		a[i] = 7
		if s += a[j]; first {
			s = 0
		}
		first = false
	}
	return s
}

// The store names its array only once the slice is seen to keep its base. It may be called in place.
//
//kerngen:kernel
func fillAndSumRows(a, b []int32, n, m int) (s int32) {
	for i := range n {
		rest := a[i*m:]
		for j := range m {
			rest[0] = 7
			s += b[i*m+j]
			rest = rest[1:]
		}
	}
	return s
}

// A tile cannot put off the store that needs the row before.
//
//kerngen:kernel
func scaleRowsBySeries(a, b, c []int32, n, m int) (s int32) {
	for i := range n {
		a[i] = s
		for j := range m {
			c[i*m+j] = a[i] * b[j]
		}
		s = 3*s + 1
	}
	return s
}

// The second loop over j holds one that is interchanged, so it cannot be fused with the first.
//
//kerngen:kernel
func twoInterchanges(a, b, c []int32, n, m, p int) {
	for i := range n {
		for k := range p {
			for j := range m {
				a[i*m+j] += b[k*m+j]
			}
		}
		for j := range m {
			for k := range p {
				for l := range n {
					c[(i*m+j)*n+l] += b[k+l]
				}
			}
		}
	}
}

// A cell that the branch never reaches keeps its bits, even if they are a NaN's.
//
//kerngen:kernel
func raiseIfWanted(tops, x []float64, wanted []uint8, slot int) {
	for i, v := range x {
		if wanted[i] != 0 {
			tops[slot] = max(tops[slot], v)
		}
	}
}

type rowPair struct{ x, y int32 }

// The inner loop's work is thrown away, and with it all that parted the store of x from its load.
//
//kerngen:kernel
func overwriteSums(pairs []rowPair, weights []int32) {
	for i := range pairs {
		pairs[i].x = pairs[i].y + 1
		for j := range weights {
			pairs[i].y += pairs[i].x * weights[j]
		}
		pairs[i].y = pairs[i].x * 3
	}
}

// No arithmetic touches the cell, so a change from one NaN to another is meant.
//
//kerngen:kernel
func tagPayloads(boxes []float64, tags []uint64) {
	for i := range boxes {
		for _, tag := range tags {
			if tag > 1 {
				boxes[i] = math.Float64frombits(math.Float64bits(boxes[i]) | tag)
			}
		}
	}
}

// The inner loop is dead, but the guard needs its index into the table, so it holds the first store back.
//
//kerngen:kernel chains=1
func storeThenTriple(a, out, x []int32, table *[256]int32, n int) {
	for i := range a {
		a[i] = x[i] + 1
		for range n {
			out[i] += table[uint8(a[i])]
		}
		out[i] = a[i] * 3
	}
}

// The same, where the last store must not write back what was loaded before the first.
//
//kerngen:kernel chains=1
func storeThenClear(a, out, x []int32, table *[256]int32, n int) {
	for i := range a {
		old := a[i]
		a[i] = old + 1
		for range n {
			out[i] += table[uint8(a[i])]
		}
		out[i] = old
		if x[i] > 0 {
			a[i] = 0
		}
	}
}

// Each kernel spells one offset in two ways, and its stores must still make one group.
//
//kerngen:kernel chains=1
func butterflyShifted(p []int32, k, n int) {
	for i := range n {
		x, y := p[2*i+2*k], p[2*i+2*k+1]
		p[2*i+k<<1+1] = x - y
		p[2*i+2*k] = x + y
	}
}

//kerngen:kernel chains=1
func butterflyUnsigned(p []int32, k uint, n int) {
	for i := range n {
		x, y := p[2*i+int(k)], p[2*i+int(k)+1]
		p[2*i+int(k+1)] = x - y
		p[2*i+int(k)] = x + y
	}
}

// Each loop keeps a cell of one array in a register.
//
//kerngen:kernel chains=1
func promoteAtTwoDepths(a, b []int32, n, k int) {
	for i := range n {
		for j := range b {
			a[i] += b[j]
		}
		a[k]++
	}
}

// The load that must miss the promoted cell is itself carried in a register.
//
//kerngen:kernel chains=1
func promoteBesideCarried(a, b []int32, k int) {
	for i := 1; i < len(b); i++ {
		a[k] += b[i]
		a[i] = a[i-1] + b[i]
	}
}

// With a stride of zero, the load follows a store to its own cell.
//
//kerngen:kernel
func carryPastOwnStore(a, b []int32, stride int) (t int32) {
	for i := 1; i < len(b); i++ {
		a[i*stride] = b[i]
		t = 3*t ^ a[(i-1)*stride]
	}
	return t
}

// Interchanged, the loops would update s[i] in another order.
//
//kerngen:kernel
func hashBesideProduct(c, a, b, s []int32, n int) {
	for i := range n {
		for k := range n {
			for j := range n {
				c[i*n+j] += a[i*n+k] * b[j*n+k]
				s[i] = s[i]*3 + (a[i*n+k] ^ b[j*n+k])
			}
		}
	}
}

// Each t updates rows of b that the one before has, so it must not be tiled unchecked.
//
//kerngen:kernel
func distributedInLoop(a, b, c []int32, n, m, p, q int) {
	for t := range q {
		for i := 1; i < n; i++ {
			for j := range m {
				a[(t*m+j)*p+i] = a[(t*m+j)*p+i]*3 + c[j]
			}
			for j := range m {
				b[(i+t)*p+j] = b[(i+t)*p+j]*3 + c[j] + int32(t)
			}
		}
	}
}

// The load of a serves only the arm, which may be skipped, so the store cannot blend with it.
//
//kerngen:kernel
func rootThenMark(a, x, y, out []float32) {
	for i := range a {
		positive, v := x[i] > 0, a[i]
		var root float32
		if positive {
			root = float32(math.Sqrt(float64(v/x[i]))) / 3
		}
		out[i] = root
		if y[i] > 0 {
			a[i] = 5
		}
	}
}

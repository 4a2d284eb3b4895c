package fields

import "math"

// Each kernel here has a shape that is easy to get wrong.

// The count of a shift binds more loosely than the shift.
//
//kerngen:kernel
func oneBit(dst, which []uint) {
	for i := range dst {
		dst[i] = 1 << (which[i] & 7)
	}
}

// A cell that is kept in a register may not exist unless a branch is taken.
//
//kerngen:kernel
func sumIfWanted(totals, x []int32, slot int) {
	for _, v := range x {
		if v == 77 {
			totals[slot] += v
		}
	}
}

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

// The main store bypasses the cache.
//
//kerngen:kernel stream prefetch=512
func streamed(dst, src []float64) {
	for i, v := range src {
		dst[i] = v + 1
	}
}

func polynomial(x float32) float32 { return (x*0.3+0.7)*x + 0.1 }

// The scalar code of a reproducible kernel must not be fused either.
//
//kerngen:kernel reproducible
func weighted(x []float32, w float32) (sum float32) {
	for _, v := range x {
		v *= w
		sum += polynomial(v + 1)
	}
	return sum*w + 1
}

// A check in the outer loop can skip the inner one, whose rows the guard still bounds.
//
//kerngen:kernel
func subtractRows(totals []float32, slots []int, rows [][]float32, n int) {
	for _, slot := range slots {
		for j := range n {
			for k := range n {
				totals[slot] -= rows[j][k]
			}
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

// No part of the condition counts, so the loop has no limit.
//
//kerngen:kernel
func terminated(b []byte) (n int) {
	for b[n] != 0 {
		n++
	}
	return n
}

// Both sides of the condition move.
//
//kerngen:kernel
func reverse(x []int32) {
	for i, j := 0, len(x)-1; i < j; i, j = i+1, j-1 {
		x[i], x[j] = x[j], x[i]
	}
}

// The inner condition checks an index that it loads from the stored array.
//
//kerngen:kernel
func repeatByTable(dst []uint32, times []uint8) (total int32) {
	for i := range dst {
		dst[i] = 1
		for j := int32(0); j < int32(times[dst[i]&7]&7); j++ {
			total += j
		}
	}
	return total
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

// A Boolean from the iteration before decides what is counted.
//
//kerngen:kernel
func countWords(text []byte) (words int) {
	inWord := false
	for _, c := range text {
		if c > ' ' && !inWord {
			words++
		}
		inWord = c > ' '
	}
	return words
}

// A failed check skips the innermost loop, whose length is otherwise fixed.
//
//kerngen:kernel parallel
func addWindows(out, y []float64, rows [][]uint8, width, window int) {
	for i, row := range rows {
		for j := range row {
			for k := 0; k+1 < window; k++ {
				out[i*width+j] += y[j+k]
			}
		}
	}
}

// Only the check that comes first keeps this load from a fixed place safe.
//
//kerngen:kernel
func sumPrefixEnds(x []int32, ends []uint8, at int) (sum int32) {
	for _, end := range ends {
		sum += x[:end][at]
	}
	return sum
}

// Range reads a copy of the array that the loop changes.
//
//kerngen:kernel
func smear(counts *[20]int32, x []int32) (sum int32) {
	for _, scale := range x {
		for j, v := range *counts {
			counts[(j+1)%20]++
			sum += v * scale
		}
	}
	for _, v := range x {
		sum ^= v
	}
	return sum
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

// Equal elements tie, also where a long call resumes.
//
//kerngen:kernel
func farthest(x, y []float32) (best int) {
	for i := range x {
		if x[i]*x[i]+y[i]*y[i] > x[best]*x[best]+y[best]*y[best] {
			best = i
		}
	}
	return best
}

// The gather is the same for every row, yet must follow its check.
//
//kerngen:kernel
func weighChosen(out, m, x, chosen []int32) {
	for i := range out {
		var sum int32
		for j := range 32 {
			sum += m[i*32+j] * x[chosen[j]]
		}
		out[i] = sum
	}
}

// The lanes of an aligning head need their checks too.
//
//kerngen:kernel align=peel
func followLinks(out, starts, links []int32, n int) {
	for i := range out {
		var sum int32
		for j := range n {
			at := starts[i*n+j]
			for range 20 {
				at = links[at]
			}
			sum += at
		}
		out[i] = sum
	}
}

// The table exists only under the condition.
//
//kerngen:kernel
func translateIfAble(out, x, table []uint8) {
	for i, v := range x {
		if len(table) >= 64 {
			v = (*[64]uint8)(table)[v&63]
		}
		out[i] = v
	}
}

// A product ends the init statement, which is moved.
//
//kerngen:kernel reproducible
func addProduct(x []float32, a, b float32) {
	for i, product := 0, a*b; i < len(x); i++ {
		x[i] += product
	}
}

// A Boolean is carried through the lanes of the outer loop.
//
//kerngen:kernel
func allSmall(x []uint8, n, times int) bool {
	small := true
	for i := 1; i+1 < n; i++ {
		for j := 0; j+1 < times; j++ {
			small = small && x[i+3] <= 1
		}
	}
	return small
}

// Equal elements tie, although a complex product may be narrowed.
//
//kerngen:kernel
func bestAligned(x []complex64, w complex64) (best int) {
	for i := 1; i < len(x); i++ {
		if real(x[i]*w) > real(x[best]*w) {
			best = i
		}
	}
	return best
}

// The difference just fits a byte, and its operands are right only in their low bits.
//
//kerngen:kernel
func levelAbove(out []int32, a, d []uint8, c []uint16) {
	for i := range out {
		level, floor := int32(a[i]&63)+1000, int32(min(max(c[i], 1000), 1050))
		out[i] = level - floor + int32(d[i]&7)
	}
}

// The two checks are merged, and the second index can wrap.
//
//kerngen:kernel
func addFarApart(out, x []uint8, from int) {
	for i := range out {
		out[i] = x[from+i] + x[from+i+20]
	}
}

// The length shrinks in every iteration, and the index only in some.
//
//kerngen:kernel
func markFromEnd(x, marks []uint8, end int) {
	count := 0
	for i, v := range x {
		marks[i:][end-count] = 5
		if v > 100 {
			count++
		}
	}
}

// The filter's counter is a cell, which exists only if it is used.
//
//kerngen:kernel
func appendLarge(out, x []uint8, counts []int, slot int) {
	for _, v := range x {
		if v > 100 {
			out[counts[slot]] = v
			counts[slot]++
		}
	}
}

// The address is fixed, and its check is not.
//
//kerngen:kernel
func divideByLast(x, rest []int32) {
	for i := range x {
		x[i] /= rest[len(rest)-1]
		rest = rest[1:]
	}
}

// Floats cannot do every division, and this one decides when the loop ends.
//
//kerngen:kernel
func leastDivisors(out, x []int64, limit int64) {
	for i, v := range x {
		d := int64(1)
		for d < 50 && v/d > limit {
			d++
		}
		out[i] = d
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

// The short circuit makes a prefix of the Boolean.
//
//kerngen:kernel
func anyInRow(out []bool, starts []int32, x []uint64) {
	for i := range out {
		found := false
		for j := starts[i]; j < starts[i+1]; j++ {
			found = found || x[j] > 1
		}
		out[i] = found
	}
}

// The sums could be woven, but the values that they use cannot.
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

// Three woven fields have a mask that does not fill whole registers of bytes.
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

// Every fourth lane has a fixed index.
//
//kerngen:kernel
func sumNear(out, x, steps []int32, at, w int) {
	for i := range out {
		var sum int32
		for j := range w {
			sum += x[at+int(steps[i*w+j]*int32(j&3))]
		}
		out[i] = sum
	}
}

// Rows cannot share an innermost loop whose length differs between them.
//
//kerngen:kernel
func partialEnergies(out, a, b []float32, w int) {
	for i := range out {
		var total float32
		for j := range w {
			var sum float32
			for k := range i {
				sum += a[k] * b[k*w+j]
			}
			total += sum * sum
		}
		out[i] = total
	}
}

// The limit turns out to be constant only once it is narrowed.
//
//kerngen:kernel
func clampByLevel(out, x, levels []uint8) {
	for i := range out {
		limit := 100
		if int(levels[i]) > 255 {
			limit = 300
		}
		out[i] = uint8(min(int(x[i]), limit))
	}
}

// The inner loop's condition shares a comparison with the outer loop's.
//
//kerngen:kernel
func neverEntered(out, x []int32) {
	for i := 0; i < len(out); i++ {
		var sum int32
		for j := 0; j < len(x) && i >= len(out); j++ {
			sum += x[j]
		}
		out[i] = sum
	}
}

func deal[A ~[4]int32](v int32, cards int) (hands A) {
	for j := range cards {
		hands[j&3] += v
	}
	return hands
}

// The helper's array has a type parameter for its type.
//
//kerngen:kernel
func firstHands(x []int32, cards uint8) {
	for i := range x {
		x[i] = deal[[4]int32](x[i], int(cards))[0]
	}
}

var gain int32 = 3

func amplified(v int32) int32 { return v * gain }

// The variable of the switch hides the one that the helper reads.
//
//kerngen:kernel
func amplifyAndShift(x []int32, shift int32) {
	switch gain := any(shift).(type) {
	case int32:
		for i := range x {
			x[i] = amplified(x[i]) + gain
		}
	}
}

// Counting the inner loop's iterations must not run its post statement's store.
//
//kerngen:kernel
func addOnce(x, y []int32) {
	current, next := [1]int32{}, [1]int32{7}
	for i := range x {
		current[0] = y[i]
		for j := 0; j < 1; j, current = j+1, next {
			x[i] += current[0]
		}
	}
}

func octave() *[12]int32 { return new([12]int32) }

// The operand of range is evaluated, although only its length matters.
//
//kerngen:kernel
func semitones(out []int32) {
	for i := range octave() {
		out[i] = int32(i)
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

// NEON has no absolute difference of 64-bit lanes.
//
//kerngen:kernel
func totalGap(a, b []uint64) (sum uint64) {
	for i := range a {
		sum += max(a[i], b[i]) - min(a[i], b[i])
	}
	return sum
}

// The conversion rounds whichever product the branch has chosen.
//
//kerngen:kernel
func roundChosen(out, x, y, z []float32, a, b float32) {
	for i, v := range x {
		product := v * a
		if y[i] > 0 {
			product = v * b
		}
		out[i] = float32(product) + z[i]
	}
}

// The sum comes first in one arm and last in the other.
//
//kerngen:kernel
func unevenArms(x, y []float64) (sum float64) {
	for i, v := range x {
		if w := y[i]; v > 0 {
			sum += v
			sum += w
		} else {
			sum += v + 1
		}
	}
	return sum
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

// Package math, at the end of a short call, would take this root in another way.
//
//kerngen:kernel reproducible
func halfPower(out, x []float64) {
	for i, v := range x {
		out[i] = math.Pow(v, 2.5)
	}
}

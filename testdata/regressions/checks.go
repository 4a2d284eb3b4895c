package regressions

import "math"

// Checks: accesses that are safe only after a bounds check, or under a condition.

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

// The least integer is its own negation, so this step looks small. Every other index is in range.
//
//kerngen:kernel
func leastStep(out []int32, starts []int, x []byte, n int) {
	for i, start := range starts {
		var s int32
		for j := range n {
			s = s*s + int32(x[start+j*math.MinInt])
		}
		out[i] = s
	}
}

//kerngen:kernel
func sumByLeastStep(out []int32, starts []int, x []byte, n int) {
	for i, start := range starts {
		var s int32
		for j := range n {
			s += int32(x[start+j*math.MinInt])
		}
		out[i] = s
	}
}

type labelled struct {
	id   int
	name string
}

// An element has the size of a slice's header, but does not start with one.
//
//kerngen:kernel parallel
func sumNames(items []labelled, n int) (s int) {
	for i := range items {
		for j := range n {
			s += int(items[i].name[j])
		}
	}
	return s
}

// The two sides differ by the index, but the guard can bound neither.
//
//kerngen:kernel
func markUnlessWrapped(marks, x []int) {
	for i := range marks {
		if x[i]+i > x[i] {
			marks[i] = 1
		}
	}
}

// Its generated test has more rows than a process can have mappings.
//
//kerngen:kernel
func addDeepRow(sums []int32, planes [][][]int32, p, q int) {
	for i := range sums {
		sums[i] += planes[p][q][i]
	}
}

// In an overlapped tail, the lanes that are already done have an old j and the latest k.
//
//kerngen:kernel
func hashHeld(x []int32, holds []uint8, n, m int) (h int32) {
	for i := range n {
		k, s := 0, int32(0)
		for j := range m {
			if s += x[j-k]; holds[i*m+j] != 0 {
				k++
			}
		}
		h = h*31 + s
	}
	return h
}

type weightedRow struct {
	cells  []int32
	weight int
}

// Through the pointer, the headers seem to be the elements, but they lie 32 bytes apart.
//
//kerngen:kernel
func sumWeightedRows(rows []weightedRow, n int) (s int32) {
	for i := range rows {
		cells := &rows[i].cells
		for j := range n {
			s += (*cells)[j]
		}
	}
	return s
}

// The guard cannot bound this cell, so it cannot be loaded in advance.
//
//kerngen:kernel
func addToSquares(sums, scaled, x []int32, n int) {
	for i := range n {
		for j := range x {
			sums[i*i] += x[j]
		}
	}
	for j := range x {
		scaled[j] = 3 * x[j]
	}
}

// The row may be empty, so idle lanes cannot read its first element.
//
//kerngen:kernel
func lookUpInRow(dst []int32, at []int, rows [][]int32, k int) {
	for i := range dst {
		if j := at[i]; j >= 0 {
			dst[i] = rows[k&3][j]
		}
	}
}

// The inner index turns out to be zero, but its load must stay behind the check of the window.
//
//kerngen:kernel
func addThroughWindow(dst, table []int32, at []int, x []uint8, lo, hi int) {
	for i := range dst {
		window := at[lo:hi]
		dst[i] += table[window[int(x[i])/300]]
	}
}

// The guard walks the rows as far as the inner limit, however that is narrowed or capped.
//
//kerngen:kernel
func dotColumns(dst, x, starts []int32, rows [][]int32) {
	for i := range dst {
		var s int32
		for j := range 100 {
			s += rows[j][i] * x[int(starts[i])+j]
		}
		dst[i] = s
	}
}

//kerngen:kernel
func countDownColumns(dst, wanted []int32, rows [][]int32, n int) {
	for i := range dst {
		depth := 0
		if wanted[i] > 0 {
			depth = n
		}
		var count int32
		for j := range depth {
			if rows[j][i] == 0 {
				break
			}
			count++
		}
		dst[i] = count
	}
}

// Only the smaller of two limits keeps the index inside the table.
//
//kerngen:kernel
func hashAtMost(dst, wanted []int32, table *[16]int32, most int) {
	for i := range dst {
		count, hash := 0, int32(1)
		if wanted[i] > 0 {
			count = 32
		}
		for j := range min(count, most) {
			hash = hash*31 + table[j]
		}
		dst[i] = hash
	}
}

// The inner loop is skipped when its check fails, and the guard must still know which rows it reads.
//
//kerngen:kernel
func lastOfColumn(out []uint8, at []int32, rows [][]uint8, n, m int) {
	for i := range n {
		for j := m - 1; j > 0; j-- {
			out[at[i]] = rows[j][i]
		}
	}
}

// A lane goes on past its Stop, so only the lookup itself may rely on the check of best.
//
//kerngen:kernel chains=1
func sumBestRows(out, start []int32, rows [][4]int32, n int) {
	for i := range out {
		best := int(start[i])
		var s int32
		for j := range n {
			s += rows[best][j&3]
			if rows[j][0] > rows[best][0] {
				best = j
			}
		}
		out[i] = s
	}
}

// The guard must see which array a row comes from, so the row cannot be carried beside best.
//
//kerngen:kernel
func sumLongestRows(out []int32, rows [][]int32, n int) {
	for i := range out {
		best := 0
		var s int32
		for j := range n {
			s += rows[best][i]
			if len(rows[j]) > len(rows[best]) {
				best = j
			}
		}
		out[i] = s
	}
}

// The innermost loop of a tile runs on when one row has left it.
//
//kerngen:kernel rows=4 chains=1
func sumPrefixes(out, starts, counts, table []int32, n int) {
	for i := range out {
		var s int32
		start := int(starts[i])
		for j := range n {
			var t int32
			for k := range int(counts[i*n+j]) {
				t += table[start+k]
			}
			s += t
		}
		out[i] = s
	}
}

// The division's check is repeated after the inner loop, where j may be the length.
//
//kerngen:kernel chains=1
func rankByRatio(out, x, steps []int64) {
	for i := range out {
		j := 0
		for j < len(steps) && steps[j]/x[i] < 10 {
			j++
		}
		out[i] = int64(j)
	}
}

// That the store has no condition does not show that its cell exists when the load is made.
//
//kerngen:kernel chains=1
func copyToFourth(a, lengths []int32) int {
	for i := range lengths {
		v := a[4*i]
		if v < 0 {
			return i
		}
		a[4*i:][:lengths[i]][3] = v
	}
	return -1
}

// The array is not an element of the slice, so it may not exist although its first cell does.
//
//kerngen:kernel exclusive chains=1
func setFirstOfFour(a, x []int32) {
	for i, v := range x {
		if v > 0 {
			(*[4]int32)(a[4*i:][:v])[0] = v
		}
	}
}

// The same, where the store merges with one that has no condition.
//
//kerngen:kernel exclusive chains=1
func bumpFirstOfFour(a, x []int32) {
	for i, v := range x {
		var old int32
		if v > 0 {
			old, (*[4]int32)(a[4*i:][:v])[0] = v, 1
		}
		a[4*i] = old + 1
	}
}

// The same, where the cell is kept in a register.
//
//kerngen:kernel chains=1
func hashFirstOfFour(a, x, keys []int32) {
	for i, v := range x {
		for _, key := range keys {
			if v > key {
				p := (*[4]int32)(a[4*i:][:v])
				p[0] = p[0]*3 + key
			}
		}
	}
}

// a[i] does not move with the inner loop, but is in range only where that runs.
//
//kerngen:kernel chains=1
func provedOnlyInTriangle(out, a, b []int32, m int) {
	for i := range out {
		var t int32
		for k := 0; k < m-i; k++ {
			t += a[:len(a)-k][i] * b[k]
		}
		out[i] = t
	}
}

// Both instantiations apply to either type, and only one may make its stores.
//
//kerngen:kernel types=int,int64 chains=1
func addLookedUp[T int | int64](y, x, table []T) {
	for i := range x {
		y[i] += table[x[i]]
	}
}

// The condition panics in its last evaluation if the length is odd.
//
//kerngen:kernel
func checkInCondition(a []int32) (s int32) {
	for i := 0; len(a[i:]) > 0; i += 2 {
		s += a[i] * a[i]
	}
	return s
}

// From the greatest int down to 0 is one iteration more than an int can count.
//
//kerngen:kernel chains=1
func countDownFrom(out []int32, starts []int, a []uint8) {
	for i := range out {
		var s int32
		for j := starts[i]; j >= 0; j-- {
			s += int32(a[j]) * 3
		}
		out[i] = s
	}
}

func windowFits(a []int32, i, width int) bool {
	for j := range width {
		_ = a[i+j]
	}
	return true
}

// Here the check that fails last lies in a loop.
//
//kerngen:kernel
func checkInLoopInCondition(a, b []int32, n, width int) (s int32) {
	for i := 0; windowFits(a, i, width) && i < n; i++ {
		s += b[i] * b[i] * b[i+1]
	}
	return s
}

// Where no lane takes the arm, the index and its check must still agree.
//
//kerngen:kernel
func lookUpRoots(dst, x, y, table []float32) {
	for i, v := range dst {
		if x[i] > 0 {
			v = table[int32(float32(math.Sqrt(float64(x[i]/y[i])))/3)]
		}
		dst[i] = v
	}
}

// The same, where the index comes from a float's bits.
//
//kerngen:kernel
func lookUpExponents(dst, x, y, table []float32) {
	for i, v := range dst {
		if x[i] > 0 {
			root := float32(math.Sqrt(float64(x[i]/y[i]))) / 3
			v = table[int(math.Float32bits(root)>>23)-120]
		}
		dst[i] = v
	}
}

// Either side of the condition may panic.
//
//kerngen:kernel
func addWhileShorter(a, b []int32, n, from, to int) {
	for i := 0; i+len(b[from:]) < len(a[to:]); i++ {
		for j := range n {
			a[j] += b[j] * int32(i)
		}
	}
}

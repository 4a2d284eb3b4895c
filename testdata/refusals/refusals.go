// Package refusals holds kernels that kerngen must refuse. A comment on the line
// of each refusal gives its column, and a pattern for its reason and remedy.
package refusals

import (
	"math/rand/v2"
	"runtime"
	"strconv"
)

//kerngen:kernel
func noLoop(x []int) int { // refused at 6: no loop to vectorise.*; mark the function
	return x[0]
}

//kerngen:kernel
func recurrence(x []float32) (s float32) {
	for _, v := range x {
		s = s*s + v // refused at 7: from the one before.*; break the dependence
	}
	return s
}

//kerngen:kernel
func lag(x []int32) {
	for i := 1; i < len(x); i++ {
		x[i] = x[i-1] * x[i] // refused at 10: stored 1 iteration.*; carry the value
	}
}

//kerngen:kernel
func histogram(counts []float32, x []uint8) {
	for _, v := range x {
		counts[v] *= 2 // refused at 3: index is not a fixed multiple
	}
}

//kerngen:kernel
func grow(x []int32) (out []int32) {
	for _, v := range x {
		out = append(out, v) // refused at 9: append may allocate; size the slice
	}
	return out
}

//kerngen:kernel
func apply(x []float32, f func(float32) float32) {
	for i := range x {
		x[i] = f(x[i]) // refused at 10: function value or interface; call a function
	}
}

//kerngen:kernel
func foreign(x []rune) (n int) {
	for _, v := range x {
		if strconv.IsPrint(v) { // refused at 6: IsPrint has no vector form.*; move the call
			n++
		}
	}
	return n
}

func factorial(n int) int {
	if n < 2 {
		return 1
	}
	return n * factorial(n-1) // refused at 13: calls itself; write the recursion
}

//kerngen:kernel
func recursive(x []int) {
	for i := range x {
		x[i] = factorial(x[i])
	}
}

//kerngen:kernel
func runes(s string) (n rune) {
	for _, r := range s { // refused at 20: decodes runes.*; range over
		n += r
	}
	return n
}

//kerngen:kernel
func overMap(m map[int]int) (n int) {
	for _, v := range m { // refused at 20: map.*; use a slice
		n += v
	}
	return n
}

const onWindows = runtime.GOOS == "windows"

//kerngen:kernel
func perPlatform(x []int32) {
	const doubles = !onWindows
	for i := range x {
		if doubles { // refused at 6: doubles differs between platforms; copy it
			x[i] *= 2
		}
	}
}

func advance(at *int) bool {
	*at++ // refused at 3: condition stores to memory; move
	return *at < 100
}

//kerngen:kernel
func storingCondition(x []int32, at *int) {
	for i := 0; advance(at); i++ {
		x[i] = 1
	}
}

type key struct {
	id   int64
	name string
}

//kerngen:kernel
func equalKeys(x []int32, a, b key) {
	for i := range x {
		if a == b { // refused at 6: == on a key
			x[i] = 0
		}
	}
}

func take(p *int32) int32 {
	v := *p
	*p = 0
	return v
}

//kerngen:kernel
func unordered(out, x []int32) {
	for i := range out {
		out[i] = x[i] + take(&x[i]) // refused at 19: take stores to memory, and Go leaves open
	}
}

//kerngen:kernel
func lastOpaque(dst, src []rand.PCG) (last rand.PCG) {
	for i, v := range src {
		dst[i] = v
		last = v // refused at 3: assigns last.hi, which generated code cannot reach
	}
	return last
}

// The two indices are one, spelt in two ways.
//
//kerngen:kernel
func storeAndRead(out, x, y []int32, shifted bool, by int) {
	for i := range x {
		j, extra := i, 0
		if shifted {
			j, extra = j+by, by
		}
		out[j] = x[i] // refused at 3: an iteration may use an element that another stores here
		y[i] = out[i+extra]
	}
}

// The inner loop is skipped when its check fails, and the guard must still know which rows it reads.
//
//kerngen:kernel
func lastOfColumn(out []uint8, at []int32, rows [][]uint8, n, m int) {
	for i := range n {
		for j := m - 1; j > 0; j-- {
			out[at[i]] = rows[j][i] // refused at 17: each iteration uses a different row
		}
	}
}

// That the indices are one shows only after the first store has been forwarded.
//
//kerngen:kernel
func storeAndReadPastZero(a, offsets []int32) (s int32) {
	for i := range a {
		offsets[i] = 0
		a[i] = 7 // refused at 3: used again under an index that is spelt differently
		s += a[i+int(offsets[i])]
	}
	return s
}

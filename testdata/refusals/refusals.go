// Package refusals holds kernels that kerngen must refuse. A comment on the line
// of each refusal gives its column, and a pattern for its reason and remedy.
package refusals

import (
	"runtime"
	"strconv"
)

//kerngen:kernel
func noLoop(x []int) int {
	return x[0]
}

//kerngen:kernel
func recurrence(x []float32) (s float32) {
	for _, v := range x {
		s = s*s + v
	}
	return s
}

//kerngen:kernel
func lag(x []int32) {
	for i := 1; i < len(x); i++ {
		x[i] = x[i-1] * x[i]
	}
}

//kerngen:kernel
func histogram(counts []float32, x []uint8) {
	for _, v := range x {
		counts[v] *= 2
	}
}

//kerngen:kernel
func grow(x []int32) (out []int32) {
	for _, v := range x {
		out = append(out, v)
	}
	return out
}

//kerngen:kernel
func apply(x []float32, f func(float32) float32) {
	for i := range x {
		x[i] = f(x[i])
	}
}

//kerngen:kernel
func foreign(x []rune) (n int) {
	for _, v := range x {
		if strconv.IsPrint(v) {
			n++
		}
	}
	return n
}

func factorial(n int) int {
	if n < 2 {
		return 1
	}
	return n * factorial(n-1)
}

//kerngen:kernel
func recursive(x []int) {
	for i := range x {
		x[i] = factorial(x[i])
	}
}

//kerngen:kernel
func runes(s string) (n rune) {
	for _, r := range s {
		n += r
	}
	return n
}

//kerngen:kernel
func overMap(m map[int]int) (n int) {
	for _, v := range m {
		n += v
	}
	return n
}

const onWindows = runtime.GOOS == "windows"

//kerngen:kernel
func perPlatform(x []int32) {
	const doubles = !onWindows
	for i := range x {
		if doubles {
			x[i] *= 2
		}
	}
}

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

//kerngen:kernel
func labelledFallthrough(x []int32) {
	for i, v := range x {
		switch {
		case v > 0:
			if v > 9 {
				goto next
			}
			v *= 2
		next:
			fallthrough // refused at 4: a fallthrough with a label
		default:
			x[i] = v + 1
		}
	}
}

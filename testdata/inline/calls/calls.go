// Package calls reaches four small C functions through cgo.
package calls

/*
#include <stdint.h>

extern double weigh(double x);

static void empty(void) {}

// The finaliser of SplitMix64.
static uint64_t hash(uint64_t x) {
	x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
	x = (x ^ x >> 27) * 0x94d049bb133111eb;
	return x ^ x >> 31;
}

static double weighted(double x, double y) { return weigh(x) + y; }

static float sum(const float *x, long n) {
	float s = 0;
	while (n--) s += *x++;
	return s;
}
*/
import "C"

import "unsafe"

// Empty does nothing.
func Empty() { C.empty() }

// Hash mixes the bits of x.
func Hash(x uint64) uint64 { return uint64(C.hash(C.uint64_t(x))) }

// Weighted adds the weight of x to y.
func Weighted(x, y float64) float64 { return float64(C.weighted(C.double(x), C.double(y))) }

// Sum adds up x.
func Sum(x []float32) float32 {
	return float32(C.sum((*C.float)(unsafe.SliceData(x)), C.long(len(x))))
}

// Package spellings holds everyday jobs, each written in many ways. A file is a family: its kernels take
// the same arguments and give the same results, and gen/spellings_test.go wants them about equally fast.
package spellings

func b2i(b bool) int {
	if b {
		return 1
	}
	return 0
}

func abs[T int | int16 | int32 | int64](x T) T {
	if x < 0 {
		return -x
	}
	return x
}

func clamp[T int | int32 | float32](x, lo, hi T) T {
	if x < lo {
		return lo
	}
	if x > hi {
		return hi
	}
	return x
}

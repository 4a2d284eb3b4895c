//go:build go1.21

package regressions

// firstCaptured returns 3 in this file, where all iterations share i, and would return 0 in a copy.
func firstCaptured(x []int32) int {
	for i := range x {
		x[i]++
	}
	var readers []func() int
	for i := 0; i < 3; i++ {
		readers = append(readers, func() int { return i })
	}
	return readers[0]()
}

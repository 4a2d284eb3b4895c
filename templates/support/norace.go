//go:build !race && !msan && !asan

package support

const kerngenChecked = false

//go:build race || msan || asan

package support

// kerngenChecked is set in builds that check memory accesses, which they cannot do for assembly.
const kerngenChecked = true

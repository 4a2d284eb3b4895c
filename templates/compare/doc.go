// Package compare holds what every differential test of a kernel needs: memory
// between guard pages, the numbers in a value of any type, and a call that survives a fault.
//
// The generated tests, the tests of translated C and the fuzzer all use it.
// Package templates stamps it with "kerngen" before each top-level name, so no
// field or method may share such a name. It keeps to the Go of package harness.
package compare

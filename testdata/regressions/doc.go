// Package regressions holds kernels whose shapes are easy to get wrong, one class
// of fault to a file. The test files hold inputs that are too particular for the
// generated tests to find.
package regressions

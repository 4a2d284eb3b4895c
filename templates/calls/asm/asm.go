// Package asm holds empty assembly functions, which cannot share a package with cgo.
package asm

// Empty0 and the others return at once.
func Empty0()

// Empty1 takes one argument.
func Empty1(a int64)

// Empty3 takes three.
func Empty3(a, b, c int64)

// Empty5 takes five.
func Empty5(a, b, c, d, e int64)

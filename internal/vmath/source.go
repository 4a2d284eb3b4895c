// Package vmath holds package math's functions as scalar Go that the front end
// inlines and vectorises.
//
// Each function is named after its counterpart and its width: Exp32, Log264 for
// Log2, Atan232 for Atan2. The 32-bit ones stand for float32(math.F(float64(x))).
// Their last result, ok, is false where the argument must go to package math
// instead; the other results then mean nothing.
//
// Both sides of every if always run. Nothing is fused or reordered: fused
// operations are written out, and a product that could meet a sum is wrapped in
// a conversion. Coefficients are weighted minimax fits of the forms and
// intervals that the comments give.
package vmath

import (
	"embed"
	"io/fs"
)

//go:embed prelude.txt common.go exp.go log.go pow.go trig.go arc.go erf.go root.go
var source embed.FS

// Source returns the files to inline from. All are Go source, and together they
// type-check with no importer; prelude.txt declares the intrinsics without bodies.
func Source() fs.FS { return source }

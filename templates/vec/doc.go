// Package vec is a library of vector arithmetic, statistics, distances and
// linear algebra. Each function is a plain Go loop, vectorised by kerngen.
//
// # Lengths
//
// The first slice sets the number of elements, n. Every other slice must have at
// least n, or the function panics with an index out of range, as a loop would,
// possibly after writing some results. Further elements are ignored. Functions
// on matrices, tables and coefficients say what they need of those.
//
// # Overlap
//
// The destination comes first. It may be one of the sources, as in Add(x, x, y),
// at full speed, except in functions that read several elements for one result.
// Any other overlap gives what the plain loop gives, more slowly.
//
// # Rounding
//
// Sums are regrouped, products may be fused with sums, and Exp and the like are
// within a few units in the last place of package math. The same values give the
// same bits on one machine, wherever they lie in memory.
package vec

// Float is the element type of most functions.
type Float interface{ ~float32 | ~float64 }

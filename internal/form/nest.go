package form

import (
	"go/token"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
)

// SampledRows is how many rows of unknown length tell whether they are too short for a fast path.
const SampledRows = 8

// PayingRows is how many such rows repay an attempt, should they prove too short.
const PayingRows = 128

// Nest is a loop ready for vectorising, split between Go and a variant.
type Nest struct {
	Site *Site
	// Driver has the inputs of the Site. A Stop in it gives up on this attempt;
	// after those it calls Body. It returns how many
	// iterations remained, how many it asked for, how many were done, and the
	// Site's outputs.
	Driver *ir.Func
	// Ranged is Driver with one more input, the most iterations that remain.
	Ranged *ir.Func
	// Once is Driver for the usual case, in which one call can be asked for all
	// that remains. It may be nil.
	Once *ir.Func
	// Body is scalar code whose loops have their Role. It returns how many
	// iterations it did, and then what the loop carries.
	Body         *ir.Func
	Names        []string // of Body's inputs
	MinLen       int      // below this many iterations the plain loop is faster
	Lead         int      // how many iterations the plain loop does first, since the data may end the loop early
	Finishes     bool     // Once leaves nothing for the plain loop
	Interchanged bool     // it keeps in registers what the source updates in memory
	Exclusive    bool     // any byte of an array that it stores to may be rewritten with its own value
	Pauses       bool     // Body may return early with nothing wrong
	WatchesRows  bool     // it also does, soon after SampledRows iterations, if its inner loops hardly run
	Panel        int64    // picoseconds for each independent step of a loop in Driver; zero if it has none
	Notes        []string // what was done to the loops
	Guards       []string // what Driver checks

	Scalar bool    // no loop is vectorised
	Plain  float64 // the modelled cycles of the source's own code
	// Serial says, by the position of a loop, why it cannot be vectorised.
	Serial map[token.Pos]*diag.Refusal
}

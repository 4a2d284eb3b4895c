package form

import "github.com/kerngen/kerngen/internal/ir"

// Split says how the iterations of a Site's outermost loop can be run in
// ranges, in any order or at once. Each function begins with the Site's inputs.
// A state is the values of the Site's outputs, leaf by leaf.
//
// A range is the Site itself, run for some iterations from the state that
// Start gives. Merging the states in which the ranges end, in order, gives the
// state of the plain loop after them all.
type Split struct {
	// Guard returns how many iterations are independent and within bounds, and
	// the estimated picoseconds of each. A Stop in it means that none is. It has
	// one more input: the least total of picoseconds for which it need answer.
	// Its other results are a snapshot of some cells, and the last inputs of Start and Merge.
	Guard *ir.Func
	// Start takes the number of a range's first iteration, and returns its state.
	Start *ir.Func
	// Merge takes, in the Site's inputs, the state before a range, and then the
	// state in which the range ended. It returns the state after the range.
	Merge *ir.Func
	// State has, for each leaf of a state, the number of the input that holds it.
	State []int

	// Body is the Site's function with counted loops, accesses in the order of
	// the source, and no check that Guard makes. Its outermost loop may be ended
	// early. What it carries is a Reduction, a Pick or a Previous value, but an
	// inner loop may do the updating.
	Body *ir.Func
	// Lookahead is nil unless Body has a Stop, which then depends on the data.
	// It is the Site without its stores and reductions. No iteration may store
	// until Lookahead has got past it and all those before it.
	Lookahead *Site

	Regroups bool     // a float sum or product depends on where the ranges are cut
	Sums     []int    // the leaves that are float sums; no range counts unless each merges to a finite value
	Guards   []string // what Guard checks
}

// Stores reports whether the loop writes to memory.
func (s *Split) Stores() bool { return s.Body.Body.Any((*ir.Value).Writes) }

// AreaResults is how many results of a loop's footprint describe one area of memory: an array, the offsets
// between which the loop stays, the size of a row's elements and the bytes from one row's header to the next
// if the array holds rows, and whether it is written.
const AreaResults = 6

package form

import "github.com/kerngen/kerngen/internal/ir"

// Grid is a loop nest ready for a GPU, with one thread for each iteration of
// its outermost loop, or of its outermost two.
type Grid struct {
	// Driver has the inputs of the Site, and returns its outputs. A Stop in it
	// leaves the loop to the CPU. Its one Call takes the inputs of Body, the
	// counts of rows and columns, and ArrayArgs values for each array. The Call
	// yields the iterations done, and then the state.
	Driver *ir.Func
	// Body is the nest, and returns what its outermost loop carries: a thread's
	// state. Its last input, which Driver does not pass, is true in the first thread.
	Body  *ir.Func
	Names []string // of the inputs that Driver passes
	// Merge takes the states of two threads, in either order, and returns their
	// union. It is nil if the loop carries nothing.
	Merge *ir.Func

	Columns *ir.Value   // the second loop of the grid in Body, or nil
	Shared  []*ir.Value // loads of one loop in Columns that a whole row or column of threads repeats
	Guards  []string    // what Driver checks
}

// ArrayArgs is how many values describe an array to a launch: its size in
// bytes, where the part read starts and ends, the same of the part written,
// and whether every byte of that is stored.
const ArrayArgs = 6

// Stops reports whether a thread may find that its iteration is for the CPU: at
// a Stop, or when a loop that the source may not enter runs for too long.
func (g *Grid) Stops() bool {
	return g.Body.Body.Any(func(v *ir.Value) bool {
		speculative := v.Op == ir.OpLoop && v.Body.Speculative
		return v.Op == ir.OpStop || speculative && (v.Limit().Block.Depth > 0 || v.Body.Has(ir.OpBreak))
	})
}

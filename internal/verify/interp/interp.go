// Package interp gives the IR its meaning, by running it: scalar, vector and lowered code
// at any width, and guards. Passes are right if what they make runs as what they were given.
//
// A value is one int64 for each lane, in the canonical form of ir.Kind.Wrap. Whatever the IR
// leaves undefined, such as a lane that a mask leaves out, is filled with junk that differs
// from run to run, so that code which depends on it shows. Whatever the IR forbids is a Trap.
package interp

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// Machine runs functions on one memory.
type Machine struct {
	Memory *Memory
	Junk   uint64 // seeds what is undefined
	Fuel   int    // how many more lanes it may compute

	// Callee is what an OpCall runs, unless Launch is set.
	Callee *ir.Func
	// Launch stands for a device. It takes the arguments of an OpCall, and returns its results.
	Launch func(args []int64) []int64
	// Share, if set, lists the iterations of a Parallel loop that are run, in their order.
	Share func(loop *ir.Value, count int64) []int64
	// Observe, if set, sees each value as it is computed, and can read earlier ones. An error is a Trap.
	Observe func(v *ir.Value, lanesOf func(*ir.Value) []int64) error

	Stopped    bool // a Stop has ended a loop
	Rounded    bool // a float sum or product has not been exact, so its grouping may show
	Unportable bool // the bits of a NaN have been read, or a float converted to an integer that cannot hold it
}

// Trap is something that the IR forbids.
type Trap struct {
	Value  *ir.Value
	Reason string
}

func (t *Trap) Error() string { return fmt.Sprintf("%s %s: %s", t.Value.Type, t.Value.Op, t.Reason) }

func trap(v *ir.Value, format string, args ...any) { panic(&Trap{v, fmt.Sprintf(format, args...)}) }

// Why a run has no results, other than a Trap.
var (
	ErrDeclined  = errors.New("a check outside the loops has failed")
	ErrOutOfFuel = errors.New("the code runs for too long")
)

// Unlimited is a number of iterations that no loop reaches.
const Unlimited = 1 << 62

// Run calls f, and ends its outermost loop after some iterations if that has not ended by itself.
// It returns the first lane of each result.
func (m *Machine) Run(f *ir.Func, inputs []int64, iterations int64) (results []int64, err error) {
	defer func() {
		r := recover()
		if ended, isError := r.(error); isError && (errors.Is(ended, ErrDeclined) || errors.Is(ended, ErrOutOfFuel)) {
			err = ended
		} else if t, isTrap := r.(*Trap); isTrap {
			err = t
		} else if r != nil {
			panic(r)
		}
	}()
	return m.call(f, inputs, iterations), nil
}

// frame is one call of a function.
type frame struct {
	*Machine
	lowered bool
	lanes   [][]int64           // by ID
	spare   []int64             // from which those are cut
	results map[int][][]int64   // of whatever has several, by ID
	spaces  map[*ir.Value]int64 // the addresses of scratch space and tables

	root       *ir.Value // the loop that iterations limits, or nil
	iterations int64
}

func (m *Machine) call(f *ir.Func, inputs []int64, iterations int64) (results []int64) {
	fr := &frame{Machine: m, lowered: f.Lowered, lanes: make([][]int64, f.Size),
		results: map[int][][]int64{}, spaces: map[*ir.Value]int64{}, iterations: iterations}
	if iterations != Unlimited {
		fr.root = f.Root()
	}
	for i, in := range f.Inputs {
		if fill(fr.of(in), inputs[i]); in.Data != nil && (inputs[i] < in.Data[0] || inputs[i] > in.Data[1]) {
			trap(in, "input %d is %d, outside its range %v", i, inputs[i], in.Data)
		}
	}
	fr.block(f.Body)
	for _, v := range f.Body.Last().Args {
		results = append(results, fr.scalar(v))
	}
	return results
}

// of returns the lanes of v. They are overwritten when v is computed again.
func (fr *frame) of(v *ir.Value) []int64 {
	if fr.lanes[v.ID] == nil {
		n := max(v.Type.Lanes, 1)
		if len(fr.spare) < n {
			fr.spare = make([]int64, max(n, len(fr.lanes)))
		}
		fr.lanes[v.ID], fr.spare = fr.spare[:n:n], fr.spare[n:]
	}
	return fr.lanes[v.ID]
}

func (fr *frame) scalar(v *ir.Value) int64 { return fr.of(v)[0] }

func (fr *frame) copies(values []*ir.Value) [][]int64 {
	all := make([][]int64, len(values))
	for i, v := range values {
		all[i] = slices.Clone(fr.of(v))
	}
	return all
}

func fill(lanes []int64, x int64) {
	for i := range lanes {
		lanes[i] = x
	}
}

// junk returns a value that nothing may depend on.
func (m *Machine) junk(k ir.Kind) int64 {
	m.Junk = m.Junk*6364136223846793005 + 1442695040888963407
	if k.IsMask() {
		return -int64(m.Junk >> 63)
	}
	return k.Wrap(int64(m.Junk ^ m.Junk>>32))
}

// compute sets the lanes of a value that is no region and leaves none.
func (fr *frame) compute(v *ir.Value) {
	out := fr.of(v)
	if fr.Fuel -= len(out); fr.Fuel < 0 {
		panic(ErrOutOfFuel)
	}
	switch {
	case v.Op == ir.OpConst:
		fill(out, v.Imm)
	case v.Op == ir.OpVector:
		copy(out, v.Data)
	case v.Op == ir.OpResult:
		copy(out, fr.results[v.Args[0].ID][v.Imm])
	case v.Op == ir.OpBitcast && v.Kind().Size() != v.Args[0].Kind().Size():
		fr.setBytes(v, fr.bytes(v.Args[0]))
	case v.Op.Lanewise() || v.Op == ir.OpMulLow || v.Op == ir.OpMulLowSigned:
		fr.lanewise(v, out)
	case v.Writes():
		fr.store(v)
	case v.Reads():
		fr.load(v, out)
	case !fr.support(v, out):
		fr.crossLane(v, out)
	}
	if fr.Observe != nil {
		if err := fr.Observe(v, fr.of); err != nil {
			trap(v, "%v", err)
		}
	}
}

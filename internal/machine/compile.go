package machine

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// The cycles that it is worth waiting to save a vector register. The first order
// hides the most latency, and the second spills the least.
const (
	eager   = 1.2
	thrifty = 10
)

// Compile selects, schedules and allocates a lowered function.
func Compile(f *ir.Func, t *Target) *Code {
	// The fields of a grouped load or store pass through the last vector registers.
	if f.Body.Find(func(v *ir.Value) bool { return v.Op == ir.OpLoadGroup || v.Op == ir.OpStoreGroup }) != nil {
		fewer := *t
		fewer.Registers[Vector] = t.Registers[Vector][:len(t.Registers[Vector])-t.MostFields]
		t = &fewer
	}
	code := compile(f, t, eager)
	if code.Spills > 0 {
		if other := compile(f, t, thrifty); other.Cycles < code.Cycles {
			return other
		}
	}
	return code
}

func compile(f *ir.Func, t *Target, perRegister float64) *Code {
	f = selectInstructions(f, t)
	folded := foldLoads(f, t)
	schedule(f, t, folded, perRegister)
	a := allocate(f, t, folded)
	if t.FrameRegister != 0 && a.vectorSlots {
		fewer := *t
		isFrame := func(n int) bool { return n == t.FrameRegister }
		fewer.Registers[Integer] = slices.DeleteFunc(slices.Clone(t.Registers[Integer]), isFrame)
		a = allocate(f, &fewer, folded)
		a.code.AlignedFrame = true
	}
	a.code.estimate(f.Body, t)
	return a.code
}

package trial

import (
	"math"

	"github.com/kerngen/kerngen/templates/compare"
)

// A cell is scratch space for one number or bool, in which values are turned into its bits.
type cell struct{ compare.Cell }

func newCell(s compare.Slot) cell {
	return cell{compare.Cell{Kind: s.Kind, Data: make([]byte, s.Size)}}
}

func (c cell) floatBits(x float64) uint64 {
	c.SetFloat(x)
	return c.Bits()
}

// approxULP allows 4 ULP to kerngen and as many to package math.
const approxULP = 8

// angleError bounds what package math loses when it reduces an angle of 2^29 or
// more. The loss is absolute, so near a zero or a pole it is any number of ULP.
const angleError = 0x1p-52

// excuses reports whether the fill allows two numbers to differ as they do.
func (fill Fill) excuses(got, want compare.Cell) bool {
	x, y := got.Value(), want.Value()
	if !got.IsFloat() || fill != Approx && fill != Periodic || math.IsInf(x, 0) || math.IsInf(y, 0) ||
		got.IsNaN() || want.IsNaN() {
		return false
	}
	if slope := 1 + y*y; fill == Periodic && x != y && math.Abs(x-y) <= angleError*slope {
		return true
	}
	return max(got.Bits(), want.Bits())-min(got.Bits(), want.Bits()) <= approxULP
}

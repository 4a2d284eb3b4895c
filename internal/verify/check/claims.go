package check

import (
	"fmt"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// claims holds what the analyses say of values, to compare it with what they turn out to be.
type claims struct {
	ranges *analysis.Ranges
	polys  analysis.Polys
}

func newClaims() claims { return claims{analysis.NewRanges(), analysis.Polys{}} }

// observe checks a scalar that has just been computed.
func (c claims) observe(v *ir.Value, lanesOf func(*ir.Value) []int64) error {
	if !v.Kind().IsInt() || v.Op == ir.OpConst {
		return nil
	}
	x := lanesOf(v)[0]
	if r := c.ranges.Of(v); x < r.Lo || x > r.Hi {
		return fmt.Errorf("it is %d, outside its range %v", x, r)
	}
	var sum int64
	for _, term := range c.polys.Of(v) {
		product := term.Coef
		for _, factor := range term.Factors {
			product *= lanesOf(factor)[0]
		}
		sum += product
	}
	if v.Kind().Wrap(sum) != x {
		return fmt.Errorf("it is %d, but its polynomial is %d", x, v.Kind().Wrap(sum))
	}
	return nil
}

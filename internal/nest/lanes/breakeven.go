package lanes

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/ir"
)

// minLen returns the count from which a call pays for itself. The cost of an
// iteration is a guess at the plain loop's, in operations.
func (g driver) minLen() int {
	root := g.Root()
	// The plain loop would call package math, whose bits differ between machines.
	if g.Roles[root] != ir.Vectorised || g.Options.Reproducible && g.Site.Approximates || g.Site.LooksAhead {
		return 1
	}
	if root.Body.Has(ir.OpLoop) {
		return 2
	}
	cost, least, polys := 1, 4, analysis.Polys{}
	for _, u := range root.Body.Values {
		addresses := u.Kind().IsInt() && u.Op.OneOf(ir.OpAdd, ir.OpMul, ir.OpConvert)
		if u.Op != ir.OpAssume && !depend.IsFact(u) && !addresses {
			cost++
		}
		if u.IsAccess() {
			// Interleaved fields need a whole register of each.
			stride, _, _ := polys.Of(u.Args[1]).Stride(root)
			if step, ok := stride.Const(); ok && ir.Magnitude(step) > int64(u.AccessKind().Size()) {
				least = max(least, 32/u.AccessKind().Size())
			}
		}
	}
	if cost > heavyLoop {
		return least
	}
	most := 8
	// A plain reduction overlaps with the code around it, which a vector's final fold does not.
	hasSetUp := func(c *analysis.Carried) bool { return c.Class != analysis.Reduction }
	if len(root.Body.Params) > 1 && cost <= 6 || slices.ContainsFunc(analysis.Classify(root), hasSetUp) {
		most = 16
	}
	return max(min((callCost+carriedCost*(len(root.Body.Params)-1))/cost, most), least)
}

// What a call costs, and each carried value in it, in operations of the plain loop.
const (
	callCost    = 80
	carriedCost = 40
	heavyLoop   = 32
)

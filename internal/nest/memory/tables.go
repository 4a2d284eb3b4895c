package memory

import (
	"math/bits"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// mostWideEntries is how many entries of more than a byte a slice may be taken to have.
const mostWideEntries = 16

// FindTables takes a slice for a small table if its index has only a few bits, as in key[i&3] or curve[pixel].
// The guard then asks for every entry that those bits can name, and the look-up needs no check and no gather.
func FindTables(f *ir.Func) *ir.Func {
	polys, ranges := analysis.Polys{}, analysis.NewRanges()
	tables, entries := map[*ir.Value]ir.Access{}, map[*ir.Value]int64{}
	asserted := assertedTerms(f)
	for v := range f.Body.All() {
		if v.Op != ir.OpLoad || !v.ReadOnly || v.Reach > 0 || v.Args[0].Op != ir.OpInput || v.Block.Depth == 0 {
			continue
		}
		size, offset := int64(v.Kind().Size()), polys.Of(v.Args[1])
		if int64(v.Element) != size || v.Disp != 0 || analysis.Affine(offset) {
			continue
		}
		for _, check := range ir.Terms(ir.OpAnd, v.Args[2]) {
			if check.Op != ir.OpInRange || check.Block.Depth == 0 || check.Args[1].Block.Depth > 0 {
				continue
			} else if !asserted[check] && !ranges.Source(check.Args[0]).Op.OneOf(ir.OpAnd, ir.OpShr) {
				continue // the branch around it may be what keeps a byte within a shorter table
			}
			origin, fixed := offset.Sub(polys.Of(check.Args[0]).Mul(analysis.Constant(size))).Const()
			if count := entriesOf(ranges.Of(check.Args[0]), size); fixed && origin == 0 && count > 0 {
				table := v.Access
				table.Origin, table.Reach = 0, int32(count*size)
				tables[v], entries[check] = table, count
			}
		}
	}
	if len(tables) == 0 {
		return f
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if table, found := tables[v]; found {
			load := *v
			load.Args, load.Access = r.OfAll(v.Args), table
			return r.Make(load)
		} else if count := entries[v]; count > 0 {
			r.Effect(ir.OpAssume, r.Int(count-1), r.Of(v.Args[1]))
			return r.True()
		}
		return nil
	})
}

// assertedTerms returns the conditions whose failure stops an iteration, whichever way it has branched.
func assertedTerms(f *ir.Func) map[*ir.Value]bool {
	asserted := map[*ir.Value]bool{}
	for v := range f.Body.All() {
		if cond := v.Asserted(); cond != nil {
			for _, term := range ir.Terms(ir.OpAnd, cond) {
				asserted[term] = true
			}
		}
	}
	return asserted
}

// entriesOf returns how many entries of some size an index with a few bits can name, or zero if it has more.
func entriesOf(index analysis.Range, size int64) int64 {
	count := index.Hi + 1
	isSmall := size == 1 && count <= smallTable || count <= mostWideEntries
	if index.Lo != 0 || count < 2 || !isSmall || bits.OnesCount64(uint64(count)) != 1 {
		return 0
	}
	return count
}

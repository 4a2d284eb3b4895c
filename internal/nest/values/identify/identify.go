// Package identify finds a cheaper expression that equals a given one, however that is spelled.
//
// It is a small superoptimiser, which treats an expression as a function of one or two integers. As in
// technology mapping, those are a cut of its graph, and what lies between the cut and the root is a cone.
// From samples of the function it guesses candidates, of the form outer(inner(x, y)). A guess may be
// wrong, so one that is cheaper is used only if one of three proofs shows it to be equal:
//
//   - The table of all values, if there are at most 65,536. It takes any operation, floats included.
//   - Binary decision diagrams of the bits, for sums, comparisons, masks and shifts of any width.
//   - The weight of each bit of one integer, for what only moves and counts bits.
package identify

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// Finder searches one function.
type Finder struct {
	ranges *analysis.Ranges
	users  [][]*ir.Value
	needed []int64 // by ID, how many low bits of a value matter
	cuts   map[*ir.Value][]cut
	tried  map[string]bool // the proofs that count towards maxProofs
	sizes  map[*ir.Value]int
	drafts int
}

// NewFinder returns a Finder for the values of f, given the demanded bits of each.
func NewFinder(f *ir.Func, ranges *analysis.Ranges, needed []int64) *Finder {
	return &Finder{ranges: ranges, users: f.Users(), needed: needed,
		cuts: map[*ir.Value][]cut{}, sizes: map[*ir.Value]int{}, tried: map[string]bool{}}
}

// Cheaper returns an expression that equals v and costs less, or nil. Its own nodes are drafts, which
// no block holds. Its leaves are values of the function, on which v depends.
func (f *Finder) Cheaper(v *ir.Value) *ir.Value {
	type offer struct {
		whole, candidate *cone
		gain             int
	}
	var offers []offer
	for _, leaves := range slices.Backward(f.cutsOf(v)) {
		whole := f.cone(v, leaves)
		if whole == nil || whole.hasFloats() && !whole.isSmall() {
			continue
		}
		saved, operations := f.cost(whole)
		if operations < 2 {
			continue
		}
		for _, candidate := range f.guess(whole) {
			if cost, _ := f.cost(candidate); cost < saved {
				offers = append(offers, offer{whole, candidate, saved - cost})
			}
		}
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return b.gain - a.gain })
	for _, o := range offers {
		if f.prove(o.whole, o.candidate) {
			return o.candidate.root
		}
	}
	return nil
}

// IsDraft reports whether v is a node that Cheaper has made.
func (f *Finder) IsDraft(v *ir.Value) bool { return v.ID >= len(f.users) }

// draft makes a node in the innermost block of its operands.
func (f *Finder) draft(op ir.Op, k ir.Kind, args ...*ir.Value) *ir.Value {
	v := &ir.Value{Op: op, Type: ir.Scalar(k), Args: args, ID: len(f.users) + f.drafts, Block: &ir.Block{}}
	for _, arg := range args {
		if arg.Block.Depth > v.Block.Depth {
			v.Block = arg.Block
		}
	}
	f.drafts++
	return v
}

func (f *Finder) op(op ir.Op, args ...*ir.Value) *ir.Value {
	if op.Compares() {
		return f.draft(op, ir.Bool, args...)
	}
	return f.draft(op, args[len(args)-1].Kind(), args...)
}

func (f *Finder) constant(k ir.Kind, c int64) *ir.Value {
	v := f.draft(ir.OpConst, k)
	v.Imm = k.Wrap(c)
	return v
}

func (f *Finder) opImm(op ir.Op, x *ir.Value, c int64) *ir.Value {
	if op == ir.OpAdd && x.Kind().Wrap(c) == 0 {
		return x
	}
	return f.op(op, x, f.constant(x.Kind(), c))
}

func (f *Finder) convert(k ir.Kind, x *ir.Value) *ir.Value {
	if x.Kind() == k {
		return x
	}
	return f.draft(ir.OpConvert, k, x)
}

// Package values rewrites the arithmetic of a nest into forms that are cheap in lanes.
//
// Narrow computes integers in the fewest bits that their value ranges, found forward, or their
// demanded bits, found backward, allow. NarrowCounters does the same for induction variables, under
// conditions for the guard. ExpandDivisions is strength reduction: a division by an invariant becomes
// a multiplication, and any other a float division. SimplifyCarried gives reductions and scans their
// canonical form, MergeArms factors common operations out of selects, JoinIntervals makes one
// comparison of a range test, and FindIdioms recognises operations such as saturating sums.
// AvoidFloats, Respell and CountBits come first, and bring the spellings of one idea to one form.
//
// Integer results are exact in every bit that is used, and indices keep the polynomial form that the
// guard reads. Floats round differently only through contraction (Contract), NarrowComplex and the
// reassociation of running sums, none of which runs under the option exact.
package values

import (
	"math/bits"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// narrower computes integers in the narrowest lanes that hold their range, or
// the low bits that are used of them. It only ever puts off a widening; it
// never narrows an operand that is already wide, which would cost more.
type narrower struct {
	*opt.Rewriter
	ranges *analysis.Ranges // of the old values and the new
	polys  analysis.Polys
	masks  analysis.MaskSizes
	users  [][]*ir.Value
	limits map[*ir.Value]bool // the parts of those limits that the guard can bound
	needed []int64            // by ID, how many low bits of a value matter
}

// newNarrower finds the demanded bits of each value.
func newNarrower(f *ir.Func) *narrower {
	n := &narrower{ranges: analysis.NewRanges(), polys: analysis.Polys{}, masks: analysis.MaskSizes{}}
	n.users, n.needed, n.limits = f.Users(), make([]int64, f.Size), map[*ir.Value]bool{}
	for _, loop := range f.Body.Loops() {
		if analysis.Bounded(loop.Counter()) {
			n.limits[loop.Limit()] = true
		}
	}
	for _, v := range slices.Backward(slices.Collect(f.Body.All())) {
		for i, arg := range v.Args {
			n.needed[arg.ID] = max(n.needed[arg.ID], n.demand(v, i))
			n.limits[arg] = n.limits[arg] || n.limits[v] && arg.Kind() == ir.I64 && v.Op.Lanewise()
		}
	}
	return n
}

// Narrow computes each integer of the loops in the narrowest lanes that give the bits used of it.
func Narrow(f *ir.Func) *ir.Func {
	n := newNarrower(f)
	n.Rewriter = opt.NewRewriter(f)
	n.Hook = n.rewrite
	return n.Return(n.CopyBlock(f.Body)...)
}

// wraps reports whether the low bits of a result depend on the low bits of argument i alone.
func wraps(v *ir.Value, i int) bool {
	switch v.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpNeg, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAndNot, ir.OpNot:
		return true
	case ir.OpSelect:
		return i > 0
	case ir.OpShl:
		return i == 0
	}
	return false
}

// smallest returns the narrowest kind of at least size bytes that holds a
// range. It prefers a signed one, for which there are more instructions.
func smallest(r analysis.Range, size int, otherwise ir.Kind) ir.Kind {
	for ; size < otherwise.Size(); size *= 2 {
		for _, k := range []ir.Kind{ir.Signed(size), ir.Unsigned(size)} {
			if r.Fits(k) {
				return k
			}
		}
	}
	return otherwise
}

// width returns how many bits of v are computed, at the least.
func (n *narrower) width(v *ir.Value) int64 {
	return min(n.needed[v.ID], smallest(n.ranges.Of(v), 1, v.Kind()).Bits())
}

func (n *narrower) demand(v *ir.Value, i int) int64 {
	if !v.Kind().IsInt() || n.skips(v) {
		return 64
	}
	last := v.Args[len(v.Args)-1]
	switch {
	case v.Op == ir.OpAnd && last.Op == ir.OpConst && last.Imm >= 0:
		return min(n.width(v), int64(bits.Len64(uint64(last.Imm))))
	case wraps(v, i):
		return n.width(v)
	case v.Op == ir.OpConvert && last.Kind().IsInt() && n.needed[v.ID] <= last.Kind().Bits():
		return min(n.needed[v.ID], v.Kind().Bits())
	case v.Op == ir.OpConvert && last.Kind().IsInt():
		return v.Kind().Bits()
	case v.Op == ir.OpShr && i == 0 && last.Op == ir.OpConst:
		return n.needed[v.ID] + last.Imm
	}
	return 64
}

// skips reports whether v is computed once, or is part of an index or a limit, whose form must stay visible.
func (n *narrower) skips(v *ir.Value) bool {
	if v.Block.Depth == 0 || !v.Op.Lanewise() || n.scales(v) || n.limits[v] {
		return true
	}
	return v.Kind().IsInt() && slices.ContainsFunc(n.polys.Of(v).Factors(), (*ir.Value).IsCounter)
}

// scales reports whether v turns an index into an offset in bytes, which an address can do itself.
func (n *narrower) scales(v *ir.Value) bool {
	fixed := len(v.Args) == 2 && v.Args[1].Op == ir.OpConst
	return fixed && (v.Op == ir.OpMul && n.isOffset(v) || v.Op == ir.OpAdd && n.scales(v.Args[0]))
}

// isOffset reports whether v serves only to address memory.
func (n *narrower) isOffset(v *ir.Value) bool {
	return !slices.ContainsFunc(n.users[v.ID], func(u *ir.Value) bool {
		addresses := u.Addresses(slices.Index(u.Args, v))
		return !addresses && (u.Op != ir.OpAdd || u.Args[1].Op != ir.OpConst || !n.isOffset(u))
	})
}

// floor returns the size of the widest operand that cannot be had in any width for free.
func (n *narrower) floor(args []*ir.Value) int {
	size := 0
	for _, arg := range args {
		switch source := n.ranges.Source(arg); {
		case arg.Block.Depth == 0:
		case arg.Kind() == ir.Bool:
			size = max(size, n.masks.Of(arg))
		case source.Op == ir.OpConvert && source.Args[0].Kind() == ir.Bool:
			size = max(size, n.masks.Of(source.Args[0]))
		case !n.polys.Of(arg).All(func(f *ir.Value) bool { return f.IsCounter() || f.Block.Depth == 0 }):
			size = max(size, source.Kind().Size())
		}
	}
	if size == 0 {
		return 4
	}
	return size
}

func (n *narrower) rewrite(v *ir.Value) *ir.Value {
	if n.skips(v) || !v.Args[len(v.Args)-1].Kind().IsInt() {
		return nil
	}
	if v.Op == ir.OpInRange {
		return n.inRange(v)
	}
	args := n.OfAll(v.Args)
	operands, k := n.ranges.Of(v.Args[0]).Union(n.ranges.Of(v.Args[len(args)-1])), args[len(args)-1].Kind()
	size := n.floor(args)
	if slices.ContainsFunc(n.users[v.ID], func(u *ir.Value) bool { return u.Kind().IsFloat() }) {
		size = max(size, 4) // operands widen as they load, which their result cannot
	}
	switch {
	case wraps(v, len(args)-1) || wraps(v, 0):
		if v.Op == ir.OpMul {
			size = max(size, 2) // few machines multiply bytes
		}
		for int64(8*size) < n.width(v) {
			size *= 2
		}
		if size < k.Size() {
			k = smallest(n.ranges.Of(v), size, ir.Unsigned(2*size)).Resized(size)
		}
	case v.Op == ir.OpShr:
		for int64(8*size) < min(n.demand(v, 0), smallest(n.ranges.Of(v.Args[0]), 1, k).Bits()) {
			size *= 2
		}
		if size < k.Size() {
			k = smallest(n.ranges.Of(v.Args[0]), size, ir.Unsigned(2*size)).Resized(size)
		}
	case v.Op == ir.OpConvert && v.Kind().IsFloat():
		if operands.Fits(ir.I32) {
			k = ir.I32
		}
		return n.Convert(v.Kind(), n.Convert(k, args[0]))
	case v.Op == ir.OpAbs:
		k = smallest(operands.Union(n.ranges.Of(v)).Union(analysis.Range{Lo: -1}), size, k)
	case v.Op.OneOf(ir.OpMin, ir.OpMax, ir.OpEq, ir.OpLt):
		k = smallest(operands, size, k)
	case v.Op == ir.OpPopCount && operands.Lo >= 0:
		k = smallest(operands, size, k)
	default:
		return nil
	}
	if v.Op == ir.OpShl || v.Op == ir.OpShr {
		most := v.Op.LongestShift(k)
		args[1] = n.ranges.Source(args[1])
		if n.ranges.Of(v.Args[1]).Hi > most {
			args[1] = n.OpImm(ir.OpMin, args[1], most)
		}
	}
	for i, arg := range args {
		if arg.Kind() != ir.Bool {
			args[i] = n.Convert(k, arg)
		}
	}
	result := n.Op(v.Op, args...)
	width := n.width(v)
	if !n.inexact(v) && width < k.Bits() && v.Op != ir.OpAnd && slices.ContainsFunc(v.Args, n.inexact) {
		// The range fits fewer bits than were computed, and only those are right.
		result = n.Convert(smallest(n.ranges.Of(v), 1, v.Kind()), result)
	}
	return n.Convert(v.Kind(), result)
}

// inexact reports whether the copy of v may be wrong above the bits needed of it.
func (n *narrower) inexact(v *ir.Value) bool {
	return v.Kind().IsInt() && !n.skips(v) && n.needed[v.ID] < smallest(n.ranges.Of(v), 1, v.Kind()).Bits()
}

// inRange narrows the check of an index that came from narrow lanes.
func (n *narrower) inRange(v *ir.Value) *ir.Value {
	index, length := n.Of(v.Args[0]), n.Of(v.Args[1])
	within, lengths := n.ranges.Of(v.Args[0]), n.ranges.Of(v.Args[1])
	if within.Lo >= 0 && within.Hi < lengths.Lo {
		return n.True()
	}
	k := n.ranges.Source(index).Kind()
	if k.Size() == 8 || length.Block.Depth > 0 {
		return nil
	}
	// A negative index, read as unsigned, is past any last index that k can hold.
	last := n.OpImm(ir.OpMin, n.OpImm(ir.OpSub, length, 1), k.Greatest())
	unsigned := ir.Unsigned(k.Size())
	n.Effect(ir.OpAssume, n.Int(0), length)
	return n.Op(ir.OpLe, n.Convert(unsigned, index), n.Convert(unsigned, last))
}

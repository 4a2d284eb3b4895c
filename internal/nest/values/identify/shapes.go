package identify

import (
	"math/bits"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// maxIntervals is the most intervals for which a candidate tests.
const maxIntervals = 4

// graph holds samples of a function of one value.
type graph struct {
	*Finder
	x    *ir.Value
	kind ir.Kind         // of the result
	xs   []int64         // in order
	y    map[int64]int64 // the result for each
}

// line is slope*x + offset, in the kind of the result.
type line struct{ slope, offset int64 }

// shapes returns the expressions that the graph suggests. Most are wrong.
func (g graph) shapes() []*ir.Value {
	first, last := g.xs[0], g.xs[len(g.xs)-1]
	if !slices.ContainsFunc(g.xs, func(x int64) bool { return g.y[x] != g.y[first] }) {
		return []*ir.Value{g.constant(g.kind, g.y[first])}
	} else if g.x.Kind() == ir.Bool {
		return []*ir.Value{g.choose(g.x, line{0, g.y[1]}, line{0, g.y[0]})}
	}
	var all []*ir.Value
	for _, outside := range slices.Concat(g.linesThrough(first), g.linesThrough(last)) {
		all = append(all, g.twoLines(outside)...)
	}
	if g.kind == ir.Bool {
		return all
	}
	k := g.x.Kind()
	unsigned, wide := g.convert(ir.Unsigned(k.Size()), g.x), g.convert(g.kind, g.x)
	all = append(all, g.convert(g.kind, g.op(ir.OpPopCount, unsigned)), g.op(ir.OpMul, wide, wide))
	if k.IsSigned() {
		size := g.op(ir.OpAbs, g.x)
		all = append(all, g.convert(g.kind, size), g.convert(g.kind, g.convert(unsigned.Kind(), size)))
		all = append(all, g.convert(g.kind, g.op(ir.OpNeg, size)))
	}
	if k.Size() > 1 {
		all = append(all, g.convert(g.kind, g.op(ir.OpByteSwap, unsigned)))
	}
	return slices.Concat(all, g.clamps(), g.quotients())
}

func (g graph) linesThrough(x int64) []line {
	if g.kind == ir.Bool {
		return []line{{0, g.y[x]}}
	}
	return []line{{0, g.y[x]}, {1, g.y[x] - x}, {-1, g.y[x] + x}}
}

func (g graph) isOn(l line, x int64) bool { return g.kind.Wrap(l.slope*x+l.offset) == g.y[x] }

// along returns the value of a line at x.
func (g graph) along(l line, x *ir.Value) *ir.Value {
	switch x = g.convert(g.kind, x); l.slope {
	case 0:
		return g.constant(g.kind, l.offset)
	case 1:
		return g.opImm(ir.OpAdd, x, l.offset)
	}
	return g.op(ir.OpSub, g.constant(g.kind, l.offset), x)
}

// twoLines suggests a function that follows one line except on a few intervals, where it follows another.
func (g graph) twoLines(outside line) (all []*ir.Value) {
	var intervals []analysis.Range
	for i, x := range g.xs {
		switch {
		case g.isOn(outside, x):
		case i > 0 && !g.isOn(outside, g.xs[i-1]):
			intervals[len(intervals)-1].Hi = x
		case len(intervals) == maxIntervals:
			return nil
		default:
			intervals = append(intervals, analysis.Range{Lo: x, Hi: x})
		}
	}
	if intervals == nil {
		return []*ir.Value{g.along(outside, g.x)}
	}
	for _, inside := range g.linesThrough(intervals[0].Lo) {
		if slices.ContainsFunc(g.xs, func(x int64) bool { return !g.isOn(inside, x) && !g.isOn(outside, x) }) {
			continue
		}
		cond := g.within(intervals[0])
		for _, r := range intervals[1:] {
			cond = g.op(ir.OpOr, cond, g.within(r))
		}
		all = append(all, g.choose(cond, inside, outside))
	}
	return all
}

// within tests for an interval by one comparison.
func (g graph) within(r analysis.Range) *ir.Value {
	k := g.x.Kind()
	switch {
	case r.Lo == r.Hi:
		return g.opImm(ir.OpEq, g.x, r.Lo)
	case r.Lo == g.xs[0]:
		return g.opImm(ir.OpLt, g.x, r.Hi+1)
	case r.Hi == g.xs[len(g.xs)-1] && k == ir.U8 && r.Lo == 1<<7:
		return g.opImm(ir.OpLt, g.convert(ir.I8, g.x), 0)
	case r.Hi == g.xs[len(g.xs)-1]:
		return g.op(ir.OpLt, g.constant(k, r.Lo-1), g.x)
	}
	// It is moved to the least signed values, since more machines compare those.
	k = ir.Signed(k.Size())
	return g.opImm(ir.OpLt, g.opImm(ir.OpAdd, g.convert(k, g.x), k.Least()-r.Lo), k.Least()+r.Hi-r.Lo+1)
}

func (g graph) choose(cond *ir.Value, yes, no line) *ir.Value {
	switch zero, one := (line{0, 0}), (line{0, 1}); {
	case yes == one && no == zero:
		return g.convert(g.kind, cond)
	case yes == zero && no == one:
		return g.convert(g.kind, g.op(ir.OpNot, cond))
	case yes.slope != 0 && yes.slope == no.slope:
		return g.op(ir.OpAdd, g.along(no, g.x), g.choose(cond, line{0, yes.offset - no.offset}, zero))
	}
	return g.op(ir.OpSelect, cond, g.along(yes, g.x), g.along(no, g.x))
}

// clamps suggests a line that is level at one end or at both.
func (g graph) clamps() (all []*ir.Value) {
	lo, hi, x := 0, len(g.xs)-1, g.x
	for g.y[g.xs[lo+1]] == g.y[g.xs[0]] {
		lo++
	}
	for g.y[g.xs[hi-1]] == g.y[g.xs[len(g.xs)-1]] {
		hi--
	}
	if hi-lo < 2 {
		return nil // a step, which is a comparison
	}
	if lo > 0 {
		x = g.opImm(ir.OpMax, x, g.xs[lo])
	}
	if hi < len(g.xs)-1 {
		x = g.opImm(ir.OpMin, x, g.xs[hi])
	}
	lines := g.linesThrough(g.xs[lo])
	all = append(all, g.along(lines[1], x), g.along(lines[2], x))
	if offset := lines[1].offset; x.Kind().Size() <= 2 {
		all = append(all, g.convert(g.kind, g.opImm(ir.OpAddSat, g.x, offset)))
		all = append(all, g.convert(g.kind, g.opImm(ir.OpSubSat, g.x, -offset)))
	}
	return all
}

// quotients suggests a division by a constant, rounded down, to the nearest or up.
func (g graph) quotients() (all []*ir.Value) {
	first, last := g.xs[0], g.xs[len(g.xs)-1]
	if first < 0 || last >= 1<<16 || g.y[last] <= 0 {
		return nil
	}
	near := last / g.y[last]
	for d := max(near-1, 2); d <= near+1; d++ {
		for _, bias := range slices.Compact([]int64{0, d / 2, d - 1}) {
			if slices.ContainsFunc(g.xs, func(x int64) bool { return (x+bias)/d != g.y[x] }) {
				continue
			}
			sum := g.opImm(ir.OpAdd, g.convert(holder(analysis.Range{Hi: last + bias}), g.x), bias)
			quotient := g.opImm(ir.OpDiv, sum, d)
			if d&(d-1) == 0 {
				quotient = g.opImm(ir.OpShr, sum, int64(bits.TrailingZeros64(uint64(d))))
			}
			all = append(all, g.convert(g.kind, quotient))
		}
	}
	return all
}

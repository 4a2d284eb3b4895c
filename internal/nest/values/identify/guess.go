package identify

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// samples holds points of a cone, and its values at those that have been needed.
type samples struct {
	*cone
	points []point
	wanted []int64
}

// all calls visit with the values of the cone and of another at each point. It reports whether none stopped it.
func (s *samples) all(other *cone, visit func(want, got int64) bool) bool {
	for i, p := range s.points {
		if i == len(s.wanted) {
			want, ok := s.at(p)
			if !ok {
				return false
			}
			s.wanted = append(s.wanted, want)
		}
		if got, ok := other.at(p); !ok || !visit(s.wanted[i], got) {
			return false
		}
	}
	return true
}

// guess returns expressions that agree with a cone on some samples.
func (f *Finder) guess(c *cone) (candidates []*cone) {
	s := &samples{cone: c, points: c.samplePoints()}
	for _, inner := range f.inners(c) {
		// If the cone is a function of the inner value, this is its graph.
		outer := map[int64]int64{}
		if !s.all(f.cone(inner, c.leaves), func(want, at int64) bool {
			old, seen := outer[at]
			outer[at] = want
			return !seen || old == want
		}) {
			continue
		}
		g := graph{Finder: f, x: inner, kind: c.root.Kind(), y: outer, xs: slices.Sorted(maps.Keys(outer))}
		for _, root := range g.shapes() {
			candidate := f.cone(root, c.leaves)
			if s.all(candidate, func(want, got int64) bool { return want == got }) {
				candidates = append(candidates, candidate)
			}
		}
	}
	return candidates
}

// inners returns the simple functions of a cone's leaves through which it may factor.
func (f *Finder) inners(c *cone) (all []*ir.Value) {
	if len(c.leaves) == 1 {
		x := c.leaves[0]
		if c.domain[0] == analysis.Whole(ir.U8) && c.root.Kind() == ir.Bool {
			return []*ir.Value{x, f.opImm(ir.OpOr, x, 'a'-'A')} // either case
		}
		return []*ir.Value{x}
	}
	k := holder(c.domain[0].Union(c.domain[1]))
	if c.leaves[0].Kind() == ir.U64 && c.leaves[1].Kind() == ir.U64 && k == ir.I64 {
		k = ir.U64
	}
	x, y := f.convert(k, c.leaves[0]), f.convert(k, c.leaves[1])
	for _, op := range []ir.Op{ir.OpEq, ir.OpMin, ir.OpMax, ir.OpAdd, ir.OpAnd, ir.OpOr, ir.OpXor} {
		all = append(all, f.op(op, x, y))
	}
	all = append(all, f.op(ir.OpLt, x, y), f.op(ir.OpLt, y, x), f.op(ir.OpSub, x, y), f.op(ir.OpSub, y, x))
	all = append(all, f.convert(ir.Unsigned(k.Size()), f.op(ir.OpAbsDiff, x, y)))
	if k.Size() > 2 {
		return all
	}
	all = append(all, f.op(ir.OpAddSat, x, y), f.op(ir.OpSubSat, x, y), f.op(ir.OpSubSat, y, x))
	if !k.IsSigned() {
		average := f.op(ir.OpAverage, x, y)
		all = append(all, average, f.op(ir.OpSub, average, f.opImm(ir.OpAnd, f.op(ir.OpXor, x, y), 1)))
	}
	x, y = f.convert(ir.I32, x), f.convert(ir.I32, y)
	return append(all, f.op(ir.OpAdd, x, y), f.op(ir.OpMul, x, y), f.op(ir.OpSub, x, y), f.op(ir.OpSub, y, x))
}

// dense is the most values of one leaf that are all sampled.
const dense = 512

// samplePoints starts with those that are likeliest to tell functions apart.
func (c *cone) samplePoints() (points []point) {
	xs, ys := c.domain[0], c.domain[1]
	if len(c.leaves) == 1 {
		for _, piece := range c.pieces() {
			for _, x := range ends(piece) {
				points = append(points, point{x})
			}
		}
		if points == nil || span(xs) < dense {
			for _, x := range append(spread(xs), c.landmarks(xs)...) {
				points = append(points, point{x})
			}
		}
		return points
	}
	rows, columns := spread(xs), spread(ys)
	// Near zero and the ends, many points share a value of each inner function.
	for _, x := range append(ends(xs), around(xs, 0, 3)...) {
		for _, y := range append(ends(ys), around(ys, 0, 3)...) {
			points = append(points, point{x, y})
		}
	}
	// The sides of the domain reach every value of a sum, a difference or an extreme.
	for i, x := range rows {
		points = append(points, point{x, ys.Lo}, point{x, ys.Hi}, point{x, columns[i*7%len(columns)]})
	}
	for _, y := range columns {
		points = append(points, point{xs.Lo, y}, point{xs.Hi, y})
	}
	return points
}

// ends returns the first two and the last two values of a range.
func ends(r analysis.Range) []int64 {
	step := int64(min(span(r), 1))
	return []int64{r.Lo, r.Lo + step, r.Hi - step, r.Hi}
}

// around returns the values of a range that are within one of some centres.
func around(r analysis.Range, centres ...int64) (values []int64) {
	for _, centre := range centres {
		for _, x := range []int64{centre - 1, centre, centre + 1} {
			if r.Lo <= x && x <= r.Hi {
				values = append(values, x)
			}
		}
	}
	return values
}

// landmarks returns the values at which a cone is likeliest to change its course.
func (c *cone) landmarks(r analysis.Range) []int64 {
	centres := []int64{0}
	for _, v := range c.nodes {
		if k := v.Kind(); v.Op == ir.OpConst && k.IsInt() {
			centres = append(centres, v.Imm, -v.Imm)
		} else if v.Op == ir.OpConvert && k.IsInt() {
			centres = append(centres, k.Least(), k.Greatest())
		}
	}
	slices.Sort(centres)
	return around(r, slices.Compact(centres)...)
}

// spread returns values from all over a range in a scrambled order, and all of them if they are few.
func spread(r analysis.Range) (values []int64) {
	const golden = 0x9e3779b97f4a7c15
	if span(r) < dense {
		for i := range int64(span(r)) + 1 {
			values = append(values, r.Lo+i)
		}
		slices.SortFunc(values, func(a, b int64) int { return cmp.Compare(uint64(a)*golden, uint64(b)*golden) })
		return values
	}
	for i := range uint64(32) {
		offset := (i + 1) * golden
		if span(r)+1 != 0 {
			offset %= span(r) + 1
		}
		values = append(values, r.Lo+int64(offset))
	}
	return append(values, ends(r)...)
}

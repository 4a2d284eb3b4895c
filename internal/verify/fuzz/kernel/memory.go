package kernel

import (
	"fmt"

	"github.com/kerngen/kerngen/internal/verify/fuzz/trial"
)

// An access is a request for an element of some parameter.
type access struct {
	typ   *scalar
	fill  trial.Fill
	bound string
	write bool
}

// A subscript is an index with the length that keeps it in range.
type subscript struct {
	index  *node
	length string
	slack  int
}

// parameter returns a parameter like want: an earlier one where that fits, so
// that some kernels have stencils, updates in place and true dependences.
func (g *generator) parameter(want param) *param {
	for _, p := range g.params {
		sharedFill := p.Fill == trial.Size || p.Fill == trial.Stride || p.Fill == trial.Step
		reuse := 55
		if p.Written || want.Written {
			// In a nest, out[i] = out[i] + x[j] would be a sum that may be regrouped.
			reuse = when(g.Depth == 1 || !p.rounds && !want.rounds, 12)
		}
		if p.typ == want.typ && p.Fill == want.Fill && p.Len == want.Len && p.RowLen == want.RowLen &&
			p.Bound == want.Bound && shareable(p.Fill) &&
			!p.cursor && !want.cursor && !want.fixed && (!p.fixed || want.slack == 0) &&
			(sharedFill || g.chance(reuse)) {
			p.slack, p.Written = max(p.slack, want.slack), p.Written || want.Written
			return p
		}
	}
	prefix := "c"
	switch {
	case want.Written:
		prefix = "out"
	case want.Len != "":
		prefix = "x"
	case want.Fill == trial.Size:
		prefix = want.Bound
	case want.Fill == trial.Stride || want.Fill == trial.Step:
		prefix = "step"
	}
	want.Name = g.fresh(prefix)
	g.params = append(g.params, &want)
	return &want
}

// shareable reports whether a second statement may use an argument with this fill.
func shareable(fill trial.Fill) bool {
	return fill != trial.Total && fill != trial.Approx && fill != trial.Periodic
}

func (a access) param(typ, length string, slack int) param {
	return param{Arg: trial.Arg{Fill: a.fill, Len: length, Bound: a.bound, Written: a.write}, typ: typ, slack: slack,
		rounds: a.typ != nil && a.typ.rounds()}
}

// uniform returns a scalar parameter.
func (g *generator) uniform(t *scalar, fill trial.Fill) *node {
	return expression(t, g.parameter(access{fill: fill}.param(t.name, "", 0)).Name)
}

// dimension returns the name of an int parameter that holds a formula's value.
func (g *generator) dimension(fill trial.Fill, formula string) string {
	return g.parameter(access{fill: fill, bound: formula}.param("int", "", 0)).Name
}

func (g *generator) load(t *scalar, fill trial.Fill) *node {
	element := g.element(access{typ: t, fill: fill})
	element.typ = t
	return element
}

// target returns an element to assign to.
func (g *generator) target(t *scalar, fill trial.Fill) *node {
	return g.element(access{typ: t, fill: fill, write: true})
}

func (g *generator) element(a access) *node {
	inner := g.innermost()
	if row := inner.row; row != nil && row.typ == a.typ && row.of.Fill == a.fill && g.chance(50) {
		row.of.Written = row.of.Written || a.write
		return syntax(row.name + "[" + inner.index + "]")
	}
	if inner.advancing {
		return syntax(pick(g, g.window(inner, a, pick(g, 1, 1, 1, 2, 3, 3, 4))...).text)
	}
	if g.textbook {
		return g.indexed(a, "[]"+a.typ.name, g.textbookSubscript(), "")
	}
	plain := a.fill == trial.Any
	return g.choose(
		choice{80, func() *node { return g.indexed(a, "[]"+a.typ.name, g.subscript(a.write), "") }},
		choice{when(plain, 5), func() *node {
			return g.indexed(a, "[]"+g.recordType(a.typ), g.subscript(a.write), pick(g, ".X", ".Y"))
		}},
		choice{when(plain && !a.write && a.typ == byteType, 10), func() *node {
			return g.indexed(a, "string", g.subscript(false), "")
		}},
		choice{when(plain, 3-when(a.write, 2)), func() *node { return g.tableEntry(a) }},
		choice{when(len(g.loops) > 1, 12), func() *node {
			outer, inner := g.twoLoops()
			want := a.param("[][]"+a.typ.name, outer.length, 0)
			want.RowLen = inner.length
			return syntax(fmt.Sprintf("%s[%s][%s]", g.parameter(want).Name, outer.index, inner.index))
		}},
	)
}

func (g *generator) indexed(a access, typ string, s subscript, field string) *node {
	return syntax(g.parameter(a.param(typ, s.length, s.slack)).Name+"[$0]"+field, s.index)
}

func (g *generator) twoLoops() (outer, inner *loop) {
	second := 1 + g.r.IntN(len(g.loops)-1)
	outer, inner = g.loops[g.r.IntN(second)], g.loops[second]
	if g.chance(20) {
		return inner, outer
	}
	return outer, inner
}

// textbookSubscript is the innermost index, or in a nest mostly that of a matrix by rows.
func (g *generator) textbookSubscript() subscript {
	inner := g.innermost()
	if len(g.loops) == 1 || inner.size == "" || g.chance(20) {
		return inner.subscript()
	}
	outer := g.loops[len(g.loops)-2]
	index := syntax(outer.index + "*" + inner.size + "+" + inner.index)
	return subscript{index: index, length: product(outer.length, inner.length)}
}

func (g *generator) subscript(write bool) subscript {
	if len(g.loops) == 1 || g.chance(35-when(write, 20)) {
		return g.flatSubscript(pick(g, g.loops...))
	}
	outer, inner := g.twoLoops()
	if g.chance(15-when(write, 10)) || inner.size == "" {
		return subscript{index: syntax(outer.index + "+" + inner.index), length: outer.length + "+" + inner.length}
	}
	stride, length := inner.size, product(outer.length, inner.length)
	if g.chance(30) {
		padded := inner.length + "+d"
		stride, length = g.dimension(trial.Stride, padded), product(outer.length, padded)
	}
	index, slack := fmt.Sprintf("%s*%s+%s", outer.index, stride, inner.index), 0
	if g.chance(10) {
		index, slack = index+"+1", 1
	}
	return subscript{syntax(index), length, slack}
}

func (g *generator) flatSubscript(l *loop) subscript {
	i, n := l.index, l.length
	switch roll := g.r.IntN(100); {
	case roll < 8:
		offset := pick(g, 1, 1, 2, 3, 9)
		return subscript{syntax(fmt.Sprint(i, "+", offset)), n, offset}
	case roll < 16 && l.first > 0:
		return subscript{syntax(fmt.Sprint(i, "-", 1+g.r.IntN(l.first))), n, 0}
	case 16 <= roll && roll < 22:
		stride := pick(g, 2, 2, 3, 4, 5)
		return subscript{syntax(fmt.Sprint(stride, "*", i, "+", g.r.IntN(stride))), product(fmt.Sprint(stride), n), 0}
	case 22 <= roll && roll < 26 && l.size != "":
		return subscript{syntax(l.size + "-1-" + i), n, 0}
	case roll == 26 || roll == 27:
		return subscript{syntax(i + "+" + g.dimension(trial.Stride, "o")), n + "+o", 0}
	case roll == 28 || roll == 36 || roll == 37:
		stride := pick(g, "d", "u", "u")
		return subscript{syntax(i + "*" + g.dimension(trial.Stride, stride)), product(n, stride) + "+1", 0}
	case roll == 29:
		return g.quotientSubscript(l)
	case roll == 30:
		return subscript{syntax("0"), n, 1}
	case 31 <= roll && roll < 35:
		return g.loadedSubscript(l)
	case roll == 35:
		return g.edgeSubscript(l)
	}
	return l.subscript()
}

// loadedSubscript reads an index from a slice. Some tables are long enough for
// an unsigned index to have its top bit set.
func (g *generator) loadedSubscript(l *loop) subscript {
	t, length := pick(g, int32Type, pick(g, integerTypes...), pick(g, integerTypes...)), l.length+"+1"
	if t.class == unsigned && t.width <= 16 && g.chance(50) {
		length = fmt.Sprint(3 << (t.width - 2))
	}
	indices := access{typ: t, fill: trial.Index, bound: length}
	return subscript{index: g.indexed(indices, "[]"+t.name, l.subscript(), ""), length: length}
}

// encoded returns the bytes at which encoding/binary loads or stores a value of type t.
func (g *generator) encoded(t *scalar, write bool) (order string, bytes *node) {
	l, size := g.innermost(), t.width/8
	stride := pick(g, size, size, size, 1+when(write, size))
	p := g.parameter(access{write: write}.param("[]uint8", product(fmt.Sprint(stride), l.length), max(0, size-stride)))
	start, end := fmt.Sprint(stride, "*", l.index), ""
	if g.chance(30) {
		end = fmt.Sprint(start, "+", size)
	}
	return "binary." + pick(g, "LittleEndian", "BigEndian"), syntax(p.Name + "[" + start + ":" + end + "]")
}

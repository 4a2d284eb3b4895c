package kernel

import (
	"fmt"
	"strings"

	"github.com/kerngen/kerngen/internal/verify/fuzz/trial"
)

// A loop has an index that stays from first to below length.
type loop struct {
	index  string // as an int
	first  int
	length string // a formula of package trial
	size   string // the length in the kernel's own terms, if it has one
	step   int    // if it is constant and above 1
	sparse bool   // it walks a compressed row
	row    *row

	label string
	test  string // starts each iteration of a loop that has no condition
	// advance ends each iteration of a loop that has only a condition.
	advance   *node
	advancing bool // it advances slices, the cursors
	cursors   []cursor

	// before and after go around the loop: they declare and use carried values.
	before, after []*node
	carried       []variable
}

// A row is a subslice that the loop's index can address.
type row struct {
	variable
	of *param
}

func (l *loop) subscript() subscript { return subscript{index: syntax(l.index), length: l.length} }

// spell puts the loop's index for I and its size for N. A loop without a size gets a constant.
func (l *loop) spell(text string) string {
	size := l.size
	if size == "" {
		size = "20"
	}
	return strings.NewReplacer("I", l.index, "N", size).Replace(text)
}

func (g *generator) innermost() *loop { return g.loops[len(g.loops)-1] }

// product multiplies out two formulas.
func product(a, b string) string {
	var terms []string
	for x := range strings.SplitSeq(a, "+") {
		for y := range strings.SplitSeq(b, "+") {
			terms = append(terms, x+"*"+y)
		}
	}
	return strings.Join(terms, "+")
}

// nest returns a loop with depth-1 more inside it.
func (g *generator) nest(depth int) *node {
	leave := g.enter()
	level := len(g.loops)
	l := &loop{index: "ijk"[level : level+1], length: "nmp"[level : level+1], label: g.fresh("loop")}
	header := g.header(l)
	g.loops = append(g.loops, l)
	var body []*node
	switch {
	case depth > 1:
		body = append(g.statements(when(!g.textbook && g.chance(25), 1), 0), g.nest(depth-1))
	case level == 0 && g.chance(25):
		body = append(g.statements(pick(g, 0, 0, 1), 0), g.recurrence())
	case g.textbook:
		body = append(body, g.idiom())
	default:
		body = g.statements(pick(g, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 4), pick(g, 1, 1, 2))
	}
	leave()
	if l.advancing {
		g.finishAdvancing(l, header, block(body...).String())
	}
	header.label = l.label
	header.text += fmt.Sprintf(" {\n%s$%d\n", l.test, len(header.kids))
	header.kids = append(header.kids, block(body...))
	if l.advance != nil {
		header.text += l.advance.text + "\n"
	}
	header.text += "}"
	for _, v := range l.carried {
		l.after = append(l.after, g.consume(v))
	}
	return block(append(append(l.before, header), l.after...)...)
}

// consume makes the final value of an inner loop's variable visible.
func (g *generator) consume(v variable) *node {
	value := expression(v.typ, v.name)
	if v.typ.isInteger() && g.chance(25) {
		return syntax(g.carry(v.typ, g.constant(v.typ))+" += $0", value)
	}
	return syntax("$0 = $1", g.target(v.typ, trial.Any), value)
}

// carry declares a variable that lives across the iterations of the innermost
// loop: a result of the kernel, or a local of the enclosing loop.
func (g *generator) carry(t *scalar, initial *node) string {
	if len(g.loops) > 1 && g.chance(75) {
		l, v := g.innermost(), variable{g.fresh("acc"), t}
		l.before = append(l.before, declaration(v.name, v.name+" := $0", initial))
		l.carried = append(l.carried, v)
		return v.name
	}
	return g.result(t, initial)
}

func (g *generator) result(t *scalar, initial *node) string {
	name := g.fresh("r")
	g.results = append(g.results, variable{name, t})
	g.body.kids = append(g.body.kids, declaration(name, name+" := $0", initial))
	return name
}

// outerVariable declares a variable in front of the nest, and sometimes has it read afterwards.
func (g *generator) outerVariable(t *scalar) string {
	if g.chance(50) {
		return g.result(t, expression(t, "$T(0)"))
	}
	name := g.fresh("t")
	g.body.kids = append(g.body.kids, declaration(name, "var "+name+" "+t.name))
	return name
}

// header returns a loop's for clause, and fills in what the body may rely on.
func (g *generator) header(l *loop) *node {
	inner, pair := len(g.loops) > 0, len(g.loops) == 1 && g.Depth == 2
	return g.choose(
		choice{40 - when(inner, 25), func() *node { return g.rangeHeader(l) }},
		choice{45, func() *node { return g.countedHeader(l) }},
		choice{5, func() *node { return g.narrowHeader(l) }},
		choice{7, func() *node { return g.conditionHeader(l) }},
		choice{when(g.Depth == 1, 6), func() *node { return g.advancingHeader(l) }},
		choice{when(inner, 20), func() *node { return g.rowHeader(l) }},
		choice{when(inner, 20), func() *node {
			l.length = fmt.Sprint(pick(g, 2, 3, 3, 4, 4, 5, 8, 16, 32, 8+g.r.IntN(9), 6+g.r.IntN(28)))
			l.size = l.length
			return syntax(fmt.Sprintf("for %[1]s := 0; %[1]s < %s; %[1]s++", l.index, l.size))
		}},
		choice{when(pair, 10), func() *node { return g.triangularHeader(l) }},
		choice{when(pair, 12+when(g.textbook, 50)), func() *node { return g.sparseHeader(l) }},
		choice{when(inner, 8), func() *node { return g.dataHeader(l) }},
	)
}

func (g *generator) rangeHeader(l *loop) *node {
	v := variable{g.fresh("v"), g.realType()}
	want := access{}.param("[]"+v.typ.name, l.length, 0)
	want.fixed = true
	slice := g.parameter(want).Name
	l.size = "len(" + slice + ")"
	return g.rangeOver(l, v, slice)
}

func (g *generator) rangeOver(l *loop, v variable, slice string) *node {
	g.values = append(g.values, v)
	return &node{text: fmt.Sprintf("for %s, %s := range %s", l.index, v.name, slice), binds: []string{l.index, v.name}}
}

func (g *generator) countedHeader(l *loop) *node {
	l.size = g.dimension(trial.Size, l.length)
	if g.chance(25) {
		return &node{text: "for " + l.index + " := range " + l.size, binds: []string{l.index}}
	}
	l.first = pick(g, 0, 0, 0, 0, 1, 1, 3)
	up, down := "i++", "i--"
	if g.chance(15 + when(g.textbook, 15)) {
		l.step = pick(g, 2, 2, 3, 4, 4, 7)
		up, down = fmt.Sprint("i += ", l.step), fmt.Sprint("i -= ", l.step)
	} else if g.chance(8) {
		step := g.dimension(trial.Step, "u")
		up, down = "i += "+step, "i -= "+step
	}
	clause := "for i := FIRST; " + pick(g, "i < N", "i < N", "i < N", "i <= N-1", "N > i", "i+1 < N") + "; " + up
	if g.chance(20) {
		clause = "for i := N - 1; " + pick(g, "i >= FIRST", "i > FIRST") + "; " + down
	}
	if g.chance(12) {
		l.index, clause = g.outerVariable(intType), strings.Replace(clause, ":=", "=", 1)
	}
	return syntax(strings.NewReplacer("i", l.index, "FIRST", fmt.Sprint(l.first), "N", l.size).Replace(clause))
}

// narrowHeader counts in a type other than int. Truncation can only shorten the
// loop, but for a size of -1, which max keeps from becoming huge.
func (g *generator) narrowHeader(l *loop) *node {
	name, t := l.index, pick(g, integerTypes...)
	l.index, l.size = "int("+name+")", g.dimension(trial.Size, l.length)
	g.values = append(g.values, variable{name, t})
	limit := l.size
	if t.class == unsigned {
		limit = "max(" + limit + ", 0)"
	}
	return syntax(fmt.Sprintf("for %[1]s := %[2]s(0); %[1]s < %[2]s(%[3]s); %[1]s++", name, t.name, limit))
}

func (g *generator) rowHeader(l *loop) *node {
	outer, t := g.innermost(), g.realType()
	l.size, l.row = g.dimension(trial.Size, l.length), &row{variable: variable{g.fresh("row"), t}}
	want := access{}.param("[]"+t.name, product(outer.length, l.length), 0)
	cut := pick(g, "[I*N : (I+1)*N]", "[I*N:][:N]", "[I*N : I*N+N]")
	if g.chance(30) {
		want, cut = access{}.param("[][]"+t.name, outer.length, 0), "[I]"
		want.RowLen = l.length
	}
	l.row.of = g.parameter(want)
	cut = strings.NewReplacer("I", outer.index, "N", l.size).Replace(cut)
	l.before = append(l.before, declaration(l.row.name, l.row.name+" := "+l.row.of.Name+cut))
	return g.rangeOver(l, variable{g.fresh("v"), t}, l.row.name)
}

func (g *generator) triangularHeader(l *loop) *node {
	outer := g.innermost()
	l.length, l.size = outer.length, outer.size
	clause := pick(g, "for j := 0; j < I; j++", "for j := 0; j <= I; j++",
		"for j := I; j < N; j++", "for j := I + 1; j < N; j++",
		"for j := I; j >= 0; j--", "for j := N - 1; j > I; j--")
	return syntax(outer.spell(clause))
}

// sparseHeader walks one row of a compressed sparse matrix.
func (g *generator) sparseHeader(l *loop) *node {
	outer, t := g.innermost(), pick(g, intType, intType, int32Type, int32Type, int64Type, unsignedOfWidth[16])
	l.index, l.length, l.sparse = "int(j)", "2*n+8*m", true
	starts := g.parameter(access{fill: trial.Offsets, bound: l.length}.param("[]"+t.name, outer.length+"+1", 0))
	return syntax(fmt.Sprintf("for j := %[1]s[%[2]s]; j < %[1]s[%[2]s+1]; j++", starts.Name, outer.index))
}

// dataHeader runs for a number of iterations that the outer loop's data decides.
func (g *generator) dataHeader(l *loop) *node {
	l.length, l.size = "8", "8"
	if g.chance(50) {
		return syntax(fmt.Sprintf("for %[1]s := 0; %[1]s < int($0&7); %[1]s++", l.index), g.leaf(g.integerType()))
	}
	// Like Mandelbrot's iteration: step a value until it escapes.
	t := g.realType()
	v, count := variable{g.fresh("z"), t}, variable{g.fresh("steps"), intType}
	l.before = append(l.before, declaration(v.name, v.name+" := $0", g.leaf(t)))
	l.before = append(l.before, declaration(count.name, count.name+" := 0"))
	l.carried = append(l.carried, count)
	g.values = append(g.values, v)
	step := "$T(Z*Z) + $1"
	if t.isInteger() {
		step = pick(g, "Z>>1 + $1&3", "Z*3 + $1")
	}
	clause := "for I := 0; I < 8 && Z < $0; I, C, Z = I+1, C+1, " + step
	return syntax(strings.NewReplacer("I", l.index, "C", count.name, "Z", v.name, "$T", t.name).Replace(clause),
		g.constant(t), g.leaf(t))
}

package kernel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/verify/fuzz/trial"
)

// conditionHeader has a condition alone or none, and leaves the step to the body.
func (g *generator) conditionHeader(l *loop) *node {
	l.size, l.index = g.dimension(trial.Size, l.length), g.fresh("i")
	start, condition, step := "0", pick(g, "I < N", "I < N", "I+1 < N"), pick(g, "I++", "I++", "I++", "I += 2")
	if g.chance(20) {
		start, condition, step = l.size+" - 1", "I >= 0", "I--"
	}
	if len(g.loops) == 0 && g.chance(50) {
		l.index = g.result(intType, syntax(start))
	} else {
		l.before = append(l.before, declaration(l.index, l.index+" := "+start))
	}
	l.advance = syntax(l.spell(step))
	if g.chance(25) {
		l.test = "if !(" + l.spell(condition) + ") {\nbreak\n}\n"
		return syntax("for")
	}
	return syntax("for " + l.spell(condition))
}

// A cursor is a slice that a loop reads at its start and then advances.
type cursor struct {
	*param
	window, stride int
}

// advancingHeader runs while slices are long enough. The body adds to them, so
// finishAdvancing writes the condition.
func (g *generator) advancingHeader(l *loop) *node {
	l.index, l.advance, l.advancing = g.fresh("i"), syntax(""), true
	return syntax("")
}

// window returns the first count elements of a cursor.
func (g *generator) window(l *loop, a access, count int) (elements []*node) {
	at := slices.IndexFunc(l.cursors, func(c cursor) bool {
		alike := c.typ == "[]"+a.typ.name && c.Fill == a.fill && c.window == count
		return alike && shareable(a.fill) && (c.Written || !a.write)
	})
	if at < 0 || g.chance(30) {
		stride := pick(g, count, count, count, count, count+1, 1+when(a.write, count))
		want := a.param("[]"+a.typ.name, product(fmt.Sprint(stride), l.length), g.r.IntN(stride))
		want.cursor = true
		at, l.cursors = len(l.cursors), append(l.cursors, cursor{g.parameter(want), count, stride})
	}
	for i := range count {
		elements = append(elements, expression(a.typ, fmt.Sprintf("%s[%d]", l.cursors[at].Name, i)))
	}
	return elements
}

// finishAdvancing writes the loop's condition and step. The first cursor ends
// the loop; any other may go unchecked, and panic.
func (g *generator) finishAdvancing(l *loop, header *node, body string) {
	if len(l.cursors) == 0 {
		g.window(l, access{typ: byteType}, 1)
	}
	var conditions, steps []string
	for i, c := range l.cursors {
		if need := pick(g, c.window, max(c.window, c.stride), max(c.window, c.stride)); i == 0 || g.chance(85) {
			enough := pick(g, fmt.Sprint(" >= ", need), fmt.Sprint(" > ", need-1))
			conditions = append(conditions, "len("+c.Name+")"+enough)
		}
		steps = append(steps, fmt.Sprintf("%s = %[1]s[%d:]", c.Name, c.stride))
	}
	if mentions(body, l.index) {
		l.before, steps = append(l.before, declaration(l.index, l.index+" := 0")), append(steps, l.index+"++")
	}
	if g.chance(25) {
		l.after = append(l.after, syntax(g.result(intType, syntax("0"))+" = len("+pick(g, l.cursors...).Name+")"))
	}
	header.text, l.advance.text = "for "+strings.Join(conditions, " && "), strings.Join(steps, "\n")
}

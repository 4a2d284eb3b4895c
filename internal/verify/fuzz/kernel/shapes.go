package kernel

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/kerngen/kerngen/internal/verify/fuzz/trial"
)

// A shape is the text of a whole nest that leans on one proof of the guard or of an analysis, which random
// statements would hardly ever do. It computes in integers or under the option exact, so no liberty applies.
//
// In the text, «a|b» is one of a and b, and a word of its family's phrases is any of that word's texts.
// The words of newNames then stand for the same thing throughout. The check of each stage draws at random
// whatever is computed before a loop, a range's limit too, so a relation that matters must be spelt inside.
type shape struct {
	depth int
	text  string
}

// A family is some shapes that aim at one part of the compiler.
type family struct {
	shapes  []shape
	phrases map[string][]string
	spare   int  // elements of each slice past its nominal length
	floats  bool // every product is converted, so that none can be fused
	// reproducible asks for that option, and for floats that are small and whole.
	reproducible bool
}

var (
	capitalWord  = regexp.MustCompile(`\b[A-Z][A-Z_]*\b`)
	alternatives = regexp.MustCompile(`«[^«»]*»`)
	needsInteger = regexp.MustCompile(`[&^%/]|>>|<<|int\d*\(`)
	// No loop relies on such a statement to end, so shrinking may drop it.
	droppable = regexp.MustCompile(`(?m)^((OUT|AUX|MAT|VEC)\[.*\]|R) \S?= .*$`)
)

var families = []family{hazards, triangles, lags, grids, serial, scans, habits, basics, fixedSums}

// shapeOf returns the shape of every second kernel. The shapes take turns, so that a short run has them all.
func shapeOf(number int) (_ family, _ shape, isShape bool) {
	if number%2 == 0 {
		return family{}, shape{}, false
	}
	var owners []family
	var shapes []shape
	for _, f := range families {
		for _, s := range f.shapes {
			owners, shapes = append(owners, f), append(shapes, s)
		}
	}
	const prime = 1009 // which mixes the families
	turn := number / 2 * prime % len(shapes)
	return owners[turn], shapes[turn], true
}

func (g *generator) spellShape(f family, s shape) *node {
	text, t := g.expand(s.text, f.phrases), g.integerType()
	if f.floats && !needsInteger.MatchString(text) && g.mayRound() {
		t = g.floatType()
	}
	read := access{typ: t}
	if f.reproducible {
		g.options, t = []string{"reproducible"}, g.floatType()
		read = access{typ: t, fill: trial.Small}
	}
	makers, names := g.newNames(read, f.spare), map[string]string{}
	spell := func(text string) string {
		return capitalWord.ReplaceAllStringFunc(text, func(word string) string {
			if names[word] == "" {
				names[word] = makers[word]()
			}
			return names[word]
		})
	}
	nest := &node{}
	nest.text = spell(droppable.ReplaceAllStringFunc(text, func(statement string) string {
		if len(nest.kids) == maxKids {
			return statement
		}
		nest.kids = append(nest.kids, block(syntax(spell(statement))))
		return fmt.Sprint("$", len(nest.kids)-1)
	}))
	return nest
}

// expand settles the phrases and alternatives of a text.
func (g *generator) expand(text string, phrases map[string][]string) string {
	for before := ""; text != before; {
		before = text
		text = capitalWord.ReplaceAllStringFunc(text, func(word string) string {
			if texts := phrases[word]; texts != nil {
				return pick(g, texts...)
			}
			return word
		})
		text = alternatives.ReplaceAllStringFunc(text, func(list string) string {
			return pick(g, strings.Split(strings.Trim(list, "«»"), "|")...)
		})
	}
	return text
}

// newNames returns, for each word of a shape that reads such elements, what declares and spells it.
func (g *generator) newNames(read access, spare int) map[string]func() string {
	t := read.typ
	slice := func(a access, element, length string) func() string {
		return func() string { return g.separate(a.param("[]"+element, length, spare)) }
	}
	dimension := func(fill trial.Fill, formula string) func() string {
		return func() string { return g.dimension(fill, formula) }
	}
	between := func(least, most int) func() string {
		return func() string { return fmt.Sprint(least + g.r.IntN(most-least+1)) }
	}
	written := access{typ: t, write: true}
	scalar := func() string { return g.separate(access{}.param(t.name, "", 0)) }
	side := dimension(trial.Size, "q")
	pitch, area := side, "q*q"
	switch roll := g.r.IntN(10); {
	case roll < 3:
		pitch, area = dimension(trial.Stride, "q+d"), "q*q+q*d"
	case roll == 3: // the rows overlap by one element
		pitch = func() string { return "(" + side() + " - 1)" }
	}
	return map[string]func() string{
		"T": func() string { return t.name },
		"R": func() string { return g.result(t, expression(t, "$T(0)")) },
		"A": scalar, "B": scalar,

		// Slices of length N.
		"N":   dimension(trial.Size, "n"),
		"OUT": slice(written, t.name, "n"), "AUX": slice(written, t.name, "n"),
		"X": slice(read, t.name, "n"), "Y": slice(read, t.name, "n"),
		"BYTES":   slice(access{}, "uint8", "n"),
		"WORDS":   slice(access{}, "uint32", "n"),
		"LONGS":   slice(access{}, "uint64", "n"),
		"UNITS":   slice(access{typ: t, fill: trial.Factor}, t.name, "n"),
		"QUADS":   slice(read, "[4]"+t.name, "n"),
		"RARE":    slice(access{fill: trial.Rare}, "uint8", "n"),
		"INDICES": slice(access{fill: trial.Index, bound: "n"}, "int32", "n"),
		"COUNTS":  slice(access{fill: trial.Index, bound: "9"}, "int32", "n"),
		"ROWS": func() string {
			rows := read.param("[][]"+t.name, "n", 0)
			rows.RowLen = "o+1"
			return g.separate(rows)
		},

		// Square matrices of side Q whose rows are P apart, and slices of length Q.
		"Q": side, "P": pitch,
		"MAT": slice(written, t.name, area), "SRC": slice(read, t.name, area),
		"TWIN": slice(written, t.name, area),
		"VEC":  slice(written, t.name, "q"), "W": slice(read, t.name, "q"),

		"S":      dimension(trial.Stride, "o"), // any int
		"K":      func() string { return g.separate(access{fill: trial.Index, bound: "n"}.param("int", "", 0)) },
		"STRIDE": dimension(trial.Stride, "u"), // often 1
		"STEP":   dimension(trial.Step, "u"),
		"C":      between(17, 40), "LAG": between(1, 9), "NEAR": between(0, 4),
		// A function that checks a window of a slice, in a loop.
		"FITS": func() string {
			name := g.fresh(ownName + "_fits")
			const text = "func %s(s []%s, at, width int) bool {\nfor j := range width {\n_ = s[at+j]\n}\nreturn true\n}"
			g.declareOnce(name, fmt.Sprintf(text, name, t.name))
			return name
		},
		// This wraps as soon as it is scaled or negated.
		"HUGE": func() string { return pick(g, "(-1 << 63)", "(1 << 62)", "(-1 << 62)", "(1 << 61)", "(1<<63 - 1)") },
	}
}

// separate adds a parameter that nothing else uses, and returns its name.
func (g *generator) separate(want param) string {
	want.cursor = true
	return g.parameter(want).Name
}

package kernel

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

type variable struct {
	name string
	typ  *scalar
}

// A scope is what the statement being generated can refer to.
type scope struct {
	loops  []*loop // outermost first; none inside a helper
	values []variable
	// inHelper limits expressions to the values, which are the helper's parameters.
	inHelper bool
}

type generator struct {
	*Kernel
	scope
	r       *rand.Rand
	palette []*scalar
	exact   bool
	// textbook asks for one idiom with the plainest indices, since any other
	// statement or index may keep an optimisation from applying.
	textbook bool
	names    int
}

// New returns the kernel with the given number in the sequence of a seed.
func New(seed uint64, number int) *Kernel {
	r := rand.New(rand.NewPCG(seed, uint64(number)))
	g := &generator{r: r, Kernel: &Kernel{Number: number, InputSeed: r.Uint64(), body: block(), helpers: block()}}
	g.namedResults = g.chance(50)
	g.Depth = pick(g, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3)
	if g.textbook = g.chance(40); g.textbook {
		g.Depth = pick(g, 1, 1, 2)
	}
	f, s, isShape := shapeOf(number)
	if isShape {
		g.Depth = s.depth
	}
	g.chooseOptions()
	g.newPalette()
	if isShape {
		nest := g.spellShape(f, s) // which first declares its result
		g.body.kids = append(g.body.kids, nest)
		return g.Kernel
	}
	loops := []*node{g.nest(g.Depth)}
	if g.chance(6) {
		loops = append(loops, g.nest(1))
	}
	g.body.kids = append(g.body.kids, loops...)
	return g.Kernel
}

func (g *generator) chooseOptions() {
	g.exact = g.chance(15)
	add := func(wanted bool, option string) {
		if wanted {
			g.options = append(g.options, option)
		}
	}
	// These three ask for vectors. Without them the cost model may choose scalar code, or none.
	add(g.chance(40), fmt.Sprint("chains=", 1+g.r.IntN(pick(g, 4, 16))))
	add(g.Depth > 1 && g.chance(40), fmt.Sprint("rows=", 1+g.r.IntN(8)))
	add(g.chance(35), "align="+pick(g, "unaligned", "peel", "peel", "aligned"))
	add(g.chance(8), "exclusive")
	add(g.exact, "exact")
	add(!g.exact && g.chance(10), "reproducible")
}

func (g *generator) chance(percent int) bool { return g.r.IntN(100) < percent }

func pick[T any](g *generator, from ...T) T { return from[g.r.IntN(len(from))] }

// A choice is one way to make a node. A weight of zero rules it out.
type choice struct {
	weight int
	build  func() *node
}

func (g *generator) choose(choices ...choice) *node {
	total := 0
	for _, c := range choices {
		total += c.weight
	}
	at := g.r.IntN(total)
	for _, c := range choices {
		if at -= c.weight; at < 0 {
			return c.build()
		}
	}
	panic("unreachable")
}

// when returns weight, or zero unless the condition holds.
func when(condition bool, weight int) int {
	if condition {
		return weight
	}
	return 0
}

func (g *generator) fresh(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// declareOnce adds a package-level declaration, which may use only earlier ones.
func (g *generator) declareOnce(name, text string, kids ...*node) {
	if !slices.ContainsFunc(g.helpers.kids, func(d *node) bool { return d.declares == name }) {
		g.helpers.kids = append(g.helpers.kids, declaration(name, text, kids...))
	}
}

// enter opens a scope and returns the function that closes it.
func (g *generator) enter() (leave func()) {
	outer := g.scope
	g.loops, g.values = slices.Clip(g.loops), slices.Clip(g.values)
	return func() { g.scope = outer }
}

// mayRound reports whether a float reduction may take any values. Once it has
// said so, the kernel depends on the option exact.
func (g *generator) mayRound() bool {
	g.needsExact = g.exact
	return g.exact
}

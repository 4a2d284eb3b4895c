package kernel

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/kerngen/kerngen/internal/verify/fuzz/trial"
)

func (g *generator) tableSize() int {
	return pick(g, 4, 8, 16, 16, 16, 17, 32, 32, 48, 64, 64, 100, 128, 255, 256, 256, 256)
}

// tableIndex computes an index below size, or loads one that has to be checked.
func (g *generator) tableIndex(size int) *node {
	t := pick(g, byteType, byteType, g.integerType())
	switch powerOfTwo := size&(size-1) == 0; {
	case !g.inHelper && g.chance(15):
		return g.indexed(access{fill: trial.Index, bound: fmt.Sprint(size)}, "[]"+t.name, g.innermost().subscript(), "")
	case size == 256:
		return syntax("$0", convert(byteType, g.leaf(t)))
	case !powerOfTwo:
		return syntax(fmt.Sprintf(pick(g, "$0%%%d", "min($0, %d-1)"), size), convert(byteType, g.leaf(t)))
	case g.chance(40):
		return syntax(fmt.Sprint("$0>>", 8-bits.Len(uint(size-1))), convert(byteType, g.leaf(t)))
	}
	return syntax(fmt.Sprint("$0&", size-1), g.leaf(t))
}

// tableEntry indexes an array, a pointer to one, a short slice or a string.
func (g *generator) tableEntry(a access) *node {
	size := g.tableSize()
	index, array := g.tableIndex(size), fmt.Sprintf("[%d]%s", size, a.typ.name)
	switch {
	case g.chance(40):
		slice := "[]" + a.typ.name
		if a.typ == byteType && !a.write && g.chance(25) {
			slice = "string"
		}
		return g.indexed(a, slice, subscript{index: index, length: fmt.Sprint(size)}, "")
	case a.write || g.chance(70):
		array = "*" + array
	}
	return g.indexed(a, array, subscript{index: index}, "")
}

// lookup reads a byte from a constant, a package-level array or a parameter.
func (g *generator) lookup() *node {
	if !g.inHelper && g.chance(45) {
		return expression(byteType, "$0", g.tableEntry(access{typ: byteType}))
	}
	name, size, limit := g.fresh(ownName+"_table"), g.tableSize(), pick(g, 2, 128, 256, 256)
	start, entry, end := "const "+name+` = "`, `\%03o`, `"`
	if g.chance(40) {
		start, entry, end = "var "+name+" = [...]uint8{", "%d,", "}"
	}
	var entries strings.Builder
	for range size {
		fmt.Fprintf(&entries, entry, g.r.IntN(limit))
	}
	g.declareOnce(name, start+entries.String()+end)
	return expression(byteType, name+"[$0]", g.tableIndex(size))
}

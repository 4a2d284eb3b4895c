package identify

import (
	"fmt"
	"strings"
	"sync"
)

// maxProofs is how many different proofs are tried for one function.
const maxProofs = 32

// proved remembers the outcomes of prove, since a loop is compiled in several ways.
var proved sync.Map

// prove reports whether two cones are surely equal.
func (f *Finder) prove(a, b *cone) bool {
	key := a.key() + b.key()
	if !f.tried[key] && len(f.tried) == maxProofs {
		return false
	}
	f.tried[key] = true
	same, known := proved.Load(key)
	if !known {
		same = equal(a, b)
		proved.Store(key, same)
	}
	return same.(bool)
}

// equal tries the quickest proof first.
func equal(a, b *cone) bool {
	if sameWeights(a, b) {
		return true
	}
	if same, decided := compareCircuits(a, b); decided {
		return same
	}
	return a.isSmall() && sameTable(a, b)
}

// sameTable compares two cones at every point of their domain.
func sameTable(a, b *cone) bool {
	xs, ys := a.domain[0], a.domain[1]
	for i := range int64(span(xs)) + 1 {
		for j := range int64(span(ys)) + 1 {
			p := point{xs.Lo + i, ys.Lo + j}
			want, defined := a.at(p)
			if got, ok := b.at(p); !defined || !ok || got != want {
				return false
			}
		}
	}
	return true
}

// key returns a text that only cones with the same table share.
func (c *cone) key() string {
	var text strings.Builder
	fmt.Fprintln(&text, c.domain, c.top)
	for i, v := range c.nodes {
		if i < len(c.leaves) {
			fmt.Fprintln(&text, v.Kind())
		} else {
			fmt.Fprintln(&text, v.Kind(), v.Op, v.Imm, c.args[i])
		}
	}
	return text.String()
}

package identify

import (
	"fmt"
	"strings"
	"sync"
)

// compared remembers the outcomes of sameTable, since a loop is compiled in several ways.
var compared sync.Map

// sameTable compares two cones at every point of a small domain.
func (f *Finder) sameTable(a, b *cone) bool {
	if !a.isSmall() {
		return false
	}
	key := a.key() + b.key()
	if !f.tables[key] && len(f.tables) == maxTables {
		return false
	}
	f.tables[key] = true
	same, known := compared.Load(key)
	if !known {
		same = agreeEverywhere(a, b)
		compared.Store(key, same)
	}
	return same.(bool)
}

func agreeEverywhere(a, b *cone) bool {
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

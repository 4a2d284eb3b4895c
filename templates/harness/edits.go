package harness

import "slices"

// kerngenEdit changes cell i of a part, which has the given place among those that are edited.
type kerngenEdit func(p *kerngenPart, place, i int)

// editable returns the names of the parts in typical arguments that the source may read, and that keep accepts.
func (c *kerngenChecker) editable(keep func(p *kerngenPart) bool) (names []string) {
	_, parts := c.edited(0)
	for i, p := range parts {
		if p.cells() > 0 && !slices.Contains(c.outputs, p.name) && keep(&parts[i]) {
			names = append(names, p.name)
		}
	}
	return names
}

func (p *kerngenPart) hasFloat() bool {
	return slices.ContainsFunc(p.layout.Slots, func(s kerngenSlot) bool { return kerngenCell{Kind: s.Kind}.IsFloat() })
}

// isMany reports whether a part is a buffer or an array, as opposed to a scalar.
func (p *kerngenPart) isMany() bool { return p.isBuffer() || p.cells() > 1 }

// withEdit returns a trial in which edit has visited every cell of the named parts.
func (c *kerngenChecker) withEdit(what string, s kerngenSample, names []string, edit kerngenEdit) kerngenTrial {
	trial := c.trial(0, s)
	trial.what, trial.risky = what, true
	parts := kerngenParts(c.oracle.params, trial.args)
	for j := range parts {
		if place := slices.Index(names, parts[j].name); place >= 0 {
			for i := range parts[j].cells() {
				edit(&parts[j], place, i)
			}
		}
	}
	return trial
}

// shortSize is the least at which the vector code of most kernels runs in full.
func (t kerngenTraits) shortSize() int {
	if t.depth > 1 {
		return 19
	}
	return 83
}

// kerngenGroups returns all names together, and then some by themselves.
func kerngenGroups(names []string, singles int) [][]string {
	groups := [][]string{names}
	for i := 0; len(names) > 1 && i < len(kerngenSpread(names, singles)); i++ {
		groups = append(groups, kerngenSpread(names, singles)[i:i+1])
	}
	return groups
}

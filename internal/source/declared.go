package source

import "slices"

// DeclaredNames returns the package-level names of every hand-written file,
// tests and other builds included, in order.
func (p *Package) DeclaredNames() []string {
	var names []string
	for _, f := range slices.Concat(p.Files, p.Others) {
		for _, name := range f.topLevelNames() {
			names = append(names, name.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

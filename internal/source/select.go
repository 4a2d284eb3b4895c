package source

import (
	"go/ast"
	"slices"
)

// IsNamed reports whether name is the kernel's source name or its generated name.
func (k *Kernel) IsNamed(name string) bool { return name == k.Name || name == k.Decl.Name.Name }

// Select drops every kernel but those named and those whose generated functions they call.
// Under Config.Update, naming one kernel of a package also keeps those that have output.
func (p *Package) Select(names []string) {
	isNamed := func(k *Kernel) bool { return slices.ContainsFunc(names, k.IsNamed) }
	updates := slices.ContainsFunc(p.Kernels, isNamed)
	named := slices.DeleteFunc(slices.Clone(p.Kernels), func(k *Kernel) bool {
		_, hasOutput := p.earlier[k.Name]
		return !isNamed(k) && (!updates || !hasOutput)
	})
	needed := p.NeedsToRun(named)
	p.Kernels = slices.DeleteFunc(p.Kernels, func(k *Kernel) bool {
		calls := func(d *Decl) bool { return p.callsGenerated(d, k) }
		return !slices.Contains(named, k) && !slices.ContainsFunc(needed, calls)
	})
}

func (p *Package) callsGenerated(d *Decl, k *Kernel) bool {
	for n := range ast.Preorder(d.Node) {
		if id, ok := n.(*ast.Ident); ok && p.Info.Uses[id] == k.Generated {
			return true
		}
	}
	return false
}

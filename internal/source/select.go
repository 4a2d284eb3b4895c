package source

import (
	"go/ast"
	"slices"
)

// IsNamed reports whether name is the kernel's source name or its generated name.
func (k *Kernel) IsNamed(name string) bool { return name == k.Name || name == k.Decl.Name.Name }

// Select drops every kernel but those named and those whose generated functions they call.
func (p *Package) Select(names []string) {
	named := slices.DeleteFunc(slices.Clone(p.Kernels), func(k *Kernel) bool { return !slices.ContainsFunc(names, k.IsNamed) })
	needed := p.NeedsToRun(named)
	p.Kernels = slices.DeleteFunc(p.Kernels, func(k *Kernel) bool {
		return !slices.Contains(named, k) && !slices.ContainsFunc(needed, func(d *Decl) bool { return p.callsGenerated(d, k) })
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

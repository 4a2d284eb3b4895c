package source

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/generated"
)

// PlatformConstant returns a mention under n of a constant whose value depends
// on GOOS or GOARCH, or nil. Generated code must not have such a value built in.
func (p *Package) PlatformConstant(n ast.Node) *ast.Ident {
	for n := range ast.Preorder(n) {
		if id, ok := n.(*ast.Ident); ok {
			c, ok := p.Info.Uses[id].(*types.Const)
			if ok && (p.platformConstants[c] || p.isForeignPlatformConstant(c)) {
				return id
			}
		}
	}
	return nil
}

// isForeignPlatformConstant goes by package and file name, since imports are loaded without their source.
func (p *Package) isForeignPlatformConstant(c *types.Const) bool {
	if c.Pkg() == nil || c.Pkg() == p.Types {
		return false
	}
	return slices.Contains([]string{"runtime", "os", "syscall", "path/filepath"}, c.Pkg().Path()) ||
		strings.HasPrefix(c.Pkg().Path(), sysModule+"/") ||
		len(generated.ImpliedTags(filepath.Base(p.Fset.Position(c.Pos()).Filename))) > 0
}

// findPlatformConstants notes the package's constants, local ones too, that derive from such a constant.
func (p *Package) findPlatformConstants() {
	var constants []*Decl
	for _, f := range p.Files {
		for n := range ast.Preorder(f.Syntax) {
			if decl, ok := n.(*ast.GenDecl); ok && decl.Tok == token.CONST {
				constants = append(constants, f.split(decl)...)
			}
		}
	}
	p.platformConstants = map[types.Object]bool{}
	for before := -1; before != len(p.platformConstants); {
		before = len(p.platformConstants)
		for _, d := range constants {
			if p.PlatformConstant(d.Node) != nil {
				for _, name := range d.names() {
					p.platformConstants[p.Info.Defs[name]] = true
				}
			}
		}
	}
}

package source

import (
	"crypto/sha256"
	"fmt"
	"go/scanner"
	"go/token"
	"slices"
)

// Hash sums the tokens of a kernel and of all that it uses in its package, so
// that neither comments, layout nor a new release of kerngen make its tuning
// stale. Stored files depend on this definition.
func (p *Package) Hash(k *Kernel) string {
	var decls []string
	for _, d := range p.Needs([]*Kernel{k}) {
		offset := p.Fset.File(d.Node.Pos()).Offset
		text := d.File.Src[offset(d.Node.Pos()):offset(d.Node.End())]
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
		var tokens []byte
		for _, tok, literal := s.Scan(); tok != token.EOF; _, tok, literal = s.Scan() {
			if tok != token.SEMICOLON && tok != token.COMMA {
				tokens = fmt.Appendln(tokens, tok, literal)
			}
		}
		decls = append(decls, string(tokens))
	}
	slices.Sort(decls)
	sum := sha256.Sum256(fmt.Append(nil, decls, k.Options.Exact, k.Options.Reproducible))
	return fmt.Sprintf("%x", sum[:8])
}

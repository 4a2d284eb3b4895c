package values

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// NarrowExtremes finds the least or greatest of narrow integers in their own
// lanes, and compares it with the wide variable once, after the loop.
func NarrowExtremes(f *ir.Func) *ir.Func {
	ranges, users, root := analysis.NewRanges(), f.Users(), f.Root()
	terms := map[*ir.Value]*ir.Value{}
	for _, p := range root.Body.Params[1:] {
		next := p.Next()
		private := len(users[p.ID]) == 1 && users[p.ID][0] == next && len(users[next.ID]) == 1
		if private && next.Op.OneOf(ir.OpMin, ir.OpMax) && p.Kind().IsInt() {
			term := ranges.Source(next.Args[1-slices.Index(next.Args, p)])
			if term.Kind().Size() < p.Kind().Size() && analysis.Whole(term.Kind()).Fits(p.Kind()) {
				terms[p] = term
			}
		}
	}
	if len(terms) == 0 || root.Body.Has(ir.OpLoop) {
		return f
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v != root {
			if i := slices.IndexFunc(v.Args, func(p *ir.Value) bool { return terms[p] != nil }); i >= 0 {
				return r.Op(v.Op, r.Of(v.Args[i]), r.Of(terms[v.Args[i]]))
			}
			return nil
		}
		inits := r.OfAll(root.Args[1:])
		for i, p := range root.Body.Params {
			if term := terms[p]; term != nil {
				inits[i] = r.Const(term.Type, ir.Identity(p.Next().Op, term.Kind()))
			}
		}
		r.OpenLike(root, r.Of(root.Limit()), inits)
		results := r.Close(r.CopyBlock(root.Body)...)
		for i, p := range root.Body.Params {
			if terms[p] != nil {
				both := r.Op(p.Next().Op, r.Of(p.Init()), r.Convert(p.Kind(), results[i]))
				results[i] = r.Op(ir.OpSelect, r.Op(ir.OpEq, results[0], inits[0]), r.Of(p.Init()), both)
			}
		}
		return r.SetResults(root, results)
	})
}

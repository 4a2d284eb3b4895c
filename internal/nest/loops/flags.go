package loops

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

const untilSettled = "the plain loop runs until a flag or an index has its lasting value"

// SettleFlags settles what other carried values ask about whether the loop has
// got going: a flag that changes once, or an index that is negative until it is set.
func SettleFlags(f *ir.Func) *ir.Func {
	polys, root := analysis.Polys{}, f.Root()
	if !analysis.HasClass(analysis.Classify(root), analysis.Serial) {
		return f
	}
	// lasts reports whether a flag keeps a value once it has it.
	lasts := func(flag *ir.Value, value int64) bool {
		r := opt.NewRewriter(f)
		r.CopyPrelude(f)
		with := map[*ir.Value]*ir.Value{}
		for _, v := range slices.Concat(root.Body.Params, root.Body.Values) {
			if !v.Op.Lanewise() && v.Kind() != ir.Void {
				with[v] = r.Input(v.Type)
			}
		}
		with[flag] = r.Const(flag.Type, value)
		return r.Substitute(flag.Next(), root, with).Is(value)
	}
	settled, positions := map[*ir.Value]int64{}, map[*ir.Value]*ir.Value{}
	for _, p := range root.Body.Params[1:] {
		depends := analysis.Dependents(root, p)
		feeds := func(other *ir.Value) bool { return other != p && depends[other.Next()] }
		read := slices.ContainsFunc(root.Body.Params, feeds)
		for value := range int64(2) {
			if p.Kind() == ir.Bool && read && lasts(p, value) {
				settled[p] = value
			}
		}
		if next := p.Next(); p.Kind() == ir.I64 && next.Op == ir.OpSelect && slices.Contains(next.Args[1:], p) {
			if taken := next.Args[3-slices.Index(next.Args, p)]; analysis.Affine(polys.Of(taken)) {
				positions[p] = taken
			}
		}
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v == root {
			at := closedForms{}
			for _, p := range root.Body.Params {
				if value, ok := settled[p]; ok {
					at[p] = func(*ir.Value) *ir.Value { return r.Const(p.Type, value) }
					r.Note(untilSettled)
					r.Effect(ir.OpStop, r.Op(ir.OpXor, r.Of(p.Init()), at[p](nil)))
				}
			}
			return replaceParams(r, root, at)
		}
		if !v.Op.OneOf(ir.OpLt, ir.OpEq) || positions[v.Args[0]] == nil {
			return nil
		}
		// Only a negative position may satisfy the comparison.
		if c, fixed := v.Args[1].Const(); !fixed || c > 0 || v.Op == ir.OpEq && c == 0 {
			return nil
		}
		r.Note(untilSettled)
		r.AssumeNonNegative(r.Of(v.Args[0].Init()))
		r.AssumeNonNegative(polys.Of(positions[v.Args[0]]).Build(r, r.Of))
		return r.False()
	})
}

package values

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest/values/identify"
	"github.com/kerngen/kerngen/internal/opt"
)

// maxRounds bounds the searches in a row. A replacement can expose another, by leaving a shared value to one user.
const maxRounds = 3

// Respell gives integer expressions their cheapest known form. Package identify finds that from their
// values, which no list of rules could do for every spelling. opt.Spellings has what is too wide for it.
func Respell(f *ir.Func) *ir.Func {
	f = identifyAll(f)
	if made := applyRules(f, opt.Spellings, newNarrower(f).plainData(f)); made != f {
		return identifyAll(made)
	}
	return f
}

// plainData returns whether a value is free to change its form. Indices and carried values are recognised by theirs.
func (n *narrower) plainData(f *ir.Func) func(*ir.Value) bool {
	isCarried, indices := computedFrom(f, func(v *ir.Value) bool { return v.Op == ir.OpParam }), indexParts(f)
	return func(v *ir.Value) bool { return !isCarried(v) && !indices[v.ID] && !n.skips(v) }
}

func identifyAll(f *ir.Func) *ir.Func {
	for range maxRounds {
		n := newNarrower(f)
		finder, isData := identify.NewFinder(f, n.ranges, n.needed), n.plainData(f)
		// Users come first, so that the largest expression is found and its parts are never searched.
		found, live := map[*ir.Value]*ir.Value{}, map[*ir.Value]bool{}
		var use func(v *ir.Value)
		use = func(v *ir.Value) {
			if live[v] = true; finder.IsDraft(v) {
				for _, arg := range v.Args {
					use(arg)
				}
			}
		}
		for _, v := range slices.Backward(slices.Collect(f.Body.All())) {
			if v.Op.Lanewise() && !live[v] {
				continue
			}
			uses := v.Args
			if isData(v) && !v.Kind().IsFloat() {
				if cheaper := finder.Cheaper(v); cheaper != nil {
					found[v], uses = cheaper, []*ir.Value{cheaper}
				}
			}
			for _, arg := range uses {
				use(arg)
			}
		}
		if len(found) == 0 {
			break
		}
		f = opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
			if found[v] == nil {
				return nil
			}
			return copyDraft(r, finder, found[v])
		})
	}
	return f
}

func copyDraft(r *opt.Rewriter, finder *identify.Finder, v *ir.Value) *ir.Value {
	if !finder.IsDraft(v) {
		return r.Of(v)
	}
	like := ir.Value{Op: v.Op, Type: v.Type, Imm: v.Imm}
	for _, arg := range v.Args {
		like.Args = append(like.Args, copyDraft(r, finder, arg))
	}
	return r.Make(like)
}

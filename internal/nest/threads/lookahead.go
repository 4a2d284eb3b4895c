package threads

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// lookahead returns Split.Lookahead.
func (s *State) lookahead() *form.Site {
	f := s.site.Func
	r := opt.NewRewriter(f)
	r.Hook = func(v *ir.Value) *ir.Value {
		if v.Op == ir.OpStore {
			return opt.Dropped
		}
		return nil
	}
	results := r.CopyBlock(f.Body)
	for i, out := range s.Body.Last().Args[1:] {
		needed := func(c *analysis.Carried) bool { return c.Param.Imm == out.Imm && s.isRead(c) }
		if out.Op == ir.OpResult && out.Imm > 0 && !slices.ContainsFunc(s.Carried, needed) {
			results[1+i] = r.Of(f.Inputs[s.inputs[i]])
		}
	}
	ahead := *s.site
	ahead.Func, ahead.Plain, ahead.Rolled, ahead.LooksAhead = r.Return(results...), nil, nil, true

	kept := map[*ir.Value]bool{}
	for v := range ahead.Func.Body.All() {
		kept[v] = true
	}
	for store := range f.Body.All() {
		if store.Op != ir.OpStore {
			continue
		}
		load := f.Body.Find(func(v *ir.Value) bool {
			follows := v.ID > store.ID || analysis.CommonBlock(v.Block, store.Block).Depth > 1
			return v.Op == ir.OpLoad && kept[r.Of(v)] && follows && analysis.MayBeSame(v.Args[0], store.Args[0])
		})
		if load != nil {
			diag.Refuse(load.Pos, "whether the loop goes on depends on an element that it may just have stored; "+
				"test the value before storing it")
		}
	}
	return &ahead
}

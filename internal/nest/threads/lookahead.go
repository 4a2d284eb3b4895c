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
		stored := origins(store.Args[0])
		load := f.Body.Find(func(v *ir.Value) bool {
			follows := v.ID > store.ID || analysis.CommonBlock(v.Block, store.Block).Depth > 1
			isStored := func(base *ir.Value) bool { return slices.Contains(stored, base) }
			return v.Op == ir.OpLoad && kept[r.Of(v)] && follows && slices.ContainsFunc(origins(v.Args[0]), isStored)
		})
		if load != nil {
			diag.Refuse(load.Pos, "whether the loop goes on depends on an element that it may just have stored; "+
				"test the value before storing it")
		}
	}
	return &ahead
}

// origins returns a pointer and all that it may be a copy of, in a function that no pass has simplified.
func origins(ptr *ir.Value) []*ir.Value {
	found := []*ir.Value{ptr}
	for i := 0; i < len(found); i++ {
		var from []*ir.Value
		switch v := found[i]; v.Op {
		case ir.OpSelect:
			from = v.Args[1:]
		case ir.OpParam:
			from = append(from, v.Init(), v.Next())
		case ir.OpResult:
			from = append(from, v.Args[0].Body.Params[v.Imm])
		}
		for _, v := range from {
			if !slices.Contains(found, v) {
				found = append(found, v)
			}
		}
	}
	return found
}

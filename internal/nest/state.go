package nest

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// state is what a loop that is split carries from one range to the next.
type state struct {
	*compiler
	*ir.Func
	root    *ir.Value
	inputs  []int // that hold the outputs before the loop
	carried []*analysis.Carried
	polys   analysis.Polys
}

func (c *compiler) newState(f *ir.Func) *state {
	s := &state{compiler: c, Func: f, root: f.Root(), carried: classifyNest(f.Root(), f.Users()), polys: analysis.Polys{}}
	for _, p := range c.site.Func.Root().Body.Params[1:] {
		s.inputs = append(s.inputs, int(p.Init().Imm))
	}
	for _, each := range s.carried {
		pos := each.Param.Next().Pos
		switch {
		case each.Class == analysis.Serial:
			diag.Refuse(pos, "each iteration needs this value from the one before, and it is not a sum, product, extreme or count")
		case each.Class == analysis.Scan:
			diag.Refuse(pos, "each iteration uses this running value, which depends on all the iterations before it")
		case each.Regroups() && c.options.Exact:
			diag.Refuse(pos, "exact keeps this float arithmetic in order")
		case each.Regroups() && c.options.Reproducible:
			diag.Refuse(pos, "reproducible keeps this float arithmetic in order")
		case each.Class == analysis.Pick && each.Last && !isLoneKey(each) && s.witness(each) < 0:
			diag.Refuse(pos, "the last iteration to set this wins, and nothing says which did; keep its index in a variable too")
		}
	}
	return s
}

// classifyNest is analysis.Classify, but a value that a loop only hands to an
// inner loop and takes back has the class that it has in there.
func classifyNest(loop *ir.Value, users [][]*ir.Value) []*analysis.Carried {
	all := analysis.Classify(loop)
	for _, inner := range loop.Body.Each(ir.OpLoop) {
		handed := map[*ir.Value]*ir.Value{}
		for _, q := range inner.Body.Params[1:] {
			if p := q.Init(); slices.Contains(loop.Body.Params[1:], p) && len(users[p.ID]) == 1 {
				if back := p.Next(); back.Op == ir.OpResult && back.Args[0] == inner && back.Imm == q.Imm && len(users[back.ID]) == 1 {
					handed[q] = p
				}
			}
		}
		for _, c := range classifyNest(inner, users) {
			outer := *c
			outer.Param, outer.Group = handed[c.Param], nil
			for _, member := range c.Group {
				outer.Group = append(outer.Group, handed[member])
			}
			if outer.Param != nil && !slices.Contains(outer.Group, nil) && (c.Class == analysis.Reduction || c.Class == analysis.Pick) {
				all = append(slices.DeleteFunc(all, func(old *analysis.Carried) bool {
					return old.Param == outer.Param || slices.Contains(outer.Group, old.Param)
				}), &outer)
			}
		}
	}
	return all
}

func (s *state) regroups() bool { return slices.ContainsFunc(s.carried, (*analysis.Carried).Regroups) }

// allowsInPlace reports whether the state can do without reading elements again after they have been passed.
func (s *state) allowsInPlace() bool {
	return !slices.ContainsFunc(s.carried, func(c *analysis.Carried) bool { return s.isRead(c) || slices.ContainsFunc(c.Group, isLookup) })
}

// isRead reports whether an iteration uses a value that the one before left.
func (s *state) isRead(c *analysis.Carried) bool {
	return c.Class == analysis.Previous && len(analysis.Dependents(s.root, c.Param)) > 1
}

// isLookup reports whether carryLookups added a param, which no variable holds.
func isLookup(p *ir.Value) bool { return p.Init().Op != ir.OpInput }

func isLoneKey(c *analysis.Carried) bool { return len(c.Group) == 1 && c.Key == 0 }

// witness returns a member of a pick that can show whether a range picked at
// all, or -1. It follows the index or is fixed, so some value is never picked.
func (s *state) witness(c *analysis.Carried) int {
	if slices.ContainsFunc(c.Group, isLookup) {
		return -1
	}
	for i, v := range c.Values {
		stride, _, linear := s.polys.Of(v).Stride(s.root)
		step, fixed := stride.Const()
		if i != c.Key && v.Kind().IsInt() && linear && fixed && (step == 0 || v.Kind().Size() >= 4 && max(step, -step) <= 8) {
			return i
		}
	}
	return -1
}

// unpicked returns a value that a witness cannot take from iteration from on.
func (s *state) unpicked(r *opt.Rewriter, v, from *ir.Value) *ir.Value {
	stride, start, _ := s.polys.Of(v).Stride(s.root)
	step, _ := stride.Const()
	first := r.Op(ir.OpAdd, start.Build(r.Builder, r.Of), r.OpImm(ir.OpMul, from, step))
	if step == 0 {
		step = 1
	}
	return r.Convert(v.Kind(), r.OpImm(ir.OpSub, first, step))
}

// start returns Split.Start.
func (s *state) start() *ir.Func {
	r := opt.NewRewriter(s.Func)
	copyPrelude(r, s.Func)
	from, params := r.Input(ir.Scalar(ir.I64)), r.OfAll(s.root.Args[1:])
	params[0] = from
	for _, c := range s.carried {
		switch p := c.Param; {
		case c.Class == analysis.Reduction || c.Last && isLoneKey(c):
			params[p.Imm] = r.Const(p.Type, ir.Identity(c.Op, p.Kind()))
		case c.Class == analysis.Pick && c.Last:
			w := s.witness(c)
			params[c.Group[w].Imm] = s.unpicked(r, c.Values[w], from)
		case s.isRead(c):
			params[p.Imm] = s.previous(r, p, from)
		}
	}
	r.SetResults(s.root, params)
	for _, after := range s.Body.Values[slices.Index(s.Body.Values, s.root)+1 : len(s.Body.Values)-1] {
		r.Visit(after)
	}
	return r.Return(r.OfAll(s.Body.Last().Args[1:])...)
}

// previous computes a Previous value as it stands at the top of an iteration, by repeating part of the one before.
func (s *state) previous(r *opt.Rewriter, p, at *ir.Value) *ir.Value {
	return r.If(r.Op(ir.OpLt, r.Int(0), at), []*ir.Value{r.Of(p.Init())}, func() []*ir.Value {
		before := r.OpImm(ir.OpSub, at, 1)
		with, seen := map[*ir.Value]*ir.Value{s.root.Counter(): before}, map[*ir.Value]bool{s.root.Counter(): true}
		var visit func(v *ir.Value)
		visit = func(v *ir.Value) {
			switch {
			case seen[v] || !v.In(s.root):
			case v.Op == ir.OpParam:
				with[v] = s.previous(r, v, before)
			case !v.Pure() || v.Op == ir.OpResult:
				diag.Refuse(p.Next().Pos, "each iteration needs this value from the one before, and it cannot be computed again from elements that the loop leaves alone")
			default:
				for _, arg := range v.Args {
					visit(arg)
				}
			}
			seen[v] = true
		}
		visit(p.Next())
		return []*ir.Value{r.Substitute(p.Next(), s.root, with)}
	})[0]
}

// merge returns Split.Merge.
func (s *state) merge() *ir.Func {
	r := opt.NewRewriter(s.Func)
	ended := opt.RewriteInto(r.Builder)
	for _, in := range s.Inputs {
		ended.Set(in, r.Of(in))
	}
	var leaves []*ir.Value
	for _, i := range s.inputs {
		leaves = append(leaves, r.Input(s.Inputs[i].Type))
		ended.Set(s.Inputs[i], leaves[len(leaves)-1])
	}
	copyPrelude(r, s.Func)
	copyPrelude(ended, s.Func)
	before, after := r.OfAll(s.root.Args[1:]), ended.OfAll(s.root.Args[1:])
	for _, c := range s.carried {
		switch i := c.Param.Imm; c.Class {
		case analysis.Reduction:
			after[i] = r.Op(c.Op, before[i], after[i])
		case analysis.Pick:
			wins := s.wins(r, c, before, after)
			for _, member := range c.Group {
				after[member.Imm] = r.Op(ir.OpSelect, wins, after[member.Imm], before[member.Imm])
			}
		}
	}
	// An induction stays as the range left it.
	for i, out := range s.Body.Last().Args[1:] {
		if out.Op == ir.OpResult && out.Imm > 0 {
			leaves[i] = after[out.Imm]
		}
	}
	return r.Return(leaves...)
}

// wins reports whether what a range picked replaces what was picked before it.
func (s *state) wins(r *opt.Rewriter, c *analysis.Carried, before, after []*ir.Value) *ir.Value {
	wins, beats := r.True(), ir.OpLt
	if c.Last {
		beats = ir.OpLe
	}
	if c.Last && !isLoneKey(c) {
		w := s.witness(c)
		wins = r.Op(ir.OpNot, r.Op(ir.OpEq, after[c.Group[w].Imm], s.unpicked(r, c.Values[w], r.Int(0))))
	}
	if c.Key < 0 {
		return wins
	}
	lo, hi := before[c.Group[c.Key].Imm], after[c.Group[c.Key].Imm]
	if c.Op == ir.OpMin {
		lo, hi = hi, lo
	}
	return r.Op(ir.OpAnd, wins, r.Op(beats, lo, hi))
}

// lookahead returns Split.Lookahead.
func (s *state) lookahead() *form.Site {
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
		if out.Op == ir.OpResult && out.Imm > 0 && !slices.ContainsFunc(s.carried, func(c *analysis.Carried) bool { return c.Param.Imm == out.Imm && s.isRead(c) }) {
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
		if load := f.Body.Find(func(v *ir.Value) bool {
			return v.Op == ir.OpLoad && kept[r.Of(v)] && v.Args[0] == store.Args[0] && (v.ID > store.ID || commonBlock(v.Block, store.Block).Depth > 1)
		}); load != nil {
			diag.Refuse(load.Pos, "whether the loop goes on depends on an element that it may just have stored; test the value before storing it")
		}
	}
	return &ahead
}

package threads

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/combine"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest/regroup"
	"github.com/kerngen/kerngen/internal/opt"
	"github.com/kerngen/kerngen/internal/plan"
)

// State is what a loop that is split carries from one range to the next.
type State struct {
	site *form.Site
	*ir.Func
	root    *ir.Value
	inputs  []int // that hold the outputs before the loop
	Carried []*analysis.Carried
	polys   analysis.Polys

	snapshot []*ir.Value // the loads in front of the nest that only the guard makes
}

// NewState classifies what the outermost loop carries, and refuses it if that cannot be computed in parts.
func NewState(f *ir.Func, site *form.Site, options plan.Options) *State {
	s := &State{site: site, Func: f, root: f.Root(), polys: analysis.Polys{}}
	s.Carried = analysis.ClassifyNest(s.root, f.Users())
	for _, p := range site.Func.Root().Body.Params[1:] {
		s.inputs = append(s.inputs, int(p.Init().Imm))
	}
	for _, each := range s.Carried {
		pos := each.Param.Next().Pos
		switch {
		case each.Class == analysis.Serial:
			diag.Refuse(pos, "each iteration needs this value from the one before, "+
				"and it is not a sum, product, extreme or count")
		case each.Class == analysis.Scan:
			diag.Refuse(pos, "each iteration uses this running value, which depends on all the iterations before it")
		case each.Regroups() && options.Exact:
			diag.Refuse(pos, "exact keeps this float arithmetic in order")
		case each.Regroups() && options.Reproducible:
			diag.Refuse(pos, "reproducible keeps this float arithmetic in order")
		case each.Class == analysis.Pick && each.Last && !isLoneKey(each) && s.witness(each) < 0:
			diag.Refuse(pos, "the last iteration to set this wins, and nothing says which did; "+
				"keep its index in a variable too")
		}
	}
	return s
}

func (s *State) regroups() bool { return slices.ContainsFunc(s.Carried, (*analysis.Carried).Regroups) }

// Rereads reports whether the state needs elements again after they have been passed.
func (s *State) Rereads() bool {
	return slices.ContainsFunc(s.Carried, func(c *analysis.Carried) bool {
		return s.isRead(c) || slices.ContainsFunc(c.Group, isLookup)
	})
}

// isRead reports whether an iteration uses a value that the one before left.
func (s *State) isRead(c *analysis.Carried) bool {
	return c.Class == analysis.Previous && len(analysis.Dependents(s.root, c.Param)) > 1
}

// isLookup reports whether memory.CarryLookups added a param, which no variable holds.
func isLookup(p *ir.Value) bool { return p.Init().Op != ir.OpInput }

func isLoneKey(c *analysis.Carried) bool { return len(c.Group) == 1 && c.Key == 0 }

// witness returns a member of a pick that can show whether a range picked at
// all, or -1. It follows the index or is fixed, so some value is never picked.
func (s *State) witness(c *analysis.Carried) int {
	if slices.ContainsFunc(c.Group, isLookup) {
		return -1
	}
	for i, v := range c.Values {
		step, _, fixed := s.polys.Of(v).Step(s.root)
		leavesGap := step == 0 || v.Kind().Size() >= 4 && ir.Magnitude(step) <= 8
		if i != c.Key && v.Kind().IsInt() && fixed && leavesGap {
			return i
		}
	}
	return -1
}

// unpicked returns a value that a witness cannot take from iteration from on.
func (s *State) unpicked(r *opt.Rewriter, v, from *ir.Value) *ir.Value {
	step, start, _ := s.polys.Of(v).Step(s.root)
	first := r.Op(ir.OpAdd, start.Build(r, r.Of), r.OpImm(ir.OpMul, from, step))
	if step == 0 {
		step = 1
	}
	return r.Convert(v.Kind(), r.OpImm(ir.OpSub, first, step))
}

// start returns Split.Start.
func (s *State) start() *ir.Func {
	r := opt.NewRewriter(s.Func)
	from := r.Input(ir.Scalar(ir.I64))
	s.copyPrelude(r)
	params := r.OfAll(s.root.Args[1:])
	params[0] = from
	for _, c := range s.Carried {
		switch p := c.Param; {
		case c.Class == analysis.Reduction || c.Last && isLoneKey(c):
			params[p.Imm] = combine.Of(r.Builder, c).Neutral(p.Type)
		case c.Class == analysis.Pick && c.Last:
			w := s.witness(c)
			params[c.Group[w].Imm] = s.unpicked(r, c.Values[w], from)
		case s.isRead(c):
			params[p.Imm] = s.previous(r, p, from)
		}
	}
	r.SetResults(s.root, params)
	for _, after := range s.Epilogue() {
		r.Visit(after)
	}
	return r.Return(r.OfAll(s.Body.Last().Args[1:])...)
}

// previous computes a Previous value as it stands at the top of an iteration, by repeating part of the one before.
func (s *State) previous(r *opt.Rewriter, p, at *ir.Value) *ir.Value {
	return r.IfValue(r.Op(ir.OpLt, r.Int(0), at), r.Of(p.Init()), func() *ir.Value {
		before := r.OpImm(ir.OpSub, at, 1)
		with, seen := map[*ir.Value]*ir.Value{s.root.Counter(): before}, map[*ir.Value]bool{s.root.Counter(): true}
		var visit func(v *ir.Value)
		visit = func(v *ir.Value) {
			switch {
			case seen[v] || !v.In(s.root):
			case v.Op == ir.OpParam:
				with[v] = s.previous(r, v, before)
			case !v.Pure() || v.Op == ir.OpResult:
				diag.Refuse(p.Next().Pos, "each iteration needs this value from the one before, "+
					"and it cannot be computed again from elements that the loop leaves alone")
			default:
				for _, arg := range v.Args {
					visit(arg)
				}
			}
			seen[v] = true
		}
		visit(p.Next())
		return r.Substitute(p.Next(), s.root, with)
	})
}

// merge returns Split.Merge.
func (s *State) merge() *ir.Func {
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
	s.copyPrelude(r)
	ended.CopyPrelude(s.Func)
	params := ended.OfAll(s.root.Args[1:])
	for _, c := range s.Carried {
		m := combine.Of(r.Builder, c)
		before, after := combine.State{Position: r.Int(0)}, combine.State{Position: r.Int(1)}
		for _, p := range m.Params() {
			before.Values, after.Values = append(before.Values, r.Of(p.Init())), append(after.Values, params[p.Imm])
		}
		if c.Class == analysis.Pick && c.Last && !isLoneKey(c) {
			w := s.witness(c)
			// Only the low bits are compared, since a 32-bit variable behind the witness may have wrapped by now.
			low := ir.Unsigned(min(c.Values[w].Kind().Size(), 4))
			none := r.Op(ir.OpEq, r.Convert(low, after.Values[w]), r.Convert(low, s.unpicked(r, c.Values[w], r.Int(0))))
			after.Position = r.Op(ir.OpSelect, none, r.Int(combine.Nowhere), after.Position)
		}
		for i, v := range m.Combine(before, after).Values {
			params[m.Params()[i].Imm] = v
		}
	}
	// An induction stays as the range left it.
	for i, out := range s.Body.Last().Args[1:] {
		if out.Op == ir.OpResult && out.Imm > 0 {
			leaves[i] = params[out.Imm]
		}
	}
	return r.Return(leaves...)
}

// sumsAtRisk returns the leaves of the state that are sums which blocks on threads may
// overflow. If one does, the loop must be done again, so it may not store to what it reads.
func (s *State) sumsAtRisk() (leaves []int) {
	for _, c := range s.Carried {
		pos := c.Param.Next().Pos
		switch {
		case !c.Regroups() || regroup.Rises(c.Param, s.site):
		case c.Op == ir.OpMul:
			diag.KeepOrder(pos, "a float product stays on one thread, since that of a block may overflow or underflow")
		case s.root.Body.Any(func(v *ir.Value) bool { return v.Op == ir.OpLoad && !v.ReadOnly }):
			diag.KeepOrder(pos, "this sum stays on one thread: that of a block may overflow, "+
				"and the loop overwrites its inputs")
		default:
			leaves = append(leaves, slices.Index(s.inputs, int(c.Param.Init().Imm)))
		}
	}
	return leaves
}

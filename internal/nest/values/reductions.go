package values

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// SimplifyCarried gives each exact reduction, and each exact scan, the form
// p = op(p, step). A sum's step can then be narrowed on its own.
func SimplifyCarried(f *ir.Func) *ir.Func {
	return isolateSteps(findExtremes(f), false)
}

// GroupRunningSums does the same for the running sums of floats in a flat loop. That regroups their
// terms, so it does nothing if a float would stay serial: CheckRunningSums protects only scans.
func GroupRunningSums(f *ir.Func) *ir.Func {
	isFloat := func(p *ir.Value) bool { return p.Kind().IsFloat() }
	if len(f.Body.Loops()) > 1 || !slices.ContainsFunc(f.Root().Body.Params, isFloat) {
		return f
	}
	tried := isolateSteps(f, true)
	staysInOrder := func(c *analysis.Carried) bool { return c.Class == analysis.Serial && isFloat(c.Param) }
	if !tried.Body.Has(ir.OpLoop) || slices.ContainsFunc(analysis.Classify(tried.Root()), staysInOrder) {
		return f
	}
	return tried
}

func isolateSteps(f *ir.Func, regroup bool) *ir.Func {
	type update struct {
		param *ir.Value
		op    ir.Op
		next  *ir.Value
	}
	updates, terms, users := map[*ir.Value]update{}, map[*ir.Value]*ir.Value{}, f.Users()
	for _, loop := range f.Body.Loops() {
		for _, p := range loop.Body.Params[1:] {
			depends := analysis.Dependents(loop, p)
			op, links := analysis.Chain(p, depends)
			if line := analysis.DelayLine(p); len(line) > 1 && p.Kind().IsInt() {
				if op, links := analysis.ChainTo(line[0].Next(), p, depends); links != nil {
					updates[line[0].Next()] = update{p, op, line[0].Next()}
				}
			}
			rounds := p.Kind().IsFloat() && (op == ir.OpAdd || op == ir.OpMul)
			running := rounds && op == ir.OpAdd && !analysis.Private([]*ir.Value{p}, depends, links)
			switch {
			case links == nil:
			case !rounds:
				updates[p.Next()] = update{p, op, p.Next()}
			case regroup && running:
				// What is read between two terms could exceed the next sum, which is rounded otherwise.
				if term := conditionalTerm(p, links); term != nil {
					updates[p.Next()], terms[term] = update{p, op, p.Next()}, p
				} else if !readBetweenTerms(p, links, users) {
					updates[p.Next()] = update{p, op, p.Next()}
				}
			}
		}
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v.Op == ir.OpSelect && v.Kind().IsInt() && v.Args[1].Is(1) && v.Args[2].Is(0) {
			return r.Convert(v.Kind(), r.Of(v.Args[0]))
		}
		next := func(u update) *ir.Value {
			identity := r.Const(v.Type, ir.Identity(u.op, v.Kind()))
			step := r.Substitute(u.next, u.param.Block.Owner, map[*ir.Value]*ir.Value{u.param: identity})
			return r.Op(u.op, r.Of(u.param), countOf(r.Builder, step))
		}
		if p := terms[v]; p != nil {
			arms := []*ir.Value{r.Of(p.Next().Args[0]), r.Copy(v), r.Copy(v)}
			arms[slices.Index(p.Next().Args, v)] = next(updates[p.Next()])
			return r.Op(ir.OpSelect, arms...)
		}
		if u, ok := updates[v]; ok {
			return next(u)
		}
		return nil
	})
}

// conditionalTerm returns s + v if a sum is updated by "if c { s += v }" alone, or else nil.
func conditionalTerm(p *ir.Value, links map[*ir.Value]bool) *ir.Value {
	next := p.Next()
	if len(links) != 3 || next.Op != ir.OpSelect || !slices.Contains(next.Args, p) {
		return nil
	}
	if term := next.Args[3-slices.Index(next.Args, p)]; isSum(term) && next.Args[0].ID < term.ID {
		return term
	}
	return nil
}

// readBetweenTerms reports whether a sum is used other than before and after its whole update.
func readBetweenTerms(p *ir.Value, links map[*ir.Value]bool, users [][]*ir.Value) bool {
	outside := func(u *ir.Value) bool { return !links[u] }
	for link := range links {
		if link != p && link != p.Next() && slices.ContainsFunc(users[link.ID], outside) {
			return true
		}
	}
	return false
}

// countOf rewrites a choice between zero and one as a converted condition.
func countOf(b *opt.Builder, v *ir.Value) *ir.Value {
	var truth func(v *ir.Value, depth int) *ir.Value
	truth = func(v *ir.Value, depth int) *ir.Value {
		switch {
		case v.Is(0) || v.Is(1):
			return b.Const(ir.Scalar(ir.Bool), v.Imm)
		case v.Op == ir.OpConvert && v.Args[0].Kind() == ir.Bool:
			return v.Args[0]
		case v.Op == ir.OpSelect && depth > 0:
			if x, y := truth(v.Args[1], depth-1), truth(v.Args[2], depth-1); x != nil && y != nil {
				return b.Op(ir.OpSelect, v.Args[0], x, y)
			}
		}
		return nil
	}
	if cond := truth(v, 8); cond != nil && v.Kind().IsInt() {
		return b.Convert(v.Kind(), cond)
	}
	return v
}

package check

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/lower"
	"github.com/kerngen/kerngen/internal/nest"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/target"
	"github.com/kerngen/kerngen/internal/vector"
)

// vectorised is one nest in all its forms.
type vectorised struct {
	nest.Traced
	options plan.Options
	passes  []stage // those that changed something
	// variants holds, for some plans, the body after each later stage. They are made on first use.
	variants []func() []stage
	claims   claims
}

func inLanes(traced nest.Traced, options plan.Options, onePlan bool, r *rand.Rand) subject {
	s := &vectorised{Traced: traced, options: options, claims: newClaims()}
	given := traced.Nest.Site.Func
	for _, step := range traced.Steps {
		if !alike(given.Body, step.Func.Body, make([]*ir.Value, given.Size)) {
			s.passes = append(s.passes, stage{step.Pass, given, step.Func})
		}
		given = step.Func
	}
	// One target of each width, and one whose compiler splits the vectors.
	widths := [][]plan.ISA{
		{plan.AVX512, plan.AVX512Ext}, {plan.AVX2}, {plan.NEON, plan.NEONDot}, {plan.Go, plan.CVector},
	}
	if onePlan {
		widths = [][]plan.ISA{pick(r, widths...)}
	}
	for _, isas := range widths {
		p, rearranged := s.randomPlan(pick(r, isas...), r), r.Uint()
		s.variants = append(s.variants, sync.OnceValue(func() []stage { return s.compile(p, rearranged) }))
	}
	return subject{traced.Nest.Site, !options.Exact && takesLiberty(traced.Nest.Body.Body),
		func(t *trial, r *rand.Rand) (bool, *Fault) { return lanesTrial{t, s}.try(r) }}
}

// alike reports whether a block is a copy of another. It fills in the twin of each value, by ID.
func alike(a, b *ir.Block, twins []*ir.Value) bool {
	paired := func(x, y *ir.Value) bool {
		return twins[x.ID] == y || x.Op == ir.OpInput && y.Op == x.Op && x.Imm == y.Imm
	}
	same := func(x, y *ir.Value) bool {
		twins[x.ID] = y
		return x.Op == y.Op && x.Type == y.Type && x.Imm == y.Imm && slices.EqualFunc(x.Args, y.Args, paired) &&
			(x.Body == nil || alike(x.Body, y.Body, twins))
	}
	return slices.EqualFunc(a.Params, b.Params, same) && slices.EqualFunc(a.Values, b.Values, same)
}

func takesLiberty(body *ir.Block) bool {
	regroups := func(loop *ir.Value) bool {
		return slices.ContainsFunc(analysis.Classify(loop), (*analysis.Carried).Regroups)
	}
	return slices.ContainsFunc(body.Loops(), regroups) ||
		body.Find(func(v *ir.Value) bool { return v.Op == ir.OpMulAdd || v.Op == ir.OpTwoProducts }) != nil
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// randomPlan makes the choices that the options leave open.
func (s *vectorised) randomPlan(isa plan.ISA, r *rand.Rand) plan.Plan {
	p := plan.Plan{ISA: isa, Rows: 1, Align: plan.Unaligned}
	p.Chains = cmp.Or(s.options.Chains, pick(r, 1, 1, 2, 2, 3, 4))
	hasRows := func(loop *ir.Value) bool { return loop.Body.Role == ir.Jammed || loop.Body.Role == ir.Skewed }
	if slices.ContainsFunc(s.Nest.Body.Body.Loops(), hasRows) {
		p.Rows = cmp.Or(s.options.Rows, pick(r, 1, 2, 3, 4))
	}
	if target.Machines[isa] != nil {
		p.Align = cmp.Or(s.options.Align, pick(r, "", "", plan.Unaligned, plan.Peel, plan.Aligned))
		p.Tail = cmp.Or(s.options.Tail, pick(r, "", "", "", plan.MaskedTail, plan.OverlappedTail, plan.ScalarTail))
		p.Stream = s.options.Stream || r.IntN(10) == 0
	}
	return p
}

// compile takes the body as far as instruction selection, with the rearrangements whose bits are set.
func (s *vectorised) compile(p plan.Plan, rearranged uint) (stages []stage) {
	f := s.Nest.Body
	add := func(name string, made *ir.Func) {
		if made != nil {
			name = fmt.Sprintf("%s for %s", name, p)
			stages, f = append(stages, stage{name, f, ir.MustVerify(made, name)}), made
		}
	}
	widened, _ := vector.Widen(s.Nest, target.Shape(p.ISA), p, s.options.Reproducible)
	add("vector.Widen", widened)
	t := target.Machines[p.ISA]
	if t == nil {
		return stages
	}
	for i, rearrangement := range lower.Rearrangements {
		if rearranged>>i&1 != 0 {
			add("lower."+rearrangement.Name, rearrangement.Apply(f, t.VectorBytes))
		}
	}
	add("lower.Lower", lower.Lower(f, &t.Capabilities))
	return stages
}

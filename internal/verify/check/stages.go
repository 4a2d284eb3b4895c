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

// stage is what one part of the compiler made.
type stage struct {
	name        string
	given, made *ir.Func
}

// subject is one nest in all its forms.
type subject struct {
	nest.Traced
	options plan.Options
	passes  []stage // those that changed something
	// variants holds, for some plans, the body after each later stage. They are made on first use.
	variants []func() []stage
	free     bool // it takes a float liberty
	claims   claims
}

func newSubject(traced nest.Traced, options plan.Options, r *rand.Rand) *subject {
	s := &subject{Traced: traced, options: options, free: !options.Exact && takesLiberty(traced), claims: newClaims()}
	given := traced.Nest.Site.Func
	text := given.String()
	for _, step := range traced.Steps {
		if next := step.Func.String(); next != text {
			s.passes, text = append(s.passes, stage{step.Pass, given, step.Func}), next
		}
		given = step.Func
	}
	// One target of each width, and one whose compiler splits the vectors.
	for _, isas := range [][]plan.ISA{{plan.AVX512, plan.AVX512Ext}, {plan.AVX2}, {plan.NEON, plan.NEONDot}, {plan.Go, plan.CVector}} {
		p, rearranged := s.randomPlan(pick(r, isas...), r), r.Uint()
		s.variants = append(s.variants, sync.OnceValue(func() []stage { return s.compile(p, rearranged) }))
	}
	return s
}

func takesLiberty(traced nest.Traced) bool {
	regroups := func(loop *ir.Value) bool {
		return slices.ContainsFunc(analysis.Classify(loop), (*analysis.Carried).Regroups)
	}
	body := traced.Nest.Body.Body
	return slices.ContainsFunc(body.Loops(), regroups) ||
		body.Find(func(v *ir.Value) bool { return v.Op == ir.OpMulAdd || v.Op == ir.OpTwoProducts }) != nil
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// randomPlan makes the choices that the options leave open.
func (s *subject) randomPlan(isa plan.ISA, r *rand.Rand) plan.Plan {
	p := plan.Plan{ISA: isa, Rows: 1, Chains: cmp.Or(s.options.Chains, pick(r, 1, 1, 2, 2, 3, 4)), Align: plan.Unaligned}
	if slices.ContainsFunc(s.Nest.Body.Body.Loops(), func(loop *ir.Value) bool { return loop.Body.Role == ir.Jammed }) {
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
func (s *subject) compile(p plan.Plan, rearranged uint) (stages []stage) {
	f := s.Nest.Body
	add := func(name string, made *ir.Func) {
		if made != nil {
			stages, f = append(stages, stage{fmt.Sprintf("%s for %s", name, p), f, made}), made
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

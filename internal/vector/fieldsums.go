package vector

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// fieldSums is a sum that takes a term from each field of a group, as in a loop that is unrolled by hand.
// Each term has an accumulator of its own, so that superwords can add them as they lie in memory.
type fieldSums struct {
	reduction
	terms []term
}

// term is one value, or the two factors of a product that may be fused.
type term []*ir.Value

// newFieldSums returns nil for any other carried value.
func newFieldSums(b loopContext) recurrence {
	if b.Class != analysis.Reduction || b.Op != ir.OpAdd || b.fixedSlots || b.loop.Body.Has(ir.OpLoop) {
		return nil
	}
	terms := b.addends(b.Param.Next(), b.loop)
	own := slices.IndexFunc(terms, func(t term) bool { return t[0] == b.Param })
	if own < 0 || len(terms) < 3 {
		return nil
	}
	terms = slices.Delete(terms, own, own+1)
	hasField := func(v *ir.Value, r route) bool {
		return r.kind == grouped && ir.Magnitude(r.stride) == int64(len(terms)*v.AccessKind().Size())
	}
	if !b.hasRoute(hasField) {
		return nil
	}
	return fieldSums{reduction{b}, terms}
}

// addends lists the terms of a sum in a loop. It takes apart only what nothing else uses.
func (w *widener) addends(v, loop *ir.Value) (terms []term) {
	var visit func(v *ir.Value)
	visit = func(v *ir.Value) {
		switch isOwn := v.In(loop) && len(w.users[v.ID]) == 1; {
		case isOwn && v.Op == ir.OpAdd:
			visit(v.Args[0])
			visit(v.Args[1])
		case isOwn && v.Op == ir.OpMulAdd:
			visit(v.Args[2])
			terms = append(terms, v.Args[:2])
		case isOwn && v.Fusable():
			terms = append(terms, v.Args)
		default:
			terms = append(terms, term{v})
		}
	}
	visit(v)
	return terms
}

func (r fieldSums) fresh() accumulator { return slices.Repeat(r.reduction.fresh(), len(r.terms)) }

func (r fieldSums) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	return r.unused(s), func() (nexts []accumulator) {
		for chain, acc := range accs {
			nexts = append(nexts, each(len(acc), func(i int) *ir.Value {
				return r.committed(s, r.add(s, chain, acc[i], r.terms[i]), acc[i])
			}))
		}
		return nexts
	}
}

func (r fieldSums) add(s *scope, chain int, sum *ir.Value, t term) *ir.Value {
	if len(t) == 2 {
		return r.Builder.Op(ir.OpMulAdd, r.own(s, t[0])[chain], r.own(s, t[1])[chain], sum)
	}
	return r.Builder.Op(ir.OpAdd, sum, r.own(s, t[0])[chain])
}

func (r fieldSums) merge(accs []accumulator) accumulator {
	return each(len(r.terms), func(i int) *ir.Value { return r.tree(ir.OpAdd, column(accs, i)) })
}

func (r fieldSums) close(acc accumulator, done *ir.Value, finals map[*ir.Value]*ir.Value) {
	r.reduction.close(accumulator{r.tree(ir.OpAdd, acc)}, done, finals)
}

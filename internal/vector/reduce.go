package vector

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/plan"
)

// reduction runs the source's own update in every lane, from the identity.
type reduction struct{ berth }

func (reduction) shared() bool { return false }

// startsAtZero reports whether a sum starts from +0, as every lane then can.
func (r reduction) startsAtZero() bool { return r.Op == ir.OpAdd && r.inits[r.Param].Is(0) }

func (r reduction) fresh() accumulator {
	if r.startsAtZero() {
		return accumulator{r.Splat(r.inits[r.Param], r.lanes)}
	}
	return accumulator{r.Const(r.vectorOf(r.Param.Kind()), ir.Identity(r.Op, r.Param.Kind()))}
}

func (r reduction) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	return providers{r.Param: func() []*ir.Value { return column(accs, 0) }}, func() (nexts []accumulator) {
		for chain, next := range r.own(s, r.Param.Next()) {
			nexts = append(nexts, accumulator{r.committed(s, next, accs[chain][0])})
		}
		return nexts
	}
}

func (r reduction) merge(accs []accumulator) accumulator {
	return accumulator{r.tree(r.Op, column(accs, 0))}
}

func (r reduction) close(acc accumulator, _ *ir.Value, finals map[*ir.Value]*ir.Value) {
	b, op := r.Builder, r.Op
	var all *ir.Value
	switch {
	case r.Param.Kind() != ir.Bool:
		all = r.across(ir.OpReduce, op, acc[0])
	case op == ir.OpOr:
		all = r.anyOf(acc)
	case op == ir.OpAnd:
		all = b.Op(ir.OpNot, r.anyOf([]*ir.Value{b.Op(ir.OpNot, acc[0])}))
	default:
		all = b.OpImm(ir.OpEq, b.OpImm(ir.OpAnd, b.Op(ir.OpPopCount, r.maskBits(acc[0])), 1), 1)
	}
	if finals[r.Param] = all; !r.startsAtZero() {
		finals[r.Param] = b.Op(op, r.inits[r.Param], all)
	}
}

// narrowSum adds integers that are narrower than their total, or products of
// such, in lanes no wider than one call can fill.
type narrowSum struct {
	berth
	factors []*ir.Value // one term, or the two factors of a product
	kinds   []ir.Kind   // in which they are computed
	acc     ir.Type
	pooled  bool // the chains' terms are first added in their own narrow lanes
}

// newNarrowSum returns nil if the sum gains nothing from it.
func newNarrowSum(b berth, chains int) *narrowSum {
	total := b.Param.Kind()
	if b.Op != ir.OpAdd || b.Step == nil || !total.IsInt() || b.lanes < 4 {
		return nil
	}
	s := &narrowSum{berth: b}
	term := b.ranges.Source(b.Step)
	bound := b.ranges.Of(term)
	narrowest := func(v *ir.Value, kinds ...ir.Kind) ir.Kind {
		for _, k := range kinds {
			if b.ranges.Of(v).Fits(k) && (v.Block.Depth == 0 || b.ranges.Source(v).Kind().Size() <= k.Size()) {
				return k
			}
		}
		return ir.Void
	}
	switch {
	case term.Op == ir.OpConvert && term.Args[0].Kind() == ir.Bool:
		s.factors, s.kinds = term.Args, []ir.Kind{[]ir.Kind{ir.U8, ir.U8, ir.I16, ir.Void, ir.I32, 8: ir.I64}[b.masks.Of(term.Args[0])]}
	case term.Op == ir.OpMul && b.ranges.Of(term.Args[0]).Mul(b.ranges.Of(term.Args[1])).Fits(term.Kind()) &&
		narrowest(term.Args[0], ir.I16) != ir.Void && narrowest(term.Args[1], ir.I16) != ir.Void:
		s.factors, s.kinds = term.Args, []ir.Kind{narrowest(term.Args[0], ir.I8, ir.U8, ir.I16), narrowest(term.Args[1], ir.I8, ir.U8, ir.I16)}
		if s.kinds[0].Size() != s.kinds[1].Size() {
			s.kinds = []ir.Kind{ir.I16, ir.I16}
		}
	default:
		s.factors, s.kinds = []*ir.Value{term}, []ir.Kind{narrowest(term, ir.U8, ir.I8, ir.I16, ir.I32)}
	}
	k := s.kinds[0]
	if k == ir.Void || k.Size() >= total.Size() {
		return nil
	}
	s.acc = ir.Type{Kind: ir.I32, Lanes: b.lanes * min(k.Size(), 4) / 4}
	terms := float64(ir.MaxTrips)
	if b.Param.Block.Depth > 1 && (b.plan.Align == plan.Peel || b.plan.Stream) {
		terms += float64(b.lanes) // a head and a tail may add to the same lanes
	}
	// A machine may add to only every other lane.
	if fullest := bound.Magnitude() * terms / float64(s.acc.Lanes); total.Size() > 4 && (fullest >= 1<<31 || k.Size() == 1 && len(s.factors) == 1 && 2*fullest >= 1<<31) || s.acc.Lanes < 2 {
		return nil
	}
	s.pooled = len(s.factors) == 1 && k.Size() < 4 && bound.Magnitude()*float64(chains) <= float64(k.Greatest())
	return s
}

func (s *narrowSum) shared() bool       { return s.pooled }
func (s *narrowSum) fresh() accumulator { return accumulator{s.Const(s.acc, 0)} }

func (s *narrowSum) bind(in *scope, accs []accumulator) (providers, func() []accumulator) {
	unused := func() []*ir.Value {
		return slices.Repeat([]*ir.Value{s.Const(s.vectorOf(s.Param.Kind()), 0)}, in.strip.chains)
	}
	return providers{s.Param: unused}, func() (nexts []accumulator) {
		b := s.Builder
		operands := make([][]*ir.Value, len(s.factors))
		for j, factor := range s.factors {
			for _, x := range s.own(in, factor) {
				if x = b.Convert(s.kinds[j], x); j == 0 {
					x = s.committed(in, x, b.Const(x.Type, 0))
				}
				operands[j] = append(operands[j], x)
			}
		}
		if s.pooled {
			sum := b.Const(operands[0][0].Type, 0)
			for _, x := range operands[0] {
				sum = b.Op(ir.OpAdd, sum, x)
			}
			operands[0] = []*ir.Value{sum}
		}
		for chain, acc := range accs {
			add := ir.Value{Op: ir.OpSumInto, Type: s.acc, Args: []*ir.Value{acc[0], operands[0][chain]}}
			if len(operands) == 2 {
				add.Op, add.Args = ir.OpDotInto, append(add.Args, operands[1][chain])
			} else if s.acc.Lanes == s.lanes {
				add.Op = ir.OpAdd
			}
			nexts = append(nexts, accumulator{b.Make(add)})
		}
		return nexts
	}
}

func (s *narrowSum) merge(accs []accumulator) accumulator {
	return accumulator{s.tree(ir.OpAdd, column(accs, 0))}
}

func (s *narrowSum) close(acc accumulator, _ *ir.Value, finals map[*ir.Value]*ir.Value) {
	total, all := s.Param.Kind(), acc[0]
	if total.Size() > 4 && s.ranges.Of(s.Step).Magnitude()*ir.MaxTrips >= 1<<31 {
		all = s.Convert(total, all)
	}
	finals[s.Param] = s.Builder.Op(ir.OpAdd, s.inits[s.Param], s.Convert(total, s.across(ir.OpReduce, ir.OpAdd, all)))
}

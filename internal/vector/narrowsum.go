package vector

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// narrowSum adds integers that are narrower than their total, or products of
// such, in lanes no wider than one call can fill.
type narrowSum struct {
	loopContext
	step    *ir.Value   // what is added
	sign    ir.Op       // OpSub if the total loses the sum of the steps
	factors []*ir.Value // one term, or the two factors of a product
	kinds   []ir.Kind   // in which they are computed
	acc     ir.Type
	pooled  bool // the chains' terms are first added in their own narrow lanes
	split   bool // the lanes may wrap, and a second accumulator adds the upper halves of their terms
}

// integerStep returns what each iteration adds to an integer, by OpAdd, or takes from it, by OpSub, or else nil.
func integerStep(b loopContext) (step *ir.Value, sign ir.Op) {
	step, sign = b.Step, ir.OpAdd
	if next := b.Param.Next(); next.Op == ir.OpSub && next.Args[0] == b.Param {
		step, sign = next.Args[1], ir.OpSub
	}
	if step == nil || b.Op != ir.OpAdd || !b.Param.Kind().IsInt() {
		return nil, sign
	}
	if step.Op == ir.OpConvert && step.Args[0].Kind().IsInt() && step.Args[0].Kind().Size() == step.Kind().Size() {
		step = step.Args[0] // the bits are the same
	}
	return step, sign
}

// newNarrowSum returns nil if the sum gains nothing from it.
func newNarrowSum(b loopContext, chains int) *narrowSum {
	total := b.Param.Kind()
	s := &narrowSum{loopContext: b}
	if s.step, s.sign = integerStep(b); s.step == nil || b.lanes < 4 {
		return nil
	}
	term := b.ranges.Source(s.step)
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
		byMaskSize := []ir.Kind{0: ir.U8, 1: ir.U8, 2: ir.I16, 4: ir.I32, 8: ir.I64}
		s.factors, s.kinds = term.Args, []ir.Kind{byMaskSize[b.masks.Of(term.Args[0])]}
	case term.Op == ir.OpMul && b.ranges.Of(term.Args[0]).Mul(b.ranges.Of(term.Args[1])).Fits(term.Kind()) &&
		narrowest(term.Args[0], ir.I16) != ir.Void && narrowest(term.Args[1], ir.I16) != ir.Void:
		s.factors = term.Args
		for _, factor := range s.factors {
			s.kinds = append(s.kinds, narrowest(factor, ir.I8, ir.U8, ir.I16))
		}
		if s.kinds[0].Size() != s.kinds[1].Size() {
			s.kinds = []ir.Kind{ir.I16, ir.I16}
		}
	default:
		s.factors, s.kinds = []*ir.Value{term}, []ir.Kind{narrowest(term, ir.U8, ir.I8, ir.I16, ir.I32, ir.U32)}
	}
	k := s.kinds[0]
	if k == ir.Void || k.Size() >= total.Size() {
		return nil
	}
	s.acc = ir.Type{Kind: ir.I32, Lanes: b.lanes * min(k.Size(), 4) / 4}
	terms := float64(ir.MaxTrips)
	if b.stream != nil {
		// A head and a tail may add to the same lanes.
		terms = max(terms, float64(min(b.ranges.Of(b.loop.Limit()).Hi, ir.MaxTrips)+int64(b.lanes)))
	}
	fullest := bound.Magnitude() * terms / float64(s.acc.Lanes)
	if k.Size() == 1 && len(s.factors) == 1 {
		fullest *= 2 // a machine may add to only every other lane
	}
	s.split = total.Size() > 4 && fullest >= 1<<31
	canSplit := k.Size()*len(s.factors) == 4 && b.shape.Has != nil && s.acc.Bytes() >= b.shape.VectorBytes
	if s.acc.Lanes < 2 || s.split && !canSplit {
		return nil
	}
	if k == ir.U32 {
		s.acc.Kind = k
	}
	s.pooled = len(s.factors) == 1 && k.Size() < 4 && bound.Magnitude()*float64(chains) <= float64(k.Greatest())
	return s
}

func (s *narrowSum) shared() bool { return s.pooled }

func (s *narrowSum) fresh() accumulator {
	return slices.Repeat(accumulator{s.Const(s.acc, 0)}, 1+int(ir.Truth(s.split)))
}

func (s *narrowSum) bind(in *scope, accs []accumulator) (providers, func() []accumulator) {
	return s.unused(in), func() (nexts []accumulator) {
		b := s.Builder
		operands := make([][]*ir.Value, len(s.factors))
		for j, factor := range s.factors {
			for _, x := range s.own(in, factor) {
				x = b.Convert(s.kinds[j], x)
				if j == 0 {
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
			nexts = append(nexts, s.add(acc, each(len(operands), func(j int) *ir.Value { return operands[j][chain] })))
		}
		return nexts
	}
}

// add returns an accumulator with a term, or the products of two factors, added.
func (s *narrowSum) add(acc accumulator, operands []*ir.Value) accumulator {
	b := s.Builder
	into := func(sum *ir.Value) *ir.Value {
		add := ir.Value{Op: ir.OpSumInto, Type: s.acc, Args: append([]*ir.Value{sum}, operands...)}
		if len(operands) == 2 {
			add.Op = ir.OpDotInto
		} else if s.acc.Lanes == s.lanes {
			add.Op = ir.OpAdd
		}
		return b.Make(add)
	}
	if !s.split {
		return accumulator{into(acc[0])}
	}
	// Two products may come to 2^31, and one less than that fits.
	term := into(b.Const(s.acc, 0))
	upper := b.OpImm(ir.OpShr, b.OpImm(ir.OpSub, term, int64(len(operands)-1)), 16)
	return accumulator{b.Op(ir.OpAdd, acc[0], term), b.Op(ir.OpAdd, acc[1], upper)}
}

func (s *narrowSum) merge(accs []accumulator) accumulator {
	return each(len(accs[0]), func(i int) *ir.Value { return s.tree(ir.OpAdd, column(accs, i)) })
}

func (s *narrowSum) close(acc accumulator, _ *ir.Value, finals map[*ir.Value]*ir.Value) {
	b, total, all := s.Builder, s.Param.Kind(), acc[0]
	if s.split {
		// What the upper halves leave out is too little to have wrapped.
		rest := b.Convert(ir.U32, b.Op(ir.OpSub, all, b.OpImm(ir.OpShl, acc[1], 16)))
		all = b.Op(ir.OpAdd, b.Convert(total, rest), b.OpImm(ir.OpShl, b.Convert(total, acc[1]), 16))
	} else if total.Size() > 4 && s.ranges.Of(s.step).Magnitude()*ir.MaxTrips >= 1<<31 {
		all = b.Convert(total, all)
	}
	finals[s.Param] = b.Op(s.sign, s.inits[s.Param], b.Convert(total, s.Reduce(ir.OpAdd, all)))
}

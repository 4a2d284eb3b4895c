package analysis

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// mostLiterals bounds what Arms keeps for one value.
const mostLiterals = 8

// Arms undoes if-conversion. For the values directly in a block, it returns conditions that are computed
// before them, and without each of which neither they nor their effects are needed.
func Arms(b *ir.Block) map[*ir.Value][]Literal {
	needs, used := map[*ir.Value][]Literal{}, map[*ir.Value]bool{}
	require := func(v *ir.Value, under []Literal) {
		if v.Block != b {
			return
		} else if !used[v] {
			isIdle := func(l Literal) bool {
				return l.Cond.ID >= v.ID || l.Cond.Block.Depth > b.Depth || l.Cond.Op == ir.OpConst
			}
			needs[v], used[v] = slices.DeleteFunc(slices.Clone(under), isIdle), true
			needs[v] = needs[v][:min(len(needs[v]), mostLiterals)]
		}
		needs[v] = slices.DeleteFunc(needs[v], func(l Literal) bool { return !slices.Contains(under, l) })
	}
	for _, v := range slices.Backward(b.Values) {
		if v.Body == nil {
			for i, arg := range v.Args {
				require(arg, append(NeededUnder(v, i), needs[v]...))
			}
			continue
		}
		for inner := range v.Body.All() {
			switch inner.Op {
			case ir.OpStore:
				require(v, Conjuncts(inner.Args[2], false))
			case ir.OpStop:
				require(v, Conjuncts(inner.Args[0], false))
			}
		}
		for _, arg := range Operands(v) {
			require(arg, needs[v])
		}
	}
	return needs
}

// HasLoopOnArm reports whether some iterations of a loop may have no use for a loop in it, and others do.
func HasLoopOnArm(loop *ir.Value) bool {
	needs := Arms(loop.Body)
	return slices.ContainsFunc(loop.Body.Each(ir.OpLoop), func(inner *ir.Value) bool {
		return slices.ContainsFunc(needs[inner], func(l Literal) bool { return l.Cond.In(loop) })
	})
}

// NeededUnder returns conditions without which v ignores its argument i.
func NeededUnder(v *ir.Value, i int) []Literal {
	switch {
	case v.Op == ir.OpSelect && i > 0:
		return Conjuncts(v.Args[0], i == 2)
	case v.Op == ir.OpStore && i == 3:
		return Conjuncts(v.Args[2], false)
	case v.Kind() == ir.Bool && v.Op.OneOf(ir.OpAnd, ir.OpOr):
		return Conjuncts(v.Args[1-i], v.Op == ir.OpOr)
	}
	return nil
}

// Operands returns the values from outside that v, and any region that it owns, uses.
func Operands(v *ir.Value) []*ir.Value {
	operands := slices.Clone(v.Args)
	if v.Body == nil {
		return operands
	}
	for inner := range v.Body.All() {
		for _, arg := range inner.Args {
			if !arg.In(v) {
				operands = append(operands, arg)
			}
		}
	}
	return operands
}

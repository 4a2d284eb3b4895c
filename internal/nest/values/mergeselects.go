package values

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// MergeArms does once what both arms of a branch do, and chooses among the
// operands instead: select(c, s+2*x, s+4*x) becomes s + select(c, 2, 4)*x.
func MergeArms(f *ir.Func, exact bool) *ir.Func {
	m := merger{users: f.Users()}
	m.isCarried = computedFrom(f, func(v *ir.Value) bool { return v.Op == ir.OpParam && !v.IsCounter() })
	indices := indexParts(f)
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v.Op != ir.OpSelect || v.Block.Depth == 0 || v.Kind() == ir.Bool || indices[v.ID] {
			return nil
		}
		cond := r.Of(v.Args[0])
		if found := m.findTwins(v, v, arms{v.Args[1], v.Args[2]}); found != nil {
			return m.merge(r, cond, found)
		}
		// The second arm may stand behind an else if.
		if rest := v.Args[2]; rest.Op == ir.OpSelect && len(m.users[rest.ID]) == 1 {
			if found := m.findTwins(v, rest, arms{v.Args[1], rest.Args[1]}); found != nil {
				either := r.Op(ir.OpOr, cond, r.Of(rest.Args[0]))
				return r.Op(ir.OpSelect, either, m.merge(r, cond, found), r.Of(rest.Args[2]))
			}
		}
		if v.Kind().IsFloat() && exact {
			return nil // a product by one changes a signalling NaN
		}
		return m.chooseOperand(r, v)
	})
}

// computedFrom returns whether a value is a source, or is computed from one by lanewise operations.
func computedFrom(f *ir.Func, isSource func(*ir.Value) bool) func(*ir.Value) bool {
	computed := make([]bool, f.Size)
	follows := func(v *ir.Value) bool { return isSource(v) || computed[v.ID] }
	for v := range f.Body.All() {
		computed[v.ID] = v.Op.Lanewise() && slices.ContainsFunc(v.Args, follows)
	}
	return follows
}

// indexParts tells, by ID, the integers from which addresses are computed.
// Accesses have changed places because their indices differ, so those must stay as they are.
func indexParts(f *ir.Func) []bool {
	indices := make([]bool, f.Size)
	for _, v := range slices.Backward(slices.Collect(f.Body.All())) {
		inIndex := indices[v.ID] && v.Kind().IsInt() && v.Op.Lanewise()
		for i, arg := range v.Args {
			indices[arg.ID] = indices[arg.ID] || inIndex || v.Addresses(i)
		}
	}
	return indices
}

type merger struct {
	users     [][]*ir.Value
	isCarried func(*ir.Value) bool // whether a value is computed from a carried one
}

// chooseOperand rewrites select(c, x+y, x) as x + select(c, y, 0), and the like, or
// returns nil. That needs no blend, or else takes it off the path from x.
func (m merger) chooseOperand(r *opt.Rewriter, v *ir.Value) *ir.Value {
	for _, arm := range []int{1, 2} {
		changed, x := v.Args[arm], v.Args[3-arm]
		cheap := []ir.Op{ir.OpAdd, ir.OpSub, ir.OpOr, ir.OpXor}
		if x.Kind().IsFloat() {
			cheap = []ir.Op{ir.OpMul}
		}
		at := slices.Index(changed.Args, x)
		updates := changed.Op.OneOf(cheap...) && (at == 0 || at > 0 && changed.Op.Commutes())
		if !updates || len(m.users[changed.ID]) > 1 || changed.Block != v.Block {
			continue
		}
		choice := r.OfAll(v.Args)
		choice[arm], choice[3-arm] = r.Of(changed.Args[1-at]), r.Const(v.Type, ir.Identity(changed.Op, v.Kind()))
		return r.Op(changed.Op, r.Of(x), r.Op(ir.OpSelect, choice...))
	}
	return nil
}

// arms is a value for when a condition holds, and one for when it does not.
type arms [2]*ir.Value

// operands pairs the arguments of two operations, and keeps a shared or a carried one together.
func (m merger) operands(a arms) []arms {
	x, y := a[0].Args, a[1].Args
	if a[0].Op.Commutes() && (x[0] == y[1] || x[1] == y[0] || m.isCarried(x[0]) != m.isCarried(y[0])) {
		y = []*ir.Value{y[1], y[0]}
	}
	pairs := make([]arms, len(x))
	for i := range x {
		pairs[i] = arms{x[i], y[i]}
	}
	return pairs
}

// alike reports whether one operation in a block can do the work of both values.
func (a arms) alike(in *ir.Block) bool {
	x, y := a[0], a[1]
	same := x.Op == y.Op && x.Imm == y.Imm && x.Type == y.Type
	if x == y || !same || !x.Op.Lanewise() || x.Block != in || y.Block != in {
		return false
	}
	switch x.Op {
	case ir.OpDiv, ir.OpRem, ir.OpShl, ir.OpShr:
		// These are much cheaper by a fixed integer.
		return x.Kind().IsFloat() || x.Args[1] == y.Args[1]
	case ir.OpConvert:
		return false // a choice in lanes of another width would need another mask
	}
	return x.Args[len(x.Args)-1].Type == y.Args[len(y.Args)-1].Type
}

// Costs, in halves of a simple operation.
const (
	operationCost = 2
	selectCost    = 3
	divisionCost  = 16
)

// cost returns what it takes to choose between two values. Products can then no longer be contracted.
func (a arms) cost() int {
	if a[0].Fusable() && a[1].Fusable() {
		return selectCost + 2*operationCost
	}
	return selectCost
}

// findTwins returns the pairs of operations under two arms that it pays to merge,
// each before its operands, or nil. Nothing but its arm may use such an operation.
func (m merger) findTwins(first, second *ir.Value, top arms) (best []arms) {
	taken := [2]map[*ir.Value]bool{{first: true}, {second: true}}
	private := func(a arms) bool {
		return !taken[0][a[0]] && !taken[1][a[1]] &&
			!slices.ContainsFunc(m.users[a[0].ID], func(u *ir.Value) bool { return !taken[0][u] }) &&
			!slices.ContainsFunc(m.users[a[1].ID], func(u *ir.Value) bool { return !taken[1][u] })
	}
	// A reduction would be none if its value came in through both operands.
	uneven := func(a arms) bool { return m.isCarried(a[0]) != m.isCarried(a[1]) }
	var twins []arms
	open, gain, most := []arms{top}, 0, 0 // each open pair needs a select
	for {
		i := slices.IndexFunc(open, func(a arms) bool {
			return a.alike(first.Block) && private(a) && !slices.ContainsFunc(m.operands(a), uneven)
		})
		if i < 0 {
			return best
		}
		twin := open[i]
		open, twins = slices.Delete(open, i, i+1), append(twins, twin)
		taken[0][twin[0]], taken[1][twin[1]] = true, true
		gain += twin.cost() + operationCost
		if twin[0].Op.OneOf(ir.OpDiv, ir.OpRem, ir.OpSqrt) {
			gain += divisionCost
		}
		for _, operand := range m.operands(twin) {
			if operand[0] != operand[1] && !slices.Contains(open, operand) {
				open, gain = append(open, operand), gain-operand.cost()
			}
		}
		if gain > most {
			best, most = twins, gain
		}
	}
}

// merge returns the first of some twins, as cond chooses it.
func (m merger) merge(r *opt.Rewriter, cond *ir.Value, twins []arms) (made *ir.Value) {
	merged := map[*ir.Value]*ir.Value{} // each equals its key wherever that key's arm is chosen
	copied := func(v *ir.Value) *ir.Value {
		if merged[v] != nil {
			return merged[v]
		}
		return r.Of(v)
	}
	for _, twin := range slices.Backward(twins) {
		like := *twin[0]
		like.Args = nil
		for _, operand := range m.operands(twin) {
			like.Args = append(like.Args, r.Op(ir.OpSelect, cond, copied(operand[0]), copied(operand[1])))
		}
		made = r.Make(like)
		merged[twin[0]], merged[twin[1]] = made, made
	}
	return made
}

package vector

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/combine"
	"github.com/kerngen/kerngen/internal/ir"
)

// accumulator is the vector form of a carried value, in one chain.
type accumulator []*ir.Value

// recurrence keeps one carried value, or one picked group, of one row.
type recurrence interface {
	// Regroups reports whether its result depends on which lane and chain take each iteration.
	Regroups() bool
	// shared reports whether all chains use one accumulator.
	shared() bool
	// fresh returns an accumulator that has seen no iterations.
	fresh() accumulator
	// bind returns how to get each chain's value of a param, and of anything
	// else that the recurrence computes; and how to advance, once the body is done.
	bind(s *scope, accs []accumulator) (map[*ir.Value]func() []*ir.Value, func() []accumulator)
	// merge folds the accumulators of several chains into one.
	merge(accs []accumulator) accumulator
	// close stores in finals the scalar value of each param, after done iterations.
	close(acc accumulator, done *ir.Value, finals map[*ir.Value]*ir.Value)
}

// loopContext is what every recurrence knows of where it works.
type loopContext struct {
	*widener
	*analysis.Carried
	*layout
	outer *scope
	row   int
	lanes int
	inits map[*ir.Value]*ir.Value
}

// own returns the instances of v that belong to the row, as vectors.
func (b loopContext) own(s *scope, v *ir.Value) []*ir.Value {
	return b.wide(s, v, b.lanes)[b.row*s.strip.chains:][:s.strip.chains]
}

// unused provides the param of a recurrence that computes its next value from the Step alone.
func (b loopContext) unused(s *scope) providers {
	return providers{b.Param: func() []*ir.Value {
		return spread([]*ir.Value{b.Const(b.vectorOf(b.Param.Kind()), 0)}, s.strip.chains)
	}}
}

func (b loopContext) monoid() combine.Monoid { return combine.Of(b.Builder, b.Carried) }

func (b loopContext) prefixes(op ir.Op, x *ir.Value) *ir.Value {
	return b.Make(ir.Value{Op: ir.OpScan, Type: x.Type, Args: []*ir.Value{x}, Imm: int64(op)})
}

// ifZero returns what careful makes of otherwise, if any lane of an extreme is zero.
func (b loopContext) ifZero(extreme, otherwise *ir.Value, careful func() *ir.Value) *ir.Value {
	isZero := b.anyOf([]*ir.Value{b.OpImm(ir.OpEq, extreme, 0)})
	redo := func() []*ir.Value { return []*ir.Value{careful()} }
	return b.outOfLine(isZero, "zeros may tie", progress{b.Int(0), []*ir.Value{otherwise}}, redo)[0]
}

func (b loopContext) vectorOf(k ir.Kind) ir.Type { return ir.Type{Kind: k, Lanes: b.lanes} }

// committed returns next in the lanes whose iteration counts, and otherwise in the rest.
func (b loopContext) committed(s *scope, next, otherwise *ir.Value) *ir.Value {
	return b.Builder.Op(ir.OpSelect, b.and(b.lanes, s.strip.commit), next, otherwise)
}

func (w *widener) slide(a, b *ir.Value, by int) *ir.Value {
	if by == a.Type.Lanes {
		return b
	}
	return w.Make(ir.Value{Op: ir.OpSlide, Type: a.Type, Args: []*ir.Value{a, b}, Imm: int64(by)})
}

// recurrences is all those of a loop. Their accumulators travel through
// regions as one flat list.
type recurrences struct {
	*widener
	loop  *ir.Value
	rows  int
	lanes int
	all   []recurrence // row by row
}

func (w *widener) newRecurrences(s *scope, l *layout, lanes, chains int, scalars []*ir.Value) *recurrences {
	c := &recurrences{widener: w, loop: l.loop, rows: s.n, lanes: lanes}
	for row := range s.n {
		inits := map[*ir.Value]*ir.Value{}
		for i, param := range l.loop.Body.Params[1:] {
			inits[param] = scalars[i*s.n+row]
		}
		for _, carried := range l.carried {
			if b := (loopContext{w, carried, l, s, row, lanes, inits}); carried.Class != analysis.Serial {
				c.all = append(c.all, newRecurrence(b, chains))
			} else if carried.Params()[0] == l.cycle.Params[0] {
				c.all = append(c.all, cycle{loopContext: b, Cycle: l.cycle})
			}
		}
	}
	return c
}

func newRecurrence(b loopContext, chains int) recurrence {
	switch {
	case b.needsPositions(b.Carried, b.outer.n):
		return newPick(b)
	case b.Class == analysis.Pick && b.Param.Kind().IsFloat():
		return floatExtreme{b}
	case b.Class == analysis.Previous:
		return previous{loopContext: b}
	case b.Counts() != nil:
		return newCounter(b, chains)
	case b.Class == analysis.Scan && b.Cond != nil:
		return segmented{scan{loopContext: b}}
	case b.Class == analysis.Scan && b.Group != nil && b.lanes == 1:
		return delayLine{loopContext: b}
	case b.Class == analysis.Scan && b.Group != nil:
		return lagged{loopContext: b}
	case b.Factor != nil:
		return newLinear(b)
	case b.Class == analysis.Scan:
		return scan{loopContext: b}
	}
	if sum := newNarrowSum(b, chains); sum != nil {
		return sum
	}
	if count := newBitCount(b, chains); count != nil {
		return count
	}
	if sums := newFieldSums(b); sums != nil {
		return sums
	}
	if b.Regroups() && b.Op == ir.OpMul {
		return product{reduction{b}}
	}
	if isStrictExtreme(b) {
		return strictExtreme{reduction{b}}
	}
	return reduction{b}
}

// unpack splits a state into each recurrence's accumulators.
func (c *recurrences) unpack(state []*ir.Value, chains int) [][]accumulator {
	all := make([][]accumulator, len(c.all))
	for i, k := range c.all {
		size := len(k.fresh())
		for chain := range chains {
			if chain == 0 || !k.shared() {
				all[i], state = append(all[i], state[:size]), state[size:]
			}
		}
	}
	return all
}

// remapping gives the new accumulators of recurrence i, from its old ones.
type remapping func(i int, accs []accumulator) []accumulator

// remap builds a state from what change makes of each recurrence's accumulators.
func (c *recurrences) remap(state []*ir.Value, chains int, change remapping) (changed []*ir.Value) {
	for i, accs := range c.unpack(state, chains) {
		for _, acc := range change(i, accs) {
			changed = append(changed, acc...)
		}
	}
	return changed
}

func (c *recurrences) fresh() (state []*ir.Value) {
	for _, k := range c.all {
		state = append(state, k.fresh()...)
	}
	return state
}

// spread makes the state of one chain that of the last of several.
func (c *recurrences) spread(state []*ir.Value, chains int) []*ir.Value {
	return c.remap(state, 1, func(i int, accs []accumulator) []accumulator {
		if c.all[i].shared() {
			return accs
		}
		return append(slices.Repeat([]accumulator{c.all[i].fresh()}, chains-1), accs...)
	})
}

func (c *recurrences) merge(state []*ir.Value, chains int) []*ir.Value {
	return c.remap(state, chains, func(i int, accs []accumulator) []accumulator {
		if len(accs) == 1 {
			return accs
		}
		return []accumulator{c.all[i].merge(accs)}
	})
}

func (c *recurrences) first(state []*ir.Value, chains int) []*ir.Value {
	return c.remap(state, chains, func(_ int, accs []accumulator) []accumulator { return accs[:1] })
}

// rotate drops the first chain, and appends the state of one chain as the last.
func (c *recurrences) rotate(state, last []*ir.Value, chains int) []*ir.Value {
	lasts := c.unpack(last, 1)
	return c.remap(state, chains, func(i int, accs []accumulator) []accumulator {
		return slices.Concat(accs[1:], lasts[i])
	})
}

// slide moves the slots of each reduction down by one lane, as a ring.
func (c *recurrences) slide(state []*ir.Value, chains int) []*ir.Value {
	return c.remap(state, chains, func(i int, accs []accumulator) []accumulator {
		if !c.all[i].Regroups() {
			return accs
		}
		moved := make([]accumulator, chains)
		for chain := range moved {
			own, next := accs[chain], accs[(chain+1)%chains]
			moved[chain] = each(len(own), func(j int) *ir.Value { return c.widener.slide(own[j], next[j], 1) })
		}
		return moved
	})
}

// bind gives a strip its params, and returns how to get the state that follows it.
func (c *recurrences) bind(s *scope, state []*ir.Value) func() []*ir.Value {
	var advances []func() []accumulator
	for i, accs := range c.unpack(state, s.strip.chains) {
		provides, advance := c.all[i].bind(s, accs)
		for v, ownRow := range provides {
			earlierRows := s.late[v]
			s.late[v] = ownRow
			if earlierRows != nil {
				s.late[v] = func() []*ir.Value { return slices.Concat(earlierRows(), ownRow()) }
			}
		}
		advances = append(advances, advance)
	}
	return func() []*ir.Value {
		return c.remap(state, s.strip.chains, func(i int, _ []accumulator) []accumulator { return advances[i]() })
	}
}

// close returns the loop's carried scalars, by param and then by row.
func (c *recurrences) close(state []*ir.Value, done *ir.Value) (scalars []*ir.Value) {
	finals := make([]map[*ir.Value]*ir.Value, c.rows)
	for i, accs := range c.unpack(state, 1) {
		row := i * c.rows / len(c.all)
		if finals[row] == nil {
			finals[row] = map[*ir.Value]*ir.Value{}
		}
		c.all[i].close(accs[0], done, finals[row])
	}
	for _, param := range c.loop.Body.Params[1:] {
		scalars = append(scalars, each(c.rows, func(row int) *ir.Value { return finals[row][param] })...)
	}
	return scalars
}

type providers = map[*ir.Value]func() []*ir.Value

// column returns one value of each accumulator.
func column(accs []accumulator, i int) []*ir.Value {
	return each(len(accs), func(chain int) *ir.Value { return accs[chain][i] })
}

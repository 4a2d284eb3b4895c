// Package combine is the algebra of the values that a loop carries.
//
// A value that can be computed in parts is a monoid: each part starts from the Identity, Lift takes
// one iteration into it, and Combine joins two parts. Lanes, chains, threads and a GPU's threads are
// only different ways to cut a loop into parts, and all of them use this package.
//
// A reduction combines with its own operation, in any order. A pick, such as an extreme with its
// place or the last match, keeps the values of one iteration. Its state has the position of that
// iteration, which makes Combine commutative too. All ties are settled here.
//
// The code that this package builds is the same for scalars and for vectors.
package combine

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// Nowhere is the position of a part that has picked nothing. It stays negative when lanes are added to it.
const Nowhere = -1 << 30

// State is what some iterations come to.
type State struct {
	Values   []*ir.Value // one for each of Monoid.Params; nil for any that the user does without
	Position *ir.Value   // a signed integer; nil for a reduction, or an integer extreme that nothing follows
}

// Monoid builds the operations on one reduction or pick.
type Monoid struct {
	*analysis.Carried
	b *opt.Builder
}

// Of returns the monoid of a value. One that is only ever overwritten is a pick of the last iteration.
func Of(b *opt.Builder, c *analysis.Carried) Monoid {
	if c.Class == analysis.Previous {
		c = &analysis.Carried{Class: analysis.Pick, Param: c.Param, Group: []*ir.Value{c.Param}, Key: -1, Last: true}
	}
	return Monoid{c, b}
}

// Params returns the params whose values make up a state.
func (m Monoid) Params() []*ir.Value {
	if m.Class == analysis.Pick {
		return m.Group
	}
	return []*ir.Value{m.Param}
}

// Neutral returns the value that Op leaves every other unchanged by.
func (m Monoid) Neutral(t ir.Type) *ir.Value { return m.b.Const(t, ir.Identity(m.Op, t.Kind)) }

// Identity returns the state of no iterations. A pick keeps the loop's first values,
// since any part may have to beat them.
func (m Monoid) Identity(first []*ir.Value, position ir.Type) State {
	if m.Class == analysis.Pick {
		return State{first, m.b.Const(position, Nowhere)}
	}
	return State{Values: []*ir.Value{m.Neutral(first[0].Type)}}
}

// Lift returns a pick after one more iteration, whose values of gives. Only lanes that are active count.
func (m Monoid) Lift(before State, of func(*ir.Value) *ir.Value, position, active *ir.Value) State {
	taken := State{make([]*ir.Value, len(m.Group)), position}
	for i, kept := range before.Values {
		if kept != nil {
			taken.Values[i] = of(m.Values[i])
		}
	}
	return m.choose(m.b.Op(ir.OpAnd, m.Takes(of), active), taken, before)
}

// Takes reports whether an iteration, whose values of gives, replaces those of a pick.
func (m Monoid) Takes(of func(*ir.Value) *ir.Value) *ir.Value {
	switch {
	case m.Cond == nil:
		return m.b.True()
	case m.Cond.Block.Depth > m.Param.Block.Depth: // an inner loop picks, and prefers the first
		return m.Beats(of(m.Group[m.Key].Next()), of(m.Group[m.Key]))
	case m.Negated:
		return m.b.Op(ir.OpNot, of(m.Cond))
	}
	return of(m.Cond)
}

// Combine returns the state of the iterations of two parts together.
func (m Monoid) Combine(x, y State) State {
	b := m.b
	if m.Class != analysis.Pick || x.Position == nil {
		return State{Values: []*ir.Value{b.Op(m.Op, x.Values[0], y.Values[0])}}
	}
	wins := b.Op(ir.OpLt, x.Position, y.Position)
	if !m.Last {
		wins = b.Op(ir.OpLt, m.unsigned(y.Position), m.unsigned(x.Position))
	}
	if m.Key >= 0 {
		held, rival := x.Values[m.Key], y.Values[m.Key]
		wins = b.Op(ir.OpOr, m.Beats(rival, held), b.Op(ir.OpAnd, b.Op(ir.OpEq, held, rival), wins))
	}
	return m.choose(wins, y, x)
}

// Winner is Combine across the lanes of a pick, for the position alone. The keys are nil if it has none.
func (m Monoid) Winner(keys, positions *ir.Value) *ir.Value {
	b := m.b
	if keys != nil {
		extreme := b.Splat(b.Reduce(m.Extreme(), keys), keys.Type.Lanes)
		positions = b.Op(ir.OpSelect, b.Op(ir.OpEq, keys, extreme), positions, b.Const(positions.Type, Nowhere))
	}
	if positions = b.Convert(ir.I32, positions); m.Last {
		return b.Reduce(ir.OpMax, positions)
	}
	return b.Convert(ir.I32, b.Reduce(ir.OpMin, m.unsigned(positions)))
}

// unsigned puts Nowhere after every other position.
func (m Monoid) unsigned(position *ir.Value) *ir.Value {
	return m.b.Convert(ir.Unsigned(position.Kind().Size()), position)
}

// Beats reports whether x is strictly nearer than y to the extreme that is sought.
func (m Monoid) Beats(x, y *ir.Value) *ir.Value {
	if m.Op == ir.OpMin {
		return m.b.Op(ir.OpLt, x, y)
	}
	return m.b.Op(ir.OpLt, y, x)
}

// Extreme returns the operation that keeps the nearer of two values to the
// extreme that is sought. Of floats it keeps the second on a tie or a NaN.
func (m Monoid) Extreme() ir.Op {
	switch {
	case !m.Params()[max(m.Key, 0)].Kind().IsFloat():
		return m.Op
	case m.Op == ir.OpMin || m.Op == ir.OpMathMin:
		return ir.OpLesser
	}
	return ir.OpGreater
}

func (m Monoid) choose(cond *ir.Value, yes, no State) State {
	chosen := State{Values: make([]*ir.Value, len(yes.Values))}
	for i, v := range yes.Values {
		if v != nil {
			chosen.Values[i] = m.b.Op(ir.OpSelect, cond, v, no.Values[i])
		}
	}
	chosen.Position = m.b.Op(ir.OpSelect, cond, yes.Position, no.Position)
	return chosen
}

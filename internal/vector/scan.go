package vector

import "github.com/kerngen/kerngen/internal/ir"

// inOrder is part of the recurrences whose chains follow one another.
type inOrder struct{}

func (inOrder) shared() bool                         { return true }
func (inOrder) merge(accs []accumulator) accumulator { return accs[0] }

// scan keeps a running value in every lane, and adds each vector's prefixes to it.
type scan struct {
	loopContext
	inOrder
}

func (c scan) fresh() accumulator { return accumulator{c.Splat(c.inits[c.Param], c.lanes)} }

func (c scan) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	b, op := c.Builder, c.Op
	var earlier *ir.Value // what the chains so far add up to
	provides, advance := c.bindBy(s, accs[0][0], func(chain int, running *ir.Value) (next, last *ir.Value) {
		prefix := c.prefixes(op, c.withoutNaN(c.own(s, c.Step)[chain]))
		if !c.varies[c.Step] {
			// The prefixes of a whole strip are then made once, and no chain waits for another.
			if running = accs[0][0]; chain > 0 {
				prefix = b.Op(op, prefix, earlier)
			}
			earlier = c.lastLane(prefix)
		}
		return b.Op(op, prefix, running), b.Op(op, c.lastLane(prefix), running)
	})
	if op == ir.OpAdd && c.Param.Kind().IsInt() {
		provides[c.Param] = func() []*ir.Value {
			after, steps := provides[c.Param.Next()](), c.own(s, c.Step)
			return each(len(after), func(chain int) *ir.Value { return b.Op(ir.OpSub, after[chain], steps[chain]) })
		}
	}
	return provides, advance
}

// withoutNaN returns a step in which the identity stands for a NaN that the scan ignores. It would hide later lanes.
func (c scan) withoutNaN(step *ir.Value) *ir.Value {
	if c.Op == ir.OpLesser || c.Op == ir.OpGreater {
		return c.OpImm(c.Op, step, ir.Identity(c.Op, step.Kind()))
	}
	return step
}

// scanStep returns the value after each iteration of a chain, and that after the last in every lane.
type scanStep func(chain int, running *ir.Value) (next, last *ir.Value)

// bindBy binds a scan that takes its chains one after another.
func (c scan) bindBy(s *scope, running *ir.Value, step scanStep) (providers, func() []accumulator) {
	var before, after []*ir.Value
	compute := func() {
		for chain := len(after); chain < s.strip.chains; chain++ {
			next, last := step(chain, running)
			before, after, running = append(before, c.slide(running, next, c.lanes-1)), append(after, next), last
		}
	}
	return providers{
			c.Param:        func() []*ir.Value { compute(); return before },
			c.Param.Next(): func() []*ir.Value { compute(); return after },
		},
		func() []accumulator { compute(); return []accumulator{{running}} }
}

func (c scan) lastLane(x *ir.Value) *ir.Value { return c.Splat(c.Extract(x, c.lanes-1), c.lanes) }

func (c scan) close(acc accumulator, _ *ir.Value, finals map[*ir.Value]*ir.Value) {
	finals[c.Param] = c.Extract(acc[0], 0)
}

// segmented is a scan that some iterations start afresh. Each lane combines the steps since the nearest that does.
type segmented struct{ scan }

func (c segmented) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	b, t := c.Builder, c.vectorOf(ir.Signed(c.Param.Kind().Size()))
	// after returns the steps of some lanes combined with what came before, unless one has started afresh.
	after := func(started, steps, before *ir.Value) *ir.Value {
		if c.Op != ir.OpSelect {
			before = b.Op(c.Op, steps, before)
		}
		return b.Op(ir.OpSelect, b.OpImm(ir.OpLt, started, 0), steps, before)
	}
	return c.bindBy(s, accs[0][0], func(chain int, running *ir.Value) (next, last *ir.Value) {
		starts, steps, none := c.own(s, c.Cond)[chain], c.own(s, c.Step)[chain], b.Const(t, 0)
		if c.Negated {
			starts = b.Op(ir.OpNot, starts)
		}
		started := b.Op(ir.OpSelect, starts, b.Const(t, -1), none)
		steps = b.Op(ir.OpSelect, starts, c.own(s, c.Values[0])[chain], c.withoutNaN(steps))
		for by := 1; by < c.lanes; by *= 2 {
			steps = after(started, steps, c.slide(c.identity(), steps, c.lanes-by))
			started = b.Op(ir.OpOr, started, c.slide(none, started, c.lanes-by))
		}
		return after(started, steps, running), after(c.lastLane(started), c.lastLane(steps), running)
	})
}

func (b loopContext) identity() *ir.Value {
	return b.Const(b.vectorOf(b.Param.Kind()), ir.Identity(b.Op, b.Param.Kind()))
}

// previous keeps the last vector of values, to shift its last lane into the next.
type previous struct {
	loopContext
	inOrder
}

func (c previous) fresh() accumulator { return accumulator{c.Splat(c.inits[c.Param], c.lanes)} }

func (c previous) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	shifted := func() []*ir.Value {
		values := append([]*ir.Value{accs[0][0]}, c.own(s, c.Param.Next())...)
		return each(s.strip.chains, func(chain int) *ir.Value {
			return c.slide(values[chain], values[chain+1], c.lanes-1)
		})
	}
	last := func() []accumulator { return []accumulator{c.own(s, c.Param.Next())[s.strip.chains-1:]} }
	return providers{c.Param: shifted}, last
}

func (c previous) close(acc accumulator, _ *ir.Value, finals map[*ir.Value]*ir.Value) {
	finals[c.Param] = c.Extract(acc[0], c.lanes-1)
}

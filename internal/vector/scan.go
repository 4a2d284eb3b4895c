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
	provides, advance := c.bindBy(s, accs[0][0], func(chain int, running *ir.Value) (next, last *ir.Value) {
		step := c.own(s, c.Step)[chain]
		if op == ir.OpLesser || op == ir.OpGreater {
			step = b.OpImm(op, step, ir.Identity(op, step.Kind())) // a NaN would hide the lanes after it
		}
		prefix := c.prefixes(op, step)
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

// held is a value that some iterations replace and the others keep. Each lane takes it from the nearest that has one.
type held struct{ scan }

func (c held) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	b, t := c.Builder, c.vectorOf(ir.Signed(c.Param.Kind().Size()))
	return c.bindBy(s, accs[0][0], func(chain int, running *ir.Value) (next, last *ir.Value) {
		takes, values, none := c.own(s, c.Cond)[chain], c.own(s, c.Step)[chain], b.Const(t, 0)
		if c.Negated {
			takes = b.Op(ir.OpNot, takes)
		}
		has := b.Op(ir.OpSelect, takes, b.Const(t, -1), none)
		for by := 1; by < c.lanes; by *= 2 {
			values = b.Op(ir.OpSelect, b.OpImm(ir.OpLt, has, 0), values, c.slide(values, values, c.lanes-by))
			has = b.Op(ir.OpOr, has, c.slide(none, has, c.lanes-by))
		}
		return b.Op(ir.OpSelect, b.OpImm(ir.OpLt, has, 0), values, running),
			b.Op(ir.OpSelect, b.OpImm(ir.OpLt, c.lastLane(has), 0), c.lastLane(values), running)
	})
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

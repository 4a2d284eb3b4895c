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
	var before, after []*ir.Value
	running := accs[0][0]
	compute := func() {
		if after != nil {
			return
		}
		for _, step := range c.own(s, c.Step) {
			if op == ir.OpLesser || op == ir.OpGreater {
				step = b.OpImm(op, step, ir.Identity(op, step.Kind())) // a NaN would hide the lanes after it
			}
			prefix := c.prefixes(op, step)
			next := b.Op(op, prefix, running)
			if op == ir.OpAdd && step.Kind().IsInt() {
				before = append(before, b.Op(ir.OpSub, next, step))
			} else {
				before = append(before, c.slide(running, next, c.lanes-1))
			}
			after, running = append(after, next), b.Op(op, b.Splat(b.Extract(prefix, c.lanes-1), c.lanes), running)
		}
	}
	return providers{
			c.Param:        func() []*ir.Value { compute(); return before },
			c.Param.Next(): func() []*ir.Value { compute(); return after },
		},
		func() []accumulator { compute(); return []accumulator{{running}} }
}

func (c scan) close(acc accumulator, _ *ir.Value, finals map[*ir.Value]*ir.Value) {
	finals[c.Param] = c.Extract(acc[0], 0)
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

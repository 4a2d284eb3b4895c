package vector

import (
	"cmp"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/combine"
	"github.com/kerngen/kerngen/internal/ir"
)

// pick lets each lane pick among its own iterations, and notes where. The
// position settles ties between lanes, and gives the members that follow from
// the index, so those need no lanes of their own and cannot overflow.
type pick struct {
	loopContext
	kept     []int // the members of the group that an accumulator holds; their position comes last
	position ir.Type
}

func newPick(b loopContext) *pick {
	p := &pick{loopContext: b, position: b.vectorOf(ir.I32)}
	if b.masks.Of(b.Cond) == 8 {
		p.position.Kind = ir.I64
	}
	for i := range b.Group {
		if i == b.Key || !p.followsIndex(i) {
			p.kept = append(p.kept, i)
		}
	}
	return p
}

// needsPositions reports whether a carried value is a pick that has to note where it picked.
func (l *layout) needsPositions(c *analysis.Carried, rows int) bool {
	loneKey := len(c.Group) == 1 && c.Key == 0
	return c.Class == analysis.Pick && (!loneKey || c.Param.Kind().IsFloat() && !l.canRescan(rows))
}

func (p *pick) followsIndex(member int) bool {
	v := p.Values[member]
	_, _, linear := p.polys.Of(v).Stride(p.loop)
	return v.Kind().IsInt() && linear
}

func (*pick) shared() bool { return false }

func (p *pick) state(acc accumulator) combine.State {
	s := combine.State{Values: make([]*ir.Value, len(p.Group)), Position: acc[len(p.kept)]}
	for i, member := range p.kept {
		s.Values[member] = acc[i]
	}
	return s
}

func (p *pick) accumulator(s combine.State) accumulator {
	return append(each(len(p.kept), func(i int) *ir.Value { return s.Values[p.kept[i]] }), s.Position)
}

func (p *pick) first(member int) *ir.Value { return p.Splat(p.inits[p.Group[member]], p.lanes) }

func (p *pick) fresh() accumulator {
	return p.accumulator(p.monoid().Identity(each(len(p.Group), p.first), p.position))
}

func (p *pick) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	provides := providers{}
	for member, param := range p.Group {
		provides[param] = func() []*ir.Value {
			return each(len(accs), func(chain int) *ir.Value {
				return cmp.Or(p.state(accs[chain]).Values[member], p.first(member))
			})
		}
	}
	return provides, func() (nexts []accumulator) {
		for chain, acc := range accs {
			of := func(v *ir.Value) *ir.Value { return p.own(s, v)[chain] }
			lifted := p.monoid().Lift(p.state(acc), of, p.here(s), p.and(p.lanes, s.strip.commit))
			nexts = append(nexts, p.accumulator(lifted))
		}
		return nexts
	}
}

// here returns the start of the strip, which is all that chains note; merge and close add the rest.
func (p *pick) here(s *scope) *ir.Value {
	return p.Splat(p.Convert(p.position.Kind, s.strip.at), p.lanes)
}

func (p *pick) merge(accs []accumulator) accumulator {
	states := make([]combine.State, len(accs))
	for chain, acc := range accs {
		states[chain] = p.state(acc)
		states[chain].Position = p.OpImm(ir.OpAdd, states[chain].Position, int64(chain*p.lanes))
	}
	return p.accumulator(byHalves(states, p.monoid().Combine))
}

func (p *pick) close(acc accumulator, _ *ir.Value, finals map[*ir.Value]*ir.Value) {
	b, m, held := p.Builder, p.monoid(), p.state(acc)
	var keys *ir.Value
	if p.Key >= 0 {
		keys = held.Values[p.Key]
	}
	places := b.Op(ir.OpAdd, held.Position, b.Vector(p.position, func(lane int64) int64 { return lane }))
	won := m.Winner(keys, places)
	winner, at := b.Op(ir.OpEq, places, b.Splat(b.Convert(p.position.Kind, won), p.lanes)), b.Convert(ir.I64, won)
	for member, param := range p.Group {
		var value *ir.Value
		switch {
		case member == p.Key:
			// Only a zero can differ from the keys that it ties with.
			finals[param] = b.Reduce(m.Extreme(), keys)
			if param.Kind().IsFloat() {
				finals[param] = p.ifZero(finals[param], finals[param], func() *ir.Value { return p.only(winner, keys) })
			}
			continue
		case held.Values[member] != nil:
			value = p.only(winner, held.Values[member])
		default:
			value = p.polys.Of(p.Values[member]).Build(b, func(f *ir.Value) *ir.Value {
				if f == p.loop.Counter() {
					return at
				}
				return p.get(p.outer, f)[p.row]
			})
		}
		finals[param] = b.Op(ir.OpSelect, b.OpImm(ir.OpLt, at, 0), p.inits[param], b.Convert(param.Kind(), value))
	}
}

// only returns the lane of x that a mask singles out.
func (p *pick) only(mask, x *ir.Value) *ir.Value {
	b := p.Builder
	if x.Kind() == ir.Bool {
		return p.anyOf([]*ir.Value{b.Op(ir.OpAnd, mask, x)})
	}
	bits := b.Bitcast(ir.Signed(x.Kind().Size()), x)
	return b.Bitcast(x.Kind(), p.Reduce(ir.OpOr, b.Op(ir.OpSelect, mask, bits, b.Const(bits.Type, 0))))
}

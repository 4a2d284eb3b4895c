package vector

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// nowhere is the position of a lane that has picked nothing. It stays negative when lanes are added.
const nowhere = -1 << 30

// pick lets each lane pick among its own iterations, and notes where. The
// position settles ties between lanes, and gives the members that follow from
// the index, so those need no lanes of their own and cannot overflow.
type pick struct {
	berth
	kept     []int // the members of the group that lanes hold; their position comes last
	position ir.Type
}

// needsPositions reports whether a carried value is a pick that has to note where it picked.
func (l *layout) needsPositions(c *analysis.Carried, rows int) bool {
	return c.Class == analysis.Pick && (len(c.Group) > 1 || c.Key < 0 || c.Param.Kind().IsFloat() && !l.canRescan(rows))
}

func newPick(b berth) *pick {
	p := &pick{berth: b, position: b.vectorOf(ir.I32)}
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

func (p *pick) followsIndex(member int) bool {
	v := p.Values[member]
	_, _, linear := p.polys.Of(v).Stride(p.loop)
	return v.Kind().IsInt() && linear
}

func (*pick) shared() bool { return false }

func (p *pick) fresh() (acc accumulator) {
	for _, member := range p.kept {
		acc = append(acc, p.Splat(p.inits[p.Group[member]], p.lanes))
	}
	return append(acc, p.Const(p.position, nowhere))
}

func (p *pick) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	provides := providers{}
	for member, param := range p.Group {
		provides[param] = func() []*ir.Value {
			if i := slices.Index(p.kept, member); i >= 0 {
				return column(accs, i)
			}
			return each(len(accs), func(int) *ir.Value { return p.Splat(p.inits[param], p.lanes) })
		}
	}
	return provides, func() (nexts []accumulator) {
		b := p.Builder
		for chain, cond := range p.own(s, p.Cond) {
			if p.Negated {
				cond = b.Op(ir.OpNot, cond)
			}
			var taken accumulator
			for _, member := range p.kept {
				taken = append(taken, p.own(s, p.Values[member])[chain])
			}
			nexts = append(nexts, p.choose(p.and(p.lanes, cond, s.strip.commit), append(taken, p.here(s)), accs[chain]))
		}
		return nexts
	}
}

// here returns the start of the strip, which is all that chains note; merge and close add the rest.
func (p *pick) here(s *scope) *ir.Value {
	return p.Splat(p.Convert(p.position.Kind, s.strip.at), p.lanes)
}

func (p *pick) choose(cond *ir.Value, yes, no accumulator) accumulator {
	return each(len(yes), func(i int) *ir.Value { return p.Builder.Op(ir.OpSelect, cond, yes[i], no[i]) })
}

// better returns, lane by lane, the pick that the loop in order would have ended with.
func (p *pick) better(x, y accumulator) accumulator {
	b, last := p.Builder, len(x)-1
	wins := b.Op(ir.OpLt, x[last], y[last])
	if !p.Last {
		// Unsigned, a lane that picked nothing comes after all others.
		k := ir.Unsigned(p.position.Kind.Size())
		wins = b.Op(ir.OpLt, b.Convert(k, y[last]), b.Convert(k, x[last]))
	}
	if key := slices.Index(p.kept, p.Key); key >= 0 {
		lo, hi := x[key], y[key]
		if p.Op == ir.OpMin {
			lo, hi = hi, lo
		}
		wins = b.Op(ir.OpOr, b.Op(ir.OpLt, lo, hi), b.Op(ir.OpAnd, b.Op(ir.OpEq, lo, hi), wins))
	}
	return p.choose(wins, y, x)
}

func (p *pick) moved(acc accumulator, by *ir.Value) accumulator {
	last := len(acc) - 1
	return append(slices.Clone(acc[:last]), p.Builder.Op(ir.OpAdd, acc[last], by))
}

func (p *pick) merge(accs []accumulator) accumulator {
	placed := make([]accumulator, len(accs))
	for chain, acc := range accs {
		placed[chain] = p.moved(acc, p.Const(p.position, int64(chain*p.lanes)))
	}
	return byHalves(placed, p.better)
}

// winner returns, as an I32, the place that the loop in order would have ended with. The keys may be nil.
func (p *pick) winner(keys, places *ir.Value) *ir.Value {
	b := p.Builder
	if keys != nil {
		extreme := b.Splat(p.across(ir.OpReduce, p.choice(), keys), p.lanes)
		places = b.Op(ir.OpSelect, b.Op(ir.OpEq, keys, extreme), places, b.Const(p.position, nowhere))
	}
	if p.Last {
		return p.across(ir.OpReduce, ir.OpMax, b.Convert(ir.I32, places))
	}
	return b.Convert(ir.I32, p.across(ir.OpReduce, ir.OpMin, b.Convert(ir.U32, places)))
}

func (p *pick) close(acc accumulator, _ *ir.Value, finals map[*ir.Value]*ir.Value) {
	b := p.Builder
	var keys *ir.Value
	if key := slices.Index(p.kept, p.Key); key >= 0 {
		keys = acc[key]
	}
	places := p.moved(acc, b.Vector(p.position, func(lane int64) int64 { return lane }))[len(acc)-1]
	won := p.winner(keys, places)
	winner, at := b.Op(ir.OpEq, places, b.Splat(b.Convert(p.position.Kind, won), p.lanes)), b.Convert(ir.I64, won)
	for member, param := range p.Group {
		if member == p.Key {
			// Only a zero can differ from the keys that it ties with.
			if finals[param] = p.across(ir.OpReduce, p.choice(), keys); param.Kind().IsFloat() {
				finals[param] = p.ifZero(finals[param], finals[param], func() *ir.Value { return p.only(winner, keys) })
			}
			continue
		}
		var value *ir.Value
		if i := slices.Index(p.kept, member); i >= 0 {
			value = p.only(winner, acc[i])
		} else {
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
	return b.Bitcast(x.Kind(), p.across(ir.OpReduce, ir.OpOr, b.Op(ir.OpSelect, mask, bits, b.Const(bits.Type, 0))))
}

package vector

import (
	"slices"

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

func newPick(b berth) carrier {
	if len(b.Group) == 1 && b.Key == 0 {
		if b.Param.Kind().IsInt() {
			return reduction{b}
		}
		if b.Param.Kind().IsFloat() && canRescan(b) {
			return floatExtreme{b}
		}
	}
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
		// Chains note the start of the strip; merge and close add the rest.
		here := b.Splat(b.Convert(p.position.Kind, s.strip.at), p.lanes)
		for chain, cond := range p.own(s, p.Cond) {
			if p.Negated {
				cond = b.Op(ir.OpNot, cond)
			}
			var taken accumulator
			for _, member := range p.kept {
				taken = append(taken, p.own(s, p.Values[member])[chain])
			}
			nexts = append(nexts, p.choose(p.and(p.lanes, cond, s.strip.commit), append(taken, here), accs[chain]))
		}
		return nexts
	}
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

func (p *pick) close(acc accumulator, _ *ir.Value, finals map[*ir.Value]*ir.Value) {
	b := p.Builder
	acc = p.moved(acc, b.Vector(p.position, func(lane int64) int64 { return lane }))
	for half := p.lanes / 2; half > 0; half /= 2 {
		acc = p.better(acc, each(len(acc), func(i int) *ir.Value { return p.slide(acc[i], acc[i], half) }))
	}
	at := b.Convert(ir.I64, b.Extract(acc[len(acc)-1], 0))
	for member, param := range p.Group {
		if i := slices.Index(p.kept, member); i >= 0 {
			finals[param] = b.Extract(acc[i], 0)
			continue
		}
		value := p.polys.Of(p.Values[member]).Build(b, func(f *ir.Value) *ir.Value {
			if f == p.loop.Counter() {
				return at
			}
			return p.get(p.outer, f)[p.row]
		})
		finals[param] = b.Op(ir.OpSelect, b.OpImm(ir.OpLt, at, 0), p.inits[param], b.Convert(param.Kind(), value))
	}
}

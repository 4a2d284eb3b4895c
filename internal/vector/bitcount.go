package vector

import "github.com/kerngen/kerngen/internal/ir"

// bitCount adds up population counts, where each takes many instructions, by the
// method of Harley and Seal. Every bit of a lane has a small counter, held across
// some planes, and only what overflows those is counted.
type bitCount struct {
	reduction
	sign   ir.Op // by which the counts go into the total
	words  *ir.Value
	planes int
}

// newBitCount returns nil if the sum gains nothing from it.
func newBitCount(b loopContext, chains int) *bitCount {
	step, sign := integerStep(b)
	if step == nil || chains < 4 {
		return nil
	}
	count := b.ranges.Source(step)
	if count.Op != ir.OpPopCount || !b.shape.lacks(count.Op, ir.U8) || !b.shape.lacks(count.Op, count.Kind()) {
		return nil
	}
	return &bitCount{reduction{b}, sign, count.Args[0], min(chains/4+1, 3)}
}

func (*bitCount) shared() bool { return true }

// fresh returns the total, and the planes from the lowest.
func (c *bitCount) fresh() accumulator {
	acc := c.reduction.fresh()
	for range c.planes {
		acc = append(acc, c.Const(c.vectorOf(c.words.Kind()), 0))
	}
	return acc
}

// counted adds to total the bits of some words that lie in a plane.
func (c *bitCount) counted(total *ir.Value, plane int, words ...*ir.Value) *ir.Value {
	b := c.Builder
	for _, word := range words {
		ones := b.Convert(total.Kind(), b.Op(ir.OpPopCount, word))
		total = b.Op(c.sign, total, b.OpImm(ir.OpShl, ones, int64(plane)))
	}
	return total
}

func (c *bitCount) bind(s *scope, accs []accumulator) (providers, func() []accumulator) {
	return c.unused(s), func() []accumulator {
		b, acc, words := c.Builder, append(accumulator{}, accs[0]...), c.own(s, c.words)
		words = each(len(words), func(i int) *ir.Value { return c.committed(s, words[i], b.Const(words[i].Type, 0)) })
		for plane := range c.planes {
			var carries []*ir.Value
			for ; len(words) >= 2; words = words[2:] {
				odd, both := b.Op(ir.OpXor, words[0], words[1]), b.Op(ir.OpAnd, words[0], words[1])
				carries = append(carries, b.Op(ir.OpOr, both, b.Op(ir.OpAnd, odd, acc[1+plane])))
				acc[1+plane] = b.Op(ir.OpXor, odd, acc[1+plane])
			}
			acc[0], words = c.counted(acc[0], plane, words...), carries
		}
		acc[0] = c.counted(acc[0], c.planes, words...)
		return []accumulator{acc}
	}
}

func (c *bitCount) close(acc accumulator, done *ir.Value, finals map[*ir.Value]*ir.Value) {
	total := acc[0]
	for plane, word := range acc[1:] {
		total = c.counted(total, plane, word)
	}
	c.reduction.close(accumulator{total}, done, finals)
}

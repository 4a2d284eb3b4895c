package harness

import "math"

// kerngenRange sums up the values that one output has taken.
type kerngenRange struct {
	low, high int64 // as ranks; low is the greater if there has been no number
	nan       bool
	moves     uint8 // the union of kerngenPart.move
}

// kerngenRank orders the numbers of one kind, with -0 before +0.
func kerngenRank(c kerngenCell) int64 {
	switch {
	case c.IsFloat() && c.Signed() < 0:
		return c.Signed() ^ int64(uint64(math.MaxUint64)>>(65-8*len(c.Data)))
	case c.IsFloat() || c.IsSigned():
		return c.Signed()
	}
	return int64(c.Bits() ^ 1<<63)
}

// kerngenValueAt returns the number of c's kind that has some rank.
func kerngenValueAt(c kerngenCell, rank int64) float64 {
	if !c.IsFloat() && !c.IsSigned() {
		return float64(uint64(rank) ^ 1<<63)
	}
	var data [8]byte
	c.Data = data[:len(c.Data)]
	c.SetBits(uint64(rank))
	c.SetBits(uint64(kerngenRank(c))) // which is its own inverse
	return c.Value()
}

// kerngenCloseTo reports whether two finite floats are a few ULP apart.
func kerngenCloseTo(c, d kerngenCell) bool {
	margin := 16 * kerngenFormatOf(c).unit * math.Abs(d.Value())
	return c.IsFloat() && math.Abs(c.Value()-d.Value()) <= margin && kerngenFinite(d.Value())
}

// move is 1 if a float is above its like in the previous element, 2 if it is below, and otherwise 0.
func (p *kerngenPart) move(i int) uint8 {
	if before := i - len(p.layout.Slots); before >= 0 && p.cell(i).IsFloat() {
		if a, b := p.cell(before).Value(), p.cell(i).Value(); a < b {
			return 1
		} else if a > b {
			return 2
		}
	}
	return 0
}

func kerngenRangeOf(c kerngenCell) kerngenRange {
	r := kerngenRange{low: math.MaxInt64, high: math.MinInt64}
	r.add(c)
	return r
}

func kerngenRangesOf(p *kerngenPart) []kerngenRange {
	ranges := make([]kerngenRange, p.cells())
	for i := range ranges {
		ranges[i] = kerngenRangeOf(p.cell(i))
	}
	return ranges
}

func kerngenWiden(ranges []kerngenRange, p *kerngenPart, withMoves bool) {
	for i := range ranges {
		if ranges[i].add(p.cell(i)); withMoves {
			ranges[i].moves |= p.move(i)
		}
	}
}

func (r *kerngenRange) add(c kerngenCell) {
	if c.IsNaN() {
		r.nan = true
		return
	}
	rank := kerngenRank(c)
	if rank < r.low {
		r.low = rank
	}
	if rank > r.high {
		r.high = rank
	}
}

// spread is the width of a range of numbers like c.
func (r *kerngenRange) spread(c kerngenCell) float64 {
	if r.low >= r.high {
		return 0
	}
	return kerngenValueAt(c, r.high) - kerngenValueAt(c, r.low)
}

// admits reports whether c is in the range, or near enough to have been missed by sampling.
func (r *kerngenRange) admits(c kerngenCell) bool {
	switch rank := kerngenRank(c); {
	case c.IsNaN():
		return r.nan
	case r.low <= rank && rank <= r.high || r.nan && r.low <= r.high:
		return true
	case r.low >= r.high || c.IsFloat() && (c.Value() == 0 || !kerngenFinite(c.Value())):
		return false // a variant must not reach these on its own
	}
	low, high, margin := kerngenValueAt(c, r.low), kerngenValueAt(c, r.high), r.spread(c)
	size := math.Max(-low, high)
	if c.IsFloat() && kerngenFinite(size) {
		// The few values of a narrow range have all been met.
		margin -= 2 * (4 + kerngenOwnULP) * kerngenFormatOf(c).ulp(size)
	}
	if margin >= size/2 {
		margin *= 1000 // no digit is significant, as near a pole or in a chaotic iteration
	}
	return margin > 0 && (math.IsInf(margin, 0) || low-margin <= c.Value() && c.Value() <= high+margin)
}

package trial

import (
	"math/rand/v2"
	"strconv"
	"strings"
)

// dimensions holds the values of the letters in an Arg's formulas.
type dimensions map[string]int

// newDimensions starts with small sizes, so that the first failure is easy to
// read. No nest over n, m and p runs for much over 100,000 iterations: past that, float32 sums
// of Small products would round.
func newDimensions(r *rand.Rand, depth, trial int) dimensions {
	var sizes [3]int
	last := trial == PerCase-1
	late := trial >= PerCase*3/4
	switch {
	case depth <= 1 && last && r.IntN(8) == 0:
		sizes[0] = 70_000 + r.IntN(5000)
	case depth <= 1 && late:
		sizes[0] = 71 + r.IntN(100<<r.IntN(4))
	case depth <= 1:
		sizes[0] = trial + r.IntN(12)*min(trial/8, 1)
	case last && r.IntN(2) == 0:
		sizes = [3]int{20 + r.IntN(26), 20 + r.IntN(26), 20 + r.IntN(26)}
	default:
		for i := range sizes {
			sizes[i] = r.IntN(min(3+trial/2, 40/depth))
		}
		longest := trial + 1
		if late && trial%4 == 0 {
			longest = 400
		}
		sizes[r.IntN(depth)] = r.IntN(longest + 1)
	}
	side := trial/4 + r.IntN(trial/2+1)
	if last { // long enough for a nest to give up on its fast paths
		side = 66 + r.IntN(70)
	}
	return dimensions{"n": sizes[0], "m": sizes[1], "p": sizes[2], "q": side,
		"d": r.IntN(4), "o": r.IntN(10), "u": pick(r, 1, 1, 1, 2, 3)}
}

func (d dimensions) evaluate(formula string) (sum int) {
	for term := range strings.SplitSeq(formula, "+") {
		product := 1
		for factor := range strings.SplitSeq(term, "*") {
			value, isLetter := d[factor]
			if !isLetter {
				var err error
				if value, err = strconv.Atoi(factor); err != nil {
					panic("bad formula " + strconv.Quote(formula))
				}
			}
			product *= value
		}
		sum += product
	}
	return sum
}

package tuner

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/timing"
)

// tolerance is how much slower than the best candidate the dispatcher may be.
const tolerance = 0.05

// unsampled holds primes that lie off the tuner's grid of sizes.
var unsampled = []int{43, 113, 331, 1277, 5003, 21011, 90001, 400009, 1500007, 12000017}

// check compares the dispatcher with the usual variant and the best candidate. The
// best is timed again after it has been picked, since luck had a part in its win.
func (s session) check(out io.Writer) error {
	var table strings.Builder
	misses, logSum, count := 0, 0.0, 0
	const budgetShare = 24
	_, err := s.sweep(slices.Values(unsampled), func(h heat, variants []string) []*runner {
		tracks := s.tracks(h.input, timing.Aligned, timing.Misaligned)
		h.runners = race(tracks, variants, s.budget/budgetShare, true)
		winner := slices.MinFunc(variants, func(a, b string) int { return cmp.Compare(h.cost(a), h.cost(b)) })
		final := race(tracks, []string{timing.Dispatch, variants[0], winner}, s.budget/budgetShare, false)
		usual, best, verdict := final[1], final[2], "ok"
		if usual.ratio()+usual.noise()+margin < 1 {
			verdict = "SLOWER THAN DEFAULT"
		} else if (best.ratio()+best.noise())*(1+tolerance) < 1 {
			verdict = "FAR FROM BEST"
		}
		if logSum, count = logSum+math.Log(usual.ratio()), count+1; verdict != "ok" {
			misses++
		}
		fmt.Fprintf(&table, "%s\tn=%-9d %12.1f ns  speed %.2f of default, %.2f of %-22s ±%.2f  %s\n",
			s.Name, h.n, final[0].typical(0), usual.ratio(), best.ratio(), best.variant, max(usual.noise(), best.noise()), verdict)
		return h.runners
	})
	if err != nil {
		return err
	}
	s.report("\n")
	_, err = fmt.Fprintf(out, "%s%s\tmean speed %.3f of default\n", &table, s.Name, math.Exp(logSum/float64(count)))
	if misses > 0 {
		return fmt.Errorf("the dispatcher fell short at %d of %d sizes", misses, count)
	}
	return err
}

package tuner

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/tuning/timing"
)

// tolerance is how much slower than the best candidate the dispatcher may be, and NameParallel than Name.
const tolerance = 0.05

// guardNanos allows for comparing a loop with the threshold, which no threshold can spare a call.
const guardNanos = 2

// unsampled holds primes that lie off the tuner's grid of sizes.
var unsampled = []int{43, 113, 331, 1277, 5003, 21011, 90001, 400009, 1500007, 12000017}

func (s session) check() error {
	err := s.checkDispatcher()
	if s.Threshold != nil {
		err = errors.Join(err, s.checkThreads())
	}
	return err
}

// checkDispatcher compares it with the usual variant and the best candidate. The
// best is timed again after it has been picked, since luck had a part in its win.
func (s session) checkDispatcher() error {
	var table strings.Builder
	misses, logSum, count := 0, 0.0, 0
	const budgetShare = 24
	_, err := s.sweep(slices.Values(unsampled), func(tr trial, variants []string) []*candidate {
		instances := s.instances(tr.input, timing.Aligned, timing.Misaligned)
		tr.candidates = race(instances, variants, s.budget/budgetShare, true)
		winner := slices.MinFunc(variants, func(a, b string) int { return cmp.Compare(tr.cost(a), tr.cost(b)) })
		final := race(instances, []string{timing.Dispatch, variants[0], winner}, s.budget/budgetShare, false)
		usual, best, verdict := final[1], final[2], "ok"
		if usual.ratio()+usual.noise()+margin < 1 {
			verdict = "SLOWER THAN DEFAULT"
		} else if (best.ratio()+best.noise())*(1+tolerance) < 1 {
			verdict = "FAR FROM BEST"
		}
		if logSum, count = logSum+math.Log(usual.ratio()), count+1; verdict != "ok" {
			misses++
		}
		noise := max(usual.noise(), best.noise())
		fmt.Fprintf(&table, "%s\tn=%-9d %12.1f ns  speed %.2f of default, %.2f of %-22s ±%.2f  %s\n",
			s.Name, tr.n, final[0].typical(0), usual.ratio(), best.ratio(), best.variant, noise, verdict)
		return tr.candidates
	})
	if err != nil {
		return err
	}
	progress("\n")
	fmt.Printf("%s%s\tmean speed %.3f of default\n", &table, s.Name, math.Exp(logSum/float64(count)))
	if misses > 0 {
		return fmt.Errorf("the dispatcher fell short at %d of %d sizes", misses, count)
	}
	return nil
}

// offGrid yields sizes a fifth above those that tuning samples.
func offGrid(yield func(int) bool) {
	for n := range sizes {
		if !yield(n + n/5) {
			return
		}
	}
}

// checkThreads compares NameParallel with Name from the smallest size to the largest.
func (s session) checkThreads() error {
	s, end := s.byWall()
	defer end()
	trials, err := s.sweep(offGrid, func(tr trial, _ []string) []*candidate {
		variants := []string{timing.Dispatch, timing.Parallel}
		return race(s.instances(tr.input, timing.Aligned), variants, s.budget/shares, false)
	})
	if err != nil {
		return err
	}
	progress("\n")
	misses := 0
	for _, tr := range trials {
		threads, verdict := tr.candidates[1], "ok"
		if threads.ratio()-threads.noise() > 1+tolerance+guardNanos/tr.candidates[0].typical(0) {
			verdict, misses = "SLOWER THAN ONE THREAD", misses+1
		}
		fmt.Printf("%s\tn=%-9d %12.1f ns  threads take %.2f of that ±%.2f  %s\n",
			s.Name, tr.n, tr.candidates[0].typical(0), threads.ratio(), threads.noise(), verdict)
	}
	for _, shortest := range []float64{0, guardNanos / tolerance} {
		tooShort := func(tr trial) bool { return tr.candidates[0].typical(0) < shortest }
		if trials := slices.DeleteFunc(slices.Clone(trials), tooShort); len(trials) > 0 {
			worst := slices.MaxFunc(trials, func(a, b trial) int { return byRatio(a.candidates[1], b.candidates[1]) })
			fmt.Printf("%s\tworst ratio of %d threads to one, in calls from %2.0f ns: %.3f at n=%d\n",
				s.Name, runtime.GOMAXPROCS(0), shortest, worst.candidates[1].ratio(), worst.n)
		}
	}
	if misses > 0 {
		return fmt.Errorf("threads fell short at %d of %d sizes", misses, len(trials))
	}
	return nil
}

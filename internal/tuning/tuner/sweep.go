package tuner

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/kerngen/kerngen/internal/tuning/timing"
	"github.com/kerngen/kerngen/internal/tuning/tunefile"
)

const (
	// largestInput bounds the bytes of one call's arguments, of which there are three copies.
	largestInput = 512 << 20
	// assumedCache stands for the last cache where the system does not give its size.
	assumedCache = 32 << 20
	// longestCall is the time of a call from which larger sizes are not tried.
	longestCall = 15 * time.Millisecond
	// shares is how many races divide the budget. Large sizes take more than theirs.
	shares = 56
)

// sizes yields 2, 3, 4, 6, 8, 12 and so on, and then only doubles, as the winner changes more slowly.
func sizes(yield func(int) bool) {
	for n := 2; n < largestInput && yield(n); n *= 2 {
		if n < 1<<17 && !yield(n+n/2) {
			return
		}
	}
}

// trial is a race at one size.
type trial struct {
	n          int
	length     int64
	bytes      int    // of the input
	input      *Input // only while it is measured
	candidates []*candidate
	confirmed  bool // it is a repeat
}

func (tr trial) find(variant string) *candidate {
	if i := slices.IndexFunc(tr.candidates, func(r *candidate) bool { return r.variant == variant }); i >= 0 {
		return tr.candidates[i]
	}
	return nil
}

func (s session) lastCache() int {
	if len(s.caches) == 0 {
		return assumedCache
	}
	return s.caches[len(s.caches)-1].Bytes
}

func (s session) instances(in *Input, placements ...timing.Placement) (instances []*instance) {
	// A dispatcher that picks the plain loop runs its own copy of it, which costs a little more than the source.
	plain := timing.Unhelped
	if s.mode == Profile {
		plain = tunefile.Plain
	}
	for _, where := range placements {
		instances = append(instances, &instance{Input: in, where: where, clock: s.clock, threshold: s.Threshold,
			plain: plain, warm: in.Bytes <= s.lastCache()})
	}
	return instances
}

// measure races some variants on an input, and returns the first as the first candidate.
type measure func(tr trial, variants []string) []*candidate

var errTooLarge = errors.New("too large")

// at measures one size. Guessed inputs may make the kernel panic at some.
func (s session) at(n int, variants []string, m measure) (tr trial, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("at size %d it panicked: %v", n, cause)
		}
	}()
	if tr = (trial{n: n, input: s.Input(n, largestInput)}); tr.input == nil {
		return tr, errTooLarge
	}
	tr.length, tr.bytes = tr.input.Length(), tr.input.Bytes
	tr.candidates, tr.input = m(tr, variants), nil
	progress(".")
	return tr, nil
}

// sweep measures rising sizes until they are well beyond the last cache, or take too long.
func (s session) sweep(all iter.Seq[int], m measure) (trials []trial, err error) {
	start, variants, last := s.clock(), slices.Clone(s.Variants), trial{}
	for n := range all {
		tr, failure := s.at(n, variants, m)
		grown := tr.bytes > last.bytes || tr.length > last.length
		if errors.Is(failure, errTooLarge) || n > 4096 && !grown {
			break
		} else if failure != nil {
			err = failure
			continue
		}
		trials, last = append(trials, tr), tr
		if tr.bytes >= 2*s.lastCache() || tr.candidates[0].typical(0) > float64(longestCall) {
			break
		}
		if s.clock()-start > s.budget {
			progress(" out of time at size %d", n)
			break
		}
		variants = slices.DeleteFunc(variants, func(variant string) bool {
			r := tr.find(variant)
			return r != nil && r.typical(0) > float64(longestCall)
		})
	}
	if len(trials) == 0 {
		return nil, errors.Join(errors.New("no size could be timed; supply inputs with kerngenInputs"), err)
	}
	return trials, nil
}

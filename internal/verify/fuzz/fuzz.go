// Package fuzz runs random kernels through the kerngen command and compares the
// generated functions with their sources. See docs/internals/fuzzing.md.
package fuzz

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/kerngen/kerngen/internal/verify/fuzz/kernel"
)

// Config says what to run. Durations and sizes must be positive.
type Config struct {
	Seed         uint64
	First, Count int // the kernels' numbers in the seed's sequence
	BatchSize    int // kernels in one package
	MaxFailures  int // the run stops at about this many, and shrinks no more

	// Interpret, if positive, has the IR of each nest interpreted on that many inputs, and nothing built.
	Interpret int
	Sample    bool // as in check.Config
	Longest   int  // if positive, kernels of more bytes are skipped

	Kerngen  string   // the command to test; built from this module if empty
	GenFlags []string // for kerngen gen
	GCFlags  string   // for the Go compiler
	Arch     string   // GOARCH of the test programs; the host's if empty
	Exec     []string // an emulator to run them with

	Timeout    time.Duration // for one kernel's trials, or for generating one batch
	ShrinkTime time.Duration // for each failure; zero turns shrinking off
	Keep       bool          // leave the scratch module
	Progress   io.Writer     // gets a line for each batch, and each failure when it is found
}

// Run checks the configured kernels. An error means that the fuzzer could not
// work; what it found wrong with kerngen is in the report.
func Run(config Config) (*Report, error) {
	s, err := newScratch(config)
	if err != nil {
		return nil, err
	}
	report := &Report{Refusals: map[string]*Refusal{}}
	if config.Keep {
		report.Scratch = s.dir
	} else {
		defer os.RemoveAll(s.dir) //nolint:errcheck // a leftover temporary folder is harmless
	}
	progress, end := cmp.Or(config.Progress, io.Discard), config.First+config.Count
	for first := config.First; first < end && len(report.Failures) < config.MaxFailures; first += config.BatchSize {
		var kernels []*kernel.Kernel
		for number := first; number < min(first+config.BatchSize, end); number++ {
			if k := kernel.New(config.Seed, number); config.Longest <= 0 || k.Size() <= config.Longest {
				kernels = append(kernels, k)
			}
		}
		entries, err := s.check(kernels, config.MaxFailures-len(report.Failures))
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if e.stage.failed() && len(report.Failures) < config.MaxFailures {
				if e, err = s.shrink(e); err != nil {
					return nil, err
				}
				_, _ = fmt.Fprintln(progress, e.failure(config.Seed))
			}
			report.add(config.Seed, e)
		}
		_, _ = fmt.Fprintln(progress, report.Totals())
	}
	return report, nil
}

// shrinkBatch is how many simpler kernels share one build.
const shrinkBatch = 24

// shrink returns the smallest kernel it can find in time that fails at the same stage.
func (s *scratch) shrink(failing *entry) (*entry, error) {
	deadline := time.Now().Add(s.ShrinkTime)
	if s.ShrinkTime == 0 {
		return failing, nil
	}
	for candidates := failing.kernel.Smaller(); len(candidates) > 0 && time.Now().Before(deadline); {
		count := min(len(candidates), shrinkBatch)
		smaller, err := s.firstFailure(candidates[:count], failing.stage)
		if err != nil {
			return nil, err
		}
		if candidates = candidates[count:]; smaller != nil {
			failing, candidates = smaller, smaller.kernel.Smaller()
		}
	}
	return failing, nil
}

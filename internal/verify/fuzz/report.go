package fuzz

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/verify/check"
	"github.com/kerngen/kerngen/internal/verify/fuzz/trial"
)

// Report is what a run found.
type Report struct {
	Passed, Refused int
	// Trials counts the inputs that the passed kernels were tried on, and
	// Ordinary those with neither a panic nor an overlap.
	Trials, Ordinary int
	// Of the passed kernels, Fast have a fast path, and Called ran one. Vector and Scalar have one of that kind.
	Fast, Called, Vector, Scalar int
	Checked                      check.Totals        // if the kernels were interpreted
	Refusals                     map[string]*Refusal // by reason, with names and numbers left out
	Failures                     []Failure
	Scratch                      string // the folder that Config.Keep left
}

// Refusal counts the kernels refused for one reason, and keeps the shortest.
type Refusal struct {
	Count, Number   int
	Message, Source string
}

// Failure is a kernel that kerngen got wrong.
type Failure struct {
	Seed   uint64
	Number int
	Stage  Stage
	Detail string // the tool's message, or the difference and its input
	Source string // after shrinking
}

func (f Failure) String() string {
	return fmt.Sprintf("FAIL (%s): -seed %d -first %d -n 1\n%s\n\n%s", f.Stage, f.Seed, f.Number, f.Detail, f.Source)
}

// particulars matches what differs between refusals for one reason: quoted
// code, indexed names, and words with digits, as the kernels' names all have.
var particulars = regexp.MustCompile("\"[^\"]*\"|`[^`]*`|\\w*\\d[\\w.:]*(\\[\\S*\\])?|\\b[ijk]\\b")

func (r *Report) add(seed uint64, e *entry) {
	switch e.stage {
	case pending: // the run stopped first
	case passed:
		r.Passed++
		r.Trials += trial.PerCase
		r.Ordinary += e.ordinary
		r.Fast += count(e.vector || e.scalar)
		r.Called += count(e.called)
		r.Vector += count(e.vector)
		r.Scalar += count(e.scalar)
		r.Checked.Add(e.checked)
	case refused:
		r.Refused++
		reason := particulars.ReplaceAllString(e.detail, "_")
		refusal := cmp.Or(r.Refusals[reason], &Refusal{})
		r.Refusals[reason] = refusal
		if refusal.Count++; refusal.Count == 1 || len(e.code()) < len(refusal.Source) {
			refusal.Number, refusal.Message, refusal.Source = e.kernel.Number, e.detail, e.code()
		}
	default:
		r.Failures = append(r.Failures, e.failure(seed))
	}
}

func count(yes bool) int { return int(ir.Truth(yes)) }

// Totals is a one-line summary.
func (r *Report) Totals() string {
	inputs := fmt.Sprintf("%d had a fast path (%d vector, %d scalar) and %d called it; "+
		"%d of %d inputs had no panic or overlap", r.Fast, r.Vector, r.Scalar, r.Called, r.Ordinary, r.Trials)
	if r.Checked.Nests > 0 {
		inputs = r.Checked.String()
	}
	return fmt.Sprintf("%d passed, %d refused, %d failed; %s", r.Passed, r.Refused, len(r.Failures), inputs)
}

// String lists the refusals, commonest first, then names the failures and gives the totals.
func (r *Report) String() string {
	var lines []string
	for _, refusal := range slices.SortedFunc(maps.Values(r.Refusals), func(a, b *Refusal) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Message, b.Message))
	}) {
		headline := fmt.Sprintf("%d refused like kernel %d: %s", refusal.Count, refusal.Number, refusal.Message)
		lines = append(lines, headline+"\n\n"+refusal.Source)
	}
	for _, f := range r.Failures {
		headline, _, _ := strings.Cut(f.Detail, "\n")
		lines = append(lines, fmt.Sprintf("kernel %d failed (%s): %s", f.Number, f.Stage, headline))
	}
	if r.Scratch != "" {
		lines = append(lines, "scratch module: "+r.Scratch)
	}
	return strings.Join(append(lines, r.Totals()), "\n")
}

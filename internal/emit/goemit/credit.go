package goemit

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/generated"
)

// Looking for a chance to call a fast path slows a short inner loop, by as much as half if that is a scan. So each
// iteration of an outermost loop spends a credit, and a fast path earns credits by the work that it does.
// The loop starts with credit for a small share of its iterations, and goes on in a plain copy when none is left.
type allowance struct {
	least, share int // the first credit is least, and one for every share of the iterations
	fixed        int // or this, if their number is unknown or the first say little about the rest
}

var (
	forScans = allowance{least: 1, share: 64, fixed: 16}
	forRows  = allowance{least: 4, share: 16, fixed: 64}
)

// creditOf returns the variable that holds a loop's credit.
func creditOf(w unit.Watcher) string {
	if w.Calls {
		return "*" + generated.CreditVar
	}
	return fmt.Sprint(generated.CreditVar, w.Number)
}

// credits returns those that a fast path adds to.
func (e entry) credits(loop *unit.Loop) (credits []string) {
	for _, w := range e.Watchers {
		if slices.Contains(w.Loops, loop) && !slices.Contains(credits, creditOf(w)) {
			credits = append(credits, creditOf(w))
		}
	}
	return credits
}

// firstCredit returns what a loop starts with, in Go.
func firstCredit(w unit.Watcher) string {
	a := forScans
	for _, loop := range w.Loops {
		if loop.Nest.Lead == 0 && (loop.Inner || loop.InHelper) {
			a.least, a.share, a.fixed = forRows.least, forRows.share, max(a.fixed, forRows.fixed, 2*loop.Nest.MinLen)
		}
	}
	// The rows of a triangle, or the stages of a transform, must have time to grow.
	if mayGrow := a.share == forRows.share && (w.Grows || w.Step == 0); mayGrow || w.Span == "" {
		return fmt.Sprint(a.fixed)
	}
	return fmt.Sprintf("%d + %s>>%d", a.least, w.Span, bits.Len64(uint64(a.share)*max(w.Step, 1))-1)
}

// watch adds to the code of an outermost loop, which may have none yet, the spending of its credit.
func (f *file) watch(in generated.Insertion, w unit.Watcher) generated.Insertion {
	credit := creditOf(w)
	if !w.Calls {
		in.Declare += fmt.Sprintf("var %s int64\n", credit)
	}
	in.Done, in.Plain = doneLabel(w.Number), plainLabel(w.Number)
	top := jen.If(jen.Id(credit).Op("--"), jen.Id(credit).Op("<").Lit(0)).Block(jen.Goto().Id(in.Plain))
	in.Before = strings.TrimSpace(in.Before + "\n" + credit + " = " + firstCredit(w))
	in.Top = strings.TrimSpace(in.Top + "\n" + f.text(top))
	return in
}

// earn gives the loops around a credit for each time that a call has repaid its cost.
func (d *driver) earn(g *jen.Group, done jen.Code) {
	least := d.loop.Nest.MinLen
	if d.loop.Nest.Lead > 0 || d.loop.Nest.WatchesRows {
		least = d.paying()
	}
	earned := jen.Int64().Call(done)
	if least > 1 {
		earned.Op(">>").Lit(bits.Len(uint(least)) - 1)
	}
	for _, credit := range d.credits {
		g.Id(credit).Op("+=").Add(earned)
	}
}

package goemit

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/ir"
)

const (
	// longestWait is the wait past which a loop that has little hope is left to its plain copy.
	longestWait = 30
	// lightLoop is the cycles of an iteration up to which counting down slows it.
	lightLoop = 8
	// leastRetried is how many iterations a light loop needs for more attempts than one to cost it little.
	leastRetried = 400
)

func waitVar(loop int) string    { return fmt.Sprint(generated.LocalPrefix, "Wait", loop) }
func delayVar(loop int) string   { return fmt.Sprint(generated.LocalPrefix, "Delay", loop) }
func doneLabel(loop int) string  { return fmt.Sprint(generated.LocalPrefix, "Done", loop) }
func plainLabel(loop int) string { return fmt.Sprint(generated.LocalPrefix, "Plain", loop) }

// retry says when a loop tries its fast path again. Counting down to that slows a light loop, so the
// loop is written twice, and calls that the fast path cannot help go on in the plain copy.
type retry struct {
	plain string   // the label of that copy, if it has one
	leave jen.Code // how a loop that is too short gets there, or else to the plain function; nil if it cannot
	// leaves says that the loop goes there once its fast path is spent. A nest stays, for the sake of the loops in it.
	leaves bool
	// remembers says that an inner loop keeps backing off from one run to the next.
	remembers bool
	credits   []string // what each call adds to
}

// insertion returns the code for one loop, around that which tries its fast paths.
func (f *file) insertion(number int, cond string, attempts func(*jen.Group)) generated.Insertion {
	return retry{}.insertion(f, number, cond, attempts)
}

func (r retry) insertion(f *file, number int, cond string, attempts func(*jen.Group)) generated.Insertion {
	wait := waitVar(number)
	top := jen.If(jen.Id(wait).Op("--"), jen.Id(wait).Op("<").Lit(0)).BlockFunc(func(g *jen.Group) {
		if !r.leaves {
			g.Id(wait).Op("=").Id("kerngenNever")
		}
		attempts(g)
		if cond != "" {
			g.If(jen.Op("!").Parens(jen.Id(cond))).Block(jen.Break())
		}
		if r.leaves {
			g.If(jen.Id(wait).Op("<").Lit(0)).Block(jen.Goto().Id(r.plain))
		}
	})
	return generated.Insertion{Declare: fmt.Sprintf("var %s, %s int\n", wait, delayVar(number)), Top: f.text(top),
		Before: fmt.Sprintf("%s, %s = 0, 0", wait, delayVar(number)), Done: doneLabel(number), Plain: r.plain}
}

// withPlainCopy returns the code for one loop of the main entry point, given its instantiations.
func (e entry) withPlainCopy(loops []*unit.Loop) generated.Insertion {
	loop, flat := loops[0], !loops[0].Site.Func.Root().Body.Has(ir.OpLoop)
	r := retry{remembers: loop.Inner, credits: e.credits(loop)}
	if loop.Copyable && (flat || loop.Site.Cond != "" && mayBeShort(loops)) {
		r.plain, r.leaves, r.leave = plainLabel(loop.Number), flat, jen.Goto().Id(plainLabel(loop.Number))
	}
	if loop.Restarts {
		if r.leave = e.returnFromSource(); !flat {
			r.plain = ""
		}
	}
	in := r.insertion(e.file, loop.Number, loop.Site.Cond, func(g *jen.Group) { r.attempts(g, e, loops) })
	in.First = r.first(e, loops)
	switch wait, delay, lead := waitVar(loop.Number), delayVar(loop.Number), loop.Nest.Lead; {
	case !r.remembers:
		in.Before = fmt.Sprintf("%s, %s = %d, 0", wait, delay, lead)
	case lead > 0:
		in.Before = fmt.Sprintf("%s = %d + %s", wait, lead, delay)
	case r.leaves: // each run counts as one iteration of the wait
		in.Before = e.text(jen.If(jen.Id(wait).Op(">").Lit(0)).Block(jen.Id(wait).Op("--"), jen.Goto().Id(r.plain)))
	default:
		in.Before = e.text(jen.If(jen.Id(wait).Op(">").Id(delay)).Block(jen.Id(wait).Op("=").Id(delay)))
	}
	return in
}

// paying returns how many iterations a call that ends on its data must do to repay its cost.
func (d *driver) paying() int {
	if d.loop.Nest.WatchesRows {
		return form.PayingRows
	}
	return max(2*d.loop.Nest.MinLen, 8)
}

// paid returns the condition that a call has done so.
func (d *driver) paid(done jen.Code) jen.Code { return jen.Add(done).Op(">=").Lit(d.paying()) }

// backOff ends an attempt that has not finished the loop.
func (d *driver) backOff(paid jen.Code) []jen.Code {
	if d.loop.Site.LooksAhead {
		return []jen.Code{jen.Null(), jen.Break()}
	}
	delay := jen.Id(delayVar(d.loop.Number))
	backOff := jen.List(jen.Id(waitVar(d.loop.Number)), delay).Op("=").Id("kerngenBackOff").Call(delay, paid)
	return []jen.Code{backOff, jen.Break()}
}

// decline ends an attempt at a Stop of its guard.
func (d *driver) decline(stop *ir.Value) []jen.Code {
	leave := d.backOff(jen.False())
	switch stop.Imm {
	case ir.ForGood:
		return leave[1:]
	case ir.Lasting:
		return d.orGiveUp(leave)
	}
	return leave
}

// givesUp reports whether a loop is left to its plain copy if its routine keeps stopping.
func (d *driver) givesUp() bool {
	return d.leaves && d.loop.Nest.Lead == 0 && d.loop.Nest.Plain < lightLoop*analysis.FlatTrips
}

// resume ends an attempt whose routine has stopped at an iteration.
func (d *driver) resume(done jen.Code) []jen.Code {
	if d.givesUp() {
		return d.orGiveUp(d.backOff(d.paid(done)))
	}
	leave := d.backOff(d.paid(done))
	if delay := jen.Id(delayVar(d.loop.Number)); d.loop.Nest.WatchesRows {
		// The routine has sampled several rows already.
		return slices.Insert(leave, 0, jen.Code(delay.Clone().Op("=").Max(delay, jen.Lit(longestWait))))
	}
	return leave
}

// orGiveUp adds to a backOff the jump to the plain copy.
func (d *driver) orGiveUp(backOff []jen.Code) []jen.Code {
	if !d.leaves {
		return backOff
	}
	spent := jen.Id(waitVar(d.loop.Number)).Op(">").Lit(longestWait)
	return slices.Insert(backOff, 1, jen.Code(jen.If(spent).Block(jen.Goto().Id(d.plain))))
}

// succeed has later runs of an inner loop forget the attempts that failed.
func (d *driver) succeed() jen.Code {
	if !d.remembers {
		return jen.Null()
	}
	return jen.Id(delayVar(d.loop.Number)).Op("=").Lit(0)
}

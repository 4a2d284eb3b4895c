package goemit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/ir"
)

// first returns what stands in front of a loop, given its instantiations: the tests that send a short
// one to the plain copy, and the attempt to do it in one call. There the Go compiler knows the first
// values of its variables, and need not save the rest across the call.
func (r retry) first(e entry, loops []*unit.Loop) string {
	// Two instantiations may apply at once, and the plain function cannot take over after the first has stored.
	attempts := jen.Null()
	chained := false
	for _, loop := range loops {
		fn, values := loop.Nest.Driver, shortTests(loop.Nest.Driver)
		if loop.Nest.Once != nil && loop.Nest.Lead == 0 && !loop.Nest.WatchesRows && !loop.Backup {
			fn, values = loop.Nest.Once, shortCallsFirst(loop.Nest.Once.Body)
		} else if r.leave == nil || loop.Nest.Lead > 0 && loop.Inner {
			continue
		}
		if loop.Site.Cond != "" && len(values) > 0 {
			d := e.newDriver(e.Kernel, loop, fn, valueVar)
			d.retry = r
			condition := d.applies().Op("&&").Parens(jen.Id(loop.Site.Cond))
			if chained {
				attempts.Else()
			}
			attempts.If(condition).BlockFunc(func(g *jen.Group) { d.unless(g, values) })
			chained = true
		}
	}
	if !chained {
		return ""
	}
	return e.text(attempts)
}

// shortTests returns the start of a driver, up to its last Stop for a loop that is too short.
func shortTests(driver *ir.Func) []*ir.Value {
	values := shortCallsFirst(driver.Body)
	for len(values) > 0 && !isForGood(values[len(values)-1]) {
		values = values[:len(values)-1]
	}
	return values
}

func isForGood(v *ir.Value) bool { return v.Op == ir.OpStop && v.Imm == ir.ForGood }

func mayBeShort(loops []*unit.Loop) bool {
	return slices.ContainsFunc(loops, func(loop *unit.Loop) bool { return len(shortTests(loop.Nest.Driver)) > 0 })
}

// unless writes the rest of a driver, with what follows each Stop under its opposite.
func (d *driver) unless(g *jen.Group, values []*ir.Value) {
	if i := slices.IndexFunc(values, func(v *ir.Value) bool { return v.Op == ir.OpStop }); i >= 0 {
		d.statements(g, values[:i])
		if isForGood(values[i]) && d.leave != nil {
			g.If(d.value(values[i].Args[0])).Block(d.leave)
			d.unless(g, values[i+1:])
		} else {
			g.If(d.negation(values[i].Args[0])).BlockFunc(func(g *jen.Group) { d.unless(g, values[i+1:]) })
		}
		return
	} else if len(values) == 0 {
		return
	}
	finish := func(g *jen.Group) {
		d.statements(g, values)
		if d.loop.Inner || d.loop.InHelper {
			d.earn(g, d.value(d.fn.Body.Last().Args[2]))
		}
		count := ""
		if length := lengthOf(d.fn); length != nil && d.givesUp() && analysis.Stops(d.loop.Nest.Body.Root()) {
			count = d.newName()
			g.Id(count).Op(":=").Add(d.value(length))
		}
		d.assignOutputs(g, d.fn.Body.Last().Args[3:])
		g.Add(d.succeed())
		done := jen.Goto().Id(doneLabel(d.loop.Number))
		if d.loop.Nest.Finishes {
			g.Add(done) // so that the Go compiler keeps nothing across the call for the loop's sake
			return
		}
		g.If(jen.Op("!").Parens(jen.Id(d.loop.Site.Cond))).Block(done)
		if count != "" {
			g.If(jen.Id(count).Op("<").Lit(leastRetried)).Block(jen.Goto().Id(d.plain))
		}
		g.Id(waitVar(d.loop.Number)).Op("=").Lit(1) // the next iteration is the plain loop's
	}
	if d.kernel.Tunings == nil {
		finish(g)
		return
	}
	length := jen.Id("kerngenNever")
	if count := lengthOf(d.fn); count != nil {
		length = d.value(count)
	}
	d.pick(g, length)
	g.If(d.applies()).BlockFunc(finish)
}

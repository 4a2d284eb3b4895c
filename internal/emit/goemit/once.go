package goemit

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/ir"
)

func doneLabel(loop int) string { return fmt.Sprint(generated.LocalPrefix, "Done", loop) }

// once returns the attempts to do a loop in one call, given its instantiations.
// They stand in front of it, where the Go compiler knows the first values of
// its variables and need not save the rest across the call.
func (e entry) once(loops []*unit.Loop) string {
	var attempts []jen.Code
	for _, loop := range loops {
		if loop.Nest.Once != nil && loop.Site.Cond != "" && !loop.Backup {
			d := e.newDriver(e.Kernel, loop, loop.Nest.Once, valueVar)
			condition := d.applies().Op("&&").Parens(jen.Id(loop.Site.Cond))
			attempts = append(attempts, jen.If(condition).BlockFunc(func(g *jen.Group) {
				d.unless(g, shortCallsFirst(d.fn.Body))
			}))
		}
	}
	return e.text(attempts...)
}

// unless writes the rest of a driver, with what follows each Stop under its opposite.
func (d *driver) unless(g *jen.Group, values []*ir.Value) {
	if i := slices.IndexFunc(values, func(v *ir.Value) bool { return v.Op == ir.OpStop }); i >= 0 {
		d.statements(g, values[:i])
		g.If(d.negation(values[i].Args[0])).BlockFunc(func(g *jen.Group) { d.unless(g, values[i+1:]) })
		return
	}
	finish := func(g *jen.Group) {
		d.statements(g, values)
		d.assignOutputs(g, d.fn.Body.Last().Args[3:])
		g.If(jen.Op("!").Parens(jen.Id(d.loop.Site.Cond))).Block(jen.Goto().Id(doneLabel(d.loop.Number)))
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

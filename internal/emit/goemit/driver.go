package goemit

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// The variables that a driver adds to the copy of a kernel.
const (
	variantVar = generated.VariantVar
	valueVar   = generated.LocalPrefix + "V"
)

// driver writes the fast path of one loop. It stands at the top of the loop's
// body, and moves the loop's own variables on by as many iterations as it did.
// The plain body then runs, for as many iterations as wait says, before the
// fast path is tried again.
type driver struct {
	*printer
	kernel *unit.Kernel
	loop   *unit.Loop
	fn     *ir.Func
	pooled []string
	picked bool // it has chosen the variant
	retry
}

// newDriver returns the writer of a function of a loop's inputs and then some others.
func (f *file) newDriver(k *unit.Kernel, loop *unit.Loop, fn *ir.Func, prefix string, extra ...string) *driver {
	var inputs []string
	for _, in := range loop.Site.Inputs {
		inputs = append(inputs, in.Expr)
	}
	d := &driver{printer: f.newPrinter(fn, prefix, append(inputs, extra...)), kernel: k, loop: loop, fn: fn}
	d.special = d.statement
	return d
}

// attempts writes the fast paths of one loop, given its instantiations.
func (e entry) attempts(g *jen.Group, loops []*unit.Loop) { retry{}.attempts(g, e, loops) }

func (r retry) attempts(g *jen.Group, e entry, loops []*unit.Loop) {
	for _, loop := range loops {
		d := e.newDriver(e.Kernel, loop, loop.Nest.Driver, valueVar)
		d.retry = r
		g.For(d.applies()).BlockFunc(d.attempt)
	}
}

// applies returns the condition under which the fast path is worth a look.
func (d *driver) applies() *jen.Statement {
	cond := jen.Id(variantVar).Op("!=").Lit(0)
	for i, p := range d.kernel.Variants {
		if d.loop.Routines[p] == nil {
			cond.Op("&&").Id(variantVar).Op("!=").Lit(1 + i)
		}
	}
	return d.evaluable(cond)
}

// evaluable adds to cond what the loop's inputs need.
func (d *driver) evaluable(cond *jen.Statement) *jen.Statement {
	if d.loop.TypeKind != ir.Void {
		cond.Op("&&").Add(isInstance(d.loop.TypeParam, d.loop.TypeKind))
	}
	if d.kernel.Assumptions.Guards != nil {
		cond.Op("&&").Id(fitsName(d.kernel))
	}
	for _, need := range d.loop.Site.Needs {
		cond.Op("&&").Id(need)
	}
	return cond
}

// isInstance returns the condition that a type parameter stands for some kind.
func isInstance(typeParam string, k ir.Kind) jen.Code {
	class := "Unsigned"
	if k.IsFloat() {
		class = "Float"
	} else if k.IsSigned() {
		class = "Signed"
	}
	return jen.Id("kerngenIs" + class).Index(jen.Id(typeParam)).Call(jen.Lit(k.Size()))
}

func (d *driver) attempt(g *jen.Group) {
	if lengthOf(d.fn) == nil {
		d.pick(g, jen.Id("kerngenNever"))
	}
	d.statements(g, shortCallsFirst(d.fn.Body))
	for _, scratch := range d.pooled {
		g.Id(scratch).Dot("release").Call()
	}
	results := d.fn.Body.Last().Args
	// The counts may be formulas of the variables that are about to change.
	counts := make([]string, 3)
	for i, v := range results[:3] {
		if first := slices.Index(results, v); first < i {
			counts[i] = counts[first]
		} else if counts[i] = d.names[v]; v.Op == ir.OpResult {
			counts[i] = d.slots[v.Args[0]][v.Imm]
		} else if v.Op == ir.OpInput || counts[i] == "" {
			counts[i] = d.newName()
			g.Id(counts[i]).Op(":=").Add(d.value(v))
		}
	}
	remaining, asked, done := counts[0], counts[1], counts[2]
	d.assignOutputs(g, results[3:])
	if d.fn == d.loop.Nest.Ranged {
		g.Id(leftVar).Op("-=").Id(done)
	}
	d.earn(g, jen.Id(done))
	if done == remaining {
		g.Id("_").Op("=").Id(done)
		g.Add(d.succeed())
		g.Break()
		return
	}
	g.If(jen.Id(done).Op("==").Id(remaining)).Block(d.succeed(), jen.Break())
	stopped := jen.Id(done).Op("<").Id(asked)
	if d.loop.Nest.WatchesRows {
		stopped.Op("&& !").Parens(d.paid(jen.Id(done)))
	} else if d.loop.Nest.Pauses {
		stopped.Op("&&").Id(done).Op("==").Lit(0)
	}
	if done != asked {
		g.If(stopped).Block(d.resume(jen.Id(done))...)
	}
	g.Add(d.succeed())
	g.Id("kerngenYield").Call()
}

func (d *driver) assignOutputs(g *jen.Group, results []*ir.Value) {
	var variables, values []jen.Code
	for _, out := range d.loop.Site.Outputs {
		own := results[:out.Leaves]
		if own[0].Op == ir.OpConst && (d.loop.TypeKind != ir.Void || own[0].Imm>>31 != 0) && d.names[own[0]] == "" {
			// A constant would have to fit every type that the type parameter allows, and an int of 32 bits.
			d.declare(g, own[0], d.value(own[0]))
		}
		value := d.value(own[0])
		if results = results[out.Leaves:]; out.Leaves == 2 {
			value = jen.Complex(value, d.value(own[1]))
		}
		if out.Remainder {
			dropped := jen.Len(jen.Id(out.Expr)).Op("-").Int().Call(value)
			variables = append(variables, jen.Id(out.Expr))
			values = append(values, jen.Id(out.Expr).Index(dropped.Op(":")))
		} else if own[0].Op != ir.OpInput || out.Leaves == 2 ||
			d.names[own[0]] != fmt.Sprintf("%s(%s)", own[0].Kind(), out.Expr) {
			variables, values = append(variables, jen.Id(out.Expr)), append(values, jen.Id(out.Type).Call(value))
		}
	}
	if len(variables) > 0 {
		g.List(variables...).Op("=").List(values...)
	}
}

// shortCallsFirst orders a driver so that its first Stop, which ends short
// calls, waits for nothing that it does not need.
func shortCallsFirst(b *ir.Block) []*ir.Value {
	isRoot := func(v *ir.Value) bool { return v.HasEffect() || v.Op == ir.OpPool || v.Op == ir.OpLoop }
	return opt.NeededFirst(b.Values, isRoot)
}

func (d *driver) statement(g *jen.Group, v *ir.Value) {
	switch v.Op {
	case ir.OpStop:
		g.If(d.value(v.Args[0])).Block(d.decline(v)...)
		if length := lengthOf(d.fn); length != nil && v.Imm == ir.ForGood && !d.picked {
			d.picked = true
			d.pick(g, d.value(length))
		}
	case ir.OpPool:
		scratch := d.newName()
		d.pooled = append(d.pooled, scratch)
		g.Id(scratch).Op(":=").Id("kerngenBorrow").Call(d.value(v.Args[0]))
		d.declare(g, v, jen.Id(scratch).Dot("data").Call())
	default:
		d.call(g, v)
	}
}

// call switches on the variant, since a function value would make the arguments escape.
func (d *driver) call(g *jen.Group, v *ir.Value) {
	var results []string
	for i, k := range d.loop.Nest.Signature().Results {
		name := "_"
		if slices.ContainsFunc(d.users[v.ID], func(result *ir.Value) bool { return result.Imm == int64(i) }) {
			name = d.newName()
			g.Var().Id(name).Id(k.GoType())
		}
		results = append(results, name)
	}
	d.slots[v] = results
	g.Switch(jen.Id(variantVar)).BlockFunc(func(g *jen.Group) {
		for _, r := range d.kernel.Routines(anyISA) {
			var cases []jen.Code
			for i, p := range d.kernel.Variants {
				if d.loop.Routines[p] == r {
					cases = append(cases, jen.Lit(1+i))
				}
			}
			if len(cases) > 0 {
				g.Case(cases...).Block(jen.List(ids(results)...).Op("=").Id(r.Name).Call(d.values(v.Args)...))
			}
		}
	})
	if v.Block.Depth > 0 {
		g.Id("kerngenYield").Call()
	}
}

package goemit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/ir"
)

const callVar = generated.LocalPrefix + "GPU"

func launchVar(loop int) string { return fmt.Sprint(generated.LocalPrefix, "Launch", loop) }

func (e entry) gpuCopyName() string { return e.copyName() + "_gpu" }

func (e entry) programName(l *unit.Launched) string {
	return fmt.Sprintf("%s%d%s", e.gpuCopyName(), l.Number, l.TypeName)
}

// gpu returns the declarations that the kerngen_gpu tag adds for the file's kernels.
func (f *file) gpu() (decls []jen.Code) {
	for _, k := range f.Kernels {
		if !k.Options.GPU {
			continue
		}
		e := entry{f, k, k.Signature}
		begin := jen.New(jen.Id("kerngenGPUCall")).Dot("begin").Call()
		forward := e.forwardTo(e.gpuCopyName(), begin, jen.Id(e.bestName()))
		const comment = "%sGPU does what %s does, on the GPU if there is one. It copies the slices there and back."
		decls = append(decls,
			jen.Commentf(comment, k.Name, k.Source).Line().
				Func().Id(k.Name+"GPU"+e.sig.TypeParams+e.signature()).Block(forward),
			e.onGPU(), e.gpuCopy())
		for _, l := range k.Launched {
			fields := jen.Dict{jen.Id("headers"): jen.Op("&").Id("kerngenGPUHeaders"),
				jen.Id("source"): jen.Id("`\n" + l.Source + "`")}
			if words := len(l.Grid.Body.Body.Last().Args); words > 0 {
				fields[jen.Id("words")] = jen.Lit(words)
			}
			if l.Grid.Stops() {
				fields[jen.Id("stops")] = jen.True()
			}
			if l.Grid.Shared != nil {
				fields[jen.Id("tiled")] = jen.True()
			}
			decls = append(decls, jen.Line().Var().Id(e.programName(l)).Op("=").Id("kerngenProgram").Values(fields))
		}
	}
	return decls
}

// onGPU returns the form of the kernel that takes device buffers and returns an error.
func (e entry) onGPU() jen.Code {
	errVar := generated.LocalPrefix + "Err"
	var params, results, names []string
	var binds []jen.Code
	args := []jen.Code{jen.Id(callVar).Dot("begin").Call(), jen.Id(e.bestName())}
	for i, p := range e.sig.Params {
		arg := p.Name
		if p.Element != "" {
			p.Type, arg = "*GPUBuffer["+p.Element+"]", fmt.Sprint(generated.LocalPrefix, "Slice", i)
			binds = append(binds, jen.Id(arg).Op(":=").Id("kerngenBind").Call(jen.Id(callVar), jen.Id(p.Name)))
		}
		if e.sig.Variadic && i == len(e.sig.Params)-1 {
			arg += "..."
		}
		params, args = append(params, p.Name+" "+p.Type), append(args, jen.Id(arg))
	}
	for i, typ := range e.sig.ResultTypes {
		names = append(names, fmt.Sprint(generated.LocalPrefix, "Result", i))
		results = append(results, names[i]+" "+typ)
	}
	call := e.instance(e.gpuCopyName()).Call(args...)
	if len(names) > 0 {
		call = jen.List(ids(names)...).Op("=").Add(call)
	}
	fields := []jen.Code{jen.Id("strict: true")}
	if e.HostWrites {
		fields = append(fields, jen.Id("hostWrites: true"))
	} else if e.HostReads {
		fields = append(fields, jen.Id("hostReads: true"))
	}
	const comment = "%sOnGPU is like %[1]sGPU, for data that stays on the device. It fails if the device does."
	return jen.Commentf(comment, e.Name).Line().
		Func().Id(e.Name + "OnGPU" + e.sig.TypeParams).Params(jen.Id(strings.Join(params, ", "))).
		Params(ids(append(results, errVar+" error"))...).Block(
		slices.Concat([]jen.Code{
			jen.Id(callVar).Op(":= &").Id("kerngenGPUCall").Values(fields...),
			jen.Defer().Id(callVar).Dot("end").Call(jen.Op("&").Id(errVar)),
		}, binds, []jen.Code{call, jen.Return()})...)
}

// gpuCopy returns the kernel's own statements, with a launch in front of the fast path of some loops.
func (e entry) gpuCopy() jen.Code {
	insertions := e.insertions(e.Loops, e.attempts)
	var flags []string
	for _, first := range e.Launched {
		flag := launchVar(first.Number)
		if slices.Contains(flags, flag) {
			continue
		}
		in := e.insertion(first.Number, first.Site.Cond, func(g *jen.Group) {
			g.If(jen.Id(flag)).BlockFunc(func(g *jen.Group) { e.launches(g, first) })
			e.attempts(g, numbered(e.Loops, first.Number))
		})
		if in.Before += "\n" + flag + " = true"; len(numbered(e.Loops, first.Number)) == 0 {
			in.Before += "\n_ = " + delayVar(first.Number)
		}
		insertions[first.Number], flags = in, append(flags, flag)
	}
	signature := e.signature(callVar+" *kerngenGPUCall", variantVar+" int")
	const comment = "%s is %s with a launch at the top of its loops. The CPU does what that leaves."
	return jen.Commentf(comment, e.gpuCopyName(), e.Source).Line().
		Func().Id(e.gpuCopyName() + e.sig.TypeParams + signature).BlockFunc(func(g *jen.Group) {
		if len(flags) > 0 {
			g.Var().List(ids(flags)...).Bool()
		}
		g.Id(e.body(insertions))
	})
}

// launches writes the one try that a loop has at the GPU, for each of its instantiations.
func (e entry) launches(g *jen.Group, first *unit.Launched) {
	g.Id(launchVar(first.Number)).Op("=").False()
	for _, l := range e.Launched {
		if l.Number != first.Number {
			continue
		}
		d := e.newDriver(e.Kernel, l.Loop, l.Grid.Driver, valueVar)
		d.special = func(g *jen.Group, v *ir.Value) {
			if v.Op == ir.OpStop {
				g.If(d.value(v.Args[0])).Block(jen.Break())
			} else {
				d.launch(g, v, l.Grid, e.programName(l))
			}
		}
		cond := jen.Id("kerngenCanRun")
		if e.Options.Exact && e.Fuses {
			cond.Op("&& !").Id("kerngenCompilerFuses").Call()
		}
		g.For(d.evaluable(cond)).BlockFunc(func(g *jen.Group) {
			d.statements(g, d.fn.Body.Values)
			d.assignOutputs(g, d.fn.Body.Last().Args)
			g.Break()
		})
	}
	if cond := first.Site.Cond; cond != "" {
		g.If(jen.Op("!").Parens(jen.Id(cond))).Block(jen.Break())
	}
	loop := fmt.Sprintf("%s, loop %d", e.Name, first.Number)
	g.Id(variantVar).Op("=").Id(callVar).Dot("fallBack").Call(jen.Lit(loop), jen.Id(variantVar))
}

func (d *driver) launch(g *jen.Group, call *ir.Value, grid *form.Grid, program string) {
	inputs, rest := call.Args[:len(grid.Names)], call.Args[len(grid.Names):]
	args := []jen.Code{jen.Op("&").Id(program).Op(",").List(d.values(rest[:2])...)}
	rest = rest[2:]
	for _, in := range inputs {
		if in.Kind() != ir.Ptr {
			args = append(args, jen.Id("kerngenWord").Call(d.value(in)))
			continue
		}
		args = append(args, jen.Id("kerngenArrayArg").Call(d.value(in), jen.List(d.values(rest[:form.ArrayArgs])...)))
		rest = rest[form.ArrayArgs:]
	}
	done, state := d.newName(), "_"
	d.slots[call] = make([]string, 1+len(grid.Body.Body.Last().Args))
	for _, result := range d.users[call.ID] {
		if d.slots[call][result.Imm] = done; result.Imm > 0 {
			state = done + "State"
			d.slots[call][result.Imm] = fmt.Sprintf("kerngenFromWord[%s](%s[%d])", result.Kind(), state, result.Imm-1)
		}
	}
	g.List(jen.Id(done), jen.Id(state)).Op(":=").Id(callVar).Dot("launch").Custom(lines("(", ")"), args...)
}

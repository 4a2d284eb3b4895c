package goemit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/kerngen/kerngen/internal/ir"
)

// printer writes IR whose vectors have one lane as Go statements.
type printer struct {
	*file
	prefix string // of the variables that it declares
	users  [][]*ir.Value
	names  map[*ir.Value]string
	slots  map[*ir.Value][]string // the variables that hold a region's or call's results
	count  int

	// special writes the operations that only a driver has.
	special func(g *jen.Group, v *ir.Value)
	// outermost, if set, writes the loops that lie in no other region.
	outermost func(g *jen.Group, loop *ir.Value)
}

func (f *file) newPrinter(fn *ir.Func, prefix string, inputs []string) *printer {
	p := &printer{file: f, prefix: prefix, users: fn.Users(),
		names: map[*ir.Value]string{}, slots: map[*ir.Value][]string{}}
	for i, in := range fn.Inputs {
		p.names[in] = inputs[i]
	}
	return p
}

func (p *printer) newName() string {
	p.count++
	return fmt.Sprint(p.prefix, p.count)
}

// value returns the expression for v: a variable, or else its own formula.
func (p *printer) value(v *ir.Value) *jen.Statement {
	switch {
	case p.names[v] != "":
		return jen.Id(p.names[v])
	case v.Op == ir.OpResult:
		return jen.Id(p.slots[v.Args[0]][v.Imm])
	}
	return p.expression(v)
}

func (p *printer) values(all []*ir.Value) (codes []jen.Code) {
	for _, v := range all {
		codes = append(codes, p.value(v))
	}
	return codes
}

func ids(names []string) (codes []jen.Code) {
	for _, name := range names {
		codes = append(codes, jen.Id(name))
	}
	return codes
}

func (p *printer) declare(g *jen.Group, v *ir.Value, init jen.Code) {
	p.names[v] = p.newName()
	g.Id(p.names[v]).Op(":=").Add(init)
}

// inlined reports whether v is written where it is used.
func (p *printer) inlined(v *ir.Value) bool {
	users := p.users[v.ID]
	switch v.Op {
	case ir.OpConst, ir.OpResult, ir.OpSplat, ir.OpExtract:
		return true
	}
	local := len(users) == 1 && users[0].Block == v.Block
	return v.Pure() && !v.Reads() && local && users[0].Op != ir.OpLoop && users[0].Op != ir.OpCall
}

// statements writes some values of one block.
func (p *printer) statements(g *jen.Group, values []*ir.Value) {
	for _, v := range values {
		switch v.Op {
		case ir.OpLoop, ir.OpIf:
			if v.Op == ir.OpLoop && v.Block.Depth == 0 && p.outermost != nil {
				p.outermost(g, v)
			} else {
				p.region(g, v)
			}
		case ir.OpBreak:
			leave := jen.Break()
			if v.Left() != v.Block.Owner {
				leave.Id(p.label(v.Left()))
			}
			g.If(p.value(v.Args[0])).Block(leave)
		case ir.OpStore, ir.OpScatter:
			p.guarded(g, v, p.element(v).Op("=").Add(p.value(v.Args[len(v.Args)-1])))
		case ir.OpLoad, ir.OpGather:
			if v.Args[2].Is(1) {
				p.declare(g, v, p.element(v))
				continue
			}
			p.names[v] = p.newName()
			g.Var().Id(p.names[v]).Id(v.Kind().GoType())
			p.guarded(g, v, p.value(v).Op("=").Add(p.element(v)))
		case ir.OpSelect, ir.OpLesser, ir.OpGreater:
			p.choice(g, v)
		case ir.OpStop, ir.OpCall, ir.OpPool:
			p.special(g, v)
		case ir.OpYield, ir.OpReturn:
		default:
			p.computed(g, v)
		}
	}
}

func (p *printer) computed(g *jen.Group, v *ir.Value) {
	// Go refuses, among constants, what the IR left unfolded because it is not defined everywhere.
	if last := len(v.Args) - 1; v.Op.Lanewise() && v.Args[last].Op == ir.OpConst && p.names[v.Args[last]] == "" &&
		(v.Args[0].Op == ir.OpConst ||
			v.Op == ir.OpDiv && v.Kind().IsFloat() && v.Kind().Decode(v.Args[last].Imm) == 0) {
		p.declare(g, v.Args[last], p.expression(v.Args[last]))
		p.declare(g, v, p.expression(v))
		delete(p.names, v.Args[last])
	} else if !p.inlined(v) {
		p.declare(g, v, p.expression(v))
	}
}

func (p *printer) guarded(g *jen.Group, v *ir.Value, statement jen.Code) {
	if v.Args[2].Is(1) {
		g.Add(statement)
	} else {
		g.If(p.value(v.Args[2])).Block(statement)
	}
}

// element returns the memory that an access names.
func (p *printer) element(v *ir.Value) *jen.Statement {
	k, offset := v.Kind(), p.operand(v.Args[1])
	if v.Writes() {
		k = v.Args[len(v.Args)-1].Kind()
	}
	if v.Op == ir.OpGather || v.Op == ir.OpScatter {
		offset.Op("+").Int64().Call(p.value(v.Args[3])).Op("*").Lit(int(v.Imm))
	}
	if v.Disp != 0 {
		offset.Op(fmt.Sprintf("%+d", v.Disp))
	}
	address := p.qualified("unsafe", "Add").Call(p.value(v.Args[0]), offset)
	return jen.Op("*").Parens(jen.Op("*").Id(k.GoType())).Call(address)
}

func (p *printer) choice(g *jen.Group, v *ir.Value) {
	yes, no := v.Args[len(v.Args)-2], v.Args[len(v.Args)-1]
	p.declare(g, v, p.value(no))
	cond := p.value(v.Args[0])
	if v.Op != ir.OpSelect {
		cond = p.operand(yes).Op(map[ir.Op]string{ir.OpLesser: "<", ir.OpGreater: ">"}[v.Op]).Add(p.value(v))
	}
	g.If(cond).Block(p.value(v).Op("=").Add(p.value(yes)))
}

// label names a loop after its counter.
func (p *printer) label(loop *ir.Value) string { return "loop_" + p.slots[loop][0] }

func (p *printer) region(g *jen.Group, v *ir.Value) {
	var slots []string
	for range v.Args[1:] {
		slots = append(slots, p.newName())
	}
	if p.slots[v] = slots; len(slots) > 0 {
		g.List(ids(slots)...).Op(":=").List(p.values(v.Args[1:])...)
	}
	for i, param := range v.Body.Params {
		p.names[param] = slots[i]
	}
	body := func(g *jen.Group) {
		if v.Body.Note != "" {
			g.Comment(v.Body.Note)
		}
		p.statements(g, v.Body.Values)
		var changed, nexts []jen.Code
		for i, next := range v.Body.Last().Args {
			if p.names[next] != slots[i] {
				changed, nexts = append(changed, jen.Id(slots[i])), append(nexts, p.value(next))
			}
		}
		if len(changed) > 0 {
			g.List(changed...).Op("=").List(nexts...)
		}
	}
	if v.Op == ir.OpIf {
		g.If(p.value(v.Args[0])).BlockFunc(body)
		return
	}
	if v.LeftFromWithin() {
		g.Id(p.label(v)).Op(":")
	}
	g.For(jen.Id(slots[0]).Op("<").Add(p.operand(v.Limit()))).BlockFunc(body)
}

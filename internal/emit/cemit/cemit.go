// Package cemit is the one C printer. It writes the cgo variants, and the
// kernels for OpenCL and CUDA. The text is the same for all three; a dialect is
// a header that defines a few types and macros.
//
// Every integer is held unsigned, so that arithmetic wraps as Go's does, and is
// cast where its sign matters. A vector of one lane is a scalar.
package cemit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// printer writes IR as C statements, one for each value.
type printer struct {
	text   strings.Builder
	indent int
	count  int
	names  map[*ir.Value]string
	slots  map[*ir.Value][]string // the variables that hold a region's or group's results
	masks  analysis.MaskSizes

	// special, if set, is asked first about each value, and reports whether it has written it.
	special func(v *ir.Value) bool
}

func newPrinter() *printer {
	return &printer{names: map[*ir.Value]string{}, slots: map[*ir.Value][]string{}, masks: analysis.MaskSizes{}}
}

// line writes one line. Braces at its ends set the indentation.
func (p *printer) line(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if strings.HasPrefix(text, "}") {
		p.indent--
	}
	p.text.WriteString(strings.Repeat("\t", p.indent) + text + "\n")
	if strings.HasSuffix(text, "{") {
		p.indent++
	}
}

// variable declares a new variable, with an initial value unless that is empty.
func (p *printer) variable(typ, init string) string {
	p.count++
	name := fmt.Sprint("v", p.count)
	p.line("%s;", strings.TrimSuffix(fmt.Sprintf("%s %s = %s", typ, name, init), " = "))
	return name
}

func (p *printer) define(v *ir.Value, init string) { p.names[v] = p.variable(p.typeOf(v), init) }

// identifier spells a Go name in ASCII.
func identifier(name string) string {
	return strings.NewReplacer(`"`, "", `\`, "_").Replace(fmt.Sprintf("%+q", name))
}

// spell returns the C type of numbers that keep their sign.
func spell(t ir.Type) string {
	name := fmt.Sprint(t.Kind.String()[:1], t.Kind.Bits())
	switch {
	case t.Kind == ir.Bool:
		return "bool"
	case t.Kind == ir.Ptr:
		return "ptr"
	case t.Lanes > 1:
		return fmt.Sprint(name, "x", t.Lanes)
	}
	return name
}

// held returns the C type of the variables that hold a type.
func held(t ir.Type) string {
	if t.Kind.IsInt() {
		t.Kind = ir.Unsigned(t.Kind.Size())
	}
	return spell(t)
}

func isVector(v *ir.Value) bool { return v.Type.Lanes > 1 }

// shape returns the type of v, or for a vector of Bool, that of its lanes of all ones or zeros.
func (p *printer) shape(v *ir.Value) ir.Type {
	if isVector(v) && v.Kind() == ir.Bool {
		return v.Type.With(ir.Signed(max(p.masks.Of(v), 1)))
	}
	return v.Type
}

func (p *printer) typeOf(v *ir.Value) string { return held(p.shape(v)) }

// as returns v for a variable of type t, which differs from its own only for a mask of another width.
func (p *printer) as(t ir.Type, v *ir.Value) string {
	if from := p.shape(v); from.Bytes() != t.Bytes() {
		return convertVector(p.names[v], from, t)
	}
	return p.names[v]
}

// block writes the values of a block, but for the one that ends it.
func (p *printer) block(b *ir.Block) {
	for _, v := range b.Values[:len(b.Values)-1] {
		p.statement(v)
	}
}

func (p *printer) statement(v *ir.Value) {
	switch {
	case p.special != nil && p.special(v):
	case v.Op == ir.OpLoop:
		p.openLoop(v)
		if p.body(v); v.LeftFromWithin() {
			p.line("stopped%d:;", v.ID)
		}
	case v.Op == ir.OpIf:
		p.open(v)
		p.line("if (%s) {", p.names[v.Args[0]])
		p.body(v)
	case v.Op == ir.OpBreak && v.Left() != v.Block.Owner:
		p.line("if (%s) goto stopped%d;", p.names[v.Args[0]], v.Left().ID)
	case v.Op == ir.OpBreak:
		p.line("if (%s) break;", p.names[v.Args[0]])
	case v.Op == ir.OpResult:
		p.names[v] = p.slots[v.Args[0]][v.Imm]
		if region := v.Args[0]; region.Body != nil && p.typeOf(v) != held(p.slotShape(region, int(v.Imm))) {
			p.define(v, convertVector(p.names[v], p.slotShape(region, int(v.Imm)), p.shape(v)))
		}
	case v.Reads() || v.Writes():
		p.access(v)
	case isVector(v) || len(v.Args) > 0 && isVector(v.Args[0]):
		p.vector(v)
	case v.Op == ir.OpConst:
		p.names[v] = constant(v.Kind(), v.Imm)
	case v.Op == ir.OpSplat || v.Op == ir.OpExtract:
		p.names[v] = p.names[v.Args[0]]
	default:
		p.define(v, formula(v, p.lanes(v.Args, "")))
	}
}

func (p *printer) slotShape(region *ir.Value, i int) ir.Type {
	if region.Op == ir.OpLoop {
		return p.shape(region.Body.Params[i])
	}
	return p.shape(region.Args[1+i])
}

// open declares the variables that a region carries.
func (p *printer) open(region *ir.Value) []string {
	var slots []string
	for i, init := range region.Args[1:] {
		t := p.slotShape(region, i)
		slots = append(slots, p.variable(held(t), p.as(t, init)))
	}
	for i, param := range region.Body.Params {
		p.names[param] = slots[i]
	}
	p.slots[region] = slots
	return slots
}

// openLoop writes what precedes the body of a loop.
func (p *printer) openLoop(v *ir.Value) {
	p.line("while ((i64)%s < (i64)%s) {", p.open(v)[0], p.names[v.Limit()])
}

func (p *printer) body(v *ir.Value) {
	if v.Body.Note != "" {
		p.line("// %s", identifier(v.Body.Note))
	}
	p.block(v.Body)
	p.yield(v, 0)
	p.line("}")
}

// yield assigns a region's variables from number first on, as if all at once.
func (p *printer) yield(region *ir.Value, first int) {
	slots, nexts := p.slots[region], []string{}
	for i, v := range region.Body.Last().Args {
		t := p.slotShape(region, i)
		if nexts = append(nexts, p.as(t, v)); slices.Contains(slots[:i], p.names[v]) {
			nexts[i] = p.variable(held(t), nexts[i])
		}
	}
	for i, next := range nexts {
		if i >= first && next != slots[i] {
			p.line("%s = %s;", slots[i], next)
		}
	}
}

package cemit

import (
	"fmt"
	"strings"

	"github.com/kerngen/kerngen/internal/ir"
)

// lane returns lane i of v as a scalar.
func (p *printer) lane(v *ir.Value, i string) string {
	switch {
	case !isVector(v):
		return p.names[v]
	case v.Kind() == ir.Bool:
		return fmt.Sprintf("(%s[%s] != 0)", p.names[v], i)
	}
	return fmt.Sprintf("%s[%s]", p.names[v], i)
}

func (p *printer) lanes(values []*ir.Value, i string) (texts []string) {
	for _, v := range values {
		texts = append(texts, p.lane(v, i))
	}
	return texts
}

// eachLane writes a statement that runs for every lane l of a type.
func (p *printer) eachLane(t ir.Type, format string, args ...any) {
	if t.Lanes > 1 {
		format = fmt.Sprintf("LANES(%d) %s", t.Lanes, format)
	}
	p.line(format, args...)
}

// defineLanes defines v by the formula of its lane l.
func (p *printer) defineLanes(v *ir.Value, lane string) {
	if !isVector(v) {
		p.define(v, lane)
		return
	}
	if v.Kind() == ir.Bool {
		lane = "(" + lane + ") ? -1 : 0"
	}
	p.define(v, "")
	p.eachLane(v.Type, "%s[l] = %s;", p.names[v], lane)
}

func convertVector(x string, from, to ir.Type) string {
	return fmt.Sprintf("__builtin_convertvector(%s, %s)", signed(from, x), held(to))
}

// vector writes an operation that takes or yields a vector.
func (p *printer) vector(v *ir.Value) {
	if whole := p.wholeVector(v); whole != "" {
		p.define(v, whole)
		return
	}
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	switch n := x.Type.Lanes; v.Op {
	case ir.OpSplat:
		p.defineLanes(v, p.names[x])
	case ir.OpExtract:
		p.define(v, p.lane(x, fmt.Sprint(v.Imm)))
	case ir.OpReverse:
		p.defineLanes(v, p.lane(x, fmt.Sprint(n-1, " - l")))
	case ir.OpRepeatLast:
		p.defineLanes(v, p.lane(x, fmt.Sprintf("%d + l %% %d", int64(n)-v.Imm, v.Imm)))
	case ir.OpSlide:
		at := fmt.Sprintf("(l + %d) %% %d", v.Imm, n)
		p.defineLanes(v, fmt.Sprintf("l < %d ? %s : %s", int64(n)-v.Imm, p.lane(x, at), p.lane(y, at)))
	case ir.OpAny, ir.OpMaskBits:
		p.define(v, "0")
		p.eachLane(x.Type, "%s |= (u64)%s << l;", p.names[v], p.lane(x, "l"))
	case ir.OpReduce:
		all := p.variable(p.typeOf(x), p.names[x])
		for half := n / 2; half > 0; half /= 2 {
			combined := apply(ir.Op(v.Imm), v.Kind(), all+"[l]", fmt.Sprintf("%s[l + %d]", all, half))
			p.line("LANES(%d) %s[l] = %s;", half, all, combined)
		}
		p.define(v, all+"[0]")
	case ir.OpScan:
		p.define(v, p.names[x])
		combined := apply(ir.Op(v.Imm), v.Kind(), p.lane(v, "l + 1"), p.lane(v, "l"))
		p.line("LANES(%d) %s[l + 1] = %s;", n-1, p.names[v], combined)
	case ir.OpSumInto, ir.OpDotInto:
		var factors []string
		for _, factor := range v.Args[1:] {
			factors = append(factors, signed(ir.Scalar(factor.Kind()), p.lane(factor, "l")))
		}
		p.define(v, p.names[x])
		p.eachLane(y.Type, "%s[l %% %d] += %s;", p.names[v], n, strings.Join(factors, " * "))
	default:
		p.defineLanes(v, formula(v, p.lanes(v.Args, "l")))
	}
}

// wholeVector returns v in the vector extensions of GCC, or "" if they lack its operation.
func (p *printer) wholeVector(v *ir.Value) string {
	t := p.shape(v)
	repeat := func(x string) string { return fmt.Sprintf("%s - (%s){0}", x, held(t)) }
	literal := func(bits int64) string {
		if v.Kind() == ir.Bool {
			bits = -bits
		}
		return constant(t.Kind, bits)
	}
	switch v.Op {
	case ir.OpConst:
		return repeat(literal(v.Imm))
	case ir.OpVector:
		var lanes []string
		for _, bits := range v.Data {
			lanes = append(lanes, literal(bits))
		}
		return "{" + strings.Join(lanes, ", ") + "}"
	}
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	switch from := p.shape(y); {
	case v.Op == ir.OpSplat && v.Kind() != ir.Bool:
		return repeat(p.names[x])
	case v.Op == ir.OpBitcast && v.Kind() != ir.Bool && x.Kind() != ir.Bool:
		return fmt.Sprintf("(%s)%s", held(t), p.names[x])
	case v.Op == ir.OpConvert && x.Kind() == ir.Bool && v.Kind().IsInt():
		return "-" + p.as(t, x)
	case v.Op == ir.OpConvert && x.Kind().IsFloat() && v.Kind() == ir.I32:
		return fmt.Sprintf("(%s)__builtin_convertvector(%s, %s)", held(t), p.names[x], spell(t))
	case v.Op == ir.OpConvert && x.Kind() != ir.Bool && v.Kind() != ir.Bool && (v.Kind().IsFloat() || x.Kind().IsInt()):
		return convertVector(p.names[x], from, t)
	case v.Op == ir.OpSelect:
		bits := t.With(ir.Signed(t.Kind.Size()))
		mask := p.as(bits, x)
		return fmt.Sprintf("BLEND(%s, %s, %s, %s, %s)", held(t), held(bits), mask, p.as(t, v.Args[1]), p.as(t, y))
	case constantShifts[v.Op] != "" && y.Op == ir.OpConst:
		return fmt.Sprintf("(%s)(%s)", held(t), expand(constantShifts[v.Op], t, []string{p.names[x], p.names[y]}))
	case operators[v.Op] == "" || v.Op == ir.OpDiv && v.Kind().IsInt():
		return ""
	case v.Op.Compares():
		mask := expand(operators[v.Op], from, []string{p.as(from, x), p.names[y]})
		return convertVector("("+mask+")", from.With(ir.Signed(from.Kind.Size())), t)
	}
	return expand(operators[v.Op], t, []string{p.as(t, x), p.as(t, y)})
}

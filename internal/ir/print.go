package ir

import (
	"fmt"
	"strings"
)

// String prints f with its values numbered in program order.
func (f *Func) String() string {
	p := printer{names: map[*Value]string{}}
	p.WriteString("func(" + p.declare(f.Inputs) + ")\n")
	p.block(f.Body)
	return p.String()
}

type printer struct {
	strings.Builder
	names map[*Value]string
}

func (p *printer) name(v *Value) string {
	switch {
	case v.Op == OpConst && v.Kind().IsFloat():
		return fmt.Sprint(v.Kind().Decode(v.Imm))
	case v.Op == OpConst && v.Kind() == Bool:
		return fmt.Sprint(v.Imm != 0)
	case v.Op == OpConst:
		return fmt.Sprint(v.Imm)
	case p.names[v] == "":
		p.names[v] = fmt.Sprint("v", len(p.names))
	}
	return p.names[v]
}

func (p *printer) declare(values []*Value) string {
	var parts []string
	for _, v := range values {
		parts = append(parts, p.name(v)+" "+v.Type.String())
	}
	return strings.Join(parts, ", ")
}

func (p *printer) block(b *Block) {
	for _, v := range b.Values {
		if v.Op == OpConst {
			continue
		}
		p.WriteString(strings.Repeat("  ", b.Depth+1))
		if v.Kind() != Void {
			p.WriteString(p.name(v) + " = " + v.Type.String() + " ")
		} else if v.Body != nil || v.Op == OpCall {
			p.WriteString(p.name(v) + " = ")
		}
		p.WriteString(v.Op.String())
		for _, arg := range v.Args {
			p.WriteString(" " + p.name(arg))
		}
		p.qualifiers(v)
		if v.Op == OpLoop {
			_, _ = fmt.Fprintf(p, " (%s)", p.declare(v.Body.Params))
		}
		p.WriteByte('\n')
		if v.Body != nil {
			p.block(v.Body)
		}
	}
}

func (p *printer) qualifiers(v *Value) {
	switch {
	case v.Inst != nil:
		_, _ = fmt.Fprintf(p, " %q #%d", v.Inst.Forms[0].Text, v.Imm)
	case v.Op == OpReduce || v.Op == OpScan:
		_, _ = fmt.Fprintf(p, " %s", Op(v.Imm))
	case v.Op == OpFlow:
		_, _ = fmt.Fprintf(p, " %s", v.AccessKind())
	case v.Fusable():
		p.WriteString(" fusable")
	case v.Op == OpVector:
		_, _ = fmt.Fprint(p, " ", v.Data)
	case v.Imm != 0 || v.Op == OpResult:
		_, _ = fmt.Fprintf(p, " #%d", v.Imm)
	}
	if v.Disp != 0 {
		_, _ = fmt.Fprintf(p, " %+d", v.Disp)
	}
}

package cemit

import (
	"fmt"

	"github.com/kerngen/kerngen/internal/ir"
)

// element returns the memory of type t at the address of an access, moved by some text.
func (p *printer) element(v *ir.Value, t ir.Type, moved string) string {
	macro := "AT"
	if v.ReadOnly && v.Reads() {
		macro = "UNWRITTEN"
	}
	if t.Kind == ir.Bool {
		t.Kind = ir.U8
	}
	if v.Disp != 0 {
		moved = fmt.Sprintf(" + %d%s", v.Disp, moved)
	}
	return fmt.Sprintf("%s(%s, %s, %s%s)", macro, held(t), p.names[v.Args[0]], p.names[v.Args[1]], moved)
}

// access writes an operation on memory: whole if it is contiguous and has no mask, else lane by lane.
func (p *printer) access(v *ir.Value) {
	if v.Op == ir.OpLoadGroup || v.Op == ir.OpStoreGroup {
		p.group(v)
		return
	}
	mask, data := v.Args[2], v
	if v.Writes() {
		data = v.Args[len(v.Args)-1]
	}
	t, moved := ir.Scalar(data.Kind()), ""
	switch size := t.Kind.Size(); {
	case v.Op == ir.OpGather || v.Op == ir.OpScatter:
		moved = fmt.Sprintf(" + (u64)%s * %d", signed(ir.Scalar(v.Args[3].Kind()), p.lane(v.Args[3], "l")), v.Imm)
	case v.Op == ir.OpCompressStore:
		moved = fmt.Sprintf(" + %d * %s++", size, p.variable("u64", "0"))
	case mask.Is(1) && t.Kind != ir.Bool && v.Reads():
		p.define(v, p.element(v, data.Type, ""))
		return
	case mask.Is(1) && t.Kind != ir.Bool:
		p.line("%s = %s;", p.element(v, data.Type, ""), p.names[data])
		return
	case isVector(data):
		moved = fmt.Sprintf(" + %d * l", size)
	}
	if cell := p.element(v, t, moved); v.Reads() {
		p.defineLanes(v, fmt.Sprintf("%s ? %s : 0", p.lane(mask, "l"), cell))
	} else {
		p.eachLane(data.Type, "if (%s) %s = %s;", p.lane(mask, "l"), cell, p.lane(data, "l"))
	}
}

// group reads or writes interleaved fields.
func (p *printer) group(v *ir.Value) {
	t, fields := v.Type, int(v.Imm)
	if v.Writes() {
		t, fields = v.Args[2].Type, len(v.Args[2:])
	}
	for i := range fields {
		moved := fmt.Sprint(" + ", i*t.Kind.Size())
		if t.Lanes > 1 {
			moved += fmt.Sprintf(" + %d * l", fields*t.Kind.Size())
		}
		cell := p.element(v, ir.Scalar(t.Kind), moved)
		if v.Writes() {
			p.eachLane(t, "%s = %s;", cell, p.lane(v.Args[2+i], "l"))
			continue
		}
		field := &ir.Value{Type: t}
		p.defineLanes(field, cell)
		p.slots[v] = append(p.slots[v], p.names[field])
	}
}

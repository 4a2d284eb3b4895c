package opt

import (
	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// maxVariables is the most that a rule has, "it" included.
const maxVariables = 8

// match is what the variables of a rule stand for. One that names a kind has only a type.
type match struct {
	values  [maxVariables]*ir.Value
	types   [maxVariables]ir.Type
	lowered bool
	ranges  *analysis.Ranges
}

// find returns the first rule that matches v, which is left in m, or nil.
func (rules Rules) find(m *match, v *ir.Value) *rule {
	m.types[0] = v.Type
	for _, r := range rules[v.Op] {
		for _, pattern := range r.patterns {
			if clear(m.values[:]); m.operands(pattern, v.Type, v.Args) && r.condition(m) != 0 {
				return r
			}
		}
	}
	return nil
}

// Match reports whether one of the rules applies to v.
func (rules Rules) Match(v *ir.Value, ranges *analysis.Ranges) bool {
	return rules[v.Op] != nil && rules.find(&match{ranges: ranges}, v) != nil
}

// operands matches an operation, whose Op is known to be right.
func (m *match) operands(t *term, result ir.Type, args []*ir.Value) bool {
	if t.op == ir.OpConvert && t.to == nil {
		m.types[t.slot] = result
	} else if t.op == ir.OpConvert && t.to(args[0].Kind()) != result.Kind {
		return false
	}
	for i, arg := range args {
		if !m.term(t.args[i], arg) {
			return false
		}
	}
	return true
}

func (m *match) term(t *term, v *ir.Value) bool {
	switch {
	case t.class == operation:
		return v.Op == t.op && m.operands(t, v.Type, v.Args)
	case t.class != variable && v.Op != ir.OpConst:
		return false
	case t.class == number:
		return v.Imm == t.bits(v.Kind())
	case m.values[t.slot] == nil:
		m.values[t.slot], m.types[t.slot] = v, v.Type
	}
	return m.values[t.slot] == v
}

// Apply returns what the first of some rules that matches makes of v, or nil. The operands of v must be b's own.
func (b *Builder) Apply(rules Rules, v *ir.Value) *ir.Value {
	b.match.lowered = b.Lowered
	r := rules.find(&b.match, v)
	if r == nil {
		return nil
	}
	found := b.match // building the replacement applies more rules
	return b.instantiate(&found, r.replacement, v.Type)
}

// instantiate builds a term. A number gets the type that is wanted.
func (b *Builder) instantiate(m *match, t *term, wanted ir.Type) *ir.Value {
	switch t.class {
	case variable, constant:
		return m.values[t.slot]
	case number:
		return b.Const(wanted, t.bits(wanted.Kind))
	case computed:
		return b.Const(wanted, t.imm(m))
	}
	args := make([]*ir.Value, len(t.args))
	for i, arg := range t.args {
		args[i] = b.instantiate(m, arg, wanted)
		if t.op != ir.OpSelect || i > 0 {
			wanted = args[i].Type
		}
	}
	switch {
	case t.op != ir.OpConvert:
		return b.Op(t.op, args...)
	case t.to != nil:
		return b.Convert(t.to(args[0].Kind()), args[0])
	}
	return b.Convert(m.types[t.slot].Kind, args[0])
}

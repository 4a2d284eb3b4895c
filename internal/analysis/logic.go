package analysis

import "github.com/kerngen/kerngen/internal/ir"

// truthTables holds, for each of six conditions, its value under all 64
// assignments of the six.
var truthTables = [...]uint64{
	0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
	0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000,
}

type truthTable struct {
	tables     map[*ir.Value]uint64
	parts      []*ir.Value // arguments before their users
	conditions int
}

func (t *truthTable) of(v *ir.Value, depth int) uint64 {
	table, known := t.tables[v]
	if known || t.conditions > len(truthTables) {
		return table
	}
	switch {
	case v.Op == ir.OpConst:
		table = -uint64(v.Imm)
	case v.Op == ir.OpNot:
		table = ^t.of(v.Args[0], depth)
	case v.Op == ir.OpAnd && depth > 0:
		table = t.of(v.Args[0], depth-1) & t.of(v.Args[1], depth-1)
	case v.Op == ir.OpOr && depth > 0:
		table = t.of(v.Args[0], depth-1) | t.of(v.Args[1], depth-1)
	default:
		table = truthTables[t.conditions%len(truthTables)]
		t.conditions++
	}
	t.tables[v], t.parts = table, append(t.parts, v)
	return table
}

// Reduce returns a part of a Boolean expression that equals the whole, or else its constant value, or else -1.
func Reduce(v *ir.Value) (part *ir.Value, truth int64) {
	// Deep expressions have too many conditions, so try shallower views too.
	for _, depth := range [...]int{8, 3, 2} {
		t := truthTable{tables: map[*ir.Value]uint64{}}
		whole := t.of(v, depth)
		switch {
		case t.conditions > len(truthTables):
			continue
		case whole == 0 || whole == ^uint64(0):
			return nil, int64(whole & 1)
		}
		for _, part := range t.parts[:len(t.parts)-1] {
			if t.tables[part] == whole {
				return part, -1
			}
		}
		break
	}
	return nil, -1
}

// Literal is a condition or its negation.
type Literal struct {
	Cond    *ir.Value
	Negated bool
}

// Conjuncts returns the literals that must all hold for v, or its negation, to hold.
func Conjuncts(v *ir.Value, negated bool) []Literal {
	if v.Op == ir.OpNot {
		return Conjuncts(v.Args[0], !negated)
	}
	if v.Op != map[bool]ir.Op{false: ir.OpAnd, true: ir.OpOr}[negated] {
		return []Literal{{v, negated}}
	}
	var all []Literal
	for _, term := range ir.Terms(v.Op, v) {
		all = append(all, Conjuncts(term, negated)...)
	}
	return all
}

// Copy returns the literal, of the value that of gives for its own.
func (l Literal) Copy(b Builder, of func(*ir.Value) *ir.Value) *ir.Value {
	if l.Negated {
		return b.Op(ir.OpNot, of(l.Cond))
	}
	return of(l.Cond)
}

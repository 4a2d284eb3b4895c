package ir

import "slices"

// truthTables holds, for each of six conditions, its value under all 64
// assignments of the six.
var truthTables = [...]uint64{
	0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
	0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000,
}

// simplifyLogic compares a Boolean expression with its own parts by truth
// table. This is what finds that the arms of an if or a switch cover every case.
func (b *Builder) simplifyLogic(v *Value) *Value {
	if v.Op == OpEq {
		return b.Op(OpNot, b.Op(OpXor, v.Args...))
	}
	if v.Op != OpAnd && v.Op != OpOr {
		return nil
	}
	for i, ordered := range v.Args {
		// What compares as less is not a NaN.
		if other := v.Args[1-i]; v.Op == OpAnd && other.Op == OpEq && other.Args[0] == other.Args[1] &&
			(ordered.Op == OpLt || ordered.Op == OpLe) && slices.Contains(ordered.Args, other.Args[0]) {
			return ordered
		}
	}
	// Deep expressions have too many conditions, so try shallower views too.
	for _, depth := range [...]int{8, 3, 2} {
		t := truthTable{tables: map[*Value]uint64{}}
		whole := t.of(v, depth)
		switch {
		case t.conditions > len(truthTables):
			continue
		case whole == 0 || whole == ^uint64(0):
			return b.Const(v.Type, int64(whole))
		}
		for _, part := range t.parts[:len(t.parts)-1] {
			if t.tables[part] == whole {
				return part
			}
		}
		break
	}
	return nil
}

type truthTable struct {
	tables     map[*Value]uint64
	parts      []*Value // arguments before their users
	conditions int
}

func (t *truthTable) of(v *Value, depth int) uint64 {
	table, known := t.tables[v]
	if known || t.conditions > len(truthTables) {
		return table
	}
	switch {
	case v.Op == OpConst:
		table = -uint64(v.Imm)
	case v.Op == OpNot:
		table = ^t.of(v.Args[0], depth)
	case v.Op == OpAnd && depth > 0:
		table = t.of(v.Args[0], depth-1) & t.of(v.Args[1], depth-1)
	case v.Op == OpOr && depth > 0:
		table = t.of(v.Args[0], depth-1) | t.of(v.Args[1], depth-1)
	default:
		table = truthTables[t.conditions%len(truthTables)]
		t.conditions++
	}
	t.tables[v], t.parts = table, append(t.parts, v)
	return table
}

// Equivalent reports whether two conditions are surely the same, however they are put together.
func Equivalent(x, y *Value) bool {
	t := truthTable{tables: map[*Value]uint64{}}
	return x == y || t.of(x, 8) == t.of(y, 8) && t.conditions <= len(truthTables)
}

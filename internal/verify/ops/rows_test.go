package ops

import (
	"fmt"
	"go/token"
	"maps"
	"slices"
	"testing"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/target"
)

// use is a row as it is chosen for an operand of some kind.
type use struct {
	row  *machine.Row
	kind ir.Kind
}

// uses returns the rows that have left an instruction in a routine. One that another absorbs has not.
func (r *routine) uses() (all []use) {
	left := map[token.Pos]bool{}
	for _, op := range r.function.Ops {
		left[op.Pos] = left[op.Pos] || op.Kind == machine.Instruction
	}
	for v := range r.lowered.Body.All() {
		if row := r.function.Target.Select(v); row != nil && left[v.Pos] {
			all = append(all, use{row, machine.OperandKind(v)})
		}
	}
	return all
}

// describe names a row by its Op, its place among a target's rows for that, and its text.
func describe(isa plan.ISA, row *machine.Row) string {
	like := slices.Clone(target.Machines[isa].Rows)
	like = slices.DeleteFunc(like, func(r *machine.Row) bool { return r.Op != row.Op })
	return fmt.Sprintf("row %d of %s %q", 1+slices.Index(like, row), row.Op, row.Text)
}

// A row that makes operations legal must be reached with each kind that it lists.
func TestEveryRowIsReached(t *testing.T) {
	rows, reached := map[*machine.Row]plan.ISA{}, map[*machine.Row]machine.Kinds{}
	for _, isa := range slices.Sorted(maps.Keys(target.Machines)) {
		for _, row := range target.Machines[isa].Rows {
			rows[row] = isa
		}
	}
	for _, routines := range compiled {
		for _, r := range routines() {
			if r.err != nil {
				t.Errorf("%s: %v", r, r.err)
				continue
			}
			for _, u := range r.uses() {
				reached[u.row] |= 1 << u.kind
			}
		}
	}
	for row, isa := range rows {
		if reached[row] == 0 {
			t.Errorf("%s: no case reaches %s", isa, describe(isa, row))
			continue
		}
		for k := ir.Bool; k <= ir.Ptr && row.If == nil; k++ {
			if (row.From&^reached[row])>>k&1 != 0 {
				t.Errorf("%s: no case reaches %s with %s", isa, describe(isa, row), k)
			}
		}
	}
	t.Log(len(rows), "rows")
}

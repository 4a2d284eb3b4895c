package analysis

import (
	"cmp"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// mostOutputs is how many elements an iteration of a filter may store.
const mostOutputs = 4

func (c *Carried) isRunningCount() bool {
	return c.Class == Scan && c.Op == ir.OpAdd && c.Cond == nil && c.Group == nil && c.Param.Kind().IsInt()
}

// Counts returns the conditions under each of which a Scan adds one, if that is all it does.
// It finds more than one only where they are those of the stores that the count places.
func (c *Carried) Counts() (conds []*ir.Value) {
	if c.isRunningCount() && c.Step.Op == ir.OpConvert && c.Step.Args[0].Kind() == ir.Bool {
		return c.Step.Args
	} else if c.MostSteps() == 0 {
		return nil
	}
	polys := Polys{}
	for _, store := range c.Param.Block.Each(ir.OpStore) {
		for _, output := range c.Outputs(store, polys) {
			conds = append(conds, output.Args[2])
		}
		if conds != nil {
			break
		}
	}
	return conds
}

// MostSteps returns how far a conditional counter, which can index, may advance in an iteration.
// It returns zero for any other value.
func (c *Carried) MostSteps() int64 {
	if !c.isRunningCount() || c.Param.Kind() != ir.I64 {
		return 0
	} else if steps := NewRanges().Of(c.Step); 0 <= steps.Lo && steps.Hi <= mostOutputs {
		return steps.Hi
	}
	return 0
}

// Outputs returns a store and its neighbours in the order of their addresses, if they fill just
// the elements that a conditional counter steps over, as out[k] = v; k++ does. Otherwise it returns nil.
func (c *Carried) Outputs(store *ir.Value, polys Polys) []*ir.Value {
	cell, size := CellOf(store, polys), int64(store.AccessKind().Size())
	stride, rest := polys.Of(store.Args[1]).Divide(c.Param)
	if step, fixed := stride.Const(); !fixed || step != size || !rest.Outside(c.Param.Block.Owner) {
		return nil
	}
	outputs := slices.DeleteFunc(c.Param.Block.Each(ir.OpStore), func(v *ir.Value) bool {
		other := CellOf(v, polys)
		return other.Ptr != cell.Ptr || other.Base != cell.Base
	})
	disp := func(v *ir.Value) int64 { return CellOf(v, polys).Disp }
	slices.SortFunc(outputs, func(a, b *ir.Value) int { return cmp.Compare(disp(a), disp(b)) })
	if int64(len(outputs)) != c.MostSteps() || !slices.Contains(outputs, store) {
		return nil
	}
	t := truthTable{tables: map[*ir.Value]uint64{}}
	for i, v := range outputs {
		steps, known := t.exceeds(c.Step, int64(i), 8)
		inPlace := v.AccessKind() == cell.Kind && disp(v) == disp(outputs[0])+int64(i)*size
		if !inPlace || !known || steps != t.of(v.Args[2], 8) || t.conditions > len(truthTables) {
			return nil
		}
	}
	return outputs
}

// exceeds returns when a count that conditions decide is over n. It reports false unless the count is one,
// and each of its terms is small and not negative, so that none wraps.
func (t *truthTable) exceeds(v *ir.Value, n int64, depth int) (table uint64, known bool) {
	switch {
	case v.Op == ir.OpConst:
		return -uint64(ir.Truth(v.Imm > n)), 0 <= v.Imm && v.Imm <= mostOutputs
	case v.Kind() == ir.Bool && n == 0:
		return t.of(v, 8), true
	case v.Kind() == ir.Bool:
		return -uint64(ir.Truth(n < 0)), true
	case depth == 0 || !v.Kind().IsInt():
	case v.Op == ir.OpConvert:
		return t.exceeds(v.Args[0], n, depth-1)
	case v.Op == ir.OpSelect:
		yes, yesKnown := t.exceeds(v.Args[1], n, depth-1)
		no, noKnown := t.exceeds(v.Args[2], n, depth-1)
		return t.of(v.Args[0], 8)&yes | ^t.of(v.Args[0], 8)&no, yesKnown && noKnown
	case v.Op == ir.OpAdd:
		for least := range max(n+2, 1) { // of the first term
			x, xKnown := t.exceeds(v.Args[0], least-1, depth/2)
			y, yKnown := t.exceeds(v.Args[1], n-least, depth/2)
			if table |= x & y; !xKnown || !yKnown {
				return 0, false
			}
		}
		return table, true
	}
	return 0, false
}

// Filter returns the conditional counter that places a store, and its Outputs there; or nil.
func Filter(store *ir.Value, polys Polys, carried []*Carried) (*Carried, []*ir.Value) {
	for _, c := range carried {
		if outputs := c.Outputs(store, polys); outputs != nil {
			return c, outputs
		}
	}
	return nil, nil
}

package analysis

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// Class says how a carried value can be computed for many iterations at once.
type Class int

// The classes.
const (
	Serial    Class = iota // it cannot
	Reduction              // only the final value of an associative Op is used
	Scan                   // p = Op(Step, p), and the loop reads it on the way
	Previous               // the next value does not depend on this one
	Pick                   // some values are replaced together when a condition holds
)

// Carried describes one carried value or, for Pick, a group of them.
type Carried struct {
	Class Class
	Param *ir.Value
	Op    ir.Op     // of a Reduction or Scan; for a Pick with a Key, OpMin or OpMax
	Step  *ir.Value // what Op combines with Param, if the update has that simple form

	// A Scan by OpMulAdd is a linear recurrence, p = p*Factor + Step, with a Factor that is fixed.
	// One with a Cond is segmented: it restarts from Values[0] when that says. By OpSelect it is held till then.
	// One with a Group is at a lag: Op combines Step with the result of as many iterations before as that has params.
	Factor *ir.Value

	Group   []*ir.Value // the params of a Pick; those of a DelayLine
	Values  []*ir.Value // what each of them takes
	Cond    *ir.Value   // when they do
	Negated bool        // they take them when Cond is false
	Key     int         // the index in Group of the extreme being sought, or -1
	Last    bool        // of equal candidates, the last wins
}

// Params returns all that c stands for.
func (c *Carried) Params() []*ir.Value {
	if slices.Contains(c.Group, c.Param) && (c.Class != Serial || c.Cond == nil) {
		return c.Group
	}
	return []*ir.Value{c.Param}
}

// Update returns the value that an iteration computes from Param.
func (c *Carried) Update() *ir.Value {
	if c.Class == Scan && c.Group != nil {
		return c.Group[0].Next()
	}
	return c.Param.Next()
}

// Regroups reports whether vectorising changes how the value is rounded.
func (c *Carried) Regroups() bool {
	return (c.Class == Reduction || c.Class == Scan) && c.AddsOrMultipliesFloats()
}

// AddsOrMultipliesFloats reports whether the value is a float sum or product, of any class.
func (c *Carried) AddsOrMultipliesFloats() bool {
	return c.Param.Kind().IsFloat() && c.Op.OneOf(ir.OpAdd, ir.OpMul, ir.OpMulAdd)
}

// HasClass reports whether some carried value has one of some classes.
func HasClass(carried []*Carried, classes ...Class) bool {
	return slices.ContainsFunc(carried, func(c *Carried) bool { return slices.Contains(classes, c.Class) })
}

// Classify describes what a loop carries, apart from its counter.
func Classify(loop *ir.Value) []*Carried {
	var all []*Carried
	picked := map[*ir.Value]bool{}
	needs := map[*Carried]map[*ir.Value]bool{}
	for _, p := range loop.Body.Params[1:] {
		if c := classifyLagged(p); c != nil {
			all, needs[c] = append(all, c), Dependents(loop, c.Group...)
			for _, member := range c.Group {
				picked[member] = true
			}
		}
	}
	for _, p := range loop.Body.Params[1:] {
		if picked[p] {
			continue
		}
		c, next, depends := &Carried{Param: p}, p.Next(), Dependents(loop, p)
		op, links := Chain(p, depends)
		c.Op = op
		if next.Op == op && slices.Contains(next.Args, p) && len(next.Args) == 2 {
			c.Step = next.Args[1-slices.Index(next.Args, p)]
		}
		switch {
		case !depends[next]:
			c.Class, needs[c] = Previous, depends
		case links != nil && Private([]*ir.Value{p}, depends, links):
			c.Class = Reduction
		case links != nil && c.Step != nil:
			c.Class, needs[c] = Scan, depends
		case next.Op.OneOf(ir.OpLesser, ir.OpGreater) && next.Args[1] == p && !depends[next.Args[0]]:
			c.Class, c.Op, c.Step, needs[c] = Scan, next.Op, next.Args[0], depends
		case classifyPick(loop, c):
			for _, member := range c.Group {
				picked[member] = true
			}
		case classifySegmented(c, depends), classifyLinear(c, depends):
			c.Class, needs[c] = Scan, depends
		default:
			needs[c] = depends
		}
		all = append(all, c)
	}
	breakCycles(needs)
	return all
}

// breakCycles makes Serial the values that need each other, and those that need them.
func breakCycles(needs map[*Carried]map[*ir.Value]bool) {
	for progress := true; progress; {
		progress = false
		for c := range needs {
			waits := false
			for other, depends := range needs {
				waits = waits || other != c && depends[c.Update()]
			}
			if !waits {
				delete(needs, c)
				progress = true
			}
		}
	}
	for c := range needs {
		c.Class = Serial
	}
}

// classifyPick fills in c if its param is one of a group that a condition
// replaces. The condition may compare one of them with its replacement.
func classifyPick(loop *ir.Value, c *Carried) bool {
	choice := c.Param.Next()
	if choice.Op != ir.OpSelect {
		return false
	}
	c.Cond, c.Negated, c.Key, c.Last = choice.Args[0], choice.Args[1] == c.Param, -1, true
	kept, taken, joiner := 2, 1, ir.OpAnd
	if c.Negated {
		kept, taken, joiner = 1, 2, ir.OpOr
	}
	own := map[*ir.Value]bool{}
	for _, p := range loop.Body.Params[1:] {
		if next := p.Next(); next.Op == ir.OpSelect && next.Args[0] == c.Cond && next.Args[kept] == p {
			c.Group, c.Values = append(c.Group, p), append(c.Values, next.Args[taken])
			own[p], own[next] = true, true
		}
	}
	if !own[c.Param] {
		return false
	}
	depends := Dependents(loop, c.Group...)
	var inspect func(v *ir.Value) bool
	inspect = func(v *ir.Value) bool {
		if own[v] = depends[v]; !depends[v] {
			return true
		}
		if v.Op == joiner {
			return inspect(v.Args[0]) && inspect(v.Args[1])
		}
		negated := c.Negated
		if v.Op == ir.OpNot {
			v, negated = v.Args[0], !negated
			own[v] = true
		}
		return c.Key < 0 && c.findKey(v, negated)
	}
	takesOwn := slices.ContainsFunc(c.Values, func(v *ir.Value) bool { return depends[v] })
	if slices.Contains(c.Group, c.Cond) || !inspect(c.Cond) || !Private(c.Group, depends, own) || takesOwn {
		return false
	}
	c.Class = Pick
	return true
}

// findKey reads a comparison between a param and the value that would replace it.
func (c *Carried) findKey(compare *ir.Value, negated bool) bool {
	if compare.Op != ir.OpLt && compare.Op != ir.OpLe || negated && compare.Args[0].Kind().IsFloat() {
		return false
	}
	lo, hi := compare.Args[0], compare.Args[1]
	if c.Last = compare.Op == ir.OpLe; negated {
		lo, hi, c.Last = hi, lo, !c.Last
	}
	for i, p := range c.Group {
		switch {
		case lo == p && hi == c.Values[i]:
			c.Key, c.Op = i, ir.OpMax
		case hi == p && lo == c.Values[i]:
			c.Key, c.Op = i, ir.OpMin
		}
	}
	return c.Key >= 0
}

// ClassifyNest is Classify, but a value that a loop only hands to an
// inner loop and takes back has the class that it has in there.
func ClassifyNest(loop *ir.Value, users [][]*ir.Value) []*Carried {
	all := Classify(loop)
	for _, inner := range loop.Body.Each(ir.OpLoop) {
		handed := map[*ir.Value]*ir.Value{}
		for _, q := range inner.Body.Params[1:] {
			p := q.Init()
			if !slices.Contains(loop.Body.Params[1:], p) || len(users[p.ID]) != 1 {
				continue
			}
			back := p.Next()
			if back.Op == ir.OpResult && back.Args[0] == inner && back.Imm == q.Imm && len(users[back.ID]) == 1 {
				handed[q] = p
			}
		}
		for _, c := range ClassifyNest(inner, users) {
			outer := *c
			outer.Param, outer.Group = handed[c.Param], nil
			for _, member := range c.Group {
				outer.Group = append(outer.Group, handed[member])
			}
			if outer.Param != nil && !slices.Contains(outer.Group, nil) && (c.Class == Reduction || c.Class == Pick) {
				all = append(slices.DeleteFunc(all, func(old *Carried) bool {
					return old.Param == outer.Param || slices.Contains(outer.Group, old.Param)
				}), &outer)
			}
		}
	}
	return all
}

package front

import (
	"go/types"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// frame is the state of one function being translated.
type frame struct {
	path
	around  *ir.Value // when the enclosing call or loop runs at all
	slots   map[leafKey]int
	targets []*target
	results []*types.Var
}

// leafKey names one leaf of a variable.
type leafKey struct {
	variable *types.Var
	path     string
	leaf     int
}

// path is one way through the code so far. A path with no variables has
// stopped: the plain loop repeats that iteration, so nothing on it matters.
type path struct {
	cond *ir.Value
	vars []*ir.Value // by slot; a slot is nil until its variable is declared
}

// target is where break, continue, return or goto goes.
type target struct {
	kind     targetKind
	label    string
	arrivals []path
	loop     *innerLoop // set on the break of a loop that stays a loop
	leaves   bool       // a jump here leaves the outermost loop
}

type targetKind int

const (
	breakTarget targetKind = iota
	continueTarget
	returnTarget
	gotoTarget
)

func newFrame(around, always *ir.Value) *frame {
	return &frame{path: path{always, []*ir.Value{}}, around: around, slots: map[leafKey]int{}}
}

func (p path) live() bool { return p.vars != nil && !p.cond.Is(0) }

func (p path) get(slot int) *ir.Value {
	if slot < len(p.vars) {
		return p.vars[slot]
	}
	return nil
}

func (f *frame) slot(key leafKey) int {
	if _, ok := f.slots[key]; !ok {
		f.slots[key] = len(f.slots)
	}
	return f.slots[key]
}

func (f *frame) set(key leafKey, v *ir.Value) {
	slot := f.slot(key)
	f.vars = append(f.vars, make([]*ir.Value, max(0, slot+1-len(f.vars)))...)
	f.vars[slot] = v
}

// running returns the condition under which the current statement runs.
func (t *translator) running() *ir.Value { return t.Op(ir.OpAnd, t.around, t.cond) }

// require leaves the iteration to the plain loop if it gets here and ok is false.
func (t *translator) require(ok *ir.Value) {
	t.Effect(ir.OpStop, t.Op(ir.OpAnd, t.running(), t.Op(ir.OpNot, ok)))
}

// stop ends the current path by leaving the iteration to the plain loop.
func (t *translator) stop() {
	t.require(t.False())
	t.vars = nil
}

// branch runs then where cond holds and otherwise where it does not.
func (t *translator) branch(cond *ir.Value, then, otherwise func()) {
	before := t.path
	arm := func(cond *ir.Value, body func()) (p path, jumped bool) {
		entry := t.Op(ir.OpAnd, before.cond, cond)
		t.path = path{entry, slices.Clone(before.vars)}
		if t.live() {
			body()
		}
		return t.path, t.cond != entry
	}
	yes, yesJumped := arm(cond, then)
	no, noJumped := arm(t.Op(ir.OpNot, cond), otherwise)
	t.path = t.merge(cond, yes, no)
	if !yesJumped && !noJumped {
		t.cond = before.cond
	}
}

// merge joins two paths. Where either was taken, first tells which.
func (t *translator) merge(first *ir.Value, a, b path) path {
	merged := path{cond: t.Op(ir.OpOr, a.cond, b.cond)}
	switch {
	case !a.live():
		merged.vars = b.vars
		if !b.live() {
			merged.vars = nil
		}
	case !b.live():
		merged.vars = a.vars
	default:
		merged.vars = make([]*ir.Value, min(len(a.vars), len(b.vars)))
		for slot := range merged.vars {
			if x, y := a.vars[slot], b.vars[slot]; x != nil && y != nil {
				merged.vars[slot] = t.Op(ir.OpSelect, first, x, y)
			}
		}
	}
	return merged
}

// within runs body with a target in reach, and joins the paths that jump to it.
func (t *translator) within(to *target, body func()) {
	t.targets = append(t.targets, to)
	body()
	t.targets = t.targets[:len(t.targets)-1]
	for _, arrival := range slices.Backward(to.arrivals) {
		t.path = t.merge(arrival.cond, arrival, t.path)
	}
}

// jump ends the current path at the innermost target that matches.
func (t *translator) jump(kind targetKind, label string) {
	for _, to := range slices.Backward(t.targets) {
		if to.kind == kind && (label == "" || label == to.label) {
			t.jumpTo(to)
			return
		}
	}
	t.stop()
}

func (t *translator) jumpTo(to *target) {
	if to.leaves {
		t.stop()
		return
	}
	// A jump out of a loop first ends that loop, and goes on after it.
	for _, crossed := range slices.Backward(t.targets) {
		if crossed.loop != nil {
			crossed.loop.exits = append(crossed.loop.exits, loopExit{t.path, to})
			break
		}
		if crossed == to {
			to.arrivals = append(to.arrivals, t.path)
			break
		}
	}
	t.path = path{cond: t.False()}
}

package machine

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// The allocator makes one pass in program order. When a register is needed and
// none is free, it evicts the value whose next use is furthest away. A value is
// stored at most once, where it is defined, so evicting it costs nothing on the
// spot; only a rare block stores for itself. Constants and inputs are never stored,
// since they can be rematerialised anywhere.
//
// Each region fixes, on entry, a home for each value that it carries and the
// outer values that stay in registers. Every way out of the body, and the way
// back to its top, first restores that arrangement; see regions.go.
type allocator struct {
	*lifetimes
	target *Target
	code   *Code

	held        registers
	vectorSlots bool // some slot holds a vector
	slots       map[*ir.Value]int
	defined     map[*ir.Value]definition
	hints       map[*ir.Value]int // the register in which a value is wanted later
	regions     []*region         // open, outermost first

	steps  []*step
	stubs  []*step // out of line, after the return
	labels int
	now    int
	block  *ir.Block
}

// registers holds the value in each register.
type registers [NumClasses]map[int]*ir.Value

func (r registers) clone() (c registers) {
	for class := range r {
		c[class] = maps.Clone(r[class])
	}
	return c
}

// step is an Op, and the stores that later evictions have put behind it.
type step struct {
	Op
	stores []Op
}

// definition is where a value was made.
type definition struct {
	step     *step
	register Operand
	block    *ir.Block
}

func allocate(f *ir.Func, t *Target, folded map[*ir.Value]bool) *allocator {
	a := &allocator{lifetimes: newLifetimes(f, folded), target: t, code: &Code{}, held: registers{{}, {}, {}},
		slots: map[*ir.Value]int{}, defined: map[*ir.Value]definition{}, hints: map[*ir.Value]int{}}
	a.body(f.Body)
	end := f.Body.Last()
	for i, v := range end.Args {
		a.now = a.at[end.ID] - 1
		a.move(Operand{Kind: Result, Class: a.class(v), N: i, Value: v}, a.inRegister(v, nil))
	}
	a.emit(Op{Kind: Return})
	for _, s := range slices.Concat(a.steps, a.stubs) {
		a.code.Ops = append(append(a.code.Ops, s.Op), s.stores...)
	}
	return a
}

func (a *allocator) body(b *ir.Block) {
	for _, v := range b.Values[:len(b.Values)-1] {
		a.now, a.block = a.at[v.ID], b
		switch v.Op {
		case ir.OpInst:
			a.instruction(v)
		case ir.OpLoop, ir.OpIf:
			a.region(v)
		case ir.OpBreak:
			a.exit(v)
		}
	}
	a.now, a.block = a.at[b.Last().ID], b
}

func (a *allocator) emit(op Op) *step {
	op.block = a.block
	a.steps = append(a.steps, &step{Op: op})
	return a.steps[len(a.steps)-1]
}

func (a *allocator) move(to, from Operand) {
	a.emit(Op{Kind: Move, Dst: to, Args: []Operand{from}})
}

func (a *allocator) class(v *ir.Value) Class { return a.target.Class(v.Type) }

// find returns where a value is now, for choice in a register.
func (a *allocator) find(v *ir.Value) Operand {
	class := a.class(v)
	for _, n := range a.target.Registers[class] {
		if a.held[class][n] == v {
			return Operand{Register, class, n, v}
		}
	}
	if v.Op == ir.OpScratch {
		if _, placed := a.slots[v]; !placed {
			a.slots[v] = a.reserve(int(v.Disp), v.Aligned)
		}
	}
	if isKnown(v) {
		return Operand{Known, class, a.slots[v], v}
	}
	return Operand{Slot, class, a.save(v), v}
}

// reserve returns the offset of some new bytes in the frame, which may be aligned for whole vectors.
func (a *allocator) reserve(bytes int, aligned bool) int {
	unit := 8
	if aligned {
		unit, a.vectorSlots = a.target.VectorBytes, true
	}
	offset := (a.code.FrameSize + unit - 1) &^ (unit - 1)
	a.code.FrameSize = offset + (bytes+7)&^7
	return offset
}

func (a *allocator) newSlot(class Class) int {
	if class == Vector {
		return a.reserve(a.target.VectorBytes, true)
	}
	return a.reserve(8, false)
}

// save returns the slot of a value, and has it stored there where it was defined.
func (a *allocator) save(v *ir.Value) int {
	if _, ok := a.slots[v]; !ok {
		a.slots[v] = a.newSlot(a.class(v))
	}
	if def, pending := a.defined[v]; pending {
		to, from := Operand{Slot, a.class(v), a.slots[v], v}, []Operand{def.register}
		def.step.stores = append(def.step.stores, Op{Kind: Move, Dst: to, Args: from, block: def.block})
		delete(a.defined, v)
	}
	return a.slots[v]
}

func (a *allocator) define(v *ir.Value, in Operand, by *step) {
	in.Value = v
	a.held[in.Class][in.N], a.defined[v] = v, definition{by, in, v.Block}
}

// distance says how good a victim a value is.
func (a *allocator) distance(v *ir.Value) int {
	next := a.nextUse(v, a.now-1)
	for _, r := range slices.Backward(a.regions) {
		if end := a.end(r.owner); next > end {
			if r.keeps(v) {
				return end
			}
			if r.owner.Op == ir.OpLoop {
				return math.MaxInt
			}
		}
	}
	return next
}

// free returns a register that holds nothing needed, evicting if it must.
// It leaves those in busy alone.
func (a *allocator) free(class Class, wanted int, busy []Operand) Operand {
	best, bestScore := -1, -1
	for _, n := range a.target.Registers[class] {
		if slices.ContainsFunc(busy, Operand{Kind: Register, Class: class, N: n}.same) {
			continue
		}
		score := math.MaxInt - 1
		switch v := a.held[class][n]; {
		case v != nil:
			score = min(a.distance(v), math.MaxInt-3)
		case n == wanted:
			score++
		case a.isHome(class, n):
			score--
		}
		if score > bestScore {
			best, bestScore = n, score
		}
	}
	delete(a.held[class], best)
	return Operand{Kind: Register, Class: class, N: best}
}

// inRegister brings a value into a register.
func (a *allocator) inRegister(v *ir.Value, busy []Operand) Operand {
	from := a.find(v)
	if from.Kind == Register {
		return from
	}
	to := a.free(from.Class, -1, busy)
	to.Value, a.held[to.Class][to.N] = v, v
	a.move(to, from)
	return to
}

// release frees the registers of the values that are not needed after now.
func (a *allocator) release(values []*ir.Value) {
	for _, v := range values {
		if a.until[v.ID] <= a.now {
			maps.DeleteFunc(a.held[a.class(v)], func(_ int, held *ir.Value) bool { return held == v })
		}
	}
}

func (a *allocator) hint(v *ir.Value) int {
	if n, ok := a.hints[v]; ok {
		return n
	}
	return -1
}

// inRegisterNow reports whether v is in a register, without storing it if not.
func (a *allocator) inRegisterNow(v *ir.Value) (int, bool) {
	for n, held := range a.held[a.class(v)] {
		if held == v {
			return n, true
		}
	}
	return -1, false
}

// canBeOperand reports whether a value that is not in a register can be used from memory.
func (a *allocator) canBeOperand(v *ir.Value) bool {
	return !isKnown(v) || a.class(v) == Vector && v.Op != ir.OpInput
}

// chooseForm returns the form of v that needs the fewest moves.
func (a *allocator) chooseForm(v *ir.Value) ir.Form {
	cost := func(form ir.Form) (moves int) {
		for i, arg := range v.Args {
			n, held := a.inRegisterNow(arg)
			switch {
			case a.folded[arg] && i != form.Mem:
				return math.MaxInt
			case i == form.Tied && (!held || a.until[arg.ID] > a.now):
				moves += 2
			case i == form.Tied && a.hint(v) >= 0 && n != a.hint(v):
				moves++
			case !held && i != form.Mem:
				moves += 3
			}
		}
		return moves
	}
	return slices.MinFunc(v.Inst.Forms, func(x, y ir.Form) int { return cmp.Compare(cost(x), cost(y)) })
}

// prepare puts the operands of an instruction in place, but for a tied one that must be copied.
func (a *allocator) prepare(v *ir.Value, form ir.Form, busy []Operand) (Op, []Operand) {
	op := Op{Text: form.Text, Imm: v.Imm, Pos: v.Pos, cost: v.Inst.Cost}
	for _, arg := range operands(v, a.folded) {
		if n, held := a.inRegisterNow(arg); held {
			busy = append(busy, Operand{Register, a.class(arg), n, arg})
		}
	}
	fetch := func(arg *ir.Value) Operand {
		busy = append(busy, a.inRegister(arg, busy))
		return busy[len(busy)-1]
	}
	address := func(access *ir.Value) []*ir.Value {
		n := len(access.Args) - 1
		if op.Address.Disp = access.Disp; access.Scale > 0 {
			op.Address.Index, op.Address.Scale = fetch(access.Args[n]), access.Scale
			n--
		}
		op.Address.Base = fetch(access.Args[n])
		return access.Args[:n]
	}
	args := v.Args
	if v.Reads() || v.Writes() {
		args = address(v)
	}
	for i, arg := range args {
		switch {
		case a.folded[arg]:
			address(arg)
			op.Args = append(op.Args, Operand{Kind: Memory})
		case i == form.Tied, i == form.Mem && a.canBeOperand(arg):
			op.Args = append(op.Args, Operand{})
		default:
			op.Args = append(op.Args, fetch(arg))
		}
	}
	for i, arg := range op.Args {
		if arg.Kind == None {
			op.Args[i] = a.find(args[i])
		}
	}
	for _, temp := range v.Inst.Temps {
		op.Temps = append(op.Temps, a.free(a.target.Class(temp), -1, busy))
		busy = append(busy, op.Temps[len(op.Temps)-1])
	}
	return op, busy
}

func (a *allocator) instruction(v *ir.Value) {
	form := a.chooseForm(v)
	op, busy := a.prepare(v, form, nil)
	needs := operands(v, a.folded)
	switch {
	case v.Kind() == ir.Void:
	case form.Tied >= 0:
		tied := op.Args[form.Tied]
		if op.Dst = tied; tied.Kind != Register || a.until[tied.Value.ID] > a.now {
			op.Dst = a.free(a.class(v), a.hint(v), busy)
			a.move(op.Dst, tied)
		}
		op.Args[form.Tied] = op.Dst
	case v.Inst.Early:
		op.Dst = a.free(a.class(v), a.hint(v), busy)
	default:
		a.release(needs)
		op.Dst = a.free(a.class(v), a.hint(v), op.Temps)
	}
	a.release(needs)
	if made := a.emit(op); v.Kind() != ir.Void {
		a.define(v, op.Dst, made)
	}
}

// test emits a test, and leaves the registers in busy alone.
func (a *allocator) test(v *ir.Value, busy []Operand) {
	op, _ := a.prepare(v, v.Inst.Forms[0], busy)
	a.emit(op)
}

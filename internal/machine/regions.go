package machine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// workingRegisters is how many of a class a region always leaves for the
// operands of its instructions.
var workingRegisters = [NumClasses]int{Integer: 5, Vector: 4, Predicate: 3}

// region is an open loop or If.
type region struct {
	owner *ir.Value
	homes []Operand // of the values that it carries
	outer registers // the values from outside that are in registers at its top and after it
	exit  int
}

func (r *region) keeps(v *ir.Value) bool {
	for _, held := range r.outer {
		for _, kept := range held {
			if kept == v {
				return true
			}
		}
	}
	return false
}

func (a *allocator) isHome(class Class, n int) bool {
	return len(a.regions) > 0 && slices.ContainsFunc(a.regions[len(a.regions)-1].homes, func(home Operand) bool {
		return home.Kind == Register && home.Class == class && home.N == n
	})
}

func (a *allocator) newLabel() int {
	a.labels++
	return a.labels
}

func (a *allocator) region(v *ir.Value) {
	r := &region{owner: v, exit: a.newLabel()}
	top, yield, rejoin := a.newLabel(), v.Body.Last(), func() {}
	if v.Op == ir.OpLoop {
		a.enterLoop(r)
		a.compareCounter(r, 0, r.exit)
		kind := LoopLabel
		if v.Body.Has(ir.OpLoop) || v.Body.Trips < 4 {
			kind = Label
		}
		entry := a.emit(Op{Kind: kind, Label: top, Note: v.Body.Note, Pos: v.Pos})
		a.settle(r, v.Body.Params, entry)
	} else {
		a.enterIf(r)
		if jumps := v.Args[0].Inst.Jumps; v.Body.Aside {
			a.emit(Op{Kind: Jump, Text: jumps[1], Label: top})
			back := a.aside(Op{Kind: Label, Label: top, Note: v.Body.Note}, r.exit)
			restore := a.redefine(v.Body)
			rejoin = func() { back(); restore() }
		} else {
			a.emit(Op{Kind: Jump, Text: jumps[0], Label: r.exit, Note: v.Body.Note})
		}
	}
	for i, next := range yield.Args {
		home := r.homes[i]
		if home.Kind == Register {
			a.hints[next] = home.N
		} else if a.mayShareHome(v, i) {
			a.slots[next] = home.N
		}
	}

	a.regions = append(a.regions, r)
	a.body(v.Body)
	a.regions = a.regions[:len(a.regions)-1]
	a.arrange(a.restoring(r, yield.Args, v.Op == ir.OpLoop))
	if v.Op == ir.OpLoop {
		a.compareCounter(r, 1, top)
	}
	rejoin()

	a.held, a.block = r.outer.clone(), v.Block
	for class := range a.held {
		maps.DeleteFunc(a.held[class], func(_ int, held *ir.Value) bool { return !a.usedAfter(held, v) })
	}
	results := make([]*ir.Value, len(r.homes))
	for _, result := range v.Block.Values {
		if result.Op == ir.OpResult && result.Args[0] == v {
			results[result.Imm] = result
		}
	}
	a.settle(r, results, a.emit(Op{Kind: Label, Label: r.exit}))
}

// redefine has the values that are in registers at the top of a rare block stored there, if it
// evicts them, and not on the usual path. restore undoes that for the code after the block.
func (a *allocator) redefine(rare *ir.Block) (restore func()) {
	before := map[*ir.Value]definition{}
	for class, held := range a.held {
		for _, n := range slices.Sorted(maps.Keys(held)) {
			if def, pending := a.defined[held[n]]; pending && def.block != rare {
				before[held[n]] = def
				a.defined[held[n]] = definition{a.steps[0], Operand{Register, Class(class), n, held[n]}, rare}
			}
		}
	}
	return func() { maps.Copy(a.defined, before) }
}

// mayShareHome reports whether a next value can be stored straight to its param's slot.
func (a *allocator) mayShareHome(loop *ir.Value, i int) bool {
	next := loop.Body.Last().Args[i]
	_, placed := a.slots[next]
	computedHere := loop.Op == ir.OpLoop && next.Op == ir.OpInst && next.Block == loop.Body
	return computedHere && !placed && a.until[loop.Body.Params[i].ID] <= a.at[next.ID] // the param is dead by then
}

// settle records that values are in the region's homes.
func (a *allocator) settle(r *region, values []*ir.Value, by *step) {
	for i, v := range values {
		switch {
		case v == nil || len(a.uses[v.ID]) == 0:
		case r.homes[i].Kind == Register:
			a.define(v, r.homes[i], by)
		default:
			a.slots[v] = r.homes[i].N
		}
	}
}

// compareCounter jumps if the counter is under the limit (1), or if it is not (0).
func (a *allocator) compareCounter(r *region, outcome, label int) {
	limit := Operand{Kind: Register, Class: Integer}
	for n, held := range r.outer[Integer] {
		if held == r.owner.Limit() {
			limit.N = n
		}
	}
	op := Op{Text: a.target.Less.Forms[0].Text, Args: []Operand{r.homes[0], limit}, cost: a.target.Less.Cost}
	a.emit(op)
	a.emit(Op{Kind: Jump, Text: a.target.Less.Jumps[outcome], Label: label})
}

// enterLoop gives registers first to what the loop carries and computes, and
// the rest to the outer values that it uses most.
func (a *allocator) enterLoop(r *region) {
	loop := r.owner
	peak, weights := a.demand(loop, a.target)
	var wanted []*ir.Value
	for _, held := range a.held {
		for _, v := range held {
			if _, used := weights[v]; !used && a.usedAfter(v, loop) {
				weights[v] = 0
			}
		}
	}
	weights[loop.Limit()] += 1 << 40
	byWeight := slices.SortedFunc(maps.Keys(weights), func(x, y *ir.Value) int {
		return cmp.Or(cmp.Compare(weights[y], weights[x]), x.ID-y.ID)
	})
	var carried [NumClasses]int
	for _, init := range loop.Args[1:] {
		carried[a.class(init)]++
	}
	for class, all := range a.target.Registers {
		ofOtherClass := func(v *ir.Value) bool { return a.class(v) != Class(class) }
		candidates := slices.DeleteFunc(slices.Clone(byWeight), ofOtherClass)
		room := len(all) - peak[class]
		if room > 0 && room < len(candidates) && weights[candidates[room]] > 0 {
			room-- // for loading those that are left out
		}
		if room < 0 {
			carried[class] = min(carried[class], max(carried[class]+room, len(all)-workingRegisters[class]))
		}
		if Class(class) == Integer {
			room, carried[class] = max(room, 1), min(carried[class], len(all)-workingRegisters[class])
		}
		wanted = append(wanted, candidates[:min(max(room, 0), len(candidates))]...)
	}
	a.enter(r, wanted, carried)
}

// enterIf keeps what is in registers, as far as the results leave room, and emits the test.
func (a *allocator) enterIf(r *region) {
	test := r.owner.Args[0]
	var carried [NumClasses]int
	var wanted, passed []*ir.Value // what is passed is not needed afterwards, so the body reads it from its home
	for class, all := range a.target.Registers {
		for _, init := range r.owner.Args[1:] {
			if a.class(init) == Class(class) && carried[class] < len(all)-workingRegisters[class] {
				if carried[class]++; !a.usedAfter(init, r.owner) {
					passed = append(passed, init)
				}
			}
		}
		kept := slices.SortedFunc(maps.Values(a.held[class]), func(x, y *ir.Value) int {
			return cmp.Or(cmp.Compare(a.distance(x), a.distance(y)), x.ID-y.ID)
		})
		kept = slices.DeleteFunc(kept, func(v *ir.Value) bool {
			return a.until[v.ID] <= a.now && !slices.Contains(test.Args, v) || slices.Contains(passed, v)
		})
		wanted = append(wanted, kept[:min(len(kept), len(all)-carried[class])]...)
	}
	a.enter(r, wanted, carried)
	for _, v := range passed {
		if home := r.homes[slices.Index(r.owner.Args[1:], v)]; a.until[v.ID] > a.now || slices.Contains(test.Args, v) {
			a.held[home.Class][home.N] = v
		}
	}
	a.test(test, r.homes)
	a.release(test.Args)
	r.outer = a.held.clone()
	for class := range r.outer {
		maps.DeleteFunc(r.outer[class], func(_ int, v *ir.Value) bool { return slices.Contains(passed, v) })
	}
}

// enter arranges the registers for the top of a region: the outer values in
// wanted, and homes for as many carried values as carried allows.
func (a *allocator) enter(r *region, wanted []*ir.Value, carried [NumClasses]int) {
	r.outer = registers{{}, {}, {}}
	taken := registers{{}, {}, {}}
	inits := r.owner.Args[1:]
	r.homes = make([]Operand, len(inits))
	inRegister := make([]bool, len(inits))
	// What is in a register already stays there; then the rest is placed.
	for _, stay := range []bool{true, false} {
		place := func(v *ir.Value) (int, bool) {
			class := a.class(v)
			n, held := a.inRegisterNow(v)
			if all := a.target.Registers[class]; !stay {
				n = all[slices.IndexFunc(all, func(n int) bool { return taken[class][n] == nil })]
			} else if !held || taken[class][n] != nil {
				return 0, false
			}
			taken[class][n] = v
			return n, true
		}
		for _, v := range wanted {
			if !r.keeps(v) {
				if n, ok := place(v); ok {
					r.outer[a.class(v)][n] = v
				}
			}
		}
		for i, init := range inits {
			class := a.class(init)
			if stay && carried[class] > 0 {
				carried[class], inRegister[i] = carried[class]-1, true
			}
			if r.homes[i].Kind != None {
				continue
			}
			if !inRegister[i] {
				r.homes[i] = Operand{Kind: Slot, Class: class, N: a.newSlot(class)}
			} else if n, ok := place(init); ok {
				r.homes[i] = Operand{Kind: Register, Class: class, N: n}
			}
		}
	}
	a.arrange(a.restoring(r, inits, true))
	a.held = r.outer.clone()
}

// exit emits a Break. If the registers must be rearranged, that is done out of line.
func (a *allocator) exit(v *ir.Value) {
	r, test := a.regions[v.Left().Block.Depth], v.Args[0]
	a.test(test, nil)
	label := r.exit
	if moves := a.restoring(r, r.owner.Body.Params, false); len(moves) > 0 {
		label = a.newLabel()
		rejoin, block := a.aside(Op{Kind: Label, Label: label}, r.exit), a.block
		a.block = nil
		a.arrange(moves)
		a.block = block
		rejoin()
	}
	a.emit(Op{Kind: Jump, Text: test.Inst.Jumps[1], Label: label})
	a.release(a.needs(v))
}

// aside puts what is emitted from a label on out of line, until rejoin ends it with a jump back.
func (a *allocator) aside(start Op, back int) (rejoin func()) {
	inLine := a.steps
	a.steps = nil
	a.emit(start)
	return func() {
		a.emit(Op{Kind: Jump, Label: back})
		a.steps, a.stubs = inLine, append(a.stubs, a.steps...)
	}
}

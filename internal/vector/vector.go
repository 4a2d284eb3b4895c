// Package vector turns a scheduled nest into vector code for one plan, in the
// manner of ISPC. It evaluates each scalar value for a grid of instances, the
// rows of a tile times its chains, one operation at a time so that independent
// work is interleaved. What instances have in common the builder shares.
//
// A loop is strip-mined into segments: a head that aligns, a main loop and a tail. Each value that
// it carries is a recurrence with accumulators in lanes, which package combine joins at the end. A
// uniform inner loop stays a loop, and a divergent one runs under a mask while any lane is live.
//
// The result does what the body does for any inputs that the guard accepts. It stores only where the
// memory promise allows, and has vectors of any number of lanes, with no notion of registers.
package vector

import (
	"fmt"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
	"github.com/kerngen/kerngen/internal/plan"
)

// Shape is what the vectoriser needs to know of a target.
type Shape struct {
	VectorBytes int  // zero for scalar code, where each chain is one lane
	Sketch      bool // leave out the paths that seldom run; the result is fit only for the cost model
	MaskedSize  int  // the smallest element that loads and stores can mask; zero if none

	Streams bool // stores can bypass the cache

	// Has reports whether one instruction does an operation. It is nil for Go and C, whose compilers decide that.
	Has func(op ir.Op, k ir.Kind, from ...ir.Kind) bool
}

// masks reports whether loads and stores of a kind can have a mask.
func (s Shape) masks(k ir.Kind) bool { return s.MaskedSize > 0 && k.Size() >= s.MaskedSize }

// lacks reports whether a lanewise operation surely takes several instructions.
func (s Shape) lacks(op ir.Op, k ir.Kind) bool { return s.Has != nil && !s.Has(op, k, k, k) }

// Loop reports what became of one vectorised loop.
type Loop struct {
	Source        *ir.Value
	Lanes, Chains int
	Rows          int
	Align         plan.Align
	Tail          plan.Tail
	Scatters      bool // it loads or stores lane by lane
	Slides        bool // each chain but the last spares some loads
}

// String describes the loop for the user.
func (l Loop) String() string {
	text := plural(l.Chains, "chain")
	if l.Lanes > 1 {
		text = fmt.Sprintf("%s of %d lanes, %s, %s tail", text, l.Lanes, l.Align, l.Tail)
	}
	if l.Rows > 1 {
		return fmt.Sprintf("tiles of %d rows by %s", l.Rows, text)
	}
	return text
}

type widener struct {
	*opt.Builder
	shape        Shape
	plan         plan.Plan
	reproducible bool
	nest         *form.Nest
	stopsByLane  bool // the outermost loop is vectorised

	polys  analysis.Polys
	ranges *analysis.Ranges
	masks  analysis.MaskSizes
	users  [][]*ir.Value
	arms   map[*ir.Block]map[*ir.Value]analysis.Literal
	spent  *ir.Value // iterations of loops of unknown length so far; nil if there are none
	bypass *ir.Value // whether stores should bypass the cache, where the plan leaves that open; or nil
	apart  *ir.Value // how many iterations of the outermost loop may run together; nil if any number
	loops  []Loop
}

// Widen vectorises the body of a nest. The plan's Chains and Rows must be set.
func Widen(nest *form.Nest, shape Shape, p plan.Plan, reproducible bool) (*ir.Func, []Loop) {
	w := &widener{
		Builder: opt.NewBuilder(), shape: shape, plan: p, reproducible: reproducible, nest: nest,
		polys: analysis.Polys{}, ranges: analysis.NewRanges(), masks: analysis.MaskSizes{}, users: nest.Body.Users(),
		arms: map[*ir.Block]map[*ir.Value]analysis.Literal{},
	}
	w.stopsByLane = nest.Body.Root().Body.Role == ir.Vectorised
	s := newScope(nil, 1, nest.Body.Body)
	for _, in := range nest.Body.Inputs {
		copied := w.Input(in.Type)
		copied.Data, s.values[in] = in.Data, []*ir.Value{copied}
	}
	if nest.Pauses {
		w.spent = w.Int(0)
	}
	w.block(s)
	var results []*ir.Value
	for _, v := range nest.Body.Body.Last().Args {
		results = append(results, w.get(s, v)[0])
	}
	return ir.MustVerify(w.Return(results...), "vectorising"), w.loops
}

// scope holds the instances of the values of one source block.
type scope struct {
	parent  *scope
	source  *ir.Block
	n       int // instances; each of the parent's has the same number of them
	pick    int // if not negative, the one instance of the parent that this scope continues
	values  map[*ir.Value][]*ir.Value
	results map[*ir.Value][][]*ir.Value // of loops, by slot
	groups  map[groupKey][]*ir.Value
	late    map[*ir.Value]func() []*ir.Value

	strip *strip      // the lanes under way, or nil outside a vectorised loop
	live  []*ir.Value // within a loop that instances leave at different times, those still in it
	exit  func(cond []*ir.Value)

	repeated bool // its iteration has been done before, so it must not pause
}

func newScope(parent *scope, fan int, source *ir.Block) *scope {
	s := &scope{
		parent: parent, source: source, n: fan, pick: -1,
		values: map[*ir.Value][]*ir.Value{}, results: map[*ir.Value][][]*ir.Value{},
		groups: map[groupKey][]*ir.Value{}, late: map[*ir.Value]func() []*ir.Value{},
	}
	if parent != nil {
		s.n, s.strip, s.live = fan*parent.n, parent.strip, spread(parent.live, fan*parent.n)
	}
	return s
}

// spread repeats each of some instances, to make n.
func spread(values []*ir.Value, n int) []*ir.Value {
	if len(values) == n || values == nil {
		return values
	}
	return each(n, func(i int) *ir.Value { return values[i*len(values)/n] })
}

func each(n int, instance func(i int) *ir.Value) []*ir.Value {
	values := make([]*ir.Value, n)
	for i := range values {
		values[i] = instance(i)
	}
	return values
}

// lanes returns how many lanes the instances of v have, or zero if they are scalars.
func (s *scope) lanes(v *ir.Value) int {
	if s.strip != nil && s.strip.varies[v] {
		return s.strip.lanes
	}
	return 0
}

// get returns the instances of v. Values are made in program order, unless a
// carried value needs one early.
func (w *widener) get(s *scope, v *ir.Value) []*ir.Value {
	if values, ok := s.values[v]; ok {
		return values
	}
	switch {
	case s.late[v] != nil:
		s.values[v] = s.late[v]()
	case s.pick >= 0 && s.parent.has(v):
		return w.get(s.parent, v)[s.pick : s.pick+1]
	case v.Block == s.source || s.parent == nil:
		w.evaluate(s, v)
	default:
		return spread(w.get(s.parent, v), s.n)
	}
	return s.values[v]
}

func (s *scope) has(v *ir.Value) bool { return v.Block != s.source || s.values[v] != nil }

// wide returns the instances of v with the given number of lanes.
func (w *widener) wide(s *scope, v *ir.Value, lanes int) []*ir.Value {
	values := w.get(s, v)
	return each(s.n, func(i int) *ir.Value { return w.Splat(values[i], lanes) })
}

func (w *widener) evaluate(s *scope, v *ir.Value) {
	var made []*ir.Value
	switch w.Pos = v.Pos; v.Op {
	case ir.OpLoop:
		s.results[v] = w.emitLoop(s, v)
	case ir.OpResult:
		made = s.results[v.Args[0]][v.Imm]
	case ir.OpLoad:
		made = w.load(s, v)
	case ir.OpStore:
		w.store(s, v)
	case ir.OpStop:
		w.stop(s, v)
	case ir.OpBreak:
		s.exit(w.get(s, v.Args[0]))
	case ir.OpBypass:
		w.bypass = w.get(s, v.Args[0])[0]
	case ir.OpApart:
		w.apart = w.get(s, v.Args[0])[0]
	case ir.OpPause:
		w.pause(s, v)
	default:
		if made = w.ramp(s, v); made == nil {
			made = w.lanewise(s, v)
		}
	}
	s.values[v] = made
}

func (w *widener) lanewise(s *scope, v *ir.Value) []*ir.Value {
	args := make([][]*ir.Value, len(v.Args))
	for j, arg := range v.Args {
		args[j] = w.wide(s, arg, s.lanes(v))
	}
	like := *v
	like.Type.Lanes, like.Args = s.lanes(v), slices.Clone(v.Args)
	return each(s.n, func(i int) *ir.Value {
		for j := range args {
			like.Args[j] = args[j][i]
		}
		return w.Make(like)
	})
}

// anyOf returns whether a condition holds in any lane of any instance.
func (w *widener) anyOf(conds []*ir.Value) *ir.Value {
	all := w.tree(ir.OpOr, conds)
	if all.Type.Lanes == 0 {
		return all
	}
	return w.Make(ir.Value{Op: ir.OpAny, Type: ir.Scalar(ir.Bool), Args: []*ir.Value{all}})
}

// tree combines values by halves: each with the one half the list away.
func (w *widener) tree(op ir.Op, values []*ir.Value) *ir.Value {
	return byHalves(values, func(a, b *ir.Value) *ir.Value { return w.Op(op, a, b) })
}

func byHalves[T any](items []T, join func(a, b T) T) T {
	items = slices.Clone(items)
	for len(items) > 1 {
		half := (len(items) + 1) / 2
		for i, later := range items[half:] {
			items[i] = join(items[i], later)
		}
		items = items[:half]
	}
	return items[0]
}

// and joins conditions, any of which may be nil for true or a scalar.
func (w *widener) and(lanes int, conds ...*ir.Value) *ir.Value {
	all := w.Const(ir.Type{Kind: ir.Bool, Lanes: lanes}, 1)
	for _, cond := range conds {
		if cond != nil {
			all = w.Op(ir.OpAnd, all, w.Splat(cond, lanes))
		}
	}
	return all
}

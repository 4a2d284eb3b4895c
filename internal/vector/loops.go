package vector

import (
	"fmt"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// progress is how far a loop has come, and what it carries.
type progress struct {
	at    *ir.Value
	state []*ir.Value
}

// profile describes one emitted loop or If, for the cost model and the reader.
type profile struct {
	trips float64
	note  string
}

// headProfile is out of line like the regions that never run, since only long calls enter it.
var headProfile = profile{0.5, "head"}

// regionBody emits the body of a region, from the progress at its top to that at its end.
type regionBody = func(progress) progress

// stepBody emits one step of a loop, and returns the state after it.
type stepBody = func(progress) []*ir.Value

// region emits a loop or an If that threads p, and what has been spent if that is counted.
func (w *widener) region(op ir.Op, control *ir.Value, info profile, p progress, body regionBody) progress {
	flatten := func(p progress) []*ir.Value {
		values := append([]*ir.Value{p.at}, p.state...)
		if w.spent != nil {
			values = append(values, w.spent)
		}
		return values
	}
	restore := func(values []*ir.Value) progress {
		if w.spent != nil {
			w.spent = values[len(values)-1]
		}
		return progress{values[0], slices.Clone(values[1 : 1+len(p.state)])}
	}
	if op == ir.OpIf && control.Op == ir.OpConst {
		if control.Is(1) {
			return body(p)
		}
		return p
	}
	region := w.Open(op, control, flatten(p)...)
	region.Body.Traits = ir.Traits{Trips: info.trips, Note: info.note, Aside: info.trips == 0 || info == headProfile}
	if op == ir.OpLoop {
		p = restore(region.Body.Params)
	}
	return restore(w.Close(flatten(body(p))...))
}

// outOfLine returns the state of p or, in the rare case that cond holds, what body makes instead.
func (w *widener) outOfLine(cond *ir.Value, note string, p progress, body func() []*ir.Value) []*ir.Value {
	return w.region(ir.OpIf, cond, profile{note: note}, p, func(progress) progress {
		return progress{p.at, body()}
	}).state
}

// repeat runs body on step iterations at a time, while that many remain before limit.
func (w *widener) repeat(limit *ir.Value, step int, info profile, p progress, body stepBody) progress {
	return w.region(ir.OpLoop, w.OpImm(ir.OpSub, limit, int64(step-1)), info, p, func(p progress) progress {
		state := body(p)
		return progress{w.OpImm(ir.OpAdd, p.at, int64(step)), state}
	})
}

// strips is repeat for a loop without a Break of its own. Where constants allow
// at most one step, it needs no loop.
func (w *widener) strips(limit *ir.Value, step int, info profile, p progress, body stepBody) progress {
	switch left := limit.Imm - p.at.Imm; {
	case w.stopsByLane || limit.Op != ir.OpConst || p.at.Op != ir.OpConst:
		return w.repeat(limit, step, info, p, body)
	case left < int64(step):
		return p
	case left < 2*int64(step):
		return progress{w.OpImm(ir.OpAdd, p.at, int64(step)), body(p)}
	default:
		info.trips = float64(left / int64(step))
		return progress{w.Int(limit.Imm - left%int64(step)), w.repeat(limit, step, info, p, body).state}
	}
}

// emitLoop emits a source loop, and returns its results by slot and instance.
func (w *widener) emitLoop(s *scope, loop *ir.Value) [][]*ir.Value {
	p := progress{at: w.Int(0)}
	for _, param := range loop.Body.Params[1:] {
		p.state = append(p.state, w.wide(s, param.Init(), s.lanes(param))...)
	}
	limits := w.get(s, loop.Limit())
	// Within a strip, the instances of a uniform limit are equal even where each has been computed apart.
	endsByRow := loop.Body.Has(ir.OpBreak) || len(slices.Compact(slices.Clone(limits))) > 1
	var counts []*ir.Value
	switch {
	case loop.Body.Role == ir.Vectorised:
		p = w.vectorise(s, loop, p)
	case loop.Body.Role == ir.Jammed:
		p = w.jam(s, loop, p)
	case loop.Body.Role == ir.Skewed:
		p = w.skew(s, loop, p)
	case s.lanes(loop) > 0 || s.strip == nil && s.n > 1 && endsByRow:
		p, counts = w.divergent(s, loop, p)
	case w.unrolls(s, loop):
		p = w.unrolled(s, loop, limits[0], p)
	default:
		p = w.sequential(s, loop, limits[0], profile{loop.Body.Trips, loop.Body.Note}, p)
	}
	if w.spent != nil && loop.Block.Depth > 0 && !analysis.Rectangular(loop) {
		w.spent = w.Op(ir.OpAdd, w.spent, p.at)
	}
	if counts == nil {
		counts = spread([]*ir.Value{p.at}, s.n)
	}
	return append([][]*ir.Value{counts}, slices.Collect(slices.Chunk(p.state, s.n))...)
}

// enter returns the scope of one iteration of a loop that all instances of s run together.
func (w *widener) enter(s *scope, loop *ir.Value, p progress) *scope {
	inner := newScope(s, 1, loop.Body)
	inner.values[loop.Counter()] = spread([]*ir.Value{p.at}, s.n)
	for i, param := range loop.Body.Params[1:] {
		inner.values[param] = p.state[i*s.n : (i+1)*s.n]
	}
	inner.exit = func(cond []*ir.Value) { w.leave(0, w.anyOf(cond)) }
	return inner
}

func (w *widener) nexts(inner *scope) (state []*ir.Value) {
	for _, param := range inner.source.Params[1:] {
		state = append(state, w.wide(inner, param.Next(), inner.lanes(param))...)
	}
	return state
}

// sequential emits a loop one iteration at a time.
func (w *widener) sequential(s *scope, loop, limit *ir.Value, info profile, p progress) progress {
	return w.repeat(limit, 1, info, p, func(p progress) []*ir.Value {
		inner := w.enter(s, loop, p)
		w.block(inner)
		return w.nexts(inner)
	})
}

// mostUnrolled is how many iterations of scalar code are written out at most.
const mostUnrolled = 4

// unrolls reports whether a loop of scalar code is written out once for each chain.
// It must run to its limit, since an exit goes back to the top of the body.
func (w *widener) unrolls(s *scope, loop *ir.Value) bool {
	interrupts := func(v *ir.Value) bool { return v.Op.OneOf(ir.OpLoop, ir.OpStop, ir.OpBreak, ir.OpPause) }
	return s.strip == nil && s.n == 1 && w.plan.Chains > 1 && !w.reproducible && w.shape.Has != nil &&
		!loop.Body.Any(interrupts)
}

// unrolled emits a loop several iterations at a time, one after another, and then what is left.
func (w *widener) unrolled(s *scope, loop, limit *ir.Value, p progress) progress {
	left, times := loop.Body.Trips, min(w.plan.Chains, mostUnrolled)
	info := profile{expectTrips(&left, times, 1), fmt.Sprintf("%d iterations", times)}
	p = w.repeat(limit, times, info, p, func(p progress) []*ir.Value {
		for i := range int64(times) {
			inner := w.enter(s, loop, progress{w.OpImm(ir.OpAdd, p.at, i), p.state})
			w.block(inner)
			p.state = w.nexts(inner)
		}
		return p.state
	})
	return w.sequential(s, loop, limit, profile{left, "one at a time"}, p)
}

// divergent emits a loop that lanes leave at different times. It runs while any
// is live; the others keep their results. It also returns each lane's count.
func (w *widener) divergent(s *scope, loop *ir.Value, p progress) (progress, []*ir.Value) {
	lanes, own := s.lanes(loop), len(p.state)
	// Counting in the width of the exit's comparison needs no shuffles.
	counting := ir.Type{Kind: ir.I32, Lanes: lanes}
	if exits := loop.Body.Each(ir.OpBreak); len(exits) > 0 && w.masks.Of(exits[0].Args[0]) == 8 {
		counting.Kind = ir.I64
	}
	limits := w.get(s, loop.Limit())
	limit, shared := limits[0], limits[0].Type.Lanes == 0 && len(slices.Compact(slices.Clone(limits))) == 1
	if !shared {
		limit = w.Int(ir.MaxTrips)
	}
	live := each(s.n, func(i int) *ir.Value { return w.and(lanes, s.liveLanes(i), s.activeLanes()) })
	p.state = slices.Concat(p.state, live, spread([]*ir.Value{w.Const(counting, 0)}, s.n))
	info := profile{longestRun(loop, max(lanes, 1)*s.n), "until every lane has left"}
	p = w.repeat(limit, 1, info, p, func(p progress) []*ir.Value {
		inner := w.enter(s, loop, p)
		inner.live = p.state[own : own+s.n]
		inner.exit = func(leaves []*ir.Value) {
			stays := func(i int) *ir.Value { return w.and(lanes, inner.live[i], w.Op(ir.OpNot, leaves[i])) }
			inner.live = each(s.n, stays)
			w.Effect(ir.OpBreak, w.Op(ir.OpNot, w.anyOf(inner.live)))
		}
		if !shared {
			inner.exit(each(s.n, func(i int) *ir.Value {
				end := w.Convert(counting.Kind, w.OpImm(ir.OpMax, limits[i], 0))
				return w.Op(ir.OpLe, w.Splat(end, lanes), w.Splat(w.Convert(counting.Kind, p.at), lanes))
			}))
		}
		w.block(inner)
		state := w.nexts(inner)
		for j := range state {
			slot, i := int64(1+j/s.n), j%s.n
			if slices.ContainsFunc(w.users[loop.ID], func(result *ir.Value) bool { return result.Imm == slot }) {
				state[j] = w.Op(ir.OpSelect, inner.live[i], state[j], p.state[j])
			}
		}
		return slices.Concat(state, inner.live, each(s.n, func(i int) *ir.Value {
			return w.Op(ir.OpAdd, p.state[own+s.n+i], w.Convert(counting.Kind, inner.live[i]))
		}))
	})
	counts := each(s.n, func(i int) *ir.Value { return w.Convert(ir.I64, p.state[own+s.n+i]) })
	return progress{p.at, p.state[:own]}, counts
}

// longestRun returns the expected length of the longest of n runs of a loop. If the data ends each run, as likely
// in one iteration as in another, that is the mean times the nth harmonic number.
func longestRun(loop *ir.Value, n int) float64 {
	if analysis.Counted(loop) {
		return loop.Body.Trips
	}
	harmonic := 0.0
	for i := range n {
		harmonic += 1 / float64(i+1)
	}
	return loop.Body.Trips * harmonic
}

func (s *scope) liveLanes(i int) *ir.Value {
	if s.live == nil {
		return nil
	}
	return s.live[i]
}

func (s *scope) activeLanes() *ir.Value {
	if s.strip == nil {
		return nil
	}
	return s.strip.active
}

// jam emits a loop several rows at a time, and what is left in fewer rows.
func (w *widener) jam(s *scope, loop *ir.Value, p progress) progress {
	limit, left := w.get(s, loop.Limit())[0], loop.Body.Trips
	// What depends on the loop's own carried values is done row by row, after the rest.
	serial := analysis.Dependents(loop, loop.Body.Params[1:]...)
	for _, rows := range ladder(w.plan.Rows, 4) {
		trips := expectTrips(&left, rows, 1)
		if w.shape.Sketch && rows < w.plan.Rows {
			break
		} else if w.shape.Sketch {
			trips += 1.5 * left / float64(rows) // a guess at what the rest costs
		}
		p = w.repeat(limit, rows, profile{trips, plural(rows, "row")}, p, func(p progress) []*ir.Value {
			tile := newScope(s, rows, loop.Body)
			tile.values[loop.Counter()] = each(rows, func(r int) *ir.Value { return w.OpImm(ir.OpAdd, p.at, int64(r)) })
			for _, v := range loop.Body.Values[:len(loop.Body.Values)-1] {
				if !serial[v] {
					w.get(tile, v)
				}
			}
			for r := range rows {
				row := newScope(tile, 1, loop.Body)
				row.n, row.pick = 1, r
				for i, param := range loop.Body.Params[1:] {
					row.values[param] = p.state[i : i+1]
				}
				for _, v := range loop.Body.Values[:len(loop.Body.Values)-1] {
					if serial[v] {
						w.get(row, v)
					}
				}
				p.state = w.nexts(row)
			}
			return p.state
		})
	}
	return p
}

// ladder returns the sizes in which a loop is run: n, halved while it is at least from, then 1.
func ladder(n, from int) []int {
	sizes := []int{n}
	for n >= from {
		n = (n + 1) / 2
		sizes = append(sizes, n)
	}
	return slices.Compact(append(sizes, 1))
}

// expectTrips returns how many steps a segment is expected to take, on average
// over nearby lengths, and takes them from left. The last segment steps by unit.
func expectTrips(left *float64, step, unit int) float64 {
	rest := min(*left, float64(step-unit)/2)
	trips := (*left - rest) / float64(step)
	*left = rest
	return trips
}

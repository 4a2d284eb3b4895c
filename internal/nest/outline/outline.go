// Package outline moves a guarded nest into a function of its own, the body, and calls that from
// the driver.
//
// The nest's live-in values become the body's inputs, except for constants, index arithmetic and
// safe loads that the guard has not tested, which are rematerialised inside. Its results are the outermost
// loop's count and carried values. On the way each loop gets its role in the schedule, and may be cut down to
// part of its range, which is how callers strip-mine and tile.
//
// The body has no dependence graph and, unless KeepsChecks is set, no OpAssume: it is right only
// behind its guard. What the guard has learnt is put on the accesses, so a load that may overlap a
// store is no longer ReadOnly. If the outermost loop is vectorised, the body has at most one Stop.
package outline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/depend"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest/guard"
	"github.com/kerngen/kerngen/internal/opt"
)

// Outliner moves a nest into a function of its own, whose inputs the driver computes.
type Outliner struct {
	*opt.Rewriter // into the body
	g             *guard.Guard
	args          []*ir.Value // of the driver, one for each input
	names         []string
	assumed       map[[2]*ir.Value]bool
	tested        map[*ir.Value]bool // the values of the driver on which its checks depend

	Limits map[*ir.Value]*ir.Value        // loops that run over part of their range
	Starts map[*ir.Value]*ir.Value        // where those parts start, if not at zero
	Loads  map[*ir.Value]func() *ir.Value // loads that are replaced
	Ahead  func()                         // runs in front of the nest

	KeepsChecks bool // the body keeps each Assume, so that a benchmark can turn the checks back on
}

// New starts the body of the nest that g guards.
func New(g *guard.Guard) *Outliner {
	o := &Outliner{
		Rewriter: opt.RewriteInto(opt.NewBuilder()), g: g, assumed: map[[2]*ir.Value]bool{}, Ahead: func() {},
		Limits: map[*ir.Value]*ir.Value{}, Starts: map[*ir.Value]*ir.Value{}, Loads: map[*ir.Value]func() *ir.Value{},
	}
	for v := range g.Body.All() {
		if v.Op == ir.OpAssume {
			o.assumed[[2]*ir.Value(v.Args)] = true
		}
	}
	o.Hook, o.tested = o.rewrite, g.Tested()
	return o
}

// Pass returns the input that receives a value of the driver.
func (o *Outliner) Pass(v *ir.Value, name string) *ir.Value {
	if v.Op == ir.OpConst {
		return o.Const(v.Type, v.Imm)
	}
	in := o.Input(v.Type)
	if r := o.g.Ranges.Of(v); v.Kind().IsInt() && r.Known() {
		in.Data = []int64{r.Lo, r.Hi}
	}
	o.args, o.names = append(o.args, v), append(o.names, name)
	return in
}

// inside reports whether a value that precedes the nest is better computed in
// the body: it is a load, or the kind of arithmetic that indices are made of.
// All of that must be, so that accesses which are one stream to the guard are one to the vectoriser.
func (o *Outliner) inside(v *ir.Value) bool {
	switch v.Op {
	case ir.OpConst:
		return true
	case ir.OpLoad:
		if v.ReadOnly && o.tested[o.g.Of(v)] {
			return false // if the source never gets to it, another goroutine may change it after the test
		}
		return !v.ReadOnly || !slices.ContainsFunc(ir.Terms(ir.OpAnd, v.Args[2]), func(check *ir.Value) bool {
			return !check.Is(1) && (check.Op != ir.OpInRange || !o.assumed[[2]*ir.Value(check.Args)])
		})
	case ir.OpConvert:
		if from := v.Args[0]; from.Op == ir.OpLoad && v.Kind().IsInt() && from.Kind().IsInt() && o.inside(from) {
			return true
		}
	}
	return v.Kind().IsInt() && v.Kind().Size() == 8 && analysis.Expands(v, 8)
}

// Bring makes a value that precedes the nest available in the body.
func (o *Outliner) Bring(v *ir.Value) *ir.Value {
	if o.Of(v) != nil || v.Block.Depth > 0 {
		return o.Of(v)
	}
	if !o.inside(v) {
		name := "value"
		if v.Op == ir.OpInput {
			name = o.g.Site.Inputs[v.Imm].Name
		}
		o.Set(v, o.Pass(o.g.Of(v), name))
		return o.Of(v)
	}
	like := *v
	like.Args = nil
	for i, arg := range v.Args {
		if v.Op == ir.OpLoad && i == 2 {
			like.Args = append(like.Args, o.True())
		} else {
			like.Args = append(like.Args, o.Bring(arg))
		}
	}
	o.Set(v, o.Make(like))
	return o.Of(v)
}

func (o *Outliner) rewrite(v *ir.Value) *ir.Value {
	switch {
	case v.Op == ir.OpAssume && (!o.KeepsChecks || v.Block.Depth == 0), depend.IsFact(v):
		return opt.Dropped
	case o.Loads[v] != nil:
		return o.Loads[v]()
	case v.Op == ir.OpLoad:
		load := *v
		load.Args, load.ReadOnly = o.OfAll(v.Args), v.ReadOnly && !o.g.Pinned[v]
		if v.Args[0].Op != ir.OpInput && load.Args[0].Op == ir.OpInput {
			// The row will look like an array, of which the guard would have seen that its start exists.
			load.Element, load.Reach = 0, 0
		}
		return o.Make(load)
	case v.Op == ir.OpStore && o.g.Inside[v]:
		store := *v
		store.Args, store.Cover = o.OfAll(v.Args), ir.Inside
		return o.Make(store)
	case v.Op != ir.OpLoop:
		return nil
	}
	values := slices.Clone(v.Body.Values[:len(v.Body.Values)-1])
	if slices.ContainsFunc(values, o.g.Roles.Distributed) {
		// Those loops go first, with the arithmetic that they need.
		other := analysis.Dependents(v, slices.DeleteFunc(slices.Clone(values), func(u *ir.Value) bool {
			return u.Pure() && !u.Reads() || o.g.Roles.Distributed(u)
		})...)
		own := slices.DeleteFunc(slices.Clone(values), func(u *ir.Value) bool { return other[u] })
		o.copyLoop(v, ir.Sequential, own)
	}
	return o.SetResults(v, o.copyLoop(v, o.g.Roles[v], slices.DeleteFunc(values, o.g.Roles.Distributed)))
}

// copyLoop copies a loop with some of the values of its body, and returns its results.
func (o *Outliner) copyLoop(v *ir.Value, role ir.Role, values []*ir.Value) []*ir.Value {
	loop := o.OpenLike(v, cmp.Or(o.Limits[v], o.Of(v.Limit())), o.OfAll(v.Args[1:]))
	loop.Body.Role, loop.Body.Trips = role, analysis.ExpectedTrips(v)
	loop.Body.Held = v.Body.Any(func(u *ir.Value) bool { return u.Block != v.Body && u.IsAccess() && !u.ReadOnly })
	if start := o.Starts[v]; start != nil {
		o.Set(v.Counter(), o.Op(ir.OpAdd, start, loop.Counter()))
	}
	for _, inner := range values {
		o.Visit(inner)
	}
	nexts := o.OfAll(v.Body.Last().Args)
	nexts[0] = o.OpImm(ir.OpAdd, loop.Counter(), 1)
	return o.Close(nexts...)
}

// Call builds the body, calls it from the driver, and returns the results of the outermost loop.
func (o *Outliner) Call(nest *form.Nest) []*ir.Value {
	root := o.g.Root()
	after := o.g.Epilogue()
	for _, v := range o.g.Body.Values {
		if v == root || v.Op == ir.OpStore {
			o.bringOperands(v, after)
		}
	}
	o.Ahead()
	o.Visit(root)
	for _, v := range after {
		// What only the outputs use has not been brought in, and is not needed.
		if !slices.Contains(o.OfAll(v.Args), nil) {
			o.Visit(v)
		}
	}
	var returned []*ir.Value
	for _, p := range root.Body.Params {
		returned = append(returned, o.Copy(&ir.Value{Op: ir.OpResult, Args: []*ir.Value{root}, Imm: p.Imm}))
	}
	nest.Body = o.Return(returned...)
	if o.g.Roles[root] == ir.Vectorised {
		nest.Body = gatherStops(nest.Body)
	}

	call := o.g.Make(ir.Value{Op: ir.OpCall, Args: o.dropUnused(nest)})
	var results []*ir.Value
	for i, v := range returned {
		results = append(results, o.g.Result(call, i, v.Type))
	}
	return results
}

// bringOperands brings in what v, and all that is in it, uses from before the nest.
func (o *Outliner) bringOperands(v *ir.Value, after []*ir.Value) {
	for _, arg := range v.Args {
		switch {
		case v.Op == ir.OpAssume && !o.KeepsChecks || depend.IsFact(v) || arg.Op == ir.OpLoop:
		case arg.Block.Depth == 0 && slices.Contains(after, arg) && arg.Op != ir.OpConst:
			o.bringOperands(arg, after)
		default:
			o.Bring(arg)
		}
	}
	if v.Body != nil {
		for _, inner := range v.Body.Values {
			o.bringOperands(inner, after)
		}
	}
}

// dropUnused removes the inputs that the body ignores, names the rest, and returns the arguments.
func (o *Outliner) dropUnused(nest *form.Nest) (args []*ir.Value) {
	users, inputs := nest.Body.Users(), nest.Body.Inputs
	nest.Body.Inputs = nil
	for i, in := range inputs {
		if len(users[in.ID]) == 0 {
			continue
		}
		in.Imm = int64(len(args))
		// The number keeps a name clear of registers, keywords and the other names.
		nest.Names = append(nest.Names, fmt.Sprintf("%s_%d", o.names[i], len(args)))
		nest.Body.Inputs, args = append(nest.Body.Inputs, in), append(args, o.args[i])
	}
	return args
}

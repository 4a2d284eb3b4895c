package opt

import (
	"cmp"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// Rewriter copies a function through a Builder, value by value. A pass is a
// Hook that replaces the values it cares about.
type Rewriter struct {
	*Builder
	// Hook returns the replacement for v, or nil to have it copied. To drop
	// an effect, return Dropped.
	Hook func(v *ir.Value) *ir.Value

	copies  map[*ir.Value]*ir.Value
	results map[*ir.Value][]*ir.Value
}

// Dropped is what a Hook returns for a value that nothing stands in for.
var Dropped = &ir.Value{}

// NewRewriter returns a Rewriter into a new function with the inputs of f.
func NewRewriter(f *ir.Func) *Rewriter {
	r := RewriteInto(NewBuilder())
	r.shared, r.copies = make(map[valueKey]*ir.Value, f.Size), make(map[*ir.Value]*ir.Value, f.Size)
	r.Lowered, r.fn.Notes = f.Lowered, slices.Clip(f.Notes)
	for _, in := range f.Inputs {
		r.copies[in] = r.Input(in.Type)
		r.copies[in].Data = in.Data
	}
	return r
}

// RewriteInto returns a Rewriter that adds to what b is building.
func RewriteInto(b *Builder) *Rewriter {
	return &Rewriter{Builder: b, copies: map[*ir.Value]*ir.Value{}, results: map[*ir.Value][]*ir.Value{}}
}

// Rewrite returns a copy of f in which hook has replaced what it chose to.
func Rewrite(f *ir.Func, hook func(r *Rewriter, v *ir.Value) *ir.Value) *ir.Func {
	r := NewRewriter(f)
	r.Hook = func(v *ir.Value) *ir.Value { return hook(r, v) }
	return r.Return(r.CopyBlock(f.Body)...)
}

// Of returns the copy of v, or nil if it has none yet.
func (r *Rewriter) Of(v *ir.Value) *ir.Value { return r.copies[v] }

// OfAll returns the copies of several values.
func (r *Rewriter) OfAll(values []*ir.Value) []*ir.Value {
	copies := make([]*ir.Value, len(values))
	for i, v := range values {
		copies[i] = r.copies[v]
	}
	return copies
}

// Set makes replacement the copy of v.
func (r *Rewriter) Set(v, replacement *ir.Value) { r.copies[v] = replacement }

// SetResults makes results stand for those of a region. It returns Dropped.
func (r *Rewriter) SetResults(region *ir.Value, results []*ir.Value) *ir.Value {
	r.results[region] = results
	return Dropped
}

// CopyBlock copies a block into the current one, and returns what it yields.
func (r *Rewriter) CopyBlock(b *ir.Block) []*ir.Value {
	for _, v := range b.Values[:len(b.Values)-1] {
		r.Visit(v)
	}
	return r.OfAll(b.Last().Args)
}

// Visit replaces or copies one value.
func (r *Rewriter) Visit(v *ir.Value) {
	r.Pos = v.Pos
	var made *ir.Value
	if r.Hook != nil {
		made = r.Hook(v)
	}
	if made == nil {
		made = r.Copy(v)
	}
	r.copies[v] = made
}

// Copy copies v without asking the Hook about v itself.
func (r *Rewriter) Copy(v *ir.Value) *ir.Value {
	switch {
	case v.Body != nil:
		r.OpenLike(v, r.Of(v.Args[0]), r.OfAll(v.Args[1:]))
		return r.SetResults(v, r.Close(r.CopyBlock(v.Body)...))
	case v.Op == ir.OpResult && v.Args[0].Body != nil:
		return r.results[v.Args[0]][v.Imm]
	}
	like := *v
	like.Args = r.OfAll(v.Args)
	return r.Make(like)
}

// OpenLike opens a region that stands for an old one.
func (r *Rewriter) OpenLike(old, control *ir.Value, inits []*ir.Value) *ir.Value {
	r.Pos = old.Pos
	region := r.Open(old.Op, control, inits...)
	region.Body.Traits = old.Body.Traits
	for i, param := range old.Body.Params {
		r.copies[param] = region.Body.Params[i]
	}
	return region
}

// Substitute computes v anew from the copies made so far, with some values
// replaced. Only values inside loop are computed again; they must be pure or loads.
func (r *Rewriter) Substitute(v, loop *ir.Value, with map[*ir.Value]*ir.Value) *ir.Value {
	if made, ok := with[v]; ok {
		return made
	}
	if !v.In(loop) || v.Op == ir.OpParam || v.Op == ir.OpResult {
		return r.Of(v)
	}
	like, changed := *v, r.Of(v) == nil || !r.Sees(r.Of(v))
	like.Args = make([]*ir.Value, len(v.Args))
	for i, arg := range v.Args {
		like.Args[i] = r.Substitute(arg, loop, with)
		changed = changed || like.Args[i] != r.Of(arg)
	}
	if with[v] = r.Of(v); changed {
		with[v] = r.Make(like)
	}
	return with[v]
}

// CopyPrelude copies the values, but not the effects, that precede the outermost loop.
func (r *Rewriter) CopyPrelude(f *ir.Func) {
	inRange := map[*ir.Value]*ir.Value{} // by offset, since a guard may read a promoted cell before it has checked it
	for _, v := range f.Body.Values[:slices.Index(f.Body.Values, f.Root())] {
		if v.Op == ir.OpAssume {
			offset := v.Args[0]
			inRange[offset] = r.Op(ir.OpAnd, cmp.Or(inRange[offset], r.True()), r.Op(ir.OpInRange, r.OfAll(v.Args)...))
		}
		if !v.HasEffect() {
			like := *v
			like.Args, like.ReadOnly = r.OfAll(v.Args), v.Op == ir.OpLoad
			if v.Op == ir.OpLoad && !v.ReadOnly && inRange[v.Args[1]] != nil {
				like.Args[2] = r.Op(ir.OpAnd, like.Args[2], inRange[v.Args[1]])
			}
			r.Set(v, r.Make(like))
		}
	}
}

// Reopen opens the copy of a loop, with its limit and the first values of its params as they are.
func (r *Rewriter) Reopen(loop *ir.Value) *ir.Value {
	return r.OpenLike(loop, r.Of(loop.Limit()), r.OfAll(loop.Args[1:]))
}

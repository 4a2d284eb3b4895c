// Package opt builds and rewrites IR, and optimises it as it does so.
//
// The Builder does constant folding, algebraic simplification, global value numbering and
// loop-invariant code motion on each value as it is made, and dead-code elimination at the end.
// Simplification is by rules, which are data. A replacement is made through the Builder too, so
// every value is at a fixed point of the rules, and each idea has one canonical form. A pass is a
// hook on a Rewriter, which copies a function through a Builder.
//
// Every rule is exact: it keeps each bit of every value that is not a NaN.
package opt

import (
	"go/token"
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// Builder makes a function. It simplifies each value as it is made, reuses an
// equal pure value, and puts a pure value outside every loop that it does not
// depend on. Any pass that copies a function therefore also cleans it up.
type Builder struct {
	Pos     token.Pos // given to new values
	Lowered bool      // comparisons of vectors yield masks

	fn     *ir.Func
	open   []*ir.Block // from the function's body to the current block
	shared map[valueKey]*ir.Value
	extras map[extras]int32 // numbered from 1
	match  match            // of the rule that is being tried
}

// NewBuilder starts an empty function.
func NewBuilder() *Builder {
	body := &ir.Block{Traits: ir.Traits{Trips: 1}}
	b := &Builder{fn: &ir.Func{Body: body}, open: []*ir.Block{body}, shared: map[valueKey]*ir.Value{}}
	b.extras, b.match.ranges = map[extras]int32{}, analysis.NewRanges()
	return b
}

// Size returns how many values have been made.
func (b *Builder) Size() int { return b.fn.Size }

// Block returns the block under construction.
func (b *Builder) Block() *ir.Block { return b.open[len(b.open)-1] }

// Return ends the function, removes what is unused and returns it.
func (b *Builder) Return(results ...*ir.Value) *ir.Func {
	b.Make(ir.Value{Op: ir.OpReturn, Args: results})
	removeDead(b.fn)
	b.fn.Lowered = b.Lowered
	return b.fn
}

// Note tells the user of something that has been done to the function.
func (b *Builder) Note(text string) {
	if !slices.Contains(b.fn.Notes, text) {
		b.fn.Notes = append(b.fn.Notes, text)
	}
}

// Input adds an input to the function.
func (b *Builder) Input(t ir.Type) *ir.Value {
	v := b.number(ir.Value{Op: ir.OpInput, Type: t, Imm: int64(len(b.fn.Inputs))}, b.open[0])
	b.fn.Inputs = append(b.fn.Inputs, v)
	return v
}

func (b *Builder) number(v ir.Value, in *ir.Block) *ir.Value {
	v.ID, v.Block, v.Args = b.fn.Size, in, slices.Clone(v.Args)
	if !v.Pos.IsValid() {
		v.Pos = b.Pos
	}
	b.fn.Size++
	return &v
}

// Make adds a value like v, or returns a simpler one that equals it.
func (b *Builder) Make(v ir.Value) *ir.Value {
	if v.Op.Commutes() && rank(v.Args[0]) > rank(v.Args[1]) {
		v.Args = []*ir.Value{v.Args[1], v.Args[0]}
	}
	if simpler := b.simplify(&v); simpler != nil {
		return simpler
	}
	if !v.Pure() {
		return b.put(v, b.Block())
	}
	key := b.keyOf(&v)
	if old := b.shared[key]; old != nil && b.Sees(old) {
		return old
	}
	made := b.put(v, b.home(&v))
	b.shared[key] = made
	return made
}

// rank orders the arguments of a commutative operation, constants last.
func rank(v *ir.Value) int {
	if v.Op == ir.OpConst {
		return 1<<30 + v.ID
	}
	return v.ID
}

func (b *Builder) put(v ir.Value, in *ir.Block) *ir.Value {
	made := b.number(v, in)
	in.Values = append(in.Values, made)
	return made
}

// Sees reports whether v can be used in the current block.
func (b *Builder) Sees(v *ir.Value) bool {
	return v.Block.Depth < len(b.open) && b.open[v.Block.Depth] == v.Block
}

// home returns the outermost block that can hold a pure value. Work never
// leaves an If, which may be there to skip it.
func (b *Builder) home(v *ir.Value) *ir.Block {
	if len(v.Args) == 0 {
		return b.open[0]
	}
	depth := min(int(v.CheckedAt), len(b.open)-1)
	for _, arg := range v.Args {
		depth = max(depth, arg.Block.Depth)
	}
	for d := len(b.open) - 1; d > depth && v.Op != ir.OpResult; d-- {
		if b.open[d].Owner.Op == ir.OpIf {
			return b.open[d]
		}
	}
	return b.open[depth]
}

// Open starts a region, whose body receives the values made until Close.
func (b *Builder) Open(op ir.Op, control *ir.Value, inits ...*ir.Value) *ir.Value {
	outer := b.Block()
	region := b.number(ir.Value{Op: op, Args: append([]*ir.Value{control}, inits...)}, outer)
	region.Body = &ir.Block{Owner: region, Parent: outer, Depth: outer.Depth + 1, Traits: ir.Traits{Trips: 1}}
	if op == ir.OpLoop {
		for i, init := range inits {
			param := b.number(ir.Value{Op: ir.OpParam, Type: init.Type, Imm: int64(i)}, region.Body)
			region.Body.Params = append(region.Body.Params, param)
		}
	}
	b.open = append(b.open, region.Body)
	return region
}

// Carry adds a param to an open loop.
func (b *Builder) Carry(loop, init *ir.Value) *ir.Value {
	param := b.number(ir.Value{Op: ir.OpParam, Type: init.Type, Imm: int64(len(loop.Body.Params))}, loop.Body)
	loop.Args, loop.Body.Params = append(loop.Args, init), append(loop.Body.Params, param)
	return param
}

// Close ends the innermost open region and returns its results.
func (b *Builder) Close(yields ...*ir.Value) []*ir.Value {
	region := b.Block().Owner
	b.Make(ir.Value{Op: ir.OpYield, Args: yields})
	b.open = b.open[:len(b.open)-1]
	region.Block.Values = append(region.Block.Values, region)
	results := make([]*ir.Value, len(yields))
	for i, y := range yields {
		results[i] = b.Result(region, i, y.Type)
	}
	return results
}

// Result returns a result of a region, call or grouped load.
func (b *Builder) Result(of *ir.Value, i int, t ir.Type) *ir.Value {
	return b.Make(ir.Value{Op: ir.OpResult, Type: t, Args: []*ir.Value{of}, Imm: int64(i)})
}

// If runs then when cond holds, and returns what it yields or else otherwise.
func (b *Builder) If(cond *ir.Value, otherwise []*ir.Value, then func() []*ir.Value) []*ir.Value {
	switch {
	case cond.Is(0):
		return otherwise
	case cond.Is(1):
		return then()
	}
	b.Open(ir.OpIf, cond, otherwise...)
	return b.Close(then()...)
}

// IfValue is If for one value.
func (b *Builder) IfValue(cond, otherwise *ir.Value, then func() *ir.Value) *ir.Value {
	return b.If(cond, []*ir.Value{otherwise}, func() []*ir.Value { return []*ir.Value{then()} })[0]
}

// Op applies an operation whose type follows from its arguments.
func (b *Builder) Op(op ir.Op, args ...*ir.Value) *ir.Value {
	t := args[len(args)-1].Type
	if op.Compares() && b.Lowered && t.Lanes > 0 {
		t = t.With(ir.Mask(t.Kind.Size()))
	} else if op.Compares() {
		t = t.With(ir.Bool)
	}
	return b.Make(ir.Value{Op: op, Type: t, Args: args})
}

// OpImm applies a binary operation to x and the constant bits c.
func (b *Builder) OpImm(op ir.Op, x *ir.Value, c int64) *ir.Value {
	return b.Op(op, x, b.Const(x.Type, c))
}

// Effect adds an operation that yields nothing.
func (b *Builder) Effect(op ir.Op, args ...*ir.Value) { b.Make(ir.Value{Op: op, Args: args}) }

// StopUnless leaves the iteration to the plain loop unless a condition holds.
func (b *Builder) StopUnless(cond *ir.Value) { b.Effect(ir.OpStop, b.Op(ir.OpNot, cond)) }

// StopForGood makes a driver give up, with no later attempt, if a condition holds.
func (b *Builder) StopForGood(cond *ir.Value) {
	b.Make(ir.Value{Op: ir.OpStop, Imm: ir.ForGood, Args: []*ir.Value{cond}})
}

// Load reads at ptr + offset. Where safe is false that address may be invalid.
func (b *Builder) Load(t ir.Type, ptr, offset, safe *ir.Value, access ir.Access) *ir.Value {
	return b.Make(ir.Value{Op: ir.OpLoad, Type: t, Args: []*ir.Value{ptr, offset, safe}, Access: access})
}

// Const returns a constant with the given bits in every lane.
func (b *Builder) Const(t ir.Type, bits int64) *ir.Value {
	return b.Make(ir.Value{Op: ir.OpConst, Type: t, Imm: t.Kind.Wrap(bits)})
}

// Float returns a constant of a float type.
func (b *Builder) Float(t ir.Type, x float64) *ir.Value { return b.Const(t, t.Kind.Encode(x)) }

// Int returns a scalar I64.
func (b *Builder) Int(x int64) *ir.Value { return b.Const(ir.Scalar(ir.I64), x) }

// True returns the scalar true.
func (b *Builder) True() *ir.Value { return b.Const(ir.Scalar(ir.Bool), 1) }

// False returns the scalar false.
func (b *Builder) False() *ir.Value { return b.Const(ir.Scalar(ir.Bool), 0) }

// Vector returns the constant vector whose lane i is lane(i).
func (b *Builder) Vector(t ir.Type, lane func(i int64) int64) *ir.Value {
	data := make([]int64, t.Lanes)
	for i := range data {
		data[i] = t.Kind.Wrap(lane(int64(i)))
	}
	return b.Make(ir.Value{Op: ir.OpVector, Type: t, Data: data})
}

// Convert converts the lanes of x as Go does.
func (b *Builder) Convert(k ir.Kind, x *ir.Value) *ir.Value {
	return b.Make(ir.Value{Op: ir.OpConvert, Type: x.Type.With(k), Args: []*ir.Value{x}})
}

// Bitcast reads the bits of x as lanes of another kind.
func (b *Builder) Bitcast(k ir.Kind, x *ir.Value) *ir.Value {
	t := ir.Type{Kind: k, Lanes: x.Type.Lanes * x.Kind().Size() / k.Size()}
	return b.Make(ir.Value{Op: ir.OpBitcast, Type: t, Args: []*ir.Value{x}})
}

// Splat repeats a scalar in every lane. It leaves a vector as it is.
func (b *Builder) Splat(x *ir.Value, lanes int) *ir.Value {
	if x.Type.Lanes == lanes {
		return x
	}
	return b.Make(ir.Value{Op: ir.OpSplat, Type: ir.Type{Kind: x.Kind(), Lanes: lanes}, Args: []*ir.Value{x}})
}

// IsFinite reports whether a float is neither infinite nor NaN.
func (b *Builder) IsFinite(x *ir.Value) *ir.Value {
	return b.Op(ir.OpLt, b.Op(ir.OpAbs, x), b.Float(x.Type, math.Inf(1)))
}

// Scratch returns the address of some new bytes in the frame.
func (b *Builder) Scratch(bytes int, aligned bool) *ir.Value {
	access := ir.Access{Disp: int64(bytes), Aligned: aligned}
	return b.Make(ir.Value{Op: ir.OpScratch, Type: ir.Scalar(ir.Ptr), Imm: int64(b.Size()), Access: access})
}

// Extract returns one lane of a vector.
func (b *Builder) Extract(x *ir.Value, lane int) *ir.Value {
	return b.Make(ir.Value{Op: ir.OpExtract, Type: ir.Scalar(x.Kind()), Args: []*ir.Value{x}, Imm: int64(lane)})
}

// Reduce folds the lanes of a vector with an operation.
func (b *Builder) Reduce(op ir.Op, x *ir.Value) *ir.Value {
	return b.Make(ir.Value{Op: ir.OpReduce, Type: ir.Scalar(x.Kind()), Args: []*ir.Value{x}, Imm: int64(op)})
}

// AssumeNonNegative has the guard prove that an affine value is at least zero.
func (b *Builder) AssumeNonNegative(v *ir.Value) {
	b.Effect(ir.OpAssume, b.Convert(ir.I64, v), b.Int(1<<62))
}

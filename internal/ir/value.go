// Package ir is kerngen's intermediate representation: structured SSA with one node type, Value.
// The same nodes carry scalar code, vector code and, at the end, machine instructions.
//
// There is no control-flow graph. The front end if-converts branches into selects and predicated
// stores, so in a kernel's scalar form loops are the only regions. A region owns a Block. A loop's
// params stand for phi nodes: each has an initial value among the loop's arguments and a next value
// in the OpYield that ends its body, and param 0 is the counter.
//
// The invariants, of which Verify checks the first two:
//
//   - A value is defined before its uses, in the same block or one around it. Only an OpResult
//     takes a value out of a region.
//   - The types of an operation's arguments agree.
//   - Nothing traps. What could panic sets an OpStop, which leaves the iteration to plain Go.
//   - Memory is not in SSA form: effects, and loads that are not ReadOnly, happen in block order.
package ir

import (
	"go/token"
	"iter"
	"slices"
)

// Value is one node: an operation and the value that it yields.
type Value struct {
	Op   Op
	Type Type
	Args []*Value
	Imm  int64
	Data []int64
	Access
	Inst *Inst     // of OpInst
	Body *Block    // of OpLoop and OpIf
	Pos  token.Pos // the source that it came from

	ID    int    // grows in order of creation
	Block *Block // the block that holds it
}

// MaxTrips bounds the iterations of any loop in one call of a variant. Guards
// and chunking enforce it, so narrow lanes can hold counts and partial sums.
const MaxTrips = 1 << 17

// HeaderSize is the bytes of a slice's header: its address, length and capacity.
const HeaderSize = 24

// MaxDisp is how large a constant may be moved into Disp. Instructions can hold the sum of a few.
const MaxDisp = 1 << 24

// Access qualifies an operation on memory.
type Access struct {
	Disp       int64 // bytes added to the address
	Scale      int8  // of the index in a machine address; zero without an index
	ReadOnly   bool  // no store changes what is read, so the read may be shared and moved
	CheckedAt  int8  // the depth of the loop in front of which its checks are made, and which it cannot leave
	Sure       bool  // every iteration of the source's loop makes this load, so no other goroutine writes the cell
	Cover      Cover // what is known of the memory that its lanes cover, if it has a mask
	Streaming  bool  // the store, which is aligned, need not go through the cache
	Aligned    bool  // the address is a multiple of the access's size, or of a register's if that is less
	RowElement int32 // if it reads the header of a row of a slice of slices, the size of the row's elements
	Before     int32 // bytes of the same slice element that lie before the access
	Origin     int32 // the offset of the indexed array, if Reach is set
	// Reach is the bytes of that array, if they are few; the guard proves that they exist.
	// Of a gather, it is the bytes that it may read from Disp on.
	Reach   int32
	Element int32 // the size of the slice element
}

// Cover says where the lanes of an access lie, those that its mask leaves out included.
type Cover uint8

// The covers.
const (
	Anywhere Cover = iota // only the lanes that the mask selects, if any, are in the array
	Touching              // the mask selects at least one lane
	Inside                // every lane is in the array
)

// Block is a sequence of values: a function's body or a region's.
type Block struct {
	Values []*Value
	Params []*Value // of a loop
	Owner  *Value   // the region, or nil in a function's body
	Parent *Block
	Depth  int
	Traits
}

// Traits is what the copy of a region keeps from it.
type Traits struct {
	Trips  float64 // how often the body is expected to run for each entry
	Aside  bool    // of an If that short calls seldom enter: its code lies out of line
	Role   Role    // of a loop in a kernel's scalar form
	Redone bool    // of a vectorised loop: it is done again in order if regrouping takes a result out of range
	Note   string  // what the region is for, as a comment in the output

	// Speculative says that a loop counts to its limit even where the source does not enter it.
	Speculative bool
	// Independent says that a loop has been interchanged or fused, so that it must carry no dependence.
	Independent bool
	// Triangular says that a loop's limit is a fixed value plus or minus counters, which the guard can bound.
	Triangular bool
	// Complete says that the source's loop ends at the limit of the outermost, which may otherwise be too low.
	Complete bool
	// Held says that an inner loop held stores back, so they are not all last. That loop may since have died.
	Held bool
	// Constant is how often the source's loop runs from its start, if constants decide that, and otherwise zero.
	Constant int64
	// Grain is how many of the source's iterations each of the outermost loop's does, as a power of two.
	Grain int64
}

// Role says what the vectoriser makes of a loop.
type Role uint8

// The roles.
const (
	Sequential Role = iota // stays a loop, for all lanes together
	Vectorised             // its iterations become lanes and chains
	Jammed                 // its iterations become the rows of a tile
	Parallel               // its iterations run on threads, in any order
	Skewed                 // its iterations become the rows of a wavefront, each Skew behind the one before
)

// Skew is by how many iterations of its inner loop a row of a wavefront trails the one before.
const Skew = 3

// Func is a function.
type Func struct {
	Inputs  []*Value
	Body    *Block
	Lowered bool     // its vectors are registers
	Size    int      // one more than the largest ID
	Notes   []string // what passes have done to it, for the user
}

// Kind returns the kind of v's lanes.
func (v *Value) Kind() Kind { return v.Type.Kind }

// Const returns the constant in every lane of v, if there is one.
func (v *Value) Const() (int64, bool) { return v.Imm, v.Op == OpConst }

// Is reports whether every lane of v has the constant bits c.
func (v *Value) Is(c int64) bool { return v.Op == OpConst && v.Imm == v.Kind().Wrap(c) }

// Fusable reports whether v is a product that may be contracted, which skips its rounding.
func (v *Value) Fusable() bool { return v.Op == OpMul && v.Imm == Fusable }

// Uncast looks through a cast that keeps the size of the lanes.
func (v *Value) Uncast() *Value {
	if v.Op == OpBitcast && v.Args[0].Kind().Size() == v.Kind().Size() {
		return v.Args[0]
	}
	return v
}

// IsAccess reports whether v is a plain load or store, as all are in a kernel's scalar form.
func (v *Value) IsAccess() bool { return v.Op == OpLoad || v.Op == OpStore }

// HasCell reports whether v names memory by a pointer and an offset: it is a plain access or an OpFlow.
func (v *Value) HasCell() bool { return v.IsAccess() || v.Op == OpFlow }

// Header returns where, in its element, the header lies of which a load reads the address or the length.
func (v *Value) Header() int64 {
	if v.Kind() == Ptr {
		return int64(v.Before)
	}
	return int64(v.Before) - 8
}

// Addresses reports whether argument i of v is the offset of a cell.
func (v *Value) Addresses(i int) bool { return v.HasCell() && i == 1 || v.Op == OpDistinct && i > 0 }

// Asserted returns c if v is a Stop unless c holds, and otherwise nil.
func (v *Value) Asserted() *Value {
	if v.Op != OpStop || v.Args[0].Op != OpNot {
		return nil
	}
	return v.Args[0].Args[0]
}

// AccessKind returns the kind that a plain load or store moves, or that an OpFlow stands for.
func (v *Value) AccessKind() Kind {
	switch v.Op {
	case OpStore:
		return v.Args[3].Kind()
	case OpFlow:
		return Kind(v.Imm)
	}
	return v.Kind()
}

// Whole returns the bytes of the element around a plain access, which starts Before it.
func (v *Value) Whole() int64 { return int64(max(v.Element, v.Before+int32(v.AccessKind().Size()))) }

// Array returns the input that a pointer is, or was loaded from.
func (v *Value) Array() *Value {
	for v.Op != OpInput {
		v = v.Args[0]
	}
	return v
}

// Writes reports whether v itself stores to memory. A prefetch counts, being ordered like a store.
func (v *Value) Writes() bool {
	switch v.Op {
	case OpPrefetch, OpStore, OpStoreGroup, OpStoreColumns, OpStoreSegment, OpScatter, OpCompressStore, OpCopyLanes:
		return true
	}
	return v.Inst != nil && v.Inst.Stores
}

// Reads reports whether v itself loads from memory.
func (v *Value) Reads() bool { return v.Op.has(reads) || v.Inst != nil && v.Inst.Loads }

// HasEffect reports whether v itself matters even when nothing uses it.
func (v *Value) HasEffect() bool { return v.Op.has(effect) || v.Writes() }

// Pure reports whether v depends on its arguments alone.
func (v *Value) Pure() bool {
	return !v.Op.has(pinned) && !v.HasEffect() && (v.ReadOnly || !v.Reads())
}

// Left returns the loop that a Break leaves.
func (v *Value) Left() *Value {
	b := v.Block
	for v.Imm == Outermost && b.Depth > 1 {
		b = b.Parent
	}
	return b.Owner
}

// LeftFromWithin reports whether a Break in a region inside a loop leaves that loop.
func (v *Value) LeftFromWithin() bool {
	return v.Block.Depth == 0 && v.Body.Any(func(u *Value) bool {
		return u.Op == OpBreak && u.Block != v.Body && u.Left() == v
	})
}

// InLanes reports whether a loop is vectorised, or lies in one that is.
func (v *Value) InLanes() bool {
	return v != nil && (v.Body.Role == Vectorised || v.Block.Owner.InLanes())
}

// Limit returns the bound on a loop's counter.
func (v *Value) Limit() *Value { return v.Args[0] }

// Counter returns a loop's counter.
func (v *Value) Counter() *Value { return v.Body.Params[0] }

// Init returns the value with which a loop's param starts.
func (v *Value) Init() *Value { return v.Block.Owner.Args[1+v.Imm] }

// Next returns the value that a loop's param has in the following iteration.
func (v *Value) Next() *Value { return v.Block.Last().Args[v.Imm] }

// IsCounter reports whether v is the counter of a loop.
func (v *Value) IsCounter() bool { return v.Op == OpParam && v.Imm == 0 }

// In reports whether v is defined inside a region, at any depth.
func (v *Value) In(region *Value) bool {
	b := v.Block
	for b.Depth > region.Body.Depth {
		b = b.Parent
	}
	return b == region.Body
}

// Last returns the OpYield or OpReturn that ends b.
func (b *Block) Last() *Value { return b.Values[len(b.Values)-1] }

// Closed reports whether a region's body is complete, so that its params have next values.
func (b *Block) Closed() bool { return len(b.Values) > 0 && b.Last().Op == OpYield }

// All visits the values of b and of the regions in it, in program order.
func (b *Block) All() iter.Seq[*Value] {
	return func(yield func(*Value) bool) { b.walk(yield) }
}

func (b *Block) walk(yield func(*Value) bool) bool {
	for _, v := range b.Values {
		if !yield(v) || v.Body != nil && !v.Body.walk(yield) {
			return false
		}
	}
	return true
}

// Find returns the first value in b, at any depth, that satisfies match.
func (b *Block) Find(match func(*Value) bool) *Value {
	for v := range b.All() {
		if match(v) {
			return v
		}
	}
	return nil
}

// Any reports whether a value in b, at any depth, satisfies match.
func (b *Block) Any(match func(*Value) bool) bool { return b.Find(match) != nil }

// Each returns the values directly in b that have the given Op.
func (b *Block) Each(op Op) []*Value {
	return slices.DeleteFunc(slices.Clone(b.Values), func(v *Value) bool { return v.Op != op })
}

// Has reports whether a value directly in b has the given Op.
func (b *Block) Has(op Op) bool {
	return slices.ContainsFunc(b.Values, func(v *Value) bool { return v.Op == op })
}

// StoresLast reports whether a vectorised loop's body is flat, and its stores have sunk to its end.
// All loads of an array then precede its stores, and no two of those meet within an iteration.
func (b *Block) StoresLast() bool { return !b.Held && !b.Has(OpLoop) }

// Loops returns the loops in b, at any depth, in program order.
func (b *Block) Loops() []*Value {
	var loops []*Value
	for _, loop := range b.Each(OpLoop) {
		loops = append(append(loops, loop), loop.Body.Loops()...)
	}
	return loops
}

// Root returns the outermost loop of a kernel's scalar form.
func (f *Func) Root() *Value {
	loops := f.Body.Each(OpLoop)
	return loops[len(loops)-1]
}

// Epilogue returns the values between the outermost loop and the return.
func (f *Func) Epilogue() []*Value {
	return f.Body.Values[slices.Index(f.Body.Values, f.Root())+1 : len(f.Body.Values)-1]
}

// Users maps the ID of each value to the values that use it, once for each use.
func (f *Func) Users() [][]*Value {
	users := make([][]*Value, f.Size)
	for v := range f.Body.All() {
		for _, arg := range v.Args {
			users[arg.ID] = append(users[arg.ID], v)
		}
	}
	return users
}

// Terms returns the operands of the tree of op nodes that has v at its top.
func Terms(op Op, v *Value) []*Value {
	var terms []*Value
	seen := map[*Value]bool{}
	var visit func(v *Value)
	visit = func(v *Value) {
		switch {
		case seen[v]:
		case v.Op == op:
			visit(v.Args[0])
			visit(v.Args[1])
		default:
			terms = append(terms, v)
		}
		seen[v] = true
	}
	visit(v)
	return terms
}

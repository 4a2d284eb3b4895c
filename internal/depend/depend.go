// Package depend is the dependence graph of a loop nest.
//
// Its nodes are streams: the accesses to one array whose offsets differ only by constants. Any two
// arrays may overlap, so an edge joins each stored stream to every other, and to itself. Within a
// stream, an edge has constant distances. Between streams it has conditions, which the guard tests.
//
// The graph is built before any pass, and lies in the IR, so that its offsets follow every rewrite:
//
//   - Build puts an OpFlow at each load that a store can precede in an iteration of the outermost
//     loop. It stays when the load is shared, hoisted or cancelled, and holds their order in the source.
//     Every other load precedes all the stores of its iteration, so moving it up changes nothing.
//
// A pass that relies on more requires it first, also in the IR:
//
//   - RequireUnchanged, to read an array in another iteration than the source does;
//   - RequireDistinct, to move a store past an access to another stream of its array, or keep it in a register;
//   - Traits.Independent, to interchange or fuse a loop.
//
// Of and Swaps read all this back as edges. A schedule is legal if the guard can prove each of them harmless.
package depend

import (
	"math"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// Always is the Flow of a load that follows the store within one iteration of all the loops around both.
const Always = math.MaxInt32

// Build records the order of the accesses of a function in which none has moved, and each names its array.
// The Data of an OpFlow has, for each input, the Flow from its stores.
func Build(f *ir.Func) *ir.Func { return build(f, 2) }

// BuildAll is Build with an OpFlow at every load, for a nest whose plain body runs on
// threads. That makes even the loads that the passes find no use for.
func BuildAll(f *ir.Func) *ir.Func { return build(f, 1) }

func build(f *ir.Func, leastFlow int64) *ir.Func {
	type site struct {
		array *ir.Value
		block *ir.Block
	}
	var stores []site
	first := map[site]*ir.Value{}
	for v := range f.Body.All() {
		if v.Op != ir.OpStore {
			continue
		} else if v.Args[0].Op != ir.OpInput {
			panic("a store does not name its array")
		}
		if s := (site{v.Args[0], v.Block}); first[s] == nil {
			stores, first[s] = append(stores, s), v
		}
	}
	var passed []site
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v.Op == ir.OpStore && first[site{v.Args[0], v.Block}] == v {
			passed = append(passed, site{v.Args[0], v.Block})
		} else if v.Op == ir.OpLoad {
			flows := make([]int64, len(f.Inputs))
			for _, s := range stores {
				flows[s.array.Imm] = max(flows[s.array.Imm], int64(analysis.CommonBlock(s.block, v.Block).Depth))
			}
			for _, s := range passed {
				flows[s.array.Imm] = Always
			}
			if slices.Max(flows) >= leastFlow {
				r.Make(ir.Value{Op: ir.OpFlow, Args: r.OfAll(v.Args[:2]), Imm: int64(v.Kind()), Data: flows})
			}
		}
		return nil
	})
}

// FollowStores records that a load may now follow any store, for a pass that makes one iteration of several.
func FollowStores(r *opt.Rewriter, f *ir.Func, load *ir.Value) {
	flows := slices.Repeat([]int64{Always}, len(f.Inputs))
	r.Make(ir.Value{Op: ir.OpFlow, Args: r.OfAll(load.Args[:2]), Imm: int64(load.Kind()), Data: flows})
}

// RequireUnchanged has the guard prove that no store of the nest changes what it reads of an array.
func RequireUnchanged(b *opt.Builder, array *ir.Value) { b.Effect(ir.OpUnchanged, array) }

// IsFact reports whether v is part of the graph, and computes nothing.
func IsFact(v *ir.Value) bool { return v.Op.OneOf(ir.OpFlow, ir.OpDistinct, ir.OpUnchanged) }

// Erase returns a function without its graph, and the original of each value in it that lies outside the nest.
func Erase(f *ir.Func) (erased *ir.Func, originals map[*ir.Value]*ir.Value) {
	originals = map[*ir.Value]*ir.Value{}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) (made *ir.Value) {
		if IsFact(v) {
			return opt.Dropped
		} else if made = r.Copy(v); v.Block.Depth == 0 {
			originals[made] = v
		}
		return made
	}), originals
}

// Edge is a dependence that may exist between a stored stream and another, or itself.
type Edge struct {
	Store, Other *Stream
	// Flow is the depth of the innermost loop in the source from whose earlier iterations the
	// store can reach a load of Other, or else Always. It is Always if Other is stored too.
	Flow int
	// Unchanged says that some pass relies on the two never meeting.
	Unchanged bool
}

// Of returns the edges of a function's graph.
func Of(f *ir.Func, offsets analysis.Offsets) (edges []Edge) {
	unchanged := map[*ir.Value]bool{}
	for v := range f.Body.All() {
		if v.Op == ir.OpUnchanged {
			unchanged[v.Args[0]] = true
		}
	}
	streams := group(f, offsets, (*ir.Value).HasCell)
	for i, a := range streams {
		if !a.Stored {
			continue
		}
		edges = append(edges, Edge{Store: a, Other: a, Flow: Always})
		for j, b := range streams {
			if i != j && (i < j || !b.Stored) {
				edges = append(edges, Edge{a, b, flow(a, b), unchanged[b.Ptr]})
			}
		}
	}
	return edges
}

func flow(from, to *Stream) int {
	if to.Stored {
		return Always
	}
	depth := 1
	for _, v := range to.Accesses {
		if v.Op == ir.OpFlow {
			depth = max(depth, int(v.Data[from.Ptr.Imm]))
		}
	}
	return depth
}

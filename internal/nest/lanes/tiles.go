package lanes

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest/cost"
	"github.com/kerngen/kerngen/internal/nest/memory"
	"github.com/kerngen/kerngen/internal/nest/outline"
)

// Sizes for blocking, in bytes.
const (
	panelUnit   = 256       // a whole number of register tiles on every target, in the usual shapes
	panelCache  = 256 << 10 // a panel should stay in any second-level cache
	packFrom    = 24 << 10  // an operand that spans less stays in the first-level cache as it is
	packMinRows = 16        // fewer rows do not repay the copy
)

// tiling has the driver walk a nest in rectangles. That bounds the time of a
// call however long the rows are, and keeps a panel of columns in cache while
// all rows pass over it. An operand that the rows share is first copied, so
// that the panel is contiguous.
type tiling struct {
	driver
	rows    *ir.Value // nil if only columns are split
	columns *ir.Value
	shared  []*ir.Value // loads that every row repeats

	width, height *ir.Value // of a rectangle, in the driver
}

// findTiles returns the tiling of a nest that has or needs one.
func (g driver) findTiles() *tiling {
	root := g.Root()
	if root.Body.Independent {
		if analysis.Stops(root) {
			diag.Refuse(root.Pos, "the interchanged loop cannot be resumed")
		}
		return &tiling{driver: g, columns: root}
	}
	if g.Roles[root] != ir.Jammed || analysis.Stops(root) || slices.ContainsFunc(g.Body.Values, (*ir.Value).Writes) {
		return nil
	}
	columns := root.Body.Each(ir.OpLoop)[0]
	permutable := analysis.Stateless(root) && analysis.Stateless(columns) && memory.PerfectlyNested(root, columns)
	if !permutable || !columns.Body.Has(ir.OpLoop) {
		return nil
	}
	t := &tiling{driver: g, rows: root, columns: columns}
	for _, depth := range t.columns.Body.Each(ir.OpLoop) {
		for _, load := range depth.Body.Each(ir.OpLoad) {
			offset := g.Polys.Of(load.Args[1])
			across, _ := offset.Divide(t.columns.Counter())
			copyable := load.ReadOnly && load.Args[2].Is(1) && load.Args[0].Op == ir.OpInput
			sameInRows := len(across) > 0 && !slices.Contains(offset.Factors(), root.Counter())
			if copyable && sameInRows && analysis.Rectangular(depth) && analysis.Affine(offset) {
				t.shared = append(t.shared, load)
			}
		}
	}
	if len(t.shared) == 0 {
		return nil
	}
	return t
}

// size chooses the rectangle.
func (t *tiling) size() {
	each := cost.WithTriangles(t.Rewriter, t.columns, t.Trips)
	if t.rows == nil {
		t.width = t.chunk(t.Count, each, true)
		return
	}
	unit := panelUnit / int64(t.shared[0].Kind().Size())
	columns := t.Trips(t.columns)
	perColumn := t.columnBytes(len(t.shared))
	tooWide := t.Op(ir.OpLt, t.Int(panelCache), t.Op(ir.OpMul, columns, perColumn))
	t.width = t.IfValue(tooWide, columns, func() *ir.Value {
		units := t.OpImm(ir.OpMax, t.Op(ir.OpDiv, t.Int(panelCache/unit), perColumn), 1)
		return t.Op(ir.OpMin, columns, t.OpImm(ir.OpMul, units, unit))
	})
	t.width = t.OpImm(ir.OpMin, t.width, ir.MaxTrips)
	t.height = t.chunk(t.Count, t.OpImm(ir.OpMin, t.Op(ir.OpMul, each, t.width), 1<<40), false)
}

// pitch returns how many elements of scratch space a packed row may take, of any size.
func (t *tiling) pitch() *ir.Value { return t.OpImm(ir.OpAndNot, t.OpImm(ir.OpAdd, t.width, 127), 63) }

// columnBytes returns the size of one column of the first n shared operands.
func (t *tiling) columnBytes(n int) *ir.Value {
	bytes := t.Int(0)
	for _, load := range t.shared[:n] {
		bytes = t.Op(ir.OpAdd, bytes, t.OpImm(ir.OpMul, t.Trips(load.Block.Owner), int64(load.Kind().Size())))
	}
	return bytes
}

// call runs the body on every rectangle, and returns the outermost loop's results.
func (t *tiling) call(nest *form.Nest) []*ir.Value {
	o := outline.New(t.Guard)
	var scratch, packs *ir.Value
	if t.rows != nil {
		packs = t.worthPacking()
		pitch := t.pitch()
		bytes := t.Op(ir.OpSelect, packs, t.Op(ir.OpMul, pitch, t.columnBytes(len(t.shared))), t.Int(0))
		scratch = t.Make(ir.Value{Op: ir.OpPool, Type: ir.Scalar(ir.Ptr), Args: []*ir.Value{bytes}})
		nest.Notes = append(nest.Notes, "blocked for cache, with shared operands packed")
	}
	// over opens a loop over a range in steps, and has the body run one step of it.
	over := func(loop, step *ir.Value, name string) (from *ir.Value, end func()) {
		total := t.Trips(loop)
		from = t.Open(ir.OpLoop, total, t.Int(0)).Counter()
		o.Starts[loop] = o.Pass(from, name)
		o.Limits[loop] = o.Pass(t.Op(ir.OpMin, step, t.Op(ir.OpSub, total, from)), name+"s")
		return from, func() { t.Close(t.Op(ir.OpAdd, from, step)) }
	}
	column, endColumns := over(t.columns, t.width, "column")
	if t.rows != nil {
		row, endRows := over(t.rows, t.height, "row")
		t.pack(o, scratch, packs, column, t.Op(ir.OpAnd, packs, t.OpImm(ir.OpEq, row, 0)))
		o.Call(nest)
		endRows()
	} else {
		nest.Panel = cost.CallBudget
		o.Call(nest)
	}
	endColumns()
	return []*ir.Value{t.Count}
}

func (t *tiling) strides(load *ir.Value) (across, down, rest analysis.Poly) {
	across, rest = t.Polys.Of(load.Args[1]).Divide(t.columns.Counter())
	down, rest = rest.Divide(load.Block.Params[0])
	return across, down, rest
}

func contiguous(across analysis.Poly, load *ir.Value) bool {
	stride, ok := across.Const()
	return ok && stride == int64(load.Kind().Size())
}

// worthPacking is always true for an operand that is not contiguous along the
// columns, which packing spares a gather.
func (t *tiling) worthPacking() *ir.Value {
	spans := t.Int(0)
	for _, load := range t.shared {
		across, down, _ := t.strides(load)
		if !contiguous(across, load) {
			return t.True()
		}
		spans = t.Op(ir.OpAdd, spans, t.Op(ir.OpMul, t.Value(down), t.Trips(load.Block.Owner)))
	}
	return t.Op(ir.OpAnd, t.Op(ir.OpLt, t.Int(packFrom), spans), t.Op(ir.OpLe, t.Int(packMinRows), t.Count))
}

// pack has the body read each shared operand through a pointer and a stride
// that the driver aims at the array or at its copy, and make the copy when told.
func (t *tiling) pack(o *outline.Outliner, scratch, packs, column, fresh *ir.Value) {
	pitch := t.pitch()
	var copies []func()
	for i, load := range t.shared {
		depth, size := load.Block.Owner, int64(load.Kind().Size())
		across, down, rest := t.strides(load)
		either := func(packed, direct *ir.Value, name string) *ir.Value {
			return o.Pass(t.Op(ir.OpSelect, packs, packed, direct), name)
		}
		// An odd number of cache lines spreads the rows over all sets.
		lines := t.OpImm(ir.OpAndNot, t.OpImm(ir.OpAdd, t.OpImm(ir.OpMul, t.width, size), 63), 63)
		rowBytes := t.OpImm(ir.OpOr, lines, 64)
		ptr := either(scratch, t.Of(load.Args[0]), "panel")
		packedStart := t.Op(ir.OpMul, pitch, t.columnBytes(i))
		start := either(packedStart, t.Op(ir.OpAdd, t.Value(rest), t.OpImm(ir.OpMul, column, size)), "panelStart")
		stride := either(rowBytes, t.Value(down), "panelStride")
		at := func(k, j *ir.Value) *ir.Value {
			return o.Op(ir.OpAdd, o.Op(ir.OpAdd, start, o.Op(ir.OpMul, k, stride)), o.OpImm(ir.OpMul, j, size))
		}
		o.Loads[load] = func() *ir.Value {
			j := o.Op(ir.OpSub, o.Of(t.columns.Counter()), o.Starts[t.columns])
			return o.Load(load.Type, ptr, at(o.Of(depth.Counter()), j), o.True(), ir.Access{ReadOnly: true})
		}
		depths := o.Pass(t.Op(ir.OpSelect, fresh, t.Trips(depth), t.Int(0)), "packRows")
		copies = append(copies, func() {
			k := o.Open(ir.OpLoop, depths, o.Int(0))
			k.Body.Note = "pack " + t.Name(load.Args[0])
			j := o.Open(ir.OpLoop, o.Limits[t.columns], o.Int(0))
			j.Body.Role, j.Body.Trips = ir.Vectorised, 32
			build := func(p analysis.Poly) *ir.Value { return p.Build(o, o.Bring) }
			offset := o.Op(ir.OpAdd, o.Op(ir.OpAdd, build(rest), o.Op(ir.OpMul, k.Counter(), build(down))),
				o.Op(ir.OpMul, o.Op(ir.OpAdd, o.Starts[t.columns], j.Counter()), build(across)))
			v := o.Load(load.Type, o.Bring(load.Args[0]), offset, o.True(), load.Access)
			o.Effect(ir.OpStore, ptr, at(k.Counter(), j.Counter()), o.True(), v)
			o.Close(o.OpImm(ir.OpAdd, j.Counter(), 1))
			o.Close(o.OpImm(ir.OpAdd, k.Counter(), 1))
		})
	}
	o.Ahead = func() {
		for _, copyOperand := range copies {
			copyOperand()
		}
	}
}

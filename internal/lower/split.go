package lower

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
	"github.com/kerngen/kerngen/internal/opt"
)

// splitter splits vectors into registers. A vector too short to fill one has
// its first lanes; a scalar is in an integer register or else in the first lane.
type splitter struct {
	builder
	vectors  map[*ir.Value]registers
	integers map[*ir.Value]*ir.Value
	results  map[*ir.Value][]registers // of regions and grouped loads
	uniform  map[*ir.Value]bool        // registers whose lanes are all alike
	indices  map[indexIn]laneReader
	buffers  map[int]*ir.Value // by size, the scratch space that masked accesses are redirected to
	ranges   *analysis.Ranges
	masks    analysis.MaskSizes
	stored   int       // the ID of the last store seen
	source   *ir.Block // that holds the value being split
}

func split(f *ir.Func, t *machine.Capabilities) *ir.Func {
	s := &splitter{builder: builder{opt.NewBuilder(), t}, ranges: analysis.NewRanges(), masks: analysis.MaskSizes{},
		vectors: map[*ir.Value]registers{}, integers: map[*ir.Value]*ir.Value{}, results: map[*ir.Value][]registers{},
		uniform: map[*ir.Value]bool{}, indices: map[indexIn]laneReader{}, buffers: map[int]*ir.Value{}}
	s.Lowered = true
	for _, in := range f.Inputs {
		if in.Kind().IsFloat() {
			s.vectors[in] = registers{s.Input(s.full(in.Kind()))}
			s.uniform[s.vectors[in][0]] = true
		} else {
			s.integers[in] = s.Input(in.Type)
			s.integers[in].Data = in.Data // its range
		}
	}
	s.block(f.Body)
	var results registers
	for _, v := range f.Body.Last().Args {
		results = append(results, s.carried(v, 0)...)
	}
	return s.Return(results...)
}

// count returns how many registers hold some lanes of a size.
func (s *splitter) count(lanes, size int) int { return max(lanes*size/s.target.VectorBytes, 1) }

// vector returns the registers of a number.
func (s *splitter) vector(v *ir.Value) registers {
	if all, ok := s.vectors[v]; ok {
		return all
	}
	n := s.count(v.Type.Lanes, v.Kind().Size())
	switch v.Op {
	case ir.OpConst:
		return slices.Repeat(registers{s.constant(v.Kind(), v.Imm)}, n)
	case ir.OpVector:
		t := s.full(v.Kind())
		return each(n, func(i int) *ir.Value {
			return s.Vector(t, func(lane int64) int64 { return v.Data[(i*t.Lanes+int(lane))%len(v.Data)] })
		})
	}
	return registers{s.op(ir.OpSplat, v.Kind(), 0, s.integers[v])}
}

// integer returns a scalar in an integer register.
func (s *splitter) integer(v *ir.Value) *ir.Value {
	switch {
	case s.integers[v] != nil:
		return s.integers[v]
	case v.Op == ir.OpConst:
		return s.Const(v.Type, v.Imm)
	case v.Kind() == ir.Bool:
		return s.Op(ir.OpNot, s.OpImm(ir.OpEq, s.OpImm(ir.OpAnd, s.bitsOf(s.vectors[v][0]), 1), 0))
	}
	return s.Extract(s.vectors[v][0], 0)
}

// bitsOf returns an I64 with a bit for each lane of some masks.
func (b builder) bitsOf(masks ...*ir.Value) *ir.Value {
	bits := b.Int(0)
	for i, mask := range masks {
		own := b.Make(ir.Value{Op: ir.OpMaskBits, Type: bits.Type, Args: registers{mask}})
		bits = b.Op(ir.OpOr, bits, b.OpImm(ir.OpShl, own, int64(i*mask.Type.Lanes)))
	}
	return bits
}

// mask returns the registers of a Bool, as a mask of some size.
func (s *splitter) mask(v *ir.Value, size int) registers {
	k, ints, n := ir.Mask(size), ir.Signed(size), s.count(v.Type.Lanes, size)
	own, ok := s.vectors[v]
	switch {
	case v.Op == ir.OpConst:
		return slices.Repeat(registers{s.constant(k, -v.Imm)}, n)
	case v.Op == ir.OpVector:
		return each(n, func(i int) *ir.Value {
			return s.fixedMask(size, func(lane int) bool { return v.Data[(i*s.full(k).Lanes+lane)%len(v.Data)] != 0 })
		})
	case v.Op == ir.OpSplat:
		return slices.Repeat(registers{s.Bitcast(k, s.everywhere(s.Bitcast(ints, s.mask(v.Args[0], size)[0])))}, n)
	case !ok:
		return registers{s.Bitcast(k, s.op(ir.OpSplat, ints, 0, s.Op(ir.OpNeg, s.Convert(ints, s.integers[v]))))}
	case own[0].Kind() == k:
		return own
	}
	own = s.casts(ir.Signed(own[0].Kind().Size()), own)
	return s.casts(k, s.resize(own, v.Type.Lanes, ints, analysis.Range{Lo: -1}))
}

// maskSize returns the size at which a Bool is held.
func (s *splitter) maskSize(v *ir.Value) int {
	if own, ok := s.vectors[v]; ok {
		return own[0].Kind().Size()
	}
	if size := s.masks.Of(v); size > 0 {
		return size
	}
	// The least size at which the lanes, of which a superword may have 3 or 6, fill whole registers.
	lanes := max(v.Type.Lanes, 1)
	return min(max(s.target.VectorBytes/(lanes&-lanes), 1), 8)
}

// everywhere returns a register with the first lane of x in every lane.
func (s *splitter) everywhere(x *ir.Value) *ir.Value {
	if s.isUniform(x) {
		return x
	}
	return s.op(ir.OpSplat, x.Kind(), 0, x)
}

func (s *splitter) isUniform(x *ir.Value) bool {
	is, known := s.uniform[x]
	if !known {
		sameSize := x.Op != ir.OpBitcast || x.Kind().Size() >= x.Args[0].Kind().Size()
		inherits := x.Op.Lanewise() && sameSize || x.Op == ir.OpWiden
		repeats := x.Op == ir.OpConst || x.Op == ir.OpSplat || x.Op == ir.OpLoadSplat
		is = repeats || inherits && every(x.Args, s.isUniform)
		s.uniform[x] = is
	}
	return is
}

// carried returns v as it passes through a region or out of the function.
func (s *splitter) carried(v *ir.Value, maskSize int) registers {
	switch {
	case v.Type.Lanes == 0 && !v.Kind().IsFloat():
		return registers{s.integer(v)}
	case v.Kind() == ir.Bool:
		return s.mask(v, maskSize)
	}
	return s.vector(v)
}

func (s *splitter) set(v *ir.Value, all registers) {
	if all[0].Type.Lanes == 0 {
		s.integers[v] = all[0]
	} else {
		s.vectors[v] = all
	}
}

func (s *splitter) block(b *ir.Block) {
	for _, v := range b.Values[:len(b.Values)-1] {
		switch s.Pos, s.source = v.Pos, b; {
		case v.Op == ir.OpConst || v.Op == ir.OpVector || v.Op == ir.OpSplat && v.Kind() == ir.Bool:
		case v.Op == ir.OpScratch:
			s.set(v, registers{s.Scratch(int(v.Disp), v.Aligned)})
		case v.Body != nil:
			s.region(v)
		case v.Op == ir.OpResult:
			s.set(v, s.results[v.Args[0]][v.Imm])
		case v.Op == ir.OpBreak:
			s.Make(ir.Value{Op: ir.OpBreak, Imm: v.Imm, Args: registers{s.integer(v.Args[0])}})
		case v.Writes():
			s.store(v)
			s.stored = v.ID
		case v.Op == ir.OpLoadGroup || v.Op == ir.OpLoadColumns:
			s.results[v] = s.loadGroup(v)
		case v.Reads():
			s.set(v, s.load(v))
		case v.Op.Lanewise():
			s.set(v, s.lanewise(v))
		default:
			s.set(v, s.crossLane(v))
		}
	}
}

func (s *splitter) region(v *ir.Value) {
	yields := v.Body.Last().Args
	var inits registers
	sizes, counts := make([]int, len(yields)), make([]int, len(yields))
	for i, init := range v.Args[1:] {
		if init.Kind() == ir.Bool {
			sizes[i] = s.maskSize(yields[i])
		}
		own := s.carried(init, sizes[i])
		inits, counts[i] = append(inits, own...), len(own)
	}
	regroup := func(flat registers) (groups []registers) {
		for _, n := range counts {
			groups, flat = append(groups, flat[:n:n]), flat[n:]
		}
		return groups
	}
	region := s.Open(v.Op, s.integer(v.Args[0]), inits...)
	region.Body.Traits = v.Body.Traits
	if v.Op == ir.OpLoop {
		for i, own := range regroup(region.Body.Params) {
			s.set(v.Body.Params[i], own)
		}
	}
	s.block(v.Body)
	var nexts registers
	for i, next := range yields {
		nexts = append(nexts, s.carried(next, sizes[i])...)
	}
	s.results[v] = regroup(s.Close(nexts...))
}

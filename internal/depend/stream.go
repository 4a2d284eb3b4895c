package depend

import (
	"go/token"
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/ir"
)

// maxConstant bounds the constant part of an offset, so that sums of a few cannot wrap.
const maxConstant = 1 << 40

// Stream is the accesses to one array whose offsets differ only by constants.
type Stream struct {
	Ptr      *ir.Value
	Base     analysis.Poly
	Lo, Hi   int64 // the bytes covered, from Base
	Accesses []*ir.Value
	Stored   bool
	Lagging  bool // Base is only a bound: a conditional counter places it

	key    streamKey
	starts map[*ir.Value]int64
}

type streamKey struct {
	ptr  *ir.Value
	base string
}

// Streams returns the streams of the loads and stores that a function makes.
func Streams(f *ir.Func, offsets analysis.Offsets) []*Stream {
	return group(f, offsets, (*ir.Value).IsAccess)
}

func group(f *ir.Func, offsets analysis.Offsets, counts func(*ir.Value) bool) (streams []*Stream) {
	found := map[streamKey]*Stream{}
	for v := range f.Body.All() {
		if !counts(v) {
			continue
		}
		offset, lagging := offsets.Bounding(v.Args[1])
		start, base := splitOffset(offset, v.Pos)
		k := streamKey{v.Args[0], analysis.CellOf(v, offsets.Polys).Base}
		if found[k] == nil {
			found[k] = &Stream{Ptr: k.ptr, Base: base, Lagging: lagging, key: k, starts: map[*ir.Value]int64{}}
			streams = append(streams, found[k])
		}
		found[k].add(v, start)
	}
	return streams
}

func splitOffset(offset analysis.Poly, pos token.Pos) (start int64, base analysis.Poly) {
	if start, base = offset.Split(); start < -maxConstant || start > maxConstant {
		diag.Refuse(pos, "this constant index is too large")
	}
	return start, base
}

func (s *Stream) add(v *ir.Value, start int64) {
	end := start + int64(v.AccessKind().Size())
	if len(s.Accesses) == 0 {
		s.Lo, s.Hi = start, end
	}
	s.Lo, s.Hi, s.starts[v] = min(s.Lo, start), max(s.Hi, end), start
	s.Accesses, s.Stored = append(s.Accesses, v), s.Stored || v.Writes()
}

// In returns the part of a stream that lies in a loop.
func (s *Stream) In(loop *ir.Value) *Stream {
	part := &Stream{Ptr: s.Ptr, Base: s.Base, Lagging: s.Lagging, starts: map[*ir.Value]int64{}}
	for _, v := range s.Accesses {
		if v.In(loop) {
			part.add(v, s.starts[v])
		}
	}
	return part
}

// Stores returns the accesses that store.
func (s *Stream) Stores() []*ir.Value {
	return slices.DeleteFunc(slices.Clone(s.Accesses), func(v *ir.Value) bool { return !v.Writes() })
}

// Stride returns how far a stream moves in each iteration of a loop.
func (s *Stream) Stride(loop *ir.Value) analysis.Poly {
	stride, _ := s.Base.Divide(loop.Counter())
	return stride
}

// Regular reports whether a stream moves by fixed strides alone while a loop runs.
func (s *Stream) Regular(loop *ir.Value) bool {
	return !slices.ContainsFunc(s.Base, func(t analysis.Term) bool {
		moving := slices.DeleteFunc(slices.Clone(t.Factors), func(f *ir.Value) bool { return f.Block.Depth == 0 })
		return slices.ContainsFunc(moving, func(f *ir.Value) bool {
			return f.In(loop) && (len(moving) > 1 || !f.IsCounter())
		})
	})
}

// Distance returns the fewest iterations after which an access uses a byte of a store,
// in a loop that moves their stream by a constant stride. It reports false if it never does.
func (s *Stream) Distance(store, access *ir.Value, stride int64) (iterations int64, meets bool) {
	bytes := func(v *ir.Value) (lo, hi int64) {
		if lo, hi = s.starts[v], s.starts[v]+int64(v.AccessKind().Size()); stride < 0 {
			return -hi, -lo
		}
		return lo, hi
	}
	step := ir.Magnitude(stride)
	lo, hi := bytes(store)
	from, to := bytes(access)
	iterations = max((lo-to+step)/step, 1)
	return iterations, from+iterations*step < hi
}

package lower

import (
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
)

// laneReader returns one lane of a vector as an I64.
type laneReader func(lane *ir.Value) *ir.Value

// inWords reads lanes of a kind through a load at a byte offset. Lanes of four
// bytes come two to a load, since loads are what limits a gather.
func (s *splitter) inWords(k ir.Kind, load func(k ir.Kind, offset *ir.Value) *ir.Value) laneReader {
	words := map[int64]*ir.Value{}
	return func(lane *ir.Value) *ir.Value {
		if lane.Op != ir.OpConst || k.Size() < 4 {
			return s.Convert(ir.I64, load(k, s.times(lane, k.Size())))
		}
		at := lane.Imm * int64(k.Size())
		if word := words[at&^7]; word == nil || !s.Sees(word) {
			words[at&^7] = load(k.Resized(8), s.Int(at&^7))
		}
		if at%8 != 0 {
			return s.Convert(ir.I64, s.OpImm(ir.OpShr, words[at&^7], 32))
		}
		return s.Convert(ir.I64, s.Convert(k, words[at]))
	}
}

// spilled reads the lanes of some registers from the frame.
func (s *splitter) spilled(all registers) laneReader {
	space := s.spill(all)
	return s.inWords(all[0].Kind(), func(k ir.Kind, at *ir.Value) *ir.Value { return s.at(ir.Scalar(k), space, at, 0) })
}

// extracted reads constant lanes of some registers, eight bytes at a time.
func (s *splitter) extracted(all registers) laneReader {
	if all[0].Kind().Size() < 4 {
		return s.spilled(all)
	}
	return s.inWords(all[0].Kind(), func(k ir.Kind, offset *ir.Value) *ir.Value {
		at, width := int(offset.Imm), s.target.VectorBytes
		return s.Extract(s.part(s.Bitcast(k, all[at/width]), at%width), 0)
	})
}

// mostLaneOperations is how many scalar operations a lane of an index may take,
// to spare it the slow way from a vector through the frame.
const mostLaneOperations = 4

// indexReader reads constant lanes of an index.
func (s *splitter) indexReader(index *ir.Value) laneReader {
	key, budget := indexIn{index, s.Block(), s.stored}, mostLaneOperations
	if s.indices[key] == nil {
		s.indices[key] = s.recomputed(index, &budget)
	}
	if s.indices[key] == nil {
		s.indices[key] = s.extracted(s.vector(index))
	}
	return s.indices[key]
}

// indexIn is an index as it is read in some block, between two stores.
type indexIn struct {
	index  *ir.Value
	block  *ir.Block
	stored int
}

// recomputed computes constant lanes of v anew in integer registers, or returns nil if that takes too much.
func (s *splitter) recomputed(v *ir.Value, budget *int) laneReader {
	switch field := v.Uncast(); {
	case !v.Kind().IsInt():
		return nil
	case v.Op == ir.OpConst:
		return func(*ir.Value) *ir.Value { return s.Int(v.Imm) }
	case v.Op == ir.OpVector:
		return func(lane *ir.Value) *ir.Value { return s.Int(v.Data[lane.Imm]) }
	case v.Op == ir.OpSplat:
		return func(*ir.Value) *ir.Value { return s.Convert(ir.I64, s.integer(v.Args[0])) }
	case v.Op == ir.OpLoad && s.mayLoadAgain(v) && v.Type.Lanes > 1:
		return s.inWords(v.Kind(), func(k ir.Kind, offset *ir.Value) *ir.Value {
			return s.access(ir.OpLoad, ir.Scalar(k), v, int(offset.Imm), 0, s.True())
		})
	case field.Op == ir.OpResult && field.Args[0].Op == ir.OpLoadGroup && s.mayLoadAgain(field.Args[0]):
		return func(lane *ir.Value) *ir.Value {
			at := int(lane.Imm*field.Args[0].Imm+field.Imm) * v.Kind().Size()
			return s.Convert(ir.I64, s.access(ir.OpLoad, ir.Scalar(v.Kind()), field.Args[0], at, 0, s.True()))
		}
	case !v.Op.Lanewise() || !machine.InIntegerRegister(v) || v.Args[0].Type.Lanes != v.Type.Lanes:
		return nil
	case v.Op != ir.OpConvert && v.Op != ir.OpBitcast:
		*budget--
	}
	var args []laneReader
	for _, arg := range v.Args {
		if *budget < 0 {
			return nil
		}
		if args = append(args, s.recomputed(arg, budget)); args[len(args)-1] == nil {
			return nil
		}
	}
	return func(lane *ir.Value) *ir.Value {
		one := ir.Value{Op: v.Op, Type: ir.Scalar(v.Kind())}
		for i, arg := range args {
			one.Args = append(one.Args, s.Convert(v.Args[i].Kind(), arg(lane)))
		}
		return s.Convert(ir.I64, s.Make(one))
	}
}

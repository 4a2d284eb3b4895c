package gpu

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// isAligned reports whether an access's offset is surely a multiple of its size. A GPU faults on any other.
func isAligned(v *ir.Value, polys analysis.Polys) bool {
	size := int64(v.AccessKind().Size())
	misaligns := func(t analysis.Term) bool { return t.Coef%size != 0 }
	return !slices.ContainsFunc(polys.Of(v.Args[1]), misaligns) && int64(v.Element)%size == 0
}

// bytewise makes an access one byte at a time.
func bytewise(r *opt.Rewriter, v *ir.Value) *ir.Value {
	k := v.AccessKind()
	word := r.Const(ir.Scalar(ir.Unsigned(k.Size())), 0)
	for i := range int64(k.Size()) {
		part := *v
		part.Args = r.OfAll(v.Args)
		part.Args[1] = r.OpImm(ir.OpAdd, part.Args[1], i)
		if v.Writes() {
			part.Args[3] = r.Convert(ir.U8, r.OpImm(ir.OpShr, r.Bitcast(word.Kind(), part.Args[3]), 8*i))
			r.Make(part)
			continue
		}
		part.Type = ir.Scalar(ir.U8)
		word = r.Op(ir.OpOr, word, r.OpImm(ir.OpShl, r.Convert(word.Kind(), r.Make(part)), 8*i))
	}
	if v.Writes() {
		return opt.Dropped
	}
	return r.Bitcast(k, word)
}

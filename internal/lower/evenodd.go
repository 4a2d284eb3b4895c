package lower

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// splitEvenOdd computes on the even and the odd lanes apart, between a widening and the
// narrowing that undoes it. Shifts and masks then do the work of shuffles across
// segments.
func splitEvenOdd(f *ir.Func, vectorBytes int) *ir.Func {
	if f.Body.Find(func(v *ir.Value) bool { return narrows(v) && v.Type.Bytes() >= vectorBytes }) == nil {
		return nil
	}
	d := &evenOddSplitter{Rewriter: opt.NewRewriter(f), ranges: analysis.NewRanges(), done: map[widened]*evenOdd{}}
	changed := false
	d.Hook = func(v *ir.Value) *ir.Value {
		if !narrows(v) || v.Type.Bytes() < vectorBytes {
			return nil
		}
		made := d.narrow(v.Kind(), d.Of(v.Args[0]))
		changed = changed || made != nil
		return made
	}
	if f = d.Return(d.CopyBlock(f.Body)...); !changed {
		return nil
	}
	return f
}

func narrows(v *ir.Value) bool {
	convertsInts := v.Op == ir.OpConvert && v.Kind().IsInt() && v.Args[0].Kind().IsInt()
	return convertsInts && v.Kind().Size() < v.Args[0].Kind().Size()
}

// evenOdd holds the even lanes of a vector, and the odd.
type evenOdd [2]*ir.Value

// widened is a value that comes from, and returns to, lanes of some size.
type widened struct {
	*ir.Value
	size int
}

type evenOddSplitter struct {
	*opt.Rewriter
	ranges *analysis.Ranges
	done   map[widened]*evenOdd
}

// narrow converts x to a narrower integer, or returns nil if x cannot be split.
func (d *evenOddSplitter) narrow(k ir.Kind, x *ir.Value) *ir.Value {
	if x.Kind().Size() <= k.Size() {
		return nil
	}
	both := d.split(x, k.Size())
	if both == nil {
		return nil
	}
	pair, halves := ir.Unsigned(2*k.Size()), *both
	for i, half := range halves {
		if halves[i] = d.narrow(pair, half); halves[i] == nil {
			halves[i] = d.Convert(pair, half)
		}
	}
	if !d.ranges.Of(x).Fits(ir.Unsigned(k.Size())) {
		halves[0] = d.OpImm(ir.OpAnd, halves[0], 1<<k.Bits()-1)
	}
	return d.Bitcast(k, d.Op(ir.OpOr, halves[0], d.raise(halves[1], k.Bits())))
}

// raise shifts left, and spares a shift right or a mask that this undoes.
func (d *evenOddSplitter) raise(x *ir.Value, by int64) *ir.Value {
	inner := x
	if x.Op == ir.OpConvert && x.Args[0].Kind().IsInt() && x.Args[0].Kind().Size() == x.Kind().Size() {
		inner = x.Args[0]
	}
	switch {
	case inner.Op == ir.OpShr && inner.Args[1].Is(by):
		return d.OpImm(ir.OpAnd, d.Convert(x.Kind(), inner.Args[0]), -1<<by)
	case inner.Op == ir.OpAnd && inner.Args[1].Is(1<<(x.Kind().Bits()-by)-1):
		x = d.Convert(x.Kind(), inner.Args[0])
	}
	return d.OpImm(ir.OpShl, x, by)
}

// split returns the even and odd lanes of a value that is computed lane by lane from lanes of some size, or nil.
func (d *evenOddSplitter) split(v *ir.Value, size int) *evenOdd {
	both, known := d.done[widened{v, size}]
	if !known || both != nil && (!d.Sees(both[0]) || !d.Sees(both[1])) {
		both = d.splitAnew(v, size)
		d.done[widened{v, size}] = both
	}
	return both
}

func (d *evenOddSplitter) splitAnew(v *ir.Value, size int) *evenOdd {
	t, k := ir.Type{Kind: v.Kind(), Lanes: v.Type.Lanes / 2}, v.Kind()
	each := func(lanes func(odd int64) *ir.Value) *evenOdd { return &evenOdd{lanes(0), lanes(1)} }
	switch {
	case v.Op == ir.OpConst:
		return each(func(int64) *ir.Value { return d.Const(t, v.Imm) })
	case v.Op == ir.OpSplat:
		return each(func(int64) *ir.Value { return d.Splat(v.Args[0], t.Lanes) })
	case v.Op == ir.OpVector:
		return each(func(odd int64) *ir.Value {
			return d.Vector(t, func(lane int64) int64 { return v.Data[2*lane+odd] })
		})
	case !v.Op.Lanewise() || v.Args[0].Type.Lanes != v.Type.Lanes:
		return nil
	case v.Op == ir.OpConvert && v.Args[0].Kind().IsInt() && v.Args[0].Kind().Size() == size && k.Size() > size:
		even, odd := builder{Builder: d.Builder}.halves(v.Args[0])
		return &evenOdd{d.Convert(k, even), d.Convert(k, odd)}
	}
	var args []*evenOdd
	for _, arg := range v.Args {
		if args = append(args, d.split(arg, size)); slices.Contains(args, nil) {
			return nil
		}
	}
	return each(func(odd int64) *ir.Value {
		like := *v
		like.Type, like.Args = t, nil
		for _, arg := range args {
			like.Args = append(like.Args, arg[odd])
		}
		if v.Op == ir.OpShl && v.Args[1].Op == ir.OpConst {
			return d.raise(like.Args[0], v.Args[1].Imm)
		}
		return d.Make(like)
	})
}

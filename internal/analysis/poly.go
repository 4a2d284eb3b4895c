// Package analysis answers questions about IR, and changes none of it.
//
//   - Polys writes an integer as a polynomial of opaque values and loop counters, as scalar evolution
//     does. It holds modulo the integer's width. Strides and affine indices are read from it.
//   - Ranges is interval analysis of integers, and Signs finds the floats that are not negative.
//   - Classify recognises what a loop carries: reductions, scans, first-order recurrences
//     (Previous) and conditional updates such as an argmax (Pick).
//   - Varying is uniformity analysis: which values differ between the lanes of a vectorised loop.
//   - Reduce simplifies a condition by its truth table.
//
// Each is conservative: where it cannot tell, it gives an opaque factor, the whole range, Serial,
// varying or false. MaskSizes, IntensityOf and ExpectedTrips are only estimates, for choosing.
// Results are computed on demand and memoised by value, so they hold until that value is changed.
package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/ir"
)

// Past these sizes an expression is left whole, as one factor.
const (
	maxTerms  = 48
	maxDegree = 5
)

// Poly is an integer as a sum of products of values, in wrapping arithmetic.
// Its terms are in a canonical order, with the constant first.
type Poly []Term

// Term is a coefficient times some factors, which are in order of ID.
type Term struct {
	Coef    int64
	Factors []*ir.Value
}

// Polys finds and remembers the polynomials of values.
type Polys map[polyKey]Poly

type polyKey struct {
	v    *ir.Value
	size int
}

// Of returns a polynomial that equals v, modulo the width of v.
func (ps Polys) Of(v *ir.Value) Poly { return ps.modulo(v, v.Kind().Size()) }

// Expands reports whether a polynomial that holds modulo some bytes looks through v to its arguments.
func Expands(v *ir.Value, size int) bool {
	switch {
	case !v.Kind().IsInt():
		return false
	case v.Op == ir.OpShl:
		return v.Args[1].Op == ir.OpConst
	case v.Op == ir.OpConvert:
		return v.Args[0].Kind().IsInt() && v.Args[0].Kind().Size() >= size
	}
	return v.Op.OneOf(ir.OpAdd, ir.OpSub, ir.OpNeg, ir.OpMul)
}

func (ps Polys) modulo(v *ir.Value, size int) Poly {
	p, known := ps[polyKey{v, size}]
	if known {
		return p
	}
	arg := func(i int) Poly { return ps.modulo(v.Args[i], size) }
	switch p = Factor(v); {
	case v.Op == ir.OpConst && v.Kind().IsInt():
		p = Constant(v.Imm)
	case !Expands(v, size):
	case v.Op == ir.OpAdd:
		p = arg(0).Add(arg(1))
	case v.Op == ir.OpSub:
		p = arg(0).Sub(arg(1))
	case v.Op == ir.OpNeg:
		p = Poly{}.Sub(arg(0))
	case v.Op == ir.OpMul:
		p = arg(0).Mul(arg(1))
	case v.Op == ir.OpShl:
		p = arg(0).Mul(Constant(1 << v.Args[1].Imm))
	case v.Op == ir.OpConvert:
		p = arg(0)
	}
	if len(p) > maxTerms || len(p) > 0 && len(p[len(p)-1].Factors) > maxDegree {
		p = Factor(v)
	}
	if size < 8 {
		p = slices.Clone(p)
		for i := range p {
			p[i].Coef = ir.Signed(size).Wrap(p[i].Coef)
		}
		p = p.Add(nil)
	}
	ps[polyKey{v, size}] = p
	return p
}

// Constant returns the polynomial c.
func Constant(c int64) Poly { return Poly{{Coef: c}}.Add(nil) }

// Factor returns the polynomial v.
func Factor(v *ir.Value) Poly { return Poly{{1, []*ir.Value{v}}} }

func byID(a, b *ir.Value) int { return cmp.Compare(a.ID, b.ID) }

func compareTerms(a, b Term) int {
	return cmp.Or(cmp.Compare(len(a.Factors), len(b.Factors)), slices.CompareFunc(a.Factors, b.Factors, byID))
}

// Add returns p + q.
func (p Poly) Add(q Poly) Poly {
	all := slices.Concat(p, q)
	slices.SortFunc(all, compareTerms)
	var sum Poly
	for _, t := range all {
		if n := len(sum) - 1; n >= 0 && compareTerms(sum[n], t) == 0 {
			sum[n].Coef += t.Coef
		} else {
			sum = append(sum, t)
		}
	}
	return slices.DeleteFunc(sum, func(t Term) bool { return t.Coef == 0 })
}

// Sub returns p - q.
func (p Poly) Sub(q Poly) Poly { return p.Add(q.Mul(Constant(-1))) }

// Mul returns p * q.
func (p Poly) Mul(q Poly) Poly {
	var product Poly
	for _, a := range p {
		for _, b := range q {
			factors := slices.Concat(a.Factors, b.Factors)
			slices.SortFunc(factors, byID)
			product = append(product, Term{a.Coef * b.Coef, factors})
		}
	}
	return product.Add(nil)
}

// Split returns the constant term of p and the rest.
func (p Poly) Split() (int64, Poly) {
	if len(p) > 0 && len(p[0].Factors) == 0 {
		return p[0].Coef, p[1:]
	}
	return 0, p
}

// Const returns the value of p if it is a constant.
func (p Poly) Const() (int64, bool) {
	c, rest := p.Split()
	return c, len(rest) == 0
}

// Divide returns q and r such that p = q*x + r and r is free of x.
func (p Poly) Divide(x *ir.Value) (q, r Poly) {
	for _, t := range p {
		if i := slices.Index(t.Factors, x); i >= 0 {
			q = append(q, Term{t.Coef, slices.Delete(slices.Clone(t.Factors), i, i+1)})
		} else {
			r = append(r, t)
		}
	}
	return q.Add(nil), r
}

// Quotient returns p divided by a term, and reports whether that leaves nothing over.
func (p Poly) Quotient(by Term) (q Poly, whole bool) {
	for _, t := range p {
		factors := slices.Clone(t.Factors)
		for _, f := range by.Factors {
			i := slices.Index(factors, f)
			if i < 0 {
				return nil, false
			}
			factors = slices.Delete(factors, i, i+1)
		}
		if t.Coef%by.Coef != 0 {
			return nil, false
		}
		q = q.Add(Poly{{t.Coef / by.Coef, factors}})
	}
	return q, true
}

// Replace returns p with another polynomial in place of the factor x.
func (p Poly) Replace(x *ir.Value, with Poly) Poly {
	q, r := p.Divide(x)
	if len(q) == 0 {
		return p
	}
	return q.Replace(x, with).Mul(with).Add(r)
}

// Shift returns p with x + c in place of the factor x.
func (p Poly) Shift(x *ir.Value, c int64) Poly { return p.Replace(x, Factor(x).Add(Constant(c))) }

// Factors returns the distinct factors of p, in order of ID.
func (p Poly) Factors() []*ir.Value {
	var all []*ir.Value
	for _, t := range p {
		all = append(all, t.Factors...)
	}
	slices.SortFunc(all, byID)
	return slices.Compact(all)
}

// All reports whether every factor of p satisfies a condition.
func (p Poly) All(holds func(*ir.Value) bool) bool {
	return !slices.ContainsFunc(p.Factors(), func(v *ir.Value) bool { return !holds(v) })
}

// Outside reports whether every factor of p is defined outside a loop.
func (p Poly) Outside(loop *ir.Value) bool {
	return p.All(func(v *ir.Value) bool { return !v.In(loop) })
}

// Stride splits p into stride*counter + start, and reports whether both parts
// are fixed while the loop runs.
func (p Poly) Stride(loop *ir.Value) (stride, start Poly, ok bool) {
	stride, start = p.Divide(loop.Counter())
	return stride, start, stride.Outside(loop) && start.Outside(loop)
}

// Step is Stride for a stride that is a constant, which may be zero.
func (p Poly) Step(loop *ir.Value) (step int64, start Poly, ok bool) {
	stride, start, linear := p.Stride(loop)
	step, fixed := stride.Const()
	return step, start, linear && fixed
}

// SmallStep is Step for a step that is not zero, and at most limit either way.
func (p Poly) SmallStep(loop *ir.Value, limit int64) (step int64, start Poly, ok bool) {
	step, start, ok = p.Step(loop)
	return step, start, ok && step != 0 && -limit <= step && step <= limit
}

// Key returns a string that only equal polynomials share.
func (p Poly) Key() string {
	var key strings.Builder
	for _, t := range p {
		fmt.Fprintf(&key, "%+d", t.Coef)
		for _, f := range t.Factors {
			fmt.Fprint(&key, "*", f.ID)
		}
	}
	return key.String()
}

// Builder is what Build needs of an opt.Builder.
type Builder interface {
	Int(c int64) *ir.Value
	Op(op ir.Op, args ...*ir.Value) *ir.Value
	OpImm(op ir.Op, x *ir.Value, c int64) *ir.Value
	Convert(k ir.Kind, x *ir.Value) *ir.Value
}

// Build computes p as an I64, from what factor gives for each factor. The
// innermost factors are added last, so that the rest leaves their loops.
func (p Poly) Build(b Builder, factor func(*ir.Value) *ir.Value) *ir.Value {
	c, rest := p.Split()
	if len(rest) == 0 {
		return b.Int(c)
	}
	x := slices.MaxFunc(rest.Factors(), func(u, v *ir.Value) int {
		return cmp.Or(cmp.Compare(factor(u).Block.Depth, factor(v).Block.Depth), byID(u, v))
	})
	q, r := rest.Divide(x)
	sum := b.Op(ir.OpAdd, r.Build(b, factor), b.Op(ir.OpMul, b.Convert(ir.I64, factor(x)), q.Build(b, factor)))
	return b.OpImm(ir.OpAdd, sum, c)
}

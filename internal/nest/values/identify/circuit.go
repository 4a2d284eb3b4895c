package identify

import (
	"math/bits"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// word is the bits of a value, from the lowest. A Bool has one.
type word []bit

// compareCircuits compares two cones bit by bit, as decision diagrams, and reports whether it could.
func compareCircuits(a, b *cone) (same, decided bool) {
	d, inDomain := newDiagram(), one
	var leaves []word
	for i, leaf := range a.leaves {
		// The bits of the leaves alternate, which keeps a sum or a comparison small.
		r, k := a.domain[i], holder(a.domain[i])
		w := make(word, k.Bits())
		for j := range w {
			w[j] = d.node(decision{int32(2*j + i), one, zero})
		}
		outside := d.or(d.less(k, w, literal(r.Lo, len(w))), d.less(k, literal(r.Hi, len(w)), w))
		inDomain, leaves = d.and(inDomain, d.not(outside)), append(leaves, w.resized(k, width(leaf.Kind())))
	}
	x, y := d.circuit(a, leaves), d.circuit(b, leaves)
	if x == nil || y == nil {
		return false, false
	}
	same = true
	for i := range x {
		same = same && d.and(inDomain, x[i]) == d.and(inDomain, y[i])
	}
	return same && !d.exhausted(), !d.exhausted()
}

// circuit returns the root of a cone, or nil if some operation has no circuit.
func (d *diagram) circuit(c *cone, leaves []word) word {
	words := slices.Clone(leaves)
	for i := len(leaves); i < len(c.nodes); i++ {
		v, args := c.nodes[i], c.args[i]
		var w word
		switch {
		case v.Kind().IsFloat():
		case v.Op == ir.OpConst:
			w = literal(v.Imm, width(v.Kind()))
		case v.Op == ir.OpSelect:
			w = d.pick(words[args[0]][0], words[args[1]], words[args[2]])
		default:
			w = d.operation(v, words[args[0]], words[args[len(v.Args)-1]])
		}
		if w == nil {
			return nil
		}
		words = append(words, w)
	}
	return words[c.top]
}

func (d *diagram) operation(v *ir.Value, x, y word) word {
	k, n, last := v.Args[0].Kind(), len(x), v.Args[len(v.Args)-1]
	switch v.Op {
	case ir.OpConvert:
		return x.resized(k, width(v.Kind()))
	case ir.OpNot:
		return d.inverse(x)
	case ir.OpAnd:
		return bitwise(d.and, x, y)
	case ir.OpAndNot:
		return bitwise(d.and, x, d.inverse(y))
	case ir.OpOr:
		return bitwise(d.or, x, y)
	case ir.OpXor:
		return bitwise(d.xor, x, y)
	case ir.OpAdd:
		return d.add(x, y, zero)
	case ir.OpSub:
		return d.sub(x, y)
	case ir.OpNeg:
		return d.sub(make(word, n), x)
	case ir.OpMul:
		return d.mul(x, y)
	case ir.OpLt:
		return word{d.less(k, x, y)}
	case ir.OpEq:
		return word{d.not(d.or(d.less(k, x, y), d.less(k, y, x)))}
	case ir.OpMin:
		return d.pick(d.less(k, x, y), x, y)
	case ir.OpMax:
		return d.pick(d.less(k, x, y), y, x)
	case ir.OpAbs:
		return d.pick(x[n-1], d.sub(make(word, n), x), x)
	case ir.OpAbsDiff:
		return d.pick(d.less(k, x, y), d.sub(y, x), d.sub(x, y))
	case ir.OpAverage:
		return d.add(x.resized(k, n+1), y.resized(k, n+1), one)[1:]
	case ir.OpAddSat:
		return d.saturate(k, d.add(x.resized(k, n+2), y.resized(k, n+2), zero))
	case ir.OpSubSat:
		return d.saturate(k, d.sub(x.resized(k, n+2), y.resized(k, n+2)))
	}
	switch c := last.Imm; {
	case last.Op != ir.OpConst || c < 0:
	case v.Op == ir.OpShl:
		return x.shifted(int(min(c, 64)))
	case v.Op == ir.OpShr && c <= 64:
		return x.resized(k, n+int(c))[c:]
	case v.Op == ir.OpDiv && c > 0 && c&(c-1) == 0:
		if k.IsSigned() {
			x = d.pick(x[n-1], d.add(x, literal(c-1, n), zero), x) // towards zero
		}
		shift := bits.TrailingZeros64(uint64(c))
		return x.resized(k, n+shift)[shift:]
	}
	return nil
}

func width(k ir.Kind) int {
	if k == ir.Bool {
		return 1
	}
	return int(k.Bits())
}

func literal(c int64, n int) word {
	w := make(word, n)
	for i := range w {
		w[i] = bit(c >> i & 1)
	}
	return w
}

// resized truncates a word of some kind, or extends it.
func (w word) resized(k ir.Kind, n int) word {
	fill := zero
	if k.IsSigned() {
		fill = w[len(w)-1]
	}
	return slices.Concat(w, slices.Repeat(word{fill}, max(n-len(w), 0)))[:n]
}

func (w word) shifted(left int) word { return slices.Concat(make(word, left), w)[:len(w)] }

func bitwise(op func(x, y bit) bit, x, y word) word {
	w := make(word, len(x))
	for i := range w {
		w[i] = op(x[i], y[i])
	}
	return w
}

func (d *diagram) inverse(x word) word { return bitwise(d.xor, x, literal(-1, len(x))) }

func (d *diagram) pick(cond bit, x, y word) word {
	return bitwise(func(x, y bit) bit { return d.choose(cond, x, y) }, x, y)
}

func (d *diagram) add(x, y word, carry bit) word {
	return bitwise(func(x, y bit) bit {
		odd := d.xor(x, y)
		sum := d.xor(odd, carry)
		carry = d.choose(odd, carry, x)
		return sum
	}, x, y)
}

func (d *diagram) sub(x, y word) word { return d.add(x, d.inverse(y), one) }

func (d *diagram) mul(x, y word) word {
	// The factor that has fewer different bits, such as a sign, chooses the terms.
	if len(slices.Compact(slices.Clone(x))) < len(slices.Compact(slices.Clone(y))) {
		x, y = y, x
	}
	product := make(word, len(x))
	for low, high := 0, 0; low < len(y); low = high {
		for high < len(y) && y[high] == y[low] {
			high++
		}
		if y[low] != zero {
			product = d.pick(y[low], d.add(product, d.sub(x.shifted(high), x.shifted(low)), zero), product)
		}
	}
	return product
}

func (d *diagram) less(k ir.Kind, x, y word) bit {
	less := zero
	for i := range x {
		decides := y[i]
		if i == len(x)-1 && k.IsSigned() {
			decides = x[i]
		}
		less = d.choose(d.xor(x[i], y[i]), decides, less)
	}
	return less
}

// saturate clamps a wider, signed word to a kind.
func (d *diagram) saturate(k ir.Kind, x word) word {
	lo, hi := literal(k.Least(), len(x)), literal(k.Greatest(), len(x))
	return d.pick(d.less(ir.I64, x, lo), lo, d.pick(d.less(ir.I64, hi, x), hi, x))[:k.Bits()]
}

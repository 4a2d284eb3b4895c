package values

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// CountBits replaces an inner loop that only counts how often it can clear the lowest set bit of a word,
// or shift one out. No rule matches a loop.
func CountBits(f *ir.Func) *ir.Func {
	if !f.Root().Body.Any(func(v *ir.Value) bool { return drainedWord(v) != nil }) {
		return f
	}
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		word := drainedWord(v)
		if word == nil || v.Block.Depth == 0 {
			return nil
		}
		first := r.Convert(ir.Unsigned(word.Kind().Size()), r.Of(word.Init()))
		trips := r.Op(ir.OpPopCount, first)
		if word.Next().Op == ir.OpShr {
			trips = r.Op(ir.OpSub, r.Const(first.Type, first.Kind().Bits()), r.Op(ir.OpLeadingZeros, first))
		}
		results := []*ir.Value{r.Convert(ir.I64, trips)}
		for _, p := range v.Body.Params[1:] {
			result := r.Const(p.Type, 0)
			if p != word {
				result = r.Op(ir.OpAdd, r.Of(p.Init()), r.Convert(p.Kind(), r.Op(ir.OpPopCount, first)))
			}
			results = append(results, result)
		}
		return r.SetResults(v, results)
	})
}

// drainedWord returns the param of such a loop that ends as zero, or nil. Any other adds up the bits shifted out.
func drainedWord(loop *ir.Value) *ir.Value {
	if loop.Op != ir.OpLoop || loop.Limit().Op != ir.OpConst || loop.Limit().Imm < 64 || !loop.Counter().Init().Is(0) {
		return nil
	}
	effects := slices.DeleteFunc(slices.Clone(loop.Body.Values), (*ir.Value).Pure)
	if len(effects) != 2 || effects[0].Op != ir.OpBreak || effects[0].Left() != loop || len(effects[0].Args) != 1 {
		return nil
	}
	word := testedForZero(effects[0].Args[0])
	if word == nil || !word.Kind().IsInt() || !slices.Contains(loop.Body.Params[1:], word) {
		return nil
	}
	next := word.Next()
	clears := next.Op == ir.OpAnd && next.Args[0] == word && isWith(next.Args[1], ir.OpAdd, word, -1)
	shifts := isWith(next, ir.OpShr, word, 1) && !word.Kind().IsSigned()
	for _, p := range loop.Body.Params[1:] {
		sum := p.Next()
		if p != word && (!shifts || sum.Op != ir.OpAdd || sum.Args[0] != p || !isLowBit(sum.Args[1], word)) {
			return nil
		}
	}
	if !clears && !shifts {
		return nil
	}
	return word
}

func isWith(v *ir.Value, op ir.Op, x *ir.Value, c int64) bool {
	return v.Op == op && v.Args[0] == x && v.Args[1].Is(c)
}

// testedForZero returns x if a condition is x == 0, or else nil.
func testedForZero(cond *ir.Value) *ir.Value {
	if cond.Op == ir.OpEq && cond.Args[1].Is(0) {
		return cond.Args[0]
	}
	if less := cond.Args; cond.Op == ir.OpNot && less[0].Op == ir.OpLt && less[0].Args[0].Is(0) {
		if x := less[0].Args[1]; !x.Kind().IsSigned() {
			return x
		}
	}
	return nil
}

// isLowBit reports whether v is the lowest bit of a word, as a number or a condition.
func isLowBit(v, word *ir.Value) bool {
	switch v.Op {
	case ir.OpConvert:
		return !v.Kind().IsFloat() && isLowBit(v.Args[0], word)
	case ir.OpEq:
		return v.Args[1].Is(1) && isLowBit(v.Args[0], word)
	case ir.OpNot:
		return v.Args[0].Op == ir.OpEq && v.Args[0].Args[1].Is(0) && isLowBit(v.Args[0].Args[0], word)
	}
	return isWith(v, ir.OpAnd, word, 1)
}

package analysis

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// Dependents returns the values in a loop that depend, within one iteration, on any of from.
func Dependents(loop *ir.Value, from ...*ir.Value) map[*ir.Value]bool {
	depends := map[*ir.Value]bool{}
	for _, v := range from {
		depends[v] = true
	}
	uses := func(v *ir.Value) bool {
		return slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return depends[arg] })
	}
	for _, v := range loop.Body.Values {
		if uses(v) || v.Body != nil && v.Body.Any(uses) {
			depends[v] = true
		}
	}
	return depends
}

// Chain returns the associative operation by which a param is updated, and the
// values on the way from it to its next value. It returns nil for any other update.
func Chain(param *ir.Value, depends map[*ir.Value]bool) (ir.Op, map[*ir.Value]bool) {
	return ChainTo(param.Next(), param, depends)
}

// ChainTo is Chain for the way from a param to any value.
func ChainTo(end, param *ir.Value, depends map[*ir.Value]bool) (ir.Op, map[*ir.Value]bool) {
	var op ir.Op
	links := map[*ir.Value]bool{param: true}
	var follow func(v *ir.Value) bool
	through := func(by ir.Op, link *ir.Value, others ...*ir.Value) bool {
		if op == 0 {
			op = by
		}
		return op == by && !slices.ContainsFunc(others, func(v *ir.Value) bool { return depends[v] }) && follow(link)
	}
	follow = func(v *ir.Value) (ok bool) {
		if links[v] || !depends[v] {
			return links[v]
		}
		switch v.Op {
		case ir.OpAdd, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpMin, ir.OpMax, ir.OpMathMin, ir.OpMathMax:
			if x, y := v.Args[0], v.Args[1]; depends[x] {
				ok = through(v.Op, x, y)
			} else {
				ok = through(v.Op, y)
			}
		case ir.OpSub:
			ok = through(ir.OpAdd, v.Args[0], v.Args[1])
		case ir.OpAndNot:
			ok = through(ir.OpAnd, v.Args[0], v.Args[1])
		case ir.OpNot:
			ok = through(ir.OpXor, v.Args[0])
		case ir.OpMulAdd:
			ok = through(ir.OpAdd, v.Args[2], v.Args[:2]...)
		case ir.OpSelect:
			ok = !depends[v.Args[0]] && follow(v.Args[1]) && follow(v.Args[2])
		}
		if ok {
			links[v] = true
		}
		return ok
	}
	if !follow(end) || op == 0 {
		return 0, nil
	}
	return op, links
}

// Private reports whether, of all that depends on some params, only the values
// in own exist, and no other param takes any of them.
func Private(params []*ir.Value, depends, own map[*ir.Value]bool) bool {
	for v := range depends {
		if !own[v] && v.Op != ir.OpYield {
			return false
		}
	}
	return !slices.ContainsFunc(params[0].Block.Params, func(other *ir.Value) bool {
		return !slices.Contains(params, other) && depends[other.Next()]
	})
}

// Links returns the values through which a reduction passes in its loop and the loops inside, its param included.
func Links(param *ir.Value) map[*ir.Value]bool {
	links := map[*ir.Value]bool{param: true}
	for v := range param.Block.All() {
		switch {
		case v.Op == ir.OpLoop:
			for _, inner := range v.Body.Params {
				if links[inner.Init()] {
					links[inner] = true
				}
			}
		case v.Op == ir.OpResult && links[v.Args[0].Body.Params[v.Imm]],
			v.Op.Lanewise() && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return links[arg] }):
			links[v] = true
		}
	}
	return links
}

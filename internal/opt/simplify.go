package opt

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
)

// simplify returns a value equal to v that is simpler, or nil. What holds
// for whole classes of operations is here, and the rest is in rules/canonical.rules.
func (b *Builder) simplify(v *ir.Value) *ir.Value {
	if v.Op == ir.OpVector && slices.Min(v.Data) == slices.Max(v.Data) {
		return b.Const(v.Type, v.Data[0])
	}
	if len(v.Args) == 0 {
		return nil
	}
	if !v.Op.Lanewise() {
		return b.simplifyLanes(v)
	}
	if folded := b.foldConstants(v); folded != nil {
		return folded
	}
	if reversed := b.reverseLast(v); reversed != nil {
		return reversed
	}
	if chosen := b.foldChoice(v); chosen != nil {
		return chosen
	}
	if v.Op == ir.OpBitcast {
		return b.foldCast(v)
	}
	if (v.Op == ir.OpAnd || v.Op == ir.OpOr) && v.Kind() == ir.Bool {
		// A truth table finds that the arms of an if or a switch cover every case.
		if part, truth := analysis.Reduce(v); part != nil {
			return part
		} else if truth >= 0 {
			return b.Const(v.Type, truth)
		}
	}
	return b.Apply(canonical, v)
}

func (b *Builder) foldCast(v *ir.Value) *ir.Value {
	switch x := v.Args[0]; {
	case v.Type == x.Type:
		return x
	case x.Op == ir.OpBitcast:
		return b.Make(ir.Value{Op: ir.OpBitcast, Type: v.Type, Args: x.Args})
	}
	return nil
}

func (b *Builder) foldConstants(v *ir.Value) *ir.Value {
	var consts [4]int64
	for i, arg := range v.Args {
		if arg.Op != ir.OpConst {
			return nil
		}
		consts[i] = arg.Imm
	}
	if r, ok := ir.Eval(v, consts[:len(v.Args)]...); ok {
		return b.Const(v.Type, r)
	}
	return nil
}

// foldChoice combines a constant with each of two that a select chooses between, if that gives one value.
func (b *Builder) foldChoice(v *ir.Value) *ir.Value {
	choice := v.Args[0]
	ofConstants := choice.Op == ir.OpSelect && choice.Args[1].Op == ir.OpConst && choice.Args[2].Op == ir.OpConst
	if b.Lowered || !ofConstants || len(v.Args) != 2 || v.Args[1].Op != ir.OpConst {
		return nil
	}
	yes, yesKnown := ir.Eval(v, choice.Args[1].Imm, v.Args[1].Imm)
	if no, noKnown := ir.Eval(v, choice.Args[2].Imm, v.Args[1].Imm); !yesKnown || !noKnown || yes != no {
		return nil
	}
	return b.Const(v.Type, yes)
}

// reverseLast reverses the result of a lanewise operation in place of its
// arguments, so that a backward store or a test of all lanes can cancel it.
func (b *Builder) reverseLast(v *ir.Value) *ir.Value {
	reversed := slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Op == ir.OpReverse })
	if b.Lowered || !reversed || v.Type.Lanes != v.Args[0].Type.Lanes {
		return nil
	}
	forward := *v
	forward.Args = slices.Clone(v.Args)
	for i, arg := range v.Args {
		switch arg.Op {
		case ir.OpReverse:
			forward.Args[i] = arg.Args[0]
		case ir.OpConst, ir.OpSplat:
		default:
			return nil
		}
	}
	return b.Make(ir.Value{Op: ir.OpReverse, Type: v.Type, Args: []*ir.Value{b.Make(forward)}})
}

func (b *Builder) simplifyLanes(v *ir.Value) *ir.Value {
	x := v.Args[0]
	switch v.Op {
	case ir.OpSplat:
		if x.Op == ir.OpConst {
			return b.Const(v.Type, x.Imm)
		}
		if x.Op == ir.OpExtract && x.Args[0].Type == v.Type && v.Type.Lanes == 1 {
			return x.Args[0]
		}
	case ir.OpExtract, ir.OpAny:
		if x.Op == ir.OpConst {
			return b.Const(v.Type, x.Imm)
		}
		if x.Op == ir.OpSplat && x.Args[0].Type == v.Type {
			return x.Args[0]
		}
		if v.Op == ir.OpAny && x.Op == ir.OpReverse {
			return b.Make(ir.Value{Op: ir.OpAny, Type: v.Type, Args: x.Args})
		}
		if v.Op == ir.OpAny && x.Type.Lanes == 1 {
			return b.Extract(x, 0)
		}
	case ir.OpReduce:
		if x.Type.Lanes == 1 {
			return b.Extract(x, 0)
		}
	case ir.OpReverse, ir.OpScan:
		if x.Type.Lanes == 1 || v.Op == ir.OpReverse && (x.Op == ir.OpConst || x.Op == ir.OpSplat) {
			return x
		}
		if v.Op == ir.OpReverse && x.Op == ir.OpReverse {
			return x.Args[0]
		}
	case ir.OpDistance:
		if x == v.Args[1] {
			return b.Int(0)
		}
	case ir.OpSlide, ir.OpPart:
		if v.Imm == 0 {
			return x
		}
	}
	return nil
}

// Singles returns the float32 that each of some F64 values equals, or nil if one is not known to.
func (b *Builder) Singles(values []*ir.Value) (singles []*ir.Value) {
	for _, v := range values {
		if !isSingle(v) {
			return nil
		}
		singles = append(singles, b.Convert(ir.F32, v))
	}
	return singles
}

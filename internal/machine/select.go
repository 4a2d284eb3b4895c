package machine

import (
	"fmt"
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// Rule emits the instructions for one value.
type Rule func(e Emitter) *ir.Value

// Emitter is what a Rule builds with.
type Emitter struct {
	*opt.Rewriter
	V      *ir.Value // the value being selected; Of gives the result for any that precedes it
	target *Target
}

// Arg returns the selected form of an argument of V.
func (e Emitter) Arg(i int) *ir.Value { return e.Of(e.V.Args[i]) }

// Inst emits an instruction whose result has the type of V.
func (e Emitter) Inst(inst *ir.Inst, imm int64, args ...*ir.Value) *ir.Value {
	return e.Typed(e.V.Type, inst, imm, args...)
}

// Typed emits an instruction with a result of any type.
func (e Emitter) Typed(t ir.Type, inst *ir.Inst, imm int64, args ...*ir.Value) *ir.Value {
	return e.Make(ir.Value{Op: ir.OpInst, Type: t, Inst: inst, Imm: imm, Args: args})
}

// Access emits an instruction on the memory that V names, disp bytes further on.
func (e Emitter) Access(inst *ir.Inst, disp int64, args ...*ir.Value) *ir.Value {
	v := ir.Value{Op: ir.OpInst, Type: e.V.Type, Inst: inst, Access: e.V.Access}
	v.Disp += disp
	if v.Args = append(args, e.Arg(0)); !e.V.Args[1].Is(0) {
		v.Args, v.Scale = append(v.Args, e.Arg(1)), max(v.Scale, 1)
	}
	return e.Make(v)
}

// selectInstructions replaces each operation with the target's instructions.
// Constants, inputs, regions and casts that cost nothing remain.
func selectInstructions(f *ir.Func, t *Target) *ir.Func {
	return opt.Rewrite(splitAddresses(f, t), func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		e := Emitter{r, v, t}
		switch v.Op {
		case ir.OpBreak:
			r.Make(ir.Value{Op: ir.OpBreak, Imm: v.Imm, Args: []*ir.Value{t.Test(e, v.Args[0])}})
			return opt.Dropped
		case ir.OpIf:
			r.OpenLike(v, t.Test(e, v.Args[0]), r.OfAll(v.Args[1:]))
			return r.SetResults(v, r.Close(r.CopyBlock(v.Body)...))
		case ir.OpBitcast:
			if v.Type.Lanes > 0 && t.Class(v.Type) == t.Class(v.Args[0].Type) {
				return e.Arg(0)
			}
		}
		if Structural(v) {
			return nil
		}
		rule := t.Select(v)
		if rule == nil {
			panic(fmt.Sprintf("no instruction for %s %s", v.Type, v.Op))
		}
		return rule(e)
	})
}

// Structural reports whether v needs no instruction of its own.
func Structural(v *ir.Value) bool {
	switch v.Op {
	case ir.OpConst, ir.OpVector, ir.OpScratch, ir.OpLoop, ir.OpIf, ir.OpBreak:
		return true
	case ir.OpResult:
		return v.Args[0].Body != nil
	}
	return false
}

// SplitAddress moves into a base the terms of an offset that change least often.
func SplitAddress(b *opt.Builder, base, offset *ir.Value) (_, index *ir.Value) {
	for offset.Op == ir.OpAdd {
		outer, inner := offset.Args[0], offset.Args[1]
		if outer.Block.Depth > inner.Block.Depth {
			outer, inner = inner, outer
		}
		if outer.Block.Depth == inner.Block.Depth && inner.Op != ir.OpMul {
			break
		}
		base, offset = b.Op(ir.OpAdd, b.Convert(ir.I64, base), outer), inner
	}
	return base, offset
}

// splitAddresses leaves of each offset what the target's addresses can add: a scaled index.
func splitAddresses(f *ir.Func, t *Target) *ir.Func {
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if !v.Reads() && !v.Writes() {
			return nil
		}
		like := *v
		like.Args = r.OfAll(v.Args)
		base, index := SplitAddress(r.Builder, like.Args[0], like.Args[1])
		switch {
		case index.Is(0):
		case !t.Indexed || v.Op == ir.OpGather || v.Op == ir.OpScatter || index.Block.Depth < v.Block.Depth && base.Block.Depth < v.Block.Depth:
			base, index = r.Op(ir.OpAdd, r.Convert(ir.I64, base), index), r.Int(0)
		case index.Op == ir.OpMul && index.Args[1].Op == ir.OpConst && index.Args[1].Imm > 0:
			factor := index.Args[1].Imm
			like.Scale = int8(min(factor&-factor, 8))
			index = r.OpImm(ir.OpMul, index.Args[0], factor/int64(like.Scale))
		}
		like.Args[0], like.Args[1] = base, index
		return r.Make(like)
	})
}

// foldLoads chooses the loads that become the memory operand of their only user.
func foldLoads(f *ir.Func, t *Target) map[*ir.Value]bool {
	users, folded := f.Users(), map[*ir.Value]bool{}
	var visit func(b *ir.Block)
	visit = func(b *ir.Block) {
		since := 0 // the ID from which no store or region has intervened
		for _, v := range b.Values {
			if v.Inst != nil && !v.Reads() && !v.Writes() && v.Inst.Jumps[0] == "" {
				for _, form := range v.Inst.Forms {
					if form.Mem < 0 {
						continue
					}
					if load := v.Args[form.Mem]; load.Inst != nil && load.Inst.Plain && load.Block == b && load.ID >= since && len(users[load.ID]) == 1 &&
						t.Class(load.Type) == Vector && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return folded[arg] }) {
						folded[load] = true
					}
				}
			}
			if v.Body != nil {
				visit(v.Body)
			}
			if v.Writes() {
				since = v.ID
			} else if v.Body != nil {
				since = v.Body.Last().ID
			}
		}
	}
	visit(f.Body)
	return folded
}

func isTest(v *ir.Value) bool { return v.Inst != nil && v.Inst.Jumps[0] != "" }

// isKnown reports whether a value can be had anywhere, and so is never stored.
func isKnown(v *ir.Value) bool {
	return v.Op == ir.OpConst || v.Op == ir.OpVector || v.Op == ir.OpInput || v.Op == ir.OpScratch || v.Op == ir.OpTable
}

// operands returns the values that must be at hand for v: its arguments, and
// those of any load or test that it absorbs.
func operands(v *ir.Value, folded map[*ir.Value]bool) []*ir.Value {
	var all []*ir.Value
	for _, arg := range v.Args {
		if folded[arg] || isTest(arg) {
			all = append(all, arg.Args...)
		} else if arg.Body == nil {
			all = append(all, arg)
		}
	}
	return all
}

// ScalarConversion converts between integers that are kept extended to the whole register.
// It calls extend only where the result's kind cannot hold every value of the argument's.
func ScalarConversion(from, to ir.Kind, extend func(Emitter, *ir.Value) *ir.Value) Rule {
	if from == ir.Bool || from.Size() < to.Size() && (to.IsSigned() || !from.IsSigned()) {
		return func(e Emitter) *ir.Value { return e.Arg(0) }
	}
	return func(e Emitter) *ir.Value { return extend(e, e.Arg(0)) }
}

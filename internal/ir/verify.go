package ir

import "fmt"

// Verify checks the form of scalar, vector or lowered code: every value is defined before it is
// used, lies in the block that it names, and has arguments of the right number and types.
// A fault is a bug in the stage that made f.
func Verify(f *Func) error {
	c := verifier{lowered: f.Lowered, defined: make([]*Value, f.Size)}
	for _, in := range f.Inputs {
		c.defined[in.ID] = in
	}
	return c.block(f.Body)
}

// MustVerify panics, naming the stage that made f, unless it passes Verify. It returns f.
func MustVerify(f *Func, stage string) *Func {
	if err := Verify(f); err != nil {
		panic(fmt.Errorf("after %s: %w", stage, err))
	}
	return f
}

type verifier struct {
	lowered bool
	defined []*Value // by ID, those in scope
}

func (c verifier) block(b *Block) error {
	for _, param := range b.Params {
		c.defined[param.ID] = param
	}
	for _, v := range b.Values {
		if err := c.value(v, b); err != nil {
			return fmt.Errorf("%s %s %w", v.Type, v.Op, err)
		}
		if v.Body != nil {
			if err := c.block(v.Body); err != nil {
				return err
			}
		}
		c.defined[v.ID] = v
	}
	for _, values := range [][]*Value{b.Params, b.Values} {
		for _, v := range values {
			c.defined[v.ID] = nil
		}
	}
	return nil
}

func (c verifier) value(v *Value, in *Block) error {
	want := ops[v.Op].args
	if v.Op == OpYield {
		want = len(in.Owner.Args) - 1
	}
	switch ends := v.Op == OpYield || v.Op == OpReturn; {
	case v.Block != in || ends != (v == in.Last()):
		return fmt.Errorf("is out of place at depth %d", in.Depth)
	case want >= 0 && len(v.Args) != want:
		return fmt.Errorf("has %d arguments, not %d", len(v.Args), want)
	case v.Op == OpConst && v.Imm != v.Kind().Wrap(v.Imm):
		return fmt.Errorf("is %#x, which does not fit", v.Imm)
	}
	for i, arg := range v.Args {
		if arg == nil || arg.ID >= len(c.defined) || c.defined[arg.ID] != arg {
			return fmt.Errorf("uses argument %d where that is not defined", i)
		}
		if want, fixed := c.argumentType(v, i); fixed && arg.Type != want {
			return fmt.Errorf("has a %s as argument %d, not a %s", arg.Type, i, want)
		}
	}
	return nil
}

// argumentType returns the type that argument i of v must have, if v fixes it.
func (c verifier) argumentType(v *Value, i int) (Type, bool) {
	addresses := v.Reads() || v.Writes() || v.Op == OpFlow
	switch {
	case v.Op == OpInst:
		return Type{}, false
	case v.Op == OpYield:
		return v.Block.Owner.Args[1+i].Type, true
	case v.Op == OpLoop && i < 2, v.Op == OpAssume, addresses && i == 1:
		return Scalar(I64), true
	case addresses && i == 0 && !c.lowered: // where a base may be computed as an integer
		return Scalar(Ptr), true
	case (v.Op == OpIf || v.Op == OpStop || v.Op == OpBreak) && i == 0:
		return Scalar(Bool), true
	case v.Op == OpSelect && i == 0 && c.lowered && v.Type.Lanes > 0:
		return v.Type.With(Mask(v.Kind().Size())), true
	case v.Op == OpSelect && i == 0:
		return v.Type.With(Bool), true
	case v.Op == OpConvert || v.Op.Compares():
		return v.Type.With(v.Args[0].Kind()), true
	case (v.Op == OpShl || v.Op == OpShr) && i == 1 && c.lowered:
		return Type{}, false // one count may serve all lanes
	}
	return v.Type, v.Op.Lanewise() && v.Op != OpBitcast
}

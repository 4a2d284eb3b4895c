package ir

import "fmt"

// Verify checks that every value of f is defined before it is used, and that
// the types of arguments agree. A fault is a bug in the pass that made f.
func Verify(f *Func) error {
	defined := make([]bool, f.Size)
	for _, in := range f.Inputs {
		defined[in.ID] = true
	}
	return verifyBlock(f.Body, defined)
}

// MustVerify panics, naming the stage that made f, unless it passes Verify. It returns f.
func MustVerify(f *Func, stage string) *Func {
	if err := Verify(f); err != nil {
		panic(fmt.Errorf("after %s: %w", stage, err))
	}
	return f
}

func verifyBlock(b *Block, defined []bool) error {
	for _, param := range b.Params {
		defined[param.ID] = true
	}
	for _, v := range b.Values {
		if want := ops[v.Op].args; want >= 0 && len(v.Args) != want {
			return fmt.Errorf("%s has %d arguments, not %d", v.Op, len(v.Args), want)
		}
		for i, arg := range v.Args {
			if arg == nil || arg.Block == nil || arg.ID >= len(defined) || !defined[arg.ID] {
				return fmt.Errorf("argument %d of %s %s is not defined there", i, v.Type, v.Op)
			}
			if want, ok := argumentType(v, i); ok && arg.Type != want {
				return fmt.Errorf("argument %d of %s %s is %s, not %s", i, v.Type, v.Op, arg.Type, want)
			}
		}
		if v.Body != nil {
			if err := verifyBlock(v.Body, defined); err != nil {
				return err
			}
		}
		defined[v.ID] = true
	}
	for _, values := range [][]*Value{b.Params, b.Values} {
		for _, v := range values {
			defined[v.ID] = false
		}
	}
	return nil
}

// argumentType returns the type that argument i of v must have, if v fixes it.
func argumentType(v *Value, i int) (Type, bool) {
	switch {
	case v.Op == OpYield:
		return v.Block.Owner.Args[1+i].Type, true
	case v.Op == OpLoop && i < 2:
		return Scalar(I64), true
	case v.Op == OpSelect && i == 0:
		return v.Type.With(Bool), true
	case v.Op == OpConvert:
		return v.Type.With(v.Args[0].Kind()), true
	case v.Op.Compares():
		return v.Type.With(v.Args[0].Kind()), true
	}
	return v.Type, v.Op.Lanewise() && v.Op != OpBitcast
}

package machine

import (
	"slices"

	"github.com/kerngen/kerngen/internal/ir"
)

// lowBitsOnly returns the narrow integers of which no user looks past their own bits. They need not be extended.
func lowBitsOnly(f *ir.Func) map[*ir.Value]bool {
	users, low := f.Users(), map[*ir.Value]bool{}
	for _, v := range slices.Backward(slices.Collect(f.Body.All())) {
		if v.Type.Lanes == 0 && v.Kind().IsInt() && v.Kind().Size() < 8 {
			heeds := func(user *ir.Value) bool { return !ignoresUpperBits(user, v, low) }
			low[v] = !slices.ContainsFunc(users[v.ID], heeds)
		}
	}
	return low
}

// ignoresUpperBits reports whether a user gives what is needed of it, whatever lies above v in its register.
func ignoresUpperBits(user, v *ir.Value, low map[*ir.Value]bool) bool {
	if user.Op == ir.OpStore {
		return user.Args[3] == v && user.Imm <= int64(v.Kind().Size())
	} else if user.Type.Lanes > 0 || !user.Kind().IsInt() {
		return false
	}
	switch user.Op {
	case ir.OpAdd, ir.OpSub, ir.OpNeg, ir.OpMul, ir.OpNot:
		return true
	case ir.OpShl:
		return user.Args[1] != v
	case ir.OpConvert, ir.OpBitcast:
		return user.Kind().Size() <= v.Kind().Size()
	case ir.OpAnd:
		return low[user] || user.Args[1].Op == ir.OpConst && user.Args[1].Imm >= 0
	case ir.OpOr, ir.OpXor, ir.OpAndNot, ir.OpSelect:
		return low[user]
	}
	return false
}

package testemit

import (
	"go/types"
	"slices"
)

// underlyings returns the underlying type of t or, for a type parameter, those that its constraint names.
func underlyings(t types.Type) (all []types.Type) {
	if t == nil {
		return nil
	}
	switch u := t.Underlying().(type) {
	case *types.Union:
		for term := range u.Terms() {
			all = append(all, underlyings(term.Type())...)
		}
	case *types.Interface:
		for embedded := range u.EmbeddedTypes() {
			all = append(all, underlyings(embedded)...)
		}
	default:
		all = append(all, u)
	}
	return all
}

// isA reports whether t may be of some sort, such as *types.Slice.
func isA[Sort types.Type](t types.Type) bool {
	return slices.ContainsFunc(underlyings(t), func(u types.Type) bool { _, is := u.(Sort); return is })
}

// mayBe reports whether t may be a basic type with any of some properties.
func mayBe(t types.Type, info types.BasicInfo) bool {
	return slices.ContainsFunc(underlyings(t), func(u types.Type) bool {
		basic, ok := u.(*types.Basic)
		return ok && basic.Info()&info != 0
	})
}

// holdsPointers reports whether memory may be written through a value. What a function reaches, it was given earlier.
func holdsPointers(t types.Type) bool {
	all := underlyings(t)
	return len(all) == 0 || slices.ContainsFunc(all, func(u types.Type) bool {
		switch u := u.(type) {
		case *types.Basic:
			return u.Kind() == types.UnsafePointer
		case *types.Array:
			return holdsPointers(u.Elem())
		case *types.Struct:
			fields := slices.Collect(u.Fields())
			return slices.ContainsFunc(fields, func(f *types.Var) bool { return holdsPointers(f.Type()) })
		case *types.Signature:
			return false
		}
		return true
	})
}

// mayBeFlat reports whether a value may consist of numbers and bools alone.
func mayBeFlat(t types.Type) bool {
	_, isParam := types.Unalias(t).(*types.TypeParam)
	return isParam && len(underlyings(t)) == 0 ||
		mayBe(t, types.IsNumeric|types.IsBoolean) || isA[*types.Array](t) || isA[*types.Struct](t)
}

func isFlatSlice(t types.Type) bool {
	slice, ok := t.Underlying().(*types.Slice)
	return ok && !holdsPointers(slice.Elem())
}

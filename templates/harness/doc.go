// Package harness tests and benchmarks generated kernels against their source.
//
// Nothing imports it: package templates stamps its files, except this one,
// into users' packages as test files. So it uses only the standard library of
// Go 1.22, avoids the builtins min, max and clear, which users may redeclare,
// and starts every top-level name with "kerngen". docs/testing.md describes
// the method.
package harness

import (
	"github.com/kerngen/kerngen/templates/compare"
	"github.com/kerngen/kerngen/templates/support"
)

// KernelVariants stands in for the type that is stamped beside the harness.
type KernelVariants[F any] = support.KernelVariants[F]

// kerngenChecked stands in for the constant that is set under -race.
const kerngenChecked = false

// These stand in for package compare, which is stamped under such names.
type (
	kerngenArena  = compare.Arena
	kerngenCell   = compare.Cell
	kerngenLayout = compare.Layout
	kerngenSlot   = compare.Slot
)

var (
	kerngenAddress   = compare.Address
	kerngenEachChild = compare.EachChild
	kerngenInvoke    = compare.Invoke
	kerngenLayoutOf  = compare.LayoutOf
	kerngenNewArena  = compare.NewArena
	kerngenProtect   = compare.Protect
	kerngenVariable  = compare.Variable
)

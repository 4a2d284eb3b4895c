// Package harness is copied beside a translation, but for this file, to compare it with its C.
package harness

import "github.com/kerngen/kerngen/templates/compare"

// These stand in for the part of package compare that is copied with it.
var (
	kerngenEachChild = compare.EachChild
	kerngenInvoke    = compare.Invoke
	kerngenSameFloat = compare.SameFloat
)

// Package tuning holds the sources that kerngen builds together with users' kernels in order to time them.
package tuning

import "embed"

// Path is the prefix of the imports among [Tuner]'s packages.
const Path = "github.com/kerngen/kerngen/internal/tuning"

// Tuner holds package tuner and all that it imports beyond the standard library.
//
//go:embed tuner/*.go timing/timing.go tunefile/format.go
var Tuner embed.FS

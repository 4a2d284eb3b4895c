// Package internal holds the sources that kerngen builds together with users' kernels in order to time them.
package internal

import "embed"

// Path is the prefix of the imports among [Tuner]'s packages.
const Path = "github.com/kerngen/kerngen/internal"

// Tuner holds package tuner and all that it imports beyond the standard library.
//
//go:embed tuner/*.go timing/timing.go tunefile/format.go
var Tuner embed.FS

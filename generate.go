// Package kerngen holds the commands that rebuild out/ from templates/. The
// generator itself is package [github.com/kerngen/kerngen/gen], and its command
// is gen/kerngen.
package kerngen

//go:generate go run ./gen/kerngen gen -variants all -out out/classic ./templates/classic
//go:generate go run ./gen/kerngen gen -out out/suite ./templates/suite
//go:generate go run ./gen/kerngen gen -types float32,float64 -out out/vec ./templates/vec

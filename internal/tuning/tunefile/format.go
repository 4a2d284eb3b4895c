// Package tunefile reads and writes kerngen.tune.json, which says what variant
// serves each length of each kernel on each CPU model, and when threads pay.
//
// Every later release must open today's files. A new field must be optional,
// and needs no new Version unless old releases would go wrong by ignoring it,
// or by dropping it when they write the file.
package tunefile

import "time"

// Name is the file's name in the directory of its kernels.
const Name = "kerngen.tune.json"

// Version is that of the newest format that this release understands,
// and the one that it writes. Version 2 added Entry.Threshold.
const Version = 2

// Plain is the name of the variant that runs the user's own loops.
const Plain = "source"

// Never is the threshold of a kernel for which threads do not pay.
const Never = time.Hour

// File is the whole file. The tuner prints one for each kernel.
type File struct {
	Version int     `json:"version"`
	Entries []Entry `json:"entries"` // by kernel, then by CPU
}

// Entry is the result of tuning one kernel on one CPU model. It holds no timings
// or dates, so that it changes only when a decision does.
type Entry struct {
	Kernel string  `json:"kernel"` // "Dot", or "Dot[float32]" for an instantiation
	CPU    string  `json:"cpu"`
	Hash   string  `json:"hash"` // of the kernel's source when it was tuned
	Ranges []Range `json:"ranges"`
	// Threshold stands in for the option threshold=. Zero means unmeasured.
	Threshold time.Duration `json:"thresholdNanos,omitempty"`
	// ParallelFrom has no effect. Version 1 allowed it, so it is kept.
	ParallelFrom int64 `json:"parallelFrom,omitempty"`
}

// Range gives the variant for loops from one length up to the next range's.
type Range struct {
	From    int64  `json:"from"`
	Variant string `json:"variant"`
}

// Package tunefile reads and writes kerngen.tune.json, which says what variant
// serves each length of each kernel on each CPU model.
//
// Every later release must open today's files. A new field must be optional,
// and needs no new Version unless old releases would go wrong by ignoring it,
// or by dropping it when they write the file.
package tunefile

// Name is the file's name in the directory of its kernels.
const Name = "kerngen.tune.json"

// Version is that of the newest format that this release understands.
const Version = 1

// Plain is the name of the variant that runs the user's own loops.
const Plain = "source"

// File is the whole file. The tuner prints one for each kernel.
type File struct {
	Version int     `json:"version"`
	Entries []Entry `json:"entries"` // by kernel, then by CPU
}

// Entry is the result of tuning one kernel on one CPU model. It holds no times
// or dates, so that it changes only when a decision does.
type Entry struct {
	Kernel string  `json:"kernel"` // "Dot", or "Dot[float32]" for an instantiation
	CPU    string  `json:"cpu"`
	Hash   string  `json:"hash"` // of the kernel's source when it was tuned
	Ranges []Range `json:"ranges"`
	// ParallelFrom is kept for the length from which threads pay. Zero means unmeasured.
	ParallelFrom int64 `json:"parallelFrom,omitempty"`
}

// Range gives the variant for loops from one length up to the next range's.
type Range struct {
	From    int64  `json:"from"`
	Variant string `json:"variant"`
}

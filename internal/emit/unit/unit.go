// Package unit describes compiled kernels, for the stages that write them out.
package unit

import (
	"go/build/constraint"
	"go/token"
	"slices"
	"strings"
	"time"

	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
	"github.com/kerngen/kerngen/internal/plan"
)

// File holds the kernels of one source file.
type File struct {
	Package    string // its name
	Path       string // the import path of the output
	Prefix     string // of the names of the generated files
	Constraint constraint.Expr
	Imports    *generated.Imports
	Declared   []string // the package's own names
	Kernels    []*Kernel
}

// Kernel is one marked function.
type Kernel struct {
	Name, Source string // of the generated function and the plain one
	Doc          string // the text of the plain one's doc comment
	Signature    generated.Signature
	Options      plan.Options
	Variants     []plan.Plan // in order of preference; the source function is variant 0, so these count from 1
	Defaults     int         // how many of Variants, from the first, the dispatcher chooses among
	Loops        []*Loop     // that have a fast path
	Watchers     []Watcher
	Shared       []*Shared   // that NameParallel splits
	Launched     []*Launched // that NameGPU runs on the device
	// Outside the launched loops, the kernel may read or write the elements of slices.
	HostReads, HostWrites bool
	Fuses                 bool // the Go compiler may fuse a product in one of Loops

	// Tunings holds what kerngen.tune.json says of each instantiation, by type name. It is nil if that is nothing.
	Tunings map[string]Tuning
	// Thresholds holds the tuned threshold of NameParallel, by CPU model. It is nil if there is none.
	Thresholds map[string]time.Duration
	// Probed lists the loops whose iterations the tuner counts. It is nil unless the code is for the tuner.
	Probed []int

	Assumptions generated.Assumptions

	// Short is a Go condition under which no loop is long enough for its fast path, or "".
	Short string
	// Unfused holds the copies of the helpers of a reproducible kernel.
	Unfused string
	// Copy returns the kernel's statements, with code inserted in the loops that have these
	// numbers, and a family of copies of the helpers that hold such loops.
	Copy func(family string, insertions map[int]generated.Insertion) (body, helpers string)
}

// Tuning gives the size ranges of a kernel for each CPU model.
type Tuning map[string][]Range

// Range gives the variant for loops from one length up to the next range's. The zero plan is the plain loop.
type Range struct {
	From int64
	Plan plan.Plan
}

// Loop is a loop with a fast path, in one instantiation of its kernel.
type Loop struct {
	Number    int
	Pos       token.Pos
	TypeName  string  // the type argument, if the kernel is generic
	TypeKind  ir.Kind // and its kind
	TypeParam string  // the name that it has at the loop
	Site      *form.Site
	Nest      *form.Nest
	Backup    bool // a loop around it has a fast path
	Inner     bool // it lies in another loop of its function
	InHelper  bool
	Restarts  bool // the plain function can take over the whole call in front of it
	Copyable  bool // its init statement can be moved out, and the rest written twice
	// Routines has the code of each variant that has any. Variants may share it.
	Routines map[plan.Plan]*Routine
	// Footprint gives the memory that the loop uses, if threads share it. See form.AreaResults.
	Footprint *ir.Func
}

// Watcher is an outermost loop that goes on in a plain copy if some fast paths do too little.
type Watcher struct {
	Number int
	Loops  []*Loop
	Calls  bool   // some of them lie in helpers
	Grows  bool   // the length of a loop in it moves with an index, as in a triangle
	Span   string // how far its index has to go, in Go; empty if that is not known
	Step   uint64 // of the index, or zero if that is not a constant
}

// Shared is a loop that NameParallel splits among threads.
type Shared struct {
	*Loop        // without a Nest; the loop's fast path, if it has one, is among the kernel's Loops
	Split        *form.Split
	Range        generated.Range
	Lookahead    *Loop // Split.Lookahead, compiled
	NeedsUnfused bool  // Lookahead, or an exact range, agrees with the plain loop only if the Go compiler does not fuse
}

// Launched is a loop that NameGPU runs on the device.
type Launched struct {
	*Loop  // without a Nest
	Grid   *form.Grid
	Source string // in the C that OpenCL and CUDA share
}

// Routine is the code of a loop for one plan.
type Routine struct {
	Name     string
	Plan     plan.Plan // with the chains and rows that were chosen
	Loop     *Loop
	Notes    []string // what became of each vectorised loop
	Vector   *ir.Func
	Machine  *machine.Function // of assembly
	Features []string          // the fields of package cpu that assembly, or C on amd64, needs: "X86.HasAVX2"
}

// Compiled returns the loops that have routines.
func (k *Kernel) Compiled() []*Loop {
	loops := slices.Clone(k.Loops)
	for _, s := range k.Shared {
		if s.Lookahead != nil {
			loops = append(loops, s.Lookahead)
		}
	}
	return loops
}

// Routines returns the distinct routines of a kernel for which keep holds, in a fixed order.
func (k *Kernel) Routines(keep func(plan.ISA) bool) []*Routine {
	var all []*Routine
	seen := map[*Routine]bool{nil: true}
	for _, loop := range k.Compiled() {
		for _, p := range k.Variants {
			if r := loop.Routines[p]; !seen[r] && keep(p.ISA) {
				all, seen[r] = append(all, r), true
			}
		}
	}
	return all
}

// Routines returns the routines of all kernels for which keep holds.
func (f *File) Routines(keep func(plan.ISA) bool) (all []*Routine) {
	for _, k := range f.Kernels {
		all = append(all, k.Routines(keep)...)
	}
	return all
}

// Header returns the start of a generated file that is built when the source
// file is and a further constraint, which may be empty, holds.
func (f *File) Header(when string) string {
	var parts []string
	if f.Constraint != nil {
		parts = append(parts, "("+f.Constraint.String()+")")
	}
	if when != "" {
		parts = append(parts, "("+when+")")
	}
	if parts == nil {
		return generated.Header + "\n\n"
	}
	// Parsing drops the needless brackets. Both parts are valid.
	expr, _ := constraint.Parse("//go:build " + strings.Join(parts, " && "))
	return generated.Header + "\n\n//go:build " + expr.String() + "\n\n"
}

// Exported returns the routine's name in the cgo subpackage.
func (r *Routine) Exported() string { return "K" + strings.TrimPrefix(r.Name, "k") }

// Package tuner times the variants of kernels and chooses among them.
//
// At each size it races the candidates: they run in interleaved rounds, each is
// compared with the default within a round, and clear losers drop out (race.go).
// Dynamic programming then picks a winner for each size, with a cost for each change
// of winner (choose.go). The default stays unless another beats it by more than the noise.
//
// It runs inside a binary that is built with the user's package, so that it also
// works on a machine without Go. It may import only what tuning.Tuner holds.
package tuner

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/kerngen/kerngen/internal/tuning/timing"
)

// Mode is what the binary does with each kernel.
type Mode string

// The modes.
const (
	Tune    Mode = "tune"    // print a tuning file
	Check   Mode = "check"   // compare the dispatcher with the candidates, and print a table
	Profile Mode = "profile" // print a timing.Profile as JSON
)

// Title is in every tuner binary.
const Title = "the tuner that kerngen tune -o wrote"

// DefaultBudget is the CPU time to spend on a kernel.
const DefaultBudget = 10 * time.Second

// Spec is what the compiler knows of a kernel.
type Spec struct {
	Name, Hash     string
	Float32        bool
	Loops          map[int]timing.Work // of one iteration, by loop number
	Foreign        []string            // the default variants that call C
	FixedThreshold bool                // by the option threshold=
}

// Kernel is one kernel, or one instantiation of a generic kernel.
type Kernel struct {
	Spec
	Variants []string // that can run here: the usual one first, and the plain function last
	// Prepare finds inputs for the kernel, and checks every variant against the source.
	Prepare func() error
	// Input returns arguments of size n, or nil if they would exceed limit bytes.
	Input func(n, limit int) *Input
	// Release frees the memory of all inputs.
	Release func()

	// These are nil unless NameParallel is to be timed.
	Threshold *int64 // its own, in picoseconds
	DidSplit  *bool  // it sets this when it splits a loop
	// GPUStatus is nil unless NameGPU is to be timed.
	GPUStatus func() GPUReport
}

// Input is one set of arguments.
type Input struct {
	Bytes int
	// Place copies the arguments, over any others with that placement, and returns a function
	// that calls a variant on them.
	Place func(timing.Placement) func(variant string, times int)
	// Length returns that of the loop by which the dispatcher picks, or zero if it makes no choice.
	Length func() int64
	// Trips returns the iterations of each loop in one call, by loop number.
	Trips func() []int64
}

// session is the work on one kernel.
type session struct {
	Kernel
	mode   Mode
	cpu    string
	caches []timing.Cache
	budget time.Duration
	clock  func() time.Duration
}

// byWall returns a session for calls that use other threads or a device, and the
// function that ends it. A goroutine that is tied to its thread is slow to wait for others.
func (s session) byWall() (wall session, end func()) {
	runtime.UnlockOSThread()
	s.clock = wallTime
	return s, runtime.LockOSThread
}

// Main runs the binary. specs is the JSON of one [Spec] for each kernel.
func Main(args []string, cpu, specs string, kernels ...Kernel) {
	fs := flag.NewFlagSet(Title, flag.ExitOnError)
	mode := fs.String("mode", string(Tune), "what to do: tune, check or profile")
	budget := fs.Duration("budget", DefaultBudget, "the `time` to spend on each kernel")
	_ = fs.Parse(args) // exits on error
	var known []Spec
	if err := json.Unmarshal([]byte(specs), &known); err != nil {
		panic(err)
	}
	runtime.LockOSThread() // for its clock
	status := 0
	for i, k := range kernels {
		k.Spec = known[i]
		progress("[%d/%d] %s, %d variants ", i+1, len(kernels), k.Name, len(k.Variants))
		s := session{k, Mode(*mode), cpu, readCaches(), *budget, threadTime}
		if err := s.run(); err != nil {
			progress("\n%s: %v\n", k.Name, err)
			status = 1
		}
	}
	os.Exit(status)
}

func (s session) run() error {
	modes := map[Mode]func() error{Tune: s.tune, Check: s.check, Profile: s.profile}
	switch {
	case modes[s.mode] == nil:
		return fmt.Errorf("unknown mode %q", s.mode)
	case s.budget <= 0:
		return errors.New("the budget must be more than zero")
	case s.cpu == "" && s.mode != Profile:
		return errors.New("this build cannot tell the CPU model; " +
			"tuning needs amd64, or arm64 with macOS, Windows or the /sys of Linux, and no purego tag")
	}
	if err := s.Prepare(); err != nil {
		return err
	}
	defer s.Release()
	return modes[s.mode]()
}

// progress writes to standard error, since standard output holds the results.
func progress(format string, args ...any) { fmt.Fprintf(os.Stderr, format, args...) }

// readCaches returns the first core's data caches, which only Linux lists.
func readCaches() (caches []timing.Cache) {
	for index := 0; ; index++ {
		read := func(name string) string {
			text, _ := os.ReadFile(fmt.Sprintf("/sys/devices/system/cpu/cpu0/cache/index%d/%s", index, name))
			return string(text)
		}
		var c timing.Cache
		if _, err := fmt.Sscanf(read("level")+read("size"), "%d\n%dK", &c.Level, &c.Bytes); err != nil {
			return slices.SortedFunc(slices.Values(caches), func(a, b timing.Cache) int { return a.Level - b.Level })
		}
		if c.Bytes <<= 10; read("type") != "Instruction\n" {
			caches = append(caches, c)
		}
	}
}

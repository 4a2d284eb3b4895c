// Peers times package vec beside gonum, viterin/vek, tphakala/simd and, with the
// build tag openblas, OpenBLAS.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"text/tabwriter"
	"time"
)

const (
	kerngen = iota
	gonum
	viterin
	tphakala
	openBLAS
	libraries
)

var libraryNames = [libraries]string{"kerngen", "gonum", "vek", "simd", "OpenBLAS"}

// calls holds each library's way to do an operation, or nil.
type calls [libraries]func()

type operation struct {
	name  string
	exact func(x, y float64) float64 // of one element, for operations that approximate
	calls calls
}

// A timing compares kerngen with the fastest peer, in nanoseconds a call.
type timing struct {
	ours, theirs float64
	peer         int
}

var (
	only  = flag.String("run", "", "time only the operations that match this `regexp`, such as 'Dot float32'")
	large = flag.Int("large", 5_000_000, "the largest `size`")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	pattern, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	runtime.GOMAXPROCS(1) // gonum's matrix product would use threads
	chosen := func(operations []operation, suffix string) (kept []operation) {
		for _, o := range operations {
			if o.name += suffix; pattern.MatchString(o.name) {
				kept = append(kept, o)
			}
		}
		return kept
	}
	singles, doubles := chosen(float32Operations, " float32"), chosen(float64Operations, " float64")
	fmt.Println("Each cell: kerngen's ns a call, its speed over the fastest peer's, and that peer. " +
		"+1 is one element off alignment.")
	table(slices.Concat(singles, doubles, chosen(integerOperations, "")), []int{16, 128, 1280, *large}, []int{0, 1})
	table(chosen(matrixOperations, " float64"), []int{16 * 16, 64 * 64, 1024 * 1024}, []int{0})

	fmt.Println("\nLargest difference from package math, in units of the last place, on arguments from 0.25 to 3.25.")
	prepare(100_000, 0)
	printErrors(singles, &s, 24)
	printErrors(doubles, &d, 53)
}

func table(operations []operation, sizes, offsets []int) {
	if len(operations) == 0 {
		return
	}
	prepare(32*32, 0)
	head, means, rows := "\n", "geometric mean", make([]string, len(operations))
	for i, o := range operations {
		o.checkAgreement()
		rows[i] = o.name
	}
	for _, n := range sizes {
		for _, offset := range offsets {
			prepare(n, offset)
			logs := 0.0
			for i, o := range operations {
				t := o.calls.race()
				rows[i] += fmt.Sprintf("\t%.3g\t%.2fx %s", t.ours, t.theirs/t.ours, libraryNames[t.peer])
				logs += math.Log(t.theirs / t.ours)
			}
			head += fmt.Sprintf("\tn=%d\t+%d", n, offset)
			means += fmt.Sprintf("\t\t%.2fx", math.Exp(logs/float64(len(operations))))
		}
	}
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, line := range slices.Concat([]string{head}, rows, []string{means}) {
		_, _ = fmt.Fprintln(w, line) // Flush reports the error
	}
	if err := w.Flush(); err != nil {
		log.Fatal(err)
	}
}

// checkAgreement stops the run if a peer computes something other than kerngen does.
func (o operation) checkAgreement() {
	want := outputs(o.calls[kerngen])
	for library, call := range o.calls {
		near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-3*max(1, math.Abs(b)) }
		if call != nil && !slices.EqualFunc(outputs(call), want, near) {
			log.Fatalf("%s: %s disagrees with kerngen", o.name, libraryNames[library])
		}
	}
}

// race times the libraries in interleaved rounds and keeps the best round of each.
// After two rounds it drops the peers that are far behind another.
func (c calls) race() timing {
	const rounds, batch, patience = 15, 100 * time.Microsecond, 200 * time.Millisecond
	var best [libraries]float64
	var repeats [libraries]int
	for library := range c {
		best[library], repeats[library] = math.Inf(1), 1
	}
	for round, start := 0, time.Now(); round < rounds && (round < 3 || time.Since(start) < patience); round++ {
		for library, call := range c {
			isPeer := library != kerngen
			if call == nil || isPeer && round >= 2 &&
				best[library] > 3*slices.Min(best[kerngen+1:]) && repeats[library] == 1 {
				continue
			}
			began := time.Now()
			for range repeats[library] {
				call()
			}
			best[library] = min(best[library], float64(time.Since(began))/float64(repeats[library]))
			repeats[library] = max(1, int(float64(batch)/max(best[library], 1)))
		}
	}
	theirs := slices.Min(best[kerngen+1:])
	return timing{best[kerngen], theirs, kerngen + 1 + slices.Index(best[kerngen+1:], theirs)}
}

func printErrors[T float32 | float64](operations []operation, v *vectors[T], precision int) {
	for _, o := range operations {
		if o.exact == nil {
			continue
		}
		fmt.Printf("%-16s", o.name)
		for library, call := range o.calls {
			if call != nil {
				call()
				fmt.Printf("  %s %-8.3g", libraryNames[library], v.worstError(o.exact, precision))
			}
		}
		fmt.Println()
	}
}

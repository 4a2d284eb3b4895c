package gen_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/kerngen/kerngen/gen"
	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

const tunedSource = `package p

//kerngen:kernel types=float32,float64
func sum[T float32 | float64](x []T) (s T) {
	for _, v := range x {
		s += v
	}
	return s
}
`

// sumHash is stored in users' files, so it must never change.
const sumHash = "8775b1b0dd3eaffb"

// tunedTest tells variants apart by how they round.
const tunedTest = `package p

import "testing"

func TestRanges(t *testing.T) {
	x := make([]float32, 5000)
	for i := range x {
		x[i] = 1 / float32(1+i*i%97)
	}
	for n, want := range map[int]string{3: "source", 99: "source", 100: "go-c2",
		999: "go-c2", 1000: "go-c8", 5000: "go-c8"} {
		if got := SumVariants[float32]().For(n).Name; got != want {
			t.Errorf("For(%d) = %s, want %s", n, got, want)
		}
	}
	for n := range x {
		if v := SumVariants[float32]().For(n); Sum(x[:n]) != v.Func(x[:n]) {
			t.Fatalf("the dispatcher does not run %s for %d", v.Name, n)
		}
	}
	if got := SumVariants[float64]().For(5000).Name; got != "go" {
		t.Errorf("the untuned instantiation runs %s", got)
	}
}
`

// generateForHere has the output take this CPU for the model "here".
func generateForHere(t *testing.T, cfg gen.Config) {
	t.Helper()
	support := generate(t, cfg)["kerngen_tuned.go"]
	testmodule.Write(t, cfg.Dir, files{"kerngen_tuned.go": strings.Replace(support, "= kerngenModel()", `= "here"`, 1)})
}

func TestTuningGivesSizeRanges(t *testing.T) {
	const entry = `{"kernel": "Sum[float32]", "cpu": %q, "hash": %q, "ranges": [%s]}`
	tuning := fmt.Sprintf(`{"version": 1, "entries": [`+entry+","+entry+"]}",
		"here", sumHash,
		`{"from": 0, "variant": "source"}, {"from": 100, "variant": "go-c2"}, {"from": 1000, "variant": "go-c8"}`,
		"there", sumHash, `{"from": 0, "variant": "go-c3"}`)
	dir := testmodule.New(t, files{"k.go": tunedSource, "k_test.go": tunedTest, "kerngen.tune.json": tuning})
	var log strings.Builder
	cfg := gen.Config{Dir: dir, Log: &log, Options: gen.Options{ISAs: []gen.ISA{"go"}}}
	generateForHere(t, cfg)
	testmodule.Go(t, dir, "test", "-run", "Ranges")

	testmodule.Write(t, dir, files{"k.go": strings.ReplaceAll(tunedSource, "s += v", "// Add.\n\t\ts+=v")})
	if !mentions(generate(t, cfg), "go-c8") || log.Len() > 0 {
		t.Errorf("a comment made the tuning stale: %s", &log)
	}
	testmodule.Write(t, dir, files{"k.go": strings.ReplaceAll(tunedSource, "s += v", "s += v * v")})
	if mentions(generate(t, cfg), "kerngenCPU") || !strings.Contains(log.String(), "the kernel has changed") {
		t.Errorf("an edited kernel kept its tuning: %s", &log)
	}
	testmodule.Write(t, dir, files{"kerngen.tune.json": `{"version": 3}`})
	refuse(t, "upgrade kerngen", cfg)
}

func TestVersion1TuningStillApplies(t *testing.T) {
	stored, err := os.ReadFile("../internal/tuning/tunefile/testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	var log strings.Builder
	dir := testmodule.New(t, files{"k.go": tunedSource, "kerngen.tune.json": string(stored)})
	out := generate(t, gen.Config{Dir: dir, Log: &log})
	if !mentions(out, "avx2-pf2048") || !mentions(out, "< 366") || log.Len() > 0 {
		t.Errorf("the ranges of an instantiation are missing: %s", &log)
	}
}

// thresholdTest tells a split by its allocations. The default threshold is far above this sum.
const thresholdTest = `package p

import (
	"runtime"
	"testing"
)

func TestSplitsAlike(t *testing.T) {
	x := make([]float32, 50_000)
	for i := range x {
		x[i] = 1 / float32(1+i%97)
	}
	var want float32
	if testing.AllocsPerRun(1, func() { want = SumParallel(x) }) == 0 {
		t.Error("the sum was not split")
	}
	for _, threads := range []int{2, 7} {
		if runtime.GOMAXPROCS(threads); SumParallel(x) != want {
			t.Errorf("%d threads give other bits than one", threads)
		}
	}
}
`

func TestTuningGivesThreshold(t *testing.T) {
	const entry = `{"kernel": "Sum[float32]", "cpu": %q, "hash": %q, ` +
		`"ranges": [{"from": 0, "variant": "go"}], "thresholdNanos": %d}`
	tuning := fmt.Sprintf(`{"version": 2, "entries": [`+entry+","+entry+"]}",
		"here", sumHash, 3000, "there", sumHash, time.Hour)
	dir := testmodule.New(t, files{"k.go": tunedSource, "k_test.go": thresholdTest, "kerngen.tune.json": tuning})
	cfg := gen.Config{Dir: dir, Options: gen.Options{ISAs: []gen.ISA{"go"}, Parallel: true}}
	generateForHere(t, cfg)
	testmodule.Go(t, dir, "test", "-run", "SplitsAlike")
	if cfg.Options.Threshold = time.Second; mentions(generate(t, cfg), "kerngen_Sum_threshold") {
		t.Error("tuning overrode the option threshold=")
	}
}

const scalarSource = `package p

//kerngen:kernel
func dp(a []int32, n, m int) { for i := 1; i < n; i++ { for j := 1; j < m; j++ {
	a[i*m+j] += min(a[i*m+j-1], a[(i-1)*m+j])
} } }
`

const scalarTest = `package p

import (
	"slices"
	"testing"
)

func TestEveryIterationRuns(t *testing.T) {
	const n = 300
	got, want := slices.Repeat([]int32{1}, n*n), slices.Repeat([]int32{1}, n*n)
	Dp(got, n, n)
	if dp(want, n, n); !slices.Equal(got, want) {
		t.Error("the results differ")
	}
}
`

// Scalar code is the same for AVX2 and AVX-512, so the second is listed only if a tuning names it.
func TestTuningNamesAVariantWithoutCodeOfItsOwn(t *testing.T) {
	const tuning = `{"version": 2, "entries": [{"kernel": "Dp", "cpu": "here", "hash": "990de097c9bd274e",
		"ranges": [{"from": 0, "variant": "avx2"}, {"from": 100, "variant": "avx512"}]}]}`
	dir := testmodule.New(t, files{"k.go": scalarSource, "k_test.go": scalarTest, "kerngen.tune.json": tuning})
	generateForHere(t, gen.Config{Dir: dir})
	testmodule.Go(t, dir, "test", "-run", "EveryIteration")
}

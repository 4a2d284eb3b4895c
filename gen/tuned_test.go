package gen_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/kerngen/kerngen/gen"
	"github.com/kerngen/kerngen/internal/testmodule"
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
	for n, want := range map[int]string{3: "source", 99: "source", 100: "go-c2", 999: "go-c2", 1000: "go-c8", 5000: "go-c8"} {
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

func TestTuningGivesSizeRanges(t *testing.T) {
	const entry = `{"kernel": "Sum[float32]", "cpu": %q, "hash": %q, "ranges": [%s]}`
	tuning := fmt.Sprintf(`{"version": 1, "entries": [`+entry+","+entry+"]}",
		"here", sumHash, `{"from": 0, "variant": "source"}, {"from": 100, "variant": "go-c2"}, {"from": 1000, "variant": "go-c8"}`,
		"there", sumHash, `{"from": 0, "variant": "go-c3"}`)
	dir := testmodule.New(t, files{"k.go": tunedSource, "k_test.go": tunedTest, "kerngen.tune.json": tuning})
	var log strings.Builder
	cfg := gen.Config{Dir: dir, Log: &log, Options: gen.Options{ISAs: []gen.ISA{"go"}}}
	out := generate(t, cfg)
	testmodule.Write(t, dir, files{"kerngen_tuned.go": regexp.MustCompile(`= kerngenModel\(\)`).ReplaceAllString(out["kerngen_tuned.go"], `= "here"`)})
	testmodule.Go(t, dir, "test", "-run", "Ranges")

	testmodule.Write(t, dir, files{"k.go": strings.ReplaceAll(tunedSource, "s += v", "// Add.\n\t\ts+=v")})
	if !mentions(generate(t, cfg), "go-c8") || log.Len() > 0 {
		t.Errorf("a comment made the tuning stale: %s", &log)
	}
	testmodule.Write(t, dir, files{"k.go": strings.ReplaceAll(tunedSource, "s += v", "s += v * v")})
	if mentions(generate(t, cfg), "kerngenCPU") || !strings.Contains(log.String(), "the kernel has changed") {
		t.Errorf("an edited kernel kept its tuning: %s", &log)
	}
	testmodule.Write(t, dir, files{"kerngen.tune.json": `{"version": 2}`})
	refuse(t, "upgrade kerngen", cfg)
}

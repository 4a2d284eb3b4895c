package cinline

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kerngen/kerngen/internal/outdir"
	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

const (
	testdata = "../../testdata/inline"
	corpus   = "../../bench/loops/c"
)

var (
	fuzzCount = flag.Int("expressions", 50, "how many random functions to compare with the C compiler")
	fuzzSeed  = flag.Uint64("seed", 1, "the seed of those functions")
)

func needCompiler(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip("needs a C compiler")
	}
}

func mustWrite(t *testing.T, opts Options) *Result {
	t.Helper()
	result, err := Translate(opts)
	if err != nil {
		t.Fatal(err)
	}
	if err := outdir.Overwrite(result.Dir, result.Files, IsOwn); err != nil {
		t.Fatal(err)
	}
	return result
}

// kernels joins the test kernels into one source, which takes one cgo build.
// The corpus calls every function kernel and two structs box, so those get the
// name of their file.
func kernels(t *testing.T) string {
	var paths []string
	for _, dir := range []string{corpus, filepath.Join(testdata, "styles")} {
		found, err := filepath.Glob(filepath.Join(dir, "*.c"))
		if err != nil || len(found) == 0 {
			t.Fatalf("no kernels in %s: %v", dir, err)
		}
		paths = append(paths, found...)
	}
	var all strings.Builder
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.TrimSuffix(filepath.Base(path), ".c")
		all.WriteString(regexp.MustCompile(`\b(kernel|box)\b`).ReplaceAllString(string(text), name+"_$1"))
	}
	return all.String()
}

// withCallbacks has what only a Go package can: flags, headers and callbacks.
var withCallbacks = testmodule.Files{
	"include/scale.h": "\ufeff#pragma once\r\nstatic inline int scaled(int x) { return x % 100 * SCALE; }\r\n",
	"callbacks.go": `package m

// #cgo CFLAGS: -I${SRCDIR}/include -DSCALE=3
// #include <scale.h>
// #include "include/scale.h"
// extern int twice(int), unlinked(void);
// extern void store(double *, long long);
// static inline int sum_twice(const int *x, int n) {
//	int s = 0;
//	while (n--) s += twice(scaled(*x++));
//	return s;
// }
// static inline void fill(double *x, long n) { for (long i = 0; i < n; i++) store(x + i, i); }
import "C"

//export twice
func twice(x C.int) C.int { return 2 * x }

//export store
func store(p *float64, i int64) { *p += float64(i) }

func SumTwice() int { return int(C.sum_twice(nil, 0)) }
`,
}

// TestAgreesWithC runs the tests and benchmarks that come with a translation.
func TestAgreesWithC(t *testing.T) {
	needCompiler(t)
	t.Parallel()
	dir := testmodule.New(t, withCallbacks)
	random := randomFunctions(*fuzzSeed, *fuzzCount)
	testmodule.Write(t, dir, testmodule.Files{"c/kernels.c": kernels(t), "c/fuzz.c": random})
	testmodule.Write(t, dir, programFiles(t))
	tests := 0
	for _, opts := range []Options{
		{Input: dir},
		programOptions(dir),
		{Input: filepath.Join(dir, "c", "kernels.c"), Output: filepath.Join(dir, "kernels.go")},
		{Input: filepath.Join(dir, "c", "fuzz.c"), Output: filepath.Join(dir, "fuzz", "fuzz.go")},
	} {
		for name, text := range mustWrite(t, opts).Files {
			if name == "fuzz_cgo_test.go" && strings.Contains(string(text), "cref.Compare(") {
				t.Error("a random function is compared with a tolerance")
			}
			tests += strings.Count(string(text), "\nfunc Test")
		}
	}

	// Vet runs apart, since the random code is full of x|x and the like.
	cmd := exec.Command("go", "test", "-tags", "kerngen_cgo", "-count=1", "-vet=off", "-v",
		"-bench", "Sum", "-benchtime", "1x", ".", "./fuzz")
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if passed := strings.Count(string(out), "--- PASS: Test"); err != nil || passed != tests {
		passing := regexp.MustCompile(`(?m)^(=== RUN|--- PASS|.*compared \d+ of).*\n`)
		t.Fatalf("%d of %d functions agree: %v\n%s", passed, tests, err, passing.ReplaceAll(out, nil))
	}
	t.Logf("%d functions agree", tests)
	testmodule.Go(t, dir, "vet", "-tags", "kerngen_cgo", ".", "./kernels_cref")
	for _, side := range []string{"go", "cgo"} {
		if name := fmt.Sprintf("BenchmarkSumKernelAgainstC/%s", side); !strings.Contains(string(out), name) {
			t.Errorf("%s did not run", name)
		}
	}
}

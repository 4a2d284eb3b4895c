package gen_test

import (
	"strings"
	"testing"

	"github.com/kerngen/kerngen/gen"
	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

func TestParallelKernels(t *testing.T) {
	dir := testmodule.New(t, testmodule.Read(t, "../testdata/parallel"))
	generate(t, gen.Config{Dir: dir, Options: gen.Options{Parallel: true, Chains: 2}})
	testmodule.Go(t, dir, "test", ".")
}

func TestParallelRefusals(t *testing.T) {
	for body, want := range map[string]string{
		"s += x[i]; x[i] = s":                  "uses this running value",
		"x[i+20] = x[i]":                       "uses an element that another stores",
		"x[at[i]] = 1":                         "its index is not a fixed multiple",
		"if x[i] > 0 { s = x[i] }":             "the last iteration to set this wins",
		"s += x[int(math.Exp(float64(x[i])))]": "depends on how this is rounded",
	} {
		src := "package p\nimport \"math\"\nvar _ = math.Pi\n//kerngen:kernel parallel\n" +
			"func f(x []float32, at []int32) (s float32) {\nfor i := range at {" + body + "}\nreturn s\n}"
		refuse(t, want, gen.Config{Dir: testmodule.New(t, files{"k.go": src})})
	}
}

// explain returns the remarks on a package of one file.
func explain(t *testing.T, src string) string {
	t.Helper()
	var out strings.Builder
	if err := gen.Explain(&out, gen.Config{Dir: testmodule.New(t, files{"k.go": src})}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestLookaheadFollowsAConsumedSlice(t *testing.T) {
	src := "package p\n//kerngen:kernel parallel\nfunc f(x []int32, n, m int) {\nfor i := range n {\nw := x[i*m:]\n" +
		"for range m { w[0] = 1; w = w[1:] }\nif x[i*m] == 1 { break }\n}\n}"
	if remarks := explain(t, src); !strings.Contains(remarks, "an element that it may just have stored") {
		t.Errorf("the outer loop is split:\n%s", remarks)
	}
}

func TestCopyFollowsAConsumedSlice(t *testing.T) {
	src := "package p\n//kerngen:kernel\nfunc f(x []int32, n, m, by int) {\nfor i := range n {\nrow := x[i*m:][:m]\n" +
		"rest := row\nfor range by { rest = rest[1:] }\ncopy(rest, row)\n}\n}"
	if remarks := explain(t, src); !strings.Contains(remarks, "this copies within one slice") {
		t.Errorf("a copy between two parts of a row has lost its direction:\n%s", remarks)
	}
}

func TestThreadsOnlyOnRequest(t *testing.T) {
	dir := testmodule.New(t, files{"k.go": kernelFile("twice")})
	if !mentions(generate(t, gen.Config{Dir: dir, Options: gen.Options{Parallel: true}}), "kerngenTeam") ||
		mentions(generate(t, gen.Config{Dir: dir}), "kerngenTeam") {
		t.Error("the threading support should come and go with the option")
	}
	testmodule.Write(t, dir, files{"own.go": "package p\nfunc TwiceParallel() {}"})
	refuse(t, "TwiceParallel clashes", gen.Config{Dir: dir, Options: gen.Options{Parallel: true}})
}

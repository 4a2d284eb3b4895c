package gen_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/kerngen/kerngen/gen"
	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

func TestRefusals(t *testing.T) {
	cfg := userModule(t, "refusals")
	err := gen.Generate(cfg)
	if err == nil {
		t.Fatal("nothing was refused")
	}
	expectAll(t, cfg.Dir, "refusals.go", "refused", err.Error())
}

func TestNotesOnKernelsThatStayPlain(t *testing.T) {
	var log strings.Builder
	cfg := userModule(t, "plain")
	cfg.Log = &log
	generate(t, cfg)
	expectAll(t, cfg.Dir, "plain.go", "plain", log.String())
	testmodule.Go(t, cfg.Dir, "test", ".")
}

// expectAll checks that some messages have a line for the comment "// VERDICT at COLUMN: PATTERN" of each kernel.
func expectAll(t *testing.T, dir, file, verdict, messages string) {
	t.Helper()
	source := testmodule.Read(t, dir)[file]
	want := regexp.MustCompile(`// ` + verdict + ` at (\d+): (.*)`)
	expected := 0
	for i, line := range strings.Split(source, "\n") {
		if m := want.FindStringSubmatch(line); m != nil {
			expected++
			pattern := fmt.Sprintf(`(?m)^%s:%d:%s: .*%s`, file, i+1, m[1], m[2])
			if !regexp.MustCompile(pattern).MatchString(messages) {
				t.Errorf("nothing matches %s in\n%s", pattern, messages)
			}
		}
	}
	if kernels := strings.Count(source, "//kerngen:kernel"); expected != kernels {
		t.Errorf("%d kernels have %d expectations", kernels, expected)
	}
}

// helperChain returns helpers f0 to fN, each of which calls the next as body says.
func helperChain(n int, body string) string {
	src := fmt.Sprintf("func f%d(v int32) int32 { return v*v + 1 }\n", n)
	for i := range n {
		own := strings.ReplaceAll(body, "next", fmt.Sprint("f", i+1))
		src += fmt.Sprintf("func f%d(v int32) int32 { return %s }\n", i, own)
	}
	return src
}

// Each of these would take minutes, or all memory, without its limit.
func TestLimits(t *testing.T) {
	const call = "for i := range x { x[i] = f0(x[i]) }"
	for _, test := range []struct{ decls, body, want string }{
		{helperChain(30, "next(next(v))"), call,
			"k.go:4:1: cannot vectorise big: the loop has over 40000 operations with its helpers inlined; split it"},
		{helperChain(30, "next(v) | next(v)"), call, "the loop has over 40000 operations"},
		{helperChain(1000, "next(v)"), call, "helpers are nested over 32 deep"},
		{"func deep(x []int32) {" + strings.Repeat("for i := range x { x[i]++; ", 200) + strings.Repeat("}", 201),
			"for range x { deep(x) }", "loops are nested over 8 deep"},
		{"var table [1 << 20]int32", "for i := range x { t := table; x[i] = t[i] }",
			"an array of 1048576 elements is used as a value"},
	} {
		src := "package p\n//kerngen:kernel\nfunc big(x []int32) {\n" + test.body + "\n}\n" + test.decls
		refuse(t, test.want, gen.Config{Dir: testmodule.New(t, files{"k.go": src})})
	}
}

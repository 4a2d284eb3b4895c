package gen_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/kerngen/kerngen/gen"
	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

func TestDependences(t *testing.T) {
	t.Parallel()
	cfg := userModule(t, "dependences")
	var remarks strings.Builder
	if err := gen.Explain(&remarks, cfg); err != nil {
		t.Fatal(err)
	}
	expectation := regexp.MustCompile(`// becomes: (.*)\n//\n//kerngen:kernel.*\nfunc (\w+)`)
	for name, source := range testmodule.Read(t, cfg.Dir) {
		expected := expectation.FindAllStringSubmatch(source, -1)
		if kernels := strings.Count(source, "//kerngen:kernel"); len(expected) != kernels {
			t.Errorf("%s: %d kernels have %d expectations", name, kernels, len(expected))
		}
		for _, m := range expected {
			first := regexp.MustCompile(` ` + m[2] + ` becomes \w+\n(.*\n.*)`).FindStringSubmatch(remarks.String())[1]
			if !regexp.MustCompile(m[1]).MatchString(first) {
				t.Errorf("%s: want %q, got %q", m[2], m[1], first)
			}
		}
	}
	generate(t, cfg)
	testmodule.Go(t, cfg.Dir, "test", ".")
	checkShareOfWork(t, cfg.Dir)
}

package gen_test

import (
	"regexp"
	"testing"

	"github.com/kerngen/kerngen/gen"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

// This reads the assembly, which CI also runs under an emulator.
func TestNEONAssembly(t *testing.T) {
	dir := testmodule.New(t, files{"k.go": testmodule.Read(t, "../testdata/neon")["kernels.go"]})
	text := generate(t, gen.Config{Dir: dir, Options: gen.Options{ISAs: []gen.ISA{plan.NEON}}})["k_kerngen_arm64.s"]
	if reserved := regexp.MustCompile(`.*\b[Rxw](18|2[6-9]|30)\b.*`).FindString(text); reserved != "" {
		t.Errorf("a reserved register is used: %s", reserved)
	}
	wanted := []string{`VLD3 `, `VLD4 `, `VST4 `, `FLDPQ `, `FSTPQ `, `// sdot `, `// fmin `, `// umlal2 `,
		`FMOVQ F\d+, \d{4}\(RSP\)`}
	for _, want := range wanted {
		if !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("no instruction matches %#q", want)
		}
	}
}

package gen_test

import (
	"testing"

	"github.com/kerngen/kerngen/gen"
	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

// CI runs the same golden test under the emulators.
func TestReproducibleGivesGoldenBits(t *testing.T) {
	dir := testmodule.New(t, testmodule.Read(t, "../testdata/reproducible"))
	generate(t, gen.Config{Dir: dir})
	testmodule.Go(t, dir, "test", "-run", "Golden")
}

func TestReproducibleKeepsTheMeaningOfHelpers(t *testing.T) {
	refuse(t, "older.go:6:6: reproducible copies firstCaptured", gen.Config{Dir: testmodule.New(t, files{
		"older.go": testmodule.Read(t, "../testdata/regressions")["helpers_go121.go"],
		"k.go": "package regressions\n//kerngen:kernel reproducible\n" +
			"func k(x []int32) int { for i := range x { x[i]++ }; return firstCaptured(x) }",
	})})
	for _, keep := range []string{"p = &v", "p = v.self()", "s = v[:]"} {
		refuse(t, "reproducible copies keep", gen.Config{Dir: testmodule.New(t, files{
			"older.go": "//go:build go1.21\n\npackage p\ntype pair [2]int\nvar p *pair\nvar s []int\n" +
				"func (v *pair) self() *pair { return v }\n" +
				"func keep(x []pair) { for _, v := range x { " + keep + " } }",
			"k.go": "package p\n//kerngen:kernel reproducible\n" +
				"func k(x []pair) { for i := range x { x[i][0]++ }; keep(x) }",
		})})
	}
}

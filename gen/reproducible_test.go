package gen_test

import (
	"testing"

	"github.com/kerngen/kerngen/gen"
	"github.com/kerngen/kerngen/internal/testmodule"
)

// CI runs the same golden test under the emulators.
func TestReproducibleGivesGoldenBits(t *testing.T) {
	dir := testmodule.New(t, testmodule.Read(t, "../testdata/reproducible"))
	generate(t, gen.Config{Dir: dir})
	testmodule.Go(t, dir, "test", "-run", "Golden")
}

func TestReproducibleKeepsTheMeaningOfHelpers(t *testing.T) {
	refuse(t, "older.go:6:6: reproducible copies firstCaptured", gen.Config{Dir: testmodule.New(t, files{
		"older.go": testmodule.Read(t, "../testdata/fields")["older.go"],
		"k.go":     "package fields\n//kerngen:kernel reproducible\nfunc k(x []int32) int { for i := range x { x[i]++ }; return firstCaptured(x) }",
	})})
}

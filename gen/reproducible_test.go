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

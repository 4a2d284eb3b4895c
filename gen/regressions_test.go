package gen_test

import (
	"path/filepath"
	"testing"

	"github.com/kerngen/kerngen/gen"
	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

// One module holds both packages, so that one go command builds and runs them side by side.
func TestRegressionsAndApplications(t *testing.T) {
	dir := testmodule.New(t, nil)
	for _, name := range []string{"regressions", "applications"} {
		testmodule.Write(t, filepath.Join(dir, name), testmodule.Read(t, filepath.Join("..", "testdata", name)))
	}
	generate(t, gen.Config{Dir: dir}, "./...")
	testmodule.Go(t, dir, "test", "./...")
}

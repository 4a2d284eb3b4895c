package gen_test

import (
	"flag"
	"testing"

	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

var loops = flag.String("loops", "regressions", "the folder of testdata that TestLoops takes")

func TestLoops(t *testing.T) {
	t.Parallel()
	cfg := userModule(t, *loops)
	generate(t, cfg)
	testmodule.Go(t, cfg.Dir, "test", ".")
}

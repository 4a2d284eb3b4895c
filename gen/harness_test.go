package gen_test

import (
	"testing"

	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

func TestGeneratedTestsCatchMutants(t *testing.T) {
	t.Parallel()
	cfg := userModule(t, "mutants")
	generate(t, cfg)
	testmodule.Go(t, cfg.Dir, "test", ".")
}

func TestGeneratedTestsPassDelicateKernels(t *testing.T) {
	t.Parallel()
	cfg := userModule(t, "delicate")
	generate(t, cfg)
	testmodule.Go(t, cfg.Dir, "vet", ".")
	testmodule.Go(t, cfg.Dir, "test", ".")
}

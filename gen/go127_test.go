//go:build go1.27

package gen_test

import (
	"testing"

	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

func TestGo127Syntax(t *testing.T) {
	cfg := userModule(t, "go127")
	testmodule.Go(t, cfg.Dir, "mod", "edit", "-go=1.27.0")
	generate(t, cfg)
	testmodule.Go(t, cfg.Dir, "test", "-vet=all", ".")
}

package gen_test

import (
	"testing"

	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

func TestLoopsFromManyFields(t *testing.T) {
	cfg := userModule(t, "fields")
	generate(t, cfg)
	testmodule.Go(t, cfg.Dir, "test", ".")
}

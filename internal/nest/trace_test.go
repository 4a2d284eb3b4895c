package nest

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest/values"
	"github.com/kerngen/kerngen/internal/opt"
)

func TestPassOrderNamesPasses(t *testing.T) {
	pipelines, err := os.ReadFile("passes.go")
	if err != nil {
		t.Fatal(err)
	}
	_, code, _ := strings.Cut(strings.ToLower(string(pipelines)), "\n}\n") // what follows the table
	runs := func(pass string) bool { return strings.Contains(code, strings.ToLower(pass)) }
	for _, rule := range passOrder {
		if !runs(rule.first) || !runs(rule.then) {
			t.Errorf("no pipeline has both %s and %s", rule.first, rule.then)
		}
	}
}

func TestPassesOutOfOrderAreCaught(t *testing.T) {
	b := opt.NewBuilder()
	i := b.Open(ir.OpLoop, b.Input(ir.Scalar(ir.I64)), b.Int(0)).Counter()
	f, c := b.Return(b.Close(b.OpImm(ir.OpAdd, i, 1))...), &compiler{}
	made := c.run(f, values.SimplifyCarried, values.Narrow)
	if steps := c.steps[made]; steps[0].Pass != "simplifyCarried" || steps[1].Pass != "narrow" {
		t.Errorf("got the steps %v", steps)
	}
	defer func() {
		if got := fmt.Sprint(recover()); !strings.HasPrefix(got, "narrowComplex must run before contract") {
			t.Errorf("recovered %s", got)
		}
	}()
	c.run(f, values.Contract, values.NarrowComplex)
}

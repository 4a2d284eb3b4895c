package gen_test

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kerngen/kerngen/internal/pipeline"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/source"
	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

// spellingMargin is how many times the cycles of its family's best a spelling may take.
const spellingMargin = 1.25

var spellingTargets = []plan.ISA{plan.AVX2, plan.AVX512, plan.NEON}

// TestSpellings holds the kernels of each file in testdata/spellings to the same
// results, and to about the same modelled cycles. Nothing is timed.
func TestSpellings(t *testing.T) {
	t.Parallel()
	dir := userModule(t, "spellings").Dir
	pkgs, err := source.Load(source.Config{Dir: dir, Options: plan.Options{ISAs: spellingTargets}})
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := pipeline.Compile(pkgs[0], func(*pipeline.Kernel) {})
	if err != nil {
		t.Error(err) // the other kernels have been compiled
	}
	families := map[string][]*pipeline.Kernel{}
	for _, k := range compiled.Kernels {
		file := filepath.Base(k.Marked.File.Path)
		families[file] = append(families[file], k)
	}
	var table strings.Builder
	for file, family := range families {
		t.Run(file, func(t *testing.T) { compareCycles(t, family) })
		for _, k := range family {
			fmt.Fprintf(&table, "\t{%q, %q, %[2]s},\n", file, k.Marked.Decl.Name.Name)
		}
	}
	testmodule.Write(t, dir, files{"table_test.go": "package spellings\n\nfunc init() {\n" +
		"spellings = []spelling{\n" + table.String() + "}\n}\n"})
	testmodule.Go(t, dir, "test", "-vet=off", ".")
}

// compareCycles excuses a kernel whose comment has a line such as "Slower on avx2, neon: the reason".
func compareCycles(t *testing.T, family []*pipeline.Kernel) {
	for _, isa := range spellingTargets {
		var cycles []float64
		for _, k := range family {
			cycles = append(cycles, modelledCycles(k, isa))
		}
		for i, k := range family {
			name, ratio := k.Marked.Decl.Name.Name, cycles[i]/slices.Min(cycles)
			excuse, _, _ := strings.Cut(k.Marked.Decl.Doc.Text(), ":")
			excused := strings.HasPrefix(excuse, "Slower on ") && strings.Contains(excuse, string(isa))
			switch near := ratio <= spellingMargin; {
			case !near && !excused:
				t.Errorf("%s takes %.2f times the best on %s", name, ratio, isa)
			case near && excused:
				t.Errorf("%s is no longer slower on %s; change its comment", name, isa)
			default:
				t.Logf("%s: %.0f cycles on %s", name, cycles[i], isa)
			}
		}
	}
}

// modelledCycles prices the routine for a kernel's first loop. Without one, it is infinite.
func modelledCycles(k *pipeline.Kernel, isa plan.ISA) float64 {
	if len(k.Outcomes) > 0 && k.Outcomes[0].Fast != nil {
		for p, r := range k.Outcomes[0].Fast.Routines {
			if p.ISA == isa && r != nil {
				return r.Machine.Cycles
			}
		}
	}
	return math.Inf(1)
}

package check

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/front"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest"
	"github.com/kerngen/kerngen/internal/opt"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/source"
)

var trials = flag.Int("trials", 3, "on how many inputs each kernel of the repository is checked")

func load(t *testing.T, patterns ...string) []*source.Package {
	pkgs, err := source.Load(source.Config{Dir: "../../.."}, patterns...)
	if err != nil {
		t.Fatal(err)
	}
	return pkgs
}

func TestKernelsOfTheRepository(t *testing.T) {
	for _, pkg := range load(t, "./testdata/regressions", "./testdata/applications", "./testdata/codegen",
		"./testdata/promise", "./testdata/parallel", "./testdata/gpu", "./templates/suite") {
		t.Run(pkg.Name, func(t *testing.T) {
			t.Parallel()
			var totals Totals
			for _, kernel := range pkg.Kernels {
				own, fault := Config{Seed: 1, Trials: *trials}.Kernel(pkg, kernel)
				if totals.Add(own); fault != nil {
					t.Error(fault)
				}
			}
			if totals.Unreached > totals.Nests/5 || totals.Overlapped == 0 || totals.Excused > totals.Trials/5 {
				t.Errorf("too little was checked: %v", totals)
			}
		})
	}
}

// traced returns the first nest of a kernel of testdata/promise.
func traced(t *testing.T, name string) nest.Traced {
	pkg := load(t, "./testdata/promise")[0]
	isNamed := func(k *source.Kernel) bool { return k.Decl.Name.Name == name }
	kernel := pkg.Kernels[slices.IndexFunc(pkg.Kernels, isNamed)]
	translator := front.New(pkg, kernel, generated.NewImports())
	site := translator.Translate(translator.Loops[0], nil, kernel.Options)
	return nest.Trace(site, kernel.Options, func(*form.Nest) float64 { return 0 })[0]
}

func TestTheFirstWrongStageIsNamed(t *testing.T) {
	addTwo := func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v.Op == ir.OpAdd && v.Kind() == ir.I32 {
			return r.OpImm(ir.OpAdd, r.Copy(v), 1)
		}
		return nil
	}
	dropChecks := func(_ *opt.Rewriter, v *ir.Value) *ir.Value {
		if v.Op == ir.OpStop && v.Imm != ir.ForGood {
			return opt.Dropped
		}
		return nil
	}
	writeBack := func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		if v.Op != ir.OpStore {
			return nil
		}
		args := r.OfAll(v.Args)
		old := r.Make(ir.Value{Op: ir.OpLoad, Type: args[3].Type, Args: []*ir.Value{args[0], args[1], r.True()}})
		r.Effect(ir.OpStore, args[0], args[1], r.True(), r.Op(ir.OpSelect, args[2], args[3], old))
		return opt.Dropped
	}
	for want, spoil := range map[string]func(*nest.Traced){
		"after promote: after": func(n *nest.Traced) {
			first := slices.IndexFunc(n.Steps, func(s nest.Step) bool { return s.Pass == "promote" })
			for i := first; i < len(n.Steps); i++ {
				n.Steps[i].Func = opt.Rewrite(n.Steps[i].Func, addTwo)
			}
		},
		"another goroutine's": func(n *nest.Traced) { n.Nest.Body = opt.Rewrite(n.Nest.Body, writeBack) },
		"after the guard":     func(n *nest.Traced) { n.Nest.Driver = opt.Rewrite(n.Nest.Driver, dropChecks) },
	} {
		n, r := traced(t, "bumpOwn"), rand.New(rand.NewPCG(1, 1))
		spoil(&n)
		if _, fault := inLanes(n, plan.Options{}, false, r).search(r, 200); !strings.Contains(fmt.Sprint(fault), want) {
			t.Errorf("got %v, want %q", fault, want)
		}
	}
}

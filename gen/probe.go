package gen

import (
	"encoding/json"
	"fmt"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/emit/testemit"
	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/source"
	"github.com/kerngen/kerngen/internal/tuning"
	"github.com/kerngen/kerngen/internal/tuning/timing"
	"github.com/kerngen/kerngen/internal/tuning/tuner"
	"github.com/kerngen/kerngen/templates"
)

// tunerDir is where the tuner's packages seem to lie, within the user's.
const tunerDir = "kerngentuner"

// probe is a package's output with candidates for some kernels, and the tuner to time them.
type probe struct {
	output  map[string][]byte // what stands in for the generated files
	tuner   map[string][]byte // further files
	usesCgo bool
}

// compileProbe compiles every kernel, since hand-written code may call any, but gives candidates only to those chosen.
func compileProbe(pkg *source.Package, chosen []*source.Kernel, tune func(*kernel), withGPU bool) (*probe, error) {
	var probed []*kernel
	served := map[*kernel][]plan.Plan{}
	files, err := compileKernels(pkg, func(k *kernel) {
		if slices.Contains(chosen, k.source) {
			tune(k)
			probed, served[k] = append(probed, k), slices.Clone(k.Variants)
			k.addCandidates()
		}
	})
	if err != nil {
		return nil, err
	}
	var rows []testemit.Probed
	var specs []tuner.Spec
	p := &probe{tuner: map[string][]byte{}}
	for _, k := range slices.DeleteFunc(probed, func(k *kernel) bool { return len(k.Loops) == 0 }) {
		k.dropRepeats(served[k])
		if k.Tunings == nil {
			k.Tunings = map[string]unit.Tuning{}
		}
		for i, row := range k.testRows() {
			spec := k.spec(typeNames(k.source)[i], row.Liberties.Float32)
			rows = append(rows, testemit.Probed{Row: row, Parallel: k.Options.Parallel, GPU: k.Options.GPU && withGPU})
			specs, p.usesCgo = append(specs, spec), p.usesCgo || spec.Foreign != nil
			k.Probed = slices.AppendSeq(k.Probed, maps.Keys(spec.Loops))
		}
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s: nothing to time, as the options keep every chosen loop scalar", pkg.Path)
	}
	if p.output, err = emitPackage(pkg, files); err != nil {
		return nil, err
	}
	return p, p.addTuner(pkg, rows, specs)
}

func (p *probe) addTuner(pkg *source.Package, rows []testemit.Probed, specs []tuner.Spec) error {
	root := path.Join(pkg.Path, tunerDir)
	relocate := strings.NewReplacer(tuning.Path, root).Replace
	encoded, err := json.Marshal(specs)
	if err != nil {
		return err
	}
	if p.tuner["kerngen_main_test.go"], err = testemit.Probe(pkg.Name, root+"/tuner", string(encoded), rows); err != nil {
		return err
	}
	p.tuner["kerngen_probe_test.go"] = []byte(relocate(string(templates.Probe(pkg.Name, pkg.DeclaredNames()...))))
	p.tuner["kerngen_picked.go"] = []byte("package " + pkg.Name + "\n\nvar kerngenPickedAt int64\nvar kerngenDidSplit bool\n")
	return fs.WalkDir(tuning.Tuner, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := tuning.Tuner.ReadFile(name)
		// The constraint lifts the language version above that of an older go.mod.
		rest, constrained := strings.CutPrefix(relocate(string(text)), "//go:build")
		if constrained {
			rest = " &&" + rest
		} else {
			rest = "\n\n" + rest
		}
		p.tuner[path.Join(tunerDir, name)] = []byte("//go:build go1.23" + rest)
		return err
	})
}

// spec describes one instantiation to the tuner.
func (k *kernel) spec(typeName string, single bool) tuner.Spec {
	spec := tuner.Spec{Name: instanceName(k.source, typeName), Hash: hashOf(k.pkg, k.source), Float32: single,
		FixedThreshold: k.Options.Threshold != 0, Loops: map[int]timing.Work{}}
	for _, p := range k.Variants[:k.Defaults] {
		if p.ISA.IsC() {
			spec.Foreign = append(spec.Foreign, p.String())
		}
	}
	own := slices.DeleteFunc(slices.Clone(k.outcomes), func(o *outcome) bool { return o.typeName != typeName || o.site == nil })
	counted := func(pos token.Pos) bool {
		return slices.ContainsFunc(own, func(o *outcome) bool { return o.site.Func.Root().Pos == pos })
	}
	for _, o := range own {
		root := o.site.Func.Root()
		unrolled := slices.ContainsFunc(own, func(outer *outcome) bool {
			return outer.loop.Holds(o.loop) && !slices.ContainsFunc(outer.site.Func.Body.Loops(), func(l *ir.Value) bool { return l.Pos == root.Pos })
		})
		if !unrolled {
			spec.Loops[o.loop.Number] = workOf(root, counted)
		}
	}
	return spec
}

// workOf returns the work of one iteration, without the inner loops that are
// counted at run time. Others come from helpers, and count once if their length varies.
func workOf(loop *ir.Value, counted func(token.Pos) bool) timing.Work {
	own := analysis.IntensityOf(loop)
	work := timing.Work{Flops: float64(own.Flops), Bytes: float64(own.Bytes), Iterations: 1}
	for _, inner := range loop.Body.Each(ir.OpLoop) {
		if !counted(inner.Pos) {
			trips, fixed := inner.Limit().Const()
			if !fixed || trips > ir.MaxTrips {
				trips = 1
			}
			work = work.Plus(workOf(inner, counted), trips)
		}
	}
	return work
}

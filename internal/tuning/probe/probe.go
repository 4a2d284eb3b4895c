// Package probe builds and runs the program that times a package's kernels.
//
// A probe is the package's test binary, compiled through an overlay: its generated
// files hold every candidate plan, and package tuner is its main program. The
// user's own files are never changed.
package probe

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/emit/testemit"
	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/pipeline"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/source"
	"github.com/kerngen/kerngen/internal/tuning"
	"github.com/kerngen/kerngen/internal/tuning/tuner"
	"github.com/kerngen/kerngen/templates"
)

// tunerDir is where the tuner's packages seem to lie, within the user's.
const tunerDir = "kerngentuner"

// hooks are the variables through which a probe's dispatchers tell the tuner what they did.
const hooks = "\n\nvar kerngenPickedAt int64\nvar kerngenDidSplit bool\n"

// Config says what a probe times.
type Config struct {
	Package *source.Package
	Kernels []*source.Kernel       // those that get candidates
	Tune    func(*pipeline.Kernel) // applies the stored tuning
	Source  source.Config
	Log     io.Writer // receives progress; may be nil
}

// probe is a package's output with candidates for some kernels, and the tuner to time them.
type probe struct {
	output  map[string][]byte // what stands in for the generated files
	tuner   map[string][]byte // further files
	usesCgo bool
}

// compile compiles every kernel, since hand-written code may call any, but gives candidates only to those chosen.
func (c Config) compile(withGPU bool) (*probe, error) {
	var probed []*pipeline.Kernel
	served := map[*pipeline.Kernel][]plan.Plan{}
	compiled, err := pipeline.Compile(c.Package, func(k *pipeline.Kernel) {
		if slices.Contains(c.Kernels, k.Marked) {
			c.Tune(k)
			probed, served[k] = append(probed, k), slices.Clone(k.Variants)
			addCandidates(k)
		}
	})
	if err != nil {
		return nil, err
	}
	var rows []testemit.Probed
	var specs []tuner.Spec
	p := &probe{tuner: map[string][]byte{}}
	for _, k := range slices.DeleteFunc(probed, func(k *pipeline.Kernel) bool { return len(k.Loops) == 0 }) {
		dropRepeats(k, served[k])
		if k.Tunings == nil {
			k.Tunings = map[string]unit.Tuning{}
		}
		for i, row := range k.TestRows() {
			spec := specOf(k, k.Marked.TypeNames()[i], row.Liberties.Float32)
			rows = append(rows, testemit.Probed{Row: row, Parallel: k.Options.Parallel, GPU: k.Options.GPU && withGPU})
			specs, p.usesCgo = append(specs, spec), p.usesCgo || spec.Foreign != nil
			k.Probed = slices.AppendSeq(k.Probed, maps.Keys(spec.Loops))
		}
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s: nothing to time, as the options keep every chosen loop scalar", c.Package.Path)
	}
	if p.output, err = compiled.Emit(); err != nil {
		return nil, err
	}
	return p, p.addTuner(c.Package, rows, specs)
}

func (p *probe) addTuner(pkg *source.Package, rows []testemit.Probed, specs []tuner.Spec) error {
	root := path.Join(pkg.Path, tunerDir)
	relocate := strings.NewReplacer(tuning.Path, root).Replace
	encoded, err := json.Marshal(specs)
	if err != nil {
		return err
	}
	p.tuner["kerngen_main_test.go"], err = testemit.Probe(pkg.Name, root+"/tuner", string(encoded), rows)
	if err != nil {
		return err
	}
	p.tuner["kerngen_probe_test.go"] = []byte(relocate(string(templates.Probe(pkg.Name, pkg.DeclaredNames()...))))
	p.tuner["kerngen_picked.go"] = []byte("package " + pkg.Name + hooks)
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

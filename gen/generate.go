package gen

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/outdir"
	"github.com/kerngen/kerngen/internal/pipeline"
	"github.com/kerngen/kerngen/internal/source"
)

// ErrOutOfDate reports that Config.Check found output that Generate would change.
var ErrOutOfDate = errors.New("the output is out of date; run again without -check")

// Generate writes the fast version of each kernel and removes output that no
// kernel needs any more. If any package fails, none is written. Patterns are
// those of the go command; none means ".".
func Generate(cfg Config, patterns ...string) error {
	cfg.inPlace = cfg.Out == ""
	pkgs, err := cfg.load(patterns)
	if err != nil {
		return err
	}
	hasKernels := len(withKernels(pkgs)) > 0
	diff := cfg.diffInPlace
	if cfg.Out != "" {
		diff = cfg.diffOut
		if pkgs = withKernels(pkgs); len(pkgs) > 1 {
			return fmt.Errorf("-out takes one package, but both %s and %s have kernels",
				cfg.source().Rel(pkgs[0].Dir), cfg.source().Rel(pkgs[1].Dir))
		}
	}
	var changes []*outdir.Change
	var errs []error
	for _, pkg := range pkgs {
		change, err := diff(pkg)
		changes, errs = append(changes, change), append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	removes := func(c *outdir.Change) bool { return len(c.Extra)+len(c.Leftovers) > 0 }
	if !hasKernels && !slices.ContainsFunc(changes, removes) {
		return ErrNoKernels
	}
	if cfg.Check {
		return cfg.reportChanges(changes)
	}
	return outdir.Apply(changes...)
}

// compile returns every generated file of a package, by name.
func (cfg Config) compile(pkg *source.Package) (map[string][]byte, error) {
	tune, err := cfg.withTuning(pkg)
	if err != nil {
		return nil, err
	}
	compiled, err := pipeline.Compile(pkg, tune)
	if err != nil {
		return nil, err
	}
	for _, k := range compiled.Kernels {
		for _, note := range k.Notes() {
			cfg.logf("%s", note)
		}
	}
	return compiled.Emit()
}

// diffInPlace returns the change to the package's own directory.
func (cfg Config) diffInPlace(pkg *source.Package) (*outdir.Change, error) {
	var files map[string][]byte
	var err error
	switch {
	case pkg.Vendored && len(pkg.Kernels) > 0:
		return nil, pkg.Errorf(pkg.Kernels[0].Decl.Pos(),
			"this package was written by -out; move the kernel to the source package or to another")
	case pkg.Vendored:
		return &outdir.Change{}, nil // only another -out may change it
	case len(pkg.Kernels) > 0:
		if files, err = cfg.compile(pkg); err != nil {
			return nil, err
		}
		if err := errors.Join(pkg.RecordFlags(files), pkg.CheckOutput(files)); err != nil {
			return nil, err
		}
	}
	change, err := outdir.Diff(pkg.Dir, files, cfg.source().Rel)
	if err != nil {
		return nil, err
	}
	// Output for another platform is not stale, nor is the support that it shares.
	for _, f := range pkg.ExcludedKernelFiles() {
		prefix := generated.Prefix(filepath.Base(f.Path))
		change.Extra = slices.DeleteFunc(change.Extra, func(name string) bool {
			base := path.Base(name)
			return strings.HasPrefix(base, prefix) || strings.HasPrefix(base, generated.SupportPrefix)
		})
	}
	return change, nil
}

// diffOut returns the change that makes cfg.Out a self-contained copy of the package.
func (cfg Config) diffOut(pkg *source.Package) (*outdir.Change, error) {
	files, err := cfg.compile(pkg)
	if err != nil {
		return nil, err
	}
	copies, err := pkg.Copies()
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(copies)) {
		if files[name] != nil {
			clash := cfg.source().Rel(filepath.Join(pkg.Dir, name))
			return nil, fmt.Errorf("%s has the name of a generated file; rename it", clash)
		}
		files[name] = copies[name]
	}
	if err := pkg.CheckOutput(files); err != nil {
		return nil, err
	}
	dir, err := cfg.source().Abs(cfg.Out)
	if err != nil {
		return nil, err
	}
	return outdir.Diff(dir, files, cfg.source().Rel)
}

// reportChanges returns an error that lists each file that would change, or nil if none would.
func (cfg Config) reportChanges(changes []*outdir.Change) error {
	var errs []error
	for _, c := range changes {
		report := func(names []string, state string) {
			for _, name := range names {
				errs = append(errs, fmt.Errorf("%s: %s", cfg.source().Rel(c.Path(name)), state))
			}
		}
		report(c.Stale, "stale")
		report(c.Missing, "missing")
		report(c.Extra, "no longer needed")
		report(c.Leftovers, "left by an interrupted run")
	}
	if len(errs) == 0 {
		return nil
	}
	return errors.Join(append(errs, ErrOutOfDate)...)
}

// Package gen turns Go functions marked //kerngen:kernel into fast ones. It is
// the library behind the kerngen command: each command is one function here.
package gen

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/kerngen/kerngen/internal/explain"
	"github.com/kerngen/kerngen/internal/pipeline"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/source"
)

// Options are the settings of a kernel. The zero value leaves every choice to kerngen.
type Options = plan.Options

// ISA names a kind of code, as in the option isa=.
type ISA = plan.ISA

// ErrNoKernels reports that the patterns matched nothing to work on.
var ErrNoKernels = errors.New("no kernels found; mark a function with " + source.Directive)

// Config holds the settings of a run.
type Config struct {
	Dir     string    // working directory for patterns, Out and positions; the process's own if empty
	Tags    string    // comma-separated build tags that select the source files
	Options Options   // for every kernel, unless its directive says otherwise
	Only    []string  // source or generated names of the kernels to work on; all if empty
	Log     io.Writer // receives notes, such as on skipped files; may be nil

	Out   string // Generate: write a self-contained package here, not beside the source
	Check bool   // Generate: write nothing, and fail if anything would change

	ShowIR  bool // Explain: print the intermediate representation
	ShowAsm bool // Explain: print the assembly

	inPlace bool // the run replaces the package's output, so Only must not lose any
}

// Explain writes to w what is done with each loop of each kernel, or why
// nothing can be. Patterns are those of the go command; none means ".".
func Explain(w io.Writer, cfg Config, patterns ...string) error {
	pkgs, err := cfg.load(patterns)
	if err != nil {
		return err
	}
	if pkgs = withKernels(pkgs); len(pkgs) == 0 {
		return ErrNoKernels
	}
	var errs []error
	for _, pkg := range pkgs {
		errs = append(errs, cfg.explain(w, pkg))
	}
	return errors.Join(errs...)
}

func (cfg Config) explain(w io.Writer, pkg *source.Package) error {
	tune, err := cfg.withTuning(pkg)
	if err != nil {
		return err
	}
	compiled, refused := pipeline.Compile(pkg, tune)
	return cmp.Or(explain.Write(w, compiled, explain.Options{IR: cfg.ShowIR, Asm: cfg.ShowAsm}), refused)
}

func (cfg Config) source() source.Config {
	config := source.Config{Dir: cfg.Dir, Tags: cfg.Tags, Out: cfg.Out, Options: cfg.Options}
	if cfg.inPlace {
		config.Update = cfg.Only
	}
	return config
}

// load returns the packages that the patterns and cfg.Only select.
func (cfg Config) load(patterns []string) ([]*source.Package, error) {
	if cfg.Options.Name != "" {
		return nil, errors.New("a name suits only one kernel; clear Options.Name and put name= in the directive")
	}
	pkgs, err := source.Load(cfg.source(), patterns...)
	if err != nil {
		return nil, err
	}
	cfg.note(pkgs)
	if len(cfg.Only) == 0 {
		return pkgs, nil
	}
	var kernels []*source.Kernel
	for _, pkg := range withKernels(pkgs) {
		pkg.Select(cfg.Only)
		kernels = append(kernels, pkg.Kernels...)
	}
	var errs []error
	for _, name := range cfg.Only {
		if !slices.ContainsFunc(kernels, func(k *source.Kernel) bool { return k.IsNamed(name) }) {
			errs = append(errs, fmt.Errorf("-only: no kernel is called %q", name))
		}
	}
	return withKernels(pkgs), errors.Join(errs...)
}

// note logs what may keep the output from being what the user expects.
func (cfg Config) note(pkgs []*source.Package) {
	for _, pkg := range withKernels(pkgs) {
		if err := pkg.Outdated(); err != nil {
			cfg.logf("%v", err)
			break
		}
	}
	for _, pkg := range pkgs {
		for _, f := range pkg.ExcludedKernelFiles() {
			cfg.logf("%s: skipped by its build constraints; set GOOS, GOARCH or -tags to reach its kernels",
				cfg.source().Rel(f.Path))
		}
	}
}

func (cfg Config) logf(format string, args ...any) {
	if cfg.Log != nil {
		_, _ = fmt.Fprintf(cfg.Log, format+"\n", args...)
	}
}

func withKernels(pkgs []*source.Package) []*source.Package {
	return slices.DeleteFunc(slices.Clone(pkgs), func(p *source.Package) bool { return len(p.Kernels) == 0 })
}

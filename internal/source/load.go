package source

import (
	"errors"
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/plan"
)

// Config says what to load and where its output will go.
type Config struct {
	Dir     string       // working directory; the process's own if empty
	Tags    string       // comma-separated build tags
	Out     string       // directory that receives the output; each package's own if empty
	Options plan.Options // for every kernel, unless its directive says otherwise
	// Update, if not empty, names the kernels that Options are for. Others that
	// have output in place get the flags that it was generated with.
	Update []string
}

// Load returns the packages that match the patterns, with or without kernels,
// or every fault that it finds, joined.
//
// It only lists the packages with the go command and checks their types itself,
// since building them would trip over missing or stale output.
func Load(cfg Config, patterns ...string) ([]*Package, error) {
	if err := cfg.Options.Validate(); err != nil {
		return nil, err
	}
	var err error
	if cfg.Dir, err = filepath.Abs(cfg.Dir); err != nil {
		return nil, err
	}
	for _, pattern := range patterns {
		if strings.HasSuffix(pattern, ".go") {
			return nil, fmt.Errorf("%s is a file; name its package, as in \".\" or \"./...\"", pattern)
		}
	}
	listed, err := packages.Load(cfg.goCommand(packages.NeedName|packages.NeedFiles|packages.NeedModule), patterns...)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(listed, func(a, b *packages.Package) int { return strings.Compare(a.ID, b.ID) })

	fset := token.NewFileSet()
	var pkgs []*Package
	var errs []error
	for _, l := range listed {
		if filepath.Base(l.Dir) == generated.CgoDir {
			continue // belongs to the output of its parent
		}
		p, err := cfg.read(fset, l)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		pkgs = append(pkgs, p)
	}

	withKernels := slices.DeleteFunc(slices.Clone(pkgs), func(p *Package) bool { return len(p.Kernels) == 0 })
	imports, err := cfg.loadImports(fset, withKernels)
	if err != nil {
		return nil, errors.Join(append(errs, err, cfg.blameVersion(listed))...)
	}
	imported := newImportedSource(cfg)
	for _, p := range withKernels {
		p.importer, p.imported = imports, imported
		errs = append(errs, p.checkTypes(), cfg.placeOutput(p))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, errors.Join(err, cfg.blameVersion(listed))
	}
	return pkgs, nil
}

// read parses a listed package and makes the checks that need no types.
func (cfg Config) read(fset *token.FileSet, listed *packages.Package) (*Package, error) {
	p := &Package{Name: listed.Name, Path: listed.PkgPath, Dir: listed.Dir, Fset: fset, goVersion: goVersionOf(listed)}
	if len(listed.GoFiles)+len(listed.IgnoredFiles) == 0 && len(listed.Errors) > 0 {
		return nil, errors.New(listed.Errors[0].Msg)
	}
	if err := cfg.parseDir(p, listed.GoFiles); err != nil {
		return nil, err
	}
	if len(cfg.Update) > 0 {
		if err := p.readEarlierFlags(); err != nil {
			return nil, err
		}
	}
	if err := p.findKernels(cfg); err != nil || len(p.Kernels) == 0 {
		return p, err
	}
	if cfg.Out == "" && listed.Module != nil && !listed.Module.Main {
		return nil, p.Errorf(p.Kernels[0].Decl.Pos(), "package %s is outside the main module; "+
			"copy its kernels with -out DIR", p.Path)
	}
	return p, errors.Join(p.checkNames(), p.checkNoCgo())
}

func (cfg Config) goCommand(mode packages.LoadMode) *packages.Config {
	c := &packages.Config{Mode: mode, Dir: cfg.Dir}
	if cfg.Tags != "" {
		c.BuildFlags = []string{"-tags=" + cfg.Tags}
	}
	return c
}

// Abs resolves a path against the working directory.
func (cfg Config) Abs(path string) (string, error) {
	if filepath.IsAbs(path) {
		return filepath.Clean(path), nil
	}
	return filepath.Abs(filepath.Join(cfg.Dir, path))
}

// Rel returns an absolute path as messages show it: relative to the working
// directory, unless it is on another volume.
func (cfg Config) Rel(path string) string {
	if dir, err := filepath.Abs(cfg.Dir); err == nil {
		if rel, err := filepath.Rel(dir, path); err == nil {
			return rel
		}
	}
	return path
}

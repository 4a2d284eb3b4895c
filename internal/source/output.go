package source

import (
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

const (
	oldestGo  = "1.22" // the first whose x86 assembler has PCALIGN
	sysModule = "golang.org/x/sys"
)

// placeOutput sets p.Path to the import path of the output, and checks that its module can build it.
func (cfg Config) placeOutput(p *Package) error {
	dir := p.Dir
	p.beside = slices.Concat(p.Files, p.inEveryBuild(p.Others))
	if cfg.Out != "" {
		var err error
		if dir, err = cfg.Abs(cfg.Out); err != nil {
			return err
		}
		if err := cfg.checkOutDir(p, dir); err != nil {
			return err
		}
	}
	m, err := FindModule(dir)
	if err != nil {
		return err
	}
	if m == nil {
		return fmt.Errorf("%s is not inside a module; run go mod init and go get %s there or above it",
			cfg.Rel(dir), sysModule)
	}
	p.Path = m.ImportPath
	return checkModule(cfg.Rel(m.file), m.text)
}

// CanImport reports whether the go command lets the output import a package.
func (p *Package) CanImport(importPath string) bool {
	at := strings.LastIndex("/"+importPath+"/", "/internal/")
	return at < 0 || at > 0 && strings.HasPrefix(p.Path+"/", importPath[:at])
}

// Module is the module around a directory.
type Module struct {
	ImportPath string // of that directory
	file       string // its go.mod
	text       []byte
}

// FindModule returns the module around dir, which is absolute and need not exist, or nil if there is none.
func FindModule(dir string) (*Module, error) {
	for below := ""; ; dir, below = filepath.Dir(dir), path.Join(filepath.Base(dir), below) {
		file := filepath.Join(dir, "go.mod")
		switch text, err := os.ReadFile(file); {
		case err == nil:
			return &Module{path.Join(modfile.ModulePath(text), below), file, text}, nil
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		case dir == filepath.Dir(dir):
			return nil, nil
		}
	}
}

// checkModule checks that a go.mod file meets the needs of generated code.
func checkModule(name string, data []byte) error {
	mod, err := modfile.ParseLax(name, data, nil)
	if err != nil {
		return err
	}
	if mod.Module == nil {
		return fmt.Errorf("%s:1:1: no module line; add one with go mod edit -module=PATH", name)
	}
	var errs []error
	fail := func(line *modfile.Line, format string, args ...any) {
		problem := fmt.Sprintf(format, args...)
		errs = append(errs, fmt.Errorf("%s:%d:%d: %s", name, line.Start.Line, line.Start.LineRune, problem))
	}
	const tooOld = "generated code needs Go %s or later; run go mod edit -go=%[1]s"
	if mod.Go == nil {
		fail(mod.Module.Syntax, tooOld, oldestGo)
	} else if version.Compare("go"+mod.Go.Version, "go"+oldestGo) < 0 {
		fail(mod.Go.Syntax, tooOld, oldestGo)
	}
	if !slices.ContainsFunc(mod.Require, func(r *modfile.Require) bool { return r.Mod.Path == sysModule }) {
		fail(mod.Module.Syntax, "generated code imports %s/cpu, which this module does not require; run go get %[1]s",
			sysModule)
	}
	return errors.Join(errs...)
}

// checkOutDir checks that the hand-written files in dir, if any, can share it with a copy of p.
func (cfg Config) checkOutDir(p *Package, dir string) error {
	there := &Package{Dir: dir, Fset: p.Fset}
	if err := cfg.parseDir(there, nil); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, f := range there.Others {
		name := f.Syntax.Name
		switch directive := f.firstDirective(); {
		case f.isIgnored():
		case directive != nil:
			return p.Errorf(directive.Pos(),
				"-out %s has kernels of its own; choose another directory, or drop -out to generate in place", cfg.Out)
		case strings.TrimSuffix(name.Name, "_test") != p.Name:
			return p.Errorf(name.Pos(), "-out %s holds package %s, but the kernels are in package %s; "+
				"choose another directory", cfg.Out, name.Name, p.Name)
		}
	}
	p.beside = p.inEveryBuild(there.Others)
	if p.Name == "main" && len(there.Others) == 0 {
		return p.Errorf(p.Kernels[0].File.Syntax.Name.Pos(),
			"a copy of package main could be neither imported nor run; move the kernels to a package of their own")
	}
	return nil
}

// inEveryBuild returns those of some files that belong to the package and have no build constraint.
func (p *Package) inEveryBuild(files []*File) []*File {
	return slices.DeleteFunc(slices.Clone(files), func(f *File) bool {
		return f.Constraint != nil || f.Syntax.Name.Name != p.Name
	})
}

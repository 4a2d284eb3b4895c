package source

import (
	"errors"
	"fmt"
	"go/token"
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
	if cfg.Out != "" {
		var err error
		if dir, err = cfg.Abs(cfg.Out); err != nil {
			return err
		}
		if err := cfg.checkOutDir(p, dir); err != nil {
			return err
		}
	}
	root, subdir := dir, ""
	for {
		name := filepath.Join(root, "go.mod")
		data, err := os.ReadFile(name)
		if err == nil {
			modulePath, err := checkModule(cfg.Rel(name), data)
			p.Path = path.Join(modulePath, subdir)
			return err
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if filepath.Dir(root) == root {
			return fmt.Errorf("%s is not inside a module; run go mod init and go get %s there or above it", cfg.Rel(dir), sysModule)
		}
		root, subdir = filepath.Dir(root), path.Join(filepath.Base(root), subdir)
	}
}

// checkModule returns the module path in a go.mod file that meets the needs of generated code.
func checkModule(name string, data []byte) (string, error) {
	mod, err := modfile.ParseLax(name, data, nil)
	if err != nil {
		return "", err
	}
	if mod.Module == nil {
		return "", &Error{token.Position{Filename: name, Line: 1, Column: 1}, "no module line; add one with go mod edit -module=PATH"}
	}
	var errs []error
	fail := func(line *modfile.Line, format string, args ...any) {
		pos := token.Position{Filename: name, Line: line.Start.Line, Column: line.Start.LineRune}
		errs = append(errs, &Error{pos, fmt.Sprintf(format, args...)})
	}
	const tooOld = "generated code needs Go %s or later; run go mod edit -go=%[1]s"
	if mod.Go == nil {
		fail(mod.Module.Syntax, tooOld, oldestGo)
	} else if version.Compare("go"+mod.Go.Version, "go"+oldestGo) < 0 {
		fail(mod.Go.Syntax, tooOld, oldestGo)
	}
	if !slices.ContainsFunc(mod.Require, func(r *modfile.Require) bool { return r.Mod.Path == sysModule }) {
		fail(mod.Module.Syntax, "generated code imports %s/cpu, which this module does not require; run go get %[1]s", sysModule)
	}
	return mod.Module.Mod.Path, errors.Join(errs...)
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
			return p.Errorf(directive.Pos(), "-out %s has kernels of its own; choose another directory, or drop -out to generate in place", cfg.Out)
		case strings.TrimSuffix(name.Name, "_test") != p.Name:
			return p.Errorf(name.Pos(), "-out %s holds package %s, but the kernels are in package %s; choose another directory", cfg.Out, name.Name, p.Name)
		}
	}
	if p.Name == "main" && len(there.Others) == 0 {
		return p.Errorf(p.Kernels[0].File.Syntax.Name.Pos(), "a copy of package main could be neither imported nor run; move the kernels to a package of their own")
	}
	return nil
}

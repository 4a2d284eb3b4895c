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

	"golang.org/x/mod/modfile"
)

const (
	oldestGo  = "1.21"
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

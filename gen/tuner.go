package gen

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/source"
	"github.com/kerngen/kerngen/internal/tuning/tuner"
)

// DefaultBudget is the time that Tune and Profile spend on a kernel unless told otherwise.
const DefaultBudget = tuner.DefaultBudget

// Timing holds the settings of a run that times kernels. Progress goes to Log.
type Timing struct {
	Config
	Budget time.Duration  // for each kernel; DefaultBudget if zero
	Run    *regexp.Regexp // selects kernels by source or generated name; all if nil
}

func (t Timing) chosen(pkg *source.Package) []*source.Kernel {
	return slices.DeleteFunc(slices.Clone(pkg.Kernels), func(k *source.Kernel) bool {
		return t.Run != nil && !t.Run.MatchString(k.Name) && !t.Run.MatchString(k.Decl.Name.Name)
	})
}

// packages returns those with a kernel to time.
func (t Timing) packages(patterns []string) ([]*source.Package, error) {
	if t.Budget < 0 {
		return nil, errors.New("the budget must be more than zero")
	}
	pkgs, err := t.load(patterns)
	if err != nil {
		return nil, err
	}
	if len(withKernels(pkgs)) == 0 {
		return nil, ErrNoKernels
	}
	if pkgs = slices.DeleteFunc(pkgs, func(p *source.Package) bool { return len(t.chosen(p)) == 0 }); len(pkgs) == 0 {
		return nil, fmt.Errorf("-run: no kernel matches %q", t.Run)
	}
	return pkgs, nil
}

func (t Timing) single(patterns []string) (*source.Package, error) {
	pkgs, err := t.packages(patterns)
	if err != nil {
		return nil, err
	}
	if len(pkgs) > 1 {
		return nil, fmt.Errorf("name one package; both %s and %s have kernels", pkgs[0].Path, pkgs[1].Path)
	}
	return pkgs[0], nil
}

func (t Timing) build(ctx context.Context, pkg *source.Package, scratch, binary string) error {
	tune, err := t.withTuning(pkg)
	if err != nil {
		return err
	}
	// The tag stays the user's choice: it needs purego, and makes the tuner dynamically linked.
	chosen, withGPU := t.chosen(pkg), slices.Contains(strings.Split(t.Tags, ","), generated.GPUTag)
	if t.Log != nil {
		note := ""
		if !withGPU && slices.ContainsFunc(chosen, func(k *source.Kernel) bool { return k.Options.GPU }) {
			note = "; add -tags " + generated.GPUTag + " to time the GPU too"
		}
		_, _ = fmt.Fprintf(t.Log, "building candidates for %s%s\n", pkg.Path, note)
	}
	p, err := compileProbe(pkg, chosen, tune, withGPU)
	if err != nil {
		return err
	}
	return p.build(ctx, t.Config, pkg, scratch, binary)
}

// each builds and runs the tuner for each package, and passes on its lines as they come.
func (t Timing) each(ctx context.Context, mode tuner.Mode, patterns []string, use func(pkg *source.Package, line []byte) error) error {
	pkgs, err := t.packages(patterns)
	if err != nil {
		return err
	}
	var errs []error
	for _, pkg := range pkgs {
		errs = append(errs, inScratch(func(scratch string) error {
			binary := filepath.Join(scratch, "tuner.exe")
			if err := t.build(ctx, pkg, scratch, binary); err != nil {
				return err
			}
			cmd := exec.CommandContext(ctx, binary, "-mode="+string(mode), "-budget="+cmp.Or(t.Budget, DefaultBudget).String())
			cmd.Dir, cmd.Stderr = pkg.Dir, t.Log
			if err := readLines(cmd, func(line []byte) error { return use(pkg, line) }); err != nil {
				return fmt.Errorf("timing %s: %w", pkg.Path, err)
			}
			return nil
		}))
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
	}
	return errors.Join(errs...)
}

// readLines runs the tuner, and uses each line that it prints.
func readLines(cmd *exec.Cmd, use func(line []byte) error) error {
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, 16<<20)
	for err == nil && lines.Scan() {
		err = use(lines.Bytes())
	}
	if err = cmp.Or(err, lines.Err()); err != nil {
		_ = cmd.Process.Kill() // it may have ended already
	}
	return cmp.Or(err, cmd.Wait())
}

package gen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/kerngen/kerngen/internal/source"
	"github.com/kerngen/kerngen/internal/tuning/probe"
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
	pkgs = slices.DeleteFunc(pkgs, func(p *source.Package) bool { return len(t.chosen(p)) == 0 })
	if len(pkgs) == 0 {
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

func (t Timing) probe(pkg *source.Package) (probe.Config, error) {
	tune, err := t.withTuning(pkg)
	return probe.Config{Package: pkg, Kernels: t.chosen(pkg), Tune: tune, Source: t.source(), Log: t.Log}, err
}

// lineUser takes one line of what a package's probe prints.
type lineUser func(pkg *source.Package, line []byte) error

// each runs the probe of each package, and passes on its lines as they come.
func (t Timing) each(ctx context.Context, mode tuner.Mode, patterns []string, use lineUser) error {
	pkgs, err := t.packages(patterns)
	if err != nil {
		return err
	}
	var errs []error
	for _, pkg := range pkgs {
		p, err := t.probe(pkg)
		if err == nil {
			err = p.Run(ctx, mode, cmp.Or(t.Budget, DefaultBudget), func(line []byte) error { return use(pkg, line) })
		}
		if errs = append(errs, err); ctx.Err() != nil {
			return errors.New("interrupted")
		}
	}
	return errors.Join(errs...)
}

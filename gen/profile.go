package gen

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/kerngen/kerngen/internal/outdir"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/source"
	"github.com/kerngen/kerngen/internal/tuning/probe"
	"github.com/kerngen/kerngen/internal/tuning/report"
	"github.com/kerngen/kerngen/internal/tuning/timing"
	"github.com/kerngen/kerngen/internal/tuning/tuner"
)

// Profiling holds the settings of Profile. Out names the directory for the report.
type Profiling struct {
	Timing
	Calls bool // also time the boundaries between Go, assembly and C; with no patterns, only those
}

// DefaultReportDir receives the report if Out is empty.
const DefaultReportDir = "kerngen-profile"

// Profile times every candidate of each kernel at every size, prints tables to w,
// and writes an HTML report, its plots and the raw data.
func Profile(ctx context.Context, w io.Writer, p Profiling, patterns ...string) error {
	dir, err := p.source().Abs(cmp.Or(p.Out, DefaultReportDir))
	if err != nil {
		return err
	}
	page := filepath.Join(dir, report.PageName)
	// The measurements are long, so this is not left until their end.
	if _, err := outdir.Replaceable(page, report.IsOwn); err != nil {
		return err
	}
	p.Out = ""
	data, failure := p.measure(ctx, patterns)
	if ctx.Err() != nil || len(data.Limits) == 0 && data.Calls == "" {
		return failure
	}
	r, err := report.New(data)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(w, r.Text()); err != nil {
		return err
	}
	files, err := r.Files()
	if err != nil {
		return err
	}
	if err := outdir.Overwrite(dir, files, report.IsOwn); err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "\nwrote %s\n", p.source().Rel(page))
	return errors.Join(failure, err)
}

// measure returns what it could time, even beside an error for some kernels.
func (p Profiling) measure(ctx context.Context, patterns []string) (data report.Data, failure error) {
	var err error
	if data.Platform, err = probe.Platform(ctx, p.Dir); err != nil {
		return data, err
	}
	if p.Calls {
		if data.Calls, err = probe.Calls(ctx); err != nil || len(patterns) == 0 {
			return data, err
		}
	}
	if data.Kernels, failure = p.profiles(ctx, patterns); len(data.Kernels) == 0 {
		return data, failure
	}
	if data.Limits, err = p.measureLimits(ctx); err != nil {
		return report.Data{}, err
	}
	return data, failure
}

func (t Timing) profiles(ctx context.Context, patterns []string) (all []timing.Profile, err error) {
	err = t.each(ctx, tuner.Profile, patterns, func(pkg *source.Package, line []byte) error {
		// Any other line comes from the package's own code.
		var p timing.Profile
		if json.Unmarshal(line, &p) == nil && p.Points != nil {
			p.Package = pkg.Path
			all = append(all, p)
		}
		return nil
	})
	return all, err
}

// measureLimits profiles the kernels that reach the machine's peak arithmetic and bandwidth.
func (t Timing) measureLimits(ctx context.Context) (limits []timing.Profile, err error) {
	err = probe.InMachineModule(ctx, t.Dir, func(dir string) error {
		// The limits are reached on aligned buffers, so alignment is not varied.
		cfg := Config{Dir: dir, Log: t.Log, Options: Options{Align: plan.Unaligned}}
		budget := min(cmp.Or(t.Budget, DefaultBudget), DefaultBudget/2)
		limits, err = Timing{Config: cfg, Budget: budget}.profiles(ctx, nil)
		return err
	})
	return limits, err
}

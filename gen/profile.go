package gen

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/kerngen/kerngen/internal/outdir"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/source"
	"github.com/kerngen/kerngen/internal/tuning/report"
	"github.com/kerngen/kerngen/internal/tuning/timing"
	"github.com/kerngen/kerngen/internal/tuning/tuner"
	"github.com/kerngen/kerngen/templates"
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
	env, err := goCommand(ctx, p.Dir, nil, "env", "GOVERSION", "GOOS", "GOARCH")
	if err != nil {
		return data, err
	}
	data.Platform = strings.Join(strings.Fields(string(env)), " ")
	if p.Calls {
		if data.Calls, err = measureCalls(ctx); err != nil || len(patterns) == 0 {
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

// measureLimits profiles templates/machine, in a module that borrows the user's copy of package cpu.
func (t Timing) measureLimits(ctx context.Context) (limits []timing.Profile, err error) {
	cpuDir, err := goCommand(ctx, t.Dir, nil, "list", "-f={{.Dir}}", "golang.org/x/sys/cpu")
	if err != nil {
		return nil, err
	}
	err = inModule("machine", "require golang.org/x/sys v0.0.0\nreplace golang.org/x/sys => ./sys\n", func(dir string) error {
		if err := os.CopyFS(filepath.Join(dir, "sys", "cpu"), os.DirFS(string(bytes.TrimSpace(cpuDir)))); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, "sys", "go.mod"), []byte("module golang.org/x/sys\ngo 1.24\n"), 0o666); err != nil {
			return err
		}
		// The limits are reached on aligned buffers, so alignment is not varied.
		reference := Timing{Config: Config{Dir: dir, Log: t.Log, Options: Options{Align: plan.Unaligned}}, Budget: min(cmp.Or(t.Budget, DefaultBudget), DefaultBudget/2)}
		limits, err = reference.profiles(ctx, nil)
		return err
	})
	return limits, err
}

func measureCalls(ctx context.Context) (output string, err error) {
	err = inModule("calls", "", func(dir string) error {
		out, err := goCommand(ctx, dir, []string{"CGO_ENABLED=1"}, "run", ".")
		if output = string(out); err != nil {
			return fmt.Errorf("-calls needs a C compiler for cgo: %w", err)
		}
		return nil
	})
	return output, err
}

// inModule calls work on a scratch module that holds one of the programs in templates.
func inModule(name, directives string, work func(dir string) error) error {
	return inScratch(func(dir string) error {
		program, err := fs.Sub(templates.Programs, name)
		if err != nil {
			return err
		}
		mod := fmt.Appendf(nil, "module github.com/kerngen/kerngen/templates/%s\ngo 1.24\n%s", name, directives)
		if err := errors.Join(os.CopyFS(dir, program), os.WriteFile(filepath.Join(dir, "go.mod"), mod, 0o666)); err != nil {
			return err
		}
		return work(dir)
	})
}

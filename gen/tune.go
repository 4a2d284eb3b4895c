package gen

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"

	"github.com/kerngen/kerngen/internal/outdir"
	"github.com/kerngen/kerngen/internal/pipeline"
	"github.com/kerngen/kerngen/internal/source"
	"github.com/kerngen/kerngen/internal/tuning/tunefile"
	"github.com/kerngen/kerngen/internal/tuning/tuner"
)

// Tune finds the fastest variant of each kernel for each length on this CPU, and
// the threshold of its threads. It records them in the package's kerngen.tune.json
// as soon as that kernel is done. When the GPU pays goes only to Log.
func Tune(ctx context.Context, t Timing, patterns ...string) error {
	return t.each(ctx, tuner.Tune, patterns, func(pkg *source.Package, line []byte) error {
		var f tunefile.File
		if json.Unmarshal(line, &f) != nil || f.Entries == nil {
			return nil // the package's own code printed it
		}
		return tunefile.Store(tuningPath(pkg), f.Entries...)
	})
}

// CheckTuning times the tuned dispatchers at sizes that Tune does not sample, and
// writes a table to w. It fails if one is over 5% slower than the best candidate,
// or slower than the default, or if NameParallel is over 5% slower than Name, beyond noise.
func CheckTuning(ctx context.Context, w io.Writer, t Timing, patterns ...string) error {
	return t.each(ctx, tuner.Check, patterns, func(_ *source.Package, line []byte) error {
		_, err := fmt.Fprintf(w, "%s\n", line)
		return err
	})
}

// BuildTuner writes a program that tunes one package for whatever machine runs
// it, and prints what MergeTuning reads. GOOS and GOARCH say what to build for.
func BuildTuner(ctx context.Context, t Timing, binary string, patterns ...string) error {
	pkg, err := t.single(patterns)
	if err != nil {
		return err
	}
	if binary, err = t.source().Abs(binary); err != nil {
		return err
	}
	isTuner := func(text []byte) bool { return bytes.Contains(text, []byte(tuner.Title)) }
	if _, err := outdir.Replaceable(binary, isTuner); err != nil {
		return err
	}
	p, err := t.probe(pkg)
	if err != nil {
		return err
	}
	return p.Build(ctx, binary)
}

// MergeTuning adds results from another machine to one package's kerngen.tune.json.
func MergeTuning(t Timing, results string, patterns ...string) error {
	pkg, err := t.single(patterns)
	if err != nil {
		return err
	}
	if results, err = t.source().Abs(results); err != nil {
		return err
	}
	entries, err := tunefile.Read(results)
	if err != nil {
		return err
	}
	hashes := map[string]string{}
	for _, k := range pkg.Kernels {
		for _, typeName := range k.TypeNames() {
			hashes[k.InstanceName(typeName)] = pkg.Hash(k)
		}
	}
	for _, e := range entries {
		if hashes[e.Kernel] != e.Hash {
			return fmt.Errorf("%s: package %s has no kernel %q as it was when tuned; build the tuner again",
				t.source().Rel(results), pkg.Name, e.Kernel)
		}
	}
	return tunefile.Store(tuningPath(pkg), entries...)
}

func tuningPath(pkg *source.Package) string { return filepath.Join(pkg.Dir, tunefile.Name) }

// withTuning reads a package's tuning file, and returns the step that applies it to a kernel.
func (cfg Config) withTuning(pkg *source.Package) (func(*pipeline.Kernel), error) {
	entries, err := tunefile.Load(tuningPath(pkg))
	stale := func(e tunefile.Entry, problem string) {
		cfg.logf("%s: ignoring the stale tuning of %s for %q: %s; run kerngen tune there again",
			cfg.source().Rel(tuningPath(pkg)), e.Kernel, e.CPU, problem)
	}
	return func(k *pipeline.Kernel) { k.Tune(entries, stale) }, err
}

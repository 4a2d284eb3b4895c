package gen

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/outdir"
	"github.com/kerngen/kerngen/internal/source"
)

// inScratch calls work with a directory that exists only that long.
func inScratch(work func(dir string) error) error {
	dir, err := os.MkdirTemp("", "kerngen-")
	if err != nil {
		return err
	}
	return errors.Join(work(dir), os.RemoveAll(dir))
}

// goCommand runs the go command, and returns what it printed.
func goCommand(ctx context.Context, dir string, env []string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		err = fmt.Errorf("go %s: %w\n%s%s", args[0], err, out, exit.Stderr)
	}
	return out, err
}

// build compiles the probe as the package's test binary. An overlay shows the
// go command the probe's files, so the package's own stay as they are.
func (p *probe) build(ctx context.Context, cfg Config, pkg *source.Package, scratch, binary string) error {
	change, err := outdir.Diff(pkg.Dir, p.output, cfg.source().Rel)
	if err != nil {
		return err
	}
	replace := map[string]string{}
	for _, name := range change.Extra {
		replace[change.Path(name)] = ""
	}
	files := maps.Clone(p.output)
	maps.Copy(files, p.tuner)
	for name, text := range files {
		stored := filepath.Join(scratch, strconv.Itoa(len(replace))+filepath.Ext(name))
		replace[change.Path(name)] = stored
		if err := os.WriteFile(stored, text, 0o666); err != nil {
			return err
		}
	}
	overlay, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return err
	}
	overlayPath := filepath.Join(scratch, "overlay.json")
	if err := os.WriteFile(overlayPath, overlay, 0o666); err != nil {
		return err
	}
	tags, env := "kerngen_probe,"+cfg.Tags, []string{"CGO_ENABLED=0"}
	if p.usesCgo {
		tags, env = "kerngen_cgo,"+tags, nil
		// cgo runs in its package's directory, so that one must be real.
		if dir := change.Path(generated.CgoDir); os.Mkdir(dir, 0o777) == nil {
			defer func() { _ = os.Remove(dir) }()
		}
	}
	_, err = goCommand(ctx, pkg.Dir, env, "test", "-c", "-vet=off", "-ldflags=-s", "-tags="+tags, "-overlay="+overlayPath, "-o="+binary)
	return err
}

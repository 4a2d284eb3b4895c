package probe

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/outdir"
	"github.com/kerngen/kerngen/internal/source"
)

// Build writes the probe to a file.
func (c Config) Build(ctx context.Context, binary string) error {
	// The tag stays the user's choice: it needs purego, and makes the tuner dynamically linked.
	withGPU := slices.Contains(strings.Split(c.Source.Tags, ","), generated.GPUTag)
	if c.Log != nil {
		note := ""
		if !withGPU && slices.ContainsFunc(c.Kernels, func(k *source.Kernel) bool { return k.Options.GPU }) {
			note = "; add -tags " + generated.GPUTag + " to time the GPU too"
		}
		_, _ = fmt.Fprintf(c.Log, "building candidates for %s%s\n", c.Package.Path, note)
	}
	p, err := c.compile(withGPU)
	if err != nil {
		return err
	}
	return inScratch(func(scratch string) error { return c.link(ctx, p, scratch, binary) })
}

// link compiles the probe as the package's test binary. An overlay shows the
// go command the probe's files, so the package's own stay as they are.
func (c Config) link(ctx context.Context, p *probe, scratch, binary string) error {
	change, err := outdir.Diff(c.Package.Dir, p.output, c.Source.Rel)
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
	tags, env := "kerngen_probe,"+c.Source.Tags, []string{"CGO_ENABLED=0"}
	if p.usesCgo {
		tags, env = "kerngen_cgo,"+tags, nil
		// cgo runs in its package's directory, so that one must be real.
		if dir := change.Path(generated.CgoDir); os.Mkdir(dir, 0o777) == nil {
			defer func() { _ = os.Remove(dir) }()
		}
	}
	_, err = goCommand(ctx, c.Package.Dir, env, "test", "-c", "-vet=off", "-ldflags=-s",
		"-tags="+tags, "-overlay="+overlayPath, "-o="+binary)
	return err
}

package gen

import (
	"fmt"
	"go/format"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/emit/cemit"
	"github.com/kerngen/kerngen/internal/emit/testemit"
	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/front"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/nest"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/templates"
)

// launching is what became of one loop in NameGPU. Inside a loop that is launched it is zero.
type launching struct {
	launched *unit.Launched
	refusal  *diag.Refusal
}

func (o *outcome) isLaunched() bool { return o.gpu.launched != nil }

// launch decides which loops NameGPU runs on the device: the outermost that can.
func (k *kernel) launch() {
	var loops []*front.Loop
	for i, o := range k.outcomes {
		if o.isInside(k.outcomes[:i], (*outcome).isLaunched) {
			continue
		}
		var grid *form.Grid
		if o.gpu.refusal = o.refusal; o.site != nil {
			o.gpu.refusal = diag.Catch(func() {
				o.checkOwn()
				grid = nest.Grid(o.site, k.Options)
			})
		}
		if grid == nil {
			continue
		}
		o.gpu.launched = &unit.Launched{Loop: k.newLoop(o, o.site), Grid: grid, Source: cemit.GPU(grid)}
		k.Launched, loops = append(k.Launched, o.gpu.launched), append(loops, o.loop)
		k.HostReads = k.HostReads || grid.Driver.Body.Find((*ir.Value).Reads) != nil
		k.Fuses = k.Fuses || k.fuses(o)
	}
	reads, writes := k.front.Touches(loops)
	k.HostReads, k.HostWrites = k.HostReads || reads, writes
}

// launchRefusal returns the error for an instantiation in which no loop can be launched.
func (k *kernel) launchRefusal() error {
	return k.entryRefusal("cannot run %s on a GPU: %s", func(o *outcome) (bool, *diag.Refusal) { return o.isLaunched(), o.gpu.refusal },
		func(site *form.Site, options plan.Options) { nest.Grid(site, options) })
}

// gpuSupport returns the files that the GPU entry points of a package share.
func gpuSupport(pkgName string, declared []string) (map[string][]byte, error) {
	const text = "%s\n\n//go:build %s\n\npackage %s\n\nvar kerngenGPUHeaders = kerngenHeaders{\nopenCL: `\n%s`,\ncuda: `\n%s`,\nshared: `\n%s`,\n}"
	openCL, cuda, shared := cemit.GPUHeaders()
	files := templates.GPU(pkgName, declared...)
	headers, err := format.Source(fmt.Appendf(nil, text, generated.Header, generated.GPUTag, pkgName, openCL, cuda, shared))
	files[generated.SupportPrefix+"gpu_headers.go"] = headers
	return files, err
}

// launch says what NameGPU does with a loop.
func (e *explainer) launch(o *outcome) {
	e.passedOver(o, "gpu: stays on the CPU", o.gpu.refusal)
	l := o.gpu.launched
	if l == nil {
		return
	}
	switch {
	case l.Grid.Shared != nil:
		e.line(2, "gpu: a grid of two dimensions, with tiles of %d operands in shared memory", len(l.Grid.Shared))
	case l.Grid.Columns != nil:
		e.line(2, "gpu: a grid of two dimensions")
	case l.Grid.Merge != nil:
		e.line(2, "gpu: threads take iterations in turn, and their results merge in a fixed order")
	default:
		e.line(2, "gpu: one thread for each iteration")
	}
	if l.Grid.Stops() {
		e.line(3, "an iteration that exits, panics or has an argument out of range hands the loop to the CPU")
	}
	if e.HostWrites {
		e.line(3, "other statements may write to slices, so %sOnGPU copies its buffers on each call", e.Name)
	} else if e.HostReads {
		e.line(3, "the host reads elements too, so %sOnGPU copies back the buffers that have changed", e.Name)
	}
	e.list("guards for the gpu", l.Grid.Guards)
	if e.showAsm {
		e.line(3, "%s", l.Source)
	}
}

func (file *sourceFile) gpuTests(*unit.File) (map[string][]byte, error) {
	var rows []testemit.Row
	for _, k := range file.kernels {
		if k.Options.GPU {
			rows = append(rows, k.testRows()...)
		}
	}
	if rows == nil {
		return nil, nil
	}
	text, err := testemit.GPUFile(file.Package, file.Header(generated.GPUTag), rows, file.Declared...)
	return map[string][]byte{file.Prefix + "_gpu_test.go": text}, err
}

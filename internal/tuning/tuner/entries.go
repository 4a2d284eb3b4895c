package tuner

import (
	"cmp"
	"runtime"
	"slices"
	"time"

	"github.com/kerngen/kerngen/internal/tuning/timing"
)

// GPUReport has the fields of the type that is stamped beside GPU kernels, so that one converts to it.
type GPUReport struct {
	Backend, Device                   string
	Err                               error
	Launches, Fallbacks               int
	LastFallback                      string
	Compile, Upload, Kernel, Download time.Duration
	UploadBytes, DownloadBytes        int64
}

// device returns the name of the one on which NameGPU is to be timed, or "".
func (s session) device() string {
	if s.GPUStatus == nil {
		return ""
	}
	status := s.GPUStatus()
	if status.Backend == "" {
		progress("  gpu: not timed: %v\n", status.Err)
	}
	return status.Device
}

// timeEntries times Name beside any NameParallel, and beside NameGPU if a device is named.
func (s session) timeEntries(device string) (e timing.Entries, err error) {
	e.Device = device
	onCPU := []string{timing.Dispatch}
	if s.Threshold != nil {
		e.Threads, onCPU = runtime.GOMAXPROCS(0), append(onCPU, timing.Parallel)
	}
	if e.Threads == 0 && e.Device == "" {
		return e, nil
	}
	s, end := s.byWall()
	defer end()
	progress("  entry points ")
	_, err = s.sweep(sizes, func(tr trial, _ []string) []*candidate {
		point := s.point(tr)
		candidates := s.record(&point, tr, onCPU, timing.Aligned)
		if e.Device != "" {
			s.recordGPU(&point, tr)
		}
		e.Points = append(e.Points, point)
		return candidates
	})
	progress("\n")
	if e.Device != "" {
		err = cmp.Or(s.GPUStatus().Err, err)
	}
	return e, err
}

// recordGPU adds a typical call of NameGPU to a point, unless no loop reaches the device.
// Calls are timed singly, so that the parts shown are those of the total shown.
func (s session) recordGPU(point *timing.Point, tr trial) {
	type call struct {
		took  time.Duration
		parts timing.DeviceWork
	}
	var calls []call
	run := tr.input.Place(timing.Aligned)
	run(timing.GPU, 1) // compiles, and allocates on the device
	for start := s.clock(); len(calls) < fewestRounds || len(calls) < mostRounds && s.clock()-start < s.budget/shares; {
		before, began := s.GPUStatus(), s.clock()
		run(timing.GPU, 1)
		took, after := s.clock()-began, s.GPUStatus()
		if after.Launches == before.Launches {
			return
		}
		calls = append(calls, call{took, timing.DeviceWork{
			Upload: after.Upload - before.Upload, Kernel: after.Kernel - before.Kernel,
			Download:      after.Download - before.Download,
			UploadBytes:   after.UploadBytes - before.UploadBytes,
			DownloadBytes: after.DownloadBytes - before.DownloadBytes}})
	}
	slices.SortFunc(calls, func(a, b call) int { return cmp.Compare(a.took, b.took) })
	typical := calls[len(calls)/4]
	measured := timing.Timing{Variant: timing.GPU, Placement: timing.Aligned, Calls: 1, Nanos: float64(typical.took)}
	point.Timings = append(point.Timings, measured)
	point.Device = typical.parts
}

// reportGPU says from which size the device beats the CPU. NameGPU always uses the device, so nothing is stored.
func (s session) reportGPU() error {
	device := s.device()
	if device == "" {
		return nil
	}
	e, err := s.timeEntries(device)
	if err != nil {
		return err
	}
	p, pays := e.PaysFrom(timing.GPU)
	verdict := "beats the CPU from"
	if !pays {
		p, verdict = e.Points[len(e.Points)-1], "never beats the CPU, up to"
	}
	progress("  gpu: with transfers, %s %s size %d\n", e.Device, verdict, p.N)
	for _, t := range p.Timings {
		progress("    %-8s %12v", t.Variant, time.Duration(t.Nanos))
		if d := p.Device; t.Variant == timing.GPU {
			progress(": upload %v (%d bytes), kernel %v, download %v (%d bytes)",
				d.Upload, d.UploadBytes, d.Kernel, d.Download, d.DownloadBytes)
		}
		progress("\n")
	}
	return nil
}

package tuner

import (
	"syscall"
	"time"
	"unsafe"
)

var (
	kernel32       = syscall.NewLazyDLL("kernel32.dll")
	counter        = kernel32.NewProc("QueryPerformanceCounter")
	ticksPerSecond = query(kernel32.NewProc("QueryPerformanceFrequency"))
)

func query(proc *syscall.LazyProc) (ticks int64) {
	_, _, _ = proc.Call(uintptr(unsafe.Pointer(&ticks))) // neither function can fail
	return ticks
}

// wallTime does without time.Now, which moves here in steps far longer than a sample.
func wallTime() time.Duration {
	return time.Duration(float64(query(counter)) / float64(ticksPerSecond) * float64(time.Second))
}

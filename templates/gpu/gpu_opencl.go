//go:build kerngen_gpu

package gpu

import (
	"errors"
	"os"
	"runtime"
	"unsafe"
)

// Constants of cl.h.
const (
	kerngenCLGPUs         = 1 << 2
	kerngenCLAllDevices   = 0xffffffff
	kerngenCLGroupSize    = 0x1004
	kerngenCLGroupSides   = 0x1005
	kerngenCLSingleConfig = 0x101b
	kerngenCLDeviceName   = 0x102b
	kerngenCLDoubleConfig = 0x1032
	kerngenCLBuildLog     = 0x1183
	kerngenCLKernelGroup  = 0x11b0
	kerngenCLReadWrite    = 1
	kerngenCLBlocking     = 1
	// Subnormals, infinities, rounding to nearest, and correctly rounded division and square root.
	kerngenCLLikeGo = 1<<0 | 1<<1 | 1<<2 | 1<<7
)

// kerngenOpenCL runs kernels on the first device whose arithmetic is Go's.
type kerngenOpenCL struct {
	kerngenLibrary
	device, context, queue uintptr
	deviceName             [256]byte
	status                 int32 // of the last function that made an object
}

const kerngenOpenCLFunctions = `clGetPlatformIDs clGetDeviceIDs clGetDeviceInfo clCreateContext clCreateCommandQueue
	clCreateProgramWithSource clBuildProgram clGetProgramBuildInfo clCreateKernel clGetKernelWorkGroupInfo
	clSetKernelArg clEnqueueNDRangeKernel clFinish
	clCreateBuffer clReleaseMemObject clEnqueueWriteBuffer clEnqueueReadBuffer clEnqueueCopyBuffer`

func kerngenOpenCLName() string {
	switch runtime.GOOS {
	case "windows":
		return "OpenCL.dll"
	case "darwin":
		return "/System/Library/Frameworks/OpenCL.framework/OpenCL"
	}
	return "libOpenCL.so.1"
}

// PoCL takes over the signals once, as it lists its devices. A fault in another goroutine
// at that moment can be fatal, so a program that asks for PoCL has that done before main.
func init() {
	if os.Getenv("KERNGEN_GPU") == "opencl" {
		kerngenInDriver(func() { kerngenFindOpenCL(true) })
	}
}

// kerngenFindOpenCL prefers a GPU, and takes another kind of device only if anyKind is set.
func kerngenFindOpenCL(anyKind bool) *kerngenOpenCL {
	// With this, PoCL lists its CPU without replacing any signal handler, even for a moment.
	const poclHandlers = "POCL_SIGFPE_HANDLER"
	if _, set := os.LookupEnv(poclHandlers); !anyKind && !set && os.Setenv(poclHandlers, "0") == nil {
		defer func() { _ = os.Unsetenv(poclHandlers) }()
	}
	c := new(kerngenOpenCL)
	c.load(kerngenLibraryPaths(kerngenOpenCLName()), kerngenOpenCLFunctions)
	var platforms [16]uintptr
	c.call("clGetPlatformIDs", uintptr(len(platforms)), uintptr(unsafe.Pointer(&platforms)), 0)
	if c.choose(platforms[:], kerngenCLGPUs); anyKind {
		c.choose(platforms[:], kerngenCLAllDevices)
	}
	if c.device == 0 {
		c.fail(errors.New("OpenCL has no suitable device: one with float64, subnormals and correctly rounded division"))
	}
	return c
}

func kerngenOpenOpenCL(anyKind bool) (kerngenBackend, error) {
	c := kerngenFindOpenCL(anyKind)
	c.call("clGetDeviceInfo", c.device, kerngenCLDeviceName,
		uintptr(len(c.deviceName)), uintptr(unsafe.Pointer(&c.deviceName)), 0)
	c.context = c.create("clCreateContext", 0, 1, uintptr(unsafe.Pointer(&c.device)), 0, 0)
	c.queue = c.create("clCreateCommandQueue", c.context, c.device, 0)
	return c, c.failure()
}

func (c *kerngenOpenCL) choose(platforms []uintptr, kinds uintptr) {
	for _, platform := range platforms {
		var devices [16]uintptr
		// A platform without such devices reports that as an error.
		if platform == 0 || int32(c.invoke("clGetDeviceIDs", platform, kinds,
			uintptr(len(devices)), uintptr(unsafe.Pointer(&devices)), 0)) != 0 {
			continue
		}
		for _, device := range devices {
			if c.device == 0 && device != 0 && c.number(device, kerngenCLDoubleConfig) != 0 &&
				c.number(device, kerngenCLSingleConfig)&kerngenCLLikeGo == kerngenCLLikeGo {
				c.device = device
			}
		}
	}
}

// number returns a property of a device, or the first element of one that is a list.
func (c *kerngenOpenCL) number(device, which uintptr) uint64 {
	var list [16]uint64
	c.call("clGetDeviceInfo", device, which, unsafe.Sizeof(list), uintptr(unsafe.Pointer(&list)), 0)
	return list[0]
}

func (c *kerngenOpenCL) largestGroup(kernels ...uintptr) int {
	largest := uint64(kerngenGroupSize)
	limits := []uint64{c.number(c.device, kerngenCLGroupSize), c.number(c.device, kerngenCLGroupSides)}
	for _, kernel := range kernels {
		var limit uint64
		c.call("clGetKernelWorkGroupInfo", kernel, c.device, kerngenCLKernelGroup, 8, uintptr(unsafe.Pointer(&limit)),
			0)
		limits = append(limits, limit)
	}
	for _, limit := range limits {
		if 0 < limit && limit < largest {
			largest = limit
		}
	}
	return int(largest)
}

// create calls a function that returns an object, and its status through a last argument.
//
//go:uintptrescapes
func (c *kerngenOpenCL) create(name string, args ...uintptr) uintptr {
	// c is on the heap, so it does not move.
	object := c.invoke(name, append(args, uintptr(unsafe.Pointer(&c.status)))...)
	c.check(name, c.status)
	return object
}

func (c *kerngenOpenCL) name() string       { return kerngenGoString(c.deviceName[:]) }
func (c *kerngenOpenCL) within(work func()) { work() }
func (c *kerngenOpenCL) wait()              { c.call("clFinish", c.queue) }

func (c *kerngenOpenCL) compile(source string, names ...string) (kernels []uintptr) {
	text := kerngenCString(source)
	program := c.create("clCreateProgramWithSource", c.context, 1, uintptr(unsafe.Pointer(&text)), 0)
	options := kerngenCString("-w -cl-fp32-correctly-rounded-divide-sqrt")
	c.call("clBuildProgram", program, 0, 0, uintptr(unsafe.Pointer(options)), 0, 0)
	c.explain(func() []byte {
		log := make([]byte, 1<<20)
		c.call("clGetProgramBuildInfo", program, c.device, kerngenCLBuildLog,
			uintptr(len(log)), uintptr(unsafe.Pointer(&log[0])), 0)
		return log
	})
	for _, name := range names {
		kernels = append(kernels, c.create("clCreateKernel", program, uintptr(unsafe.Pointer(kerngenCString(name)))))
	}
	return kernels
}

func (c *kerngenOpenCL) allocate(size int64) uintptr {
	return c.create("clCreateBuffer", c.context, kerngenCLReadWrite, uintptr(size), 0)
}

func (c *kerngenOpenCL) free(memory uintptr) { c.call("clReleaseMemObject", memory) }

func (c *kerngenOpenCL) upload(to kerngenPlace, from []byte) {
	c.call("clEnqueueWriteBuffer", c.queue, to.memory, kerngenCLBlocking,
		uintptr(to.offset), uintptr(len(from)), uintptr(unsafe.Pointer(&from[0])), 0, 0, 0)
}

func (c *kerngenOpenCL) download(to []byte, from kerngenPlace) {
	c.call("clEnqueueReadBuffer", c.queue, from.memory, kerngenCLBlocking,
		uintptr(from.offset), uintptr(len(to)), uintptr(unsafe.Pointer(&to[0])), 0, 0, 0)
}

func (c *kerngenOpenCL) copy(to, from kerngenPlace, size int64) {
	c.call("clEnqueueCopyBuffer", c.queue, from.memory, to.memory,
		uintptr(from.offset), uintptr(to.offset), uintptr(size), 0, 0, 0)
}

func (c *kerngenOpenCL) launch(kernel uintptr, groups int64, groupSize int, args []uint64) {
	for i := range args {
		c.call("clSetKernelArg", kernel, uintptr(i), unsafe.Sizeof(args[i]), uintptr(unsafe.Pointer(&args[i])))
	}
	all, each := uintptr(groups)*uintptr(groupSize), uintptr(groupSize)
	c.call("clEnqueueNDRangeKernel", c.queue, kernel, 1, 0,
		uintptr(unsafe.Pointer(&all)), uintptr(unsafe.Pointer(&each)), 0, 0, 0)
}

//go:build kerngen_gpu

package gpu

import (
	"errors"
	"unsafe"
)

// Constants of cl.h.
const (
	kerngenCLGPUs         = 1 << 2
	kerngenCLAllDevices   = 0xffffffff
	kerngenCLSingleConfig = 0x101b
	kerngenCLDeviceName   = 0x102b
	kerngenCLDoubleConfig = 0x1032
	kerngenCLBuildLog     = 0x1183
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

// kerngenOpenOpenCL prefers a GPU, and takes another kind of device only if anyKind is set.
func kerngenOpenOpenCL(anyKind bool) (kerngenBackend, error) {
	c := new(kerngenOpenCL)
	c.load([]string{"libOpenCL.so.1", "OpenCL.dll", "/System/Library/Frameworks/OpenCL.framework/OpenCL"},
		`clGetPlatformIDs clGetDeviceIDs clGetDeviceInfo clCreateContext clCreateCommandQueue clCreateProgramWithSource
		clBuildProgram clGetProgramBuildInfo clCreateKernel clSetKernelArg clEnqueueNDRangeKernel clFinish
		clCreateBuffer clReleaseMemObject clEnqueueWriteBuffer clEnqueueReadBuffer clEnqueueCopyBuffer`)
	var platforms [16]uintptr
	c.call("clGetPlatformIDs", uintptr(len(platforms)), uintptr(unsafe.Pointer(&platforms)), 0)
	if c.choose(platforms[:], kerngenCLGPUs); anyKind {
		c.choose(platforms[:], kerngenCLAllDevices)
	}
	if c.device == 0 {
		c.fail(errors.New("OpenCL has no suitable device: one with float64, subnormals and correctly rounded division"))
	}
	c.call("clGetDeviceInfo", c.device, kerngenCLDeviceName, uintptr(len(c.deviceName)), uintptr(unsafe.Pointer(&c.deviceName)), 0)
	c.context = c.create("clCreateContext", 0, 1, uintptr(unsafe.Pointer(&c.device)), 0, 0)
	c.queue = c.create("clCreateCommandQueue", c.context, c.device, 0)
	return c, c.failure()
}

func (c *kerngenOpenCL) choose(platforms []uintptr, kinds uintptr) {
	for _, platform := range platforms {
		var devices [16]uintptr
		// A platform without such devices reports that as an error.
		if platform == 0 || int32(c.invoke("clGetDeviceIDs", platform, kinds, uintptr(len(devices)), uintptr(unsafe.Pointer(&devices)), 0)) != 0 {
			continue
		}
		for _, device := range devices {
			if c.device == 0 && device != 0 && c.config(device, kerngenCLSingleConfig)&kerngenCLLikeGo == kerngenCLLikeGo && c.config(device, kerngenCLDoubleConfig) != 0 {
				c.device = device
			}
		}
	}
}

func (c *kerngenOpenCL) config(device, which uintptr) (flags uint64) {
	c.call("clGetDeviceInfo", device, which, unsafe.Sizeof(flags), uintptr(unsafe.Pointer(&flags)), 0)
	return flags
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

func (c *kerngenOpenCL) name() string { return kerngenGoString(c.deviceName[:]) }
func (c *kerngenOpenCL) enter()       {}
func (c *kerngenOpenCL) wait()        { c.call("clFinish", c.queue) }

func (c *kerngenOpenCL) compile(source string, names ...string) (kernels []uintptr) {
	text := kerngenCString(source)
	program := c.create("clCreateProgramWithSource", c.context, 1, uintptr(unsafe.Pointer(&text)), 0)
	c.call("clBuildProgram", program, 0, 0, uintptr(unsafe.Pointer(kerngenCString("-w -cl-fp32-correctly-rounded-divide-sqrt"))), 0, 0)
	c.explain(func() []byte {
		log := make([]byte, 1<<20)
		c.call("clGetProgramBuildInfo", program, c.device, kerngenCLBuildLog, uintptr(len(log)), uintptr(unsafe.Pointer(&log[0])), 0)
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
	c.call("clEnqueueWriteBuffer", c.queue, to.memory, kerngenCLBlocking, uintptr(to.offset), uintptr(len(from)), uintptr(unsafe.Pointer(&from[0])), 0, 0, 0)
}

func (c *kerngenOpenCL) download(to []byte, from kerngenPlace) {
	c.call("clEnqueueReadBuffer", c.queue, from.memory, kerngenCLBlocking, uintptr(from.offset), uintptr(len(to)), uintptr(unsafe.Pointer(&to[0])), 0, 0, 0)
}

func (c *kerngenOpenCL) copy(to, from kerngenPlace, size int64) {
	c.call("clEnqueueCopyBuffer", c.queue, from.memory, to.memory, uintptr(from.offset), uintptr(to.offset), uintptr(size), 0, 0, 0)
}

func (c *kerngenOpenCL) launch(kernel uintptr, groups int64, args []uint64) {
	for i := range args {
		c.call("clSetKernelArg", kernel, uintptr(i), unsafe.Sizeof(args[i]), uintptr(unsafe.Pointer(&args[i])))
	}
	all, each := uintptr(groups*kerngenGroupSize), uintptr(kerngenGroupSize)
	c.call("clEnqueueNDRangeKernel", c.queue, kernel, 1, 0, uintptr(unsafe.Pointer(&all)), uintptr(unsafe.Pointer(&each)), 0, 0, 0)
}

//go:build kerngen_gpu

package gpu

import (
	"fmt"
	"runtime"
	"unsafe"
)

// Attributes of a device, from cuda.h.
const (
	kerngenCUDAMajor = 75
	kerngenCUDAMinor = 76
)

// kerngenCUDA runs kernels on the first device, with NVRTC as its compiler.
type kerngenCUDA struct {
	kerngenLibrary
	context      uintptr
	device       [256]byte
	major, minor int32
}

var kerngenNVRTC = []string{"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so", "nvrtc64_130_0.dll", "nvrtc64_120_0.dll"}

const kerngenNVRTCFunctions = `nvrtcCreateProgram nvrtcCompileProgram nvrtcGetProgramLogSize nvrtcGetProgramLog
	nvrtcGetCUBINSize nvrtcGetCUBIN nvrtcDestroyProgram`

func kerngenOpenCUDA() (kerngenBackend, error) {
	c := new(kerngenCUDA)
	c.load([]string{"libcuda.so.1", "nvcuda.dll"}, `cuInit cuDeviceGet cuDeviceGetName cuDeviceGetAttribute cuDevicePrimaryCtxRetain
		cuCtxSetCurrent cuCtxSynchronize cuModuleLoadData cuModuleGetFunction cuLaunchKernel
		cuMemAlloc_v2 cuMemFree_v2 cuMemcpyHtoD_v2 cuMemcpyDtoH_v2 cuMemcpyDtoD_v2`)
	c.load(kerngenNVRTC, kerngenNVRTCFunctions)
	var device int32
	c.call("cuInit", 0)
	c.call("cuDeviceGet", uintptr(unsafe.Pointer(&device)), 0)
	c.call("cuDeviceGetName", uintptr(unsafe.Pointer(&c.device)), uintptr(len(c.device)), uintptr(device))
	c.call("cuDeviceGetAttribute", uintptr(unsafe.Pointer(&c.major)), kerngenCUDAMajor, uintptr(device))
	c.call("cuDeviceGetAttribute", uintptr(unsafe.Pointer(&c.minor)), kerngenCUDAMinor, uintptr(device))
	c.call("cuDevicePrimaryCtxRetain", uintptr(unsafe.Pointer(&c.context)), uintptr(device))
	return c, c.failure()
}

func (c *kerngenCUDA) name() string { return kerngenGoString(c.device[:]) }
func (c *kerngenCUDA) enter()       { c.call("cuCtxSetCurrent", c.context) }
func (c *kerngenCUDA) wait()        { c.call("cuCtxSynchronize") }

// build compiles source, and returns what the function named getter gives.
func (c *kerngenCUDA) build(source, getter string) []byte {
	var program uintptr
	c.call("nvrtcCreateProgram", uintptr(unsafe.Pointer(&program)), uintptr(unsafe.Pointer(kerngenCString(source))), 0, 0, 0, 0)
	read := func(what string) []byte {
		var size uintptr
		c.call(what+"Size", program, uintptr(unsafe.Pointer(&size)))
		data := make([]byte, size+1)
		c.call(what, program, uintptr(unsafe.Pointer(&data[0])))
		return data
	}
	options := []*byte{kerngenCString(fmt.Sprintf("--gpu-architecture=sm_%d%d", c.major, c.minor)), kerngenCString("--fmad=false"), kerngenCString("-w")}
	c.call("nvrtcCompileProgram", program, uintptr(len(options)), uintptr(unsafe.Pointer(&options[0])))
	c.explain(func() []byte { return read("nvrtcGetProgramLog") })
	code := read(getter)
	c.call("nvrtcDestroyProgram", uintptr(unsafe.Pointer(&program)))
	return code
}

func (c *kerngenCUDA) compile(source string, names ...string) []uintptr {
	var module uintptr
	// Machine code, unlike PTX, loads in a driver that is older than the compiler.
	code := c.build(source, "nvrtcGetCUBIN")
	c.call("cuModuleLoadData", uintptr(unsafe.Pointer(&module)), uintptr(unsafe.Pointer(&code[0])))
	kernels := make([]uintptr, len(names))
	for i, name := range names {
		c.call("cuModuleGetFunction", uintptr(unsafe.Pointer(&kernels[i])), module, uintptr(unsafe.Pointer(kerngenCString(name))))
	}
	return kernels
}

func (c *kerngenCUDA) allocate(size int64) (memory uintptr) {
	c.call("cuMemAlloc_v2", uintptr(unsafe.Pointer(&memory)), uintptr(size))
	return memory
}

func (c *kerngenCUDA) free(memory uintptr) { c.call("cuMemFree_v2", memory) }

func (p kerngenPlace) address() uintptr { return p.memory + uintptr(p.offset) }

func (c *kerngenCUDA) upload(to kerngenPlace, from []byte) {
	c.call("cuMemcpyHtoD_v2", to.address(), uintptr(unsafe.Pointer(&from[0])), uintptr(len(from)))
}

func (c *kerngenCUDA) download(to []byte, from kerngenPlace) {
	c.call("cuMemcpyDtoH_v2", uintptr(unsafe.Pointer(&to[0])), from.address(), uintptr(len(to)))
}

func (c *kerngenCUDA) copy(to, from kerngenPlace, size int64) {
	c.call("cuMemcpyDtoD_v2", to.address(), from.address(), uintptr(size))
}

func (c *kerngenCUDA) launch(kernel uintptr, groups int64, args []uint64) {
	pointers := make([]*uint64, len(args))
	for i := range args {
		pointers[i] = &args[i]
	}
	c.call("cuLaunchKernel", kernel, uintptr(groups), 1, 1, kerngenGroupSize, 1, 1, 0, 0, uintptr(unsafe.Pointer(&pointers[0])), 0)
	runtime.KeepAlive(pointers)
}

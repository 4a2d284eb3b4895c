//go:build kerngen_gpu

package gpu

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unsafe"
)

const kerngenNVRTCFunctions = `nvrtcVersion nvrtcCreateProgram nvrtcCompileProgram nvrtcDestroyProgram
	nvrtcGetProgramLogSize nvrtcGetProgramLog nvrtcGetCUBINSize nvrtcGetCUBIN`

// kerngenNVRTC returns where NVRTC may be, newest first.
func kerngenNVRTC() []string {
	if runtime.GOOS == "windows" {
		return kerngenLibraryPaths("nvrtc64_130_0.dll", "nvrtc64_120_0.dll")
	}
	return kerngenLibraryPaths("libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so")
}

// chooseCompiler takes the first NVRTC that works here. A newer one drops old devices and needs a newer driver.
func (c *kerngenCUDA) chooseCompiler() {
	var reasons []error
	for _, path := range kerngenNVRTC() {
		if !c.load([]string{path}, kerngenNVRTCFunctions) {
			reasons = append(reasons, c.failure())
			continue
		}
		kerngenLoadBuiltins(path)
		var major, minor int32
		c.call("nvrtcVersion", uintptr(unsafe.Pointer(&major)), uintptr(unsafe.Pointer(&minor)))
		if major > c.version/1000 {
			c.fail(fmt.Errorf("it needs a driver for CUDA %d", major))
		}
		if c.compile(`extern "C" __global__ void run() {}`, "run"); !c.failed() {
			return
		}
		reasons = append(reasons, fmt.Errorf("%s: %s", path, strings.TrimSpace(c.failure().Error())))
	}
	c.fail(fmt.Errorf("no NVRTC works for sm_%d%d and a driver for CUDA %d.%d:\n%w",
		c.major, c.minor, c.version/1000, c.version%1000/10, errors.Join(reasons...)))
}

// kerngenLoadBuiltins loads the DLL beside NVRTC that it later asks for by name,
// which Windows would not look for there.
func kerngenLoadBuiltins(nvrtc string) {
	if folder := filepath.Dir(nvrtc); filepath.IsAbs(folder) {
		names, _ := fs.Glob(os.DirFS(folder), "nvrtc-builtins64_*.dll")
		for _, name := range names {
			_, _ = kerngenOpenLibrary(filepath.Join(folder, name)) // NVRTC itself says if it misses it
		}
	}
}

// build compiles source, and returns what the function named getter gives.
func (c *kerngenCUDA) build(source, getter string) []byte {
	var program uintptr
	text := kerngenCString(source)
	c.call("nvrtcCreateProgram", uintptr(unsafe.Pointer(&program)), uintptr(unsafe.Pointer(text)), 0, 0, 0, 0)
	if c.failed() {
		return []byte{0}
	}
	read := func(what string) []byte {
		var size uintptr
		c.call(what+"Size", program, uintptr(unsafe.Pointer(&size)))
		data := make([]byte, size+1)
		c.call(what, program, uintptr(unsafe.Pointer(&data[0])))
		return data
	}
	architecture := fmt.Sprintf("--gpu-architecture=sm_%d%d", c.major, c.minor)
	options := []*byte{kerngenCString(architecture), kerngenCString("--fmad=false"), kerngenCString("-w")}
	c.call("nvrtcCompileProgram", program, uintptr(len(options)), uintptr(unsafe.Pointer(&options[0])))
	c.explain(func() []byte { return read("nvrtcGetProgramLog") })
	code := read(getter)
	c.undo("nvrtcDestroyProgram", uintptr(unsafe.Pointer(&program)))
	return code
}

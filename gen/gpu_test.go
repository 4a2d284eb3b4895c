package gen_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/kerngen/kerngen/gen"
	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

// gpuTests is the test program of testdata/gpu.
type gpuTests struct{ program, dir string }

func (g gpuTests) run(t *testing.T, env []string, args ...string) {
	t.Helper()
	cmd := exec.Command(g.program, append(args, "-test.timeout=4m")...)
	cmd.Dir, cmd.Env = g.dir, append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v: %v\n%s", env, err, out)
	}
}

// TestGPUKernels uses the device that KERNGEN_GPU chooses, if any, and then a mock of CUDA.
func TestGPUKernels(t *testing.T) {
	dir := testmodule.New(t, testmodule.Read(t, "../testdata/gpu"))
	testmodule.Require(t, dir, "github.com/ebitengine/purego")
	generate(t, gen.Config{Dir: dir})
	g := gpuTests{filepath.Join(t.TempDir(), "gpu.test"), dir}
	t.Setenv("CGO_ENABLED", "0")
	testmodule.Go(t, dir, "test", "-c", "-tags=kerngen_gpu", "-o", g.program)
	g.run(t, nil, "-test.short", "-test.skip=Variants")
	g.run(t, nil, "-test.run=SignalsAreKept")
	gpuTests{g.program, "../out/suite"}.run(t, nil, "-test.run=CUDASources")
	g.run(t, nil, "-test.run=SignalsWhileOpening")
	g.run(t, []string{"KERNGEN_GPU="}, "-test.run=SignalsWhileOpening")
	g.run(t, []string{"KERNGEN_GPU=off"}, "-test.run=WithoutDevice")
	g.run(t, []string{"KERNGEN_GPU=abacus"}, "-test.run=WithoutDevice")
	t.Run("SmallGroups", g.smallGroups)
	t.Run("MockCUDA", g.mockCUDA)
}

func (g gpuTests) smallGroups(t *testing.T) {
	if os.Getenv("KERNGEN_GPU") != "opencl" {
		t.Skip("set KERNGEN_GPU=opencl, with PoCL installed")
	}
	for _, size := range []string{"128", "100", "1"} {
		g.run(t, []string{"POCL_MAX_WORK_GROUP_SIZE=" + size}, "-test.run=OneOrder|LargeReductions|RowsInPlace|Options")
	}
}

func (g gpuTests) mockCUDA(t *testing.T) {
	if _, err := exec.LookPath("cc"); err != nil || runtime.GOOS != "linux" {
		t.Skip("the mock needs Linux and a C compiler")
	}
	driver, toolkit := t.TempDir(), t.TempDir()
	compilers := filepath.Join(toolkit, "lib64")
	build := func(folder, library, source, define string) {
		testmodule.Write(t, folder, files{library: ""})
		cmd := exec.Command("cc", "-shared", "-fPIC", "-D"+define, "-o", filepath.Join(folder, library), source, "-ldl")
		cmd.Dir = filepath.Join(g.dir, "mock")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", library, err, out)
		}
	}
	build(driver, "libcuda.so.1", "driver.c", `DEVICE_H="`+filepath.Join(g.dir, "mock", "device.h")+`"`)
	build(compilers, "libnvrtc.so.12", "nvrtc.c", "MAJOR=12")
	build(compilers, "libnvrtc.so.13", "nvrtc.c", "MAJOR=13")
	machine := func(libraries, arch, version string, more ...string) []string {
		return append(more, "KERNGEN_GPU=cuda", "MOCK_ARCH="+arch, "MOCK_DRIVER="+version,
			"LD_LIBRARY_PATH="+driver+":"+libraries)
	}

	libraries := []string{compilers}
	if both := os.Getenv("KERNGEN_TEST_NVRTC_12_AND_13"); both != "" { // a folder with the real ones
		libraries = append(libraries, both)
	}
	for _, path := range libraries {
		for _, c := range []struct{ arch, version, want string }{
			{"80", "13000", "13"}, {"80", "12080", "12"}, {"70", "13000", "12"}, {"61", "12020", "12"},
			{"35", "13000", "--gpu-architecture"}, {"80", "11080", "needs a driver for CUDA 12"},
		} {
			g.run(t, machine(path, c.arch, c.version, "WANT_NVRTC="+c.want), "-test.run=CUDACompiler|SignalsDuring")
		}
	}
	g.run(t, machine("", "70", "13000", "WANT_NVRTC=12", "CUDA_PATH_V12_0="+toolkit), "-test.run=CUDACompiler")
	g.run(t, machine(compilers, "80", "13000"), "-test.run=ThreadsContext")
	g.run(t, machine(compilers, "80", "13000"), "-test.run=SignalsAreKept")
	t.Run("Kernels", func(t *testing.T) {
		if os.Getenv("KERNGEN_GPU") == "" {
			t.Skip("this takes minutes; set KERNGEN_GPU, as .ci/gpu does")
		}
		// The mock is too slow for long loops and for many sums.
		g.run(t, machine(compilers, "80", "13000"), "-test.short",
			"-test.skip=Variants|CUDASources|Large|OneOrder|Later|Stay|TestSum|ExtremesGPU")
	})
}

func TestGPUKeepsThePromise(t *testing.T) {
	if os.Getenv("KERNGEN_GPU") == "" {
		t.Skip("set KERNGEN_GPU to name a device")
	}
	cfg := userModule(t, "promise")
	testmodule.Require(t, cfg.Dir, "github.com/ebitengine/purego")
	generate(t, cfg)
	testmodule.Go(t, cfg.Dir, "test", "-tags=kerngen_gpu", "-run=OnTheGPU", ".")
}

func TestGPURefusals(t *testing.T) {
	for body, want := range map[string]string{
		"s += x[i]; x[i] = s": "cannot run f on a GPU: each iteration uses this running value",
		"x[i+20] = x[i]":      "uses an element that another stores",
		"x[at[i]] = 1":        "its index is not a fixed multiple",
	} {
		src := "package p\n//kerngen:kernel gpu\nfunc f(x []float32, at []int32) (s float32) {\n" +
			"for i := range at {" + body + "}\nreturn s\n}"
		refuse(t, want, gen.Config{Dir: testmodule.New(t, files{"k.go": src})})
	}
	counts := "package p\n//kerngen:kernel gpu\nfunc f(n int) (j int) {\nfor range n { j += 3 }\nreturn j\n}"
	refuse(t, "leaves threads nothing to do", gen.Config{Dir: testmodule.New(t, files{"k.go": counts})})
	dir := testmodule.New(t, files{"k.go": kernelFile("twice"), "own.go": "package p\nfunc GPUStatus() {}"})
	refuse(t, "GPUStatus is reserved", gen.Config{Dir: dir, Options: gen.Options{GPU: true}})
}

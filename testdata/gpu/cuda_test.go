//go:build kerngen_gpu

package gpu

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// TestCUDASources compiles the programs of the generated package in the working
// directory, with NVRTC and then ptxas. It needs no device.
func TestCUDASources(t *testing.T) {
	if os.Getenv("KERNGEN_TEST_NVRTC") == "" {
		t.Skip("set KERNGEN_TEST_NVRTC=1, with NVRTC and ptxas on the paths")
	}
	compiler := &kerngenCUDA{major: 8}
	compiler.load(kerngenNVRTC, kerngenNVRTCFunctions+" nvrtcGetPTXSize nvrtcGetPTX")
	names, err := filepath.Glob("*_kerngen_gpu.go")
	check(t, err, compiler.failure())
	ptx, compiled := filepath.Join(t.TempDir(), "kernel.ptx"), 0
	for _, name := range names {
		text, err := os.ReadFile(name)
		check(t, err)
		for _, source := range regexp.MustCompile("source: `([^`]+)`").FindAllSubmatch(text, -1) {
			program := kerngenProgram{headers: &kerngenGPUHeaders, source: string(source[1])}
			for _, options := range []GPUOptions{{}, {CheckOnDevice: true, NoReadOnlyCache: true, NoTiles: true}} {
				code := kerngenGoString(compiler.build(program.text("cuda", options), "nvrtcGetPTX"))
				check(t, compiler.failure(), os.WriteFile(ptx, []byte(code), 0o666))
				if out, err := exec.Command("ptxas", "-arch=sm_90", "-o", ptx+".cubin", ptx).CombinedOutput(); err != nil {
					t.Fatalf("%s: %v\n%s", name, err, out)
				}
				compiled++
			}
		}
	}
	if compiled == 0 {
		t.Fatal("found no program")
	}
}

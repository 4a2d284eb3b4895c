package gen_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/kerngen/kerngen/gen"
	"github.com/kerngen/kerngen/internal/testmodule"
)

// TestGPUKernels uses the device that KERNGEN_GPU chooses. Without one, only the fallback is tested.
func TestGPUKernels(t *testing.T) {
	dir := testmodule.New(t, testmodule.Read(t, "../testdata/gpu"))
	testmodule.Require(t, dir, "github.com/ebitengine/purego")
	generate(t, gen.Config{Dir: dir})
	program := filepath.Join(t.TempDir(), "gpu.test")
	testmodule.Go(t, dir, "test", "-c", "-tags=kerngen_gpu", "-o", program)
	run := func(in string, env []string, args ...string) {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = in, append(os.Environ(), env...)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%v: %v\n%s", env, err, out)
		}
	}
	run(dir, nil, "-test.short", "-test.skip=Variants")
	run("../out/suite", nil, "-test.run=CUDASources")
	run(dir, []string{"KERNGEN_GPU=off"}, "-test.run=WithoutDevice")
	run(dir, []string{"KERNGEN_GPU=abacus"}, "-test.run=WithoutDevice")
}

func TestGPURefusals(t *testing.T) {
	for body, want := range map[string]string{
		"s += x[i]; x[i] = s": "cannot run f on a GPU: each iteration uses this running value",
		"x[i+20] = x[i]":      "uses an element that another stores",
		"x[at[i]] = 1":        "its index is not a fixed multiple",
	} {
		src := "package p\n//kerngen:kernel gpu\nfunc f(x []float32, at []int32) (s float32) {\nfor i := range at {" + body + "}\nreturn s\n}"
		refuse(t, want, gen.Config{Dir: testmodule.New(t, files{"k.go": src})})
	}
	counts := "package p\n//kerngen:kernel gpu\nfunc f(n int) (j int) {\nfor range n { j += 3 }\nreturn j\n}"
	refuse(t, "leaves threads nothing to do", gen.Config{Dir: testmodule.New(t, files{"k.go": counts})})
	dir := testmodule.New(t, files{"k.go": kernelFile("twice"), "own.go": "package p\nfunc GPUStatus() {}"})
	refuse(t, "GPUStatus is reserved", gen.Config{Dir: dir, Options: gen.Options{GPU: true}})
}

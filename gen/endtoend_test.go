package gen_test

import (
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/kerngen/kerngen/gen"
	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

var update = flag.Bool("update", false, "rewrite the files in testdata/golden")

// userModule copies a directory of testdata into a new module.
func userModule(t *testing.T, name string) gen.Config {
	return gen.Config{Dir: testmodule.New(t, testmodule.Read(t, filepath.Join("..", "testdata", name)))}
}

func TestGeneratedTestsPassUntilAssemblyIsBroken(t *testing.T) {
	cfg := userModule(t, "kernels")
	written := generate(t, cfg)
	testmodule.Go(t, cfg.Dir, "vet", ".")
	testmodule.Go(t, cfg.Dir, "test", ".")
	if !strings.Contains(written["kernels_kerngen.go"], "// Total returns the sum of x.\n") {
		t.Error("Total lacks the doc comment of total")
	}

	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		t.Skip("breaking the assembly needs AVX2")
	}
	const assembly = "kernels_kerngen_amd64.s"
	broken := strings.NewReplacer("VFMADD", "VFMSUB", "VADDPD", "VSUBPD").Replace(written[assembly])
	testmodule.Write(t, cfg.Dir, files{assembly: broken})
	cmd := exec.Command("go", "test", "-run", "Axpy|Total|FirstAbove", ".")
	cmd.Dir = cfg.Dir
	out, err := cmd.CombinedOutput()
	for report, want := range map[string]bool{
		"Axpy, variant avx2": true, "Total[float64], variant avx2": true, "variant go": false, "FirstAbove": false,
	} {
		if err == nil || strings.Contains(string(out), report) != want {
			t.Errorf("go test: %v; want a report of %q to be %v in\n%s", err, report, want, out)
		}
	}
	refuse(t, assembly+": stale", gen.Config{Dir: cfg.Dir, Check: true})
}

func TestOutputDependsOnlyOnTheProgram(t *testing.T) {
	want := generate(t, userModule(t, "kernels"))

	// Another directory, one worker, and the source as a Windows editor saves it.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	cfg := userModule(t, "kernels")
	testmodule.Write(t, cfg.Dir, files{"kernels.go": "\ufeff" + strings.ReplaceAll(want["kernels.go"], "\n", "\r\n")})
	got := generate(t, cfg)
	got["kernels.go"] = want["kernels.go"]
	if !maps.Equal(got, want) {
		t.Error("the output differs")
	}
}

func TestAwkwardNames(t *testing.T) {
	dir := testmodule.New(t, files{"größe x.go": `//go:build !plan9

package größe

//kerngen:kernel
func übermaß(g, AX, X0 []float32, π float32) (Σ float32) {
	for 位置 := range g {
		Σ += g[位置]*π + AX[位置]*X0[位置] // */ "\
	}
	return Σ
}`})
	generate(t, gen.Config{Dir: dir})
	testmodule.Go(t, dir, "vet", ".")
	testmodule.Go(t, dir, "test", ".")
}

// The later lanes lie further off than the offset of an x86 address can say.
func TestHugeStridesAssemble(t *testing.T) {
	dir := testmodule.New(t, files{"k.go": `package p

//kerngen:kernel
func gather(out, x []uint8) { for i := range out { out[i] = x[i<<27] + 1 } }

//kerngen:kernel
func scatter(out, x []uint8) { for i, v := range x { out[i<<27] = v * 3 } }`})
	generate(t, gen.Config{Dir: dir})
	testmodule.Go(t, dir, "build", ".")
}

// TestGoldenIR shows in review what a change to a pass does to simple kernels.
func TestGoldenIR(t *testing.T) {
	cfg := userModule(t, "kernels")
	cfg.ShowIR, cfg.Options = true, gen.Options{Chains: 1, Rows: 1, ISAs: []gen.ISA{"avx2"}}
	modelled := regexp.MustCompile(`; modelled at .*`)
	for _, name := range []string{"axpy", "firstAbove", "rowSums"} {
		var out strings.Builder
		if cfg.Only = []string{name}; gen.Explain(&out, cfg) != nil {
			t.Fatalf("cannot explain %s", name)
		}
		got, path := modelled.ReplaceAllString(out.String(), ""), filepath.Join("..", "testdata", "golden", name+".txt")
		if *update {
			testmodule.Write(t, ".", files{path: got})
		}
		if want, err := os.ReadFile(path); err != nil || got != string(want) {
			t.Errorf("%s is out of date (%v); run go test ./gen -run GoldenIR -update, and review the difference",
				path, err)
		}
	}
}

package fuzz

import (
	"flag"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kerngen/kerngen/internal/verify/fuzz/kernel"
)

func run(t *testing.T, config Config) *Report {
	t.Helper()
	config.Seed, config.BatchSize, config.Timeout = 1, config.Count, 5*time.Minute
	report, err := Run(config)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

var kernels = flag.Int("kernels", 50, "how many random kernels each test of kerngen takes")

func TestKerngen(t *testing.T) {
	count, leastAccepted := *kernels, *kernels*7/10
	report := run(t, Config{Count: count, MaxFailures: 3})
	for _, failure := range report.Failures {
		t.Error(failure)
	}
	if report.Refused > count-leastAccepted {
		t.Errorf("kerngen accepted fewer than %d kernels:\n%s", leastAccepted, report)
	}
	t.Log(report.Totals())
	if report.Vector < count*2/3 || report.Scalar < count/25 || report.Called < report.Fast*9/10 {
		t.Errorf("too few kernels run on a fast path: %s", report.Totals())
	}
	if report.Ordinary < report.Trials*2/3 {
		t.Errorf("too few inputs can reach vector code: %s", report.Totals())
	}
}

func TestEveryStage(t *testing.T) {
	report := run(t, Config{First: 200, Count: *kernels, MaxFailures: 3, Interpret: 8})
	for _, failure := range report.Failures {
		t.Error(failure)
	}
	if checked := report.Checked; checked.Nests < *kernels || checked.Unreached > checked.Nests/5 {
		t.Errorf("too little was checked: %s", report.Totals())
	}
}

// TestPlantedFaults checks the fuzzer itself, against a stand-in for kerngen.
func TestPlantedFaults(t *testing.T) {
	standIn := filepath.Join(t.TempDir(), "standin.exe")
	if _, err := goCommand("build", "-o", standIn, "./testdata/standin"); err != nil {
		t.Fatal(err)
	}
	const trigger = "min("
	// The batch has at least two kernels with the fault, and ends with one without.
	affected, count := map[int]bool{}, 0
	for ; len(affected) < 2 || affected[count-1]; count++ {
		if source, _ := kernel.New(1, count).Source("k"); strings.Contains(source, trigger) {
			affected[count] = true
		}
	}
	planted := func(fault string) Config {
		flags := []string{"-fault", fault, "-in", trigger}
		return Config{Count: count, MaxFailures: count, Kerngen: standIn, GenFlags: flags}
	}

	t.Run("refuse", func(t *testing.T) {
		report := run(t, planted("refuse"))
		if report.Refused != len(affected) || report.Passed != count-len(affected) || len(report.Refusals) != 1 {
			t.Errorf("want %d refused for one reason and the rest passed, got\n%s", len(affected), report)
		}
	})
	stages := map[string]Stage{"internal": Generating, "panic": Generating, "build": Building, "exit": Running}
	for fault, stage := range stages {
		t.Run(fault, func(t *testing.T) {
			report := run(t, planted(fault))
			if len(report.Failures) != len(affected) || report.Passed != count-len(affected) {
				t.Errorf("want kernels %v failed and the rest passed, got\n%s", affected, report)
			}
			for _, f := range report.Failures {
				if !affected[f.Number] || f.Stage != stage {
					t.Errorf("want %q in kernels %v, got %s", stage, affected, f)
				}
			}
		})
	}
	t.Run("wrong result is shrunk", func(t *testing.T) {
		config := planted("swap")
		config.ShrinkTime, config.MaxFailures = time.Hour, 1
		report := run(t, config)
		if len(report.Failures) == 0 {
			t.Fatalf("max in place of min went unnoticed:\n%s", report)
		}
		f := report.Failures[0]
		original, _ := kernel.New(1, f.Number).Source("kern000")
		if f.Stage != Comparing || len(f.Source) >= len(original) || strings.Count(f.Source, trigger) != 1 {
			t.Errorf("want a smaller kernel with one min than\n%s\ngot %s", original, f)
		}
	})
}

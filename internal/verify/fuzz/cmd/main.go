// Command cmd fuzzes kerngen with random kernels. See docs/internals/fuzzing.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/kerngen/kerngen/internal/verify/fuzz"
)

func main() {
	log.SetFlags(0)
	config := fuzz.Config{Progress: os.Stdout}
	flag.Uint64Var(&config.Seed, "seed", 1, "decides the kernels and their inputs")
	flag.IntVar(&config.Count, "n", 1000, "how many kernels")
	flag.IntVar(&config.First, "first", 0, "the number of the first kernel")
	flag.IntVar(&config.BatchSize, "batch", 200, "kernels in one package")
	flag.IntVar(&config.MaxFailures, "failures", 10, "stop after this many failures")
	flag.IntVar(&config.Interpret, "interpret", 0, "build nothing, but check each stage on this many `inputs`")
	flag.BoolVar(&config.Sample, "sample", false, "with -interpret, check one schedule and one plan of each loop")
	flag.IntVar(&config.Longest, "longest", 0, "skip kernels whose body has over this many `bytes`")
	flag.StringVar(&config.Kerngen, "kerngen", "", "the command to test (default: build gen/kerngen)")
	flag.StringVar(&config.GCFlags, "gcflags", "", "`flags` for the Go compiler, such as -N -l")
	flag.StringVar(&config.Arch, "arch", "", "GOARCH of the test programs")
	flag.DurationVar(&config.Timeout, "timeout", 2*time.Minute, "limit for one kernel's trials, or one batch's build")
	flag.DurationVar(&config.ShrinkTime, "shrinktime", 30*time.Second, "limit for shrinking one failure")
	flag.BoolVar(&config.Keep, "keep", false, "keep the scratch module")
	emulator := flag.String("exec", "", "run the test programs with this `command`")
	genFlags := flag.String("gen", "", "`flags` for kerngen gen")
	shrink := flag.Bool("shrink", true, "shrink failing kernels")
	flag.Parse()
	if flag.NArg() > 0 {
		log.Fatalf("unexpected argument %q", flag.Arg(0))
	}
	if min(config.Count, config.BatchSize, config.MaxFailures) < 1 || config.First < 0 || config.Timeout <= 0 {
		log.Fatal("-n, -batch, -failures and -timeout must be positive, and -first must not be negative")
	}
	config.Exec, config.GenFlags = strings.Fields(*emulator), strings.Fields(*genFlags)
	if !*shrink {
		config.ShrinkTime = 0
	}
	debug.SetGCPercent(400) // interpreting makes much garbage, and keeps little
	report, err := fuzz.Run(config)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("\n%s\n", report)
	if len(report.Failures) > 0 {
		os.Exit(1)
	}
}

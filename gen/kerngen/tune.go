package main

import (
	"context"
	"flag"
	"os"
	"os/signal"
	"regexp"

	"github.com/kerngen/kerngen/gen"
)

var tuneCommand = command{
	name:    "tune",
	usage:   "[flags] [packages]",
	summary: "find the fastest variant for each length on this CPU, and when threads pay, for gen to use",
	setup: func(fs *flag.FlagSet) func([]string) error {
		t := timingFlags(fs)
		binary := fs.String("o", "", "time nothing; write to `file` a program that tunes for the machine that runs it")
		results := fs.String("merge", "", "time nothing; add the results in `file`, as that program printed them")
		check := fs.Bool("check", false, "write nothing; fail if a tuned dispatcher or NameParallel falls short at "+
			"sizes that tuning does not sample")
		return interruptible(func(ctx context.Context, patterns []string) error {
			switch {
			case *binary != "" && *results != "" || *check && *binary+*results != "":
				return usagef("kerngen tune: give only one of -o, -merge and -check")
			case *binary != "":
				return gen.BuildTuner(ctx, *t, *binary, patterns...)
			case *results != "":
				return gen.MergeTuning(*t, *results, patterns...)
			case *check:
				return gen.CheckTuning(ctx, os.Stdout, *t, patterns...)
			}
			return gen.Tune(ctx, *t, patterns...)
		})
	},
}

// timingFlags defines the flags that tune and profile share.
func timingFlags(fs *flag.FlagSet) *gen.Timing {
	t := &gen.Timing{Config: gen.Config{Log: os.Stderr}}
	optionFlags(fs, &t.Config)
	fs.DurationVar(&t.Budget, "budget", gen.DefaultBudget, "the `time` to spend measuring each kernel")
	const runUsage = "time only the kernels whose source or generated names match `regexp`"
	fs.Func("run", runUsage, func(pattern string) (err error) {
		t.Run, err = regexp.Compile(pattern)
		return err
	})
	return t
}

// interruptible lets an action remove its scratch files after Ctrl-C.
func interruptible(action func(ctx context.Context, args []string) error) func([]string) error {
	return func(args []string) error {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		defer stop()
		return action(ctx, args)
	}
}

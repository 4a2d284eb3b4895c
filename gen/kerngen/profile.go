package main

import (
	"context"
	"flag"
	"os"

	"github.com/kerngen/kerngen/gen"
)

var profileCommand = command{
	name:    "profile",
	usage:   "[flags] [packages]",
	summary: "show how fast each variant is at each size, and what limits it",
	setup: func(fs *flag.FlagSet) func([]string) error {
		t := timingFlags(fs)
		fs.StringVar(&t.Out, "o", gen.DefaultReportDir, "write the report, its plots and the raw data to `dir`")
		calls := fs.Bool("calls", false, "time calls among Go, assembly and C; without packages, time nothing else")
		return interruptible(func(ctx context.Context, patterns []string) error {
			return gen.Profile(ctx, os.Stdout, gen.Profiling{Timing: *t, Calls: *calls}, patterns...)
		})
	},
}

package main

import (
	"flag"
	"os"
	"strings"

	"github.com/kerngen/kerngen/gen"
)

var genCommand = command{
	name:    "gen",
	usage:   "[flags] [packages]",
	summary: "generate a fast function for each one marked //kerngen:kernel",
	setup: func(fs *flag.FlagSet) func([]string) error {
		cfg := kernelFlags(fs)
		fs.StringVar(&cfg.Out, "out", "", "write a self-contained package to `dir`, source kernels included")
		fs.BoolVar(&cfg.Check, "check", false, "write nothing; fail if the output is out of date")
		return func(patterns []string) error { return gen.Generate(*cfg, patterns...) }
	},
}

// kernelFlags defines the flags that select kernels and set their options.
func kernelFlags(fs *flag.FlagSet) *gen.Config {
	cfg := &gen.Config{Log: os.Stderr}
	optionFlags(fs, cfg)
	const onlyUsage = "work only on the kernels in this comma-separated `list` of source or generated names"
	fs.Func("only", onlyUsage, func(list string) error {
		cfg.Only = append(cfg.Only, strings.Split(list, ",")...)
		return nil
	})
	return cfg
}

func optionFlags(fs *flag.FlagSet, cfg *gen.Config) {
	cfg.Options.RegisterFlags(fs)
	fs.StringVar(&cfg.Tags, "tags", "", "comma-separated `list` of build tags that select the source files")
}

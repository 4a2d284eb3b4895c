package main

import (
	"flag"
	"os"

	"github.com/kerngen/kerngen/gen"
)

var explainCommand = command{
	name:    "explain",
	usage:   "[flags] [packages]",
	summary: "say what is done with each loop, or why nothing can be",
	setup: func(fs *flag.FlagSet) func([]string) error {
		cfg := kernelFlags(fs)
		fs.BoolVar(&cfg.ShowIR, "ir", false, "also print the intermediate representation")
		fs.BoolVar(&cfg.ShowAsm, "asm", false, "also print the assembly")
		return func(patterns []string) error { return gen.Explain(os.Stdout, *cfg, patterns...) }
	},
}

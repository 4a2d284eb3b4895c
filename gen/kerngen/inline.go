package main

import (
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/kerngen/kerngen/gen"
)

var inlineCommand = command{
	name:    "inline",
	usage:   "[flags] FILE.c | DIR",
	summary: "translate C, or a package's cgo preambles, to Go kernels",
	prepare: separateValues,
	setup: func(fs *flag.FlagSet) func([]string) error {
		var opts gen.InlineOptions
		fs.StringVar(&opts.Output, "o", "",
			"write the Go to `file` (default FILE_inline.go, or DIR/preamble_inline.go)")
		fs.StringVar(&opts.Package, "pkg", "", "the package's `name` (default that of the output's directory)")
		const funcUsage = "translate only these comma-separated C `functions`, and what they call"
		fs.Func("func", funcUsage, func(list string) error {
			opts.Functions = append(opts.Functions, strings.Split(list, ",")...)
			return nil
		})
		listFlag(fs, "I", "search `dir` for headers; may be repeated", &opts.IncludeDirs)
		listFlag(fs, "D", "define the macro `name[=value]`; may be repeated", &opts.Defines)
		return func(args []string) error {
			if len(args) != 1 {
				return usagef("kerngen inline: name one C file or package directory; see kerngen help inline")
			}
			opts.Input = args[0]
			notes, err := gen.Inline(opts)
			if err != nil {
				return err
			}
			for _, note := range notes {
				fmt.Fprintln(os.Stderr, "note:", note)
			}
			return nil
		}
	},
}

// listFlag defines a flag that may be repeated.
func listFlag(fs *flag.FlagSet, name, usage string, list *[]string) {
	fs.Func(name, usage, func(value string) error {
		*list = append(*list, value)
		return nil
	})
}

// separateValues splits a C compiler's -DN=4 and -Idir in two, as package flag wants them.
func separateValues(args []string) (split []string) {
	for _, arg := range args {
		if len(arg) > 2 && arg[2] != '=' && (arg[:2] == "-D" || arg[:2] == "-I") {
			split = append(split, arg[:2], arg[2:])
		} else {
			split = append(split, arg)
		}
	}
	return split
}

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
	setup: func(fs *flag.FlagSet) func([]string) error {
		var opts gen.InlineOptions
		fs.StringVar(&opts.Output, "o", "", "write the Go to `file` (default FILE_inline.go, or DIR/preamble_inline.go)")
		fs.StringVar(&opts.Package, "pkg", "", "the package's `name` (default that of the output's directory)")
		fs.Func("func", "translate only these comma-separated C `functions`, and what they call", func(list string) error {
			opts.Functions = append(opts.Functions, strings.Split(list, ",")...)
			return nil
		})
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

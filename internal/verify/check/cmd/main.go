// Command cmd runs the kernels of some packages through every stage of the compiler,
// and names the first stage that changes what one does. See docs/internals/checking.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"

	"github.com/kerngen/kerngen/internal/source"
	"github.com/kerngen/kerngen/internal/verify/check"
)

func main() {
	log.SetFlags(0)
	var config check.Config
	var load source.Config
	wanted := regexp.MustCompile("")
	flag.Uint64Var(&config.Seed, "seed", 1, "decides the plans and the inputs")
	flag.IntVar(&config.Trials, "trials", 100, "inputs for each way to vectorise a loop")
	flag.TextVar(wanted, "run", wanted, "check only the kernels whose names match")
	load.Options.RegisterFlags(flag.CommandLine)
	showIR := flag.Bool("ir", false, "print the IR before and after a stage that is at fault")
	flag.Parse()
	pkgs, err := source.Load(load, flag.Args()...)
	if err != nil {
		log.Fatal(err)
	}
	var totals check.Totals
	faults := 0
	for _, pkg := range pkgs {
		for _, kernel := range pkg.Kernels {
			if !wanted.MatchString(kernel.Decl.Name.Name) {
				continue
			}
			own, fault := config.Kernel(pkg, kernel)
			if totals.Add(own); fault == nil {
				continue
			}
			faults++
			if fmt.Println(kernel.Decl.Name.Name, "at", fault); *showIR {
				fmt.Printf("Before:\n%v\nAfter:\n%v\n", fault.Before, fault.After)
			}
		}
	}
	if fmt.Printf("%d faults; %v\n", faults, totals); faults > 0 {
		os.Exit(1)
	}
}

package fuzz

import (
	"flag"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/kerngen/kerngen/internal/source"
	"github.com/kerngen/kerngen/internal/verify/check"
)

// interpret settles the entries of a package by checking each stage of the compiler, with no code built.
func (s *scratch) interpret(dir string, entries []*entry) error {
	load, flags := source.Config{Dir: dir}, flag.NewFlagSet("gen", flag.ContinueOnError)
	load.Options.RegisterFlags(flags)
	if err := flags.Parse(s.GenFlags); err != nil {
		return err
	}
	pkgs, err := source.Load(load, ".")
	if err != nil {
		return err
	}
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, k := range pkgs[0].Kernels {
		e := entries[slices.IndexFunc(entries, func(e *entry) bool { return e.name == k.Decl.Name.Name })]
		workers.Go(func() error {
			e.interpret(pkgs[0], k, check.Config{Seed: e.kernel.InputSeed, Trials: s.Interpret, Sample: s.Sample})
			return nil
		})
	}
	return workers.Wait()
}

func (e *entry) interpret(pkg *source.Package, k *source.Kernel, config check.Config) {
	defer func() {
		if fault := recover(); fault != nil {
			e.settle(Generating, fmt.Sprintf("%v\n%s", fault, debug.Stack()))
		}
	}()
	var fault *check.Fault
	switch e.checked, fault = config.Kernel(pkg, k); {
	case fault != nil:
		e.settle(Interpreting, fault.Error())
	case e.checked.Nests == 0:
		e.settle(refused, "no loop is vectorised")
	default:
		e.settle(passed, "")
	}
}

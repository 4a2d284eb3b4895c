package fuzz

import (
	"flag"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/kerngen/kerngen/internal/source"
	"github.com/kerngen/kerngen/internal/verify/check"
)

// interpret settles the entries of a package by checking each stage of the compiler, with no code built.
func (s *scratch) interpret(dir string, entries []*entry, enough func() bool) error {
	load, flags := source.Config{Dir: dir}, flag.NewFlagSet("gen", flag.ContinueOnError)
	load.Options.RegisterFlags(flags)
	if err := flags.Parse(s.GenFlags); err != nil {
		return err
	}
	pkgs, err := source.Load(load, ".")
	if err != nil {
		return err
	}
	named := byName(entries)
	var workers errgroup.Group
	var outcomes sync.Mutex // enough reads every entry
	var stop atomic.Bool
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, k := range pkgs[0].Kernels {
		if stop.Load() {
			break
		}
		e := named[k.Decl.Name.Name]
		workers.Go(func() error {
			own := *e
			own.interpret(pkgs[0], k, check.Config{Seed: e.kernel.InputSeed, Trials: s.Interpret, Sample: s.Sample})
			outcomes.Lock()
			defer outcomes.Unlock()
			*e = own
			stop.Store(enough())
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

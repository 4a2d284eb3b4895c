package harness

import (
	"reflect"
	"testing"
)

// kerngenKernel is one row of the test table. F is the kernel's signature.
type kerngenKernel[F any] struct {
	traits   kerngenTraits
	source   F // the plain function, which is the oracle
	entry    F // the dispatcher
	variants func() KernelVariants[F]
	extras   []kerngenNamed[F] // other entry points
}

// kerngenNamed is a function to test, with its name in reports.
type kerngenNamed[F any] struct {
	name string
	call F
}

// kerngenRow and kerngenExtra let a table leave F to type inference.
func kerngenRow[F any](source, entry F, variants func() KernelVariants[F], traits kerngenTraits,
	extras ...kerngenNamed[F]) kerngenKernel[F] {
	return kerngenKernel[F]{traits, source, entry, variants, extras}
}

func kerngenExtra[F any](name string, call F) kerngenNamed[F] { return kerngenNamed[F]{name, call} }

// only returns the row with one function in place of all its variants and entry points.
func (k kerngenKernel[F]) only(name string, call F) kerngenKernel[F] {
	k.variants, k.extras = nil, []kerngenNamed[F]{{name, call}}
	return k
}

// kerngenTraits holds what reflection cannot tell about a kernel.
type kerngenTraits struct {
	name         string
	params       []string
	depth        int    // of the deepest loop nest
	constants    string // the numbers that it and its helpers mention, with spaces between them
	instrumented any    // a copy of the source that calls hooks; see kerngenTrace

	// The liberties taken with floats. With none, bits must match the source.
	regroups bool // sums or products are regrouped
	products bool // products are
	scans    bool // running sums are
	linear   bool // recurrences y = a*y + x are
	fuses    bool // a*b + c may round once
	math     bool // functions of package math are approximated

	nanBits      bool // it may read the sign or payload of a computed NaN, which is left open
	single       bool // some of the arithmetic is in float32
	reproducible bool // all variants must give the same bits

	exclusive bool     // any byte of a written slice may be rewritten
	inputs    []string // then, the parameters that are never written
}

func (t kerngenTraits) inexact() bool { return t.regroups || t.products || t.fuses || t.math }

// runnable lists the functions that this machine can run, and names the rest.
func (k kerngenKernel[F]) runnable() (list []kerngenNamed[F], unavailable []string) {
	if k.variants == nil {
		return k.extras, nil
	}
	for _, v := range k.variants() {
		if !v.Available {
			unavailable = append(unavailable, v.Name)
		} else if v.Name != "source" {
			list = append(list, kerngenNamed[F]{v.Name, v.Func})
		}
	}
	list = append(list, kerngenNamed[F]{"dispatch", k.entry})
	return append(list, k.extras...), unavailable
}

// kerngenTest compares every runnable variant of a kernel with its source.
func kerngenTest[F any](t testing.TB, k kerngenKernel[F]) {
	t.Helper()
	list, unavailable := k.runnable()
	if len(unavailable) > 0 {
		t.Logf("not run, as this CPU or build lacks them: %v", unavailable)
	}
	oracle := k.oracle()
	inputs, err := kerngenFindInputs(oracle)
	if err != nil {
		t.Error(err)
		return
	}
	c := kerngenNewChecker(t, inputs)
	c.memory = kerngenBorrowMemory()
	defer c.memory.giveBack()
	for _, f := range list {
		c.subjects = append(c.subjects, kerngenNamed[reflect.Value]{f.name, reflect.ValueOf(f.call)})
	}
	c.tryLengths()
	c.trySpecialValues()
	c.tryShortSlices()
	c.tryOverlaps()
	c.tryBadIntegers()
	if !inputs.supplier.IsValid() {
		c.tryFloats()
		c.tryConstants()
	}
	c.tryLongInputs()
	t.Logf("compared %d functions with the source on %d inputs, of which %d made it panic; typical input: %s",
		len(list), c.trials, c.panics, kerngenDescribe(oracle.params, inputs.typical(oracle.workingSize())))
}

package harness

import (
	"fmt"
	"reflect"
	"strings"
)

var kerngenSuppliers = map[string]reflect.Value{}

// kerngenInputs replaces guessed arguments for one kernel. supply takes a size
// and returns the kernel's arguments. Call it from a test file of your own:
//
//	func init() {
//		kerngenInputs("Dot", func(n int) (x, y []float32) { ... })
//	}
func kerngenInputs[F any](kernel string, supply F) {
	kerngenSuppliers[kernel] = reflect.ValueOf(supply)
}

// kerngenSupply yields arguments, from the user's function or from recipes.
type kerngenSupply struct {
	oracle   *kerngenOracle
	supplier reflect.Value
	recipes  []kerngenRecipe
}

// args returns fresh arguments. Recipe 0 is the simplest; numbers wrap around.
func (s *kerngenSupply) args(recipe int, sample kerngenSample) []reflect.Value {
	if !s.supplier.IsValid() {
		args, _ := kerngenBuild(s.oracle, s.recipes[recipe%len(s.recipes)], sample)
		return args
	}
	args := s.supplier.Call([]reflect.Value{reflect.ValueOf(sample.n)})
	for i, arg := range args {
		args[i] = kerngenVariable(arg.Type(), arg)
	}
	// Trials edit their arguments, and the user's function may share its own.
	return kerngenNewImage(s.oracle.params, args).clone(kerngenOnHeap)
}

func (s *kerngenSupply) typical(n int) []reflect.Value {
	return s.args(0, kerngenSample{n: n, style: kerngenRandomData})
}

// fits reports whether the arguments for size n take at most limit bytes. It
// extrapolates from small sizes, so as not to build what would not fit.
func (s *kerngenSupply) fits(recipe, n, limit int) bool {
	if n <= 100 {
		return true
	}
	var size [3]float64
	for i := range size {
		image := kerngenNewImage(s.oracle.params, s.args(recipe, kerngenSample{n: 19 + 20*i}))
		if size[i] = float64(image.bytes()); len(image.blocks) >= 19 {
			size[i] += 4096 * float64(len(image.blocks)) // each row gets pages of its own
		}
	}
	steps := float64(n-19) / 20
	return size[0]+steps*(size[1]-size[0])+steps*(steps-1)/2*(size[2]-2*size[1]+size[0]) <= float64(limit)
}

// kerngenFindInputs returns a supply on which the source does something.
func kerngenFindInputs(o *kerngenOracle) (*kerngenSupply, error) {
	kernel := o.source.Type()
	params, declared := make([]reflect.Type, kernel.NumIn()), make([]string, kernel.NumIn())
	size := "n"
	for i := range params {
		params[i] = kernel.In(i)
		declared[i] = o.params[i] + " " + params[i].String()
		if o.params[i] == "n" {
			size = "size"
		}
	}
	remedy := fmt.Sprintf("Supply arguments of a given size from a _test.go file of your own:\n\n"+
		"func init() {\n\tkerngenInputs(%q, func(%s int) (%s) { ... })\n}", o.name, size, strings.Join(declared, ", "))

	s := &kerngenSupply{oracle: o, supplier: kerngenSuppliers[o.name]}
	switch {
	case !s.supplier.IsValid():
		if s.recipes = kerngenFindRecipes(o); s.recipes == nil {
			return nil, fmt.Errorf("%s: on every guessed input the source panicked, ran on, "+
				"or did nothing observable. %s", o.name, remedy)
		}
	case s.supplier.Type() != reflect.FuncOf([]reflect.Type{reflect.TypeFor[int]()}, params, false):
		return nil, fmt.Errorf("%s: kerngenInputs was given a %v. %s", o.name, s.supplier.Type(), remedy)
	case !s.active():
		return nil, fmt.Errorf("%s: on every input from kerngenInputs the source panicked, ran on, "+
			"or did nothing observable", o.name)
	}
	return s, nil
}

func (s *kerngenSupply) active() bool {
	var activity kerngenActivity
	for _, n := range s.oracle.sizes() {
		input, outcome := s.oracle.run(s.typical(n))
		if outcome != nil && !outcome.panicked() {
			activity.record(input, outcome)
		}
		if outcome == nil || activity.observed {
			break
		}
	}
	return activity.observed
}

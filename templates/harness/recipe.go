package harness

import (
	"maps"
	"reflect"
)

// kerngenKnob is one decision about the arguments, such as a slice's length.
type kerngenKnob struct {
	path string
	kind kerngenKnobKind
}

type kerngenKnobKind int

const (
	kerngenLength      kerngenKnobKind = iota // indexes kerngenLengths
	kerngenInteger                            // indexes kerngenIntegers
	kerngenReal                               // indexes kerngenReals
	kerngenIntegerData                        // a kerngenContent
	kerngenRealData                           // a kerngenContent
)

// kerngenRecipe builds arguments of any size. Absent knobs take option 0.
type kerngenRecipe map[kerngenKnob]int

func (r kerngenRecipe) with(option int, knobs ...kerngenKnob) kerngenRecipe {
	changed := maps.Clone(r)
	for _, knob := range knobs {
		changed[knob] = option
	}
	return changed
}

// kerngenFormula gives nn*n² + nm*n*m + n*n + m*m + plus for size n, divided by
// per and rounded up. m is a second, small dimension that varies with n.
type kerngenFormula struct{ nn, nm, n, m, plus, per int }

func (f kerngenFormula) at(n int) int {
	m := 3 + n%5
	value := f.nn*n*n + f.nm*n*m + f.n*n + f.m*m + f.plus
	if value < 0 {
		return 0
	}
	if f.per > 0 {
		return (value + f.per - 1) / f.per
	}
	return value
}

// grows reports whether the value is at least about n.
func (f kerngenFormula) grows() bool { return f.at(1000) >= 999 }

// Both lists put the simplest and cheapest first.
var (
	kerngenLengths = []kerngenFormula{
		{n: 1}, {n: 1, plus: 1}, {n: 1, plus: 2}, {n: 1, m: 1, plus: -1}, {m: 1},
		{n: 2, plus: -1}, {n: 2}, {n: 3}, {n: 4}, {n: 1, per: 2}, {n: 1, per: 8}, {n: 1, plus: 64}, {n: 8},
		{n: 5}, {n: 7}, {n: 12},
		{plus: 3}, {plus: 4}, {plus: 9}, {plus: 16}, {plus: 64}, {plus: 256},
		{nm: 1}, {n: 32, plus: 64}, {nn: 1}, {nn: 1, n: 4, plus: 4}, {nn: 4, n: 8, plus: 64},
	}
	kerngenIntegers = []kerngenFormula{
		{n: 1}, {plus: 1}, {m: 1}, {plus: 2}, {plus: 3}, {plus: 4}, {plus: 8},
		{n: 1, per: 2}, {n: 1, plus: -1}, {n: 1, plus: 2}, {plus: 32}, {plus: 100},
		{}, // zero comes last, as a step of zero never ends
	}
	// Option 0 stands for values that rise from one parameter to the next.
	kerngenReals = []float64{0, 0.0625, -1.5, 0.75, 4, 100}
)

// kerngenContent restricts the elements of a buffer.
type kerngenContent int

const (
	kerngenAnything kerngenContent = iota
	kerngenIndices                 // integers in [0, n), floats in (0, 1)
	kerngenSmall                   // 1, 2 or 3
	kerngenSorted                  // as kerngenIndices, and never falling
	kerngenContents                // how many there are
)

func (k kerngenKnobKind) options() int {
	switch k {
	case kerngenLength:
		return len(kerngenLengths)
	case kerngenInteger:
		return len(kerngenIntegers)
	case kerngenReal:
		return len(kerngenReals)
	}
	return int(kerngenContents)
}

// kerngenBuilder follows a recipe once.
type kerngenBuilder struct {
	kerngenSample
	recipe kerngenRecipe
	nested bool          // integers may be trip counts of inner loops
	knobs  []kerngenKnob // those consulted, in order, with repeats
	reals  int           // float scalars so far
	head   kerngenRandom // for scalars and the first half of each buffer
	tail   kerngenRandom // for the second half
}

// kerngenBuild makes arguments for the oracle's kernel, and lists their knobs.
func kerngenBuild(o *kerngenOracle, recipe kerngenRecipe, s kerngenSample) ([]reflect.Value, []kerngenKnob) {
	b := kerngenBuilder{kerngenSample: s, recipe: recipe, nested: o.depth > 1}
	b.head = kerngenRandom(s.seed<<20 + s.n)
	b.tail = kerngenRandom(b.head.next() + uint64(s.tailSeed))
	args := make([]reflect.Value, len(o.params))
	for i := range args {
		args[i] = reflect.New(o.source.Type().In(i)).Elem()
		b.build(o.params[i], args[i], 0)
	}
	if s.style == kerngenMixed {
		b.mix(o.kerngenTraits, kerngenParts(o.params, args))
	}
	return args, b.knobs
}

func (b *kerngenBuilder) option(path string, kind kerngenKnobKind) int {
	knob := kerngenKnob{path, kind}
	b.knobs = append(b.knobs, knob)
	return b.recipe[knob]
}

// build sets v. links counts the slices and pointers followed to reach it,
// which ends recursive types.
func (b *kerngenBuilder) build(path string, v reflect.Value, links int) {
	switch t := v.Type(); {
	case links > 3:
	case t.Kind() <= reflect.Complex128:
		part := kerngenParts([]string{path}, []reflect.Value{v})[0]
		for i := range part.cells() {
			b.setScalar(path, part.cell(i))
		}
	case t.Kind() == reflect.String:
		var text []byte
		b.build(path, reflect.ValueOf(&text).Elem(), links)
		v.SetString(string(text))
	case t.Kind() == reflect.Slice:
		length := kerngenLengths[b.option(path, kerngenLength)].at(b.n)
		if links > 0 && t.Elem().Kind() == reflect.Slice && length > 8 {
			length = 8 // each row gets a mapping, and a process can have only some 65,000
		}
		v.Set(reflect.MakeSlice(t, length, length+b.slack))
		b.buildElements(path, v, links+1)
	case t.Kind() == reflect.Array:
		b.buildElements(path, v, links)
	case t.Kind() == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		b.build(path, v.Elem(), links+1)
	default:
		kerngenEachChild(v, func(step string, field reflect.Value) { b.build(path+step, field, links) })
	}
}

func (b *kerngenBuilder) buildElements(path string, v reflect.Value, links int) {
	if kerngenLayoutOf(v.Type().Elem()) != nil {
		b.fill(&kerngenParts([]string{path}, []reflect.Value{v})[0])
		return
	}
	for i := range v.Len() {
		b.build(path+"[]", v.Index(i), links)
	}
}

func (b *kerngenBuilder) setScalar(path string, c kerngenCell) {
	switch {
	case c.Kind == reflect.Bool:
		c.SetBits(uint64(1 - b.option(path, kerngenIntegerData)%2))
	case c.IsFloat():
		b.reals++
		value := kerngenReals[b.option(path, kerngenReal)]
		if value == 0 {
			value = float64(1+(b.reals-1)%16) / 2
		}
		if !b.whole() {
			value *= 1 - b.head.unit()/32
		}
		c.SetFloat(value)
	default:
		formula := kerngenIntegers[b.option(path, kerngenInteger)]
		value := formula.at(b.n)
		if value < 1 && formula != (kerngenFormula{}) {
			value = 1
		}
		c.SetBits(uint64(value))
		// Seeds, masks and gains need all their bits; these types are rarely counts.
		if b.style == kerngenBroad && !b.nested && (len(c.Data) <= 2 || c.Kind == reflect.Uint64 && b.n < 100) {
			c.SetBits(b.head.next() | 1)
		}
	}
}

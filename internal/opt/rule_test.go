package opt

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/verify/interp"
)

// Each rule is tried at every kind that it can take. Its constants and the ranges of its variables are drawn
// from the edges, but a lone constant of 8 bits takes every value. So do variables of up to 16 bits together.
func TestRulesAreExact(t *testing.T) {
	for _, rules := range []Rules{canonical, Spellings, Idioms} {
		for _, group := range rules {
			for _, r := range group {
				if err := checkRule(rules, r); err != nil {
					t.Errorf("%s: %v", r.name, err)
				}
			}
		}
	}
}

func TestWrongRulesAreFound(t *testing.T) {
	for text, want := range map[string]string{
		"x + 0 => x if true": "gives", // -0
		"x / C => x >> imm(log2(C)) if integer(x) && C > 0 && C&(C-1) == 0": "gives",
		"x + C => x if integer(x) && size(x) == 1 && (C == 0 || C == 77)":   "gives",
		"x - y < 0 => x < y if signed(x) && size(x) == 8":                   "gives",
		"U(T(x)) => U(x) if integer(x) && integer(T) && size(T) > size(x)":  "gives",
		"select(x < y, x, y) => min(x, y) if true":                          "gives",
		"min(x, C) => x if integer(x) && hi(x) <= C + 1":                    "gives",
		"x + y => x < y if true":                                            "is not defined or not",
		"x + 0 => x if size(x) == 3":                                        "never applies",
	} {
		r := parseRule("test", text)
		if err := checkRule(Rules{r.patterns[0].op: {r}}, r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// attempts is how many instances of a pattern are drawn for each choice of kinds.
const attempts = 256

func checkRule(rules Rules, r *rule) error {
	seed := fnv.New64()
	_, text, _ := strings.Cut(r.name, " ")
	seed.Write([]byte(text))
	random, applies := rand.New(rand.NewPCG(seed.Sum64(), 0)), false
	pattern, alone := r.patterns[0], Rules{r.patterns[0].op: {r}}
	for _, kinds := range kindsOf(pattern) {
		thorough := true
		for attempt := 0; attempt < attempts || !applies && attempt < 16*attempts; attempt++ {
			in := &instance{kinds: kinds, random: random, attempt: attempt}
			v, m := in.build(pattern), &match{ranges: analysis.NewRanges()}
			if alone.find(m, v) == nil {
				continue
			}
			applies = applies || rules.find(m, v) == r
			if err := in.check(v, alone, thorough); err != nil {
				return err
			}
			if thorough = false; len(in.constants) == 0 && attempt > attempts/8 && applies {
				break
			}
		}
	}
	if !applies {
		return fmt.Errorf("it never applies, or an earlier rule always does")
	}
	return nil
}

// kindsOf returns every way to give kinds to the nodes of a pattern.
func kindsOf(pattern *term) (all []map[*term]ir.Kind) {
	type goal struct {
		*term
		kind ir.Kind
	}
	every := []ir.Kind{ir.Bool, ir.I8, ir.U8, ir.I16, ir.U16, ir.I32, ir.U32, ir.I64, ir.U64, ir.F32, ir.F64}
	var solve func(solved, open []goal)
	solve = func(solved, open []goal) {
		if len(open) == 0 {
			all = append(all, map[*term]ir.Kind{})
			for _, g := range solved {
				all[len(all)-1][g.term] = g.kind
			}
			return
		}
		g, operands := open[0], []ir.Kind{open[0].kind}
		clashes := func(o goal) bool { return o.class == g.class && o.slot == g.slot && o.kind != g.kind }
		switch {
		case (g.class == variable || g.class == constant) && slices.ContainsFunc(solved, clashes):
			return
		case g.op.Compares() && g.kind != ir.Bool, g.op == ir.OpConvert && g.to != nil && g.to(g.kind) != g.kind:
			return
		case g.op.Compares() || g.op == ir.OpConvert:
			operands = every
		}
		for _, k := range operands {
			more := slices.Clone(open[1:])
			for i, arg := range g.args {
				if more = append(more, goal{arg, k}); g.op == ir.OpSelect && i == 0 {
					more[len(more)-1].kind = ir.Bool
				}
			}
			if g.class != operation || exists(g.op, k, g.kind) {
				solve(append(slices.Clip(solved), g), more)
			}
		}
	}
	for _, k := range every {
		solve(nil, []goal{{pattern, k}})
	}
	return all
}

// exists reports whether the compiler makes an operation on one kind with a result of another.
func exists(op ir.Op, from, to ir.Kind) bool {
	switch op {
	case ir.OpSelect, ir.OpEq:
		return true
	case ir.OpConvert:
		return to != ir.Bool && (from != ir.Bool || to.IsInt())
	case ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAndNot, ir.OpNot:
		return !from.IsFloat()
	case ir.OpShl, ir.OpShr, ir.OpRem, ir.OpAbsDiff:
		return from.IsInt()
	case ir.OpAbs:
		return from.IsSigned() || from.IsFloat()
	case ir.OpSqrt, ir.OpFloor, ir.OpCeil, ir.OpTrunc, ir.OpRoundEven, ir.OpMathMin, ir.OpMathMax:
		return from.IsFloat()
	}
	return from != ir.Bool
}

// instance is a pattern as IR that has not been simplified.
type instance struct {
	kinds   map[*term]ir.Kind
	random  *rand.Rand
	attempt int

	bound             [maxVariables]*ir.Value
	inputs, constants []*ir.Value
	made              int
}

func (in *instance) value(v ir.Value) *ir.Value {
	v.ID, v.Block = in.made, &ir.Block{}
	in.made++
	return &v
}

func (in *instance) build(t *term) *ir.Value {
	k := in.kinds[t]
	switch {
	case t.class == number:
		return in.value(ir.Value{Op: ir.OpConst, Type: ir.Scalar(k), Imm: t.bits(k)})
	case t.class == operation:
		v := ir.Value{Op: t.op, Type: ir.Scalar(k)}
		for _, arg := range t.args {
			v.Args = append(v.Args, in.build(arg))
		}
		return in.value(v)
	case in.bound[t.slot] != nil:
	case t.class == constant:
		in.bound[t.slot] = in.constant(k)
	case k == ir.F64 && in.random.IntN(2) == 0:
		in.bound[t.slot] = in.value(ir.Value{Op: ir.OpConvert, Type: ir.Scalar(k), Args: []*ir.Value{in.input(ir.F32)}})
	default:
		in.bound[t.slot] = in.input(k)
	}
	return in.bound[t.slot]
}

func (in *instance) constant(k ir.Kind) *ir.Value {
	c := pick(in.random, edges[k])
	switch near := int64(in.random.IntN(3) - 1); {
	case len(in.constants) == 0 && k.Size() == 1:
		c = int64(in.attempt)
	case len(in.constants) > 0 && in.random.IntN(4) > 0:
		earlier := pick(in.random, in.constants)
		if c = earlier.Imm + near; earlier.Kind().IsFloat() {
			c = int64(earlier.Kind().Decode(earlier.Imm)) + near
		}
	}
	in.constants = append(in.constants, in.value(ir.Value{Op: ir.OpConst, Type: ir.Scalar(k), Imm: k.Wrap(c)}))
	return in.constants[len(in.constants)-1]
}

// narrowRanges is what may be known of an input.
var narrowRanges = [][]int64{{0, 255}, {-128, 127}, {0, 65535}, {-32768, 32767}, {0, 127}, {-128, 0}, {0, 256},
	{0, 32767}, {-32768, 0}, {0, 1023}, {-129, 127}, {0, 65536}}

func (in *instance) input(k ir.Kind) *ir.Value {
	v := in.value(ir.Value{Op: ir.OpInput, Type: ir.Scalar(k), Imm: int64(len(in.inputs))})
	known := pick(in.random, narrowRanges)
	if len(in.inputs) > 0 && in.inputs[0].Data != nil && in.random.IntN(2) == 0 {
		known = in.inputs[0].Data
	}
	if k.IsInt() && k.Size() > 1 && in.attempt%4 > 0 && (analysis.Range{Lo: known[0], Hi: known[1]}).Fits(k) {
		v.Data = known
	}
	in.inputs = append(in.inputs, v)
	return v
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// edges holds the telling constants of each kind.
var edges = func() map[ir.Kind][]int64 {
	all := map[ir.Kind][]int64{ir.Bool: {0, 1}}
	for k := ir.I8; k <= ir.U64; k++ {
		for _, shift := range []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 15, 16, 24, 31, 32, 53, 63} {
			for _, near := range []int64{-1, 0, 1} {
				all[k] = append(all[k], k.Wrap(1<<shift+near), k.Wrap(-1<<shift+near))
			}
		}
		slices.Sort(all[k])
		all[k] = slices.Compact(all[k])
	}
	for _, k := range []ir.Kind{ir.F32, ir.F64} {
		for _, x := range []float64{
			0, 0.1, 0.5, 1, 1 + 0x1p-23, 1 + 0x1p-24, 1.5, 2, 3, 127, 128, 255, 255.5, 256, 65535, 0x1p24 + 1,
			0x1p31, 0x1p63, 0x1p-149, 0x1p-1074, 0x1p127, math.MaxFloat32, math.MaxFloat64, math.Inf(1), math.NaN(),
		} {
			all[k] = append(all[k], k.Encode(x), k.Encode(-x))
		}
	}
	return all
}()

// valuesOf returns every value of an input that has few, and otherwise those at the edges.
func valuesOf(input *ir.Value) (values []int64) {
	r := analysis.NewRanges().Of(input)
	switch {
	case input.Kind().IsFloat() || input.Data == nil && input.Kind().Size() > 1:
		return edges[input.Kind()]
	case r.Hi-r.Lo > 256:
		return slices.DeleteFunc(slices.Clone(edges[input.Kind()]), func(x int64) bool { return x < r.Lo || x > r.Hi })
	}
	for x := r.Lo; x <= r.Hi; x++ {
		values = append(values, x)
	}
	return values
}

// check applies a rule to v, and compares the two on every choice of inputs if there are few, or else on a sample.
func (in *instance) check(v *ir.Value, alone Rules, thorough bool) error {
	b, choices, total := NewBuilder(), [][]int64{}, 1
	b.fn.Size, b.open[0] = in.made, &ir.Block{}
	for _, input := range in.inputs {
		choices = append(choices, valuesOf(input))
		total *= len(choices[len(choices)-1])
	}
	simpler := b.Apply(alone, v)
	if simpler.Type != v.Type {
		return fmt.Errorf("%s is not defined or not a %s", describe(simpler), v.Type)
	}
	samples, inputs := 32, make([]int64, len(choices))
	if total <= 256 || thorough && total <= 1<<16 {
		samples = total
	} else if thorough {
		samples = 1 << 12
	}
	for sample := range samples {
		for i, left := 0, sample; i < len(choices); i, left = i+1, left/len(choices[i]) {
			if inputs[i] = choices[i][left%len(choices[i])]; samples < total {
				inputs[i] = pick(in.random, choices[i])
			}
		}
		var machine interp.Machine
		want, k := machine.Eval(v, inputs), v.Kind()
		if machine.Unportable {
			continue
		}
		got := machine.Eval(simpler, inputs)
		if got != want && (!k.IsFloat() || !math.IsNaN(k.Decode(got)) || !math.IsNaN(k.Decode(want))) {
			return fmt.Errorf("%s gives %#x, not %#x as %s does, for %#x",
				describe(simpler), got, want, describe(v), inputs)
		}
	}
	return nil
}

func describe(v *ir.Value) string {
	var args []string
	for _, arg := range v.Args {
		args = append(args, describe(arg))
	}
	if args == nil {
		args = []string{fmt.Sprintf("%#x", v.Imm)}
	}
	return fmt.Sprintf("%s %s(%s)", v.Type, v.Op, strings.Join(args, ", "))
}

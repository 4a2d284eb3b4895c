package plan

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Options are the settings of one kernel: the flags of gen, overridden by the
// kernel's directive. The zero value leaves every choice to kerngen.
type Options struct {
	Name         string   // name=: the generated function
	Chains       int      // chains=
	Rows         int      // rows=
	Align        Align    // align=
	Tail         Tail     // tail=
	Prefetch     int      // prefetch=
	Stream       bool     // stream
	ISAs         []ISA    // isa=: the kinds of code to emit; all when empty
	Types        []string // types=: the instantiations of a generic kernel
	Exact        bool     // exact
	Reproducible bool     // reproducible
	Exclusive    bool     // exclusive
	AllVariants  bool     // variants=all
	GPU          bool     // gpu
	Parallel     bool     // parallel
	// Threshold (threshold=) is the estimated time of a loop from which
	// NameParallel cuts it into blocks.
	Threshold time.Duration
}

// defaultThreshold is well over what it takes to wake a thread, since estimates
// are for data in main memory and so run high.
const defaultThreshold = 200 * time.Microsecond

// maxThreshold keeps estimates, which are in picoseconds, from overflowing.
const maxThreshold = time.Hour

// ShapesVectors reports whether the options ask for vectors of some shape, whatever the cost model expects of them.
func (o Options) ShapesVectors() bool {
	return o.Chains > 0 || o.Rows > 0 || o.Align != "" || o.Tail != "" || o.Prefetch > 0 || o.Stream || o.AllVariants
}

// SplitFrom returns Threshold, or else its default.
func (o Options) SplitFrom() time.Duration { return cmp.Or(o.Threshold, defaultThreshold) }

// option is one setting, spelt alike in a directive and as a flag.
type option struct {
	name  string
	kind  optionKind
	usage string // as for package flag: back quotes name the value
	set   func(o *Options, value string) error
}

type optionKind int

const (
	valued        optionKind = iota // needs =VALUE
	boolean                         // stands alone, or takes true or false
	directiveOnly                   // needs =VALUE and is not a flag
)

var options = []option{
	{"name", directiveOnly, "`name` of the generated function",
		func(o *Options, v string) (err error) { o.Name, err = parseIdentifier(v); return }},
	{"chains", valued, fmt.Sprintf("keep `n` independent vectors in flight, 1 to %d", MaxChains),
		func(o *Options, v string) (err error) { o.Chains, err = parseCount(v, MaxChains); return }},
	{"rows", valued, fmt.Sprintf("jam `n` iterations of the enclosing loop into one tile, 1 to %d", MaxRows),
		func(o *Options, v string) (err error) { o.Rows, err = parseCount(v, MaxRows); return }},
	{"align", valued, "alignment `strategy`: " + join(Aligns),
		func(o *Options, v string) (err error) { o.Align, err = parseChoice(v, Aligns); return }},
	{"tail", valued, "`kind` of tail, where a loop can have it: " + join(Tails),
		func(o *Options, v string) (err error) { o.Tail, err = parseChoice(v, Tails); return }},
	{"prefetch", valued, "prefetch loads this many `bytes` ahead",
		func(o *Options, v string) (err error) { o.Prefetch, err = parseCount(v, MaxPrefetch); return }},
	{"stream", boolean, "store past the cache, for outputs far larger than it",
		func(o *Options, v string) (err error) { o.Stream, err = parseBool(v); return }},
	{"isa", valued, "emit only this comma-separated `list` of kinds of code: " + join(ISAs),
		func(o *Options, v string) (err error) { o.ISAs, err = parseList(v, parseISA); return }},
	{"types", valued, "instantiate generic kernels with this comma-separated `list` of types",
		func(o *Options, v string) (err error) { o.Types, err = parseList(v, parseIdentifier); return }},
	{"exact", boolean, "round exactly as the plain function does",
		func(o *Options, v string) (err error) { o.Exact, err = parseBool(v); return }},
	{"reproducible", boolean, "give the same bits on every CPU and in every variant",
		func(o *Options, v string) (err error) { o.Reproducible, err = parseBool(v); return }},
	{"exclusive", boolean,
		"no other goroutine touches the written slices during a call, so their bytes may be rewritten",
		func(o *Options, v string) (err error) { o.Exclusive, err = parseBool(v); return }},
	{"parallel", boolean, "add NameParallel, which uses every core",
		func(o *Options, v string) (err error) { o.Parallel, err = parseBool(v); return }},
	{"threshold", valued, "NameParallel splits a loop from this estimated `time`, such as " + defaultThreshold.String(),
		func(o *Options, v string) (err error) { o.Threshold, err = parseThreshold(v); return }},
	{"gpu", boolean, "add NameGPU and NameOnGPU, behind the kerngen_gpu build tag",
		func(o *Options, v string) (err error) { o.GPU, err = parseBool(v); return }},
	{"variants", valued, "`which` variants to emit: default (those that serve) or all",
		func(o *Options, v string) error {
			which, err := parseChoice(v, []string{"default", "all"})
			o.AllVariants = which == "all"
			return err
		}},
}

// RegisterFlags defines a flag in fs for each option but name=, to be stored in o.
func (o *Options) RegisterFlags(fs *flag.FlagSet) {
	for _, opt := range options {
		set := func(value string) error { return opt.set(o, value) }
		switch opt.kind {
		case valued:
			fs.Func(opt.name, opt.usage, set)
		case boolean:
			fs.BoolFunc(opt.name, opt.usage, set)
		}
	}
}

// Set overrides one option with a word of a directive, such as "chains=8" or "exact".
func (o *Options) Set(word string) error {
	name, value, hasValue := strings.Cut(word, "=")
	var names []string
	for _, opt := range options {
		names = append(names, opt.name)
	}
	i := slices.Index(names, name)
	if i < 0 {
		return fmt.Errorf("unknown option %q; the options are %s", name, join(names))
	}
	if !hasValue {
		if options[i].kind != boolean {
			return fmt.Errorf("option %s needs a value; write %[1]s=VALUE, without spaces", name)
		}
		value = "true"
	}
	if err := options[i].set(o, value); err != nil {
		return fmt.Errorf("invalid option %q: %w", word, err)
	}
	return nil
}

// Validate applies the limits of directives and flags to options that a program filled in.
func (o Options) Validate() error {
	var errs []error
	check := func(given bool, name, value string) {
		if given {
			errs = append(errs, new(Options).Set(name+"="+value))
		}
	}
	check(o.Name != "", "name", o.Name)
	check(o.Tail != "", "tail", string(o.Tail))
	check(o.Prefetch != 0, "prefetch", strconv.Itoa(o.Prefetch))
	check(o.Chains != 0, "chains", strconv.Itoa(o.Chains))
	check(o.Rows != 0, "rows", strconv.Itoa(o.Rows))
	check(o.Threshold != 0, "threshold", o.Threshold.String())
	check(o.Align != "", "align", string(o.Align))
	check(len(o.Types) > 0, "types", strings.Join(o.Types, ","))
	for _, isa := range o.ISAs {
		check(true, "isa", string(isa))
	}
	return errors.Join(errs...)
}

func parseIdentifier(s string) (string, error) {
	if !token.IsIdentifier(s) || s == "_" {
		return "", fmt.Errorf("%q is not a Go name", s)
	}
	return s, nil
}

func parseCount(s string, limit int) (int, error) {
	n, err := strconv.Atoi(s)
	if err != nil || n < 1 || n > limit {
		return 0, fmt.Errorf("want a number from 1 to %d", limit)
	}
	return n, nil
}

func parseThreshold(s string) (time.Duration, error) {
	d, err := time.ParseDuration(s)
	if err != nil || d <= 0 || d > maxThreshold {
		return 0, errors.New("want a time from 1ns to 1h, such as 200us")
	}
	return d, nil
}

func parseBool(s string) (bool, error) {
	b, err := strconv.ParseBool(s)
	if err != nil {
		return false, errors.New("want true, false or no value")
	}
	return b, nil
}

func parseISA(s string) (ISA, error) { return parseChoice(s, ISAs) }

func parseChoice[T ~string](s string, choices []T) (T, error) {
	if !slices.Contains(choices, T(s)) {
		return "", fmt.Errorf("%q is not one of %s", s, join(choices))
	}
	return T(s), nil
}

func parseList[T ~string](s string, parse func(string) (T, error)) ([]T, error) {
	var list []T
	for field := range strings.SplitSeq(s, ",") {
		item, err := parse(field)
		if err != nil {
			return nil, err
		}
		if slices.Contains(list, item) {
			return nil, fmt.Errorf("%s is listed twice", item)
		}
		list = append(list, item)
	}
	return list, nil
}

func join[T ~string](items []T) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = string(item)
	}
	return strings.Join(words, ", ")
}

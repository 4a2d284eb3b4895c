package plan

import (
	"fmt"
	"slices"
	"strings"
)

// words holds a reader for each word that may follow the ISA in a variant's name.
var words = []func(p *Plan, word string) bool{
	func(p *Plan, word string) bool { return readCount(&p.Rows, "r", word, MaxRows) },
	func(p *Plan, word string) bool { return readCount(&p.Chains, "c", word, MaxChains) },
	func(p *Plan, word string) bool { return readChoice(&p.Align, word, Aligns) },
	func(p *Plan, word string) bool { return readChoice(&p.Tail, word, Tails) },
	func(p *Plan, word string) bool { return readCount(&p.Prefetch, "pf", word, MaxPrefetch) },
	func(p *Plan, word string) bool { p.Stream = p.Stream || word == "stream"; return word == "stream" },
}

// Parse is the inverse of [Plan.String].
func Parse(name string) (Plan, error) {
	var p Plan
	parts := strings.Split(name, "-")
	known := readChoice(&p.ISA, parts[0], ISAs)
	for _, word := range parts[1:] {
		known = known && slices.ContainsFunc(words, func(read func(*Plan, string) bool) bool { return read(&p, word) })
	}
	if !known || p.String() != name {
		return Plan{}, fmt.Errorf("%q is not the name of a variant", name)
	}
	return p, nil
}

func readCount(field *int, prefix, word string, limit int) bool {
	digits, ok := strings.CutPrefix(word, prefix)
	n, err := parseCount(digits, limit)
	if ok = ok && err == nil; ok {
		*field = n
	}
	return ok
}

func readChoice[T ~string](field *T, word string, choices []T) bool {
	ok := slices.Contains(choices, T(word))
	if ok {
		*field = T(word)
	}
	return ok
}

package cinline

import (
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kerngen/kerngen/internal/generated"
)

// names is the set of Go identifiers in use in a scope.
type names map[string]bool

// reserved lists the imports of the output and its test, and Go's special functions.
var reserved = []string{"binary", "bits", "cmplx", "cref", "init", "main", "math", "testing", "unsafe"}

// declare returns an unused, unexported name in Go's style for a C name.
func (n names) declare(cName string) string {
	name := camel(cName)
	if types.Universe.Lookup(name) != nil || slices.Contains(reserved, name) || token.IsKeyword(name) {
		name += "_"
	}
	return n.unique(name)
}

// declareField is declare for a struct's field, which can shadow nothing.
func (n names) declareField(cName string) string {
	name := camel(cName)
	if token.IsKeyword(name) {
		name += "_"
	}
	return n.unique(name)
}

func (n names) unique(stem string) string {
	name := stem
	if last := stem[len(stem)-1]; '0' <= last && last <= '9' {
		stem += "_"
	}
	for i := 2; n[name]; i++ {
		name = stem + strconv.Itoa(i)
	}
	n[name] = true
	return name
}

// camel turns dot_product, DOT_PRODUCT and DotProduct into dotProduct. The
// result starts with a letter that has an upper case, so gen can export it.
func camel(cName string) string {
	if cName == strings.ToUpper(cName) {
		cName = strings.ToLower(cName)
	}
	words := strings.FieldsFunc(cName, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i := range words {
		words[i] = generated.Exported(words[i])
	}
	name := strings.Join(words, "")
	if first, size := utf8.DecodeRuneInString(name); unicode.ToLower(first) != first {
		return string(unicode.ToLower(first)) + name[size:]
	}
	return "c" + name
}

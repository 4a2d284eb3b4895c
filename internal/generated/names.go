package generated

import (
	"go/build"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// LocalPrefix starts the names of the variables that kerngen adds to the copy
// of a kernel. An upper-case letter follows it.
const LocalPrefix = "kg"

// Reserved reports whether generated code may use a name inside a kernel's copy.
func Reserved(name string) bool {
	rest, local := strings.CutPrefix(name, LocalPrefix)
	return local && rest != "" && unicode.IsUpper(rune(rest[0])) || strings.HasPrefix(name, "kerngen")
}

// AlwaysSplit names the function that is a kernel's NameParallel without a threshold.
func AlwaysSplit(kernel string) string { return "kerngen_" + kernel + "_alwaysSplit" }

// Exported returns a name with its first letter in upper case, as dot becomes Dot.
func Exported(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + name[size:]
}

// ImpliedTags returns the GOOS and GOARCH in a file name such as "dot_linux_amd64.go":
// the fewest of its last words under which the go command builds it.
func ImpliedTags(name string) []string {
	stem, _, _ := strings.Cut(name, ".")
	words := strings.Split(strings.TrimSuffix(stem, "_test"), "_")
	open := func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil }
	nowhere := build.Context{OpenFile: open}
	for count := range len(words) {
		nowhere.BuildTags = words[len(words)-count:]
		if builds, _ := nowhere.MatchFile("", name); builds {
			return nowhere.BuildTags
		}
	}
	return nil
}

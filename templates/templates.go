// Package templates holds the Go code that kerngen stamps into users' packages.
//
// Each template is a package of its own, so it is compiled and tested here. Stamping
// merges its files by build constraint, and renames imports that clash with the user's names.
package templates

import (
	"embed"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/kerngen/kerngen/internal/generated"
)

//go:embed support/*.go harness/*.go threads/*.go gpu/*.go tuned
//go:embed layout/*.go compare/*.go
var sources embed.FS

// Programs holds the directories machine and calls, which kerngen profile builds and times.
//
//go:embed machine calls
var Programs embed.FS

// Support returns, by file name, the code that generated kernels need at run
// time, as part of package pkgName. declared lists the package-level names of
// that package, test files included; imports that clash with them are renamed.
func Support(pkgName string, declared ...string) map[string][]byte {
	return stampDir("support", ".go", pkgName, declared)
}

// Harness is like [Support], for the code that generated tests need.
func Harness(pkgName string, declared ...string) map[string][]byte {
	files := stampDir("harness", "_test.go", pkgName, declared, compareFiles...)
	delete(files, probeName)
	return files
}

var (
	compareFiles = []string{"compare/calls.go", "compare/cells.go", "compare/memory.go",
		"compare/guarded.go", "compare/unguarded.go"}
	// compareNames matches each use of an exported top-level name of package compare.
	compareNames = regexp.MustCompile(
		`([^.\w])(Address|Arena|Cell|EachChild|Invoke|Layout|LayoutOf|NewArena|Protect|SameFloat|Slot|Variable)\b`)
)

// Calls returns the one file of package compare that the tests of translated C need, with its names as stamped.
func Calls() []byte { return read("compare/calls.go") }

const probeName = "kerngen_probe_test.go"

// Probe returns the part of the harness that only the tuner's builds have.
func Probe(pkgName string, declared ...string) []byte {
	return stampDir("harness", "_test.go", pkgName, declared, compareFiles...)[probeName]
}

// Threads is like [Support], for the code that shares loops among goroutines.
func Threads(pkgName string, declared ...string) map[string][]byte {
	return stampDir("threads", ".go", pkgName, declared)
}

// Layout is like [Support], for the code that checks types when the program starts.
func Layout(pkgName string, declared ...string) map[string][]byte {
	return stampDir("layout", ".go", pkgName, declared)
}

// GPU is like [Support], for the code that drives a GPU.
func GPU(pkgName string, declared ...string) map[string][]byte {
	return stampDir("gpu", ".go", pkgName, declared)
}

// Tuned is like [Support], for the code that chooses variants by CPU model and length.
func Tuned(pkgName string, declared ...string) map[string][]byte {
	files := stampDir("tuned", ".go", pkgName, declared)
	files["kerngen_model_amd64.s"] = append([]byte(generated.Header+"\n\n"), read("tuned/model_amd64.s")...)
	return files
}

// stampDir leaves out tests and doc.go, which serve only the template itself.
// It panics on error: the templates are compiled packages, so they parse.
func stampDir(dir, ending, pkgName string, declared []string, more ...string) map[string][]byte {
	paths, err := fs.Glob(sources, dir+"/*.go")
	must(err)
	groups := map[string][]*template{}
	for _, file := range append(paths, more...) {
		if strings.HasSuffix(file, "_test.go") || path.Base(file) == "doc.go" {
			continue
		}
		t, err := parse(path.Base(file), read(file), declared)
		must(err)
		groups[t.condition()] = append(groups[t.condition()], t)
	}
	files := map[string][]byte{}
	for condition, group := range groups {
		name := group[0].name
		if condition == "" {
			name = dir
		}
		files[generated.SupportPrefix+name+ending], err = merge(pkgName, group)
		must(err)
	}
	return files
}

var commentLine = regexp.MustCompile(`(?m)^\t*// .*\n`)

// Uncommented drops the lines of comment from helpers that are stamped into many packages.
func Uncommented(text []byte) []byte { return commentLine.ReplaceAll(text, nil) }

func read(file string) []byte {
	text, err := sources.ReadFile(file)
	must(err)
	if path.Dir(file) == "compare" {
		return compareNames.ReplaceAll(Uncommented(text), []byte("${1}kerngen$2"))
	}
	return text
}

func must(err error) {
	if err != nil {
		panic("templates: " + err.Error())
	}
}

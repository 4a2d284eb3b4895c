package gen_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// layers lists the packages under internal/ from the bottom. Every other one is a stage.
var layers = [][]string{
	{"ir", "diag", "plan", "vmath", "generated"},
	{"analysis", "form", "verify/interp", "source", "tuning/tunefile"},
	{"opt"},
	{"machine", "depend", "combine"},
	{"emit/unit", "tuning/timing"},
	stages: {},
	{"target"},
	{"planner"},
	{"pipeline"},
	{"explain", "tuning/probe", "verify/check"},
	{"verify/fuzz"},
}

const stages = 5

// groups are the folders whose packages do not count as one.
var groups = []string{"emit", "target", "tuning", "verify"}

func layerOf(name string) int {
	if i := slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, name) }); i >= 0 {
		return i
	}
	return stages
}

func TestImportsPointDown(t *testing.T) {
	const module = "github.com/kerngen/kerngen/"
	pkgs, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports}, module+"internal/...")
	if err != nil || len(pkgs) == 0 {
		t.Fatalf("listed %d packages: %v", len(pkgs), err)
	}
	// A package and its subpackages count as one.
	family := func(path string) (string, bool) {
		rest, internal := strings.CutPrefix(path, module+"internal/")
		names := strings.Split(rest, "/")
		if slices.Contains(groups, names[0]) && len(names) > 1 {
			return names[0] + "/" + names[1], internal
		}
		return names[0], internal
	}
	for _, pkg := range pkgs {
		from, _ := family(pkg.PkgPath)
		for path := range pkg.Imports {
			to, internal := family(path)
			if internal && to != from && layerOf(to) >= layerOf(from) || strings.HasPrefix(path, module+"gen") {
				t.Errorf("%s imports %s, which is not in a lower layer", pkg.PkgPath, path)
			}
		}
	}
}

package gen_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/kerngen/kerngen/gen"
	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

var avx2Only = gen.Options{ISAs: []gen.ISA{"avx2"}, Chains: 1}

// staleEdits change what the fast paths of testdata/stale have built in. Each holds old and new text in turn.
var staleEdits = [][]string{
	{"Value, Weight float32", "Value float32"},
	{"Value, Weight float32", "Weight, Value float32"},
	{"Value, Weight float32", "Amount, Weight float32"},
	{"celsius float32", "celsius int32"},
	{"code    int16", "code    uint16"},
	{"= uint32", "= int32"},
	{"[4]int32", "[5]int32"},
	{"b int8\n\t}\n\tinner", "b, c int8\n\t}\n\tinner"},
	{"u, v float64", "v, u float64"},
	{"tag [2]int64", "tag [3]int64"},
	{"x, y T", "y, x T"},
	{"p, q int32", "p int32"},
	{"scale float32", "scale float64"},
	{"value int64", "value uint64"},
	{"[256]uint8", "[512]uint8"},
	{"LittleEndian\n)", "BigEndian\n)"},
	{"[]float32 { return make([]float32", "[]int32 { return make([]int32"},
	{"= 2.5", "= 2.75"},
	{"gain          = 2.5", "", "var (", "var (\ngain float32 = 2.5"},
	{"1.0 / 3", "1.0 / 7"},
	{"3e400", "4e400"},
	{"parts         = 2", "parts = 2.0"},
	{"uint8 = 15", "uint8 = 14"},
	{"uint8 = 15", "int8 = 15"},
	{"1<<64 - 1", "1<<64 - 2"},
	{"= true", "= false"},
	{"abcdef", "ABCDEF"},
	{"= 2i", "= 3i"},
	{"= 7", "= 8"},
	{"taps          = 4", "taps = 3"},
	{"width         = 2", "width = 3"},
	{"slot          = 1", "slot = 2"},
	{"base          = 5", "base = 6"},
	{"Shift    = 3", "Shift = 4"},
	{"level float32", "level int32"},
	{"X, Y int32", "Y, X int32"},
	{"hidden int32", "hidden int64"},
	{"[]uint16", "[]int16"},
	{"b int8\n\t}\n\tTable", "b int64\n\t}\n\tTable"},
}

// edited returns a module's files with some text replaced in the declarations, moved to a folder of their own.
func edited(t *testing.T, module files, folder string, edit ...string) files {
	t.Helper()
	moved, changed := files{}, false
	for name, text := range module {
		if name == "decls.go" || name == "dep/dep.go" {
			text = strings.NewReplacer(edit...).Replace(text)
			changed = changed || text != module[name]
		}
		if name != "go.mod" {
			moved[folder+"/"+name] = strings.ReplaceAll(text, testmodule.Path, testmodule.Path+"/"+folder)
		}
	}
	if !changed {
		t.Fatalf("%q changes nothing", edit)
	}
	return moved
}

func TestStaleOutputDoesNotBuild(t *testing.T) {
	cfg := userModule(t, "stale")
	cfg.Options = avx2Only
	module := generate(t, cfg)
	for _, arch := range []string{"386", "arm64"} {
		t.Run(arch, func(t *testing.T) {
			t.Setenv("GOARCH", arch)
			testmodule.Go(t, cfg.Dir, "build")
		})
	}

	testmodule.Write(t, cfg.Dir, edited(t, module, "harmless", "negative", "below zero", "= 100", "= 200",
		"Weight", "Mass", "name  string", "id, age int", "hidden", "secret"))
	testmodule.Go(t, cfg.Dir, "build", "./harmless")

	for i, edit := range staleEdits {
		testmodule.Write(t, cfg.Dir, edited(t, module, fmt.Sprint("stale/", i), edit...))
	}
	out, _ := testmodule.Output(cfg.Dir, "build", "./stale/...")
	for i, edit := range staleEdits {
		if !regexp.MustCompile(fmt.Sprintf(`/stale/%d\n[^#]*_assert.go is stale; generate again`, i)).MatchString(out) {
			t.Errorf("no error says to generate again after %q", edit)
		}
	}

	generate(t, cfg, "./stale/0")
	testmodule.Go(t, cfg.Dir, "build", "./stale/0")
}

// A package's stale output must not keep its importers from being generated in the same run.
func TestStaleImport(t *testing.T) {
	const loop = "\n//kerngen:kernel\nfunc scale(x []float32) { for i := range x { x[i] *= Gain } }\n"
	cfg := gen.Config{Options: avx2Only, Dir: testmodule.New(t, files{
		"k.go":     "package p\nimport \"example.com/m/dep\"\nconst Gain = dep.Gain" + loop,
		"dep/k.go": "package dep\nconst Gain = 2" + loop,
	})}
	generate(t, cfg, "./...")
	testmodule.Write(t, cfg.Dir, files{"dep/k.go": "package dep\nconst Gain = 3" + loop})
	if got := generate(t, cfg, "./...")["k_kerngen_assert.go"]; !strings.Contains(got, "Gain == 3") {
		t.Errorf("got\n%s", got)
	}
}

func TestImportsThatDifferBetweenBuilds(t *testing.T) {
	cfg := userModule(t, "builds")
	cfg.Options = avx2Only
	generate(t, cfg)
	testmodule.Go(t, cfg.Dir, "run", ".")
	testmodule.Go(t, cfg.Dir, "run", "-tags", "wide", ".")
	t.Setenv("GOARCH", "386")
	testmodule.Go(t, cfg.Dir, "build")
}

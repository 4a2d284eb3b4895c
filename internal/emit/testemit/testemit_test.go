package testemit_test

import (
	"go/build/constraint"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kerngen/kerngen/internal/emit/testemit"
	"github.com/kerngen/kerngen/templates"
)

var (
	declared = strings.Fields("BenchmarkShift math reflect testing fmt time unsafe bytes slices syscall")
	rows     = []testemit.Row{
		{Name: "Sum", Source: "sum", TypeArg: "float32", ParamNames: []string{"x"}, Results: 1, Depth: 1,
			Liberties: testemit.Liberties{Regroups: true}},
		{Name: "Sum", Source: "sum", TypeArg: "int8", ParamNames: []string{"x"}, Results: 1, Depth: 1},
		{Name: "Shift", Source: "shift", ParamNames: []string{"_", "x"}, Variadic: true, Depth: 1,
			Extras: []string{"ShiftParallel"}},
	}
)

// userModule writes a Go 1.22 module with kernels, their tests and the harness.
func userModule(t *testing.T) (dir string) {
	check := func(text []byte, err error) []byte {
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	files := templates.Harness("user", declared...)
	files["go.mod"] = []byte("module user\n\ngo 1.22\n")
	files["kernels.go"] = check(os.ReadFile("testdata/kernels.go"))
	variants := check(os.ReadFile("../../../templates/support/variants.go"))
	files["variants.go"] = regexp.MustCompile(`(?m)^package support`).ReplaceAll(variants, []byte("package user"))
	files["variants.go"] = append(files["variants.go"], "\nconst kerngenChecked = false\n"...)
	omit := &constraint.NotExpr{X: &constraint.TagExpr{Tag: "omit"}}
	files["kernels_test.go"] = check(testemit.File("user", omit, rows, declared...))
	dir = t.TempDir()
	for name, text := range files {
		check(nil, os.WriteFile(filepath.Join(dir, name), text, 0o666))
	}
	return dir
}

func TestGeneratedTestsRunInAUsersModule(t *testing.T) {
	dir := userModule(t)
	for _, c := range []struct {
		command, want string
		fails         bool
	}{
		{"vet .", "", false},
		{"test -v -run Sum", "--- PASS: TestSum_int8Variants", false},
		{"test -run Shift", "Shift, variant ShiftParallel: x[", true},
		{"test -run Shift -tags omit", "no tests to run", false},
		{"test -run ^$ -benchtime 1x -bench Sum_float32", "BenchmarkSum_float32/variant=go-c4/n=1024", false},
		{"test -run ^$ -benchtime 1x -bench Shift", "BenchmarkShiftGenerated/variant=source/n=16", false},
	} {
		cmd := exec.Command("go", strings.Fields(c.command)...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if (err != nil) != c.fails || !strings.Contains(string(out), c.want) {
			t.Errorf("go %s: error %v, want %q in:\n%s", c.command, err, c.want, out)
		}
	}
}

func TestExactTakesNoLiberty(t *testing.T) {
	for _, exact := range []bool{false, true} {
		row := rows[0]
		row.Exact = exact
		text, err := testemit.File("user", nil, []testemit.Row{row})
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(string(text), "regroups") == exact {
			t.Errorf("with Exact = %v:\n%s", exact, text)
		}
	}
}

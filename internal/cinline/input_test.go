package cinline

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

func utf16Text(t *testing.T, order unicode.Endianness, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestEncodings(t *testing.T) {
	t.Parallel()
	const c = "// Größe\n#if 1 + \\\n1\nint größe(int i) { return \"é\"[i]; }\n#endif\n"
	want, err := translateText(t, c)
	if err != nil || !strings.Contains(want, "{195, 169, 0}") {
		t.Fatalf("got %s (%v), want the string in UTF-8", want, err)
	}
	for name, text := range map[string]string{
		"UTF-16LE":        utf16Text(t, unicode.LittleEndian, c),
		"UTF-16BE":        utf16Text(t, unicode.BigEndian, c),
		"CR":              strings.ReplaceAll(c, "\n", "\r"),
		"UTF-8 with mark": "\ufeff" + strings.ReplaceAll(c, "\n", "\r\n"),
	} {
		if got, err := translateText(t, text); err != nil || got != want {
			t.Errorf("%s gives %s (%v), want %s", name, got, err, want)
		}
	}
}

// programFiles holds a C program as a user has it: it needs -I and -D, and its main
// calls functions that nothing here defines. Its macro has the name of an argument.
func programFiles(t *testing.T) testmodule.Files {
	return testmodule.Files{
		"c/my includé/offset.h": utf16Text(t, unicode.BigEndian, "#define OFFSET 7\nint report(int);\n"),
		"c/program.c": utf16Text(t, unicode.LittleEndian, `#include <stdio.h>
#include <offset.h>
double sin(double);
#define a0 2
#if __has_include("offset.h") && FAST
// A NUL: `+"\x00"+`
static double wave(double x) { return sin(x) * GAIN + TWICE(OFFSET) + a0; }
#endif
int main(void) {
	extern int missing(void), absent;
	return printf("%f", wave(report(missing() + absent)));
}
`),
	}
}

func programOptions(dir string) Options {
	return Options{
		Input: filepath.Join(dir, "c", "program.c"), Output: filepath.Join(dir, "program.go"),
		IncludeDirs: []string{filepath.Join(dir, "nowhere"), filepath.Join(dir, "c", "my includé")},
		Defines:     []string{"FAST", "GAIN=1", "GAIN=0.5", "TWICE(x)=(2*(x))"},
	}
}

func wantInOutput(t *testing.T, opts Options, file string, wanted ...string) {
	t.Helper()
	result, err := Translate(opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range wanted {
		if got := string(result.Files[file]); !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}

func TestIncludesAndDefines(t *testing.T) {
	needCompiler(t)
	t.Parallel()
	opts := programOptions(testmodule.New(t, programFiles(t)))
	wantInOutput(t, opts, "program.go", "gain = 0.5", "return math.Sin(x)*gain + 14 + a0")
	for _, bad := range []string{"", "=1", "1X", "X=1\n#error", "X Y"} {
		opts.Defines = []string{bad}
		if _, err := Translate(opts); err == nil || !strings.Contains(err.Error(), "want NAME or NAME=VALUE") {
			t.Errorf("-D %q gives %v", bad, err)
		}
	}
}

func TestCgoFlags(t *testing.T) {
	needCompiler(t)
	t.Parallel()
	file := func(preamble string) string { return "package p\n\n/*\n" + preamble + "\n*/\nimport \"C\"\n" }
	const defaults = "\n#ifndef HERE\n#define HERE 0\n#endif\n#ifndef THERE\n#define THERE 0\n#endif\n"
	dir := testmodule.New(t, testmodule.Files{
		"a.go": file(defaults + "#define MINE\nlong a(char c) { return HERE * 100 + THERE * 10 + GIVEN + c; }"),
		"b.go": file("#cgo " + runtime.GOOS + " CFLAGS: \"-DHERE=1 + 2\" -DGIVEN=4 " +
			"-funsigned-char -ffp-contract=off\n" +
			"#cgo plan9 CFLAGS: -DTHERE=1\n#include <limits.h>\n" +
			"#ifndef MINE\nfloat b(float x) { return x * x + CHAR_MAX; }\n#endif"),
		"c_plan9.go": file("#cgo CFLAGS: -DTHERE=2\n#error for another system"),
	})
	opts := Options{Input: dir, Defines: []string{"GIVEN=5"}}
	wantInOutput(t, opts, "preamble_inline.go", "return int(206 + int32(c))", "return float32(x*x) + 255")
	wantInOutput(t, opts, "preamble_inline_cref/calls.go", "-funsigned-char")

	testmodule.Write(t, dir, testmodule.Files{"d.go": file("#cgo CFLAGS: -fshort-enums")})
	if _, err := Translate(opts); err == nil || !strings.Contains(err.Error(), "-fshort-enums changes what C means") {
		t.Errorf("got %v, want a refusal of the flag", err)
	}
}

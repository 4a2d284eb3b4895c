package cinline

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kerngen/kerngen/internal/outdir"
	"github.com/kerngen/kerngen/internal/verify/testmodule"
)

// translateText returns the Go for a C file k.c, with its white space evened out.
func translateText(t *testing.T, c string, functions ...string) (string, error) {
	t.Helper()
	needCompiler(t)
	dir := t.TempDir()
	testmodule.Write(t, dir, testmodule.Files{"k.c": c})
	result, err := Translate(Options{Input: filepath.Join(dir, "k.c"), Package: "p", Functions: functions})
	if err != nil {
		return "", err
	}
	return strings.Join(strings.Fields(string(result.Files["k_inline.go"])), " "), nil
}

func TestReadsLikeGo(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ c, want string }{
		{"void add_to(float *d, const float *s, size_t n) { while (n--) *d++ += *s++; }",
			"//kerngen:kernel func addTo(d, s []float32, n uint) { " +
				"for i := 0; i < int(min(n, math.MaxInt64)); i++ { d[i] += s[i] } }"},
		{"void f(float *a, int n) { int i, j; for (i = 0; i < n; i++) for (j = 0; j < n; j++) a[i*n+j] = 0; }",
			"{ for i := 0; i < int(n); i++ { for j := 0; j < int(n); j++ { a[i*int(n)+j] = 0 } } }"},
		{"void f(char *a, size_t n) { for (size_t i = 0; i < n - 1; i++) a[i] += 3; }",
			"for i := 0; i < int(min(n-1, math.MaxInt64)); i++ { a[i] += 3 }"},
		{"typedef struct { int hit_count; } stats; void f(stats *s) { s->hit_count++; }",
			"function f. func f(s *stats) { s.hitCount++ }"},
		{"void kernel(int *x) { while (*x) x++; }", "//kerngen:kernel name=RunKernel func kernel("},
		{"int f(int a, int b) { return a < b ? a : b; }", "return min(a, b)"},
		{"int f(int v) { return v < -5 ? -5 : v > 9 ? 9 : v; }", "return max(min(v, 9), -5)"},
		{"int f(int v) { return v > 9 ? 9 : v < -5 ? -5 : v; }", "return min(max(v, -5), 9)"},
		{"int f(int v) { return v < 9 ? 9 : v > 5 ? 5 : v; }", "if v < 9 { return 9 } return min(v, 5)"},
		{"float f(float a, float b) { return a < b ? a : b; }", "if a < b { return a } return b"},
		{"#include <math.h>\nfloat f(float x) { return expf(x); }", "return float32(math.Exp(float64(x)))"},
		{"long f(unsigned long long x) { return __builtin_popcountll(x); }", "return bits.OnesCount64(x)"},
		{"#define LIMIT 9\nint f(int x) { return x > LIMIT; }", "limit = 9"},
		{"enum { SCALE = 16 };\nint f(int x) { return x / SCALE; }", "return x / scale"},
		{"float f(float x) { return x + 0x1.8p-3f; }", "return x + 0x1.8p-03"},
		{"_Bool f(double x) { return __builtin_isinf_sign(x); }", "return math.IsInf(x, 0)"},
		{"_Complex double f(double x) { return x - 2 * x * 1.0i; }", "return complex(x, -float64(2*x))"},
		{"int f(int x) { return 0 ? (int)1e30 : x; }", "return x"},
		{"#if (2 && 3) == 1 && -1 >> 1u < 0 /* \n */\nint f(void) { return __LINE__; }\n#elif 1\n#error\n#endif",
			"= 3"},
		{"// a\x00b\ufeffc\xe9\nint f(int i) { return \"\xe9\"[i]; }",
			"{233, 0} // f is translated from the C function f. // // a b c? func"},
		{"#define N 4\nint f(int n) { int a[N] = {1}; return a[n]; }", "return a[n]"},
		{"//go:generate echo\nvoid f(void) {}", "// go:generate echo func f()"},
		{"\ufeff// Größe\r\nlong größe(long é) {\r\n\treturn é;\r\n}\r\n",
			"// Größe func größe(é int) int { return é }"},
	} {
		if got, err := translateText(t, test.c); err != nil || !strings.Contains(got, test.want) {
			t.Errorf("%s\ngives %s (%v)\nwant  %s", test.c, got, err, test.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ c, want string }{
		{"void *malloc(size_t);\nvoid f(int n) {\n  int *p = malloc(n);\n}",
			"k.c:3:12: cannot call malloc: allocation"},
		{"int puts(const char *);\nvoid f(void) { puts(\"\"); }", "k.c:2:16: cannot call puts: input and output"},
		{"int f(int n, ...) { return n; }", "k.c:1:5: variadic"},
		{"typedef float v4 __attribute__((vector_size(16)));\nvoid f(v4 *p) {}",
			"k.c:2:11: vector types and intrinsics"},
		{"\n#include <immintrin.h>\nvoid f(void) {}", "k.c:2:2: intrinsics are not supported"},
		{"int f(void) { union { int i; float f; } u; return 0; }", "k.c:1:41: unions"},
		{"int f(int x) { goto in; while (x) { in: x--; } return x; }", "k.c:1:16: goto in jumps into a block"},
		{"int f(int x) { if (x) goto l; int y = 1; l: y = 2; return y; }",
			"k.c:1:35: y is also used in the code after l"},
		{"void f(int n) { switch (n) { case 0: do { case 1: n--; } while (n); } }", "k.c:1:43: a case inside another"},
		{"void f(int n) { float t[n]; }", "k.c:1:23: an array needs a constant length"},
		{"void f(void) { __asm__(\"nop\"); }", "k.c:1:16: inline assembly"},
		{"int f(int (*g)(int)) { return g(1); }", "k.c:1:11: function pointers"},
		{"void f(volatile int *p) { *p = 1; }", "k.c:1:21: volatile"},
		{"struct s { int a : 3; };\nint f(struct s v) { return v.a; }", "bit-field"},
		{"struct __attribute__((packed)) s { char a; int b; };\nint f(struct s *v) { return v->b; }", "packed"},
		{"struct s { struct s *next; };\nvoid f(struct s *v) {}", "points to its own type"},
		{"long f(int *begin, int *end) { return end - begin; }", "k.c:1:39: these pointers become different slices"},
		{"int f(int *a, int *b, int c) { int *p = c ? a : b; return p == a; }",
			"k.c:1:59: these pointers become different slices"},
		{"void f(float *p) { int *q = (int *)p; }", "k.c:1:29: a pointer becomes a slice, so it cannot change"},
		{"long f(float *p) { return (long)p; }", "k.c:1:27: a pointer becomes a slice, so it cannot be converted"},
		{"int *f(int *p) { return p; }", "k.c:1:5: f returns a pointer"},
		{"extern int e;\nint f(void) { return e; }", "k.c:2:22: variable e is not defined"},
		{"#define CALL g()\nint g(void);\nint f(void) { return CALL; }", "k.c:3:22: cannot call g"},
		{"long double f(void) { return 1; }", "k.c:1:13: type long double"},
		{"double f(double x) { return x * 0.1L; }", "k.c:1:33: type long double"},
		{"double f(void) { return (double)(1.0L + 1e-30L - 1.0L); }", "k.c:1:34: type long double"},
		{"double f(void) { return (double)0.1f16; }", "k.c:1:33: type _Float16"},
		{"double f(void) {\n return 1e999; }", "k.c:2:9: the floating constant 1e999 is malformed or out of range"},
		{"int f(void) { return 09; }", "k.c:1:22: invalid integer constant"},
		{"int f(void) { return 'ab'; }", "k.c:1:22: invalid character constant"},
		{"int f(void) { return 'é'; }", "k.c:1:22: 'é' is not one byte"},
		{`int f(void) { return '\u00e9'; }`, "is not one byte"},
		{`int f(void) { return '\E'; }`, `k.c:1:22: \E is not an escape sequence`},
		{"int f(void) { return u'a'; }", "u and U literals are not supported"},
		{"int f(int i) { return __FILE__[i]; }", "k.c:1:23: __FILE__ is not supported"},
		{"int f(void) { return (int)2147483648.0; }", "k.c:1:22: converting 2.147483648e+09 to int32 is undefined"},
		{"unsigned f(void) { return -1.0; }", "converting -1 to uint32 is undefined"},
		{`double f(void) { return __builtin_nan("1"); }`, "k.c:1:25: a NaN with a payload"},
		{"enum e { A } __attribute__((packed));\nint f(enum e *p) { return *p; }", "k.c:2:14: a packed enum"},
		{"enum e { A } __attribute__((packed));\nint f(void) { return sizeof(enum e[2]); }", "k.c:2:22: a packed enum"},
		{"typedef int i8 __attribute__((mode(QI)));\nint f(void) { return sizeof(i8); }",
			"k.c:2:22: the mode attribute"},
		{"enum { A = 1u, B = A - 2 < 0 };\nint f(void) { int a[B + 1]; return 0; }",
			"k.c:2:21: the parser miscalculates"},
		{"enum { A = 1u, B = A - 2 < 0 };\nint f(void) { int a[2] = {[B] = 1}; return 0; }",
			"k.c:2:28: the parser miscalc"},
		{"enum { A, B = 1L << 40 };\nint f(void) { return sizeof A; }", "k.c:2:29: the type of A cannot be determined"},
		{"enum e { A };\nint f(enum e x) { __typeof__(x + 1) y = -1; return y < 0; }",
			"the type of x cannot be determined"},
		{"int f(void) { int a[2][2] = {[0 ... 1] = 1}; return 0; }", "a range of elements needs a value for the whole"},
		{"#ifdef X\n#else\n#error no X\n#endif", "k.c:3:2: no X"},
		{"\n#if 1\nint x;", "k.c:2:"},
		{"int main(void) { return 0; }", "name main or a static one with -func"},
		{"int f(int x) { return x << 32; }", "k.c:1:23: a shift by 32"},
		{"int f(void) { int a[2] = {0}; return a[2]; }", "k.c:1:5: f is not valid as Go"},
		{"int f(int x) {\n  return x +;\n}", "k.c:2:13:"},
		{"#include \"missing.h\"\nvoid f(void) {}", "k.c:1:"},
		{"int f(int x) { return " + strings.Repeat("(", 1e5), "k.c:1:1: brackets nest more than"},
		{"int f(int x) { return x" + strings.Repeat("+x", 2000) + "; }", "nests more than"},
		{"int x;", "no C function to translate"},
	} {
		if _, err := translateText(t, test.c); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.80s\ngives %v\nwant  %s", test.c, err, test.want)
		}
	}
}

func TestChoosesFunctions(t *testing.T) {
	t.Parallel()
	const c = `int puts(const char *);
		static int count(int n) { int c = 0; while (n > 1) n /= 2, c++; return c; }
		int log_two(int n) { return count(n); }
		int main(void) { return puts(""); }`
	got, err := translateText(t, c, "log_two")
	if err != nil || strings.Count(got, "//kerngen:kernel") != 1 ||
		!strings.Contains(got, "//kerngen:kernel func logTwo") || !strings.Contains(got, "func count") {
		t.Errorf("got %s (%v), want the kernel logTwo and its helper", got, err)
	}
	if all, err := translateText(t, c); err != nil || all != got {
		t.Errorf("by default got %s (%v), want all but main", all, err)
	}
	if _, err := translateText(t, c, "log2"); err == nil || !strings.Contains(err.Error(), `no C function "log2"`) {
		t.Errorf("an unknown function gives %v", err)
	}
}

func TestReplacesOnlyItsOwnFiles(t *testing.T) {
	needCompiler(t)
	t.Parallel()
	dir := testmodule.New(t, testmodule.Files{"k.c": "int f(int x) { return x; }"})
	opts := Options{Input: filepath.Join(dir, "k.c")}
	mustWrite(t, opts)
	first := testmodule.Read(t, dir)
	if mustWrite(t, opts); !maps.Equal(first, testmodule.Read(t, dir)) {
		t.Error("a second run changed the files")
	}

	testmodule.Write(t, dir, testmodule.Files{"k.c": "int g(int x) { return x; }", "k_inline_cref/source.h": "// mine"})
	before := testmodule.Read(t, dir)
	result, err := Translate(opts)
	if err != nil {
		t.Fatal(err)
	}
	if err := outdir.Overwrite(result.Dir, result.Files, IsOwn); err == nil ||
		!strings.Contains(err.Error(), "source.h was not generated") {
		t.Errorf("got %v, want a refusal to replace source.h", err)
	}
	if !maps.Equal(before, testmodule.Read(t, dir)) {
		t.Error("a refused run changed the files")
	}
}

func TestPreamble(t *testing.T) {
	needCompiler(t)
	t.Parallel()
	result, err := Translate(Options{Input: filepath.Join(testdata, "calls")})
	if err != nil {
		t.Fatal(err)
	}
	wanted := []string{"package calls\n", "return weigh(x) + y", "//kerngen:kernel name=SumKernel\nfunc sum("}
	for _, want := range wanted {
		if got := string(result.Files["preamble_inline.go"]); !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}

	const preamble = "package p\n\n// #cgo LDFLAGS: -lm\n// void f(void) { g(); }\nimport \"C\"\n"
	dir := testmodule.New(t, testmodule.Files{"p.go": preamble})
	if _, err := Translate(Options{Input: dir}); err == nil ||
		!strings.Contains(err.Error(), "p.go:4:19: cannot call g") {
		t.Errorf("got %v, want the position in the Go file", err)
	}
}

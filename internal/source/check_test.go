package source

import (
	"fmt"
	"strings"
	"testing"
)

func TestCheckOutput(t *testing.T) {
	p := load(t, Config{}, files{
		"k.go":      "package p\nvar _ = NotYet\n//kerngen:kernel\nfunc sum() {}\n//kerngen:kernel\nfunc dot() {}",
		"k_test.go": "package p\nfunc helper() {}",
	})
	const head, wrong = "package p\n", "package p\nfunc Dot() { dot(1) }"
	for _, test := range []struct{ name, text, want string }{
		{"k_kerngen.go", head + "import \"testing\"\nfunc Dot(t *testing.T) { t.Log(); dot() }", "<nil>"},
		{"k_kerngen.go", wrong,
			"k.go:6:6: the output would not compile, so none is written: k_kerngen.go:2:18: too many"},
		{"k_kerngen.go", head + "import \"unsafe\"", "imported and not used"},
		{"k_kerngen_test.go", wrong, "too many"},
		{"k_kerngen_arm64.go", wrong, "too many"},
		{"k_kerngen_noamd64.go", "//go:build !amd64 && !arm64\n\n" + wrong, "too many"},
		{"k_kerngen_gpu.go", "//go:build kerngen_gpu\n\n" + wrong, "too many"},
		{"kerngencgo/k_kerngen.go", "//go:build kerngen_cgo && cgo\n\npackage kerngencgo\nvar _ int = 0.5",
			"truncated"},
		{"kerngen_harness_test.go", head + "func helper() {}", "helper redeclared"},
		{"k_kerngen.go", head + "import _ \"example.com/m/a/internal/b\"", "may not import"},
	} {
		err := p.CheckOutput(map[string][]byte{test.name: []byte(test.text)})
		if !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s: got %v, want %q", test.name, err, test.want)
		}
	}
}

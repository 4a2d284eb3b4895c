// Package overlay plants faults in a build without touching the source, to measure the tests.
package overlay

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Flag returns the flag of the go command that replaces some text in a file under internal.
// It fails the test, which must run in a package next to this one, unless the text occurs once.
func Flag(t *testing.T, file, right, wrong string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("..", "..", file))
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(path)
	if n := strings.Count(string(text), right); err != nil || n != 1 {
		t.Fatalf("%s holds %q %d times, not once (%v)", file, right, n, err)
	}
	dir := t.TempDir()
	write := func(name, content string) string {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, name)
	}
	faulty := write("faulty.go", strings.Replace(string(text), right, wrong, 1))
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {path: faulty}})
	if err != nil {
		t.Fatal(err)
	}
	return "-overlay=" + write("overlay.json", string(overlay))
}

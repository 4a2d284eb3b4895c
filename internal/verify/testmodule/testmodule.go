// Package testmodule writes and reads the scratch modules that tests run kerngen on.
package testmodule

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Path is the module path of each scratch module.
const Path = "example.com/m"

// Files holds contents by slash-separated name.
type Files map[string]string

// goMod points at kerngen's own copy of x/sys, so that no test needs the network.
var goMod = sync.OnceValues(func() ([]byte, error) {
	const format = "module " + Path + "\n\ngo {{.GoVersion}}\n\n" +
		"require {{.Path}} {{.Version}}\n\nreplace {{.Path}} => {{printf \"%q\" .Dir}}"
	if err := exec.Command("go", "mod", "download", "golang.org/x/sys").Run(); err != nil {
		return nil, err
	}
	return exec.Command("go", "list", "-m", "-f", format, "golang.org/x/sys").Output()
})

// New returns the directory of a new module that requires golang.org/x/sys and
// holds the files. Its path has a space and a non-ASCII letter.
func New(t testing.TB, files Files) string {
	t.Helper()
	mod, err := goMod()
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(t.TempDir(), "my modulé")
	Write(t, dir, Files{"go.mod": string(mod)})
	Write(t, dir, files)
	return dir
}

// Require makes a module use kerngen's own copy of another.
func Require(t testing.TB, dir, module string) {
	t.Helper()
	Go(t, ".", "mod", "download", module)
	const format = "-require={{.Path}}@{{.Version}}\n-replace={{.Path}}={{.Dir}}"
	flags, err := exec.Command("go", "list", "-m", "-f", format, module).Output()
	if err != nil {
		t.Fatal(err)
	}
	Go(t, dir, append([]string{"mod", "edit"}, strings.Split(strings.TrimSpace(string(flags)), "\n")...)...)
}

// Write creates or replaces files under dir.
func Write(t testing.TB, dir string, files Files) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// Read returns every file under dir.
func Read(t testing.TB, dir string) Files {
	t.Helper()
	files := Files{}
	root := os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(root, name)
		files[name] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// Go runs the go command in dir, and fails the test if it fails.
func Go(t testing.TB, dir string, args ...string) {
	t.Helper()
	if out, err := Output(dir, args...); err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
}

// Output runs the go command in dir, and returns all that it prints.
func Output(dir string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}

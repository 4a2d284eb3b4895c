package tunefile

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// version1 is in users' repositories: every release must read it.
const version1 = `{
  "version": 1,
  "entries": [
    {
      "kernel": "Dot",
      "cpu": "AuthenticAMD-25-1",
      "hash": "0123456789abcdef",
      "ranges": [
        {"from": 0, "variant": "source"},
        {"from": 48, "variant": "avx2-r2-c8-peel"}
      ]
    },
    {
      "kernel": "Dot",
      "cpu": "GenuineIntel-6-143",
      "hash": "0123456789abcdef",
      "ranges": [
        {"from": 0, "variant": "go"}
      ],
      "parallelFrom": 65536
    }
  ]
}
`

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), Name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestMachinesMergeInAnyOrder(t *testing.T) {
	entries, err := Read(write(t, "\uFEFF"+strings.ReplaceAll(version1, "\n", "\r\n")))
	if err != nil {
		t.Fatal(err)
	}
	older := entries[0]
	older.Hash = "older"
	path := filepath.Join(t.TempDir(), Name)
	for _, e := range []Entry{entries[1], older, entries[0]} {
		if err := Store(path, e); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(path); string(got) != version1 {
		t.Errorf("stored\n%s", got)
	}
	if joined, err := Read(write(t, version1+version1)); err != nil || !reflect.DeepEqual(joined, entries) {
		t.Errorf("joined files give %v, %v", joined, err)
	}
}

func TestBadFilesAreRefusedAndKept(t *testing.T) {
	edit := func(old, new string) string { return strings.Replace(version1, old, new, 1) }
	for text, want := range map[string]string{
		"":                                  "ends early",
		version1[:200]:                      "ends early",
		"{}":                                "no version",
		`{"version": 2, "entries": {}}`:     "format version 2",
		edit(`      "cpu"`, "<<<<<<< HEAD"): ":6: damaged",
		edit("48", `"48"`):                  ":10: damaged",
		edit("48", "0"):                     "out of order",
		edit("c8-peel", "peel-c8"):          "not the name of a variant",
		edit("c8", "c99"):                   "not the name of a variant",
		edit("GenuineIntel-6-143", "AuthenticAMD-25-1"): "listed twice",
		strings.Repeat("[", 1<<20):                      "damaged",
	} {
		path := write(t, text)
		if err := Store(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if after, _ := os.ReadFile(path); string(after) != text {
			t.Errorf("the file that gave %q was changed", want)
		}
	}
}

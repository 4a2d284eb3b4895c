package tunefile

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

// current has every field of the format.
const current = `{
  "version": 2,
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
      "thresholdNanos": 400000,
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
	entries, err := Read(write(t, "\uFEFF"+strings.ReplaceAll(current, "\n", "\r\n")))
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
	if got, _ := os.ReadFile(path); string(got) != current {
		t.Errorf("stored\n%s", got)
	}
	if joined, err := Read(write(t, current+current)); err != nil || !reflect.DeepEqual(joined, entries) {
		t.Errorf("joined files give %v, %v", joined, err)
	}
}

func TestUTF16(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(current, "\n", "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		path := write(t, text)
		if err := Store(path); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(path); string(got) != current {
			t.Errorf("stored\n%s", got)
		}
	}
}

// The release with format version 1 wrote this file. Never edit it.
func TestVersion1OpensWhole(t *testing.T) {
	old, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	path := write(t, string(old))
	if err := Store(path); err != nil {
		t.Fatal(err)
	}
	upgraded := strings.Replace(string(old), `"version": 1`, fmt.Sprint(`"version": `, Version), 1)
	if got, _ := os.ReadFile(path); string(got) != upgraded {
		t.Errorf("storing it changed more than the version:\n%s", got)
	}
}

func TestThresholdLastsUntilRemeasuredOrStale(t *testing.T) {
	old := Entry{Hash: "same", Threshold: 7}
	cases := map[time.Duration]Entry{7: {Hash: "same"}, 9: {Hash: "same", Threshold: 9}, 0: {Hash: "edited"}}
	for want, fresh := range cases {
		if got := merge([]Entry{old, fresh}); len(got) != 1 || got[0].Threshold != want {
			t.Errorf("merging %+v gives %+v", fresh, got)
		}
	}
}

func TestBadFilesAreRefusedAndKept(t *testing.T) {
	edit := func(old, new string) string { return strings.Replace(current, old, new, 1) }
	for text, want := range map[string]string{
		"":                                  "ends early",
		current[:200]:                       "ends early",
		"{}":                                "no version",
		`{"version": 3, "entries": {}}`:     "format version 3",
		edit("400000", "-1"):                "want a thresholdNanos",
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

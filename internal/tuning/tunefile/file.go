package tunefile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kerngen/kerngen/internal/plan"
)

// Limits on a file.
const (
	maxBytes  = 16 << 20
	maxRanges = 64
)

// Read returns the entries of a tuning file, or of several joined, as the tuner prints them.
func Read(path string) ([]Entry, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	// PowerShell's > writes UTF-16.
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	if err := errors.Join(err, f.Close()); err != nil {
		return nil, err
	}
	if len(data) > maxBytes {
		return nil, fmt.Errorf("%s is larger than the %d MiB that a tuning file may be", path, maxBytes>>20)
	}
	return parse(path, data)
}

// Load is like Read, but a missing file has no entries.
func Load(path string) ([]Entry, error) {
	entries, err := Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}

func parse(path string, data []byte) (entries []Entry, err error) {
	damaged := func(offset int64, cause error) error {
		line := 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n"))
		return fmt.Errorf("%s:%d: damaged tuning file: %w; repair it, or delete it and tune again", path, line, cause)
	}
	d := json.NewDecoder(bytes.NewReader(data))
	for d.InputOffset() == 0 || len(bytes.TrimSpace(data[d.InputOffset():])) > 0 {
		var f File
		rest := data[d.InputOffset():]
		start := d.InputOffset()
		err := d.Decode(&f) // reads the version even if the rest has changed its shape
		var mistyped *json.UnmarshalTypeError
		var syntax *json.SyntaxError
		switch {
		case f.Version > Version:
			return nil, fmt.Errorf("%s has format version %d, and this kerngen reads up to %d; "+
				"upgrade kerngen", path, f.Version, Version)
		case errors.As(err, &mistyped):
			cause := fmt.Errorf("field %q cannot be a JSON %s", mistyped.Field, mistyped.Value)
			return nil, damaged(start+mistyped.Offset, cause)
		case errors.As(err, &syntax):
			return nil, damaged(syntax.Offset, err)
		case err != nil:
			return nil, damaged(int64(len(data)), errors.New("it ends early"))
		case f.Version < 1:
			return nil, damaged(start, errors.New("it has no version"))
		}
		for i, e := range f.Entries {
			if err := e.check(f.Entries[:i]); err != nil {
				at := max(bytes.Index(rest, fmt.Appendf(nil, "%q", e.Kernel)), 0)
				return nil, damaged(start+int64(at), fmt.Errorf("kernel %q on %q: %w", e.Kernel, e.CPU, err))
			}
		}
		entries = append(entries, f.Entries...)
	}
	return merge(entries), nil
}

func (e Entry) check(earlier []Entry) error {
	switch {
	case e.Kernel == "" || e.CPU == "" || e.Hash == "":
		return errors.New("an entry needs a kernel, a cpu and a hash")
	case slices.ContainsFunc(earlier, func(other Entry) bool { return compare(e, other) == 0 }):
		return errors.New("it is listed twice")
	case len(e.Ranges) == 0 || len(e.Ranges) > maxRanges || e.Ranges[0].From != 0:
		return fmt.Errorf("want 1 to %d ranges, the first from 0", maxRanges)
	case e.Threshold < 0 || e.Threshold > Never:
		return fmt.Errorf("want a thresholdNanos from 1 to %d", Never)
	}
	for i, r := range e.Ranges {
		if i > 0 && r.From <= e.Ranges[i-1].From {
			return errors.New("the ranges are out of order")
		}
		if _, err := plan.Parse(r.Variant); err != nil && r.Variant != Plain {
			return fmt.Errorf("%w in this release", err)
		}
	}
	return nil
}

func compare(a, b Entry) int {
	return cmp.Or(cmp.Compare(a.Kernel, b.Kernel), cmp.Compare(a.CPU, b.CPU))
}

// merge returns the entries in order. The last entry for a kernel and CPU stands,
// but a run that did not time threads leaves the threshold of an unchanged kernel.
func merge(entries []Entry) (merged []Entry) {
	for _, e := range slices.SortedStableFunc(slices.Values(entries), compare) {
		if last := len(merged) - 1; last >= 0 && compare(merged[last], e) == 0 {
			if merged[last].Hash == e.Hash {
				e.Threshold = cmp.Or(e.Threshold, merged[last].Threshold)
			}
			merged = merged[:last]
		}
		merged = append(merged, e)
	}
	return merged
}

// spreadRange matches a range as indenting prints it. One line each reads better in a diff.
var spreadRange = regexp.MustCompile(`\{\n\s*("from": \d+,)\n\s*(.*)\n\s*\}`)

// Store merges entries into the file at path, wholly or not at all.
func Store(path string, entries ...Entry) error {
	old, err := Load(path)
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(File{Version, merge(append(old, entries...))}, "", "  ")
	if err != nil {
		return err
	}
	return replace(path, append(spreadRange.ReplaceAll(data, []byte("{$1 $2}")), '\n'))
}

// replace writes a file in one step, so that a crash cannot lose what it held.
func replace(path string, content []byte) error {
	aside := fmt.Sprintf("%s.%d", path, os.Getpid())
	err := os.WriteFile(aside, content, 0o666)
	if err == nil {
		err = os.Rename(aside, path)
	}
	if err != nil {
		_ = os.Remove(aside) // it may never have been made
	}
	return err
}

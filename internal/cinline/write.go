package cinline

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A File is one file of a Result.
type File struct {
	Path    string
	Content []byte
}

// Write writes the files. It writes none if any would replace a file that
// kerngen inline did not generate.
func (r *Result) Write() error {
	for _, f := range r.Files {
		old, err := os.ReadFile(f.Path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err == nil && !bytes.HasPrefix(bytes.TrimPrefix(old, []byte("\ufeff")), []byte(header)) {
			return fmt.Errorf("%s: kerngen inline did not generate this file, so will not replace it", f.Path)
		}
	}
	// Stage everything first, so that a full disk leaves the old files whole.
	var staged []string
	defer func() {
		for _, path := range staged {
			_ = os.Remove(path) // gone already, unless there is an error to report
		}
	}()
	for _, f := range r.Files {
		if err := os.MkdirAll(filepath.Dir(f.Path), 0o777); err != nil {
			return err
		}
		temp, err := os.CreateTemp(filepath.Dir(f.Path), ".kerngen-*")
		if err != nil {
			return err
		}
		staged = append(staged, temp.Name())
		_, err = temp.Write(f.Content)
		if err = errors.Join(err, temp.Chmod(0o644), temp.Close()); err != nil {
			return err
		}
	}
	for i, f := range r.Files {
		if err := os.Rename(staged[i], f.Path); err != nil {
			return err
		}
	}
	return nil
}

//go:build kerngen_gpu

package gpu

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/ebitengine/purego"
)

// kerngenLibrary is a set of shared libraries whose functions return zero for success.
type kerngenLibrary struct {
	functions map[string]uintptr
	err       error
}

// load opens the first library of a list that exists, and finds the functions, whose names spaces separate.
func (l *kerngenLibrary) load(libraries []string, functions string) {
	if l.functions == nil {
		l.functions = map[string]uintptr{}
	}
	for _, library := range libraries {
		find, err := kerngenOpenLibrary(library)
		if err != nil {
			continue
		}
		for _, name := range strings.Fields(functions) {
			l.functions[name], err = find(name)
			l.fail(err)
		}
		return
	}
	l.fail(errors.New("cannot load any of " + strings.Join(libraries, ", ")))
}

func (l *kerngenLibrary) fail(err error) {
	if l.err == nil {
		l.err = err
	}
}

func (l *kerngenLibrary) failed() bool { return l.err != nil }

func (l *kerngenLibrary) failure() (err error) {
	err, l.err = l.err, nil
	return err
}

func (l *kerngenLibrary) check(name string, status int32) {
	if status != 0 {
		l.fail(fmt.Errorf("%s failed with status %d", name, status))
	}
}

// invoke returns the result of a function, or zero without calling it after a failure.
//
//go:uintptrescapes
func (l *kerngenLibrary) invoke(name string, args ...uintptr) (result uintptr) {
	if l.err == nil {
		result, _, _ = purego.SyscallN(l.functions[name], args...)
	}
	return result
}

// call calls a function that returns a status.
//
//go:uintptrescapes
func (l *kerngenLibrary) call(name string, args ...uintptr) {
	l.check(name, int32(l.invoke(name, args...)))
}

// explain adds to a failure the log that read fetches.
func (l *kerngenLibrary) explain(read func() []byte) {
	if err := l.failure(); err != nil {
		l.err = fmt.Errorf("%w\n%s", err, kerngenGoString(read()))
	}
}

func kerngenCString(s string) *byte { return &[]byte(s + "\x00")[0] }

func kerngenGoString(b []byte) string {
	b, _, _ = bytes.Cut(b, []byte{0})
	return string(b)
}

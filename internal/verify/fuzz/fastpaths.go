package fuzz

import (
	"os"
	"path/filepath"
	"regexp"
)

// calledFlag is the variable of a batch's program that tells whether a fast path has been called.
const calledFlag = "fastPathCalled"

var (
	routineComment = regexp.MustCompile(`(?m)^// kerngen_K(ern\d+)_\w+ is loop \d+.* as \S+: (scalar code)?`)
	routineCall    = regexp.MustCompile(`(?m)^\t+([\w, ]+ :?= )?kerngen_Kern\d+_\d\w*_c\d\w*\(.*\)$`)
)

// watchFastPaths notes which entries kerngen has given fast paths, and makes each call of one set calledFlag.
// A kernel that stays plain Go, or whose guard takes no input, would otherwise pass like any other.
func watchFastPaths(dir string, entries []*entry) error {
	paths, err := filepath.Glob(filepath.Join(dir, "*_kerngen*.go"))
	if err != nil {
		return err
	}
	named := byName(entries)
	for _, path := range paths {
		code, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		for _, match := range routineComment.FindAllSubmatch(code, -1) {
			e, scalar := named["k"+string(match[1])], match[2] != nil
			e.vector, e.scalar = e.vector || !scalar, e.scalar || scalar
		}
		code = routineCall.ReplaceAll(code, []byte("$0; "+calledFlag+" = true"))
		if err := os.WriteFile(path, code, 0o666); err != nil {
			return err
		}
	}
	return nil
}

package cinline

import (
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"modernc.org/cc/v4"

	"github.com/kerngen/kerngen/internal/generated"
)

// Limits on the C, with its own headers.
const (
	maxSourceSize = 4 << 20
	maxExpansion  = 5_000_000 // tokens that macro expansion may handle
)

// A cSource is the user's C as one text with its own headers pasted in, so that
// the parser and the comparing test see the same thing.
type cSource struct {
	text        strings.Builder
	files       []string // as the user would name them; the text calls them "0", "1" and so on
	mainFiles   []string
	includeDirs []string
}

var (
	includeLine    = regexp.MustCompile(`^\s*#\s*include\s*(["<])([^">]+)[">]`)
	intrinsicsLine = regexp.MustCompile(`^\s*#\s*include\s*<(\w*intrin|arm_neon|arm_sve)\.h>`)
	pragmaOnce     = regexp.MustCompile(`^\s*#\s*pragma\s+once\b`)
	// opaque matches comments and literals, where C's syntax does not apply.
	opaque     = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`)
	notNewline = regexp.MustCompile(`[^\n]`)
)

// position maps a place in the text to the user's file, if it is in one.
func (s *cSource) position(n cc.Node) (pos token.Position, ok bool) {
	pos = token.Position(n.Position())
	i, err := strconv.Atoi(pos.Filename)
	if err != nil || i < 0 || i >= len(s.files) {
		return pos, false
	}
	pos.Filename = s.files[i]
	return pos, true
}

func readText(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxSourceSize {
		return "", fmt.Errorf("%s: not a regular file of at most %d bytes", path, maxSourceSize)
	}
	data, err := os.ReadFile(path)
	return string(generated.Clean(data)), err
}

// add appends text, which starts on firstLine of the file at the end of stack.
func (s *cSource) add(text string, firstLine int, stack ...string) error {
	path := stack[len(stack)-1]
	if !slices.Contains(s.files, path) {
		s.files = append(s.files, path)
	}
	number := slices.Index(s.files, path)
	resume := func(line int) { fmt.Fprintf(&s.text, "#line %d \"%d\"\n", line, number) }
	bare := strings.Split(opaque.ReplaceAllStringFunc(text, func(m string) string { return notNewline.ReplaceAllString(m, " ") }), "\n")
	once := slices.ContainsFunc(bare, pragmaOnce.MatchString)
	if once {
		fmt.Fprintf(&s.text, "#ifndef KERNGEN_ONCE_%d\n#define KERNGEN_ONCE_%[1]d\n", number)
	}
	resume(firstLine)
	depth := 0
	for i, line := range strings.Split(text, "\n") {
		for _, c := range bare[i] {
			if depth += strings.Count("([{", string(c)) - strings.Count(")]}", string(c)); depth > maxDepth/4 {
				return fmt.Errorf("%s:%d:1: brackets nest more than %d deep", path, firstLine+i, maxDepth/4)
			}
		}
		if s.text.Len() > maxSourceSize {
			return fmt.Errorf("%s:%d:1: the C and its headers exceed %d bytes", path, firstLine+i, maxSourceSize)
		}
		header := s.findHeader(line, filepath.Dir(path))
		switch {
		case pragmaOnce.MatchString(bare[i]):
			s.text.WriteString("\n")
		case intrinsicsLine.MatchString(bare[i]): // the parser fails inside these, with no position
			s.text.WriteString("#error " + noIntrinsics + "\n")
		case header == "" || !strings.Contains(bare[i], "include"):
			s.text.WriteString(line + "\n")
		default:
			if !slices.Contains(stack, header) {
				content, err := readText(header)
				if err == nil {
					err = s.add(content, 1, append(stack, header)...)
				}
				if err != nil {
					return err
				}
			}
			resume(firstLine + i)
			s.text.WriteString(includeLine.ReplaceAllString(line, "") + "\n")
		}
	}
	if once {
		s.text.WriteString("#endif\n")
	}
	return nil
}

// findHeader returns the user's file that line includes, or "".
func (s *cSource) findHeader(line, dir string) string {
	match := includeLine.FindStringSubmatch(line)
	if match == nil {
		return ""
	}
	dirs := s.includeDirs
	if match[1] == `"` {
		dirs = append([]string{dir}, dirs...)
	}
	for _, dir := range dirs {
		path := filepath.Join(dir, match[2])
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

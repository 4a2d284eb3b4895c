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

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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
	text          strings.Builder
	files         []string // as the user would name them; the text calls them "0", "1" and so on
	mainFiles     []string
	includeDirs   []string
	notes         []string
	config        *cc.Config
	compilerFlags []string // those that the text cannot express
	noContraction bool     // a pragma or flag forbids fusing even within an expression
}

var (
	includeLine    = regexp.MustCompile(`^\s*#\s*include\s*(["<])([^">]+)[">]`)
	intrinsicsLine = regexp.MustCompile(`^\s*#\s*include\s*<(\w*intrin|arm_neon|arm_sve)\.h>`)
	hasInclude     = regexp.MustCompile(`\b__has_include\s*\(\s*(["<])([^">]+)[">]\s*\)`)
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
	if err != nil {
		return "", err
	}
	// Without a byte-order mark the bytes stay as they are, as C's strings need.
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return strings.ReplaceAll(string(generated.Clean(data)), "\r", "\n"), err // C compilers end a line at a lone CR
}

// add appends text, which starts on firstLine of the file at the end of stack.
func (s *cSource) add(text string, firstLine int, stack ...string) error {
	path := stack[len(stack)-1]
	if !slices.Contains(s.files, path) {
		s.files = append(s.files, path)
	}
	number := slices.Index(s.files, path)
	s.noContraction = s.noContraction || contractionOff.MatchString(text)
	resume := func(line int) { fmt.Fprintf(&s.text, "#line %d \"%d\"\n", line, number) }
	blank := func(m string) string { return notNewline.ReplaceAllString(m, " ") }
	bare := strings.Split(opaque.ReplaceAllStringFunc(text, blank), "\n")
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
		header := s.findHeader(includeLine.FindStringSubmatch(line), path)
		switch {
		case pragmaOnce.MatchString(bare[i]):
			s.text.WriteString("\n")
		case intrinsicsLine.MatchString(bare[i]): // the parser fails inside these, with no position
			s.text.WriteString("#error " + noIntrinsics + "\n")
		case strings.Contains(bare[i], "__has_include"): // the user's headers are out of the compilers' sight
			s.text.WriteString(hasInclude.ReplaceAllStringFunc(line, func(test string) string {
				if s.findHeader(hasInclude.FindStringSubmatch(test), path) != "" {
					return " 1 "
				}
				return test
			}) + "\n")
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

// findHeader returns the user's file for a match of an opening quote and a name in the file from, or "".
func (s *cSource) findHeader(match []string, from string) string {
	if match == nil {
		return ""
	}
	dirs := s.includeDirs
	if match[1] == `"` {
		dirs = append([]string{filepath.Dir(from)}, dirs...)
	}
	if filepath.IsAbs(match[2]) && match[1] == `"` {
		dirs = []string{""}
	}
	for _, dir := range dirs {
		path := filepath.Join(dir, match[2])
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path
		}
	}
	return ""
}

package cinline

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"modernc.org/cc/v4"
)

// A unit is the user's part of a parsed source.
type unit struct {
	definitions []*cc.FunctionDefinition
	globals     map[string]*cc.InitDeclarator
	linked      []string // names that the linker sees, defined or not
	longSize    int64
}

func (u *unit) definition(name string) *cc.FunctionDefinition {
	if i := slices.IndexFunc(u.definitions, func(def *cc.FunctionDefinition) bool { return def.Declarator.Name() == name }); i >= 0 {
		return u.definitions[i]
	}
	return nil
}

func (s *cSource) parse() (*unit, error) {
	config, err := cc.NewConfig(runtime.GOOS, runtime.GOARCH)
	if err != nil {
		return nil, fmt.Errorf("a C compiler is needed for its headers; install one or set CC: %w", err)
	}
	config.ABILayout, config.UnsignedEnums, config.ExpansionLimit = true, true, maxExpansion
	ast, err := cc.Translate(config, []cc.Source{
		{Name: "<predefined>", Value: config.Predefined},
		{Name: "<builtin>", Value: cc.Builtin},
		{Name: "<cgo>", Value: "#include <stddef.h>\n"}, // as cgo does
		{Name: "<source>", Value: s.text.String()},
	})
	if err != nil {
		return nil, s.parseError(err)
	}
	u := &unit{globals: map[string]*cc.InitDeclarator{}, longSize: ast.Long.Size()}
	link := func(d *cc.Declarator) {
		if !d.IsStatic() && !slices.Contains(u.linked, d.Name()) {
			u.linked = append(u.linked, d.Name())
		}
	}
	for list := ast.TranslationUnit; list != nil; list = list.TranslationUnit {
		if def := list.ExternalDeclaration.FunctionDefinition; def != nil {
			if _, own := s.position(def.Declarator); own {
				u.definitions = append(u.definitions, def)
				link(def.Declarator)
			}
		} else if decl := list.ExternalDeclaration.Declaration; decl != nil {
			for item := decl.InitDeclaratorList; item != nil; item = item.InitDeclaratorList {
				def, d := item.InitDeclarator, item.InitDeclarator.Declarator
				if _, own := s.position(d); !own || d.IsTypename() {
					continue
				}
				link(d)
				if def.Initializer != nil || !d.IsExtern() && d.Type().Kind() != cc.Function && u.globals[d.Name()] == nil {
					u.globals[d.Name()] = def
				}
			}
		}
	}
	return u, nil
}

var (
	parserLocation = regexp.MustCompile(` \(\w+\.go:\d+:.*\)$`)
	fileNumber     = regexp.MustCompile(`(?m)(^|\s)(\d+)(:\d+:\d+)`)
)

// parseError keeps the parser's first complaint, under the user's file name.
func (s *cSource) parseError(err error) error {
	first, _, _ := strings.Cut(err.Error(), "\n")
	first = parserLocation.ReplaceAllString(first, "")
	if match := fileNumber.FindStringSubmatchIndex(first); match != nil {
		if i, _ := strconv.Atoi(first[match[4]:match[5]]); i < len(s.files) {
			return fmt.Errorf("%s%s%s", first[:match[4]], s.files[i], first[match[5]:])
		}
	}
	return fmt.Errorf("%s: %s", s.mainFiles[0], first)
}

package cinline

import (
	"errors"
	"slices"
	"strconv"

	"modernc.org/cc/v4"
)

// A unit is the user's part of a parsed source.
type unit struct {
	declarations   []*cc.ExternalDeclaration
	definitions    []*cc.FunctionDefinition
	globals        map[string]*cc.InitDeclarator
	linked         []string // names that the linker sees, defined or not
	enumOf         map[*cc.Enumerator]*cc.EnumSpecifier
	packedEnums    map[*cc.EnumSpecifier]bool
	longSize       int64
	longDoubleBits uint // of its mantissa
}

func (u *unit) definition(name string) *cc.FunctionDefinition {
	isNamed := func(def *cc.FunctionDefinition) bool { return def.Declarator.Name() == name }
	if i := slices.IndexFunc(u.definitions, isNamed); i >= 0 {
		return u.definitions[i]
	}
	return nil
}

// cgoProlog is what cgo puts before a preamble.
const cgoProlog = "#include <stddef.h>\n"

// run hands text to the parser, which panics on some malformed C.
func (s *cSource) run(parser func(*cc.Config, []cc.Source) (*cc.AST, error), text string) (ast *cc.AST, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("the C parser cannot read this file; a C compiler may say why")
		}
	}()
	return parser(s.config, []cc.Source{
		{Name: "<predefined>", Value: s.config.Predefined},
		{Name: "<builtin>", Value: cc.Builtin},
		{Name: "<cgo>", Value: cgoProlog},
		{Name: "<source>", Value: text},
	})
}

func (s *cSource) parse() (*unit, error) {
	text, err := s.decidedText()
	if err != nil {
		return nil, s.parseError(err, text)
	}
	ast, err := s.run(cc.Translate, text)
	if err != nil {
		return nil, s.parseError(err, text)
	}
	u := &unit{globals: map[string]*cc.InitDeclarator{}, longSize: ast.Long.Size(), longDoubleBits: 53}
	if m := ast.Macros["__LDBL_MANT_DIG__"]; m != nil {
		if bits, err := strconv.Atoi(m.ReplacementList()[0].SrcStr()); err == nil {
			u.longDoubleBits = uint(bits)
		}
	}
	u.indexEnums(ast.TranslationUnit)
	link := func(d *cc.Declarator) {
		if !d.IsStatic() && !slices.Contains(u.linked, d.Name()) {
			u.linked = append(u.linked, d.Name())
		}
	}
	for list := ast.TranslationUnit; list != nil; list = list.TranslationUnit {
		if _, own := s.position(list.ExternalDeclaration); own {
			u.declarations = append(u.declarations, list.ExternalDeclaration)
		}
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
				if def.Initializer != nil ||
					!d.IsExtern() && d.Type().Kind() != cc.Function && u.globals[d.Name()] == nil {
					u.globals[d.Name()] = def
				}
			}
		}
	}
	return u, nil
}

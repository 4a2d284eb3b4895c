package cinline

import (
	"go/token"
	"regexp"
	"slices"
	"strings"

	"modernc.org/cc/v4"
)

// maxDepth limits how deeply expressions and statements may nest.
const maxDepth = 1000

// A program is the functions that were asked for, with all that they reach.
type program struct {
	names          names // of the Go package
	functions      []*function
	callbacks      []*function
	globals        []*variable
	structs        []*ctype
	symbols        []*symbol
	helpers        []usedHelper
	libraryCalls   map[string]bool
	pairs          []pointerPair
	storesPointers bool // some code changes a pointer that is kept in memory
}

// A reader turns the parser's syntax into a program. It reads on demand, so
// what no chosen function reaches may be any C at all.
type reader struct {
	*program
	source     *cSource
	unit       *unit
	exports    map[string]export
	structOf   map[*cc.Field]*ctype
	functionOf map[string]*function
	variableOf map[*cc.Declarator]*variable
	symbolOf   map[string]*symbol
	valueOf    map[*cc.Enumerator]*expr
	typeOfEnum map[*cc.EnumSpecifier]*ctype // nil while it is being read
	declared   int
	depth      int
	nameless   bool // the constant being read does not reach the output, so it takes no Go name
	pos        token.Position
	functionState
}

type functionState struct {
	fn          *function
	enclosing   []*stmt // the loops and switches around the current statement
	unreachable bool
}

func newReader(src *cSource, u *unit, dest *goPackage) *reader {
	return &reader{
		program: &program{names: dest.names, libraryCalls: map[string]bool{}}, source: src, unit: u,
		exports:  dest.exports,
		structOf: map[*cc.Field]*ctype{}, functionOf: map[string]*function{},
		variableOf: map[*cc.Declarator]*variable{}, symbolOf: map[string]*symbol{},
		valueOf: map[*cc.Enumerator]*expr{}, typeOfEnum: map[*cc.EnumSpecifier]*ctype{},
	}
}

func (r *reader) refuse(format string, args ...any) { refuse(r.pos, format, args...) }

// enter makes n the place that a refusal names, until the result is called.
func (r *reader) enter(n cc.Node) (leave func()) {
	outer := r.pos
	if pos, own := r.source.position(n); own {
		r.pos = pos
	}
	if r.depth++; r.depth > maxDepth {
		r.refuse("the code nests more than %d deep", maxDepth)
	}
	return func() { r.pos = outer; r.depth-- }
}

// callee returns the C function or Go callback called name, or nil.
func (r *reader) callee(name string, ident *cc.PrimaryExpression) *function {
	if fn := r.functionOf[name]; fn != nil {
		return fn
	}
	if def := r.unit.definition(name); def != nil {
		return r.function(def)
	}
	if goSide, ok := r.exports[name]; ok {
		return r.callback(name, goSide, ident.ResolvedTo().(*cc.Declarator))
	}
	return nil
}

// parameters lists those of a prototype, where (void) means none.
func (r *reader) parameters(t *cc.FunctionType) []*cc.Parameter {
	if t.IsVariadic() {
		r.refuse("variadic functions are not supported")
	}
	isVoid := func(p *cc.Parameter) bool { return p.Type().Kind() == cc.Void }
	return slices.DeleteFunc(slices.Clone(t.Parameters()), isVoid)
}

func (r *reader) function(def *cc.FunctionDefinition) *function {
	name := def.Declarator.Name()
	if fn := r.functionOf[name]; fn != nil {
		return fn
	}
	defer r.enter(def.Declarator)()
	defer func(caller functionState) { r.functionState = caller }(r.functionState)
	if def.DeclarationList != nil {
		r.refuse("old-style parameter declarations are not supported")
	}
	for spec := range descendants[*cc.TypeSpecifier](def) {
		if spec.Case == cc.TypeSpecifierTypeofExpr {
			r.checkTypeof(spec.ExpressionList)
		}
	}
	t := def.Declarator.Type().(*cc.FunctionType)
	fn := &function{name: name, goName: r.names.declare(name), pos: r.pos,
		result: r.typeOf(t.Result()), comment: leadingComment(def)}
	r.functionOf[name], r.functionState = fn, functionState{fn: fn}
	for _, p := range r.parameters(t) {
		if p.Declarator == nil {
			r.refuse("every parameter needs a name")
		}
		v := r.local(p.Declarator, p.Type())
		v.param = true
		fn.params = append(fn.params, v)
	}
	fn.body = r.block(def.CompoundStatement)
	refuseGotos(fn.body)
	r.functions = append(r.functions, fn)
	return fn
}

var (
	lastComment   = regexp.MustCompile(`(?:(?:^|\n)[ \t]*//.*)+\n$|/\*(?:[^*]|\*+[^*/])*\*+/\n$`)
	unprintable   = regexp.MustCompile(`[\x00-\x08\x0b-\x1f\x7f\x{feff}]`) // Go rejects some, even in a comment
	commentMarker = regexp.MustCompile(`^\s*(//+|/\*+|\*+)?\s*|\s*$`)
)

// leadingComment returns the lines of the comment just above a function.
func leadingComment(def *cc.FunctionDefinition) (lines []string) {
	first := cc.NodeTokens(def.DeclarationSpecifiers)
	if len(first) == 0 {
		return nil
	}
	comment := strings.TrimSuffix(lastComment.FindString(string(first[0].Sep())), "*/\n")
	for line := range strings.Lines(strings.ToValidUTF8(comment, "?")) {
		if line = commentMarker.ReplaceAllString(unprintable.ReplaceAllString(line, " "), ""); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (r *reader) newLocal(name string, t *ctype) *variable {
	r.declared++
	v := &variable{name: name, typ: t, pos: r.pos, order: r.declared}
	r.fn.locals = append(r.fn.locals, v)
	return v
}

func (r *reader) local(d *cc.Declarator, t cc.Type) *variable {
	defer r.enter(d)()
	r.checkQualifiers(d)
	r.variableOf[d] = r.newLocal(d.Name(), r.typeOf(t))
	return r.variableOf[d]
}

func (r *reader) checkQualifiers(d *cc.Declarator) {
	if d.IsAtomic() || d.IsThreadLocal() {
		r.refuse("%s is atomic or thread-local, which is not supported", d.Name())
	}
}

func (r *reader) newGlobal(name string, t *ctype) *variable {
	v := &variable{name: name, goName: r.names.declare(name), typ: t, pos: r.pos, global: true}
	r.globals = append(r.globals, v)
	return v
}

// reference reads a use of a variable; the first use of a global reads its definition.
func (r *reader) reference(d *cc.Declarator) *expr {
	if v := r.variableOf[d]; v != nil {
		return use(v)
	}
	if d.Type().Kind() == cc.Function {
		r.refuse(noFunctionPointers)
	}
	def := r.unit.globals[d.Name()]
	if def == nil {
		r.refuse("variable %s is not defined in this source", d.Name())
	}
	if v := r.variableOf[def.Declarator]; v != nil {
		return use(v)
	}
	return r.static(def)
}

// static reads a variable that outlives calls. A const number becomes a constant.
func (r *reader) static(def *cc.InitDeclarator) *expr {
	d := def.Declarator
	defer r.enter(d)()
	r.checkQualifiers(d)
	t := r.typeOf(d.Type())
	var init *expr
	if def.Initializer != nil {
		init = r.initializer(def.Initializer, t)
		if init.op == opConst && d.IsConst() && !d.AddressTaken() && r.unit.globals[d.Name()] == def {
			return r.named(d.Name(), init)
		}
	}
	v := r.newGlobal(d.Name(), t)
	v.init, r.variableOf[d] = init, v
	return use(v)
}

// named gives the constant x a name, if Go can spell its value as a constant.
func (r *reader) named(name string, x *expr) *expr {
	if r.nameless || x.typ.kind != kindInt && (x.typ.kind != kindFloat || specialFloat(real(x.number)) != nil) {
		return x
	}
	key := name + " " + x.typ.name + " " + x.digits() // a macro may be redefined
	if r.symbolOf[key] == nil {
		r.symbolOf[key] = &symbol{goName: r.names.declare(name), value: x}
		r.symbols = append(r.symbols, r.symbolOf[key])
	}
	withName := *x
	withName.symbol = r.symbolOf[key]
	return &withName
}

func (r *reader) declaration(n *cc.Declaration) (list []*stmt) {
	if n.Case == cc.DeclarationAuto {
		r.refuse("__auto_type is not supported")
	}
	for item := n.InitDeclaratorList; item != nil; item = item.InitDeclaratorList {
		switch def, d := item.InitDeclarator, item.InitDeclarator.Declarator; {
		case d.IsTypename() || d.IsExtern() || d.Type().Kind() == cc.Function || d.Name() == "__func__":
		case d.Type().Attributes() != nil && d.Type().Attributes().IsAttrSet("cleanup"):
			r.refuse("the cleanup attribute is not supported")
		case d.IsStatic():
			r.static(def)
		default:
			v := r.local(d, d.Type())
			if def.Initializer != nil {
				v.init = r.initializer(def.Initializer, v.typ)
				v.sources = append(v.sources, v.init)
			}
			list = append(list, &stmt{kind: stmtDeclare, pos: v.pos, v: v, x: v.init})
		}
	}
	return list
}

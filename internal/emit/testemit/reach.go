package testemit

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// use is an operand of an operator, of an assignment such as +=, or of a call that is not followed.
type use struct {
	by      ast.Node
	operand ast.Expr
}

// search collects the uses that one value may reach.
type search struct {
	*flow
	through func(use) bool // the result of such a use counts as the same value
	seen    map[ast.Node]bool
	uses    []use
	lost    bool // it may go where it cannot be followed
}

// reach follows the result of an expression, or of an assignment such as +=.
func (f *flow) reach(from ast.Node, through func(use) bool) *search {
	s := &search{flow: f, through: through, seen: map[ast.Node]bool{}}
	s.result(from)
	return s
}

func (s *search) result(of ast.Node) {
	switch of := of.(type) {
	case *ast.AssignStmt:
		s.assigned(of.Lhs[0])
	case *ast.IncDecStmt:
		s.assigned(of.X)
	case ast.Expr:
		s.value(of)
	}
}

func (s *search) value(e ast.Expr) {
	if s.seen[e] {
		return
	}
	s.seen[e] = true
	// to assigns the value to its counterpart in a list, or to all if it is one of several results.
	to := func(targets, values []ast.Expr) {
		for i, target := range targets {
			if slices.Contains(values, e) && (len(targets) != len(values) || values[i] == e) {
				s.assigned(target)
			}
		}
	}
	switch parent := s.parent[e].(type) {
	case *ast.BinaryExpr, *ast.IncDecStmt:
		s.used(use{parent, e})
	case *ast.AssignStmt:
		if parent.Tok == token.ASSIGN || parent.Tok == token.DEFINE {
			to(parent.Lhs, parent.Rhs)
		} else {
			s.used(use{parent, e})
		}
	case *ast.ValueSpec:
		to(expressions(parent.Names), parent.Values)
	case *ast.RangeStmt:
		if e == parent.X && parent.Value != nil {
			s.assigned(parent.Value)
		}
	case *ast.ReturnStmt:
		s.returned(parent)
	case *ast.CallExpr:
		s.passed(parent, e)
	case *ast.UnaryExpr, *ast.CompositeLit, *ast.KeyValueExpr:
		s.value(parent.(ast.Expr))
	case ast.Expr:
		if base(parent) == e {
			s.value(parent)
		}
	}
}

func (s *search) used(u use) {
	if s.uses = append(s.uses, u); s.through(u) {
		s.result(u.by)
	}
}

func (s *search) assigned(target ast.Expr) {
	root := rootOf(target)
	v, _ := s.info.ObjectOf(root).(*types.Var)
	if v == nil {
		s.lost = s.lost || !isBlank(target)
		return
	}
	// Any other reference was made from another variable, which this store changes too.
	if params := s.kernel.Type.Params; s.indirect(target) && (v.Pos() < params.Pos() || v.Pos() > params.End()) {
		s.lost = true
	}
	for _, mention := range s.mentions[v] {
		s.value(mention)
	}
	if results := s.function(root).Type.Results; results != nil && results.Pos() <= v.Pos() && v.Pos() < results.End() {
		s.returned(results)
	}
}

func (s *search) returned(from ast.Node) {
	for n := from; n != nil; n = s.parent[n] {
		_, closure := n.(*ast.FuncLit)
		s.lost = s.lost || closure
	}
	for _, call := range s.callers[s.function(from)] {
		s.value(call)
	}
}

func (s *search) passed(call *ast.CallExpr, e ast.Expr) {
	switch callee, name := s.callee(call), s.builtin(call); {
	case callee != nil:
		var params []*ast.Ident
		for _, field := range callee.Type.Params.List {
			params = append(params, field.Names...)
		}
		if i := slices.Index(call.Args, e); i >= 0 && len(params) == len(call.Args) {
			params = params[i : i+1]
		} else if i < 0 && callee.Recv != nil {
			params = callee.Recv.List[0].Names
		}
		for _, param := range params {
			s.assigned(param)
		}
	case name == "real" || name == "imag" || name == "complex":
		s.value(call)
	case name == "copy" && len(call.Args) == 2:
		s.assigned(&ast.StarExpr{X: call.Args[0]})
	default:
		// The Go compiler may inline a closure.
		s.lost = s.lost || name == "" && s.static(call) == nil && !s.info.Types[call.Fun].IsType()
		s.used(use{call, e})
	}
}

func expressions(names []*ast.Ident) (list []ast.Expr) {
	for _, name := range names {
		list = append(list, name)
	}
	return list
}

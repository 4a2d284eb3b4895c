package front

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"go/version"
	"math"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// The Go compiler fuses a*b + c on some machines. The plain code of a
// reproducible kernel must round alike on all, so its copy has each product
// wrapped in a conversion, and calls copies of its helpers that have too.

// renameHelpers points the copy of a reproducible kernel at copies of its helpers.
func (k *Kernel) renameHelpers() {
	for _, decl := range k.unfused {
		k.renamed[k.pkg.Info.Defs[decl.Name]] = "kerngen_" + k.kernel.Name + "_unfused_" + decl.Name.Name
	}
}

// Unfused returns the copies of the helpers of a reproducible kernel.
func (k *Kernel) Unfused() (string, error) {
	var decls []string
	for _, decl := range k.unfused {
		differ := k.sharesLoopVariables(decl) != k.sharesLoopVariables(k.kernel.Decl)
		if differ && mayKeepLoopVariable(k.pkg.Info, decl) {
			return "", k.pkg.Errorf(decl.Name.Pos(), "reproducible copies %s beside %s, "+
				"where the variables of its loops would follow the rules of another Go version; "+
				"give both files the same go:build version",
				decl.Name.Name, k.kernel.Decl.Name.Name)
		}
		decls = append(decls, k.text(&ast.FuncDecl{Recv: decl.Recv, Name: decl.Name, Type: decl.Type, Body: decl.Body}))
	}
	return strings.Join(decls, "\n\n"), nil
}

// sharesLoopVariables reports whether a function is built for a Go in which all iterations have the same variables.
func (k *Kernel) sharesLoopVariables(decl *ast.FuncDecl) bool {
	v := k.fileOf(decl).Syntax.GoVersion
	return v != "" && version.Compare(v, "go1.22") < 0
}

// mayKeepLoopVariable reports whether a loop of a function makes a closure, or points into a variable.
func mayKeepLoopVariable(info *types.Info, decl *ast.FuncDecl) (keeps bool) {
	ast.PreorderStack(decl, nil, func(n ast.Node, around []ast.Node) bool {
		_, closure := n.(*ast.FuncLit)
		slice, ok := n.(*ast.SliceExpr)
		if closure || addressed(info, n) != nil || ok && isArray(info.TypeOf(slice.X)) {
			keeps = keeps || slices.ContainsFunc(around, func(outer ast.Node) bool {
				_, isFor := outer.(*ast.ForStmt)
				_, isRange := outer.(*ast.RangeStmt)
				return isFor || isRange
			})
		}
		return true
	})
	return keeps
}

// roundProduct returns the edits that keep a product from being fused.
func (k *Kernel) roundProduct(n ast.Node) []edit {
	typeOf := func(e ast.Expr) string {
		tv := k.pkg.Info.Types[e]
		basic, _ := tv.Type.Underlying().(*types.Basic)
		_, generic := tv.Type.(*types.TypeParam)
		if tv.Value == nil && (generic || basic != nil && basic.Info()&types.IsFloat != 0) {
			if name, ok := k.typeText(tv.Type); ok {
				return name
			}
			return "kerngenUnfused"
		}
		return ""
	}
	switch n := n.(type) {
	case *ast.BinaryExpr:
		// Division by a power of two is compiled as a product.
		if typ := typeOf(n); typ != "" && (n.Op == token.MUL || n.Op == token.QUO) {
			return []edit{{n.Pos(), n.Pos(), typ + "("}, {n.End(), n.End(), ")"}}
		}
	case *ast.AssignStmt:
		if n.Tok == token.MUL_ASSIGN && typeOf(n.Lhs[0]) != "" && !hasCall(n.Lhs[0]) {
			opening := "= " + typeOf(n.Lhs[0]) + "(" + k.text(n.Lhs[0]) + " * ("
			return []edit{{n.TokPos, n.TokPos + 2, opening}, {n.End(), n.End(), "))"}}
		}
	}
	return nil
}

// HasBareProduct reports whether the kernel or a helper has a float product that no conversion
// rounds, outside the body of a loop that may be nil. The Go compiler may fuse it into a sum in that loop.
func (k *Kernel) HasBareProduct(outside *Loop) (found bool) {
	rounded := map[ast.Node]bool{}
	k.inspect(func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			if outside != nil && n.End() == outside.stmt.End() {
				return false
			}
		case *ast.CallExpr:
			if k.pkg.Info.Types[n.Fun].IsType() {
				rounded[ast.Unparen(n.Args[0])] = true
			} else {
				found = found || !rounded[n] && k.mayReturnProduct(n)
			}
		case *ast.BinaryExpr:
			found = found || !rounded[n] && k.pkg.Info.Types[n].Value == nil && k.isProduct(n.Op, n.X, n.Y)
		case *ast.AssignStmt:
			found = found || k.isProduct(n.Tok, n.Lhs[0], n.Rhs[0])
		}
		return !found
	})
	return found
}

// mayReturnProduct reports whether a call gives a float from code that is not inspected, which Go may inline.
func (k *Kernel) mayReturnProduct(call *ast.CallExpr) bool {
	info := k.pkg.Info
	callee := typeutil.StaticCallee(info, call)
	isCallee := func(f *function) bool { return f.decl == k.decls[callee] }
	if info.Types[call.Fun].IsBuiltin() ||
		callee != nil && (callee.Pkg().Path() == "math" || slices.ContainsFunc(k.functions, isCallee)) {
		return false
	}
	results, several := info.TypeOf(call).(*types.Tuple)
	if !several {
		return mayHoldFloat(info.TypeOf(call))
	}
	isFloat := func(v *types.Var) bool { return mayHoldFloat(v.Type()) }
	return slices.ContainsFunc(slices.Collect(results.Variables()), isFloat)
}

// mayHoldFloat reports whether a float can lie in a value of a type, and not only behind a pointer.
func mayHoldFloat(typ types.Type) bool {
	switch under := typ.Underlying().(type) {
	case *types.Basic:
		return under.Info()&(types.IsFloat|types.IsComplex) != 0
	case *types.Struct, *types.Array:
		return true
	}
	return isTypeParam(typ)
}

// isProduct reports whether the Go compiler multiplies floats for an operator. It does so to divide by a power of two.
func (k *Kernel) isProduct(op token.Token, x, y ast.Expr) bool {
	switch op {
	case token.MUL, token.MUL_ASSIGN:
	case token.QUO, token.QUO_ASSIGN:
		divisor := k.pkg.Info.Types[y].Value
		if divisor == nil {
			return false
		}
		size, _ := constant.Float64Val(constant.Real(divisor))
		if fraction, _ := math.Frexp(size); math.Abs(fraction) != 0.5 {
			return false
		}
	default:
		return false
	}
	return mayHoldFloat(k.pkg.Info.TypeOf(x))
}

func hasCall(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if _, ok := n.(*ast.CallExpr); ok {
			return true
		}
	}
	return false
}

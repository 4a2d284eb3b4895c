package testemit

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// access adds a hook to the text of an expression, if it loads or stores what may be an argument's numbers.
func (c *copier) access(e ast.Expr, text string) string {
	if tv := c.info.Types[e]; e != ast.Unparen(e) || !tv.Addressable() || !c.indirect(e) || !mayBeFlat(tv.Type) {
		return text
	}
	whole, hook := c.outermost(e), "kerngenLoad"
	switch parent := c.parent[whole].(type) {
	case *ast.AssignStmt:
		if slices.Contains(parent.Lhs, whole) && parent.Tok == token.ASSIGN {
			hook = "*kerngenStore"
		} else if slices.Contains(parent.Lhs, whole) {
			hook = "*kerngenUpdate"
		}
	case *ast.IncDecStmt:
		hook = "*kerngenUpdate"
	case *ast.RangeStmt:
		if whole != parent.X {
			hook = "*kerngenStore"
		} else if isBlank(parent.Value) {
			return text
		}
	case *ast.UnaryExpr:
		if parent.Op == token.AND {
			return text
		}
	case *ast.IndexExpr:
		if whole == parent.X {
			return text
		}
	case *ast.SliceExpr:
		if whole == parent.X {
			return text
		}
	case *ast.SelectorExpr:
		if s := c.info.Selections[parent]; s.Kind() == types.FieldVal || wantsPointer(s) {
			return text
		}
	}
	if hook == "kerngenLoad" {
		c.reading[rootOf(e)] = true
	}
	return hook + "(&" + text + ")"
}

// argument adds a hook to the text of an expression, if code without hooks receives it.
func (c *copier) argument(e ast.Expr, text string) string {
	tv := c.info.Types[e]
	if selector, ok := c.parent[e].(*ast.SelectorExpr); ok && e == selector.X {
		s := c.info.Selections[selector]
		switch {
		case s == nil || s.Kind() != types.MethodVal || c.copied[s.Obj().(*types.Func).Origin()] != nil:
		case wantsPointer(s) && tv.Addressable() && !isA[*types.Pointer](tv.Type) && !types.IsInterface(tv.Type):
			return "kerngenEscape(&" + text + ")"
		case holdsPointers(tv.Type):
			return "kerngenEscape(" + text + ")"
		}
	}
	call, ok := c.parent[e].(*ast.CallExpr)
	if !ok || e == call.Fun || !tv.IsValue() || tv.IsNil() || c.callee(call) != nil {
		return text
	}
	if _, tuple := tv.Type.(*types.Tuple); tuple {
		return text
	}
	first, last := e == call.Args[0], e == call.Args[len(call.Args)-1]
	switch name := c.builtin(call); {
	case name == "copy" && first:
		return "kerngenCopy(" + text
	case name == "copy" && last:
		return text + ")"
	case name == "make" && tv.Value == nil:
		return "kerngenSize(" + text + ")"
	case name == "len" || name == "cap":
		id, _ := ast.Unparen(e).(*ast.Ident)
		c.reading[id] = true
	case !holdsPointers(tv.Type):
	case name == "clear":
		return "kerngenStoreElements(" + text + ", -1)"
	case name == "append" && !first && call.Ellipsis.IsValid():
		return "kerngenLoadElements(" + text + ", -1)"
	case name == "append" && first:
		return "kerngenEscape(" + text + ")"
	case c.info.Types[call.Fun].IsType():
		return c.converted(call, text)
	case name == "":
		return c.foreign(call, text)
	}
	return text
}

// converted notes that a slice is read if it becomes an array or a string.
func (c *copier) converted(call *ast.CallExpr, text string) string {
	if isA[*types.Slice](c.info.TypeOf(call.Args[0])) {
		switch to := c.info.TypeOf(call).Underlying().(type) {
		case *types.Array:
			return fmt.Sprintf("kerngenLoadElements(%s, %d)", text, to.Len())
		case *types.Basic:
			return "kerngenLoadElements(" + text + ", -1)"
		}
	}
	return text
}

// foreign notes what another package's function may do with an argument.
func (c *copier) foreign(call *ast.CallExpr, text string) string {
	if fn := c.static(call); fn != nil && fn.Pkg() != nil && fn.Pkg().Path() == "encoding/binary" {
		for prefix, hook := range map[string]string{"Uint": "kerngenLoadElements", "PutUint": "kerngenStoreElements"} {
			if bits, err := strconv.Atoi(strings.TrimPrefix(fn.Name(), prefix)); err == nil {
				return fmt.Sprintf("%s(%s, %d)", hook, text, bits/8)
			}
		}
	}
	return "kerngenEscape(" + text + ")"
}

// rangeLoop notes the elements that a range clause reads: one at a time, where it can name them.
func (c *copier) rangeLoop(loop *ast.RangeStmt) string {
	typ, flat := c.info.TypeOf(loop.X), !isBlank(loop.Value) && mayBeFlat(c.info.TypeOf(loop.Value))
	over, _ := ast.Unparen(loop.X).(*ast.Ident)
	c.reading[over] = flat || isBlank(loop.Value)
	if !flat || !isA[*types.Slice](typ) && !isA[*types.Pointer](typ) {
		return ""
	}
	key, _ := loop.Key.(*ast.Ident)
	inLoop := func(n ast.Node) bool { return loop.Pos() < n.Pos() && n.Pos() < loop.End() }
	singly := over != nil && loop.Tok == token.DEFINE && !slices.ContainsFunc(c.writes[c.info.Uses[over]], inLoop) &&
		key.Name != over.Name && loop.Value.(*ast.Ident).Name != over.Name
	index := "kerngenIndex"
	if singly && !isBlank(key) {
		index = c.text(key)
	}
	return c.splice(loop, func(n ast.Node) string {
		switch {
		case singly && n == loop.Key:
			return index
		case singly && n == loop.Body:
			return c.counted(loop.Body, fmt.Sprintf("kerngenLoad(&%s[%s])\n", c.text(over), index))
		case !singly && n == loop.X:
			return "kerngenLoadElements(" + c.text(n) + ", -1)"
		}
		return c.text(n)
	})
}

// inputs returns the parameters through which the kernel can only read. It is valid once the text has been made.
func (c *copier) inputs() (names []string) {
	for param := range c.kernel.Func.Signature().Params().Variables() {
		mayWrite := func(id *ast.Ident) bool { return !c.reading[id] }
		if isFlatSlice(param.Type()) && !slices.ContainsFunc(c.mentions[param], mayWrite) {
			names = append(names, param.Name())
		}
	}
	return names
}

func isBlank(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return e == nil || ok && id.Name == "_"
}

func wantsPointer(s *types.Selection) bool {
	return isA[*types.Pointer](s.Obj().(*types.Func).Signature().Recv().Type())
}

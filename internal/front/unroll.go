package front

import (
	"go/ast"
	"go/types"
	"slices"
)

// A constant loop is written out if it has at most maxUnroll iterations, and
// either very few or at most maxUnrolled syntax nodes in all.
const (
	maxUnroll   = 16
	maxUnrolled = 800
	leastRolled = 8 // from this many iterations, it may fill a vector instead
)

// rolling says which constant loops that could fill a vector stay loops.
type rolling int

const (
	rollNone rolling = iota
	rollAll
	rollOuter // those that hold another loop
)

// rollsUp reports whether a constant loop stays a loop, and notes which other forms would keep it.
func (t *translator) rollsUp(trips int, body *ast.BlockStmt) bool {
	if trips < leastRolled {
		return false
	}
	outer := len(findLoops(nil, body, 0, new(int))) > 0
	t.offered[rollAll], t.offered[rollOuter] = true, t.offered[rollOuter] || outer
	return t.rolls == rollAll || t.rolls == rollOuter && outer
}

// weight estimates the size of some code, with an allowance for each helper.
func (t *translator) weight(body ast.Node) (nodes int) {
	for n := range ast.Preorder(body) {
		nodes++
		if call, ok := n.(*ast.CallExpr); ok && !t.info.Types[call.Fun].IsType() && t.builtinName(call) == "" {
			nodes += 30
		}
	}
	return nodes
}

// constantTrips runs a loop's header alone, to see if it ends within maxUnroll steps.
func (t *translator) constantTrips(s ast.Stmt, parts loopParts) (int, bool) {
	if plain, ok := s.(*ast.ForStmt); ok && !t.headerStandsAlone(plain) {
		return 0, false
	}
	before := t.path
	defer func() { t.path = before }()
	t.vars = slices.Clone(t.vars)
	for trips := range maxUnroll + 1 {
		cond := parts.cond()
		if !cond.Is(1) {
			return trips, cond.Is(0)
		}
		parts.post()
	}
	return 0, false
}

// headerStandsAlone reports whether the condition and post statement work on
// plain variables that the body leaves alone.
func (t *translator) headerStandsAlone(s *ast.ForStmt) bool {
	if s.Cond == nil || s.Post == nil {
		return false
	}
	alone, changed := true, t.assignedIn(s.Body)
	for _, n := range []ast.Node{s.Cond, s.Post} {
		ast.Inspect(n, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.Ident:
				v, _ := t.info.Uses[n].(*types.Var)
				alone = alone && !changed[v] &&
					(v == nil || !t.inMemory(v) && (!t.isOuter(v) || !holdsArray(t.under(v.Type()))))
			case *ast.CallExpr:
				alone = alone && (t.builtinName(n) == "len" || t.info.Types[n.Fun].IsType())
			case *ast.IndexExpr, *ast.StarExpr, *ast.SelectorExpr:
				alone = false
			}
			return alone
		})
	}
	return alone
}

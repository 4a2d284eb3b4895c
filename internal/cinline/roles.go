package cinline

import (
	"go/token"
	"slices"
)

// A role says how far a test may vary a parameter before the C runs off its
// arrays, runs for ever or does something undefined. The harness has the same.
type role uint8

const (
	roleData role = iota
	roleSize
	roleStep
)

var roleNames = [...]string{roleData: "Data", roleSize: "Size", roleStep: "Step"}

// roles traces loop bounds, indices, shift counts and loop steps back to the
// variables that they come from.
func (p *program) roles() map[*variable]role {
	roles := map[*variable]role{}
	var trace func(*expr, role)
	trace = func(x *expr, r role) {
		masked := x != nil && x.op == opBinary && (x.tok == token.AND || x.tok == token.REM) && x.args[1].op == opConst
		if x == nil || masked || x.op == opPosition {
			return
		}
		if v := x.v; v != nil && roles[v] < r {
			roles[v] = r
			for _, from := range slices.Concat(v.sources, v.arguments) {
				trace(from, r)
			}
		}
		for _, arg := range x.args {
			trace(arg, r)
		}
	}
	for _, fn := range p.functions {
		walkStmts(fn.body, func(s *stmt) {
			if s.kind != stmtLoop {
				return
			}
			trace(s.x, roleSize)
			walkExprs([]*stmt{s}, func(x *expr) {
				if _, amount := stepOf(x); amount != nil && s.x.mentions(x.assigned()) > 0 {
					trace(amount, roleStep)
				}
			})
			if s.x == nil { // its tests are in its body
				walkStmts(s.body, func(t *stmt) {
					if t.kind == stmtIf {
						trace(t.x, roleSize)
					}
				})
			}
		})
		walkExprs(fn.body, func(x *expr) {
			if x.op == opOffset || x.op == opSpan || x.op == opBinary && isShift(x.tok) {
				trace(x.args[1], roleSize)
			}
		})
	}
	return roles
}

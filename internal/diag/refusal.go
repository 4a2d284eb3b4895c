// Package diag lets any stage give up on a loop, with a reason for the user.
package diag

import (
	"fmt"
	"go/token"
)

// Refusal says why a loop is left as Go.
type Refusal struct {
	Pos    token.Pos
	Reason string
	// InOrder says that only the order of float arithmetic is in the way. That is no fault of the kernel's.
	InOrder bool
}

// Error returns the reason.
func (r *Refusal) Error() string { return r.Reason }

// Refuse abandons the loop being compiled. Catch turns that into an error.
func Refuse(pos token.Pos, format string, args ...any) {
	panic(&Refusal{Pos: pos, Reason: fmt.Sprintf(format, args...)})
}

// KeepOrder is Refuse for a loop whose float arithmetic must stay in order.
func KeepOrder(pos token.Pos, reason string) { panic(&Refusal{pos, reason, true}) }

// Or returns the refusal to report, of an earlier one and a later. Either may be nil.
func (r *Refusal) Or(later *Refusal) *Refusal {
	if r == nil || later != nil && later.InOrder && !r.InOrder {
		return later
	}
	return r
}

// Catch runs a stage and returns the Refusal that ended it, if any. A refusal
// can come from deep in any recursion, and none is ever handled half way up.
func Catch(stage func()) (refusal *Refusal) {
	defer func() {
		r := recover()
		if refusal, _ = r.(*Refusal); refusal == nil && r != nil {
			panic(r)
		}
	}()
	stage()
	return nil
}

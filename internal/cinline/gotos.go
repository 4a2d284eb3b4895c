package cinline

import "slices"

// structureGotos rewrites the gotos whose label is an item of list. A jump
// forward breaks out of a block that ends at the label, and a jump back
// continues a loop that starts there.
func structureGotos(list []*stmt) []*stmt {
	for at := 0; at < len(list); at++ {
		label := list[at]
		if label.kind != stmtLabel {
			continue
		}
		first := slices.IndexFunc(list[:at], label.isTargetOf)
		if first < 0 {
			continue
		}
		block := list[first]
		if first != at-1 || block.kind != stmtLoop {
			block = &stmt{kind: stmtOnce, pos: label.pos, body: slices.Clone(list[first:at])}
			refuseEscapes(block.body, list[at:], "the code after "+label.label)
		}
		label.redirect(block, stmtBreak)
		list, at = slices.Replace(list, first, at, block), first+1
	}
	for at := len(list) - 1; at >= 0; at-- {
		label := list[at]
		if label.kind != stmtLabel {
			continue
		}
		end := len(list)
		for end > at && !label.isTargetOf(list[end-1]) {
			end--
		}
		if end == at {
			list = slices.Delete(list, at, at+1)
			continue
		}
		loop := &stmt{kind: stmtLoop, pos: label.pos, body: slices.Clone(list[at+1 : end])}
		refuseEscapes(loop.body, list[end:], "the code after the last goto "+label.label)
		if !leaves(loop.body) {
			loop.body = append(loop.body, &stmt{kind: stmtBreak, target: loop})
		}
		label.redirect(loop, stmtContinue)
		list = slices.Replace(list, at, end, loop)
	}
	return list
}

// isTargetOf reports whether s holds a goto to this label.
func (label *stmt) isTargetOf(s *stmt) bool {
	return anyStmt([]*stmt{s}, func(t *stmt) bool { return t.kind == stmtGoto && t.label == label.label })
}

func (label *stmt) redirect(target *stmt, kind stmtKind) {
	target.label = label.label
	walkStmts(target.body, func(s *stmt) {
		if s.kind == stmtGoto && s.label == label.label {
			s.kind, s.target = kind, target
		}
	})
}

// refuseGotos refuses those that structureGotos had to leave.
func refuseGotos(body []*stmt) {
	walkStmts(body, func(s *stmt) {
		if s.kind == stmtGoto {
			refuse(s.pos, "goto %s jumps into a block or across another goto, which has no structured form", s.label)
		}
	})
}

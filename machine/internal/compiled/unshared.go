package compiled

import (
	"math/bits"
	"slices"

	"pram/machine/internal/code"
)

// Unshared finds the statements of the main program's teams in which each processor ends by writing a cell
// that no other reads or writes there. It is for lock-step, which may then store at once.
func Unshared(main *code.Body) map[*code.Stmt]bool {
	unshared := map[*code.Stmt]bool{}
	main.Tree.Walk(func(fork *code.Stmt) {
		if fork.Kind != code.Fork {
			return
		}
		n := newNest()
		n.team(main, fork, fork.Spawn.Body.Tree, site{})
		byStmt := map[*code.Stmt][]*site{}
		for _, s := range n.sites {
			byStmt[s.stmt] = append(byStmt[s.stmt], s)
		}
		for stmt, sites := range byStmt {
			unshared[stmt] = endsInOwnCell(sites)
		}
	})
	return unshared
}

// endsInOwnCell takes the sites of one statement.
func endsInOwnCell(sites []*site) bool {
	write, ops := sites[len(sites)-1], sites[0].stmt.Ops
	if slices.IndexFunc(sites, (*site).writes) != len(sites)-1 || write.isWindow() || write.op != &ops[len(ops)-1] || write.op.Access.Fold != 0 {
		return false
	}
	group := filter(sites, func(s *site) bool { return s.origin != nil && s.origin.MayAlias(write.origin) })
	for level := 1; level <= write.level; level++ {
		if !spread(group, level) {
			return false
		}
	}
	return len(group) == 1 || bits.OnesCount16(write.op.Access.Mask) == 1 // or one field might replace what the next is to get
}

package compiled

import (
	"slices"

	"pram/lang/diag"
	"pram/machine/internal/code"
)

// Two reads are concurrent only if they come through one reference in one step. So arms may read the
// same cells, and claim none of them, in two cases that the text shows.
//
// In `pardo { least(A); most(A) }` the arms have no reference in common. In `pardo { f(L); f(L + R) }`,
// within f, the first arm does reach the references of `L + R`, but only in a deeper call. That begins
// its own `pardo { }` some steps later, so a statement with a fixed place in its arm comes later there too.

// company says what some arms write, and which of their statements might read together with another arm.
type company struct {
	written  []*code.Origin
	together map[*code.Stmt]bool
	beats    map[*code.Stmt]int64 // of those whose reads have their moments only if they begin so far into their arm
}

// moment is when a read comes, unless a pardo before it has no children: so many steps into an arm of some `pardo { }`.
type moment struct {
	arms diag.Span
	arm  int
	beat int64
}

// eachRead visits the judged reads that a statement holds, starts or calls.
func eachRead(body *code.Body, s *code.Stmt, visit func(*code.Op)) {
	Reach(body, s, func(_ *code.Body, s *code.Stmt, _ *code.Processor) { readsOf(s, visit) })
}

func readsOf(s *code.Stmt, visit func(*code.Op)) {
	code.WalkOps(s.Ops, func(op *code.Op) {
		if op.Kind == code.Fetch && op.Access.Privacy == code.Public {
			visit(op)
		}
	})
}

// findMoments maps references to their moments, or to the zero moment. A proc may have several bodies, which must agree.
func findMoments(root variant) map[int]moment {
	ofOps, moments, teamsCall := map[*code.Op]moment{}, map[int]moment{}, false
	Reach(root.body, root.stmt, func(body *code.Body, s *code.Stmt, _ *code.Processor) {
		teamsCall = teamsCall || s.Kind == code.Call && body.Index != nil
		for k := 0; s.Kind == code.Arms && body.Index == nil && k < len(s.Blocks) && followsAStep(body.Tree, s); k++ {
			fixedPart(body, s.Blocks[k], 0, func(inner *code.Stmt, beat int64) {
				readsOf(inner, func(op *code.Op) { ofOps[op] = moment{s.At, k, beat} })
			})
		}
	})
	eachRead(root.body, root.stmt, func(op *code.Op) {
		if m, seen := moments[op.Access.Reference]; teamsCall || seen && m != ofOps[op] {
			ofOps[op] = moment{}
		}
		moments[op.Access.Reference] = ofOps[op]
	})
	return moments
}

// fixedPart visits the plain statements with which a block begins, each with its beat. It returns the beat
// after them, and whether they are all. A pardo's are among them, but only an arm itself goes on after a pardo.
func fixedPart(body *code.Body, block code.Block, beat int64, visit func(*code.Stmt, int64)) (end int64, whole bool) {
	afterFork := false
	for _, s := range block {
		if s.Kind == code.Exit {
			break
		}
		if s.Kind != code.Eval && s.Kind != code.Fork || afterFork {
			return beat, false
		}
		if visit(s, beat); s.Kind == code.Eval {
			beat += stepsOf(s)
		} else if beat, whole = fixedPart(s.Spawn.Body, s.Spawn.Body.Tree, beat, visit); !whole {
			return beat, false
		}
		afterFork = s.Kind == code.Fork && body.Index != nil
	}
	return beat, true
}

func (fn *function) companyOf(arms *code.Stmt) company {
	c, moments := company{together: map[*code.Stmt]bool{}, beats: map[*code.Stmt]int64{}}, fn.unit.moments
	for _, arm := range arms.Blocks {
		c.written = append(c.written, slices.DeleteFunc(contested(fn.body, arm), func(origin *code.Origin) bool {
			return !among(origin, fn.unit.armWrites) || !writesIn(fn.body, arm, origin, map[bodyWindow]bool{})
		})...)
	}
	const several = -1
	reader := map[int]int{} // the arm that has each reference
	eachLoose := func(visit func(arm int, s *code.Stmt, reference int)) {
		for k, arm := range arms.Blocks {
			beats := map[*code.Stmt]int64{}
			fixedPart(fn.body, arm, 0, func(s *code.Stmt, beat int64) { beats[s] = beat })
			for _, s := range arm {
				eachRead(fn.body, s, func(op *code.Op) {
					if beat, isFixed := beats[s]; isFixed && moments[op.Access.Reference].arms == arms.At && !fn.unit.isTangled(arms) {
						c.beats[s] = beat
					} else {
						visit(k, s, op.Access.Reference)
					}
				})
			}
		}
	}
	eachLoose(func(arm int, _ *code.Stmt, reference int) {
		if other, seen := reader[reference]; seen && other != arm {
			arm = several
		}
		reader[reference] = arm
	})
	eachLoose(func(_ int, s *code.Stmt, reference int) {
		c.together[s] = c.together[s] || reader[reference] == several
	})
	return c
}

// followsAStep reports whether a processor must take a step on its way through a block to some statement.
func followsAStep(block code.Block, goal *code.Stmt) (follows bool) {
	for _, s := range block {
		holds := false
		code.Block{s}.Walk(func(inner *code.Stmt) { holds = holds || inner == goal })
		if follows = follows || stepsOf(s) > 0 && s.Kind != code.Loop; holds {
			return follows || slices.ContainsFunc(s.Blocks, func(inner code.Block) bool { return followsAStep(inner, goal) })
		}
	}
	return false
}

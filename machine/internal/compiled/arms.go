package compiled

import (
	"math"
	"slices"

	"pram/lang/diag"
	"pram/machine/internal/code"
	"pram/machine/internal/wasm"
)

// The arms of a `pardo { }` run one after another, each on a clock of its own. That is right if none
// touches a cell that another writes. Mostly each keeps to an interval of every array, as it does
// when it passes a slice to a proc. That is cheap to check, since the proc cannot leave the slice.
// Blocks of a matrix, and slices with a stride, may also lie in each other's gaps. If neither holds,
// the arms are tangled, and the unit is written again with marks for that statement.

// tangle is a pardo in the text. Its arms or children may be tangled only for their reads.
type tangle struct {
	at         diag.Span
	mindsReads bool
}

func (u *unit) isTangled(pardo *code.Stmt) bool {
	return u.tangled[tangle{pardo.At, u.variant.mindsReads}]
}

func (fn *function) arms(s *code.Stmt) {
	if fn.team != nil { // which leaves the time to the replay
		fn.eachArm(s, func(_ int, run func()) { run() })
		return
	}
	f, g, outer := fn.f, &fn.unit.globals, fn.arm
	fn.tick()
	start, latest := f.Let(fn.clock.Value), f.Local(false)
	inRounds, inTrace := fn.sideBySide(), fn.traceArms(s)
	if outer == nil {
		f.Set(g.calm, start)
	}
	fn.eachArm(s, func(k int, run func()) {
		f.Set(fn.clock, start)
		if inRounds(func() { inTrace(run) }); k > 0 { // one more processor is active for as long as both this arm and an earlier one are
			fn.report(change{processors, start, wasm.Int(1)}, change{processors, latest.Min(fn.clock.Value), wasm.Int(-1)})
			f.Set(fn.clock, latest.Max(fn.clock.Value))
		}
		f.Set(latest, fn.clock.Value)
	})
	if outer == nil {
		f.Set(g.calm, wasm.Int(-1))
	}
}

// eachArm keeps the arms apart, and lets the caller write what comes before and after each.
func (fn *function) eachArm(s *code.Stmt, around func(k int, run func())) {
	for k, arm := range s.Blocks {
		if fn.polls(arm, slices.Concat(s.Blocks[k+1:]...)) {
			fn.f.Trap()
		}
	}
	if fn.unit.isTangled(s) && isSwap(s) {
		fn.swap(s, around)
		return
	}
	company := fn.companyOf(s)
	if fn.unit.isTangled(s) {
		var rivalry rivalry
		for k, arm := range s.Blocks {
			around(k, func() { rivalry.begin(fn, k); fn.markedArm(arm, company) })
		}
		if len(s.Blocks) > 1 {
			rivalry.end(fn)
		}
		return
	}
	claimsOf := func(k int) []claim { return fn.claiming(s, k, company) }
	if fn.maySpread(s) {
		takeIn := fn.spreadArms(s, company)
		claimsOf = func(k int) []claim { return takeIn[k]() }
	}
	var earlier []claim
	for k := range s.Blocks {
		around(k, func() { earlier = fn.compare(s, claimsOf(k), earlier) })
	}
}

// maySpread reports whether some arms could be shared among cores, and several of them may be long.
func (fn *function) maySpread(s *code.Stmt) bool {
	long := slices.DeleteFunc(slices.Clone(s.Blocks), flat)
	return fn.mayShare() && len(long) > 1 && len(s.Blocks) <= maxTasks
}

// stretch is some cells between two addresses. If it has a period, they lie in runs of some width, so far apart.
type stretch struct{ low, high, period, width wasm.Value }

func between(low, high wasm.Value) stretch { return stretch{low, high, wasm.Int(0), wasm.Int(0)} }

// claim is the stretch that an arm or a proc may have touched through one origin.
type claim struct {
	origin                   *code.Origin
	isWindow, writes         bool
	low, high, period, width wasm.Var
}

func (fn *function) newClaim(origin *code.Origin, isWindow, writes bool) claim {
	f := fn.f
	return claim{origin, isWindow, writes, f.Var(wasm.Int(math.MaxInt32)), f.Var(wasm.Int(-1)), f.Var(wasm.Int(0)), f.Local(false)}
}

// enter notes that the code of an arm follows, unless that is part of a team's.
func (fn *function) enter(arm code.Block) (leave func()) {
	outer := fn.arm
	if fn.team == nil && len(arm) > 0 {
		fn.arm = arm[0].Self
	}
	return func() { fn.arm = outer }
}

// claiming writes an arm, and returns its claims.
func (fn *function) claiming(arms *code.Stmt, number int, company company) []claim {
	f, u, arm, outer := fn.f, fn.unit, arms.Blocks[number], len(fn.claims)
	defer fn.enter(arm)()
	written := slices.Clone(fn.claims)
	for _, origin := range slices.DeleteFunc(contested(fn.body, arm), u.isTally) {
		if isWritten := slices.ContainsFunc(company.written, origin.MayAlias); isWritten || u.variant.mindsReads {
			c := fn.newClaim(origin, false, writesIn(fn.body, arm, origin, map[bodyWindow]bool{}))
			if fn.claims = append(fn.claims, c); isWritten {
				written = append(written, c)
			}
		}
	}
	all, start := fn.claims, f.Let(fn.now())
	for k, s := range arm {
		if fn.claims = slices.Clip(all); !company.together[s] {
			fn.claims = written
		}
		if beat := company.beats[s]; beat > 0 && u.variant.mindsReads {
			fn.tangleIf(arms, fn.now().Differs(start.Add(wasm.Int(beat))))
		}
		fn.block(arm[k : k+1])
	}
	fn.tick()
	fn.claims = all[:outer:outer]
	return all[outer:]
}

// compare checks an arm's claims against those of the earlier arms, and returns all.
func (fn *function) compare(arms *code.Stmt, claims, earlier []claim) []claim {
	fn.spend(int64(len(claims) * len(earlier) / 2))
	for _, mine := range claims {
		for _, other := range earlier {
			if mine.origin.MayAlias(other.origin) && (mine.writes || other.writes || fn.unit.variant.mindsReads) {
				fn.keepApart(arms, mine, other)
			}
		}
	}
	return append(earlier, claims...)
}

func (fn *function) keepApart(arms *code.Stmt, a, b claim) {
	f := fn.f
	f.If(a.high.Less(b.low.Value).Or(b.high.Less(a.low.Value)).Not(), func() {
		fn.tangleIf(arms, a.period.Differs(b.period.Value).Or(a.period.IsSet().Not()))
		shift := f.Let(b.low.Sub(a.low.Value).Rem(a.period.Value).Add(a.period.Value).UnsignedRem(a.period.Value))
		fn.tangleIf(arms, shift.Less(a.width.Value).Or(a.period.Less(shift.Add(b.width.Value))))
	})
}

func (fn *function) tangleIf(arms *code.Stmt, test wasm.Test) {
	fn.f.If(test, func() {
		fn.f.Store(fixed(tangledAt), wasm.Int(fn.unit.number(arms)))
		fn.f.Trap()
	})
}

// contested lists the origins through which an arm may reach cells that are not its own.
func contested(body *code.Body, arm code.Block) (origins []*code.Origin) {
	add := func(origin *code.Origin) {
		if !origin.Owner.Under(arm[0].Self) && !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
	}
	arm.Walk(func(s *code.Stmt) {
		switch s.Kind {
		case code.Call:
			for _, w := range windowsOf(body, s) {
				add(w.outer)
			}
		case code.Fork:
			for _, origin := range contested(s.Spawn.Body, s.Spawn.Body.Tree) {
				add(origin)
			}
		}
		code.WalkOps(s.Ops, func(op *code.Op) {
			if op.Access != nil {
				add(body.Regs[op.In[0]].Origin)
			}
			for _, view := range op.Arrays() {
				add(body.Regs[view.Regs[0]].Origin)
			}
		})
	})
	return origins
}

// minds reports whether it matters that two arms reach the same cells through an origin.
func (u *unit) minds(origin *code.Origin) bool {
	return (u.variant.mindsReads || among(origin, u.armWrites)) && !u.isTally(origin)
}

// claim takes some cells into the claims of the arms around, within this function.
func (fn *function) claim(origin *code.Origin, s stretch) {
	f := fn.f
	for _, c := range fn.claims {
		if c.origin != origin && (!c.isWindow || !through(origin, c.origin)) {
			continue
		}
		if _, isLiteral := s.period.Literal(); isLiteral {
			f.Set(c.period, wasm.Int(0))
		} else if !c.isWindow {
			again := c.low.Equal(s.low).And(c.period.Equal(s.period)).And(c.width.Equal(s.width))
			f.Set(c.period, c.high.IsNegative().Or(again).Select(s.period, wasm.Int(0)))
			f.Set(c.width, s.width)
		}
		f.Set(c.low, c.low.Min(s.low))
		f.Set(c.high, c.high.Max(s.high))
	}
}

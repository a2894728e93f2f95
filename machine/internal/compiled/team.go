package compiled

import (
	"slices"

	"pram/machine/internal/arith"
	"pram/machine/internal/code"
	"pram/machine/internal/wasm"
)

// team is what a function needs while it writes a phase of the outermost team of a nest, or a proc that a team calls.
type team struct {
	first  int // the phase's first statement
	inProc bool
	taped  bool
	shaper *shaper
	root   wasm.Value // the address of its record
	pass   *pass      // of the innermost loop
	path   wasm.Value // the whereabouts of the call

	dropOut func(of *code.Stmt) // writes how a child leaves an unfolded statement

	logEnd   wasm.Var
	logLimit wasm.Value
}

// family is the children of one parent.
type family struct {
	fork                 *code.Stmt
	count, first, stride wasm.Value
	carried              []code.Reg // the registers that last from one phase to a later one
	columns              wasm.Value // where each child keeps them
	unfolded             bool
	few                  bool     // so that each could keep a tape
	active               wasm.Var // how many children of an unfolded team are not waiting
	from, to             wasm.Var // positions between which they all lie
}

// words is how many each child keeps. If the team is unfolded, the first says where it waits.
func (fam *family) words() int { return len(fam.carried) + int(arith.Truth(fam.unfolded)) }

func (fam *family) row(position wasm.Value) wasm.Value {
	return fam.columns.Add(position.Mul(wasm.Int(8 * fam.words())))
}

func (fn *function) fork(s *code.Stmt) {
	f, u, spawn := fn.f, fn.unit, s.Spawn
	fam := &family{fork: s, count: fn.get(spawn.Count), first: fn.get(spawn.First), stride: fn.get(spawn.Stride)}
	if fn.team == nil {
		u.plan.spreads = fn.mayShare()
		fam.unfolded = u.plan.nest(fn.body, s)
		fam.few = !fam.unfolded && fn.body.Regs[spawn.Count].Range.Most <= mostTaped
		fn.tick()
	}
	if u.plan.refused {
		return
	}
	parent, depth := fn.body, fn.depth
	for _, arg := range spawn.Args {
		fn.aliases[regOf{spawn.Body, arg.To}] = fn.get(arg.From)
	}
	fn.ifSet(fam.count, func() {
		limits := &u.options.Limits
		if parent.Regs[spawn.Count].Range.Most > limits.Processors {
			f.TrapIf(wasm.Int(limits.Processors).Less(fam.count))
		}
		if fn.depth = depth.Add(wasm.Int(spawn.Depth)); spawn.Depth > 0 {
			f.TrapIf(wasm.Int(limits.Depth).Less(fn.depth))
		}
		fn.countChildren(s, fam.count)
		fn.body = spawn.Body
		fn.phases(fam, u.plan.phases[s])
	})
	fn.body, fn.depth = parent, depth
}

func (fn *function) phases(fam *family, phases []*phase) {
	f, u := fn.f, fn.unit
	for k := 1; k < len(phases); k++ {
		for _, r := range touched(fn.body, phases[k:], false) {
			if slices.Contains(touched(fn.body, phases[:k], true), r) && !slices.Contains(fam.carried, r) && !phases[len(phases)-1].opening.sets(r) {
				fam.carried = append(fam.carried, r)
			}
		}
	}
	bytes := fam.count.Mul(wasm.Int(8 * fam.words()))
	if fam.columns = wasm.Int(0); fam.words() > 0 {
		fam.columns = f.Call(u.routines.take, bytes)[0]
	}
	switch {
	case fam.unfolded:
		f.TrapIf(wasm.Int(mostUnfolded).Less(fam.count))
		fam.active, fam.from, fam.to = f.Var(fam.count), f.Var(wasm.Int(0)), f.Var(fam.count)
		fn.inTurns(fam, phases)
	case fn.team != nil:
		for _, ph := range phases {
			fn.inOnePiece(fam, ph)
		}
	default:
		for _, ph := range phases {
			mightUnfold := len(ph.hulls) > 0 && slices.ContainsFunc(ph.block, unfolds)
			if mightUnfold {
				f.If(fam.count.Less(wasm.Int(mostUnfolded+1)), func() { fn.suspect(fam.fork) })
			}
			if fn.outermost(fam, ph); mightUnfold {
				fn.suspect(nil)
			}
		}
	}
	if fam.words() > 0 {
		f.Call(u.routines.give, fam.columns, bytes)
	}
}

// touched lists the variables that some phases touch, or only those that they set.
func touched(body *code.Body, phases []*phase, onlySet bool) (regs []code.Reg) {
	for _, ph := range phases {
		ph.block.Walk(func(s *code.Stmt) {
			s.Touches(func(r code.Reg, sets bool) {
				if body.Regs[r].Class == code.Stored && (sets || !onlySet) && !slices.Contains(regs, r) {
					regs = append(regs, r)
				}
			})
		})
	}
	return regs
}

// outermost writes a phase whose parent has a clock, and moves that on.
func (fn *function) outermost(fam *family, ph *phase) {
	f, u := fn.f, fn.unit
	if fn.polls(ph.block, ph.block) {
		f.TrapIf(wasm.Int(1).Less(fam.count))
	}
	sh := u.shapers.begin()
	root := rootShape{shape: sh.block(fn.body, ph.block), inArm: fn.arm != nil, taped: fam.few && keepsTapes(fn.body, ph.block)}
	root.at = u.reserve(sh.bytes)
	fn.team = &team{first: ph.first, taped: root.taped, shaper: sh, root: u.globals.core.Add(wasm.Int(root.at)), path: wasm.Int(0)}
	if fn.arm != nil && u.variant.takesNotes() {
		f.Increase(u.globals.teams, wasm.Int(1))
	}
	cores, active := wasm.Int(1), fam.count
	if fam.unfolded {
		active = f.Let(fam.active.Value)
	}
	if ph.spreads {
		cores = fn.asKernel(fam, ph)
	} else {
		fn.team.logEnd, fn.team.logLimit = f.Var(u.globals.log.Value), u.globals.logLimit.Value
		fn.inOnePiece(fam, ph)
	}
	fn.team = nil
	if steps, ok := steadyUntilTheEnd(fn.body, ph.block); !ok || u.profiler != nil {
		f.Set(fn.clock, u.ask(f, replayPhase, wasm.Int(len(u.shapes)), active, fn.clock.Value, cores, u.globals.events.Value))
		u.forgetEvents(f)
		u.shapes = append(u.shapes, root)
	} else if steps > 0 {
		others := f.Let(active.Sub(wasm.Int(1)))
		fn.ifSet(others, func() {
			fn.report(change{processors, fn.clock.Value, others}, change{processors, fn.clock.Add(wasm.Int(steps)), wasm.Int(0).Sub(others)})
		})
		f.Increase(fn.clock, wasm.Int(steps))
	}
}

// inOnePiece writes a phase for all the children of a parent.
func (fn *function) inOnePiece(fam *family, ph *phase) {
	f, end := fn.f, fn.team.logEnd
	fn.newStamp(ph)
	start := f.Let(end.Value)
	if ph.tangled { // the children are like the arms from the third on
		ph.rivalry.begin(fn, 0)
		ph.rivalry.begin(fn, 1)
	}
	from, to := wasm.Int(0), fam.count
	if fam.unfolded {
		from, to = fn.activeSpan(fam)
	}
	if fn.children(fam, ph, from, to); ph.tangled {
		ph.rivalry.end(fn)
	}
	for _, h := range ph.hulls {
		fn.endTeam(h)
	}
	if len(ph.logged) > 0 {
		fn.commit(ph, start, end.Value)
		f.Set(end, start)
	}
}

func (fn *function) newStamp(ph *phase) {
	if serial := fn.unit.globals.serial; ph.stamped {
		fn.f.Increase(serial, wasm.Int(1))
		ph.serial, ph.ownStamps = fn.f.Var(serial.Value), map[*site]wasm.Var{}
		for _, s := range ph.funnels {
			ph.ownStamps[s] = fn.f.Var(wasm.Int(0))
		}
	}
}

// children runs the children from..<to, of which there is at least one, through a phase.
func (fn *function) children(fam *family, ph *phase, from, to wasm.Value) {
	for _, h := range ph.hulls {
		h.begin(fn.f)
	}
	version := func(direct bool) func() {
		return func() {
			outer := fn.opening
			fn.opening, fn.direct[ph] = ph.opening, direct
			fn.reserveLog(ph, to.Sub(from))
			fn.eachChild(fam, ph, from, to)
			fn.opening = outer
		}
	}
	if apart := fn.open(fam, ph); ph.pairs != nil {
		fn.f.IfElse(apart, version(true), version(false))
	} else {
		version(false)()
	}
}

func (fn *function) isDirect(s *site) bool { return fn.direct[s.log] || fn.direct[s.stamp] }

// eachChild takes the children in batches, and burns fuel for a batch at a time.
func (fn *function) eachChild(fam *family, ph *phase, from, to wasm.Value) {
	f, fuel, index := fn.f, fn.effort(ph.block), fn.body.Index.Regs[0]
	fn.standAt(fam, from)
	position := fn.variable(regOf{fn.body, code.Position})
	f.Loop(func(nextBatch wasm.Label) {
		end := f.Let(to.Min(position.Add(wasm.Int(1 + fuelAtOnce/8/fuel))))
		fn.burn(end.Sub(position.Value).Mul(wasm.Int(fuel)))
		f.Loop(func(next wasm.Label) {
			if fam.unfolded {
				f.If(fam.row(position.Value).At(0).Word().IsSet().Not(), func() { fn.child(fam, ph) })
			} else {
				fn.child(fam, ph)
			}
			if f.Increase(position, wasm.Int(1)); index != code.Position {
				fn.set(index, fn.get(index).Add(fam.stride))
			}
			f.GoIf(position.Differs(end), next)
		})
		f.GoIf(position.Differs(to), nextBatch)
	})
}

func (fn *function) child(fam *family, ph *phase) {
	f := fn.f
	carry := func(onlySet bool, move func(r code.Reg, at wasm.Place)) {
		for _, r := range touched(fn.body, []*phase{ph}, onlySet) {
			if k := slices.Index(fam.carried, r); k >= 0 {
				move(r, fam.row(fn.get(code.Position)).At(8*(fam.words()-1-k)))
			}
		}
	}
	for _, h := range ph.hulls {
		h.beginChild(f)
	}
	if ph.tangled {
		ph.rivalry.begin(fn, 2)
	}
	if ph.first > 0 {
		carry(false, func(r code.Reg, at wasm.Place) { fn.set(r, at.Load(fn.body.Regs[r].Float)) })
	}
	f.Trusting = true
	fn.runOpening(ph.opening, true)
	switch f.Trusting = false; {
	case fam.unfolded:
		fn.takeTurn(fam, ph.block)
	case fn.team.taped:
		fn.taping(func() { fn.block(ph.block) })
	default:
		fn.block(ph.block)
	}
	carry(true, func(r code.Reg, at wasm.Place) { f.Store(at, fn.get(r)) })
	for _, h := range ph.hulls {
		fn.endChild(h)
	}
}

// reserveLog traps unless the log has room for what some children themselves write in a phase.
func (fn *function) reserveLog(ph *phase, children wasm.Value) {
	bytes := 0
	ph.block.Walk(func(s *code.Stmt) {
		code.WalkOps(s.Ops, func(op *code.Op) {
			if site := fn.unit.plan.sites[op]; site != nil && site.log != nil && !fn.isDirect(site) {
				bytes += entryBytes(site)
			}
		})
	})
	if bytes > 0 {
		fn.f.TrapIf(fn.team.logLimit.Less(fn.team.logEnd.Add(children.Mul(wasm.Int(bytes)))))
	}
}

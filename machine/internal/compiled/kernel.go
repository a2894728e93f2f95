package compiled

import (
	"slices"

	"pram/machine/internal/code"
	"pram/machine/internal/wasm"
)

// Outside any arm, the children of a pardo may be shared among cores. A phase then becomes a function
// of its own, a kernel, that runs one task: some children that follow one another. It leaves a report,
// with its part of the log, its last serial and its hulls. The parent goes through the reports in
// order, and treats each task as it would one child.
//
// The arms of the outermost `pardo { }` may be shared in the same way, a task for each, unless they are tangled.

// The words of a report.
const (
	logStartOf = 0
	logEndOf   = 8
	serialOf   = 16
	hullsOf    = 24 // or whatever an arm reports
)

func reportOf(task wasm.Value) wasm.Value {
	return task.Mul(wasm.Int(reportBytes)).Add(wasm.Int(reportsAt))
}

// mayShare reports whether the code is where cores can share work. Those that read one cell would spoil
// each other's marks.
func (fn *function) mayShare() bool {
	u := fn.unit
	return fn.arm == nil && fn.team == nil && u.options.Crew.Size() > 1 && !u.traces() && (!u.marked || !u.variant.mindsReads) && !u.writesTallies()
}

// kernel is a function of a task, the number of tasks, and the address of a core's block. The last is 0 if
// the parent calls it itself.
type kernel struct {
	*function
	number      int
	task, tasks wasm.Value
	parent      *function
	inherited   int // counts the words
}

func (fn *function) newKernel(write func(k *kernel)) *kernel {
	u := fn.unit
	f, g := u.module.Entry(3, 1), &u.globals
	k := &kernel{function: u.newFunction(f, fn.body), number: len(u.kernels), task: f.Param(0).Value, tasks: f.Param(1).Value, parent: fn}
	u.kernels = append(u.kernels, f)
	f.If(f.Param(2).IsSet(), func() {
		f.Set(g.core, f.Param(2).Value)
		f.Set(g.fuel, wasm.Int(fuelAtOnce))
		f.Set(g.serial, fixed(serialAt).Word())
		u.forgetEvents(f)
		u.forgetRivals(f)
	})
	write(k)
	f.Store(reportOf(k.task).At(serialOf), g.serial.Value)
	f.Return(wasm.Int(fuelAtOnce).Sub(g.fuel.Value))
	u.refused = u.refused || kernelAt+8*k.inherited > reportsAt || lightAt+8*len(u.kernels) > lightEnd
	return k
}

// inherit has the parent leave a value for the kernel.
func (k *kernel) inherit(value wasm.Value, float bool) wasm.Value {
	if _, isLiteral := value.Literal(); isLiteral {
		return value
	}
	at := fixed(kernelAt + 8*k.inherited)
	k.inherited++
	k.parent.f.Store(at, value)
	return k.f.Let(at.Load(float))
}

// inheritGlobals is for a kernel that may call procs.
func (k *kernel) inheritGlobals() {
	for _, in := range k.unit.inputs {
		if in.holder != (wasm.Var{}) {
			k.f.Set(in.holder, k.inherit(in.holder.Value, k.unit.main.Regs[in.of.reg].Float))
		}
	}
}

// logRoom is the task's part of the room for logs.
func (k *kernel) logRoom() (start, limit wasm.Value) {
	share := k.f.Let(fixed(logBytesAt).Word().UnsignedQuo(k.tasks).And(wasm.Int(-64)))
	start = k.f.Let(share.Mul(k.task).Add(wasm.Int(logsAt)))
	return start, start.Add(share)
}

// isHeavy says that the kernel was not too short to share among cores, the last time.
func (k *kernel) isHeavy() wasm.Test { return fixed(lightAt + 8*k.number).Word().IsSet().Not() }

// call writes the parent's code that runs some tasks, on all cores if that is worth it.
func (k *kernel) call(worth wasm.Test, tasks wasm.Value) {
	fn, f, u, g := k.parent, k.parent.f, k.unit, &k.unit.globals
	light := fixed(lightAt + 8*k.number)
	f.IfElse(worth, func() {
		f.Call(u.routines.poll, fn.clock.Value) // since the kernel's own polls do not look at the limit on work
		f.Store(fixed(serialAt), g.serial.Value)
		f.Store(light, u.ask(f, shareKernel, wasm.Int(k.number), tasks))
		fn.eachTask(tasks, func(task wasm.Value) { f.Set(g.serial, g.serial.Max(f.Let(reportOf(task).At(serialOf).Word()))) })
	}, func() {
		polls := f.Let(g.polls.Value)
		fn.eachTask(tasks, func(task wasm.Value) { f.Call(k.f, task, tasks, wasm.Int(0)) })
		f.Store(light, g.polls.Equal(polls).Value())
	})
}

func (fn *function) eachTask(tasks wasm.Value, visit func(task wasm.Value)) {
	task := fn.f.Var(wasm.Int(0))
	fn.f.While(task.Less(tasks), func() {
		visit(task.Value)
		fn.f.Increase(task, wasm.Int(1))
	})
}

// asKernel writes a phase as a kernel and its call. It returns how many cores may have counted.
func (fn *function) asKernel(fam *family, ph *phase) (cores wasm.Value) {
	f, u := fn.f, fn.unit
	k := fn.newKernel(func(k *kernel) { k.runChildren(fam, ph) })
	u.refused = u.refused || hullsOf+16*len(ph.hulls) > reportBytes

	// Whether loops are worth sharing shows only when they have run.
	worth := fam.count.Less(wasm.Int(max(2, 2*u.options.Crew.Grain()*fuelPerEffort/fn.effort(ph.block)))).Not()
	if !flat(ph.block) {
		worth = worth.Or(k.isHeavy().And(wasm.Int(1).Less(fam.count)))
	}
	tasks := f.Let(worth.Select(fam.count.Min(wasm.Int(min(maxTasks, 8*u.options.Crew.Size()))), wasm.Int(1)))
	k.call(tasks.Differs(wasm.Int(1)), tasks)
	fn.gather(ph, tasks)
	if len(ph.logged) > 0 {
		commit := func() {
			fn.newStamp(ph)
			fn.eachTask(tasks, func(task wasm.Value) { fn.commitTask(ph, task) })
		}
		if ph.stamped {
			commit()
		} else {
			f.IfElse(tasks.Equal(wasm.Int(1)), commit, func() {
				u.ask(f, shareKernel, wasm.Int(fn.newKernel(func(k *kernel) { k.commitTask(ph, k.task) }).number), tasks)
			})
		}
	}
	return tasks.Equal(wasm.Int(1)).Select(wasm.Int(1), wasm.Int(u.options.cores()))
}

// flat reports whether some statements hold no loop, pardo or call.
func flat(block code.Block) bool {
	isFlat := true
	block.Walk(func(s *code.Stmt) { isFlat = isFlat && s.Kind != code.Loop && s.Spawn == nil })
	return isFlat
}

func (k *kernel) runChildren(fam *family, ph *phase) {
	f, parent := k.f, k.parent
	used := touched(k.body, []*phase{{block: k.body.Tree[:ph.first+len(ph.block)]}}, false)
	for _, arg := range fam.fork.Spawn.Args {
		if slices.Contains(used, arg.To) {
			k.aliases[regOf{k.body, arg.To}] = k.inherit(parent.get(arg.To), k.body.Regs[arg.To].Float)
		}
	}
	if !flat(ph.block) {
		k.inheritGlobals()
	}
	own := *fam
	own.count, own.first, own.stride, own.columns = k.inherit(fam.count, false), k.inherit(fam.first, false), k.inherit(fam.stride, false), k.inherit(fam.columns, false)
	k.clock, k.depth, k.team = f.Var(k.inherit(parent.clock.Value, false)), k.inherit(parent.depth, false), parent.team

	start, limit := k.logRoom()
	k.team.logEnd, k.team.logLimit = f.Var(start), limit
	bound := func(task wasm.Value) wasm.Value { return f.Let(own.count.Mul(task).UnsignedQuo(k.tasks)) }
	k.children(&own, ph, bound(k.task), bound(k.task.Add(wasm.Int(1))))

	report := f.Pin(reportOf(k.task))
	for i, h := range ph.hulls {
		f.Store(report.Plus(hullsOf+16*i), h.allLow.Value)
		f.Store(report.Plus(hullsOf+16*i+8), h.allHigh.Value)
	}
	f.Store(report.Plus(logEndOf), k.team.logEnd.Value)
	f.Store(report.Plus(logStartOf), start)
}

func (fn *function) commitTask(ph *phase, task wasm.Value) {
	report := fn.f.Pin(reportOf(task))
	fn.commit(ph, fn.f.Let(report.Plus(logStartOf).Word()), fn.f.Let(report.Plus(logEndOf).Word()))
}

// gather takes in the hulls of the tasks.
func (fn *function) gather(ph *phase, tasks wasm.Value) {
	f := fn.f
	for _, h := range ph.hulls {
		h.begin(f)
	}
	fn.eachTask(tasks, func(task wasm.Value) {
		report := f.Pin(reportOf(task))
		for k, h := range ph.hulls {
			f.Set(h.low, report.Plus(hullsOf+16*k).Word())
			f.Set(h.high, report.Plus(hullsOf+16*k+8).Word())
			fn.endChild(h)
		}
	})
	for _, h := range ph.hulls {
		fn.endTeam(h)
	}
}

// spreadArms runs the arms of a `pardo { }` as the tasks of a kernel. It returns, for each, what takes in its
// report: the time, the registers that it has set, and its claims.
func (fn *function) spreadArms(s *code.Stmt, company company) (takeIn []func() []claim) {
	k := fn.newKernel(func(k *kernel) {
		f, g := k.f, &k.unit.globals
		k.inheritGlobals()
		k.clock, k.depth = f.Var(k.inherit(fn.clock.Value, false)), k.inherit(fn.depth, false)
		f.Set(g.round, k.inherit(g.round.Value, false))
		f.If(f.Param(2).IsSet(), func() {
			start, limit := k.logRoom()
			f.Set(g.log, start)
			f.Set(g.logLimit, limit)
		})
		for task := range s.Blocks {
			f.If(k.task.Equal(wasm.Int(task)), func() { takeIn = append(takeIn, k.runArm(s, task, company)) })
		}
		f.If(f.Param(2).IsSet(), func() { f.Call(k.unit.routines.poll, k.clock.Value) })
	})
	k.call(k.isHeavy(), wasm.Int(len(s.Blocks)))
	return takeIn
}

func (k *kernel) runArm(s *code.Stmt, task int, company company) (takeIn func() []claim) {
	parent, all := k.parent, []*phase{{block: s.Blocks[task]}}
	isOwn := func(r code.Reg) bool { return r >= s.Born && !k.body.Regs[r].Inherited }
	for _, r := range slices.DeleteFunc(touched(k.body, all, false), isOwn) {
		k.set(r, k.inherit(parent.get(r), k.body.Regs[r].Float))
	}
	claims, results := k.claiming(s, task, company), slices.DeleteFunc(touched(k.body, all, true), isOwn)
	reported := func(fn *function, claims []claim) []wasm.Var {
		vars := []wasm.Var{fn.clock, fn.unit.globals.round}
		for _, r := range results {
			vars = append(vars, fn.variable(regOf{fn.body, r}))
		}
		for _, c := range claims {
			vars = append(vars, c.low, c.high, c.period, c.width)
		}
		return vars
	}
	word := func(i int) wasm.Place {
		k.unit.refused = k.unit.refused || hullsOf+8*i >= reportBytes
		return reportOf(wasm.Int(task)).At(hullsOf + 8*i)
	}
	for i, v := range reported(k.function, claims) {
		k.f.Store(word(i), v.Value)
	}
	return func() (taken []claim) {
		for _, c := range claims {
			taken = append(taken, parent.newClaim(c.origin, false, c.writes))
		}
		for i, v := range reported(parent, taken) {
			parent.f.Set(v, word(i).Word())
		}
		return taken
	}
}

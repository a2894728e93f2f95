package compiled

import (
	"slices"

	"pram/machine/internal/arith"
	"pram/machine/internal/code"
	"pram/machine/internal/eval"
	"pram/machine/internal/wasm"
)

// function writes the statements of one WebAssembly function.
type function struct {
	unit *unit
	f    *wasm.Func
	body *code.Body // whose statements are being written
	stmt *code.Stmt

	vars    map[regOf]wasm.Var
	aliases map[regOf]wasm.Value // what a child inherits
	cells   map[regOf]wasm.Place // that each Locate has found
	regions map[*code.Stmt]wasm.Label
	exit    wasm.Label // of the entry
	next    wasm.Var   // the statement at which the entry's frame goes on

	clock   wasm.Var
	pending int64 // steps that the clock does not show yet
	depth   wasm.Value
	arm     *code.Processor
	marking marking
	marker  *code.Processor   // whose own arrays need no marks
	claims  []claim           // of the arms around
	opening *opening          // of the innermost team
	hoisted map[*code.Op]bool // out of their loops
	direct  map[*phase]bool   // the phases that are being written without log or stamps
	hold    func(write)       // keeps one back, in the arms of a swap
	team    *team             // nil unless it is writing the children of a pardo
}

func (u *unit) newFunction(f *wasm.Func, body *code.Body) *function {
	return &function{
		unit: u, f: f, body: body, vars: map[regOf]wasm.Var{}, aliases: map[regOf]wasm.Value{},
		cells: map[regOf]wasm.Place{}, regions: map[*code.Stmt]wasm.Label{}, direct: map[*phase]bool{}, hoisted: map[*code.Op]bool{},
	}
}

func (fn *function) variable(of regOf) wasm.Var {
	v, ok := fn.vars[of]
	if !ok {
		v = fn.f.Local(of.body.Regs[of.reg].Float)
		fn.vars[of] = v
	}
	return v
}

func (fn *function) get(r code.Reg) wasm.Value {
	if about := &fn.body.Regs[r]; about.Class == code.Constant {
		return wasm.Int(about.Word)
	}
	if alias, ok := fn.aliases[regOf{fn.body, r}]; ok {
		return alias
	}
	return fn.variable(regOf{fn.body, r}).Value
}

func (fn *function) getAll(regs []code.Reg) (values []wasm.Value) {
	for _, r := range regs {
		values = append(values, fn.get(r))
	}
	return values
}

func (fn *function) set(r code.Reg, value wasm.Value) {
	fn.f.Set(fn.variable(regOf{fn.body, r}), value)
}

func (fn *function) now() wasm.Value { return fn.clock.Add(wasm.Int(fn.pending)) }

// tick brings the clock up to date, as it must be wherever two paths meet.
func (fn *function) tick() {
	fn.f.Increase(fn.clock, wasm.Int(fn.pending))
	fn.pending = 0
}

// aside writes one of several paths, all of which start from the present time.
func (fn *function) aside(path func()) {
	pending := fn.pending
	path()
	fn.pending = pending
}

func (fn *function) jump(to wasm.Label) {
	fn.aside(fn.tick)
	fn.f.Go(to)
}

func (fn *function) block(block code.Block) {
	for _, s := range block {
		if fn.stmt = s; fn.team == nil {
			fn.pending += stepsOf(s)
		}
		if stepsOf(s) > 0 {
			fn.countStep()
			fn.traceStep()
		}
		if s.Draws && s.Timing == code.Outside {
			fn.f.Trap() // the machine counts these
		}
		switch s.Kind {
		case code.Eval:
			fn.operations(s.Ops, nil)
		case code.If:
			fn.branch(s)
		case code.Region:
			fn.f.Block(func(end wasm.Label) {
				fn.regions[s] = end
				fn.block(s.Blocks[0])
				fn.tick()
			})
		case code.Leave:
			fn.leave(s)
		case code.Loop:
			fn.loop(s)
		case code.Arms:
			fn.arms(s)
		case code.Call:
			fn.call(s)
		case code.Fork:
			fn.fork(s)
		}
	}
}

func (fn *function) branch(s *code.Stmt) {
	arm := func(k int) func() {
		return func() {
			fn.count(s, k == 0)
			fn.aside(func() { fn.block(s.Blocks[k]); fn.tick() })
		}
	}
	last := len(s.Ops) - 1
	if !slices.ContainsFunc(s.Ops[:last], func(op code.Op) bool { return op.Kind == code.Unless }) {
		fn.operations(s.Ops[:last], nil)
		fn.f.IfElse(fn.compute(&s.Ops[last]).IsSet(), arm(0), arm(1))
	} else {
		fn.f.Block(func(end wasm.Label) {
			fn.f.Block(func(otherwise wasm.Label) {
				fn.operations(s.Ops, func() { fn.f.Go(otherwise) })
				arm(0)()
				fn.f.Go(end)
			})
			arm(1)()
		})
	}
	fn.pending = 0
}

func (fn *function) leave(s *code.Stmt) {
	away := func() {
		end, inside := fn.regions[s.Target]
		if fn.count(s, true); !inside && fn.team != nil {
			fn.team.dropOut(s.Target)
			return
		} else if !inside {
			fn.f.Set(fn.next, wasm.Int(s.Away))
			end = fn.exit
		}
		fn.jump(end)
	}
	if s.Tests {
		fn.operations(s.Ops, away)
		fn.count(s, false)
	} else {
		away()
	}
}

func (fn *function) loop(s *code.Stmt) {
	f, passes := fn.f, fn.unit.globals.passes
	fn.tick()
	fn.hoist(s)
	pass, fuel := fn.beginLoop(s), s.Effort+fn.effort(s.Blocks[0])
	const recordEffort = 3
	fn.spend(fuel/fuelPerEffort + recordEffort*arith.Truth(pass != nil)) // for the last pass, which does not go round again
	f.Block(func(end wasm.Label) {
		f.Loop(func(again wasm.Label) {
			if s == fn.unit.variant.stmt && f == fn.unit.entry {
				f.Increase(passes, wasm.Int(-1))
				f.If(passes.IsNegative(), func() {
					f.Set(fn.next, wasm.Int(s.Start))
					f.Go(fn.exit)
				})
			}
			fn.block(s.Blocks[0])
			fn.stmt = s
			fn.operations(s.Ops, func() {
				pass.finish(fn)
				fn.jump(end)
			})
			if (fn.arm != nil || fn.team != nil) && waits(fn.body, s) {
				f.Trap()
			}
			pass.advance(fn)
			fn.tick()
			fn.burnAndGo(fuel, again)
		})
	})
	pass.end(fn)
}

// Fuel is effort in the code's own unit, of which this many make one of the machine's.
const (
	fuelPerEffort = 4
	fuelAtOnce    = 1 << 20
)

// effort is the fuel for one pass through some statements, leaving out their loops, children and calls.
func (fn *function) effort(block code.Block) (fuel int64) {
	for _, s := range block {
		if fuel++; s.Kind == code.Loop {
			continue
		}
		fuel += s.Effort + profileFuel*arith.Truth(fn.unit.profiler != nil)
		code.WalkOps(s.Ops, func(op *code.Op) { fuel += fn.surcharge(op) })
		for _, inner := range s.Blocks {
			fuel += fn.effort(inner)
		}
		if s.Kind == code.Arms || s.Kind == code.Fork {
			const startingFuel = 96
			fuel += startingFuel * int64(max(len(s.Blocks)-1, 1))
		}
	}
	return fuel
}

// surcharge is the fuel for what compiling does not make faster.
func (fn *function) surcharge(op *code.Op) int64 {
	switch {
	case op.Kind == code.Declare || op.Kind == code.Free:
		return 12 * fuelPerEffort
	case op.Kind != code.Pure || op.Fn.Slowness < 3:
		return 0
	case op.Fn.Wasm == nil:
		return (op.Fn.Slowness + HostEffort) * fuelPerEffort
	}
	return op.Fn.Slowness * (fuelPerEffort - 1)
}

// spendIfFar takes the fuel for a miss in the cache, unless an access lies near the last one that it made.
func (fn *function) spendIfFar(op *code.Op) {
	fuel := fn.unit.options.farFuel * (1 + 5*arith.Truth(op.Kind == code.Store)) // with its log and its mark
	if fuel == 0 || !fn.body.Regs[op.In[0]].Erratic {
		return
	}
	f, tank, cell := fn.f, fn.unit.globals.fuel, fn.get(op.In[0])
	last := f.Local(false)
	isNear := cell.Sub(last.Value).Add(wasm.Int(eval.NearCells)).Below(wasm.Int(2 * eval.NearCells))
	f.Increase(tank, isNear.Select(wasm.Int(0), wasm.Int(-fuel)))
	f.Set(last, cell)
}

// HostEffort is about what it takes to ask the host for an operation.
const HostEffort = 50

// burn uses some fuel, and polls the host if that was the last.
func (fn *function) burn(fuel wasm.Value) {
	tank := fn.unit.globals.fuel
	fn.f.Set(tank, tank.Sub(fuel))
	fn.f.If(tank.IsNegative(), func() { fn.f.Call(fn.unit.routines.poll, fn.now()) })
}

// spend takes the fuel for some effort on a path that is not always taken. The next burn polls.
func (fn *function) spend(effort int64) {
	fn.f.Increase(fn.unit.globals.fuel, wasm.Int(-effort*fuelPerEffort))
}

// burnAndGo is burn at the end of a pass, with one branch on the usual path.
func (fn *function) burnAndGo(fuel int64, again wasm.Label) {
	tank := fn.unit.globals.fuel
	fn.f.Increase(tank, wasm.Int(-fuel))
	fn.f.GoIf(tank.IsNegative().Not(), again)
	fn.f.Call(fn.unit.routines.poll, fn.now())
	fn.f.Go(again)
}

// change is one that the timeline must hear of.
type change struct {
	what     int
	time, by wasm.Value
}

// report leaves some changes for the host to find at the next poll.
func (fn *function) report(changes ...change) {
	f, events := fn.f, fn.unit.globals.events
	at := f.Pin(events.Value)
	for k, c := range slices.Backward(changes) {
		f.Store(at.Plus(16*k+8), c.by)
		f.Store(at.Plus(16*k), c.time.Shl(wasm.Int(kindBits)).Add(wasm.Int(c.what)))
	}
	f.Increase(events, wasm.Int(16*len(changes)))
	f.If(events.And(wasm.Int(manyEvents)).IsSet(), func() { f.Call(fn.unit.routines.poll, fn.now()) })
}

package compiled

import (
	"slices"

	"pram/machine/internal/arith"
	"pram/machine/internal/code"
	"pram/machine/internal/judge"
	"pram/machine/internal/wasm"
)

// unit is one statement as a module, with all that it starts and calls.
type unit struct {
	options *Options
	variant variant
	main    *code.Body

	// What the statement holds.
	writes, armWrites []*code.Origin
	tallies           []*code.Origin
	inboxes           map[*code.Origin]bool // true of those that only grow
	declared          map[*code.Origin]bool
	moments           map[int]moment
	speculates        bool // some processors run after others that could have waited for them
	prints            bool // in arms, and it is no loop
	refused           bool

	inputs       []input
	escapes      bool // arrays that it makes may outlive it
	tangled      map[tangle]bool
	marked       bool // some processors mark the cells that they touch
	stamped      bool // some teams stamp those that they write
	probed       int  // counts the probes
	plan         planner
	shapers      shapers
	profiler     *profiler
	shapes       []rootShape
	shapeBytes   int
	kernels      []*wasm.Func
	applied      []*arith.Op
	errands      []errandSite
	traced       []*code.Access
	numbered     []*code.Stmt
	declarations []*code.Declaration

	module         *wasm.Module
	globals        globals
	routines       routines
	procs          map[procKey]*wasm.Func
	pending        []func()
	entry, passing *wasm.Func

	instances []*wasm.Instance // the first runs the entry, and the others the kernels, by core
}

// variant is all that a unit's code depends on.
type variant struct {
	body         *code.Body
	stmt         *code.Stmt
	mindsReads   bool
	onNode       bool
	keepsTallies bool
}

// input is a register that the unit shares with its frame, or with the main frame.
type input struct {
	of     regOf
	output bool
	holder wasm.Var // a global, if procs see it
}

// at is where an input's word lies. The next two are the first cell that a node owns, and how many.
func inputAt(k int) int { return inputsAt + 24*k }

type rootShape struct {
	shape shape
	at    int // in each core's block
	inArm bool
	taped bool
}

// globals are those of each instance.
type globals struct {
	fuel   wasm.Var // until the next poll
	polls  wasm.Var
	core   wasm.Var // the address of its block
	events wasm.Var // where the next goes
	calm   wasm.Var // when the outermost `pardo { }` that is running began, or -1
	passes wasm.Var // that the unit's own loop may still begin
	births wasm.Var // counts the blocks that it has handed out
	teams  wasm.Var // counts the phases that it has begun in arms
	serial wasm.Var
	swing  wasm.Var // the sum of the sizes of all that was added to tallies
	round  wasm.Var // the earliest time of the running arm's next line

	log, logLimit wasm.Var // the room for logs
	tape, bits    wasm.Var // of the child that is running

	rivals, rivalsEnd wasm.Var // the top of the stack of intervals, and the end of the top one
	gapStart, gapSize wasm.Var // the serials between that one and the one below
}

func newUnit(o *Options, main *code.Body, v variant, tangled map[tangle]bool, knotted map[*code.Stmt]bool) *unit {
	u := &unit{
		options: o, variant: v, main: main, tangled: tangled, declared: map[*code.Origin]bool{}, module: wasm.NewModule(), procs: map[procKey]*wasm.Func{},
		plan: planner{judge: o.Judge, mindsReads: v.mindsReads, writesAreExclusive: o.Model.Writes == judge.Exclusive,
			knotted: knotted, phases: map[*code.Stmt][]*phase{}, sites: map[*code.Op]*site{}, windows: map[*code.Stmt][]*site{}},
	}
	if u.plan.isTangled, u.plan.isTally = u.isTangled, u.isTally; o.Lines != nil {
		u.profiler, u.refused = &profiler{lines: o.Lines, counters: map[int]int{}}, v.onNode
	}
	u.shapers = shapers{map[*code.Body]*shaper{}, u.profiler}
	g := &u.globals
	for _, global := range []*wasm.Var{&g.fuel, &g.polls, &g.core, &g.events, &g.calm, &g.passes, &g.births, &g.teams, &g.serial, &g.swing, &g.round, &g.log, &g.logLimit, &g.tape, &g.bits, &g.rivals, &g.rivalsEnd, &g.gapStart, &g.gapSize} {
		*global = u.module.Global(false)
	}
	if u.survey(); u.refused || len(u.inputs) > maxInputs {
		return nil
	}
	u.declareRoutines()
	u.writeEntry()
	for k := 0; k < len(u.pending) && !u.refused && !u.plan.refused; k++ {
		u.pending[k]()
	}
	if u.writeRoutines(); u.refused || u.plan.refused || shapesAt+u.shapeBytes > eventsAt || u.profiler != nil && len(u.profiler.accounts) > mostAccounts {
		return nil
	}
	return u
}

// cores is how many may run a part of it.
func (u *unit) cores() int { return max(len(u.instances)-1, 1) }

// reserve returns the offset of some bytes in each core's block, which start as zeros.
func (u *unit) reserve(bytes int) int {
	at := shapesAt + u.shapeBytes
	u.shapeBytes += (bytes + 7) / 8 * 8
	return at
}

// Reach visits a statement and all that it holds, starts or calls, with the innermost arm around
// each, or nil. A proc that is called in an arm counts as one.
func Reach(body *code.Body, s *code.Stmt, visit func(body *code.Body, s *code.Stmt, arm *code.Processor)) {
	seen := map[procKey]bool{}
	var walk func(body *code.Body, block code.Block, arm *code.Processor)
	walk = func(body *code.Body, block code.Block, arm *code.Processor) {
		for _, s := range block {
			visit(body, s, arm)
			for _, inner := range s.Blocks {
				if s.Kind == code.Arms && len(inner) > 0 {
					walk(body, inner, inner[0].Self)
				} else {
					walk(body, inner, arm)
				}
			}
			if s.Kind == code.Fork {
				walk(s.Spawn.Body, s.Spawn.Body.Tree, arm)
			} else if s.Kind == code.Call && !seen[procKey{body: s.Spawn.Body, inArm: arm != nil}] {
				key := procKey{body: s.Spawn.Body, inArm: arm != nil}
				seen[key] = true
				walk(key.body, key.body.Tree, key.arm())
			}
		}
	}
	walk(body, code.Block{s}, nil)
}

// survey finds what the statement writes and declares, and the registers that it shares.
func (u *unit) survey() {
	root := u.variant
	code.Block{root.stmt}.Walk(func(s *code.Stmt) { s.Touches(u.share) })
	Reach(root.body, root.stmt, func(body *code.Body, s *code.Stmt, arm *code.Processor) {
		switch s.Kind {
		case code.Call:
			for _, global := range s.Spawn.Body.Globals {
				u.shareWithProcs(global.From)
			}
		case code.Arms, code.Fork:
			u.marked = u.marked || u.isTangled(s) && !isSwap(s)
		case code.Spmd, code.Fill, code.Reseed, code.Exchange:
			u.refused = true
		case code.Pause:
			u.refused = u.refused || s.Word == 1
		}
		u.speculates = u.speculates || s.Kind == code.Arms || (s.Kind == code.Loop || s.Kind == code.Call) && body.Index != nil && body != root.body
		code.WalkOps(s.Ops, func(op *code.Op) {
			origin := body.Regs[op.In[0]].Origin
			switch shared := arm != nil && origin != nil && !origin.Owner.Under(arm); op.Kind {
			case code.Store:
				if u.writes = append(u.writes, origin); shared {
					u.armWrites = append(u.armWrites, origin)
				}
			case code.Declare:
				u.declared[body.Regs[op.Dst].Origin] = true
			case code.Print:
				u.prints = u.prints || arm != nil && root.stmt.Kind != code.Loop
			case code.Home, code.Tile:
				u.refused = true
			}
		})
	})
	u.moments, u.tallies = findMoments(root), findTallies(root, u.options)
	u.inboxes = u.findInboxes()
}

func (u *unit) shadowed() bool { return u.marked || u.stamped }

// shadowOf is where a cell has its marks. Stamps alone need half the room.
func (u *unit) shadowOf(cell wasm.Place) wasm.Place {
	if u.marked {
		return cell.Plus(shadow)
	}
	return cell.Address().UnsignedShr(wasm.Int(1)).At(shadow)
}

// withShadow is the memory that some bytes of the arena take, together with their marks or stamps.
func (u *unit) withShadow(bytes int) int {
	if u.marked {
		return 2 * bytes
	}
	return bytes + bytes/2*int(arith.Truth(u.stamped))
}

// among reports whether an origin can be the same array as one of some others, in whatever frames.
func among(origin *code.Origin, others []*code.Origin) bool {
	return slices.ContainsFunc(others, origin.MayMeet)
}

func (u *unit) input(of regOf) *input {
	at := slices.IndexFunc(u.inputs, func(in input) bool { return in.of == of })
	if at < 0 {
		at, u.inputs = len(u.inputs), append(u.inputs, input{of: of})
	}
	return &u.inputs[at]
}

// inputOf is the number of the first input that points into an array, or -1.
func (u *unit) inputOf(origin *code.Origin) int {
	return slices.IndexFunc(u.inputs, func(in input) bool { return in.of.body.Regs[in.of.reg].Origin == origin })
}

func (u *unit) share(r code.Reg, sets bool) {
	body := u.variant.body
	if about := &body.Regs[r]; about.Class == code.Stored && (r < u.variant.stmt.Born || about.Inherited) {
		in := u.input(regOf{body, r})
		in.output, u.escapes = in.output || sets, u.escapes || sets && about.Origin != nil
	}
}

func (u *unit) shareWithProcs(r code.Reg) {
	if in := u.input(regOf{u.main, r}); in.holder == (wasm.Var{}) {
		in.holder = u.module.Global(u.main.Regs[r].Float)
	}
}

// writeEntry writes the function that the host calls. It takes how many passes the unit's loop may
// begin, and returns the statement at which the frame goes on.
func (u *unit) writeEntry() {
	u.passing = u.module.Entry(0, 1)
	u.passing.Return(u.globals.passes.Value)

	u.entry = u.module.Entry(1, 1)
	fn, f, g, root := u.newFunction(u.entry, u.variant.body), u.entry, &u.globals, u.variant.stmt
	f.Set(g.passes, f.Param(0).Value)
	for global, word := range map[*wasm.Var]int{&g.fuel: fuelAtOnce, &g.core: coresAt, &g.events: coresAt + eventsAt, &g.log: logsAt, &g.calm: -1, &g.swing: 0, &g.round: 0} {
		f.Set(*global, wasm.Int(word))
	}
	u.forgetRivals(f)
	f.Set(g.serial, fixed(serialAt).Word())
	f.Set(g.logLimit, fixed(logBytesAt).Word().Add(wasm.Int(logsAt)))
	fn.clock, fn.depth, fn.next = f.Var(fixed(clockAt).Word()), f.Let(fixed(depthAt).Word()), f.Var(wasm.Int(root.End))
	for k, in := range u.inputs {
		if in.holder != (wasm.Var{}) {
			fn.vars[in.of] = in.holder
		}
		f.Set(fn.variable(in.of), fixed(inputAt(k)).Word())
	}
	f.Block(func(exit wasm.Label) {
		fn.exit = exit
		fn.block(code.Block{root})
		fn.tick()
	})
	for k, in := range u.inputs {
		if in.output {
			f.Store(fixed(inputAt(k)), fn.variable(in.of).Value)
		}
	}
	f.Store(fixed(serialAt), g.serial.Value)
	f.Call(u.routines.poll, fn.clock.Value)
	f.Return(fn.next.Value)
}

func fixed(at int) wasm.Place { return wasm.Int(0).At(at) }

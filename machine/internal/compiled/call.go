package compiled

import (
	"slices"

	"pram/machine/internal/arith"
	"pram/machine/internal/code"
	"pram/machine/internal/wasm"
)

// A proc becomes a function. If a lone processor or an arm calls it, it moves their clock on.
//
// If a pardo's child calls it, it counts where it goes, as the child does, in a record that hangs
// from the caller's. The caller cannot see which cells it touches. So it returns an interval for each
// of its windows, which are the arrays that it is lent and the globals that it uses, and the caller
// takes those for accesses of its own. For an arm it does the same with the globals alone, since the
// slices that it is lent are known.

// procKey is all that a proc's code depends on.
type procKey struct {
	body                         *code.Body
	inArm, inTeam, probed, taped bool
	claiming                     bool
	marking                      marking
}

func (k procKey) arm() *code.Processor {
	if k.inArm {
		return k.body.Tree[0].Self
	}
	return nil
}

// window is an array that a proc may reach.
type window struct {
	outer, inner *code.Origin // as the caller and the proc know it
	lent         *code.Operand
}

func windowsOf(caller *code.Body, call *code.Stmt) (windows []window) {
	for _, r := range call.Spawn.Body.Params {
		if inner := call.Spawn.Body.Regs[r].Origin; inner != nil {
			lent := &call.Spawn.Lent[len(windows)]
			windows = append(windows, window{caller.Regs[lent.Regs[0]].Origin, inner, lent})
		}
	}
	for _, origin := range globalsOf(caller, call) {
		windows = append(windows, window{outer: origin, inner: origin})
	}
	return windows
}

// globalsOf lists the top-level arrays that a call may reach by name.
func globalsOf(caller *code.Body, call *code.Stmt) (origins []*code.Origin) {
	Reach(caller, call, func(_ *code.Body, s *code.Stmt, _ *code.Processor) {
		for k := 0; s.Kind == code.Call && k < len(s.Spawn.Body.Globals); k++ {
			if origin := s.Spawn.Body.Regs[s.Spawn.Body.Globals[k].To].Origin; origin != nil && !slices.Contains(origins, origin) {
				origins = append(origins, origin)
			}
		}
	})
	return origins
}

// windows lists those for which a call returns intervals.
func (fn *function) windows(call *code.Stmt) []window {
	return slices.DeleteFunc(windowsOf(fn.body, call), func(w window) bool {
		return fn.team == nil && (w.lent != nil || len(fn.claims) == 0 || !fn.unit.minds(w.outer))
	})
}

// through reports whether an address of a proc may have come from a window.
func through(address, window *code.Origin) bool {
	return address == window || address.Unknown && !address.Param && address.Fields == window.Fields
}

type bodyWindow struct {
	body   *code.Body
	window *code.Origin
}

// writesIn reports whether some statements, or what they start or call, may write through a window.
func writesIn(body *code.Body, block code.Block, window *code.Origin, seen map[bodyWindow]bool) (writes bool) {
	inner := func(body *code.Body, window *code.Origin) {
		if !writes && !seen[bodyWindow{body, window}] {
			seen[bodyWindow{body, window}] = true
			writes = writesIn(body, body.Tree, window, seen)
		}
	}
	block.Walk(func(s *code.Stmt) {
		code.WalkOps(s.Ops, func(op *code.Op) {
			writes = writes || op.Kind == code.Store && through(body.Regs[op.In[0]].Origin, window)
		})
		if s.Kind == code.Fork || s.Kind == code.Call && slices.Contains(globalsOf(body, s), window) {
			inner(s.Spawn.Body, window)
		}
		for k := 0; s.Kind == code.Call && k < len(s.Spawn.Args); k++ {
			if arg := s.Spawn.Args[k]; body.Regs[arg.From].Origin != nil && through(body.Regs[arg.From].Origin, window) {
				inner(s.Spawn.Body, s.Spawn.Body.Regs[arg.To].Origin)
			}
		}
	})
	return writes
}

func (fn *function) call(s *code.Stmt) {
	f, u, call := fn.f, fn.unit, s.Spawn
	windows, depth := fn.windows(s), f.Let(fn.depth.Add(wasm.Int(call.Depth)))
	key := procKey{body: call.Body, inArm: fn.arm != nil, inTeam: fn.team != nil, marking: fn.marking, claiming: len(windows) > 0}
	f.TrapIf(wasm.Int(min(u.options.Limits.Depth, wasm.MaxDepth)).Less(depth))
	args := []wasm.Value{fn.now(), depth}
	for _, arg := range call.Args {
		args = append(args, fn.get(arg.From))
	}
	if key.inTeam {
		for _, w := range u.plan.windows[s] {
			key.probed, key.marking = key.probed || w.probed, max(key.marking, w.marking)
		}
		key.taped = fn.team.taped
		path := wasm.Int(0)
		if u.variant.takesNotes() {
			here := f.Let(fn.whereabouts())
			path = here.Xor(here.UnsignedShr(wasm.Int(32))) // or else the paths of a deep recursion would be sums, and some equal
		}
		args = append(args, f.Let(path), fn.calleeRecord(s), fn.team.logEnd.Value, fn.team.logLimit)
	}
	results := f.Call(u.proc(key, call, windows), args...)
	f.Set(fn.clock, results[0])
	fn.pending = 0
	fn.takeWindows(s, windows, results[1+len(call.Results):])
	for k := 0; k < len(call.Lent) && len(fn.claims) > 0 && !key.inTeam; k++ {
		fn.claimView(call.Lent[k])
	}
	for k, r := range call.Results {
		fn.set(r, results[1+k])
	}
}

func (fn *function) takeWindows(s *code.Stmt, windows []window, intervals []wasm.Value) {
	for k, w := range windows {
		low, high := intervals[2*k], intervals[2*k+1]
		if w.lent != nil { // the interval may take in arrays that the proc could not tell from this one
			extent, _ := fn.extent(*w.lent)
			low, high = fn.f.Let(low.Max(extent.low)), fn.f.Let(high.Min(extent.high))
		}
		if fn.claim(w.outer, between(low, high)); fn.team != nil {
			fn.widen(fn.unit.plan.windows[s][k], low, high)
		}
	}
}

// claimView claims all the cells of a view, and returns how many there are.
func (fn *function) claimView(view code.Operand) wasm.Value {
	extent, cells := fn.extent(view)
	fn.ifSet(cells, func() { fn.claim(fn.originOf(view.Regs[0]), extent) })
	return cells
}

// extent is the stretch of a view's cells, and how many it has.
func (fn *function) extent(view code.Operand) (s stretch, cells wasm.Value) {
	f, words, dims := fn.f, fn.getAll(view.Regs), view.Type.Dims
	s, cells = between(words[0], words[0]), wasm.Int(1)
	for dim := dims - 1; dim >= 0; dim-- {
		length, stride, isStrided := words[1+dims+dim], cells, len(words) > 1+2*dims
		if isStrided {
			stride = words[1+2*dims+dim]
			s.period, s.width = stride.Abs(), s.high.Sub(s.low).Add(wasm.Int(1))
		}
		reach := f.Let(length.Sub(wasm.Int(1)).Mul(stride))
		if isStrided {
			s.low, reach = f.Let(s.low.Add(reach.Min(wasm.Int(0)))), reach.Max(wasm.Int(0))
		}
		s.high, cells = f.Let(s.high.Add(reach)), f.Let(cells.Mul(length))
	}
	return s, cells
}

// proc returns the function for a call. It takes the time, the depth and the arguments, and returns
// the time, the results and the intervals. In a team it also takes a path, a record and a log.
func (u *unit) proc(key procKey, call *code.Spawn, windows []window) *wasm.Func {
	if u.procs[key] != nil {
		return u.procs[key]
	}
	params, results := []bool{false, false}, []bool{false}
	for _, arg := range call.Args {
		params = append(params, key.body.Regs[arg.To].Float)
	}
	for _, r := range key.body.Results {
		results = append(results, key.body.Regs[r].Float)
	}
	if key.inTeam {
		params = append(params, false, false, false, false)
	}
	f := u.module.Func(params, append(results, make([]bool, 2*len(windows))...))
	u.procs[key], u.pending = f, append(u.pending, func() { u.newFunction(f, key.body).writeProc(key, call.Args, windows) })
	return f
}

func (fn *function) writeProc(key procKey, args []code.Transfer, windows []window) {
	f, u, body := fn.f, fn.unit, key.body
	fn.clock, fn.depth, fn.arm = f.Param(0), f.Param(1).Value, key.arm()
	fn.marking, fn.marker = key.marking, body.Tree[0].Self
	for k, arg := range args {
		fn.vars[regOf{body, arg.To}] = f.Param(2 + k)
	}
	for _, global := range body.Globals {
		fn.vars[regOf{body, global.To}] = u.input(regOf{u.main, global.From}).holder
	}
	if more := 2 + len(args); key.inTeam {
		if u.plan.proc(body, key.probed); u.plan.refused {
			return
		}
		fn.team = &team{
			inProc: true, taped: key.taped, shaper: u.shapers.of(body),
			path: f.Param(more).Value, root: f.Param(more + 1).Value, logEnd: f.Param(more + 2), logLimit: f.Param(more + 3).Value,
		}
	}
	for _, w := range windows {
		fn.claims = append(fn.claims, fn.newClaim(w.inner, true, false))
	}
	const callEffort = 48
	fn.burn(wasm.Int(callEffort*(1+arith.Truth(key.inTeam)) + fn.effort(body.Tree)))
	fn.block(body.Tree)
	fn.tick()
	results := append([]wasm.Value{fn.clock.Value}, fn.getAll(body.Results)...)
	for _, c := range fn.claims {
		results = append(results, c.low.Value, c.high.Value)
	}
	f.Return(results...)
}

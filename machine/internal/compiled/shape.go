package compiled

import (
	"math/bits"
	"slices"

	"pram/machine/internal/arith"
	"pram/machine/internal/code"
)

// The processors of a team wait for each other after every `if` and loop, so none knows the time
// until all have run. Each therefore only counts where it goes, in a record that they all share: how
// many took this arm, how many left that loop. A loop has a list of records, one for each pass, and
// a call has one for the proc.
// When all have run, a replay of the counts tells how many were active in each step.

// shape is the statements of a team, reduced to what takes time or memory.
type shape []*turn

// turn is one statement, or several whose steps all processors take alike. Several cores may replay it at once.
type turn struct {
	kind     code.StmtKind
	steps    int64
	accounts uint64 // of a profile
	counter  int    // the offset in the record of a count, of a loop's list and its length, or of a call's link; -1 for none
	sign     int64
	inner    []shape
	callee   *shaper
	target   *turn
	bytes    int // of a loop's records
}

// shaper lays out the records of one phase, or of one proc.
type shaper struct {
	procs    shapers
	shape    shape // of a proc
	turns    map[*code.Stmt]*turn
	counters map[*code.Op]int // of the operations that make or free counted cells
	bytes    int              // of the record being laid out
}

// shapers holds those of the procs that teams call.
type shapers struct {
	ofProcs  map[*code.Body]*shaper
	profiler *profiler
}

func (all shapers) begin() *shaper {
	return &shaper{procs: all, turns: map[*code.Stmt]*turn{}, counters: map[*code.Op]int{}}
}

func (all shapers) of(proc *code.Body) *shaper {
	if all.ofProcs[proc] == nil {
		sh := all.begin()
		all.ofProcs[proc] = sh
		sh.shape = sh.block(proc, proc.Tree)
	}
	return all.ofProcs[proc]
}

func stepsOf(s *code.Stmt) int64 {
	if s.Timing == code.Timed {
		return 1
	}
	return 0
}

// counted reports whether an operation may make or free cells that the report counts.
func counted(body *code.Body, op *code.Op) bool {
	if op.Kind == code.Free {
		d := body.Regs[op.In[0]].Origin.Declaration
		return d == nil || d.Counted
	}
	return op.Kind == code.Declare && op.Declaration.Counted
}

// steady returns the steps of some statements, if all processors take equally many and count no cells.
func steady(body *code.Body, block code.Block) (steps int64, ok bool) {
	for _, s := range block {
		for k := range s.Ops {
			if counted(body, &s.Ops[k]) {
				return 0, false
			}
		}
		more, ok := duration(body, s)
		if steps += more; !ok {
			return 0, false
		}
	}
	return steps, true
}

// steadyUntilTheEnd is steady for a phase, whose last statement some may leave by.
func steadyUntilTheEnd(body *code.Body, block code.Block) (steps int64, ok bool) {
	if last := *block[len(block)-1]; last.Kind == code.Leave {
		last.Kind = code.Eval
		block = append(slices.Clone(block[:len(block)-1]), &last)
	}
	return steady(body, block)
}

func duration(body *code.Body, s *code.Stmt) (steps int64, ok bool) {
	if s.Kind != code.If {
		return stepsOf(s), s.Kind == code.Eval || s.Kind == code.Exit
	}
	then, thenOK := steady(body, s.Blocks[0])
	otherwise, elseOK := steady(body, s.Blocks[1])
	return stepsOf(s) + then, thenOK && elseOK && then == otherwise
}

func (sh *shaper) take(bytes int) int {
	sh.bytes += bytes
	return sh.bytes - bytes
}

func (sh *shaper) block(body *code.Body, block code.Block) (all shape) {
	for _, s := range block {
		steps, isSteady := duration(body, s)
		isSteady = isSteady && (steps == 0 || sh.procs.profiler == nil)
		if last := len(all) - 1; isSteady && last >= 0 && all[last].kind == code.Eval && all[last].counter < 0 {
			all[last].steps += steps
		} else if isSteady {
			all = append(all, &turn{kind: code.Eval, steps: steps, counter: -1})
		} else {
			all = append(all, sh.turn(body, s))
		}
		for k := range s.Ops {
			if op := &s.Ops[k]; counted(body, op) {
				sh.counters[op] = sh.take(4)
				all = append(all, &turn{kind: code.Eval, counter: sh.counters[op], sign: map[code.OpKind]int64{code.Declare: 1, code.Free: -1}[op.Kind]})
			}
		}
	}
	return all
}

func (sh *shaper) turn(body *code.Body, s *code.Stmt) *turn {
	t := &turn{kind: s.Kind, steps: stepsOf(s), accounts: sh.procs.profiler.accountsOf(s), counter: -1, target: sh.turns[s.Target]}
	sh.turns[s] = t
	switch s.Kind {
	case code.Loop:
		t.counter = sh.take(8)
		outer := sh.bytes
		sh.bytes = 4 // for those who fail the loop's own test
		t.inner = []shape{sh.block(body, s.Blocks[0])}
		t.bytes, sh.bytes = sh.bytes, outer
	case code.Fork:
		t.counter, t.inner = sh.take(4), []shape{sh.block(s.Spawn.Body, s.Spawn.Body.Tree)}
	case code.Call:
		t.counter, t.callee = sh.take(4), sh.procs.of(s.Spawn.Body)
	default:
		if s.Tests {
			t.counter = sh.take(4)
		}
		for _, inner := range s.Blocks {
			t.inner = append(t.inner, sh.block(body, inner))
		}
	}
	return t
}

// replay turns the counts of a phase into steps, and clears them.
type replay struct {
	memory   memory
	timeline *timeline
	records  []int // a stack of them: each core has its own, and 0 stands for none
	cores    int
	regions  []region // that it is inside, the innermost last
	tapes    *tapes   // if the children have kept those instead

	attempt *attempt
	blocks  int64 // that it has gone through
	stopped bool
	pending int64 // counts the arms, of an `if` or a `pardo { }`, that have yet to go back in time

	active, from, to int64 // the latest steps, which the next may continue
}

// region is one that some processors have left.
type region struct {
	turn *turn
	left int64
}

// phase returns the time at which the last of n processors is done. Their parent waits until then.
func (r *replay) phase(sh shape, n, t int64) int64 {
	r.timeline.change(processors, t, -1)
	_, end := r.block(sh, n, t)
	r.flush()
	r.timeline.change(processors, end, 1)
	return end
}

func (r *replay) flush() {
	if r.to > r.from {
		r.timeline.change(processors, r.from, r.active)
		r.timeline.change(processors, r.to, -r.active)
	}
	r.from = r.to
}

// take returns how many of n processors a counter has counted.
func (r *replay) take(counter int, n int64) (count int64) {
	if r.tapes != nil {
		return r.tapes.those(n)
	}
	for _, record := range r.records[len(r.records)-r.cores:] {
		if record != 0 {
			at := r.memory.half(record + counter)
			count, *at = count+int64(*at), 0
		}
	}
	return count
}

func (r *replay) size(n int64) int64 {
	if r.tapes != nil {
		return int64(bits.OnesCount64(uint64(n)))
	}
	return n
}

// block returns how many processors reach the end of some statements, and when the last is done.
func (r *replay) block(sh shape, n, t int64) (remaining, end int64) {
	if r.blocks++; r.blocks%(1<<12) == 0 {
		if r.stopped = r.attempt.mustGiveUp(); r.pending == 0 {
			r.flush()
			r.timeline.settle(t)
		}
	}
	for _, turn := range sh {
		if n == 0 || r.stopped {
			return 0, t
		}
		if turn.steps > 0 {
			if active := r.size(n); active != r.active || t != r.to {
				r.flush()
				r.active, r.from = active, t
			}
			if turn.accounts != 0 {
				*r.timeline.active.entry(t - r.timeline.first) |= turn.accounts
			}
			t += turn.steps
			r.to = t
		}
		if turn.kind != code.Eval || turn.counter >= 0 {
			n, t = r.turn(turn, n, t)
		}
	}
	return n, t
}

func (r *replay) turn(turn *turn, n, t int64) (remaining, end int64) {
	count := n
	if turn.kind == code.Eval && r.tapes != nil {
		count = r.tapes.sum(n)
	} else if turn.counter >= 0 && turn.kind != code.Loop && turn.kind != code.Call {
		count = r.take(turn.counter, n)
	}
	switch turn.kind {
	case code.If:
		waits := arith.Truth(count != n && len(turn.inner[1]) > 0)
		r.pending += waits
		then, thenEnd := r.block(turn.inner[0], count, t)
		r.pending -= waits
		otherwise, elseEnd := r.block(turn.inner[1], n-count, t)
		return then + otherwise, max(thenEnd, elseEnd)
	case code.Region:
		depth := len(r.regions)
		r.regions = append(r.regions, region{turn: turn})
		n, t = r.block(turn.inner[0], n, t)
		n, r.regions = n+r.regions[depth].left, r.regions[:depth]
	case code.Arms:
		end, r.pending = t, r.pending+int64(len(turn.inner))
		for _, arm := range turn.inner {
			r.pending--
			_, armEnd := r.block(arm, n, t)
			end = max(end, armEnd)
		}
		return n, end
	case code.Call:
		for _, record := range r.records[len(r.records)-r.cores:] {
			if record != 0 {
				record = int(*r.memory.half(record + turn.counter))
			}
			r.records = append(r.records, record)
		}
		_, t = r.block(turn.callee.shape, n, t)
		r.records = r.records[:len(r.records)-r.cores]
	case code.Leave:
		for k := len(r.regions) - 1; turn.target != nil; k-- { // or else it is unfolded
			if r.regions[k].turn == turn.target {
				r.regions[k].left += count
				break
			}
		}
		return n - count, t
	case code.Loop:
		return r.loop(turn, n, t)
	case code.Fork:
		_, t = r.block(turn.inner[0], count, t)
	default:
		if turn.sign*count != 0 {
			r.timeline.change(cells, t, turn.sign*count)
		}
	}
	return n, t
}

func (r *replay) loop(turn *turn, n, t int64) (done, end int64) {
	outer := len(r.records) - r.cores
	r.records = append(r.records, r.records[outer:]...)
	for offset := 0; n != 0 && !r.stopped; offset += turn.bytes {
		for core, record := range r.records[outer:][:r.cores] {
			inner := &r.records[outer+r.cores+core]
			if *inner = 0; record != 0 && offset < int(*r.memory.half(record + turn.counter + 4)) {
				*inner = int(*r.memory.half(record + turn.counter)) + offset
			}
		}
		n, t = r.block(turn.inner[0], n, t)
		finished := r.take(0, n)
		n, done = n-finished, done+finished
	}
	r.records = r.records[:outer+r.cores]
	return done, t
}

package eval

import (
	"slices"

	"pram/machine/internal/arith"
	"pram/machine/internal/budget"
	"pram/machine/internal/code"
	"pram/machine/internal/column"
	"pram/machine/internal/frames"
	"pram/machine/internal/heap"
	"pram/machine/internal/judge"
)

// worker evaluates statements in columns, for one party at a time.
type worker struct {
	scene   *Scene
	host    Host // nil unless it works alone
	logging Logging
	scratch *budget.Scratch // for one party
	log     *budget.Scratch // for one roster
	records []judge.Record
	failure *Failure // the first in the text that this worker has met
	effort  int64

	party      *frames.Party
	page       *frames.Page
	lanes      column.Lanes // the party's, or fewer inside a conditional
	regs       []register   // by place in the frame
	view       int          // changes with lanes, so that no register is read in another's order
	views      int
	keptView   int // the view whose lanes are listed in the log
	runs       []heap.Run
	unfinished map[rowAndCell]*judge.Record
	guessing   int         // how many conditionals are trying both arms
	holds      column.Mask // for test, which would otherwise allocate it
}

// register is a temporary, or a stored register that has been read.
type register struct {
	vec  column.Vec
	view int
	runs []heap.Run // of an address
}

func (w *worker) begin() {
	w.log.Reset()
	w.records, w.failure, w.effort = w.records[:0], nil, 0
}

func (w *worker) evaluate(p *frames.Party) []judge.Record {
	logged := len(w.records)
	w.party, w.page, w.runs = p, p.Span.Page, w.runs[:0]
	if places := len(w.page.Body.Init); len(w.regs) < places {
		w.regs = make([]register, places)
	}
	w.narrow(p.Span.Lanes(w.scratch))
	if p.Passed = p.Span.N; p.Stmt.Tests {
		p.Onward = p.Span.Rows
	}
	w.run(p.Stmt.Ops)
	w.scratch.Reset()
	return w.records[logged:]
}

func (w *worker) narrow(l column.Lanes) {
	w.views++
	w.lanes, w.view = l, w.views
}

func (w *worker) reg(r code.Reg) *register { return &w.regs[w.page.Body.Regs[r].At] }

func (w *worker) get(r code.Reg) column.Vec {
	about := &w.page.Body.Regs[r]
	if about.Class == code.Constant {
		return column.Uniform(about.Word)
	}
	reg := &w.regs[about.At]
	if about.Class == code.Stored && reg.view != w.view {
		reg.vec, reg.view = w.page.Read(&w.lanes, r, w.scratch), w.view
	}
	return reg.vec
}

// set may keep a Vec that borrows something which the statement goes on to change. That is why
// package code copies the values of an assignment with several targets.
func (w *worker) set(r code.Reg, v column.Vec, defines bool) {
	about := &w.page.Body.Regs[r]
	if about.Class == code.Temporary {
		w.regs[about.At].vec = v
		return
	}
	w.page.Write(&w.lanes, r, v, defines && !w.page.Block.Packed(), w.scratch)
	w.regs[about.At].view = 0
}

// unchanging is get for a register whose words must outlast an assignment to it.
func (w *worker) unchanging(r code.Reg) column.Vec {
	v := w.get(r)
	if v.IsLine() || !w.page.Body.Regs[r].Mutable {
		return v
	}
	return column.Listed(append(w.newList()[:0], v.List()...))
}

func (w *worker) newList() []int64 { return w.scratch.Words.Take(w.lanes.N) }

func (w *worker) list(v column.Vec) []int64 { return v.Spelt(&w.lanes, w.scratch) }

// run carries out some operations for the present lanes, and reports whether all succeeded.
func (w *worker) run(ops []code.Op) bool {
	for k := range ops {
		op, ok := &ops[k], true
		switch op.Kind {
		case code.Pure:
			var result column.Vec
			if result, ok = w.compute(op); ok {
				w.set(op.Dst, result, op.Defines)
			}
		case code.Move:
			w.move(op)
		case code.When:
			if !w.when(op) {
				return false
			}
		case code.Unless:
			if !w.test(op, k+1 < len(ops)) {
				return true
			}
		case code.Locate:
			ok = w.locate(op)
		case code.Fetch:
			w.fetch(op)
		case code.Store:
			w.store(op)
		case code.Clock, code.Draws, code.NodeID:
			w.set(op.Dst, column.Uniform(w.scene.answer(op.Kind)), false)
		case code.Home, code.Tile:
			w.stand(op)
		default:
			if !w.effect(op) {
				return false
			}
		}
		if !ok {
			w.diagnose(op)
			return false
		}
	}
	return true
}

func (s *Scene) answer(question code.OpKind) int64 {
	switch question {
	case code.Clock:
		return s.Clock
	case code.Draws:
		return s.Draws
	}
	return int64(s.Node)
}

func (w *worker) move(op *code.Op) {
	if w.page.Body.Regs[op.Dst].Class == code.Temporary {
		w.set(op.Dst, w.unchanging(op.In[0]), false)
	} else {
		w.set(op.Dst, w.get(op.In[0]), op.Defines)
	}
}

func (w *worker) effect(op *code.Op) bool {
	result, err := w.host.Effect(op, w.page, w.party.Stmt, &w.lanes, w.get)
	if err != nil {
		w.failure = first(w.failure, &Failure{Who: w.party.Processor(w.lanes.First), op: op, err: err})
	} else if op.Dst != code.None {
		w.set(op.Dst, result, op.Defines)
	}
	return err == nil
}

func (w *worker) stand(op *code.Op) {
	places := w.newList()[:0]
	for k := 0; k < w.lanes.N && op.Kind == code.Tile; k++ {
		in := w.operands(op, k)
		places = append(places, int64(w.scene.Layout.Tile(heap.Place(in[4]), in[0], in[1], in[2], in[3])))
	}
	for i := 0; op.Kind == code.Home && len(places) < w.lanes.N; i++ {
		for run, k := &w.reg(op.In[0]).runs[i], 0; k < run.N; k++ {
			places = append(places, int64(w.scene.Layout.Home(run.Array, run.Offset(k))))
		}
	}
	w.set(op.Dst, column.Listed(places), false)
}

func (w *worker) operands(op *code.Op, lane int) (in arith.Operands) {
	for i, r := range op.Operands() {
		in[i] = w.get(r).At(&w.lanes, lane)
	}
	return in
}

// diagnose finds the first processor for which an operation failed.
func (w *worker) diagnose(op *code.Op) {
	for k := 0; k < w.lanes.N && w.guessing == 0; k++ {
		if in := w.operands(op, k); w.scene.fails(op, in) {
			w.failure = first(w.failure, &Failure{Who: w.party.Processor(w.lanes.Row(k)), op: op, operands: in})
			if !w.page.Block.Packed() && op.Rule == code.AnyCell { // or else a later lane may come first
				return
			}
		}
	}
}

// test notes in the party which lanes pass, and reports whether any do. If more operations follow,
// only those lanes go on.
func (w *worker) test(op *code.Op, more bool) bool {
	p, fn, a, b := w.party, op.Fn, w.get(op.In[0]), w.get(op.In[1])
	if fn.Holds == nil {
		a, _ = w.binary(fn, a, b)
		fn, b = arith.Ne, column.Uniform(0)
	}
	if holds, _, ok := w.onLines(fn, a, b); ok {
		p.Passed *= int(holds.Word())
		return p.Passed > 0
	}
	holds := &w.holds
	*holds = column.Mask{}
	fn.Holds(holds[:], w.list(a), w.list(b))
	if p.Passed = holds.Count(); p.Passed > 0 && p.Passed < w.lanes.N {
		if p.Onward = p.Onward.Pick(holds); more {
			w.narrow(w.page.Lanes(&p.Onward, p.Passed, w.scratch))
		}
	}
	return p.Passed > 0
}

// when evaluates a conditional expression.
func (w *worker) when(op *code.Op) bool {
	test, arms := w.get(op.In[0]), [2][]code.Op{op.Choice.Else, op.Choice.Then}
	if test.IsUniform() {
		return w.run(arms[test.Word()])
	}
	tests := w.list(test)
	if op.Choice.Harmless && w.guess(op.Choice, tests) {
		return true
	}
	return w.guessing == 0 && w.split(op.Choice.Results, tests, arms)
}

// results is room for those of a conditional: the fields of a tuple, or the words of a view.
type results [16]column.Vec

// guess evaluates both arms in all lanes, which is faster than parting the lanes, unless an arm
// fails in a lane that did not need it.
func (w *worker) guess(choice *code.Choice, tests []int64) bool {
	w.guessing++
	defer func() { w.guessing-- }()
	if !w.run(choice.Else) {
		return false
	}
	var otherwise results
	for i, r := range choice.Results {
		otherwise[i] = w.get(r)
	}
	if !w.run(choice.Then) {
		return false
	}
	for i, r := range choice.Results {
		w.set(r, w.blend(tests, w.get(r), otherwise[i]), false)
	}
	return true
}

func (w *worker) blend(tests []int64, then, otherwise column.Vec) column.Vec {
	list := w.newList()
	arith.Blend(list, tests, w.list(then), w.list(otherwise))
	return column.Listed(list)
}

// split evaluates each arm in its own lanes.
func (w *worker) split(regs []code.Reg, tests []int64, arms [2][]code.Op) bool {
	if !slices.Contains(tests, 1-tests[0]) {
		return w.run(arms[tests[0]])
	}
	all, view := w.lanes, w.view
	var merged results
	for i := range regs {
		merged[i] = column.Listed(w.newList())
	}
	for _, side := range [...]int64{1, 0} {
		positions := column.Positions(tests, side, w.scratch)
		w.narrow(all.Subset(positions, w.scratch))
		if !w.run(arms[side]) {
			return false
		}
		for i, r := range regs {
			column.Scatter(merged[i].List(), w.list(w.get(r)), positions)
		}
	}
	w.lanes, w.view = all, view
	for i, r := range regs {
		w.set(r, merged[i], false)
	}
	return true
}

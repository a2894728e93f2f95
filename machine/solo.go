package machine

import (
	"pram/lang/diag"
	"pram/machine/internal/arith"
	"pram/machine/internal/code"
)

// When one processor is awake there is nobody to conflict with or to wait for. It then runs solo:
// word by word, storing directly, and keeping its calls on a plain stack.

// frame is a frame of the processor that runs solo.
type frame struct {
	body *code.Body
	ops  []code.Op // in the first frame, only those before the point where others wait
	regs []int64
	pc   int
}

// soloist is the state of one solo.
type soloist struct {
	*Machine
	*frame       // the innermost
	row    lanes // of the first frame
	depth  int   // how many callers there are
	fuel   int64 // steps that may still be taken
	budget int64 // effort that may be spent before the next look at the limits
	spent  int64 // what fuel was when steps were last charged
}

// loner returns the index of the block's only group that does not wait, if that is a single row, or -1.
func (b *block) loner() int {
	found := -1
	for i, g := range b.groups {
		if op := b.body.Ops[g.pc].Code; op != code.Join && op != code.Wait {
			if found >= 0 || len(g.spans) > 1 || g.spans[0].n > 1 {
				return -1
			}
			found = i
		}
	}
	return found
}

// fuel is how many steps a solo may take. A listener must hear each, and a limit is met on the main path.
func (m *Machine) fuel(until int64) int64 {
	if m.Listener != nil {
		return 0
	}
	return min(min(until, m.Limits.Steps)-m.steps, m.Limits.Work-m.work)
}

// solo runs a block's lone processor until it needs the scheduler. The block must be in the queue.
func (m *Machine) solo(b *block, until int64) error {
	i := b.loner()
	if i < 0 || m.tuning.plain {
		return nil
	}
	g := &b.groups[i]
	m.stack[0] = frame{b.body, b.body.Ops, g.spans[0].page.regs, g.pc}
	s := soloist{Machine: m, frame: &m.stack[0], fuel: m.fuel(until)}
	s.row, s.spent = g.spans[0].lanes(nil), s.fuel
	for _, other := range b.groups[i+1:] {
		if s.body.Ops[other.pc].Code == code.Join {
			s.ops = s.ops[:other.pc]
			break
		}
	}
	if s.regs == nil {
		m.gathered = append(m.gathered[:0], s.body.Init...)
		s.regs = m.gathered
		for _, r := range s.body.Stored {
			s.regs[r] = s.row.page.word(r, s.row.first)
		}
	}
	fault := s.run()
	s.account()
	who, err := s.handBack(i)
	if fault == nil {
		return m.blame(err, who)
	}
	fault.who, fault.pc = who, s.pc
	return m.explain(fault)
}

// account charges the steps taken so far.
func (s *soloist) account() {
	s.charge(s.spent-s.fuel, 1)
	s.spent = s.fuel
}

func (s *soloist) run() *failure {
	s.budget = sprintEffort
	defer func() { s.effort += sprintEffort - s.budget }()
	for {
		stuck, exhausted := s.sprint(), false
		const slowOp = 10
		if s.budget -= slowOp; s.budget < 0 {
			s.account()
			spent := sprintEffort - s.budget
			s.budget, exhausted = sprintEffort, true
			if err := s.spend(spent); err != nil {
				return &failure{err: err}
			}
		}
		if !stuck {
			if !exhausted {
				return nil
			}
			continue
		}
		switch op := &s.ops[s.pc]; {
		case op.Code == code.Call:
			if err := s.call(op.Arg.(*code.Spawn)); err != nil {
				return &failure{err: err}
			}
		case op.Code == code.Exit && s.depth > 0:
			s.leave()
		case op.Code == code.Pause && !op.Arg.(bool) && !s.code.Watchful:
			s.pc++
		case op.Code.IsControl():
			return nil
		default:
			if fault := s.perform(op); fault != nil {
				return fault
			}
			s.pc++
		}
	}
}

// perform carries out an operation that sprint leaves alone.
func (s *soloist) perform(op *code.Op) *failure {
	regs := s.regs
	in := [5]int64{regs[op.A], regs[op.B], regs[op.C], regs[op.D], regs[op.E]}
	var err *diag.Error
	switch op.Code {
	case code.Compute:
		s.node.request.Compute += arith.Float(in[0])
	case code.Fetch:
		s.fetchWords(op, in[0])
	case code.Store:
		err = s.storeWords(op.Arg.(*code.Access), in[0])
	case code.Declare, code.Free, code.Shuffle, code.Entropy, code.Print, code.Tally:
		if err = s.soloEffect(op); err == nil {
			err = s.spend(0)
		}
	default:
		result, fault := s.apply(op, in[0], in[1], in[2], in[3], in[4])
		switch {
		case fault < 0:
			return &failure{operands: in}
		case op.Code == code.Load:
			s.fetchWords(op, result)
		default:
			regs[op.Dst] = result
		}
	}
	if err != nil {
		return &failure{err: err}
	}
	return nil
}

func (s *soloist) fetchWords(op *code.Op, address int64) {
	array, offset := s.cell(address)
	for field, r := range op.Arg.(*code.Access).Fields {
		if r != code.None {
			s.regs[r] = array.field(field)[offset]
		}
	}
}

func (s *soloist) storeWords(access *code.Access, address int64) *diag.Error {
	array, offset := s.cell(address)
	s.journal(array, offset, 1)
	for field, r := range access.Fields {
		cell, word := &array.field(field)[offset], s.regs[r]
		if access.Fold != 0 {
			op := code.OpcodeFor(access.Fold, access.Type.Kind(field))
			sum, fault := arith.Lookup(op).Words(*cell, word)
			if fault < 0 {
				return arith.Overflow(op, access.Operation, *cell, word)
			}
			word = sum
		}
		*cell = word
	}
	return nil
}

// self is the processor. Its calls change neither its name nor its place.
func (s *soloist) self() processor {
	first := &s.stack[0]
	return processor{s.row.page, s.row.first, first.body.Stmts[first.pc]}
}

func (s *soloist) soloEffect(op *code.Op) *diag.Error {
	s.account()
	regs := s.regs
	switch op.Code {
	case code.Declare:
		address, err := s.workers[0].declare(op.Arg.(*code.Declaration), &s.row, s.self().stmt, func(r code.Reg) vec { return uniform(regs[r]) })
		regs[op.Dst] = address.at(&s.row, 0)
		s.workers[0].scratch.reset()
		return err
	case code.Free:
		s.free(regs[op.A], regs[op.B])
	case code.Shuffle:
		s.draws++
	case code.Entropy:
		regs[op.Dst] = arith.Hash(s.salt(op.Arg.(bool)), s.key(s.self()))
	case code.Print:
		if err := s.printLine(op.Arg.([]code.Item), s.self(), func(r code.Reg) int64 { return regs[r] }); err != nil {
			return err
		}
		return s.flushLines()
	case code.Tally:
		if s.counters[op.To]++; op.Arg.(bool) {
			s.counters[int(op.To)+code.CountWork]++
		}
	}
	return nil
}

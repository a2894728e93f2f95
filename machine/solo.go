package machine

import (
	"slices"

	"pram/lang/diag"
	"pram/machine/internal/arith"
	"pram/machine/internal/code"
)

// When one processor is awake there is nobody to conflict with or to wait for. It then runs solo:
// word by word, storing directly, and keeping its calls on a plain stack.

// caller is a frame of the processor that runs solo.
type caller struct {
	body *code.Body
	ops  []code.Op // in the first frame, only those before the point where others wait
	regs []int64
	pc   int
}

// soloist is the state of one solo.
type soloist struct {
	*Machine
	caller
	row   lanes // of the first frame
	depth int   // how many callers there are
	stack int64 // bytes
	fuel  int64 // steps that may still be taken
	spent int64 // what fuel was when steps were last charged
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
	s := soloist{Machine: m, caller: caller{b.body, b.body.Ops, g.spans[0].page.base, g.pc}, fuel: m.fuel(until)}
	s.row, s.spent = g.spans[0].lanes(nil), s.fuel
	for _, other := range b.groups[i+1:] {
		if s.body.Ops[other.pc].Code == code.Join {
			s.ops = s.ops[:other.pc]
			break
		}
	}
	if s.row.page.slots != nil {
		m.gathered = slices.Grow(m.gathered[:0], len(s.regs))
		s.regs = m.gathered[:len(s.regs)]
		for r := range s.regs {
			s.regs[r] = s.row.page.word(code.Reg(r), s.row.first)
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

// sprintEffort is how long sprint may loop before limits and interruptions are looked at.
const sprintEffort = 1 << 20

func (s *soloist) run() *failure {
	for {
		var budget int64
		var stuck bool
		s.pc, s.fuel, budget, stuck = sprint(s.ops, s.regs, s.arrays, s.pc, s.fuel)
		const slowOp = 8
		if s.effort += sprintEffort - budget + slowOp; s.effort >= s.nextCheck {
			s.account()
			if err := s.spend(0); err != nil {
				return &failure{err: err}
			}
		}
		if !stuck {
			if budget >= 0 {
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
		case op.Code == code.Exchange && s.node.computes(op, s.regs):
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

// sprint runs the commonest operations. It is stuck at any other, and at one that fails; it has
// then taken the operation's step. It also stops when it is out of fuel, budget or operations.
//
//nolint:gocyclo,cyclop,funlen,gocognit // one flat switch without calls keeps the state in registers
func sprint(ops []code.Op, regs []int64, arrays []*Array, pc int, fuel int64) (_ int, _, budget int64, stuck bool) {
	budget = sprintEffort
	for uint(pc) < uint(len(ops)) {
		op := &ops[pc]
		if fuel -= int64(op.Steps); fuel < 0 {
			return pc, 0, budget, false
		}
		a, b := regs[op.A], regs[op.B]
		var result, fault int64
		switch op.Code {
		case code.Add:
			result, fault = arith.Add(a, b)
		case code.Sub:
			result, fault = arith.Sub(a, b)
		case code.Mul:
			result, fault = arith.Mul(a, b)
		case code.Div:
			result, fault = arith.Div(a, b)
		case code.Mod:
			result, fault = arith.Mod(a, b)
		case code.Shl:
			result, fault = arith.Shl(a, b)
		case code.Shr:
			result, fault = arith.Shr(a, b)
		case code.FAdd:
			result, fault = arith.FAdd(a, b)
		case code.FSub:
			result, fault = arith.FSub(a, b)
		case code.FMul:
			result, fault = arith.FMul(a, b)
		case code.FDiv:
			result, fault = arith.FDiv(a, b)
		case code.Min:
			result = min(a, b)
		case code.Max:
			result = max(a, b)
		case code.And:
			result = a & b
		case code.Or:
			result = a | b
		case code.Xor:
			result = a ^ b
		case code.Eq:
			result = arith.Truth(a == b)
		case code.Ne:
			result = arith.Truth(a != b)
		case code.Lt:
			result = arith.Truth(a < b)
		case code.Le:
			result = arith.Truth(a <= b)
		case code.WrapAdd:
			result = a + b
		case code.WrapMul:
			result = a * b
		case code.Move, code.Copy:
			result = a
		case code.Row:
			result, fault = arith.Row(a, b, regs[op.C], regs[op.D], regs[op.E])
		case code.Locate:
			result, fault = arith.Row(a, b, regs[op.C], regs[op.D], 1)
		case code.Load:
			if a, fault = arith.Row(a, b, regs[op.C], regs[op.D], 1); fault < 0 {
				break
			}
			fallthrough
		case code.Fetch:
			if !op.Simple {
				return pc, fuel, budget, true
			}
			result = arrays[a>>offsetBits].words[uint32(a)]
		case code.Store:
			array := arrays[a>>offsetBits]
			if !op.Simple || array.saved != nil && !array.saved[uint32(a)>>pieceBits] {
				return pc, fuel, budget, true
			}
			array.words[uint32(a)] = b
			pc++
			continue
		case code.Nop, code.Join:
			pc++
			continue
		case code.When:
			pc = onward(a != 0, pc, op)
			continue
		case code.IfEq:
			pc = onward(a == b, pc, op)
			continue
		case code.IfNe:
			pc = onward(a != b, pc, op)
			continue
		case code.IfLt:
			pc = onward(a < b, pc, op)
			continue
		case code.IfLe:
			pc = onward(a <= b, pc, op)
			continue
		case code.Next:
			if a == b {
				pc++
				continue
			}
			regs[op.Dst] = a + regs[op.C]
			fallthrough
		case code.Jump, code.Else:
			budget -= int64(max(pc-int(op.To), 0) + 1)
			if pc = int(op.To); budget < 0 {
				return pc, fuel, budget, false
			}
			continue
		default:
			fault = -1
		}
		if fault < 0 {
			return pc, fuel, budget, true
		}
		regs[op.Dst] = result
		pc++
	}
	return pc, fuel, budget, false
}

func onward(holds bool, pc int, op *code.Op) int {
	if holds {
		return pc + 1
	}
	return int(op.To)
}

// perform carries out an operation that sprint leaves alone.
func (s *soloist) perform(op *code.Op) *failure {
	regs := s.regs
	in := [5]int64{regs[op.A], regs[op.B], regs[op.C], regs[op.D], regs[op.E]}
	var err *diag.Error
	switch op.Code {
	case code.Fetch:
		s.fetchWords(op, in[0])
	case code.Store:
		err = s.storeWords(op.Arg.(*code.Access), in[0])
	case code.Declare, code.Free, code.Shuffle, code.Entropy, code.Print, code.Tally:
		err = s.soloEffect(op)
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
	first := &s.caller
	if s.depth > 0 {
		first = &s.callers[0]
	}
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

func (s *soloist) call(spawn *code.Spawn) *diag.Error {
	depth, size := s.regs[code.Depth]+spawn.Depth, len(spawn.Body.Init)
	if depth > s.Limits.Depth {
		return overLimit("depth", s.Limits.Depth)
	}
	if s.stack += 8 * int64(size); s.stack > (s.memory.limit-s.memory.used.Load())/2 {
		return s.memory.exceeded()
	}
	if s.depth == len(s.callers) {
		s.callers, s.windows = append(s.callers, caller{}), append(s.windows, nil)
	}
	if cap(s.windows[s.depth]) < size {
		s.windows[s.depth] = make([]int64, size)
	}
	regs := s.windows[s.depth][:size]
	s.initFrame(spawn.Body, regs)
	for _, arg := range spawn.Args {
		regs[arg.To] = s.regs[arg.From]
	}
	regs[code.Depth] = depth
	s.callers[s.depth], s.caller = s.caller, caller{spawn.Body, spawn.Body.Ops, regs, 0}
	s.depth++
	s.effort += int64(len(s.ops))/4 + 10
	return nil
}

func (s *soloist) leave() {
	s.depth--
	back := &s.callers[s.depth]
	for i, r := range back.ops[back.pc].Arg.(*code.Spawn).Results {
		back.regs[r] = s.regs[s.body.Results[i]]
	}
	s.stack -= 8 * int64(len(s.regs))
	s.caller = *back
	s.pc += 2 // past the Wait
}

// handBack moves the frames into pages, and returns the innermost. The first is in group i.
func (s *soloist) handBack(i int) (processor, *diag.Error) {
	row := s.row
	spans := row.page.block.take(i)
	for depth := 0; ; depth++ {
		frame, b := &s.caller, row.page.block
		if depth < s.depth {
			frame = &s.callers[depth]
		}
		if row.page.slots != nil || depth > 0 {
			for _, r := range frame.body.Slots {
				s.workers[0].write(&row, r, uniform(frame.regs[r]), false)
			}
		}
		s.put(b, frame.pc, spans)
		who := processor{row.page, row.first, b.body.Stmts[frame.pc]}
		if depth == s.depth {
			return who, nil
		}
		i, _ = b.find(frame.pc)
		callee, err := s.spawn(b, i)
		if err != nil {
			s.pc = frame.pc
			return who, err
		}
		row, spans = lanes{page: callee, first: callee.rows - 1, n: 1}, callee.block.take(0)
	}
}

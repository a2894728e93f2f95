package eval

import (
	"unsafe"

	"pram/lang/diag"
	"pram/machine/internal/arith"
	"pram/machine/internal/budget"
	"pram/machine/internal/code"
	"pram/machine/internal/column"
	"pram/machine/internal/frames"
	"pram/machine/internal/heap"
	"pram/machine/internal/judge"
)

// Scalar runs a lone processor.
type Scalar struct {
	// Steps is how many more it may take, and Effort how much more it may spend. Run counts both down.
	Steps, Effort int64
	// Spent is the run's effort when Effort is used up.
	Spent int64
	// Free counts the passes of loops, and the steps outside the model.
	Free int64

	scene    *Scene
	host     Host
	globals  *frames.Page
	maxDepth int64
	flats    []*flat // by body
	watchful bool
	stack    []Frame
	depth    int
	self     frames.Processor
	barrier  int32 // the first instruction of the outermost frame that it must not reach
	clock    int64 // the scene's, plus Steps
	own      []int64
	lane     column.Lanes // for the host
}

// Frame is one of the processor's frames.
type Frame struct {
	Regs []int64 // by place

	flat *flat
	pc   int32
}

// Body is the frame's code.
func (f *Frame) Body() *code.Body { return f.flat.body }

// Stmt is the statement that the frame is at.
func (f *Frame) Stmt() *code.Stmt { return f.flat.code[f.pc].stmt }

// Goto puts the frame at the start of a statement.
func (f *Frame) Goto(stmt int) { f.pc = f.flat.starts[stmt] }

// Decline goes on with the statement that was offered, and holds back further offers of it until
// the run has spent some effort.
func (f *Frame) Decline(until int64) {
	f.flat.offers[f.Stmt().Index] = until
	f.pc++
}

// Halt says why Run has returned.
type Halt uint8

// The halts.
const (
	Blocked Halt = iota // the next statement needs the scheduler, or more steps
	Tired               // its effort is used up; it is at the start of a statement
	Offered             // the next statement is a loop, a call or a pardo
	Failed
)

// NewScalar prepares for a program whose top-level variables are in a page.
func NewScalar(program *code.Program, scene *Scene, host Host, globals *frames.Page, maxDepth int64) *Scalar {
	return &Scalar{watchful: program.Watchful, scene: scene, host: host, globals: globals, maxDepth: maxDepth, flats: make([]*flat, len(program.Bodies)), stack: make([]Frame, 1)}
}

func (s *Scalar) flat(body *code.Body) *flat {
	if s.flats[body.ID] == nil {
		s.flats[body.ID] = flatten(body, s.scene.Counts != nil, s.watchful)
	}
	return s.flats[body.ID]
}

// Start takes a processor, which must stop before any statement from the barrier on.
func (s *Scalar) Start(p frames.Processor, barrier int) {
	f := Frame{Regs: p.Page.Frame, flat: s.flat(p.Page.Body)}
	if f.Goto(p.Stmt.Index); f.Regs == nil {
		s.own = p.Page.Unload(p.Row, s.own)
		f.Regs = s.own
	}
	s.self, s.stack[0], s.depth, s.barrier = p, f, 0, int32(len(f.flat.code))
	if barrier < len(f.flat.starts) {
		s.barrier = f.flat.starts[barrier]
	}
}

// Offers reports whether a statement would be offered, once the run has spent some effort.
func (s *Scalar) Offers(body *code.Body, stmt *code.Stmt, spent int64) bool {
	return stmt.Offers() && (s.flats[body.ID] == nil || spent >= s.flats[body.ID].offers[stmt.Index])
}

// OfferAgain forgets what has been declined.
func (s *Scalar) OfferAgain() {
	for _, f := range s.flats {
		if f != nil {
			clear(f.offers)
		}
	}
}

// Frames are the processor's, outermost first.
func (s *Scalar) Frames() []Frame { return s.stack[:s.depth+1] }

// Run goes on until it halts.
func (s *Scalar) Run() (Halt, *Failure) {
	s.clock = s.scene.Clock + s.Steps
	for {
		f := &s.stack[s.depth]
		in := s.sprint(f)
		var err *diag.Error
		switch {
		case in == nil && s.Effort < 0:
			return Tired, nil
		case in == nil, in.action == stop, in.action == exit && s.depth == 0:
			return Blocked, nil
		case in.action == offer:
			return Offered, nil
		case in.action == exit:
			s.leave()
		case in.action == call:
			if err = s.call(in.stmt.Spawn); err == nil && s.Effort < 0 {
				return Tired, nil
			}
		case in.op != nil && in.op.Fn != nil:
			regs := f.Regs
			return Failed, &Failure{op: in.op, operands: arith.Operands{regs[in.a], regs[in.b], regs[in.c], regs[in.d], regs[in.e]}}
		default:
			if err = s.perform(f, in); err == nil {
				f.pc++
			}
		}
		if err != nil {
			return Failed, &Failure{err: err}
		}
	}
}

// sprint runs the commonest instructions. It returns any other, or one that fails, having taken its
// step. It returns nil when it is out of steps, effort or instructions.
//
//nolint:gocognit // one flat switch keeps the state in registers
func (s *Scalar) sprint(f *Frame) *instruction {
	program, pc, frame, cells := f.flat.code, f.pc, unsafe.Pointer(&f.Regs[0]), s.scene.Heap
	if s.depth == 0 {
		program = program[:s.barrier]
	}
	// The compiler names only places of the frame, so no bounds are checked.
	reg := func(at int32) *int64 { return (*int64)(unsafe.Add(frame, 8*int(at))) }
	for uint(pc) < uint(len(program)) {
		in := &program[pc]
		if s.Steps < int64(in.steps) {
			break
		}
		s.Steps, s.Effort, s.Free = s.Steps-int64(in.steps), s.Effort-int64(in.effort), s.Free+int64(in.free)
		pc++
		switch a, b := *reg(in.a), *reg(in.b); in.action {
		case nothing:
			continue
		case apply:
			if result, fault := in.word(a, b); fault >= 0 {
				*reg(in.dst) = result
				continue
			}
		case applyMany:
			if result, fault := in.op.Fn.Words(a, b, *reg(in.c), *reg(in.d), *reg(in.e)); fault >= 0 {
				*reg(in.dst) = result
				continue
			}
		case unless:
			if holds, _ := in.word(a, b); holds == 0 {
				pc = in.to
			}
			continue
		case move:
			*reg(in.dst) = a
			continue
		case jump:
			back := in.to < pc
			if pc = in.to; s.Effort >= 0 || !back {
				continue
			}
			f.pc = pc
			return nil
		case locate:
			address, fault := arith.Address(a, b, *reg(in.c), *reg(in.d), *reg(in.e))
			if fault >= 0 && (in.op.Rule == code.AnyCell || s.scene.allows(in.op.Rule, cells.ArrayAt(address), int32(address))) {
				*reg(in.dst) = address
				continue
			}
		case fetch:
			words := cells.ArrayAt(a).Field(int(in.to))
			if *reg(in.dst) = words[uint32(a)]; len(words) >= FarCells {
				s.reach(in, int32(a))
			}
			continue
		case store:
			if array := cells.ArrayAt(a); array.Saved(int32(a)) {
				array.Field(int(in.to))[uint32(a)] = b
				continue
			}
		case offer:
			if s.Spent-s.Effort < f.flat.offers[in.stmt.Index] {
				continue
			}
		}
		f.pc = pc - 1
		return in
	}
	f.pc = pc
	return nil
}

// reach charges for a cell that is unlikely to be in a cache.
func (s *Scalar) reach(in *instruction, offset int32) {
	if uint32(offset-in.last+NearCells) > 2*NearCells {
		s.Effort -= FarEffort
	}
	in.last = offset
}

// perform carries out an instruction that sprint leaves alone.
func (s *Scalar) perform(f *Frame, in *instruction) *diag.Error {
	const slowness = 10
	s.Effort -= slowness
	switch op, body := in.op, f.flat.body; {
	case in.action == tally && in.stmt.Timing == code.Outside:
		s.scene.Draws++
	case in.action == tally:
		s.scene.Counts[in.stmt.Line].Steps++
		s.scene.Counts[in.stmt.Line].Work++
	case in.action == store:
		array, offset := s.scene.Heap.Find(f.Regs[in.a])
		f.pc-- // it runs again
		return s.scene.Heap.Save(&heap.Run{Array: array, N: 1, First: offset})
	case op.Access != nil:
		return s.access(f, in)
	case op.Kind == code.Clock || op.Kind == code.Draws || op.Kind == code.NodeID:
		s.scene.Clock = s.clock - s.Steps
		f.Regs[in.dst] = s.scene.answer(op.Kind)
	default:
		s.scene.Clock = s.clock - s.Steps
		s.lane = column.One(s.self.Row)
		get := func(r code.Reg) column.Vec { return column.Uniform(f.Regs[body.Regs[r].At]) }
		result, err := s.host.Effect(op, s.self.Page, s.self.Stmt, &s.lane, get)
		if op.Dst != code.None {
			f.Regs[in.dst] = result.At(&s.lane, 0)
		}
		return err
	}
	return nil
}

// access is the general way to read or write a cell, for the profile and for `+=` under sum.
func (s *Scalar) access(f *Frame, in *instruction) *diag.Error {
	access := in.op.Access
	array, offset := s.scene.Heap.Find(f.Regs[in.a])
	if s.scene.Counts != nil && in.stmt.Timing == code.Timed && access.Privacy != code.Silent {
		*s.scene.Counts[in.stmt.Line].of(access)++
	}
	if access.Write {
		if err := s.scene.Heap.Save(&heap.Run{Array: array, N: 1, First: offset}); err != nil {
			return err
		}
	}
	for field, r := range access.Fields {
		switch cell, reg := &array.Field(field)[offset], &f.Regs[f.flat.at(r)]; {
		case r == code.None:
		case !access.Write:
			*reg = *cell
		case access.Fold == 0:
			*cell = *reg
		default:
			merge := judge.Merge(judge.Sum, access, access.Type.Kind(field))
			sum, fault := merge.Word(*cell, *reg)
			if fault < 0 {
				return merge.Explain(access.Operation, arith.Operands{*cell, *reg})
			}
			*cell = sum
		}
	}
	return nil
}

func (s *Scalar) call(spawn *code.Spawn) *diag.Error {
	depth := s.stack[s.depth].Regs[code.Depth] + spawn.Depth
	if depth > s.maxDepth {
		return budget.Exceeded("depth", s.maxDepth)
	}
	if s.depth+1 == len(s.stack) || s.stack[s.depth+1].flat.body != spawn.Body {
		if err := s.prepareFrame(spawn.Body); err != nil {
			return err
		}
	}
	caller, callee := &s.stack[s.depth], &s.stack[s.depth+1]
	for _, arg := range spawn.Args {
		callee.Regs[callee.flat.at(arg.To)] = caller.Regs[caller.flat.at(arg.From)]
	}
	for _, global := range spawn.Body.Globals {
		callee.Regs[callee.flat.at(global.To)] = s.globals.Word(global.From, 0)
	}
	callee.Regs[code.Depth], callee.pc = depth, 0
	s.depth++
	s.Effort -= int64(8 + len(spawn.Args) + len(spawn.Body.Globals))
	return nil
}

// prepareFrame makes the next frame of the stack one of a body. It stays so for later calls.
func (s *Scalar) prepareFrame(body *code.Body) *diag.Error {
	if s.depth+1 == len(s.stack) {
		s.stack = append(s.stack, Frame{})
	}
	next, memory := &s.stack[s.depth+1], s.scene.Heap.Memory
	had := cap(next.Regs)
	next.flat, next.Regs = s.flat(body), append(next.Regs[:0], body.Init...)
	if grown := cap(next.Regs) - had; grown > 0 {
		memory.Add(8*int64(grown) + int64(unsafe.Sizeof(*next)))
	}
	s.Effort -= int64(len(body.Init)) / 8
	return memory.Check()
}

func (s *Scalar) leave() {
	callee, caller := &s.stack[s.depth], &s.stack[s.depth-1]
	for i, r := range caller.Stmt().Spawn.Results {
		caller.Regs[caller.flat.at(r)] = callee.Regs[callee.flat.at(callee.flat.body.Results[i])]
	}
	caller.pc++
	s.depth--
}

package machine

import (
	"unsafe"

	"pram/lang/diag"
	"pram/machine/internal/code"
)

func (s *soloist) call(spawn *code.Spawn) *diag.Error {
	depth := s.regs[code.Depth] + spawn.Depth
	if depth > s.Limits.Depth {
		return overLimit("depth", s.Limits.Depth)
	}
	if s.depth+1 == len(s.stack) || s.stack[s.depth+1].body != spawn.Body {
		if err := s.prepareFrame(spawn.Body); err != nil {
			return err
		}
	}
	callee := &s.stack[s.depth+1]
	regs, from := callee.regs, s.regs
	for _, arg := range spawn.Args {
		regs[arg.To] = from[arg.From]
	}
	for _, global := range spawn.Body.Globals {
		regs[global.To] = s.main.root.regs[global.From]
	}
	regs[code.Depth], callee.pc = depth, 0
	s.depth++
	s.frame = callee
	s.budget -= int64(len(callee.ops)) / 4
	return nil
}

// prepareFrame makes the next frame of the stack one of a body. It stays so for later calls.
func (s *soloist) prepareFrame(body *code.Body) *diag.Error {
	if s.depth+1 == len(s.stack) {
		s.stack = append(s.stack, frame{})
		s.frame = &s.stack[s.depth]
	}
	next := &s.stack[s.depth+1]
	had := cap(next.regs)
	next.body, next.ops, next.regs = body, body.Ops, append(next.regs[:0], body.Init...)
	if grown := cap(next.regs) - had; grown > 0 {
		s.memory.used.Add(8*int64(grown) + int64(unsafe.Sizeof(*next)))
	}
	return s.memory.check()
}

func (s *soloist) leave() {
	callee := s.frame
	s.depth--
	caller := &s.stack[s.depth]
	for i, r := range caller.ops[caller.pc].Arg.(*code.Spawn).Results {
		caller.regs[r] = callee.regs[callee.body.Results[i]]
	}
	caller.pc += 2 // past the Wait
	s.frame = caller
}

// handBack moves the frames into pages, and returns the innermost. The first is in group i.
func (s *soloist) handBack(i int) (processor, *diag.Error) {
	row := s.row
	spans := row.page.block.take(i)
	for depth := 0; ; depth++ {
		frame, b := &s.stack[depth], row.page.block
		if row.page.regs == nil || depth > 0 {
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

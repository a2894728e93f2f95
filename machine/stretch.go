package machine

import (
	"slices"

	"pram/machine/internal/code"
)

// stretch is some statements that follow one another, of which only the last may write a shared
// cell. If one team is all that runs, its pages cannot affect each other within a stretch, so each
// can go all the way while it is in the cache, even round and round a loop. The steps are counted
// afterwards, from how many lanes ran at each beat. A beat at which none ran is no step.
type stretch struct {
	parts  []part
	exits  []int // the operations outside it that it leads to; they are numbered after the parts
	beats  int   // of one round
	loops  bool
	reads  int  // shared references
	ends   bool // all exits lead to the end of the frame
	effort int64
}

// part is one statement of a stretch.
type part struct {
	pc, beat     int
	onward, away int // the part or exit for those who pass its test, if it has one, and for the rest
}

// maxStretch bounds the statements of a stretch.
const maxStretch = 256

// stretchAt returns the longest stretch that starts at a statement, or nil if it is not worth it.
func (m *Machine) stretchAt(body *code.Body, start int) *stretch {
	s, known := m.stretches[body.Stmts[start]]
	if !known {
		s = newStretch(body, start, stretchEnd(body, start))
		m.stretches[body.Stmts[start]] = s
	}
	return s
}

// survey works out when each statement runs, if every `if` takes its longer arm.
type survey struct {
	body    *code.Body
	start   int
	arrival map[int]int // for each operation ahead that something leads to, the latest beat
	beats   map[int]int // of the statements so far
}

func newSurvey(body *code.Body, start int) *survey {
	return &survey{body, start, map[int]int{start: 0}, map[int]int{}}
}

// visit takes in one statement, and returns the beat after it.
func (s *survey) visit(pc int) int {
	stmt, beat := s.body.Stmts[pc], s.arrival[pc]
	delete(s.arrival, pc)
	if s.beats[pc] = beat; stmt.Timing == code.Timed {
		beat++
	}
	onward, away := successors(s.body, pc)
	s.arrival[onward], s.arrival[away] = max(s.arrival[onward], beat), max(s.arrival[away], beat)
	return beat
}

func successors(body *code.Body, pc int) (onward, away int) {
	end := body.Stmts[pc].End
	switch last := &body.Ops[end-1]; {
	case last.Code == code.Jump:
		return int(last.To), int(last.To)
	case last.Code >= code.IfEq && last.Code <= code.Next:
		return end, int(last.To)
	}
	return end, end
}

// othersWait reports whether all who are not at pc have been at a Join since some beat.
func (s *survey) othersWait(pc, since int) bool {
	for target, beat := range s.arrival {
		if target != pc && (s.body.Ops[target].Code != code.Join || beat > since) {
			return false
		}
	}
	return true
}

// stretchEnd returns the operation after the last statement that a stretch can hold.
func stretchEnd(body *code.Body, start int) (end int) {
	s := newSurvey(body, start)
	exact := true // false after an inner `if`, whose length may shift what follows against another arm
	for pc := start; len(s.beats) < maxStretch; pc = body.Stmts[pc].End {
		stmt, op := body.Stmts[pc], &body.Ops[pc]
		if _, reached := s.arrival[pc]; !reached {
			continue
		}
		switch {
		case op.Code == code.Join && int(op.To) >= start:
			exact = s.othersWait(pc, s.beats[int(op.To)])
		case op.Code == code.Jump:
		case op.Code.IsControl() || stmt.Serial || stmt.Draws || stmt.Timing == code.Outside || !exact:
			return end
		}
		beat := s.visit(pc)
		onward, away := successors(body, pc)
		if away <= pc {
			onward = away
		}
		if s.othersWait(onward, beat) && (away > pc || away <= start) {
			end = stmt.End
		}
		if stmt.Writes || away <= pc || len(s.arrival) == 0 {
			break
		}
	}
	return end
}

func newStretch(body *code.Body, start, end int) *stretch {
	s, survey := &stretch{ends: true}, newSurvey(body, start)
	for pc := start; pc < end; pc = body.Stmts[pc].End {
		if _, reached := survey.arrival[pc]; !reached {
			continue
		}
		s.beats = max(s.beats, survey.visit(pc))
		if stmt := body.Stmts[pc]; !body.Ops[pc].Code.IsControl() {
			s.parts = append(s.parts, part{pc: pc, beat: survey.beats[pc]})
			s.effort, s.reads = s.effort+stmt.Effort, s.reads+stmt.Reads
		}
	}
	for i := range s.parts {
		p := &s.parts[i]
		onward, away := successors(body, p.pc)
		p.onward, p.away = s.destination(body, onward, end), s.destination(body, away, end)
		s.loops = s.loops || p.onward == 0 || p.away == 0
	}
	if s.beats < 2 && !s.loops {
		return nil
	}
	return s
}

// destination numbers the part or exit that an operation leads to.
func (s *stretch) destination(body *code.Body, pc, end int) int {
	for pc >= s.parts[0].pc && pc < end && body.Ops[pc].Code.IsControl() {
		pc, _ = successors(body, pc)
	}
	if at := slices.IndexFunc(s.parts, func(p part) bool { return p.pc == pc }); at >= 0 {
		return at
	}
	if !slices.Contains(s.exits, pc) {
		s.exits = append(s.exits, pc)
	}
	last := pc
	for body.Ops[last].Code == code.Join {
		last++
	}
	s.ends = s.ends && body.Ops[last].Code == code.Exit && body.Index != nil
	return len(s.parts) + slices.Index(s.exits, pc)
}

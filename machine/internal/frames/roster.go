package frames

import (
	"slices"

	"pram/machine/internal/budget"
	"pram/machine/internal/code"
	"pram/machine/internal/column"
	"pram/machine/internal/heap"
)

// Phase is what the statements that are evaluated together have in common.
type Phase struct {
	Timing code.Timing
	Prints bool
}

// PhaseOf is the phase of a statement.
func PhaseOf(stmt *code.Stmt) Phase { return Phase{stmt.Timing, stmt.Prints} }

// Due says which kind of step is next. Those outside the model go first, and of them prints go
// last, so that a line whose values take calls to compute keeps its place in processor order.
func (t *Tree) Due() Phase {
	next := Phase{Timing: code.Timed}
	for _, b := range t.Awake {
		for _, g := range b.Groups {
			if g.Stmt.Timing == code.Outside {
				if next = PhaseOf(g.Stmt); !next.Prints {
					return next
				}
			}
		}
	}
	return next
}

// Roster is the processors that are evaluated together: a step, or one free statement.
type Roster struct {
	Phase   Phase
	Parties []Party // those of one page follow one another, so that one core can have them all
	Active  int
	Effort  int64 // about what evaluating them takes
	Serial  bool  // some statement changes the machine's own state

	store   *Store
	groups  int
	cursors []int
	scratch *budget.Scratch
	listed  bool     // the parties have their lanes
	ranked  bool     // and their ranks
	ranks   []int32  // of each party's lanes, party after party
	members []member // whose ranks those are
	labels  []int64  // of the same lanes
	sorting []int32
	taken   []uint64
}

// Party is one span in a roster.
type Party struct {
	Stmt *code.Stmt
	Span *Span
	// The evaluator sets these: how many lanes passed the statement's test, and which rows.
	Passed int
	Onward column.Mask

	before int // how many lanes the parties before it have
	lanes  column.Lanes
}

// Processor is one of the party's rows.
func (p *Party) Processor(row int) Processor { return Processor{p.Span.Page, row, p.Stmt} }

// NewRoster returns one to use for step after step.
func (s *Store) NewRoster() *Roster { return &Roster{store: s, scratch: s.options.Memory.NewScratch()} }

// Begin empties the roster.
func (r *Roster) Begin(phase Phase) {
	r.Phase, r.Parties = phase, r.Parties[:0]
	r.Active, r.Effort, r.groups, r.Serial, r.listed, r.ranked = 0, 0, 0, false, false, false
	r.scratch.Reset()
}

// First is the processor that an error of the whole roster points to.
func (r *Roster) First() Processor { return r.Parties[0].Processor(r.Parties[0].Span.Rows.Next(0)) }

// Add takes in those of a block's groups that are in the roster's phase.
func (r *Roster) Add(b *Block, groups []Group) {
	r.cursors = r.cursors[:0]
	for _, g := range groups {
		cursor := len(g.Spans)
		if PhaseOf(g.Stmt) == r.Phase {
			cursor, r.groups, r.Serial = 0, r.groups+1, r.Serial || g.Stmt.Serial
			r.Parties = slices.Grow(r.Parties, len(g.Spans))
		}
		r.cursors = append(r.cursors, cursor)
	}
	for next := 0; next < len(b.pages); {
		order := next
		next = len(b.pages)
		for i, g := range groups {
			if k := r.cursors[i]; k < len(g.Spans) && g.Spans[k].Page.order == order {
				r.add(&g.Spans[k], g.Stmt)
				r.cursors[i]++
			}
			if k := r.cursors[i]; k < len(g.Spans) {
				next = min(next, g.Spans[k].Page.order)
			}
		}
	}
}

func (r *Roster) add(s *Span, stmt *code.Stmt) {
	s.party = len(r.Parties)
	r.Parties = slices.Grow(r.Parties, 1)[:s.party+1]
	p := &r.Parties[s.party]
	p.Stmt, p.Span, p.before = stmt, s, r.Active
	r.Active += s.N
	const perPage = 24 // starting an operation costs as much as this many lanes
	if s.Page.Block.Packed() {
		r.Effort += 3 * MoveEffort // for its scattered rows
	}
	r.Effort += MoveEffort + (stmt.Effort-stmt.Slow)*int64(s.N+perPage)/code.CheapPerUnit + stmt.Slow*int64(s.N)
}

// Lanes lists the rows of one of the parties.
func (r *Roster) Lanes(p *Party) *column.Lanes {
	if !r.listed {
		for i := range r.Parties {
			r.Parties[i].lanes = r.Parties[i].Span.Lanes(r.scratch)
		}
		r.listed = true
	}
	return &p.lanes
}

// Places fills a buffer with those of a party's lanes.
func (r *Roster) Places(p *Party, places []heap.Place) []heap.Place {
	places = slices.Grow(places[:0], p.Span.N)[:p.Span.N]
	identify(r, p, places, code.Place, Processor.Place)
	return places
}

// identify lists one part of the identities of a party's lanes. A register holds it, except for arms, which must work it out.
func identify[T ~int64](r *Roster, p *Party, parts []T, reg code.Reg, ofArm func(Processor) T) {
	l, scratch := r.Lanes(p), r.store.scratch
	if p.Stmt.Context.InArm() {
		for k := range l.N {
			parts[k] = ofArm(p.Processor(l.Row(k)))
		}
		return
	}
	for k, word := range p.Span.Page.Read(l, reg, scratch).Spelt(l, scratch) {
		parts[k] = T(word)
	}
	scratch.Reset()
}

func (r *Roster) isOneTeam() bool {
	block := r.Parties[0].Span.Page.Block
	return !block.Packed() && r.Parties[len(r.Parties)-1].Span.Page.Block == block || r.Active == 1
}

// InOrder reports whether the parties' lanes, one after another, are plainly in processor order.
func (r *Roster) InOrder() bool { return r.groups == 1 && r.isOneTeam() }

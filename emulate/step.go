package emulate

import (
	"slices"

	"pram/lang/diag"
	"pram/machine"
)

// The effort charged to the machine, whose unit is very roughly a nanosecond.
const (
	effortPerStep      = 250
	effortPerProcessor = 3 // where processors have places
	effortPerPacket    = 6
	effortPerRound     = 80
)

// These keep the tables for one step to about half a gigabyte.
const (
	maxActive    = 1 << 25
	maxExchanged = 1 << 27 // reads, or writes, under BSP
)

func tooWide(what string, limit int64) error {
	return diag.Errorf(diag.Limit, diag.Span{}, "this step has more than %d %s, too many to lower", limit, what).
		Hint("try a smaller size, or run without a network").About("machine")
}

// step is the PRAM step being lowered, in buffers that last from one step to the next.
type step struct {
	*machine.Step
	placement  placement
	schedule   schedule
	cells      cellSpace
	references []*reference // those that this step uses: reads before writes, and then as in the text
	accounts   accountSet
	known      []*reference // all that have been met, by id
}

// reference is a place in the text that reads or writes cells.
type reference struct {
	id       int
	at       diag.Span
	write    bool
	accesses []*machine.Access // in this step
	accounts accountSet        // likewise
}

// uses counts the processors that use the reference in this step.
func (r *reference) uses() int {
	total := 0
	for _, access := range r.accesses {
		total += access.Len()
	}
	return total
}

func (s *step) open(heard *machine.Step) error {
	if s.Step = heard; s.Active > maxActive {
		return tooWide("active processors", maxActive)
	}
	if err := s.Afford(s.tableBytes(s.Active)); err != nil {
		return err
	}
	s.schedule.count(heard, s.placement)
	effort := int64(effortPerStep)
	if !s.schedule.even {
		effort += effortPerProcessor * int64(s.Active)
	}
	if err := s.Spend(effort); err != nil {
		return err
	}
	for i := range s.Batches {
		s.accounts.add(s.Batches[i].Accounts())
	}
	for i := range s.Accesses {
		access := &s.Accesses[i]
		ref := s.reference(access)
		if len(ref.accesses) == 0 {
			s.references = append(s.references, ref)
		}
		ref.accesses = append(ref.accesses, access)
		ref.accounts.add(access.Accounts())
	}
	slices.SortFunc(s.references, inOrderOfRounds)
	return s.cells.cover(s.Accesses)
}

// tableBytes is about what the schedule takes, with a table of some wanted cells.
func (s *step) tableBytes(wanted int) int64 {
	const perWanted, perPlaced = 5, 14
	if s.placement.layout == Hash {
		return perWanted * int64(wanted)
	}
	return perWanted*int64(wanted) + perPlaced*int64(s.Active)
}

func (s *step) reference(access *machine.Access) *reference {
	for len(s.known) <= access.Reference {
		s.known = append(s.known, nil)
	}
	if s.known[access.Reference] == nil {
		s.known[access.Reference] = &reference{id: access.Reference, at: access.At, write: access.Write}
	}
	return s.known[access.Reference]
}

func inOrderOfRounds(a, b *reference) int {
	switch {
	case a.write == b.write:
		return a.at.Compare(b.at)
	case a.write:
		return 1
	default:
		return -1
	}
}

// close gives back all that was borrowed from the machine.
func (s *step) close() {
	for _, ref := range s.references {
		clear(ref.accesses)
		ref.accesses, ref.accounts = ref.accesses[:0], ref.accounts[:0]
	}
	s.Step, s.references, s.accounts = nil, s.references[:0], s.accounts[:0]
	s.cells.release()
}

package compiled

import (
	"unsafe"

	"pram/machine/internal/code"
	"pram/machine/internal/heap"
)

// Network hears the steps of an attempt, and forgets them if that fails.
type Network interface {
	Mark() (rewind func())
	Deal(parent heap.Place, j, k int64) heap.Place
	// Hear returns the effort that it took, and whether the run can go on.
	Hear(*Step) (effort int64, ok bool)
}

// Step is one step of a trace.
type Step struct {
	Number int64        // from 1, in each attempt
	Places []heap.Place // of its processors, by rank
	Uses   []*Use
}

// Use is what some processors read or write through one access, in one array.
type Use struct {
	Access         *code.Access
	Array          *heap.Array
	Ranks, Offsets []int32

	loan  *loan
	other *Use // of the same access, in another loan
}

// reader is a processor's part of a trace, from the entry that it has reached.
type reader struct {
	at, end uint32
	place   heap.Place
	parent  *parent // nil for the lone processor
}

// parent waits for its arms.
type parent struct {
	reader
	arms int
}

// retelling moves a reader for each processor through a trace, all by one step at a time.
type retelling struct {
	attempt *attempt
	trace   []uint32
	latest  int64 // step that any processor has been seen to reach
	tooWide bool

	readers, next []reader // in processor order
	alive         int      // those, and the parents that wait for them
	spare         []*parent
	uses          [entryKinds]*Use // the first of each access
	step          Step
}

// Readers take longer than lock-step once their parts of the trace no longer fit a cache.
const (
	mostEntriesPerStep = 1 << 12 // on average
	mostAlive          = 1 << 20
)

// look reports whether the trace is still narrow, now that some processor has reached a time.
func (r *retelling) look(now int64) bool {
	a := r.attempt
	r.latest = max(r.latest, now-a.request.Clock)
	r.tooWide = a.traceBytes()/4 > mostEntriesPerStep*(r.latest-r.step.Number+1)
	return !r.tooWide
}

func (a *attempt) traceBytes() int64 { return *a.memory.word(traceEndAt) - logsAt }

// retell tells the network all that has been traced, and empties the trace. It reports whether the attempt can go on.
func (r *retelling) retell() (ok bool) {
	const effortPerEntry, lookEvery = 10, 1 << 22
	a := r.attempt
	network, unseen := a.engine.options.Network, int64(0)
	r.trace, a.engine.traced = unsafe.Slice(a.memory.half(logsAt), a.traceBytes()/4), max(a.engine.traced, a.traceBytes())
	*a.memory.word(traceEndAt) = logsAt
	a.fuel.Add(effortPerEntry * fuelPerEffort * int64(len(r.trace)))
	r.readers = append(r.readers[:0], reader{end: uint32(len(r.trace)), place: a.request.Place})
	for ok = true; ok && r.takeStep(); {
		effort, goesOn := network.Hear(&r.step)
		if ok, unseen = goesOn, unseen+effort; unseen > lookEvery {
			a.fuel.Add(unseen * fuelPerEffort)
			ok, unseen = ok && a.mustStop(0) >= 0, 0
		}
	}
	a.fuel.Add(unseen * fuelPerEffort)
	return ok && !r.tooWide
}

// takeStep reports whether there was one.
func (r *retelling) takeStep() bool {
	s := &r.step
	for _, use := range s.Uses {
		use.Ranks, use.Offsets = use.Ranks[:0], use.Offsets[:0]
	}
	s.Places, s.Uses, r.next = s.Places[:0], s.Uses[:0], r.next[:0]
	for _, p := range r.readers {
		r.advance(p)
	}
	if r.readers, r.next = r.next, r.readers; len(r.readers) == 0 || r.tooWide {
		return false
	}
	s.Number++
	return true
}

// advance takes in the next step of a processor, or of its arms, or of its parent if it is the last arm to end.
func (r *retelling) advance(p reader) {
	for p.at == p.end || r.trace[p.at]%entryKinds == armsEntry {
		switch waiting := p.parent; {
		case p.at < p.end:
			r.split(p)
			return
		case waiting == nil:
			return
		case waiting.arms > 1:
			waiting.arms, r.alive = waiting.arms-1, r.alive-1
			return
		default:
			p, r.spare, r.alive = waiting.reader, append(r.spare, waiting), r.alive-1
		}
	}
	rank := int32(len(r.next))
	for p.at++; p.at < p.end && r.trace[p.at]%entryKinds >= accessEntry; p.at++ {
		r.access(r.trace[p.at], rank)
	}
	r.next, r.step.Places = append(r.next, p), append(r.step.Places, p.place)
}

func (r *retelling) split(p reader) {
	if len(r.spare) == 0 {
		r.spare = append(r.spare, new(parent))
	}
	arms, waiting := int64(r.trace[p.at]/entryKinds), r.spare[len(r.spare)-1]
	r.spare, *waiting = r.spare[:len(r.spare)-1], parent{p, int(arms)}
	r.alive += int(arms)
	r.tooWide = r.tooWide || r.alive > mostAlive
	for k, at := int64(0), p.at+1; k < arms && !r.tooWide; k++ {
		arm := reader{at + 1, at + r.trace[at], r.attempt.engine.options.Network.Deal(p.place, k, arms), waiting}
		at, waiting.at = arm.end, arm.end
		r.advance(arm)
	}
}

func (r *retelling) access(entry uint32, rank int32) {
	kind, address := entry%entryKinds, int64(entry/entryKinds)
	use := r.uses[kind]
	for use != nil && uint64(address-use.loan.address) >= uint64(use.loan.cells) {
		use = use.other
	}
	if use == nil {
		access := r.attempt.unit.traced[kind-accessEntry]
		l := r.attempt.loanAt(address, access.Type.Fields)
		use = &Use{Access: access, Array: l.array, loan: l, other: r.uses[kind]}
		r.uses[kind] = use
	}
	if len(use.Ranks) == 0 {
		r.step.Uses = append(r.step.Uses, use)
	}
	use.Ranks, use.Offsets = append(use.Ranks, rank), append(use.Offsets, use.loan.first+int32(address-use.loan.address))
}

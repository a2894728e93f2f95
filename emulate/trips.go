package emulate

import (
	"slices"

	"pram/emulate/router"
	"pram/emulate/topology"
	"pram/lang/diag"
	"pram/machine"
)

const (
	// wantedBudget bounds the table of wanted cells, unless one reference alone needs more.
	wantedBudget = 1 << 22
	// A wave is the rounds that are routed between two looks at the limits.
	waveHops, waveLeast, waveMost = 1 << 26, 2, 1 << 12
	// parallelHops is the least work for which more cores are worth waking.
	parallelHops = 1 << 15
	// routerBudget bounds the memory of all routers together, unless one alone needs more.
	routerBudget = 256 << 20
)

// trips carries steps over a network: each reference is a round of packets in each turn.
type trips struct {
	config   Config
	net      *topology.Network
	diameter int
	oneWay   bool
	workers  []*worker // one for each core in use

	step     *step
	group    []*reference // those whose rounds are being routed
	wanted   []cell       // for each of the group, and each rank: the cell that the processor uses
	entries  []entry      // from which that table is filled
	first    int          // round of the present wave
	outcomes []outcome    // of its rounds
}

// entry is an access, and its reference's part of the table of wanted cells.
type entry struct {
	*machine.Access
	wanted []cell
}

// worker is one core's share of the buffers.
type worker struct {
	router         *router.Router
	packets        []router.Packet
	ranks, offsets []int32
	_              [64]byte // keeps the workers off each other's cache lines
}

// outcome is what one round took. It has a reply only for a read over one-way links.
type outcome struct {
	packets        int
	request, reply router.Trip
}

func newTrips(c Config, net *topology.Network) carrier {
	t := &trips{config: c, net: net, diameter: net.Outline().Diameter, oneWay: net.OneWay()}
	for range max(1, min(int64(c.Cores), routerBudget/router.Footprint(net))) {
		t.workers = append(t.workers, &worker{router: router.New(net)})
	}
	return t
}

func (t *trips) carry(s *step, ledger *ledger) error {
	t.step = s
	s.schedule.arrange()
	roundHops := (1 + s.Active/s.schedule.turns) * (1 + t.diameter)
	wave := min(max(waveHops/roundHops, waveLeast), waveMost)
	for t.group = range slices.Chunk(s.references, max(1, wantedBudget/s.Active)) {
		t.tabulate()
		rounds := len(t.group) * s.schedule.turns
		for t.first = 0; t.first < rounds; t.first += wave {
			t.outcomes = resized(t.outcomes, min(wave, rounds-t.first))
			t.share(len(t.outcomes), roundHops, (*trips).route)
			if err := t.enter(ledger); err != nil {
				return err
			}
		}
	}
	return nil
}

// share does independent jobs of about the given number of hops each, on all cores if that pays.
func (t *trips) share(jobs, hops int, do func(t *trips, w *worker, job int)) {
	workers := t.workers[:min(len(t.workers), jobs)]
	if len(workers) < 2 || hops < parallelHops/jobs {
		for job := range jobs {
			do(t, t.workers[0], job)
		}
		return
	}
	tasks := min(jobs, 16*len(workers))
	t.step.Share(len(workers), tasks, func(core, task int) {
		for job := task * jobs / tasks; job < (task+1)*jobs/tasks; job++ {
			do(t, workers[core], job)
		}
	})
}

// tabulate fills the table of wanted cells.
func (t *trips) tabulate() {
	s := t.step
	t.wanted = resized(t.wanted, len(t.group)*s.Active)
	clear(t.wanted)
	t.entries = t.entries[:0]
	for k, ref := range t.group {
		for _, access := range ref.accesses {
			t.entries = append(t.entries, entry{access, t.wanted[k*s.Active:]})
		}
	}
	t.share(len(t.entries), len(t.wanted)/len(t.entries), (*trips).fill)
}

// fill copies the i-th entry into the table.
func (t *trips) fill(w *worker, i int) {
	e := t.entries[i]
	w.ranks, w.offsets = e.Ranks(w.ranks), e.Offsets(w.offsets)
	first := t.step.cells.first(e.Array)
	for k, rank := range w.ranks {
		e.wanted[rank] = first + cell(w.offsets[k])
	}
}

// round finds the turn of a round, and its reference within the group. Rounds are numbered turn by turn.
func (t *trips) round(number int) (turn, reference int) {
	return number / len(t.group), number % len(t.group)
}

// gather makes the packets of a round, in processor order. There are none if nobody uses the
// reference in that turn.
func (t *trips) gather(w *worker, round int) []router.Packet {
	s := t.step
	turn, k := t.round(round)
	w.packets = s.schedule.packets(w.packets, turn, t.wanted[k*s.Active:])
	s.cells.address(w.packets, s.placement)
	return w.packets
}

// route makes the trips of the wave's i-th round.
func (t *trips) route(w *worker, i int) {
	round, out := t.first+i, &t.outcomes[i]
	packets := t.gather(w, round)
	if out.packets, out.reply.Effort = len(packets), 0; len(packets) == 0 {
		return
	}
	w.router.SendInto(&out.request, packets, nil)
	if _, k := t.round(round); t.oneWay && !t.group[k].write {
		out.reply = w.router.Reply(packets, nil)
	}
}

// replyOf is the trip back of a read.
func (t *trips) replyOf(out *outcome) *router.Trip {
	if t.oneWay {
		return &out.reply
	}
	return &out.request
}

// enter puts in the ledger the outcomes of the wave, and checks the limits.
func (t *trips) enter(ledger *ledger) error {
	effort := int64(0)
	for i := range t.outcomes {
		round, out := t.first+i, &t.outcomes[i]
		if effort += effortPerRound; out.packets == 0 {
			continue
		}
		effort += effortPerPacket*int64(out.packets) + out.request.Effort + out.reply.Effort
		_, k := t.round(round)
		ref := t.group[k]
		ledger.enterTrip(ref, out.packets, &out.request)
		if !ref.write {
			ledger.enterTrip(ref, out.packets, t.replyOf(out))
		}
		if t.config.Watch != nil {
			t.announce(round, out)
		}
		if j := &ledger.jam; out.request.Cycles > t.diameter && j.outdoneBy(ref, out.request.Cycles, ledger.delays) {
			*j = jam{ref, t.step.Number, out.request.Cycles, append(j.packets[:0], t.gather(t.workers[0], round)...)}
		}
		if ledger.hops > t.config.MaxHops {
			return diag.Errorf(diag.Limit, ref.at, "packets have made more than %d hops", t.config.MaxHops).
				Hint("use a smaller input or a network with shorter routes, or raise the limit").About("max-hops").With("limit", "hops")
		}
	}
	return t.step.Spend(effort)
}

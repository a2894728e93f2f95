package emulate

import (
	"fmt"
	"math"
	"math/bits"
	"strings"

	"pram/emulate/router"
	"pram/emulate/topology"
	"pram/lang/diag"
)

// The textbook figure is a bound for a network without queues, so any excess deserves a reason,
// but a shortfall only if it is large.
const (
	farBelowTextbook = 0.7
	farAboveBrent    = 1.25
)

func (l *Lowering) explain(r Report) []string {
	var why []string
	switch {
	case r.BSP:
	case r.Steps > float64(r.Textbook):
		why = l.explainQueues(r)
	case r.Steps < farBelowTextbook*float64(r.Textbook):
		why = []string{l.explainLocality(r)}
	}
	if l.net.Outline().MayBeWider {
		why = append(why, fmt.Sprintf(
			"The diameter is at least %d, so the textbook figure is a lower bound: the damaged network is too large to measure every route.", r.Diameter))
	}
	if ledger := &l.ledger; float64(ledger.turns) > farAboveBrent*float64(ledger.fewestTurns) {
		worst := ledger.mostUneven
		why = append(why, fmt.Sprintf(
			"The work is uneven, and takes %d turns where %d could do: under the %s layout processors stay on their nodes, and in step %d node %d runs %d of the %d that are active.",
			ledger.turns, ledger.fewestTurns, r.Layout, worst.number, worst.node, worst.turns, worst.active))
	}
	return why
}

func (l *Lowering) explainLocality(r Report) string {
	ledger := &l.ledger
	if ledger.local == ledger.packets {
		return "Locality is perfect: every cell is used on the node that owns it, so no packet travels."
	}
	routes := fmt.Sprintf("a trip's longest route averages %.1f links, where the textbook figure charges the diameter, %d.",
		float64(ledger.longest)/float64(ledger.trips), r.Diameter)
	if r.Layout == Hash {
		return fmt.Sprintf("Trips carry few packets, %.1f on average, so seldom does one go far: %s",
			float64(ledger.packets)/float64(ledger.trips), routes)
	}
	if percent := 100 * ledger.local / ledger.packets; percent > 0 {
		routes = fmt.Sprintf("%d%% of the packets never leave their node, and %s", percent, routes)
	}
	return "Locality keeps cells near the processors that use them: " + routes
}

func (l *Lowering) explainQueues(r Report) []string {
	why := []string{fmt.Sprintf("Packets queue for links, which adds %d steps that the textbook figure ignores.", l.ledger.delay())}
	j := &l.ledger.jam
	if j.ref == nil { // only replies over one-way links were held up
		return why
	}
	verb, at := "Reading", j.ref.at
	if j.ref.write {
		verb = "Writing"
	}
	return append(why,
		fmt.Sprintf("%s %s at %s:%d accounts for %d of them: in step %d, one trip takes %d cycles where the diameter is %d.",
			verb, diag.Shorten(strings.Join(strings.Fields(at.Text()), " "), 60), at.File.Name, at.Line(),
			l.ledger.delays[j.ref.id], j.step, j.cycles, r.Diameter),
		l.explainJam(j))
}

func (l *Lowering) explainJam(j *jam) string {
	link, load := j.busiestLink(l.carrier.(*trips).workers[0].router)
	if l.net.Family == "bus" {
		return fmt.Sprintf("A bus carries one packet per cycle in all, and %d need it.", load)
	}
	remedy := " The hash layout would scatter them."
	if l.config.Layout == Hash || l.net.Facts().Bisection.Value == 1 {
		remedy = ""
	}
	if node, cells := j.hottestNode(); cells >= load {
		return fmt.Sprintf("Node %d is a hot node: it owns %d of the cells that are wanted at once, and packets for different cells cannot combine.%s",
			node, cells, remedy)
	}
	cause := "Their routes overlap"
	if pattern := patternOf(j.packets, l.net.Nodes()); pattern != "" {
		cause = "The packets form " + pattern + ", whose routes crowd onto a few links"
	}
	return fmt.Sprintf("%s: %d packets need the link from %s to %s.%s",
		cause, load, l.net.VertexName(link.From), l.net.VertexName(link.To), remedy)
}

// jam is the trip that best shows why queues matter: the slowest one of the reference that has
// lost the most cycles. Only trips that take longer than the diameter qualify.
type jam struct {
	ref     *reference // nil if there has been none
	step    int64
	cycles  int
	packets []router.Packet
}

// outdoneBy asks another reference for a clear lead, so that equals do not keep taking turns.
func (j *jam) outdoneBy(ref *reference, cycles int, delays []int64) bool {
	if j.ref == nil || j.ref == ref {
		return cycles > j.cycles
	}
	return delays[ref.id] > delays[j.ref.id]+delays[j.ref.id]/8
}

// busiestLink routes the trip again, and counts the packets on each link that has a queue.
func (j *jam) busiestLink(r *router.Router) (busiest topology.Hop, most int) {
	loads := map[topology.Link]int{}
	r.Send(j.packets, func(move router.Move) {
		if move.Waited > 0 {
			loads[move.Link] = 0
		}
	})
	r.Send(j.packets, func(move router.Move) {
		if load, queued := loads[move.Link]; queued && move.Joins == router.Alone {
			if loads[move.Link] = load + 1; load == most {
				busiest, most = move.Hop, load+1
			}
		}
	})
	return busiest, most
}

// hottestNode is the node that others ask for the most different cells.
func (j *jam) hottestNode() (hottest int32, most int) {
	seen, cells := map[int64]bool{}, map[int32]int{}
	for _, p := range j.packets {
		if p.From != p.To && !seen[p.Cell] {
			seen[p.Cell] = true
			if cells[p.To]++; cells[p.To] > most {
				hottest, most = p.To, cells[p.To]
			}
		}
	}
	return hottest, most
}

// patternOf names the two permutations that are famous for defeating fixed routes. It looks at
// the nodes alone, and allows for the constant that later turns add.
func patternOf(packets []router.Packet, nodes int) string {
	const telling = 8 // fewer packets could fit by chance
	width, side := bits.Len(uint(nodes-1)), int32(math.Sqrt(float64(nodes)))
	reversal, transpose := len(packets) >= telling && nodes == 1<<width, len(packets) >= telling && int(side*side) == nodes
	reversed := func(p router.Packet) int32 { return int32(bits.Reverse32(uint32(p.From))>>(32-width)) ^ p.To }
	for _, p := range packets {
		reversal = reversal && reversed(p) == reversed(packets[0])
		transpose = transpose && p.To == p.From%side*side+p.From/side
	}
	switch {
	case reversal:
		return "a bit reversal"
	case transpose:
		return "a transpose"
	default:
		return ""
	}
}

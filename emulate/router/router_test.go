package router

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/emulate/topology"
)

// build reads a network's name, followed by its failed links if it has any.
func build(t *testing.T, description string) *topology.Network {
	t.Helper()
	name, failed, _ := strings.Cut(description, " ")
	net, err := topology.New(name, 0)
	require.NoError(t, err)
	net, err = net.Fail(failed)
	require.NoError(t, err)
	return net
}

func everyNetwork(t *testing.T, test func(t *testing.T, net *topology.Network)) {
	for _, name := range append(topology.Families(),
		"ring:1", "ring:2", "ring:7", "mesh:3x5", "torus:2x3x4", "torus:5x5", "hypercube:128", "tree:31", "omega:2", "omega:64",
		"butterfly:32", "kautz:2,5", "kautz:3,3", "bus:100",
		"ring 3-4", "mesh 5-6,9-10", "hypercube 0-1,2-6", "complete 0-1,0-2", "crossbar 1-2", "fattree s0.0-s1.0",
		"omega s0.0-s1.0", "butterfly 0-s1.0", "kautz:3,3 0-9", "kautz:400,2",
	) {
		t.Run(name, func(t *testing.T) { test(t, build(t, name)) })
	}
}

// randomTraffic ranges from a few senders to all, and from one cell to many, on few nodes or many.
func randomTraffic(random *rand.Rand, nodes int) []Packet {
	nodes = min(nodes, 128)
	owners, spread := make([]int32, 1+random.IntN(1<<random.IntN(9))), 1+random.IntN(nodes)
	for cell := range owners {
		owners[cell] = int32(random.IntN(spread))
	}
	var packets []Packet
	for _, from := range random.Perm(nodes)[:min(nodes, random.IntN(2*nodes+1))] {
		cell := random.IntN(len(owners))
		packets = append(packets, Packet{int32(from), owners[cell], int64(cell)})
	}
	return packets
}

// Under common all values agree, and arbitrary allows any, so priority stands for those two as well.
func policies() []policy {
	by := func(operation func(a, b int) int) policy {
		return func(a, b write) write { return write{min(a.writer, b.writer), operation(a.value, b.value)} }
	}
	priority := func(a, b write) write {
		if a.writer < b.writer {
			return a
		}
		return b
	}
	return []policy{
		priority,
		by(func(a, b int) int { return a + b }),
		by(func(a, b int) int { return max(a, b) }),
		by(func(a, b int) int { return min(a, b) }),
	}
}

func TestFastRouterMatchesNaive(t *testing.T) {
	everyNetwork(t, func(t *testing.T, net *topology.Network) {
		random, r := rand.New(rand.NewPCG(3, 4)), New(net)
		r.clock = clockLimit - 100 // so that it starts over on the way
		for round := range 100 {
			packets, combine := randomTraffic(random, net.Nodes()), policies()[round%4]
			values, pram := random.Perm(len(packets)), map[int64]write{}
			for i, p := range packets {
				w := write{i, values[i]}
				if earlier, written := pram[p.Cell]; written {
					w = combine(earlier, w)
				}
				pram[p.Cell] = w
			}
			naive := naiveTrip(net, packets, values, combine)
			require.Equal(t, pram, naive.memory)
			require.Len(t, naive.served, len(packets))
			for _, watch := range []func(Move){nil, func(Move) {}} {
				fast := r.Send(packets, watch)
				fast.Effort = 0
				require.Equal(t, naive.trip, fast, "%v", packets)
			}
		}
	})
}

func TestTripsThatDifferInOnePacketAreToldApart(t *testing.T) {
	net, random := build(t, "mesh:4x4"), rand.New(rand.NewPCG(7, 8))
	r, packets := New(net), everyNodeSends(net, func(from int32) Packet { return Packet{from, 0, 0} })
	for range 3000 {
		p, other := &packets[random.IntN(len(packets))], &packets[random.IntN(len(packets))]
		if cell := random.Int32N(6); random.IntN(2) == 0 {
			p.To, p.Cell = cell%2*5, int64(cell)
		} else {
			p.From, other.From = other.From, p.From
		}
		require.Equal(t, New(net).Send(packets, nil), r.Send(packets, nil), "%v", packets)
	}
}

// replay checks that moves are a lawful schedule, and returns the vertices that each cell's
// packets reach, starting from the given ones.
func replay(t *testing.T, net *topology.Network, packets []Packet, moves []Move, trip Trip, origin func(Packet) int32) map[[2]int64]int {
	since, taken := map[[2]int64]int{}, map[[2]int64]bool{}
	for _, p := range packets {
		since[[2]int64{p.Cell, int64(origin(p))}] = 0
	}
	slices.SortStableFunc(moves, func(a, b Move) int { return a.Cycle - b.Cycle })
	for _, m := range moves {
		cell, slot := packets[m.Packet].Cell, [2]int64{int64(m.Link), int64(m.Cycle)}
		arrived, there := since[[2]int64{cell, int64(m.From)}]
		require.True(t, there && arrived < m.Cycle && m.Cycle <= trip.Cycles, "%+v is out of time", m)
		require.True(t, slices.ContainsFunc(net.Out(nil, m.From), func(h topology.Hop) bool { return h.To == m.To }), "%+v has no link", m)
		if m.Joins == Alone {
			require.False(t, taken[slot], "%+v shares its link", m)
			taken[slot] = true
		}
		if _, there := since[[2]int64{cell, int64(m.To)}]; !there {
			since[[2]int64{cell, int64(m.To)}] = m.Cycle
		}
	}
	require.Len(t, taken, int(trip.Hops))
	return since
}

func TestMovesCarryRequestsThereAndAnswersBack(t *testing.T) {
	everyNetwork(t, func(t *testing.T, net *topology.Network) {
		random, r := rand.New(rand.NewPCG(5, 6)), New(net)
		for range 10 {
			var there, back []Move
			packets := randomTraffic(random, net.Nodes())
			request := r.Send(packets, func(m Move) { there = append(there, m) })
			reply := r.Reply(packets, func(m Move) { back = append(back, m) })
			asked := replay(t, net, packets, there, request, func(p Packet) int32 { return p.From })
			answered := replay(t, net, packets, back, reply, func(p Packet) int32 { return p.To })
			for _, p := range packets {
				_, arrived := asked[[2]int64{p.Cell, int64(p.To)}]
				_, returned := answered[[2]int64{p.Cell, int64(p.From)}]
				require.True(t, arrived && returned, "%+v", p)
			}
			if !net.OneWay() {
				assert.Equal(t, request, reply)
			}
		}
	})
}

func everyNodeSends(net *topology.Network, packet func(from int32) Packet) []Packet {
	packets := make([]Packet, net.Nodes())
	for from := range packets {
		packets[from] = packet(int32(from))
	}
	return packets
}

func TestConcurrentReadOverOneWayLinksTakesTheDiameterEachWay(t *testing.T) {
	for _, name := range []string{"kautz:3,6", "omega:1024", "butterfly:1024"} {
		net := build(t, name)
		packets := everyNodeSends(net, func(from int32) Packet { return Packet{from, 77, 0} })
		assert.Equal(t, net.Outline().Diameter, New(net).Send(packets, nil).Cycles, name)
		assert.Equal(t, net.Outline().Diameter, New(net).Reply(packets, nil).Cycles, name)
	}
}

func TestKnownTrips(t *testing.T) {
	shift := func(from int32) Packet { return Packet{from, (from + 1) % 1024, int64(from)} }
	reversal := func(from int32) Packet { return Packet{from, int32(bits.Reverse32(uint32(from)) >> 22), int64(from)} }
	hot := func(from int32) Packet { return Packet{from, 0, int64(from)} }
	for _, c := range []struct {
		network string
		packet  func(int32) Packet
		cycles  int
	}{
		{"bus:1024", shift, 1024},
		{"crossbar:1024", shift, 1},
		{"crossbar:1024", hot, 1023},
		{"complete:1024", hot, 1},
		{"ring:1024", hot, 512},
		{"omega:1024", shift, 11},
		{"fattree:1024", reversal, 20},
		{"hypercube:1024", reversal, 21},
	} {
		net := build(t, c.network)
		assert.Equal(t, c.cycles, New(net).Send(everyNodeSends(net, c.packet), nil).Cycles, c.network)
	}
}

package topology_test

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/emulate/topology"
)

// smallNetworks is every family at every size up to the given one, and some other shapes.
func smallNetworks(t *testing.T, nodes int) []*topology.Network {
	var all []*topology.Network
	for _, family := range topology.Families() {
		for size := 1; size <= nodes; size++ {
			if network, err := topology.New(family, size); err == nil {
				all = append(all, network)
			}
		}
	}
	for shape := range strings.FieldsSeq("1x5 2x3 3x4 2x7 5x3 2x2x2 2x2x3 4x1x2 2x4 2x6 3x3x3 2x3x4 5x6") {
		for _, family := range []string{"mesh:", "torus:"} {
			all = append(all, build(t, family+shape))
		}
	}
	all = append(all, build(t, "kautz:3,2"))
	return slices.DeleteFunc(all, func(n *topology.Network) bool { return n.Nodes() > nodes })
}

func build(t *testing.T, name string, failed ...string) *topology.Network {
	t.Helper()
	network, err := topology.New(name, 0)
	require.NoError(t, err)
	network, err = network.Fail(failed...)
	require.NoError(t, err)
	return network
}

// withFailures adds to the networks copies that have lost a few random links.
func withFailures(networks []*topology.Network) []*topology.Network {
	random := rand.New(rand.NewPCG(1, 2))
	for _, network := range networks {
		hops := allHops(network)
		for range min(3, len(hops)) {
			hop := hops[random.IntN(len(hops))]
			if rest, err := network.Fail(network.VertexName(hop.From) + "-" + network.VertexName(hop.To)); err == nil {
				network, networks = rest, append(networks, rest)
			}
		}
	}
	return networks
}

func allHops(n *topology.Network) []topology.Hop {
	var hops []topology.Hop
	for vertex := range n.Outline().Vertices() {
		hops = n.Out(hops, vertex)
	}
	return hops
}

func distancesFrom(n *topology.Network, start int) map[int]int {
	distances := map[int]int{start: 0}
	for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
		for _, hop := range n.Out(nil, queue[0]) {
			if _, seen := distances[hop.To]; !seen {
				distances[hop.To], queue = distances[hop.From]+1, append(queue, hop.To)
			}
		}
	}
	return distances
}

func describe(n *topology.Network) []any {
	return []any{"%s of %d nodes without %v", n.Name, n.Nodes(), n.Failed}
}

func TestRoutesAreShortestAndFollowLinks(t *testing.T) {
	for _, n := range withFailures(smallNetworks(t, 36)) {
		exists := map[topology.Hop]bool{}
		for _, hop := range allHops(n) {
			exists[hop] = 0 <= hop.Link && hop.Link < n.Outline().LinkIDs
		}
		diameter, sum := 0, 0
		for from := range n.Nodes() {
			distances := distancesFrom(n, from)
			for to := range n.Nodes() {
				route, at := n.Route(nil, from, to), from
				for _, hop := range route {
					if !exists[hop] || hop.From != at {
						require.Fail(t, "a route leaves the links", describe(n)...)
					}
					at = hop.To
				}
				if at != to || len(route) != distances[to] || n.Distance(from, to) != len(route) {
					require.Fail(t, "a route is wrong or too long", describe(n)...)
				}
				diameter, sum = max(diameter, len(route)), sum+len(route)
			}
		}
		facts := n.Facts()
		assert.Equal(t, diameter, n.Outline().Diameter, describe(n)...)
		assert.Equal(t, topology.Figure{Value: int64(diameter)}, facts.Diameter, describe(n)...)
		assert.InDelta(t, float64(sum)/float64(max(1, n.Nodes()*(n.Nodes()-1))), facts.MeanDistance, 1e-9, describe(n)...)
	}
}

func TestLinksAndDegree(t *testing.T) {
	for _, n := range withFailures(smallNetworks(t, 36)) {
		if n.Family == "bus" || n.Family == "crossbar" {
			continue // their hops share links; the manual's table pins their figures
		}
		hops, links, leaving, degree := allHops(n), map[topology.Link]bool{}, map[int]int{}, 0
		for _, hop := range hops {
			links[hop.Link] = true
			leaving[hop.From]++
			degree = max(degree, leaving[hop.From])
		}
		assert.Len(t, links, len(hops), describe(n)...)
		count := len(hops)
		if !n.OneWay() {
			count /= 2
		}
		assert.EqualValues(t, count, n.Facts().Links, describe(n)...)
		assert.EqualValues(t, degree, n.Facts().Degree.Value, describe(n)...)
	}
}

// smallestCuts tries every set of vertices, and counts the links that leave it.
func smallestCuts(n *topology.Network) (connectivity, bisection int64) {
	hops, outline := allHops(n), n.Outline()
	counted := make([]uint, outline.LinkIDs)
	connectivity, bisection = math.MaxInt64, math.MaxInt64
	for set := uint(1); set < 1<<outline.Vertices(); set++ {
		inside := bits.OnesCount(set & (1<<outline.Nodes - 1))
		if inside == 0 || inside == outline.Nodes {
			continue
		}
		cut := int64(0)
		for _, hop := range hops {
			if set>>hop.From&^(set>>hop.To)&1 == 1 && counted[hop.Link] != set {
				counted[hop.Link] = set
				cut++
			}
		}
		connectivity = min(connectivity, cut)
		if inside == outline.Nodes/2 || inside == (outline.Nodes+1)/2 {
			bisection = min(bisection, cut)
		}
	}
	return connectivity, bisection
}

func holds(figure topology.Figure, truth int64) bool {
	return figure.Value == truth || figure.Bound == topology.AtMost && truth < figure.Value ||
		figure.Bound == topology.AtLeast && truth > figure.Value
}

func TestConnectivityAndBisection(t *testing.T) {
	networks := append(withFailures(smallNetworks(t, 12)), build(t, "hypercube:16"), build(t, "mesh:4x4"),
		build(t, "torus:4x4"), build(t, "torus:3x5"), build(t, "mesh:3x5"), build(t, "mesh:3x3x2"), build(t, "tree:15"))
	for _, n := range networks {
		if n.Nodes() == 1 || n.Outline().Vertices() > 20 {
			continue
		}
		connectivity, bisection := smallestCuts(n)
		facts := n.Facts()
		assert.True(t, holds(facts.Connectivity, connectivity), "%v: connectivity %d, not %v", describe(n)[1:], connectivity, facts.Connectivity)
		assert.True(t, holds(facts.Bisection, bisection), "%v: bisection %d, not %v", describe(n)[1:], bisection, facts.Bisection)
	}
}

func TestMirrorTurnsEveryLinkRound(t *testing.T) {
	for _, n := range withFailures(smallNetworks(t, 36)) {
		mirrored, rename := n.Mirror()
		balance := map[[2]int]int{}
		for _, hop := range allHops(n) {
			balance[[2]int{hop.From, hop.To}]++
		}
		for _, hop := range allHops(mirrored) {
			balance[[2]int{rename(hop.To), rename(hop.From)}]--
		}
		for _, excess := range balance {
			if excess != 0 {
				require.Fail(t, "the mirror has other links", describe(n)...)
			}
		}
	}
}

func TestTiesInRoutes(t *testing.T) {
	for _, c := range []struct {
		network  string
		from, to int
		want     string
	}{
		{"ring:8", 6, 2, "7 0 1 2"},
		{"ring:8", 1, 6, "0 7 6"},
		{"mesh:3x4", 8, 2, "(2,1) (2,2) (1,2) (0,2)"},
		{"torus:4x4", 3, 9, "(0,0) (0,1) (1,1) (2,1)"},
		{"hypercube:8", 0, 7, "001 011 111"},
		{"star:5", 3, 4, "0 4"},
		{"tree:7", 3, 2, "1 0 2"},
		{"tree:4", 0, 3, "s1.0 s0.0 s1.1 3"},
		{"omega:8", 2, 7, "s0.2 s1.1 s2.3 111"},
		{"butterfly:8", 0, 5, "s1.4 s2.4 101"},
		{"kautz:2,3", 1, 8, "120 201"},
	} {
		n := build(t, c.network)
		var labels []string
		for _, hop := range n.Route(nil, c.from, c.to) {
			labels = append(labels, n.Label(hop.To))
		}
		assert.Equal(t, c.want, strings.Join(labels, " "), c.network)
	}
}

func TestLargeNetworksNeedNoTableOfPairs(t *testing.T) {
	for name, diameter := range map[string]int{
		"complete:65536": 1, "hypercube:65536": 16, "mesh:256x256": 510, "kautz:3,10": 10, "ring:1048576": 1 << 19,
	} {
		n := build(t, name)
		assert.EqualValues(t, diameter, n.Facts().Diameter.Value, name)
		route := n.Route(nil, 1, n.Nodes()-1)
		assert.Equal(t, n.Nodes()-1, route[len(route)-1].To, name)
	}
}

package disjoint_test

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/emulate/disjoint"
	"pram/emulate/topology"
)

// separable tries every set of that many vertices, to see if one cuts two nodes apart once their own link is gone.
func separable(net *topology.Network, from, to, vertices int) bool {
	for cut := range uint(1) << net.Outline().Vertices() {
		if bits.OnesCount(cut) != vertices || cut&(1<<from|1<<to) != 0 {
			continue
		}
		seen := cut | 1<<from
		for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
			for _, hop := range net.Out(nil, queue[0]) {
				if seen&(1<<hop.To) == 0 && (hop.From != from || hop.To != to) {
					seen, queue = seen|1<<hop.To, append(queue, hop.To)
				}
			}
		}
		if seen&(1<<to) == 0 {
			return true
		}
	}
	return false
}

// By Menger's theorem, the routes are as many as can be if as many vertices separate their ends.
func TestRoutesAreDisjointAndAsManyAsPossible(t *testing.T) {
	for name, failed := range map[string]string{
		"complete:5": "", "complete:6": "0-1,0-2,3-4", "star:5": "", "line:4": "", "ring:7": "", "mesh:3x4": "", "mesh:4x3": "4-7,1-2",
		"torus:3x4": "", "hypercube:8": "", "tree:7": "", "fattree:4": "", "omega:4": "", "butterfly:4": "", "kautz:2,3": "", "kautz:3,2": "",
	} {
		net, err := topology.New(name, 0)
		require.NoError(t, err)
		net, err = net.Fail(failed)
		require.NoError(t, err)
		for pair := range net.Nodes() * net.Nodes() {
			from, to := pair/net.Nodes(), pair%net.Nodes()
			if from == to {
				continue
			}
			routes, err := disjoint.Routes(t.Context(), net, from, to)
			require.NoError(t, err)
			indirect, seen := 0, map[int]bool{from: true, to: true}
			for _, route := range routes {
				require.Equal(t, []int{from, to}, []int{route[0], route[len(route)-1]})
				indirect += min(1, len(route)-2)
				for k, vertex := range route[1:] {
					require.True(t, slices.ContainsFunc(net.Out(nil, route[k]), func(h topology.Hop) bool { return h.To == vertex }))
					require.True(t, vertex == to || !seen[vertex], "%s: %v", name, routes)
					seen[vertex] = true
				}
			}
			require.True(t, separable(net, from, to, indirect), "%s: %v", name, routes)
		}
	}
}

func TestHypercubeHasTheTextbookLengths(t *testing.T) {
	net, err := topology.New("hypercube", 64)
	require.NoError(t, err)
	routes, err := disjoint.Routes(t.Context(), net, 0, 0b101101)
	require.NoError(t, err)
	var lengths []int
	for _, route := range routes {
		lengths = append(lengths, len(route)-1)
	}
	assert.Equal(t, []int{4, 4, 4, 4, 6, 6}, lengths)
}

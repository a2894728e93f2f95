package embedding_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/emulate/embedding"
	"pram/emulate/topology"
)

func embed(t *testing.T, guestName, hostName string) (*embedding.Embedding, error) {
	guest, err := topology.New(guestName, 0)
	require.NoError(t, err)
	host, err := embedding.HostFor(guest, hostName)
	require.NoError(t, err)
	return embedding.Embed(guest, host)
}

func TestTextbookFigures(t *testing.T) {
	for _, c := range []struct {
		guest, host                 string
		nodes, dilation, congestion int
	}{
		{"ring:64", "hypercube", 64, 1, 1},
		{"ring:10", "hypercube", 16, 1, 1},
		{"ring:11", "hypercube", 16, 2, 1},
		{"mesh:4x8", "hypercube", 32, 1, 1},
		{"mesh:3x5", "hypercube", 32, 1, 1},
		{"torus:4x6x8", "hypercube", 256, 1, 1},
		{"tree:63", "hypercube", 64, 2, 2},
		{"tree:16", "hypercube", 16, 1, 1},
		{"hypercube:64", "line", 64, 32, 42}, // p/2 and ⌊2p/3⌋
		{"hypercube:64", "mesh", 64, 4, 5},   // the same of √p
		{"ring:16", "mesh", 16, 1, 1},
		{"ring:14", "mesh", 16, 1, 1},
		{"ring:12", "mesh:3x4", 12, 1, 1},
		{"ring:36", "mesh:3x4x3", 36, 1, 1},
		{"ring:25", "torus", 25, 1, 1},
		{"line:25", "mesh", 25, 1, 1},
		{"ring:9", "line", 9, 2, 2},
		{"torus:5x6", "mesh", 30, 2, 2},
		{"mesh:8x8", "line", 64, 8, 9}, // √p and √p + 1
		{"mesh:8x8", "ring", 64, 8, 9},
		{"kautz:2,3", "kautz", 12, 1, 1},
	} {
		e, err := embed(t, c.guest, c.host)
		require.NoError(t, err)
		assert.Equal(t, []int{c.nodes, c.dilation, c.congestion}, []int{e.Host.Nodes(), e.Dilation, e.Congestion}, "%s in %s: %s", c.guest, c.host, e.Method)
	}
}

func TestTreesAndRingsFollowTheLinksOfKautz(t *testing.T) {
	for guest, host := range map[string]string{"tree:15": "kautz", "tree:16": "kautz", "tree:63": "kautz:3,6", "ring:36": "kautz:3,3", "ring:48": "kautz"} {
		e, err := embed(t, guest, host)
		require.NoError(t, err)
		assert.Equal(t, 1, e.Onward, guest)
	}
}

func TestEveryPairOfFamiliesGivesEachNodeItsOwnPlace(t *testing.T) {
	guests := []string{"line:1", "ring:2", "ring:3", "ring:9", "line:7", "mesh:3x5", "mesh:1x4", "torus:2x3x3", "hypercube:2", "hypercube:32", "tree:1", "tree:31", "star:6", "complete:5", "kautz:2,3"}
	for _, guest := range guests {
		for _, host := range []string{"line", "ring", "mesh", "mesh:3x4x3", "torus", "hypercube", "hypercube:32", "tree", "star", "complete", "kautz", "kautz:3,3"} {
			e, err := embed(t, guest, host)
			require.NoError(t, err, "%s in %s", guest, host)
			assert.Equal(t, 1, e.Load, "%s in %s: %s", guest, host, e.Method)
			assert.Len(t, e.Places, e.Guest.Nodes())
		}
	}
}

func TestRefusals(t *testing.T) {
	_, err := embed(t, "ring:20", "hypercube:16")
	assert.ErrorContains(t, err, "the guest needs 20 nodes, and the host has 16")
	_, err = embed(t, "ring:8", "omega")
	assert.ErrorContains(t, err, "cannot be the host")
	_, err = embed(t, "hypercube:16384", "line")
	assert.ErrorContains(t, err, "hops")
}

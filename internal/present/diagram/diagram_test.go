package diagram_test

import (
	"encoding/xml"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/emulate/topology"
	"pram/internal/present/diagram"
)

func networks(t *testing.T) (all []*topology.Network) {
	for _, family := range topology.Families() {
		for _, nodes := range []int{1, 2, 3, 4, 12, 15, 16, 64} {
			if net, err := topology.New(family, nodes); err == nil {
				all = append(all, net)
			}
		}
	}
	for _, name := range []string{"mesh:1x5", "mesh:3x1x4", "torus:2x5", "torus:4x4x4", "torus:3x3x3x3", "kautz:3,3"} {
		net, err := topology.New(name, 0)
		require.NoError(t, err)
		all = append(all, net)
	}
	return all
}

func distance(a, b diagram.Point) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

func TestShapesAreInViewAndApart(t *testing.T) {
	for _, net := range networks(t) {
		plan, err := diagram.Place(net)
		require.NoError(t, err)
		for k, s := range plan.Shapes {
			inside := min(s.At.X, s.At.Y, plan.Width-s.At.X, plan.Height-s.At.Y)
			assert.GreaterOrEqual(t, inside, float64(diagram.Radius), "%s:%d", net.Name, net.Nodes())
			overlaps := func(other diagram.Shape) bool { return distance(s.At, other.At) < 2*diagram.Radius }
			assert.False(t, slices.ContainsFunc(plan.Shapes[:k], overlaps), "%s:%d, vertex %d", net.Name, net.Nodes(), s.Vertex)
		}
	}
}

func TestEveryHopRunsBetweenItsVertices(t *testing.T) {
	for _, net := range networks(t) {
		plan, err := diagram.Place(net)
		require.NoError(t, err)
		touches := func(p diagram.Point, vertex int) bool {
			return slices.ContainsFunc(plan.Shapes, func(s diagram.Shape) bool {
				return s.Vertex == vertex && distance(s.At, p) <= s.Box.Y/2+1e-6
			})
		}
		for vertex := range net.Outline().Vertices() {
			for _, hop := range net.Out(nil, vertex) {
				path := plan.Path(hop.From, hop.To)
				require.True(t, touches(path[0], hop.From) && touches(path[len(path)-1], hop.To), "%s:%d, %v", net.Name, net.Nodes(), hop)
			}
		}
	}
}

func TestWordsStayText(t *testing.T) {
	net, err := topology.New("ring", 4)
	require.NoError(t, err)
	plan, err := diagram.Place(net)
	require.NoError(t, err)
	var svg strings.Builder
	require.NoError(t, plan.SVG(&svg, diagram.Picture{Title: "<a> & b", Routes: [][]int{{0, 1}, {2}}}))
	var parsed struct {
		Title string `xml:"title"`
	}
	require.NoError(t, xml.Unmarshal([]byte(svg.String()), &parsed))
	assert.Equal(t, "<a> & b", parsed.Title)
}

func TestRefusesWhatNobodyCouldRead(t *testing.T) {
	net, err := topology.New("complete", 1000)
	require.NoError(t, err)
	_, err = diagram.Place(net)
	assert.ErrorContains(t, err, "too large to draw")
}

package netreport

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"pram/emulate/embedding"
	"pram/emulate/topology"
	"pram/internal/present/diagram"
	"pram/internal/present/prose"
	"pram/internal/present/table"
	"pram/internal/report"
)

const placesShown = 32

// Embedding presents an embedding.
type Embedding struct{ *embedding.Embedding }

// sized names a network so that pram reads it back at the same size.
func sized(net *topology.Network) string {
	if strings.Contains(net.Name, ":") {
		return net.Name
	}
	if len(net.Shape) == 2 {
		return fmt.Sprintf("%s:%dx%d", net.Name, net.Shape[0], net.Shape[1])
	}
	return fmt.Sprintf("%s:%d", net.Name, net.Nodes())
}

func (e Embedding) heading() string { return sized(e.Guest) + " in " + sized(e.Host) }

// MarshalJSON writes the figures and the place of each vertex.
func (e Embedding) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Format       int     `json:"format"`
		Guest        string  `json:"guest"`
		Host         string  `json:"host"`
		Method       string  `json:"method"`
		Dilation     int     `json:"dilation"`
		Onward       int     `json:"onward_dilation"`
		MeanDilation float64 `json:"mean_dilation"`
		Congestion   int     `json:"congestion"`
		Expansion    float64 `json:"expansion"`
		Load         int     `json:"load"`
		Map          []int   `json:"map"`
	}{report.Format, sized(e.Guest), sized(e.Host), e.Method, e.Dilation, e.Onward, e.MeanDilation, e.Congestion, e.Expansion, e.Load, e.Places})
}

// Write gives the figures, and the places of the first vertices.
func (e Embedding) Write(w io.Writer) {
	fmt.Fprintf(w, "%s: %s\n", e.heading(), e.Method)
	var figures table.Table
	figures.AddRemark("the longest route that stands for a link of the guest", "  dilation", prose.Number(e.Dilation))
	if e.Onward != e.Dilation {
		figures.AddRemark("the same, but only from parent to child or to the next along an axis", "  onward", prose.Number(e.Onward))
	}
	figures.Add("  mean dilation", prose.Rounded(e.MeanDilation))
	figures.AddRemark("the most such routes on one link of the host", "  congestion", prose.Number(e.Congestion))
	figures.AddRemark("the host's nodes over the guest's", "  expansion", prose.Rounded(e.Expansion))
	if e.Load > 1 {
		figures.AddRemark("the most nodes and switches of the guest on one node", "  load", prose.Number(e.Load))
	}
	figures.Write(w)

	places := table.Table{Left: table.Words}
	places.Add("  guest", "  host")
	for vertex, place := range e.Places[:min(len(e.Places), placesShown)] {
		places.Add("  "+described(e.Guest, vertex), "  "+described(e.Host, place))
	}
	fmt.Fprintln(w)
	places.Write(w)
	writeRest(w, len(e.Places)-placesShown)
}

func described(net *topology.Network, vertex int) string {
	name, label := net.VertexName(vertex), net.Label(vertex)
	if name == label {
		return name
	}
	return fmt.Sprintf("%-*s  %s", len(net.VertexName(min(net.Nodes()-1, 999))), name, label)
}

// Draw writes the host as SVG, with the guest's nodes and links on it.
func (e Embedding) Draw(w io.Writer) error {
	picture := diagram.Picture{Title: e.heading(), Labels: map[int]string{}, Caption: []string{
		fmt.Sprintf("dilation %d  ·  congestion %d  ·  expansion %s", e.Dilation, e.Congestion, prose.Rounded(e.Expansion)),
		"Bold numbers are the guest's nodes, and blue links carry its links.",
	}}
	for vertex, place := range e.Places {
		picture.Labels[place] = cmp.Or(picture.Labels[place], e.Guest.VertexName(vertex))
	}
	for _, link := range e.Links {
		picture.Loads = append(picture.Loads, diagram.Load{From: link.From, To: link.To, Count: int64(link.Routes), Directed: e.Host.OneWay()})
	}
	return draw(w, e.Host, picture)
}

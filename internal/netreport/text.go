package netreport

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"pram/emulate/permutation"
	"pram/internal/present/prose"
	"pram/internal/present/table"
)

const (
	queuesShown   = 8
	routesShown   = 32
	verticesShown = 24
)

type figure struct{ name, value, meaning string }

func (s *Study) figures() []figure {
	links := "each carries a packet per cycle each way"
	switch {
	case s.OneWay:
		links = "each carries a packet per cycle, one way only"
	case s.net.Family == "bus":
		links = "it carries one packet per cycle in all"
	case s.net.Family == "crossbar":
		links = "the crosspoints"
	}
	return []figure{
		{"nodes", prose.Number(s.Nodes), ""},
		{"switches", prose.Number(s.Switches), ""},
		{"links", prose.Number(s.Links), links},
		{"degree", s.Bounds["degree"].Sign() + prose.Number(s.Degree), "the most links that leave one node or switch"},
		{"diameter", s.Bounds["diameter"].Sign() + prose.Number(s.Diameter), "the links on the longest route"},
		{"connectivity", s.Bounds["connectivity"].Sign() + prose.Number(s.Connectivity), "the fewest links whose loss splits the network"},
		{"bisection", s.Bounds["bisection"].Sign() + prose.Number(s.Bisection), "the fewest links from one half of the nodes to the other"},
		{"mean distance", fmt.Sprintf("%s%.2f", s.Bounds["mean_distance"].Sign(), s.MeanDistance), "over all pairs of different nodes"},
	}
}

func (s *Study) heading() string {
	if len(s.Failed) == 0 {
		return s.Name
	}
	if len(s.Failed) > 4 {
		return s.Name + " without " + prose.Count(len(s.Failed), "link")
	}
	var links []string
	for _, link := range s.Failed {
		links = append(links, link.From+"-"+link.To)
	}
	return s.Name + " without " + strings.Join(links, ", ")
}

// Write describes one network, or compares several.
func Write(w io.Writer, studies []*Study) {
	if len(studies) == 1 {
		studies[0].writeFacts(w)
	} else {
		compare(w, studies)
	}
	if slices.ContainsFunc(studies, func(s *Study) bool { return len(s.Bounds) > 0 }) {
		fmt.Fprintln(w, "\nA figure with ≤ or ≥ is a bound: its exact value is not known here.")
	}
	for _, s := range studies {
		lead := "\n"
		if len(studies) > 1 {
			lead += s.Name + ": "
		}
		if s.Route != nil {
			fmt.Fprintln(w, lead+s.routeSummary())
			s.writeRoutes(w, []Route{*s.Route})
		}
		if s.Disjoint != nil {
			fmt.Fprintln(w, lead+s.disjointSummary())
			s.writeRoutes(w, s.Disjoint)
		}
		if s.Permutation != nil && len(studies) == 1 {
			s.writePermutation(w)
		}
	}
}

func (s *Study) writeFacts(w io.Writer) {
	fmt.Fprintln(w, s.heading())
	var t table.Table
	for _, f := range s.figures() {
		if f.name != "switches" || s.Switches > 0 {
			t.AddRemark(f.meaning, "  "+f.name, f.value)
		}
	}
	t.Write(w)
}

func compare(w io.Writer, studies []*Study) {
	var t table.Table
	for k, s := range studies {
		names, values := []string{"network"}, []string{s.Name}
		for _, f := range append(s.figures(), s.Permutation.figures()...) {
			if !slices.Contains([]string{"packets", "hops", "unloaded"}, f.name) {
				names, values = append(names, f.name), append(values, f.value)
			}
		}
		if k == 0 {
			t.Add(names...)
		}
		t.Add(values...)
	}
	t.Write(w)
}

func (r Route) ends() string { return fmt.Sprintf("from %d to %d", r.Vertices[0], r.Vertices[r.Hops]) }

func (s *Study) routeSummary() string {
	return fmt.Sprintf("The route %s takes %s.", s.Route.ends(), prose.Count(s.Route.Hops, "hop"))
}

func (s *Study) disjointSummary() string {
	if len(s.Disjoint) == 1 {
		return fmt.Sprintf("No two routes %s are disjoint.", s.Disjoint[0].ends())
	}
	return fmt.Sprintf("There are %s disjoint routes %s.", prose.Number(len(s.Disjoint)), s.Disjoint[0].ends())
}

func (s *Study) writeRoutes(w io.Writer, routes []Route) {
	t := table.Table{Left: table.Words}
	for _, r := range routes[:min(len(routes), routesShown)] {
		names := make([]string, len(r.Vertices))
		for k, vertex := range r.Vertices {
			names[k] = s.net.VertexName(vertex)
		}
		labels := ""
		if s.Switches == 0 && !slices.Equal(names, r.Labels) {
			labels = "  " + chain(r.Labels)
		}
		t.AddRemark(labels, "  "+chain(names))
	}
	t.Write(w)
	writeRest(w, len(routes)-routesShown)
}

func chain(names []string) string {
	if len(names) > verticesShown {
		names = slices.Concat(names[:verticesShown/2], []string{"…"}, names[len(names)-verticesShown/4:])
	}
	return strings.Join(names, " → ")
}

func writeRest(w io.Writer, rest int) {
	if rest > 0 {
		fmt.Fprintf(w, "  and %s more, which --json lists\n", prose.Number(rest))
	}
}

func (p *Permutation) figures() []figure {
	if p == nil {
		return nil
	}
	return []figure{
		{"packets", prose.Number(p.Packets), ""},
		{"hops", prose.Number(p.Hops), ""},
		{"cycles", prose.Number(p.Cycles), "until the last packet has arrived"},
		{"unloaded", prose.Number(p.Unloaded), "the cycles if no packet ever waited"},
		{"waits", prose.Number(p.Waits), "the cycles that packets spent in queues"},
		{"congestion", prose.Number(p.Congestion), "the most packets on one link"},
	}
}

func (s *Study) permutationSummary() string {
	p, verdict := s.Permutation, "meets no queue"
	switch staged := permutation.Staged(s.net); {
	case staged && p.Blocks:
		verdict = "blocks at " + prose.Count(len(p.Queues), "link")
	case staged:
		verdict = "passes without blocking"
	case p.Blocks:
		verdict = "queues at " + prose.Count(len(p.Queues), "link")
	}
	return fmt.Sprintf("The %s permutation %s.", p.Name, verdict)
}

func (s *Study) writePermutation(w io.Writer) {
	fmt.Fprintf(w, "\n%s\n", s.permutationSummary())
	var figures, queues table.Table
	for _, f := range s.Permutation.figures() {
		figures.AddRemark(f.meaning, "  "+f.name, f.value)
	}
	figures.Write(w)
	all := s.Permutation.Queues
	if len(all) == 0 {
		return
	}
	pair := func(p permutation.Pair) string { return strconv.Itoa(p.From) + " → " + strconv.Itoa(p.To) }
	queues.AddRemark("first to meet", "  link", "packets", "waits")
	for _, q := range all[:min(len(all), queuesShown)] {
		link := q.From + " → " + q.To
		if s.net.Family == "bus" {
			link = "the bus"
		}
		queues.AddRemark(pair(q.Rivals[0])+" and "+pair(q.Rivals[1]), "  "+link, prose.Number(q.Packets), prose.Number(q.Waits))
	}
	fmt.Fprintln(w)
	queues.Write(w)
	writeRest(w, len(all)-queuesShown)
}

package report

import (
	"slices"
	"strconv"
	"strings"

	"pram/internal/driver"
	"pram/internal/present/prose"
	"pram/lang/diag"
)

// lineCost is what one line of source cost.
type lineCost struct {
	source *diag.File
	File   string `json:"file"`
	Line   int    `json:"line"`
	Steps  int64  `json:"steps"`
	Work   int64  `json:"work"`
	Reads  int64  `json:"reads"`
	Writes int64  `json:"writes"`
	*traffic
}

type traffic struct {
	Packets int64 `json:"packets"`
	Hops    int64 `json:"hops"`
	Cycles  int64 `json:"cycles"`
}

// profileOf joins the machine's costs per line with the network's.
func profileOf(r *driver.Result) []lineCost {
	type place struct {
		file *diag.File
		line int
	}
	sent := map[place]traffic{}
	for _, t := range r.Traffic {
		sent[place{t.File, t.Line}] = traffic{t.Packets, t.Hops, t.Cycles}
	}
	lines := make([]lineCost, len(r.Lines))
	for k, l := range r.Lines {
		lines[k] = lineCost{l.File, l.File.Name, l.Line, l.Steps, l.Work, l.Reads, l.Writes, nil}
		if r.Network != nil {
			lines[k].traffic = new(sent[place{l.File, l.Line}])
		}
	}
	slices.SortFunc(lines, func(a, b lineCost) int {
		return diag.Span{File: a.source, From: a.Line}.Compare(diag.Span{File: b.source, From: b.Line})
	})
	return lines
}

// profile shows a table for each file.
func (p *page) profile(lines []lineCost) {
	for len(lines) > 0 {
		file, headings := lines[0].source, []string{"line", "steps", "work", "reads", "writes"}
		if lines[0].traffic != nil {
			headings = append(headings, "packets", "hops", "cycles")
		}
		rows := [][]string{append(headings, "source")}
		for ; len(lines) > 0 && lines[0].source == file; lines = lines[1:] {
			rows = append(rows, lines[0].cells())
		}
		p.section("Profile of " + file.Name)
		p.table(rows)
	}
}

func (l lineCost) cells() []string {
	cells := []string{strconv.Itoa(l.Line), prose.Number(l.Steps), prose.Number(l.Work), prose.Number(l.Reads), prose.Number(l.Writes)}
	if l.traffic != nil {
		cells = append(cells, prose.Number(l.Packets), prose.Number(l.Hops), prose.Number(l.Cycles))
	}
	return append(cells, diag.Shorten(strings.TrimSpace(l.source.Line(l.Line)), 60))
}

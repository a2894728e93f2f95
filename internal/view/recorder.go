package view

import (
	"fmt"
	"path/filepath"

	"pram/internal/driver"
	"pram/internal/present/prose"
	"pram/lang/ir"
	"pram/machine"
)

// recorder gathers what a page shows, from the machine, the network and the cluster.
type recorder struct {
	sources *sources
	summary *summary
	frames  *frames
	trips   *trips
	nodes   *nodes

	narrow      int64 // steps heard
	stopHearing func()
}

// newRecorder makes a recorder. In a program with spmd blocks, the window is one of time.
func newRecorder(program *ir.Program, window Window) *recorder {
	s := newSources(program.File)
	steps := window
	if program.Spmd {
		steps = Window{}
	}
	return &recorder{
		sources: s, summary: newSummary(), frames: newFrames(s, steps),
		trips: &trips{window: window, sources: s, room: tripBytes}, nodes: newNodes(s, window),
	}
}

func (r *recorder) attach(run *driver.Run, stopHearing func()) {
	r.stopHearing, r.nodes.cluster = stopHearing, run.Cluster
	if run.Lowering != nil && !run.Lowering.Report().BSP {
		r.trips.lay(run.Network)
	}
}

func (r *recorder) wants(step int64) bool { return r.narrow < mostNarrowSteps || r.frames.wants(step) }

// Step implements machine.Listener.
func (r *recorder) Step(s *machine.Step) error {
	if s.Active < narrowBelow {
		r.narrow++
	}
	if s.Node >= 0 {
		r.nodes.step(s)
		if r.narrow >= mostNarrowSteps {
			r.stopHearing() // an spmd block cannot be run in stretches
		}
	} else {
		r.summary.add(s)
	}
	r.frames.add(s)
	return nil
}

func (r *recorder) finish(run *driver.Run, result *driver.Result, err error) *recording {
	r.frames.end(result.Steps, run.Globals())
	page := &recording{
		Title: clip(filepath.Base(r.sources.files[0].Name), mostLetters), Facts: facts(result, err == nil),
		Variables: r.frames.variables.all, Frames: r.frames.kept, Activity: r.summary.activity(),
		Lines: lineCosts(result.Lines, r.sources), Fault: describeFault(err, r.sources),
		Omitted: r.frames.omissions(result.Steps, result.Spmd == nil),
	}
	if heard := r.summary.heard; heard < result.Steps {
		page.omit("To save time, the heat maps end at step %s, and the chart of active processors may miss later peaks.", prose.Number(heard))
	}
	var otherMaps int
	if page.Heat, otherMaps = r.summary.heat(); otherMaps > 0 && len(page.Omitted) > 0 {
		page.omit("Only the %d busiest arrays have heat maps.", mostHeatMaps)
	}
	if len(result.Lines) > mostCosts {
		page.omit("Only the %s costliest lines are listed.", prose.Number(mostCosts))
	}
	if r.trips.net != nil {
		r.trips.finish(page)
	}
	if result.Spmd != nil {
		r.nodes.finish(page, result.Spmd)
	}
	var whole bool
	if page.Files, whole = r.sources.texts(); !whole {
		page.omit("The source is too long to be shown in full.")
	}
	page.Sites = r.sources.sites
	return page
}

func (r *recording) omit(format string, args ...any) {
	r.Omitted = append(r.Omitted, fmt.Sprintf(format, args...))
}

package view

import (
	"cmp"
	"encoding/json"
	"fmt"

	"pram/internal/present/prose"
	"pram/machine"
)

// frames records the steps of a window while there is room, and then the run's end or its fault.
type frames struct {
	window    Window
	sources   *sources
	variables variables
	room      budget
	kept      []json.RawMessage

	first, last int64 // steps of the window that were kept
	failed      bool
	sampled     bool // some step has processors that are not drawn
	crowded     bool // some step uses variables that are not drawn
}

func newFrames(s *sources, window Window) *frames {
	return &frames{window: window, sources: s, room: frameBytes, variables: variables{shadows: map[identity]*shadow{}}}
}

func (f *frames) wants(step int64) bool {
	return f.room >= 0 && len(f.kept) < mostFrames && f.window.holds(step)
}

func (f *frames) add(s *machine.Step) {
	f.failed = s.Fault != nil
	if !f.failed && (s.Node >= 0 || !f.wants(s.Number)) {
		return
	}
	known := len(f.variables.all)
	drawn := drawStep(f, s)
	drawn.AfterGap = s.Number != f.last+1 || s.Node >= 0
	f.keep(drawn)
	f.room.spend(f.variables.all[known:])
	if s.Node < 0 && (!f.failed || !drawn.AfterGap) {
		f.first, f.last = cmp.Or(f.first, s.Number), s.Number
	}
}

// keep adds a frame even if it overdraws the room, since the shadows already count on it.
func (f *frames) keep(drawn *frame) {
	encoded, _ := json.Marshal(drawn) // it holds only ints and strings
	f.kept = append(f.kept, encoded)
	f.room -= budget(len(encoded))
}

// end adds a frame with the top-level variables, unless the run ended in a step that failed.
func (f *frames) end(steps int64, globals []machine.Variable) {
	if f.failed {
		return
	}
	final := &frame{Step: steps, Node: -1, Final: true}
	room := budget(finalBytes)
	for _, v := range globals {
		if room < 0 {
			f.crowded = true
			break
		}
		s := f.variables.find(identity{global: v.Name}, v.Name, v.Value)
		u := &use{Variable: s.id, Before: s.update(s.sample(v.Value)), After: map[int]string{}}
		final.Uses = append(final.Uses, u)
		room.spend([]any{u, f.variables.all[s.id]})
	}
	f.keep(final)
}

// omissions says what is missing. The steps are movable if --window chooses them.
func (f *frames) omissions(steps int64, movable bool) (sentences []string) {
	shown := fmt.Sprintf("Steps %s to %s of %s are shown in detail", prose.Number(f.first), prose.Number(f.last), prose.Number(steps))
	switch {
	case f.first <= 1 && f.last == steps:
	case f.first == 0:
		sentences = append(sentences, fmt.Sprintf("The window holds none of the run's %s.", prose.Count(steps, "step")))
	case movable:
		sentences = append(sentences, shown+": choose others with --window FROM..TO.")
	default:
		sentences = append(sentences, shown+".")
	}
	if f.sampled {
		sentences = append(sentences, fmt.Sprintf("Wide steps show up to %d of their processors, evenly spaced.", mostProcessors))
	}
	if f.crowded {
		sentences = append(sentences, "Steps that use many arrays show only the first.")
	}
	for _, v := range f.variables.all {
		if v.Stride > 1 {
			return append(sentences, fmt.Sprintf("Arrays of over %s cells are drawn in bands, each shaded by its first value.", prose.Number(mostCells)))
		}
	}
	return sentences
}

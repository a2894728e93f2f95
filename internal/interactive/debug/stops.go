package debug

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"pram/internal/present/prose"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine"
)

// place is a line of a file.
type place struct {
	file *diag.File
	line int
}

func placeOf(at diag.Span) place { return place{at.File, at.Line()} }

// name leaves out the file if it is the main one.
func (p place) name(main *diag.File) string {
	if p.file == main {
		return strconv.Itoa(p.line)
	}
	return fmt.Sprintf("%s:%d", diag.Sanitize(p.file.Name), p.line)
}

// phrase is the name as a sentence has it.
func (p place) phrase(main *diag.File) string {
	if p.file == main {
		return "line " + p.name(main)
	}
	return p.name(main)
}

// breakpoint has a place, a condition, or both.
type breakpoint struct {
	at        place
	condition *expression
	trial     trial // since the last `continue`
}

func (b *breakpoint) covers(at place) bool { return b.at.file == nil || b.at == at }

func (b *breakpoint) describe(main *diag.File) string {
	var parts []string
	if b.at.file != nil {
		parts = append(parts, "at "+b.at.phrase(main))
	}
	if b.condition != nil {
		parts = append(parts, "when "+b.condition.String())
	}
	return strings.Join(parts, " ")
}

// stops are where `continue` stops.
type stops struct {
	breaks  []*breakpoint
	watches []cell
}

// stopAt says why a step is one to stop at, if it is, and turns the focus there.
func (d *debugger) stopAt(ctx context.Context, step *machine.Step) (reason string) {
	for a := range step.Accesses {
		for _, watch := range d.stops.watches {
			if access := &step.Accesses[a]; access.Write && watch.isSetBy(access) {
				d.listener.focus = focus{cell: watch}
				return watch.event()
			}
		}
	}
	for _, b := range d.stops.breaks {
		if reason = d.reach(ctx, b, processorsOf(step, b.covers)); reason != "" {
			break
		}
	}
	return reason
}

// reach says why some processors at a breakpoint stop the run, if they do. A condition that fails does too.
func (d *debugger) reach(ctx context.Context, b *breakpoint, all iter.Seq[viewpoint]) (reason string) {
	if b.condition == nil {
		for range all {
			return "breakpoint"
		}
		return ""
	}
	var first *viewpoint
	count := 0
	t := d.evaluator().test(ctx, b.condition, all, func(w viewpoint) {
		if count++; first == nil || w.rank < first.rank {
			first = &w
		}
	})
	b.trial.tested, b.trial.unseen = b.trial.tested+t.tested, cmp.Or(b.trial.unseen, t.unseen)
	switch {
	case ctx.Err() != nil:
	case t.fault != nil:
		b.trial.fault, d.listener.focus = faultOf(*t.culprit, t.fault), focus{rank: t.culprit.rank}
		return "the condition cannot be evaluated"
	case count > 0:
		d.listener.focus, reason = focus{rank: first.rank}, b.condition.String()
		if count < t.tested {
			reason += " for " + first.label()
		}
		if count < t.tested && count > 1 {
			reason += " and " + prose.Count(count-1, "other")
		}
	}
	return reason
}

// reportConditions tells of the conditions that `continue` could not evaluate.
func (d *debugger) reportConditions() (fault error) {
	for _, b := range d.stops.breaks {
		if b.trial.tested == 0 && b.trial.unseen != nil && d.ended() {
			d.console.Printf("`%s` was never tested, since %s.\n", b.condition, b.trial.unseen)
		}
		fault, b.trial = cmp.Or(fault, b.trial.fault), trial{}
	}
	return fault
}

// watched is the present value of each watched scalar. One that is private to the first
// processor fills no cell, so its writes are not heard.
func (d *debugger) watched() []string {
	var texts []string
	for _, watch := range d.stops.watches {
		text := ""
		if watch.scalar != nil {
			for _, v := range d.run.Present([]*ir.Var{watch.scalar}) {
				text = watch.part(v.Value)
			}
		}
		texts = append(texts, text)
	}
	return texts
}

// runToStop steps until a breakpoint or a watch is reached, and returns which.
func (d *debugger) runToStop(ctx context.Context) (reason string, err error) {
	patient, stop := withGrace(ctx)
	defer stop()
	before := d.watched()
	wanted := func(step *machine.Step) bool {
		if step.Fault == nil {
			reason = d.stopAt(ctx, step)
		}
		return reason != "" || ctx.Err() != nil
	}
	for reason == "" && err == nil && !d.ended() {
		err = d.listenTo(ctx, patient, wanted)
		if err != nil || d.listener.frame != nil || ctx.Err() != nil {
			break
		}
		if reason = d.unheardStop(ctx, before); reason != "" && d.fault == nil {
			err = d.seek(ctx, d.position)
			d.listener.scalars = nil // the reason lies after the step
			return reason, err
		}
		d.showProgress()
	}
	return reason, err
}

// unheardStop looks for the stops that no listener hears: a private scalar, or a node's communication.
func (d *debugger) unheardStop(ctx context.Context, before []string) string {
	for k, now := range d.watched() {
		if now != before[k] {
			return fmt.Sprintf("%s is now %s", d.stops.watches[k].text, now)
		}
	}
	at, communicating := d.communicating()
	for _, b := range d.stops.breaks {
		if cluster := d.cluster(); communicating && b.covers(placeOf(at)) {
			if reason := d.reach(ctx, b, slices.Values([]viewpoint{nodeOf(cluster, cluster.Last())})); reason != "" {
				return reason
			}
		}
	}
	return ""
}

// findBreak reads LINE, FILE:LINE or a proc's name, and finds the first line from there on that can be stopped at.
func findBreak(program *ir.Program, text string) (place, error) {
	wanted, err := parseBreak(program, text)
	if err != nil {
		return place{}, err
	}
	var found place
	inspect(program, func(node ir.Node) {
		if takesTime(node) {
			if at := placeOf(node.Span()); at.file == wanted.file && at.line >= wanted.line && (found.file == nil || at.line < found.line) {
				found = at
			}
		}
	})
	if found.file == nil {
		return place{}, diag.Misuse("no step is taken at or after %s", wanted.phrase(program.File))
	}
	return found, nil
}

func parseBreak(program *ir.Program, text string) (place, error) {
	colon := strings.LastIndex(text, ":")
	line, err := strconv.Atoi(text[colon+1:])
	if err == nil && colon < 0 {
		return place{program.File, line}, nil
	}
	for _, proc := range program.Procs {
		switch {
		case proc.Name == text:
			return placeOf(proc.At), nil
		case err == nil && strings.TrimSuffix(proc.At.File.Name, ".pram") == strings.TrimSuffix(text[:colon], ".pram"):
			return place{proc.At.File, line}, nil
		}
	}
	if err == nil && text[:colon] == program.File.Name {
		return place{program.File, line}, nil
	}
	return place{}, diag.Misuse("`%s` is no line of this program, and no proc that it calls", diag.Shorten(text, 40)).
		Hint("write `break 7`, `break prefix:12`, `break scan` or `break if i == 5`")
}

// inspect visits every node that can run under the model.
func inspect(program *ir.Program, visit func(ir.Node)) {
	each := func(node ir.Node) bool {
		switch node.(type) {
		case *ir.Print, *ir.Assert:
			return false
		}
		visit(node)
		return true
	}
	program.Inspect(each)
}

func takesTime(node ir.Node) bool {
	switch s := node.(type) {
	case *ir.Assign, *ir.Unpack, *ir.If, *ir.While, *ir.Call, *ir.Choose, *ir.Send, *ir.Recv, *ir.Transfer, *ir.Sync:
		return true
	case *ir.Let:
		return s.Step
	case *ir.Declare:
		return s.Step
	case *ir.For:
		return s.Range.Step
	case *ir.Pardo:
		return s.Range.Step
	case *ir.Return:
		return s.Values != nil
	}
	return false
}

package debug

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"pram/internal/interactive/console"
	"pram/internal/report"
	"pram/internal/values"
	"pram/lang/diag"
	"pram/lang/ir"
)

func (d *debugger) commands() console.Commands {
	variables := func(before string) (string, []string) { return console.LastName(before), d.names }
	return console.Commands{
		{Names: []string{"step", "s", "next", "n"}, Argument: "[N]", Summary: "take one step, or N", Run: d.step},
		{Names: []string{"back", "b"}, Argument: "[N]", Summary: "go back one step, or N", Run: d.back},
		{Names: []string{"continue", "c"}, Summary: "run to a breakpoint, a watch, a fault or the end", Run: d.resume},
		{Names: []string{"goto", "g", "go"}, Argument: "N", Summary: "go to step N; 0 is the start", Run: d.jump},
		{Names: []string{"break"}, Argument: "[PLACE] [if C]", Summary: "stop at a LINE, FILE:LINE or PROC; alone, list the stops", Run: d.addBreak, Complete: variables},
		{Names: []string{"watch", "w"}, Argument: "CELL", Summary: "stop when x, A[3] or any cell of A is written", Run: d.addWatch, Complete: variables},
		{Names: []string{"clear"}, Summary: "remove all breakpoints and watches", Run: d.clear},
		{Names: []string{"show"}, Argument: "[CELL]", Summary: "draw this step again, around a cell", Run: d.show, Complete: variables},
		{Names: []string{"who"}, Argument: "[K]", Summary: "list processors and variables, from the K-th, or node K", Run: d.who},
		{Names: []string{"print", "p", "vars"}, Argument: "[EXPR] [if C]", Summary: "evaluate an expression; alone, list the top level", Run: d.print, Complete: variables},
		{Names: []string{"list", "l"}, Summary: "show the source around this step", Run: d.list},
		{Names: []string{"help", "h", "?"}, Summary: "show this list", Run: d.help},
		{Names: []string{"quit", "q", "exit"}, Summary: "leave the stepper", Run: func(context.Context, string) error { return console.ErrQuit }},
	}
}

// Help lists the stepper's commands.
func Help() string { return new(debugger).commands().Help() }

func (d *debugger) help(context.Context, string) error {
	d.console.Printf("%s", Help())
	return nil
}

// number reads a command's argument.
func number(text string, unless int64) (int64, error) {
	if text == "" {
		return unless, nil
	}
	return values.AtLeast(0, text)
}

func (d *debugger) step(ctx context.Context, argument string) error {
	n, err := number(argument, 1)
	if err != nil || d.atEnd() {
		return err
	}
	return d.visit(ctx, d.position+min(n, theEnd-d.position))
}

// atEnd tells the user if there is no going on.
func (d *debugger) atEnd() bool {
	if d.ended() {
		d.console.Printf("The run has ended. `back` and `goto N` return to a step, and `quit` leaves.\n")
	}
	return d.ended()
}

func (d *debugger) back(ctx context.Context, argument string) error {
	n, err := number(argument, 1)
	if err != nil {
		return err
	}
	return d.visit(ctx, d.shown()-n)
}

func (d *debugger) jump(ctx context.Context, argument string) error {
	n, err := number(argument, 0)
	if err != nil {
		return err
	}
	return d.visit(ctx, n)
}

func (d *debugger) visit(ctx context.Context, step int64) error {
	if err := d.seek(ctx, step); err != nil {
		return err
	}
	return d.display(ctx, "")
}

func (d *debugger) resume(ctx context.Context, _ string) error {
	if d.atEnd() {
		return nil
	}
	if len(d.stops.breaks)+len(d.stops.watches) == 0 {
		return d.visit(ctx, theEnd)
	}
	reason, err := d.runToStop(ctx)
	if err != nil {
		return err
	}
	return cmp.Or(d.display(ctx, reason), d.reportConditions())
}

func (d *debugger) addBreak(_ context.Context, argument string) error {
	where, condition, err := cutCondition("break", argument)
	b := &breakpoint{condition: condition}
	if err == nil && where != "" {
		b.at, err = findBreak(d.job.Program, where)
	}
	if err == nil && condition != nil {
		err = d.evaluator().check(condition, func(name string) bool { return d.local[name] })
	}
	if err != nil {
		return err
	}
	main := d.job.Program.File
	if argument != "" && !slices.ContainsFunc(d.stops.breaks, func(old *breakpoint) bool { return old.describe(main) == b.describe(main) }) {
		d.stops.breaks = append(d.stops.breaks, b)
	}
	d.listStops()
	return nil
}

func (d *debugger) addWatch(_ context.Context, argument string) error {
	watch, err := d.knownCell(argument)
	if err != nil {
		return err
	}
	if !d.watchable[watch.name] {
		return diag.Misuse("`%s` has no cells of its own: it is private to a processor, or names another array", watch.name).
			Hint("watch an array by the name in its declaration, or use `break` and `who`")
	}
	for _, v := range slices.Concat(d.origin.Variables, d.job.Program.Globals) {
		if v.Name == watch.name && !v.Type.IsArray() {
			watch.scalar = v
		}
	}
	if !slices.ContainsFunc(d.stops.watches, func(c cell) bool { return c.text == watch.text }) {
		d.stops.watches = append(d.stops.watches, watch)
	}
	d.listStops()
	return nil
}

// knownCell reads a cell, and refuses one that can be seen not to exist.
func (d *debugger) knownCell(text string) (cell, error) {
	c, err := parseCell(text)
	if err != nil {
		return c, err
	}
	if !slices.Contains(d.names, c.name) {
		return c, diag.Misuse("there is no variable `%s`", c.name).Suggest(c.name, d.names)
	}
	if !slices.ContainsFunc(d.types[c.name], func(t ir.Type) bool { _, ok := c.member(t); return ok }) {
		t := d.types[c.name][0].Cell()
		return c, diag.Misuse("there is no `%s`: a cell of %s is %s", diag.Shorten(c.text, 40), c.name, cmp.Or(report.Fields(t), t.String()))
	}
	if value, found := d.global(c.name); found && c.indices != nil {
		if _, ok := c.position(value); !ok {
			return c, diag.Misuse("there is no cell `%s`: %s is %s", c.text, c.name, report.Type(value))
		}
	}
	return c, nil
}

func (d *debugger) clear(context.Context, string) error {
	d.stops = stops{}
	d.listStops()
	return nil
}

func (d *debugger) listStops() {
	var all []string
	for _, b := range d.stops.breaks {
		all = append(all, b.describe(d.job.Program.File))
	}
	for _, watch := range d.stops.watches {
		all = append(all, "when "+watch.event())
	}
	if all == nil {
		all = []string{"only at a fault or the end"}
	}
	d.console.Printf("`continue` stops %s.\n", strings.Join(all, ", and "))
}

func (d *debugger) show(ctx context.Context, argument string) (err error) {
	var at cell
	if argument != "" {
		if at, err = d.knownCell(argument); err != nil {
			return err
		}
	}
	d.listener.focus.cell, d.listener.focus.atFault = at, d.listener.failed
	return d.visit(ctx, d.shown())
}

func (d *debugger) who(ctx context.Context, argument string) error {
	k, err := number(argument, 0)
	if err != nil {
		return err
	}
	if cluster := d.cluster(); cluster != nil && (argument != "" || d.listener.frame == nil) {
		return d.listNode(cluster, k)
	}
	if rank := int32(min(k, math.MaxInt32)); rank != d.listener.focus.rank && d.listener.frame != nil {
		d.listener.focus.rank = rank
		if err := d.seek(ctx, d.shown()); err != nil {
			return err
		}
	}
	return d.listProcessors()
}

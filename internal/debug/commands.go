package debug

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"pram/internal/console"
	"pram/internal/driver"
	"pram/internal/report"
	"pram/internal/values"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine"
)

// debugger is a stepper with a prompt.
type debugger struct {
	*stepper
	stops          stops
	outer          []*ir.Var       // a session's variables
	communications []diag.Span     // every send, recv, put, get and sync
	names          []string        // of every variable
	watchable      map[string]bool // names of cells, and of top-level variables
}

// Run steps through a job until the user quits. If the job has then run to its end, the finished run
// is returned, for a session to keep. Otherwise it has been undone, and the run is nil. Outer lists the
// variables of job.State.
func Run(c *console.Console, job driver.Job, outer []*ir.Var) (*driver.Run, error) {
	s, err := newStepper(c, job)
	if err != nil {
		return nil, err
	}
	d := &debugger{stepper: s, outer: outer, watchable: map[string]bool{}}
	d.survey()
	defer func(complete console.Completer) { c.Complete = complete }(c.Complete)
	c.Complete = d.commands().Complete
	c.Printf("%s\n", c.Style.Dim("Enter takes a step, `help` lists the commands, and `quit` leaves."))
	if err = d.converse(); err != nil || !d.finished {
		d.discard()
	}
	return d.run, err
}

func (d *debugger) survey() {
	variables := slices.Concat(d.outer, d.job.Program.Globals)
	stored := map[*ir.Var]bool{}
	inspect(d.job.Program, func(node ir.Node) {
		switch node := node.(type) {
		case *ir.Name:
			variables = append(variables, node.Var)
		case *ir.Declare:
			stored[node.Var] = true
		case *ir.Send, *ir.Recv, *ir.Transfer, *ir.Sync:
			d.communications = append(d.communications, node.Span())
		}
	})
	for _, v := range variables {
		if v.Name != "" {
			d.names = append(d.names, v.Name)
			d.watchable[v.Name] = d.watchable[v.Name] || v.Global || v.Shared || stored[v]
		}
	}
}

func (d *debugger) converse() error {
	commands := d.commands()
	for line := "step"; ; {
		err := d.console.Do(func(ctx context.Context) error { return commands.Run(ctx, line) })
		if errors.Is(err, console.ErrQuit) {
			return nil
		}
		if d.run == nil {
			return err
		}
		d.console.Report(err)
		if line, err = d.read(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// read takes the REPL's spelling of a command too.
func (d *debugger) read() (string, error) {
	for {
		line, err := d.console.Line("debug> ")
		line = strings.TrimSpace(line)
		switch {
		case errors.Is(err, console.ErrInterrupt), strings.HasPrefix(line, "#"):
		case line == "":
			return "step", err
		default:
			d.console.Remember(line)
			return strings.TrimPrefix(line, ":"), err
		}
	}
}

func (d *debugger) commands() console.Commands {
	variables := func(before string) (string, []string) { return console.LastName(before), d.names }
	return console.Commands{
		{Names: []string{"step", "s", "next", "n"}, Argument: "[N]", Summary: "take one step, or N", Run: d.step},
		{Names: []string{"back", "b"}, Argument: "[N]", Summary: "go back one step, or N", Run: d.back},
		{Names: []string{"continue", "c"}, Summary: "run to a breakpoint, a watch, a fault or the end", Run: d.resume},
		{Names: []string{"goto", "g", "go"}, Argument: "N", Summary: "go to step N; 0 is the start", Run: d.jump},
		{Names: []string{"break"}, Argument: "[PLACE]", Summary: "stop at a LINE, a FILE:LINE or a PROC; alone, list the stops", Run: d.addBreak},
		{Names: []string{"watch", "w"}, Argument: "CELL", Summary: "stop when x, A[3] or any cell of A is written", Run: d.addWatch, Complete: variables},
		{Names: []string{"clear"}, Summary: "remove all breakpoints and watches", Run: d.clear},
		{Names: []string{"show"}, Argument: "[CELL]", Summary: "draw this step again, around a cell", Run: d.show, Complete: variables},
		{Names: []string{"who"}, Argument: "[K]", Summary: "list active processors and their variables, from the K-th, or node K", Run: d.who},
		{Names: []string{"print", "p", "vars"}, Argument: "[CELL]", Summary: "print a top-level variable or cell, or all of them", Run: d.print, Complete: variables},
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
	n, err := values.Int(text)
	if err == nil && n < 0 {
		err = console.Misuse("`%s` is negative", text)
	}
	return n, err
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
	return d.display(ctx, reason)
}

func (d *debugger) addBreak(_ context.Context, argument string) error {
	if argument != "" {
		at, err := findBreak(d.job.Program, argument)
		if err != nil {
			return err
		}
		if !slices.Contains(d.stops.breaks, at) {
			d.stops.breaks = append(d.stops.breaks, at)
		}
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
		return console.Misuse("`%s` has no cells of its own: it is private to a processor, or names another array", watch.name).
			Hint("watch an array by the name in its declaration, or use `break` and `who`")
	}
	for _, v := range slices.Concat(d.outer, d.job.Program.Globals) {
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
		return c, console.Misuse("there is no variable `%s`", c.name).Suggest(c.name, d.names)
	}
	if value, found := d.global(c.name); found && c.indices != nil {
		if _, ok := c.position(value); !ok {
			return c, console.Misuse("there is no cell `%s`: %s is %s", c.text, c.name, report.Type(value))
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
	for _, at := range d.stops.breaks {
		all = append(all, "at line "+at.name(d.job.Program.File))
	}
	for _, watch := range d.stops.watches {
		all = append(all, "when "+watch.text+" is written")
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
	d.ear.focus.cell, d.ear.focus.atFault = at, d.ear.failed
	return d.visit(ctx, d.shown())
}

func (d *debugger) who(ctx context.Context, argument string) error {
	k, err := number(argument, 0)
	if err != nil {
		return err
	}
	if cluster := d.cluster(); cluster != nil && (argument != "" || d.ear.frame == nil) {
		return d.listNode(cluster, k)
	}
	if rank := int32(min(k, math.MaxInt32)); rank != d.ear.focus.rank && d.ear.frame != nil {
		d.ear.focus.rank = rank
		if err := d.seek(ctx, d.shown()); err != nil {
			return err
		}
	}
	return d.listProcessors()
}

// global finds a top-level variable that has been declared.
func (d *debugger) global(name string) (machine.Value, bool) {
	for _, v := range d.globals() {
		if v.Name == name {
			return v.Value, true
		}
	}
	return machine.Value{}, false
}

func (d *debugger) globals() []machine.Variable {
	own := d.run.Globals()
	outer := slices.DeleteFunc(d.run.Present(d.outer), func(v machine.Variable) bool {
		return slices.ContainsFunc(own, func(o machine.Variable) bool { return o.Name == v.Name })
	})
	return append(outer, own...)
}

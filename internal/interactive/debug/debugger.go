package debug

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"pram"
	"pram/internal/interactive/console"
	"pram/lang"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine"
)

// debugger is a stepper with a prompt.
type debugger struct {
	*stepper
	stops          stops
	evaluating     *evaluator           // nil until it is needed
	communications []diag.Span          // every send, recv, put, get and sync
	names          []string             // of every variable
	types          map[string][]ir.Type // that the variables of each name have
	local          map[string]bool      // names that some variable has below the top level
	watchable      map[string]bool      // names of cells, and of top-level variables
}

// Origin is how a job's program was checked, so that expressions can be checked in its scope.
type Origin struct {
	Options   lang.Options
	Whole     bool      // it is a whole program, and no typed entry
	Earlier   []Text    // the entries of a session
	Variables []*ir.Var // that those have declared, which are in job.State
}

// Text is an entry of a session, which may be a Whole program.
type Text struct {
	File  *diag.File
	Whole bool
}

// Run steps through a job until the user quits. If the job has then run to its end, the finished run
// is returned, for a session to keep. Otherwise it has been undone, and the run is nil.
func Run(c *console.Console, job pram.Job, origin Origin) (*pram.Run, error) {
	s, err := newStepper(c, job, origin)
	if err != nil {
		return nil, err
	}
	d := &debugger{stepper: s, types: map[string][]ir.Type{}, local: map[string]bool{}, watchable: map[string]bool{}}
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
	variables := slices.Concat(d.origin.Variables, d.job.Program.Globals)
	stored := map[*ir.Var]bool{}
	for _, proc := range d.job.Program.Procs {
		variables = append(variables, proc.Params...)
	}
	d.job.Program.Inspect(func(node ir.Node) bool {
		switch node := node.(type) {
		case *ir.Name:
			variables = append(variables, node.Var)
		case *ir.Declare:
			variables, stored[node.Var] = append(variables, node.Var), true
		case *ir.Let:
			variables = append(variables, node.Vars...)
		case *ir.Call:
			variables = append(variables, node.Results...)
		case *ir.Unpack:
			variables = append(variables, node.Vars...)
		case *ir.For:
			variables = append(variables, node.Index)
		case *ir.Pardo:
			variables = append(variables, node.Index)
		case *ir.Send, *ir.Recv, *ir.Transfer, *ir.Sync:
			d.communications = append(d.communications, node.Span())
		}
		return true
	})
	for _, v := range variables {
		if v != nil && v.Name != "" {
			if _, known := d.local[v.Name]; !known {
				d.names = append(d.names, v.Name)
			}
			if !slices.Contains(d.types[v.Name], v.Type) {
				d.types[v.Name] = append(d.types[v.Name], v.Type)
			}
			d.local[v.Name] = d.local[v.Name] || !v.Global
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

// global finds a top-level variable that has been declared.
func (d *debugger) global(name string) (machine.Value, bool) {
	for _, v := range d.globals() {
		if v.Name == name {
			return v.Value, true
		}
	}
	return machine.Value{}, false
}

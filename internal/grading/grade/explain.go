package grade

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pram"
	"pram/internal/report"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine"
)

// How much of a run feedback shows.
const (
	shownCells   = 24
	shownLine    = 400 // characters of one value or message
	shownDetail  = 4000
	shownPrinted = 1000 // bytes
)

// aboutText words a fault that a program's text shows without any run.
func aboutText(err error) Finding {
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		f := finding(diag.Shorten(fault.Message, shownLine), rendered(report.Faults(err)...))
		if fault.Kind == diag.Syntax {
			f.Cause = "a syntax error"
		}
		return f
	}
	return finding(err.Error(), "")
}

func rendered(faults ...*diag.Error) string {
	return diag.Shorten(strings.TrimSuffix(diag.List(faults).Render(false), "\n"), shownDetail)
}

// cause names a failure without any of its data.
func (a attempt) cause() string {
	switch {
	case a.checkerFault != nil:
		return "the exercise's checker failed"
	case a.fault == nil:
		return "wrong answer"
	case a.fault.Kind == diag.Limit:
		return "stopped at a limit"
	}
	return "an error"
}

// inGeneral is all that a student learns of a hidden test's failure.
func (a attempt) inGeneral() string { return a.cause() + " on a hidden input" }

// explain shows a failed attempt: its input, then expected beside actual, or the fault.
func (t *trial) explain(ctx context.Context, a attempt) Finding {
	var detail strings.Builder
	show := func(label, name string, value machine.Value) {
		fmt.Fprintf(&detail, "%-9s %s = %s\n", label, name, diag.Shorten(value.Shortened(shownCells), shownLine))
	}
	for _, name := range slices.Concat(t.Params, t.InputNames()) {
		show("input", name, a.Values[name])
	}
	message := a.mistake
	if a.fault != nil {
		fault := t.forStudents(a.fault)
		message = diag.Shorten(fault.Message, shownLine)
		detail.WriteString(rendered(fault) + "\n")
	} else {
		for _, expected := range a.Answer {
			at := slices.IndexFunc(a.run.Outputs, func(v machine.Variable) bool { return v.Name == expected.Name })
			show(t.expectedLabel(), expected.Name, expected.Value)
			show("actual", expected.Name, a.run.Outputs[at].Value)
		}
	}
	if a.checkerFault != nil {
		message = a.cause() + ": " + diag.Shorten(a.checkerFault.Message, shownLine)
		detail.WriteString(rendered(a.checkerFault) + "\n")
	}
	detail.WriteString(a.circumstances() + t.printed(ctx, a))
	f := finding(fmt.Sprintf("at %s, %s", a.Case, message), strings.TrimSuffix(detail.String(), "\n"))
	f.Cause, f.size = a.cause(), a.Size
	return f
}

func (t *trial) expectedLabel() string {
	if t.Checker != nil {
		return "one right"
	}
	return "expected"
}

// forStudents rewords the faults whose advice is another model or a higher limit, which a grader does not give.
func (t *trial) forStudents(fault *diag.Error) *diag.Error {
	if fault.Kind == diag.Conflict {
		reworded := *fault
		reworded.Help, _, _ = strings.Cut(fault.Help, ", or allow")
		return reworded.Note("this exercise's model is %s, whatever the program's model line says", t.Model)
	}
	if fault.Kind != diag.Limit {
		return fault
	}
	reworded := &diag.Error{Kind: diag.Limit, Span: fault.Span, Calls: fault.Calls}
	switch pram.LimitOf(fault) {
	case "memory":
		reworded.Message = fmt.Sprintf("the run needs more than %d MiB of memory", memoryLimit>>20)
	case "processors":
		reworded.Message = "the run starts too many processors"
	case "depth":
		reworded.Message, reworded.Help = "calls nest too deeply", "look for a recursion that misses its base case"
	default:
		reworded.Message, reworded.Help = "the run takes far too long", "look for an endless loop, or for far more work than the exercise needs"
	}
	return reworded
}

// circumstances gives what else it takes to repeat an attempt.
func (a attempt) circumstances() string {
	s := a.job.Settings
	text := fmt.Sprintf("run with  --model %s --seed %d", s.Model, s.Seed)
	if s.Machine != "" {
		text += " --machine " + s.Machine
	}
	if s.Procs != 0 {
		text += fmt.Sprint(" --procs ", s.Procs)
	}
	if s.Layout != "" {
		text += " --layout " + s.Layout
	}
	switch a.job.Winner {
	case machine.FirstWriter:
		text += ", but with the first writer winning"
	case machine.LastWriter:
		text += ", but with the last writer winning"
	}
	return text + "\n"
}

// printed repeats an attempt for the start of what it prints. Graded runs drop their lines, so that
// debugging output never costs a student anything.
func (t *trial) printed(ctx context.Context, a attempt) string {
	if !prints(a.job.Program) {
		return ""
	}
	var lines strings.Builder
	a.job.Print, a.job.Settings.Limits.Print = &lines, shownPrinted
	a.job.Settings.Limits.Effort = testsEffort / 4 / int64(len(t.Tests))
	resources := t.resources
	resources.share = memoryLimit // or a second try would print the lines again
	if _, err := resources.run(ctx, a.job); lines.Len() > 0 && slices.Contains([]string{"print", "effort"}, pram.LimitOf(err)) {
		lines.WriteString("...\n")
	}
	if lines.Len() == 0 {
		return ""
	}
	return "printed\n" + lines.String()
}

func prints(program *ir.Program) (found bool) {
	visit := func(node ir.Node) bool {
		_, isPrint := node.(*ir.Print)
		found = found || isPrint
		return !found
	}
	program.Inspect(visit)
	return found
}

package repl

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"pram"
	"pram/internal/interactive/debug"
	"pram/internal/report"
	"pram/internal/values"
	"pram/lang"
	"pram/lang/diag"
	"pram/lang/ir"
)

// source is a text to run, with its data.
type source struct {
	file        *diag.File
	input       string   // a JSON file of values
	assignments []string // name=value
	model       string   // overrides the text's model line
	loaded      bool     // it is a whole program, and was not typed
}

// entry is a text that has run.
type entry struct {
	source   source
	analysis *lang.Analysis
	job      pram.Job
	result   *pram.Result // nil unless it was kept
}

func (r *REPL) newFile(text string) *diag.File {
	r.typed++
	return diag.NewFile(fmt.Sprintf("entry %d", r.typed), text)
}

func (r *REPL) defines(name string) bool { return slices.Contains(r.names.Names(), name) }

// attempt checks a text and hands its job to try. The session changes only if try returns a finished run.
func (r *REPL) attempt(s source, try func(pram.Job) (*pram.Run, error)) error {
	analysis := r.names.Analyze(s.file, s.loaded)
	program := analysis.Program()
	if program == nil {
		return analysis.Errors
	}
	r.console.Report(analysis.Warnings.Err())
	defer r.names.Rollback()
	given, err := (&values.Reader{Program: program, Open: r.loader.Open}).ReadAll(s.input, s.assignments)
	if err != nil {
		return err
	}
	r.loader.Opened = append(r.loader.Opened, given.Files...)
	job := pram.Job{Program: program, Settings: r.settings, Values: given.Values, Notes: given.Notes, State: r.state, Progress: r.console.ShowProgress}
	job.Settings.Model = cmp.Or(s.model, program.Model, r.settings.Model)
	r.last = &entry{source: s, analysis: analysis, job: job}
	run, err := try(job)
	if run == nil {
		return err
	}
	r.last.result, r.kept = run.Summary(), append(r.kept, *r.last)
	r.describe(program, run)
	run.Keep()
	r.names.Commit()
	r.release(program)
	r.adoptModel(job.Settings.Model)
	return nil
}

// release frees the arrays whose names a program has reused.
func (r *REPL) release(program *ir.Program) {
	reused := false
	for _, v := range program.Globals {
		reused = reused || r.arrays[v.Name]
		r.arrays[v.Name] = v.Type.IsArray()
	}
	if reused {
		r.state.Retain(r.names.Variables())
	}
}

// enter runs a text, and keeps what it does unless it fails.
func (r *REPL) enter(ctx context.Context, s source) error {
	return r.attempt(s, func(job pram.Job) (*pram.Run, error) {
		job.Print = r.console.Prints()
		run, err := finish(ctx, job)
		if err != nil && report.Fault(err).Kind == diag.Conflict {
			report.Fault(err).Help += "\nnothing has changed: `:debug` steps through this entry, and `:compare` tries other models"
		}
		return run, err
	})
}

// finish runs a job to its end, or undoes it.
func finish(ctx context.Context, job pram.Job) (*pram.Run, error) {
	run, err := job.Start()
	if err != nil {
		return nil, err
	}
	if err := pram.Guard(func() error { return run.Run(ctx) }); err != nil {
		run.Discard()
		return nil, err
	}
	return run, nil
}

// sourceOf is the statement that a command is given or, without one, the entry that has just failed.
func (r *REPL) sourceOf(text string) (source, error) {
	switch {
	case text != "":
		return source{file: r.newFile(text)}, nil
	case r.last != nil && r.last.result == nil:
		return r.last.source, nil
	}
	return source{}, diag.Misuse("name a statement, since the last entry did not fail").Hint("write one after the command, as in `:debug scan(A, +)`")
}

func (r *REPL) debug(_ context.Context, text string) error {
	s, err := r.sourceOf(text)
	if err != nil {
		return err
	}
	origin := debug.Origin{Options: r.loader.Options(), Whole: s.loaded, Variables: r.names.Variables()}
	for _, e := range r.kept {
		origin.Earlier = append(origin.Earlier, debug.Text{File: e.source.file, Whole: e.source.loaded})
	}
	return r.attempt(s, func(job pram.Job) (*pram.Run, error) {
		run, err := debug.Run(r.console, job, origin)
		if run == nil && err == nil {
			r.remark("The entry did not run to its end, so nothing has changed.")
		}
		return run, err
	})
}

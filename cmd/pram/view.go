package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"pram/internal/driver"
	"pram/internal/files"
	"pram/internal/prose"
	"pram/internal/view"
	"pram/lang/diag"
)

// viewFlags ask `pram run` for pictures of the run.
type viewFlags struct {
	HTML   string      `group:"Pictures" name:"html" placeholder:"FILE" predictor:"file" help:"Write a web page that replays the run."`
	Trace  string      `group:"Pictures" placeholder:"FILE" predictor:"file" help:"Write the run's timeline as a Chrome trace, which Perfetto opens."`
	Window view.Window `group:"Pictures" placeholder:"FROM..TO" help:"The steps, or the times of an spmd program, that the page and the trace show."`
}

// run runs a job and writes the files asked for, also if it fails, but not if it is interrupted.
func (f *viewFlags) run(ctx context.Context, job driver.Job, inputs []string, notes io.Writer) (*driver.Result, error) {
	if *f == (viewFlags{}) {
		return job.Run(ctx)
	}
	if err := f.check(inputs); err != nil {
		return nil, err
	}
	recording, fault := view.Record(ctx, job, view.Options{Page: f.HTML != "", Trace: f.Trace != "", Window: f.Window})
	if recording == nil || errors.Is(fault, context.Canceled) {
		return nil, fault
	}
	if err := f.write(recording, inputs, notes); err != nil {
		return nil, err
	}
	return recording.Result, fault
}

// check refuses, before the run, what would fail after it.
func (f *viewFlags) check(inputs []string) error {
	page, _ := filepath.Abs(f.HTML)
	trace, _ := filepath.Abs(f.Trace)
	switch {
	case f.HTML == "" && f.Trace == "":
		return diag.Errorf(diag.Input, diag.Span{}, "--window needs --html or --trace")
	case page == trace:
		return diag.Errorf(diag.Input, diag.Span{}, "--html and --trace name the same file")
	}
	for _, path := range []string{f.HTML, f.Trace} {
		if err := files.CheckOutput(path, inputs); path != "" && err != nil {
			return err
		}
	}
	return nil
}

func (f *viewFlags) write(recording *view.Recording, inputs []string, notes io.Writer) error {
	if f.HTML != "" {
		if err := files.Write(f.HTML, inputs, recording.WritePage); err != nil {
			return err
		}
	}
	if f.Trace == "" {
		return nil
	}
	if end, cut := recording.TraceEnd(); cut {
		fmt.Fprintf(notes, "note: the trace is full at %s; choose another part with --window FROM..TO\n", prose.Decimal(end))
	}
	return files.Write(f.Trace, inputs, recording.WriteTrace)
}

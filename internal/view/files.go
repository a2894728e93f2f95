package view

import (
	"context"
	"errors"
	"fmt"
	"io"

	"pram/internal/driver"
	"pram/internal/files"
	"pram/internal/present/prose"
	"pram/lang/diag"
)

// Files are where the pictures of a run go. An empty path asks for none.
type Files struct {
	HTML, Trace string
	Window      Window
}

// Run runs a job and writes the files, also if it fails, but not if it is interrupted. No file
// may be one of the inputs.
func (f Files) Run(ctx context.Context, job driver.Job, inputs []string, notes io.Writer) (*driver.Result, error) {
	if f == (Files{}) {
		return job.Run(ctx)
	}
	if f.HTML == "" && f.Trace == "" {
		return nil, diag.Misuse("--window needs --html or --trace")
	}
	if err := files.CheckOutputs([]string{f.HTML, f.Trace}, inputs); err != nil {
		return nil, err
	}
	recording, fault := Record(ctx, job, Options{Page: f.HTML != "", Trace: f.Trace != "", Window: f.Window})
	if recording == nil || errors.Is(fault, context.Canceled) {
		return nil, fault
	}
	if err := f.write(recording, inputs, notes); err != nil {
		return nil, err
	}
	return recording.Result, fault
}

func (f Files) write(recording *Recording, inputs []string, notes io.Writer) error {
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

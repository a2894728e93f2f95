// Package view records a run, and writes it as a page that replays it or as a Chrome trace.
//
// A recording is bounded, whatever the run: a window of it is kept in detail, and the whole of it
// in summary. The page draws what was recorded, and knows nothing of what programs mean.
package view

import (
	"context"
	"errors"
	"io"

	"pram/internal/driver"
	"pram/lang/diag"
)

// Options says what to record.
type Options struct {
	Page, Trace bool
	Window      Window
}

// Recording is a run that has ended, with what was kept of it.
type Recording struct {
	Run    *driver.Run
	Result *driver.Result

	page  *recording
	trace *trace
}

// Record runs a job to its end or its fault. The recording is nil if the run never started, or
// if its data did not fit.
func Record(ctx context.Context, job driver.Job, options Options) (r *Recording, err error) {
	profiled := job.Profile
	var page *recorder
	var observers observers
	var events *trace
	if options.Page {
		page = newRecorder(job.Program, options.Window)
		job.Listeners = append(job.Listeners, page)
		job.Watch, job.Profile = page.trips.watch, true
		observers = append(observers, page.nodes)
	}
	if options.Trace {
		events = newTrace(job.Program, options.Window)
		observers = append(observers, events)
		if !job.Program.Spmd {
			job.Listeners = append(job.Listeners, events)
		}
	}
	job.Observer = observers
	err = driver.Guard(func() error {
		run, err := job.Start()
		if err != nil {
			return err
		}
		if page != nil {
			page.nodes.cluster = run.Cluster
		}
		result, err := run.Finish(ctx)
		if fault, ok := errors.AsType[*diag.Error](err); ok && fault.Kind == diag.Input {
			return err
		}
		r = &Recording{Run: run, Result: result, trace: events}
		if page != nil {
			r.page, result.Profiled = page.finish(run, result, err), profiled
		}
		return err
	})
	return r, err
}

// WritePage writes one HTML file that needs no other. It needs Options.Page.
func (r *Recording) WritePage(w io.Writer) error { return writePage(w, r.page) }

// TraceEnd returns the time at which the trace was cut for its size, if it was.
func (r *Recording) TraceEnd() (time float64, cut bool) { return r.trace.cutAt, r.trace.room < 0 }

// WriteTrace writes JSON in Chrome's trace event format. It needs Options.Trace.
func (r *Recording) WriteTrace(w io.Writer) error { return r.trace.write(w, r.Result) }

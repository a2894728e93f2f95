// Package view records a run, and writes it as a page that replays it or as a Chrome trace.
//
// A recording is bounded, whatever the run: a window of it is kept in detail, and the whole of it
// in summary. The page draws what was recorded, and knows nothing of what programs mean.
//
// Only Files touches the operating system, so Record also runs in a browser. Another page can show
// its result by way of Modules and WriteJSON.
package view

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"

	"pram"
	"pram/emulate/spmd"
	"pram/lang/diag"
)

// Options says what to record.
type Options struct {
	Page, Trace bool
	Window      Window
}

// Recording is a run that has ended, with what was kept of it.
type Recording struct {
	Result *pram.Result

	page  *recording
	trace *trace
}

// Record runs a job to its end or its fault. The recording is nil if the run never started, or
// if its data did not fit.
func Record(ctx context.Context, job pram.Job, options Options) (r *Recording, err error) {
	err = pram.Guard(func() error {
		w, err := start(job, options)
		if err != nil {
			return err
		}
		result, err := w.finish(ctx)
		if fault, ok := errors.AsType[*diag.Error](err); ok && fault.Kind == diag.Input {
			return err
		}
		r = &Recording{Result: result, trace: w.trace}
		if w.page != nil {
			r.page, result.Profiled = w.page.finish(result, err), job.Profile
		}
		return err
	})
	return r, err
}

func start(job pram.Job, options Options) (w *watcher, err error) {
	w = &watcher{window: options.Window, others: job.Listeners}
	var all observers
	if job.Observer != nil {
		all = append(all, job.Observer)
	}
	if options.Page {
		w.page = newRecorder(job, options.Window)
		job.Watch, job.Profile, all = w.page.trips.watch, true, append(all, w.page.nodes)
	}
	if options.Trace {
		w.trace = newTrace(job.Program, options.Window)
		all = append(all, w.trace)
	}
	job.Listeners, job.Observer = w.audience(int64(math.Ceil(max(1, options.Window.From)))), all
	if w.run, err = job.Start(); err == nil && w.page != nil {
		w.page.attach(w.run, func() { w.run.Listen(w.others...) })
	}
	return w, err
}

// WriteJSON writes what `mount`, in Modules, takes as a recording. It needs Options.Page.
func (r *Recording) WriteJSON(w io.Writer) error { return json.NewEncoder(w).Encode(r.page) }

// WritePage writes one HTML file that needs no other. It needs Options.Page.
func (r *Recording) WritePage(w io.Writer) error { return writePage(w, r.page) }

// TraceEnd returns the time at which the trace was cut for its size, if it was.
func (r *Recording) TraceEnd() (time float64, cut bool) { return r.trace.cutAt, r.trace.room < 0 }

// WriteTrace writes JSON in Chrome's trace event format. It needs Options.Trace.
func (r *Recording) WriteTrace(w io.Writer) error { return r.trace.write(w, r.Result) }

// observers passes a timeline on to each of its members.
type observers []spmd.Observer

func (all observers) Interval(i spmd.Interval) {
	for _, o := range all {
		o.Interval(i)
	}
}

func (all observers) Message(m spmd.Message) {
	for _, o := range all {
		o.Message(m)
	}
}

func (all observers) Superstep(s spmd.Superstep) {
	for _, o := range all {
		o.Superstep(s)
	}
}

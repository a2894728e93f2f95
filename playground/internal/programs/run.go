package programs

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"pram"
	"pram/internal/present/prose"
	"pram/internal/present/terminal"
	"pram/internal/report"
	"pram/internal/view"
	"pram/lang/diag"
	"pram/playground/internal/worker"
)

// A run is quick if it stays below either. The count is for a slow or busy device.
const quickTime, quickActions = time.Second, 1_000_000

// outcome is a run that started. Its texts have a terminal's colours.
type outcome struct {
	Outputs []output      `json:"outputs"`
	Facts   []view.Fact   `json:"facts"`
	Notes   []string      `json:"notes"`
	Report  string        `json:"report"`
	Fault   *worker.Fault `json:"fault"`
	Quick   bool          `json:"quick"` // enough to be recorded without asking
}

type output struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// run lets nobody listen to the steps, so that it goes at the engine's full speed.
func run(c worker.Call, p program) (*outcome, error) {
	job, err := p.job(c)
	if err != nil {
		return nil, err
	}
	job.Adopt, job.Print, job.Progress = true, terminal.SafeWriter(c.Print), progress(c)
	start := time.Now()
	result, err := job.Run(c)
	if result == nil || err != nil && report.Fault(err).Kind == diag.Input {
		return nil, err
	}
	style := terminal.Style{Colour: true}
	o := &outcome{Facts: view.Facts(result, err == nil), Notes: report.Notes(result), Fault: worker.Explain(err)}
	o.Quick = time.Since(start) < quickTime || result.Actions < quickActions
	for _, v := range result.Outputs {
		o.Outputs = append(o.Outputs, output{v.Name, report.Value(style, v.Value)})
	}
	if err != nil {
		o.Report = o.Fault.Text
		return o, nil
	}
	var text strings.Builder
	err = report.Text(&text, style, result)
	o.Report = text.String()
	return o, err
}

// progress tells the page how far a run has come, a few times a second.
func progress(c worker.Call) func(steps, work int64) {
	const every = 200 * time.Millisecond
	last := time.Now()
	return func(steps, work int64) {
		if time.Since(last) > every {
			last = time.Now()
			c.Emit("progress", "step "+prose.Number(steps)+", work "+prose.Number(work))
		}
	}
}

// reportJSON gives what `pram run --json` writes. It runs the program again, since the outputs may be too large to keep.
func reportJSON(c worker.Call, p program) (string, error) {
	var result *pram.Result
	job, err := p.job(c)
	if job.Adopt = true; job.Settings.Model != "" {
		job.Settings.ModelSetBy = "--model"
	}
	if err == nil {
		result, err = job.Run(c)
	}
	var text strings.Builder
	switch {
	case err == nil:
		err = report.JSON(&text, result)
	case !errors.Is(err, context.Canceled):
		err = report.ErrorJSON(&text, err)
	}
	return text.String(), err
}

// record runs the program again for the viewer, whose recording has the costs of each line too.
func record(c worker.Call, p program) (json.RawMessage, error) {
	job, err := p.job(c)
	if err != nil {
		return nil, err
	}
	options := view.Options{Page: true}
	if err := options.Window.UnmarshalText([]byte(p.Settings["window"])); err != nil {
		return nil, report.Fault(err).About("window")
	}
	job.Adopt, job.Progress = true, progress(c)
	recording, err := view.Record(c, job, options)
	if recording == nil || errors.Is(err, context.Canceled) { // any other fault is what the replay is to show
		return nil, err
	}
	var text bytes.Buffer
	err = recording.WriteJSON(&text)
	return text.Bytes(), err
}

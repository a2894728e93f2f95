package repl

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"pram"
	"pram/internal/files"
	"pram/internal/view"
	"pram/lang"
	"pram/lang/diag"
	"pram/machine"
)

const defaultPage = "view.html"

func (r *REPL) view(ctx context.Context, argument string) error {
	path, options, err := parseView(argument)
	if err != nil {
		return err
	}
	if r.last == nil {
		return diag.Misuse("there is no entry to view yet")
	}
	page := files.Report{Path: path, Format: files.HTML}
	if err := files.Check(r.loader.Opened, page); err != nil && r.Show == nil {
		return err
	}
	job, err := r.beforeLast(ctx)
	var recording *view.Recording
	if err == nil {
		recording, err = view.Record(ctx, job, options)
	}
	if pram.LimitOf(err) == "memory" && (recording == nil || r.last.result != nil) {
		return diag.Errorf(diag.Limit, diag.Span{}, "the session holds too much to run its entries again beside it").
			Hint("view a smaller example, or raise the limit").About("max-memory")
	}
	if recording == nil || ctx.Err() != nil { // any other fault is what the page is to show
		return err
	}
	if r.Show != nil {
		return r.Show(recording)
	}
	if err := page.Write(r.loader.Opened, recording.WritePage); err != nil {
		return err
	}
	r.console.Printf("Wrote %s. Open it in a browser.\n", diag.Sanitize(path))
	return nil
}

func parseView(argument string) (path string, options view.Options, err error) {
	path, options.Page = argument, true
	if last := argument[strings.LastIndex(argument, " ")+1:]; strings.IndexAny(last, "0123456789") == 0 && strings.Contains(last, "..") {
		path, err = strings.TrimSuffix(argument, last), options.Window.UnmarshalText([]byte(last))
	}
	if path = strings.Trim(path, `" `); path == "" {
		path = defaultPage
	}
	if !slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(path))) {
		err = diag.Misuse("`%s` is no name for a web page", diag.Shorten(path, 40)).Hint("enter a statement first, then write `:view` or `:view NAME.html`")
	}
	return path, options, err
}

// beforeLast returns the last entry's job on the state that it began with. It gets there by running
// the earlier entries again, apart from the session, so that no entry pays for keeping an old state.
func (r *REPL) beforeLast(ctx context.Context) (job pram.Job, err error) {
	entries := r.kept
	if r.last.result == nil {
		entries = append(slices.Clip(entries), *r.last)
	}
	names, state := lang.NewSession(r.loader.Options()), machine.NewState()
	for k, e := range entries {
		job = e.job
		job.State, job.Settings.Limits.Memory = state, r.spareMemory()
		analysis := names.Analyze(e.source.file, e.source.loaded)
		if job.Program, err = analysis.Program(), analysis.Errors.Err(); err != nil || k == len(entries)-1 {
			break
		}
		run, err := finish(ctx, job)
		if err != nil {
			return job, err
		}
		run.Keep()
		names.Commit()
		state.Retain(names.Variables())
	}
	return job, err
}

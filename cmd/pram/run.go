package main

import (
	"bufio"
	"cmp"
	"context"
	"io"

	"pram"
	"pram/internal/present/prose"
	"pram/internal/present/terminal"
	"pram/internal/report"
	"pram/internal/view"
)

type runCmd struct {
	JSON    bool `help:"Write the report, or the error, as one JSON object. Printed lines go to standard error."`
	Profile bool `help:"Report the costs of each line and each proc."`

	View     viewFlags    `embed:""`
	Settings settingFlags `embed:""`
	Program  programArgs  `embed:""`
}

// viewFlags are the fields of view.Files.
type viewFlags struct {
	HTML   string      `group:"Pictures" name:"html" placeholder:"FILE" predictor:"file" help:"Write a web page that replays the run."`
	Trace  string      `group:"Pictures" placeholder:"FILE" predictor:"file" help:"Write the run's timeline as a Chrome trace, which Perfetto opens."`
	Window view.Window `group:"Pictures" placeholder:"FROM..TO" help:"The steps, or the times of an spmd program, that the page and the trace show."`
}

func (*runCmd) Help() string {
	return `Values and flags come in any order. An input that has no value and no default is drawn at random.

Examples:

	pram run sum.pram 'A=[3,1,2]'
	pram run sum.pram A=@numbers.txt --model erew --json
	pram run prefix_sums --html run.html
	pram run prefix_sums n=2^20 --procs 64 --profile
	pram run prefix_sums n=2^20 --machine hypercube --procs 1024`
}

func (c *runCmd) Run(s *streams) error {
	job, err := c.Program.job(c.Settings.settings(), s)
	if err != nil {
		return err
	}
	job.Adopt, job.Profile = true, c.Profile
	printed := s.out
	if c.JSON {
		printed = s.err
	}
	result, err := c.runWatched(interruptible(), job, printed, s.err)
	if err != nil {
		return err
	}
	if c.JSON {
		return report.JSON(s.out, result)
	}
	return report.Text(s.out, terminal.StyleFor(s.out), result)
}

// runWatched runs a job, with its printed lines on one stream and its progress on another.
func (c *runCmd) runWatched(ctx context.Context, job pram.Job, printed, status io.Writer) (*pram.Result, error) {
	progress := terminal.NewProgress(status)
	defer progress.Clear()
	lines := bufio.NewWriter(terminal.SafeWriter(progress.Above(printed)))
	job.Print = lines
	job.Progress = func(steps, work int64) {
		_ = lines.Flush() // the last Flush reports a failure
		progress.Update("running: step %s, work %s (Ctrl-C stops)", prose.Number(steps), prose.Number(work))
	}
	result, err := view.Files(c.View).Run(ctx, job, c.Program.files(), progress.Above(status))
	return result, cmp.Or(err, lines.Flush())
}

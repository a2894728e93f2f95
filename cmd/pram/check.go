package main

import (
	"fmt"

	"pram/internal/present/terminal"
	"pram/internal/report"
	"pram/lang/diag"
)

type checkCmd struct {
	Files []string `arg:"" name:"file" predictor:"program" help:"The programs to check."`
	JSON  bool     `help:"Write the verdict, or the first error, as one JSON object."`

	Source sourceFlags `embed:""`
}

func (*checkCmd) Help() string {
	return `Finds faults of syntax, names and types. A conflict depends on the data, so only a run finds it.

Examples:

	pram check sum.pram
	pram check *.pram`
}

func (c *checkCmd) Run(s *streams) error {
	status := succeeded
	for _, path := range c.Files {
		_, err := c.Source.loader().Load(path)
		switch {
		case err != nil && c.JSON:
			return err
		case err != nil:
			report.Error(s.err, terminal.StyleFor(s.err), err)
			status = max(status, statusOf(err))
		case !c.JSON:
			fmt.Fprintf(s.out, "%s: %s\n", diag.Sanitize(path), terminal.StyleFor(s.out).Green("ok"))
		}
	}
	if c.JSON {
		return report.Encode(s.out, map[string]any{"format": report.Format, "ok": true, "files": c.Files})
	}
	return exitStatus(status)
}

package main

import (
	"cmp"
	"fmt"
	"slices"

	"pram/internal/present/terminal"
	"pram/internal/report"
	"pram/lang"
	"pram/lang/diag"
)

type checkCmd struct {
	Files []string `arg:"" name:"file" predictor:"program" help:"The programs to check."`
	JSON  bool     `help:"Write the verdict, with the errors and warnings, as one JSON object."`

	Source sourceFlags `embed:""`
}

func (*checkCmd) Help() string {
	return `Finds faults of syntax, names and types, and warns of likely mistakes. A conflict depends on the data, so only a run finds it.

Examples:

	pram check sum.pram
	pram check *.pram`
}

// findings is what --json writes. Error is the first of Errors.
type findings struct {
	Format   int         `json:"format"`
	OK       bool        `json:"ok"`
	Files    []string    `json:"files"`
	Error    *diag.Error `json:"error,omitzero"`
	Errors   diag.List   `json:"errors"`
	Warnings diag.List   `json:"warnings"`
}

func (c *checkCmd) Run(s *streams) error {
	collectLessOften()
	status, all := succeeded, findings{Format: report.Format, Files: c.Files, Errors: diag.List{}, Warnings: diag.List{}}
	for _, path := range c.Files {
		errors, warnings := c.check(path)
		all.Errors, all.Warnings = append(all.Errors, errors.Listed()...), append(all.Warnings, warnings.Listed()...)
		if len(errors) > 0 {
			status = max(status, statusOf(errors))
		}
		if found := slices.Concat(errors, warnings); len(found) > 0 && !c.JSON {
			report.Error(s.err, terminal.StyleFor(s.err), found)
		}
		if len(errors) == 0 && !c.JSON {
			fmt.Fprintf(s.out, "%s: %s\n", diag.Sanitize(path), terminal.StyleFor(s.out).Green("ok"))
		}
	}
	if all.OK = status == succeeded; !all.OK {
		all.Error = all.Errors[0]
	}
	if c.JSON {
		return cmp.Or(report.Encode(s.out, all), error(exitStatus(status)))
	}
	return exitStatus(status)
}

func (c *checkCmd) check(path string) (errors, warnings diag.List) {
	loader := c.Source.loader()
	file, err := loader.Source(path)
	if err != nil {
		return report.Faults(err), nil
	}
	analysis := lang.Analyze(file, loader.Options())
	return analysis.Errors, analysis.Warnings
}

package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"pram/examples"
	"pram/lang/diag"
)

type examplesCmd struct {
	Name string `arg:"" optional:"" help:"The example to print."`
}

func (*examplesCmd) Help() string {
	return `Every example runs by its name, from any folder.

Examples:

	pram examples
	pram examples list_ranking > mine.pram
	pram run list_ranking n=1000`
}

func (c *examplesCmd) Run(s *streams) error {
	if example, found := examples.Lookup(c.Name); found {
		_, err := io.WriteString(s.out, example.Text)
		return err
	}
	if c.Name != "" {
		return diag.Errorf(diag.Input, diag.Span{}, "there is no example `%s`", c.Name).
			Hint("`pram examples` lists them").Suggest(c.Name, examples.Names())
	}
	table := tabwriter.NewWriter(s.out, 0, 0, 2, ' ', 0)
	for _, example := range examples.All() {
		fmt.Fprintf(table, "%s\t%s\n", example.Name, example.Summary())
	}
	return table.Flush()
}

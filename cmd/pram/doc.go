package main

import (
	"pram/internal/manual"
	"pram/internal/present/terminal"
)

type docCmd struct {
	Name   string `arg:"" optional:"" help:"A module, a proc, a built-in, or 'builtins'."`
	Source bool   `help:"Show the code of each proc too."`
}

func (*docCmd) Help() string {
	return `Each library proc states the model that it needs, its time and its work.

Examples:

	pram doc
	pram doc sort
	pram doc scan --source`
}

func (c *docCmd) Run(s *streams) error {
	library, err := manual.Open(terminal.StyleFor(s.out))
	if err != nil {
		return err
	}
	library.Source = c.Source
	page := library.Index()
	if c.Name != "" {
		if page, err = library.Page(c.Name); err != nil {
			return err
		}
	}
	return s.print(page)
}

package main

import (
	"pram/internal/interactive/console"
	"pram/internal/interactive/debug"
)

type debugCmd struct {
	Settings settingFlags `embed:""`
	Program  programArgs  `embed:""`
}

func (*debugCmd) Help() string {
	return `Shows the lines being run, and who reads and writes which cell. At its prompt:

` + debug.Help() + `
Examples:

	pram debug sum 'A=[3,1,4,1,5]'
	pram debug broadcast --model erew`
}

func (c *debugCmd) Run(s *streams) error {
	job, err := c.Program.job(c.Settings.settings(), s)
	if err != nil {
		return err
	}
	return converse(s, func(prompt *console.Console) error {
		_, err := debug.Run(prompt, job, debug.Origin{Options: c.Program.Source.loader().Options(), Whole: true})
		return err
	})
}

package main

import (
	"pram/internal/console"
	"pram/internal/debug"
	"pram/internal/driver"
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
	program, given, err := c.Program.load()
	if err != nil {
		return err
	}
	return converse(s, func(prompt *console.Console) error {
		_, err := debug.Run(prompt, driver.Job{Program: program, Settings: c.Settings.settings(), Values: given}, nil)
		return err
	})
}

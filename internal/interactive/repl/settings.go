package repl

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"pram/emulate"
	"pram/internal/driver"
	"pram/internal/values"
	"pram/lang/ir"
)

// none takes a network or a number of processors away.
const none = "none"

// setting makes a command that shows the settings, after changing one if it is given a value.
func (r *REPL) setting(change func(s *driver.Settings, value string) error) func(context.Context, string) error {
	return func(_ context.Context, value string) error {
		settings := r.settings
		if value != "" {
			if err := change(&settings, strings.ToLower(value)); err != nil {
				return err
			}
			if err := settings.Validate(); err != nil {
				return err
			}
		}
		r.settings = settings
		r.showSettings()
		return nil
	}
}

func setModel(s *driver.Settings, name string) error {
	s.Model = name
	return nil
}

func setLayout(s *driver.Settings, name string) error {
	s.Layout = name
	return nil
}

// setMachine lets the network take its own default size if it has none of the present one.
func setMachine(s *driver.Settings, name string) error {
	s.Machine, s.Fail = driver.MachineNamed(name), nil
	if s.Validate() != nil {
		s.Procs = 0
	}
	return nil
}

func setProcs(s *driver.Settings, text string) (err error) {
	if s.Procs = 0; text != none {
		s.Procs, err = values.AtLeast(1, text)
	}
	return err
}

func setSeed(s *driver.Settings, text string) error {
	seed, err := values.AtLeast(0, text)
	s.Seed = uint64(seed)
	return err
}

// adoptModel lets an entry's model line stay in force.
func (r *REPL) adoptModel(name string) {
	before := modelOf(r.settings)
	if r.settings.Model = name; modelOf(r.settings) != before {
		r.remark("The model is now " + modelOf(r.settings) + ".")
	}
}

// modelOf is the full name of the model of valid settings.
func modelOf(s driver.Settings) string {
	model, _ := s.ModelOf(&ir.Program{})
	return model.String()
}

func (r *REPL) showSettings() {
	s := r.settings
	text := "model " + modelOf(s)
	if s.Machine != "" {
		text += fmt.Sprintf(", machine %s, layout %s", s.Machine, cmp.Or(s.Layout, emulate.Hash.String()))
	} else if s.Layout != "" {
		text += fmt.Sprintf(", layout %s (once there is a :machine)", s.Layout)
	}
	if s.Procs > 0 {
		text += fmt.Sprintf(", procs %d", s.Procs)
	}
	r.console.Printf("%s, seed %d\n", text, s.Seed)
}

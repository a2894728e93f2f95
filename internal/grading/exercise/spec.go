// Package exercise reads an exercise's folder, works out its tests, and writes the folders made from it.
//
// Reading has two stages. Read checks all that needs no run: it decodes exercise.toml, and compiles each
// piece of pram in it as a small program. Cases then runs the generators, the formulas and the reference,
// and returns inputs with their answers and ceilings. Any fault on the way is the exercise's, and is
// shown at the line that the instructor wrote.
//
// An exercise is read from an fs.FS. Only Load looks at the disk.
package exercise

import (
	"pram"
	"pram/emulate/spmd"
	"pram/internal/growth"
	"pram/machine"
)

// Format is the newest version of exercise.toml and answers.json that this release reads.
const Format = 1

// The files of an exercise. A handout has answers in place of a reference.
const (
	SpecFile      = "exercise.toml"
	ReferenceFile = "reference.pram"
	StarterFile   = "starter.pram"
	CheckerFile   = "checker.pram"
	AnswersFile   = "answers.json"
)

// The params that a test's `sizes` and `procs` set, and that growth is stated in.
const (
	SizeParam  = "n"
	ProcsParam = "p"
)

// Spec is the contents of exercise.toml.
type Spec struct {
	Format    int    `toml:"format"`
	Title     string `toml:"title"`
	Statement string `toml:"statement,omitempty,multiline"`
	Secret    string `toml:"secret,omitempty"` // seeds the hidden tests

	Types     []string `toml:"types,omitempty"`  // the records that inputs and outputs use
	Params    []string `toml:"params,omitempty"` // those that no input's size implies
	Inputs    []string `toml:"inputs"`
	Outputs   []string `toml:"outputs"`
	Tolerance float64  `toml:"tolerance"`          // for floats
	LargestN  int64    `toml:"largest_n,omitzero"` // that the problem promises, or 0
	// OutputWeights splits each test's points among the outputs. Without it they are all or nothing.
	OutputWeights map[string]float64 `toml:"output_weights,omitempty,inline"`

	Model              machine.Model `toml:"model"`
	ModelPoints        float64       `toml:"model_points"`
	Library            []string      `toml:"library"` // MODULE or MODULE.PROC
	ForbidBuiltins     []string      `toml:"forbid_builtins,omitempty"`
	MaxReferences      int           `toml:"max_references"`
	ForbidDataInRanges bool          `toml:"forbid_data_in_ranges,omitempty"`

	Machine  *Machine  `toml:"machine"`
	Ceilings []Ceiling `toml:"ceiling"`
	Tests    []Test    `toml:"test"`
}

// Machine is the network that runs an exercise. A price that is nil has its default.
type Machine struct {
	Name           string         `toml:"name"`
	Procs          string         `toml:"procs,omitempty"` // a formula
	Layout         string         `toml:"layout,omitempty"`
	Spmd           bool           `toml:"spmd,omitempty"`
	NeighboursOnly bool           `toml:"neighbours_only,omitempty"`
	Tc             *float64       `toml:"tc"`
	Ts             *float64       `toml:"ts"`
	Th             *float64       `toml:"th"`
	Tw             *float64       `toml:"tw"`
	G              *float64       `toml:"g"`
	L              *float64       `toml:"l"`
	O              *float64       `toml:"o"`
	Switching      spmd.Switching `toml:"switching,omitzero"`
}

// Ceiling bounds one cost.
type Ceiling struct {
	On         Metric   `toml:"on"`
	AtMost     string   `toml:"at_most"`               // a formula
	Growth     Order    `toml:"growth,omitempty"`      // empty for that of AtMost
	LowerBound Order    `toml:"lower_bound,omitempty"` // a growth that no right program can beat
	Points     *float64 `toml:"points"`
}

// Order is an order of growth, such as "n / p + log p". The TOML encoder would write a bare Sum as a list of tables.
type Order struct{ growth.Sum }

// Test is a group of inputs that earn their points together. It has Values and Files, or else Sizes and Generate.
type Test struct {
	Name     string            `toml:"name"`
	Points   *float64          `toml:"points"`
	Hidden   bool              `toml:"hidden,omitempty"`
	Growth   bool              `toml:"growth,omitempty"` // growth is judged across its sizes
	Sizes    []int64           `toml:"sizes,omitempty"`
	Procs    []int64           `toml:"procs,omitempty"` // each input runs on each number of processors
	Repeat   int               `toml:"repeat,omitzero"`
	Generate string            `toml:"generate,omitempty,multiline"` // statements that fill the inputs
	Params   map[string]string `toml:"params,omitempty,inline"`      // formulas in n
	Values   map[string]any    `toml:"values,omitempty,inline"`
	Files    map[string]string `toml:"files,omitempty,inline"` // in the exercise's folder
}

func defaultSpec() Spec {
	return Spec{Tolerance: 1e-9, ModelPoints: 1, MaxReferences: 8}
}

// Worth is the test's points.
func (t Test) Worth() float64 { return valueOr(t.Points, 1) }

func (t Test) fixed() bool { return t.Values != nil || t.Files != nil }

// Worth is the ceiling's points.
func (c Ceiling) Worth() float64 { return valueOr(c.Points, 1) }

// MaxPoints is what full marks are worth.
func (s *Spec) MaxPoints() float64 {
	points := s.ModelPoints
	for _, test := range s.Tests {
		points += test.Worth()
	}
	for _, ceiling := range s.Ceilings {
		points += ceiling.Worth()
	}
	return points
}

// Spmd reports whether the exercise is solved by passing messages.
func (s *Spec) Spmd() bool { return s.Machine != nil && s.Machine.Spmd }

// settings are those of a run on the machine, with as many nodes as usual.
func (m *Machine) settings() pram.Settings {
	s := pram.Defaults()
	s.Machine, s.Layout = m.Name, m.Layout
	for name, price := range map[string]*float64{"tc": m.Tc, "ts": m.Ts, "th": m.Th, "tw": m.Tw, "g": m.G, "l": m.L, "o": m.O} {
		s.Give(name, price)
	}
	if m.Switching != spmd.Cut { // the default, which must not count as a price that was given
		s.Switching = m.Switching.String()
	}
	return s
}

func valueOr(given *float64, usual float64) float64 {
	if given == nil {
		return usual
	}
	return *given
}

package exercise

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"

	"pram/internal/driver"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine"
)

const maxWords = 1 << 24 // in the inputs and answers of all cases, which stay in memory

// Case is one input of a test, with all that grading needs to know about it.
type Case struct {
	Size     int64                    // n
	Settings driver.Settings          // the model, machine and seed
	Values   map[string]machine.Value // the inputs, and the params that a submission declares
	Ceilings []float64                // one per ceiling of the exercise
	Answer   []machine.Variable       // the reference's outputs, in the exercise's order
	Labour   int64                    // the reference's work and hops, which limits are scaled to

	params map[string]machine.Value // n and all others
}

// Cases makes each test's inputs, from the smallest up, and finds their answers. Only hidden
// inputs depend on the seed, so a handout's answers hold for every seed.
func (e *Exercise) Cases(ctx context.Context, seed uint64) ([][]*Case, error) {
	solve, err := e.solver()
	if err != nil {
		return nil, Blame(err)
	}
	all, words := make([][]*Case, len(e.Tests)), 0
	for k, test := range e.Tests {
		for at, size := range sizesOf(test) {
			c, err := e.makeCase(ctx, k, size, e.seedOf(test, seed, at))
			if err == nil {
				err = solve(ctx, test.Name, at, c)
			}
			if err != nil {
				return nil, Blame(during(err, test, size))
			}
			if words += c.words(); words > maxWords {
				return nil, Blame(e.fault(test.Name, "the tests' inputs and answers hold more than %d numbers", maxWords))
			}
			all[k] = append(all[k], c)
		}
	}
	return all, nil
}

// sizesOf has an entry per case. A fixed test has one, which its values override.
func sizesOf(test Test) []int64 {
	if test.Values != nil {
		return []int64{0}
	}
	return slices.Sorted(slices.Values(slices.Repeat(test.Sizes, max(test.Repeat, 1))))
}

func during(err error, test Test, size int64) error {
	fault, ok := errors.AsType[*diag.Error](err)
	switch {
	case !ok:
		return err
	case test.Values != nil:
		return fault.Note("this was in test %q", test.Name)
	}
	return fault.Note("this was in test %q, at n = %d", test.Name, size)
}

type seeds struct{ input, run uint64 }

// seedOf is one-way, so a hidden input that gets out tells nothing of the others. A visible case
// runs with a small seed that a student can type.
func (e *Exercise) seedOf(test Test, seed uint64, at int) seeds {
	key := fmt.Sprintf("%q %d", test.Name, at)
	if test.Hidden {
		key += fmt.Sprintf(" %q %d", e.Secret, seed)
	}
	digest := sha256.Sum256([]byte(key))
	s := seeds{input: binary.BigEndian.Uint64(digest[:]), run: uint64(at) + 1}
	if test.Hidden {
		s.run = uint64(binary.BigEndian.Uint32(digest[8:]))
	}
	return s
}

func (e *Exercise) settings() driver.Settings {
	s := driver.Defaults()
	s.Model = e.Model.String()
	if m := e.Machine; m != nil {
		s.Machine, s.Layout, s.Prices = m.Name, m.Layout, m.prices()
	}
	return s
}

func (e *Exercise) makeCase(ctx context.Context, test int, size int64, seed seeds) (*Case, error) {
	c := &Case{Settings: e.settings(), params: map[string]machine.Value{SizeParam: machine.Int(size)}}
	c.Settings.Seed = seed.run
	if err := e.fill(ctx, c, e.recipes[test], seed.input); err != nil {
		return nil, err
	}
	c.Size = c.params[SizeParam].Fields[0][0]
	if e.procs != nil {
		procs, err := e.procs.At(ctx, c)
		if err != nil {
			return nil, err
		}
		if c.Settings.Procs = int64(procs); procs < 1 {
			return nil, e.fault("procs", "the machine would have %v nodes", procs)
		}
	}
	for _, bound := range e.bounds {
		most, err := bound.At(ctx, c)
		if err != nil {
			return nil, err
		}
		c.Ceilings = append(c.Ceilings, most)
	}
	return c, nil
}

// fill sets a case's values and params. Fixed values go through the interface, whose sizes they imply.
func (e *Exercise) fill(ctx context.Context, c *Case, r recipe, seed uint64) error {
	job := driver.Job{Program: e.Interface, Settings: driver.Defaults(), Values: r.fixed}
	if r.generator != nil {
		job.Program, job.Values = r.generator, maps.Clone(c.params)
		job.Settings.Seed, job.Settings.Model = seed, r.generator.Model
		for _, name := range e.paramNames()[1:] {
			value, err := r.params[name].At(ctx, c)
			if err != nil {
				return err
			}
			job.Values[name] = machine.Int(int64(value))
		}
	}
	run, err := job.Start()
	if err != nil {
		return err
	}
	if _, err := run.Finish(ctx); err != nil {
		return err
	}
	c.Values = map[string]machine.Value{}
	for _, global := range run.Globals() {
		if slices.Contains(e.paramNames(), global.Name) {
			c.params[global.Name] = global.Value
		}
		if slices.Contains(e.InputNames(), global.Name) || slices.Contains(e.Params, global.Name) {
			c.Values[global.Name] = global.Value
		}
	}
	return nil
}

func (c *Case) words() (words int) {
	for _, value := range c.Values {
		words += value.Cells() * len(value.Fields)
	}
	for _, output := range c.Answer {
		words += output.Value.Cells() * len(output.Value.Fields)
	}
	return words
}

// Job runs a program on the case. The machine copies the values, so no run can change them.
func (c *Case) Job(program *ir.Program) driver.Job {
	return driver.Job{Program: program, Settings: c.Settings, Values: c.Values}
}

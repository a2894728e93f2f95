package exercise

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pram/internal/grading/tomlfile"
)

const (
	maxCases  = 2000
	maxPoints = 1e6
)

// validate checks what the types of Spec do not.
func (e *Exercise) validate() error {
	switch fault := e.source.Fault; {
	case !e.source.Has("model"):
		return fault("model", "the key `model` is missing").Hint("add a line such as `model = \"erew\"` above the first table")
	case strings.TrimSpace(e.Title) == "":
		return fault("title", "the exercise has no `title`")
	case len(e.Outputs) == 0:
		return fault("outputs", "the exercise has no `outputs`").Hint("add a line such as `outputs = [\"S: int[n]\"]`")
	case !IsPoints(e.ModelPoints):
		return fault("model_points", "points are a number from 0 to a million")
	case !(e.Tolerance >= 0 && e.Tolerance < 1):
		return fault("tolerance", "the tolerance is a number from 0 to below 1")
	case e.LargestN < 0:
		return fault("largest_n", "a size cannot be negative")
	case e.MaxReferences < 1:
		return fault("max_references", "a statement needs at least one reference")
	}
	for _, stage := range []func() error{e.validateLibrary, e.validateBuiltins, e.validateMachine, e.validateTests, e.validateCeilings} {
		if err := stage(); err != nil {
			return err
		}
	}
	return nil
}

// IsPoints reports whether something may be worth so many points.
func IsPoints(points float64) bool { return points >= 0 && points <= maxPoints }

func (e *Exercise) validateMachine() error {
	switch m := e.Machine; {
	case m == nil:
		return nil
	case m.Name == "":
		return e.source.Fault("machine", "the machine has no `name`").Hint("name a network, such as \"hypercube\" or \"complete\"")
	case m.isLogP() && !m.Spmd:
		return e.source.Fault("machine.name", "LogP prices messages, so it needs `spmd = true`")
	case m.NeighboursOnly && (!m.Spmd || m.IsBSP() || m.isLogP()):
		return e.source.Fault("machine.neighbours_only", "this rule is for messages, so it needs `spmd = true` and a network")
	}
	return e.placed(e.settings().Validate(), "machine")
}

func (e *Exercise) validateCeilings() error {
	for k := range e.Ceilings {
		c := &e.Ceilings[k]
		c.On = Metric(strings.ToLower(string(c.On)))
		switch fault, at := e.source.Fault, tomlfile.Path("ceiling", k); {
		case !slices.Contains(e.Metrics(), c.On) && !e.StaysZero(c.On): // verifying reports the latter
			return fault(at+".on", "this exercise's machine has no cost `%s`", c.On).
				Hint("`on` is one of %v; `time` needs `spmd = true`, or `procs` in every test", e.Metrics())
		case slices.ContainsFunc(e.Ceilings[:k], func(d Ceiling) bool { return d.On == c.On }):
			return fault(at+".on", "there are two ceilings on %s", c.On)
		case c.AtMost == "":
			return fault(at, "the ceiling on %s has no `at_most`", c.On).Hint("add a line such as `at_most = \"8 * log2(n) + 20\"`")
		case !IsPoints(c.Worth()):
			return fault(at+".points", "points are a number from 0 to a million")
		}
	}
	return nil
}

func (e *Exercise) validateTests() error {
	cases, points := 0, 0.0
	for k, test := range e.Tests {
		if key, problem := e.problemWith(test, e.Tests[:k]); problem != "" {
			return e.source.Fault(tomlfile.Path("test", k, key), "test %d (%q) %s", k+1, test.Name, problem)
		}
		points += test.Worth()
		if cases += max(len(test.Sizes), 1) * max(len(test.Procs), 1) * max(test.Repeat, 1); cases > maxCases {
			return e.source.Fault(tomlfile.Path("test", k), "the tests have more than %d inputs in all", maxCases)
		}
	}
	if points == 0 {
		return e.source.Fault("test.0", "no test is worth any points")
	}
	return nil
}

func (e *Exercise) problemWith(test Test, earlier []Test) (key, problem string) {
	generated := test.Generate != "" || test.Sizes != nil || test.Params != nil || test.Repeat != 0
	switch {
	case test.Name == "":
		return "name", "has no `name`"
	case slices.ContainsFunc(earlier, func(t Test) bool { return t.Name == test.Name }):
		return "name", "has the name of an earlier test"
	case !IsPoints(test.Worth()):
		return "points", "needs `points` from 0 to a million"
	case test.Procs != nil && (len(test.Procs) == 0 || slices.Min(test.Procs) < 1):
		return "procs", "needs `procs`, each 1 or more"
	case generated == test.fixed():
		return "values", "needs either `values` or `files`, or else `sizes` and `generate`"
	case !generated && test.Growth && test.Procs == nil:
		return "growth", "has one input, so it shows no growth"
	case !generated:
		return "", ""
	case len(test.Sizes) == 0 || slices.Min(test.Sizes) < 0:
		return "sizes", "needs `sizes`, each 0 or more"
	case test.Generate == "" && len(e.Inputs) > 0:
		return "generate", "needs `generate`, the statements that fill its inputs"
	case test.Repeat < 0 || test.Repeat > maxCases:
		return "repeat", fmt.Sprintf("needs `repeat` from 1 to %d", maxCases)
	case test.Hidden && e.Secret == "":
		return "hidden", "is hidden, so the exercise needs a `secret`: any long random text"
	}
	return "", ""
}

func (e *Exercise) validateOutputWeights() error {
	if e.OutputWeights == nil {
		return nil
	}
	var outputs []string
	for _, output := range e.Interface.Outputs {
		outputs = append(outputs, output.Name)
	}
	weights := slices.Collect(maps.Values(e.OutputWeights))
	switch fault := e.source.Fault; {
	case e.has(CheckerFile):
		return fault("output_weights", "a checker judges an answer as a whole, so the outputs can have no weights")
	case !slices.Equal(slices.Sorted(maps.Keys(e.OutputWeights)), slices.Sorted(slices.Values(outputs))):
		return fault("output_weights", "give a weight to each output, and to nothing else: %s", strings.Join(outputs, ", "))
	case !IsPoints(slices.Min(weights)) || !IsPoints(slices.Max(weights)) || slices.Max(weights) == 0:
		return fault("output_weights", "weights are numbers from 0 to a million, and not all 0")
	}
	return nil
}

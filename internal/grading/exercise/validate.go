package exercise

import (
	"fmt"
	"slices"
	"strings"
)

const (
	maxCases  = 2000
	maxPoints = 1e6
)

// validate checks what the types of Spec do not.
func (e *Exercise) validate() error {
	switch {
	case strings.TrimSpace(e.Title) == "":
		return e.fault("title", "the exercise has no `title`")
	case len(e.Outputs) == 0:
		return e.fault("outputs", "the exercise has no `outputs`").Hint("add a line such as `outputs = [\"S: int[n]\"]`")
	case !isPoints(e.ModelPoints):
		return e.fault("model_points", "points are a number from 0 to a million")
	case !(e.Tolerance >= 0 && e.Tolerance < 1):
		return e.fault("tolerance", "the tolerance is a number from 0 to below 1")
	case e.MaxReferences < 1:
		return e.fault("max_references", "a statement needs at least one reference")
	}
	for _, stage := range []func() error{e.validateLibrary, e.validateMachine, e.validateCeilings, e.validateTests} {
		if err := stage(); err != nil {
			return err
		}
	}
	return nil
}

func isPoints(points float64) bool { return points >= 0 && points <= maxPoints }

func (e *Exercise) validateMachine() error {
	if e.Machine == nil {
		return nil
	}
	if e.Machine.Name == "" {
		return e.fault("[machine]", "the machine has no `name`").Hint("name a network, such as \"hypercube\" or \"complete\"")
	}
	if err := e.settings().Validate(); err != nil {
		return e.moved(err, "[machine]")
	}
	return nil
}

func (e *Exercise) validateCeilings() error {
	for k, c := range e.Ceilings {
		switch on := string(c.On); {
		case !slices.Contains(e.metrics(), c.On):
			return e.fault(on, "this exercise's machine has no cost `%s`", on).Hint("`on` is one of %v", e.metrics())
		case slices.ContainsFunc(e.Ceilings[:k], func(d Ceiling) bool { return d.On == c.On }):
			return e.fault(on, "there are two ceilings on %s", on)
		case c.AtMost == "":
			return e.fault(on, "the ceiling on %s has no `at_most`", on).Hint("add a line such as `at_most = \"8 * log2(n) + 20\"`")
		case !isPoints(c.Worth()):
			return e.fault(on, "a ceiling's points are a number from 0 to a million")
		}
	}
	return nil
}

func (e *Exercise) validateTests() error {
	cases, points := 0, 0.0
	for k, test := range e.Tests {
		if problem := e.problemWith(test, e.Tests[:k]); problem != "" {
			return e.fault(test.Name, "test %d (%q) %s", k+1, test.Name, problem)
		}
		points += test.Worth()
		if cases += max(len(test.Sizes), 1) * max(test.Repeat, 1); cases > maxCases {
			return e.fault(test.Name, "the tests have more than %d inputs in all", maxCases)
		}
	}
	if points == 0 {
		return e.fault("[[test]]", "no test is worth any points")
	}
	return nil
}

func (e *Exercise) problemWith(test Test, earlier []Test) string {
	generated := test.Generate != "" || test.Sizes != nil || test.Params != nil || test.Growth || test.Repeat != 0
	switch {
	case test.Name == "":
		return "has no `name`"
	case slices.ContainsFunc(earlier, func(t Test) bool { return t.Name == test.Name }):
		return "has the name of an earlier test"
	case !isPoints(test.Worth()):
		return "needs `points` from 0 to a million"
	case generated == (test.Values != nil):
		return "needs either `values` alone, or `sizes` and `generate`"
	case !generated:
		return ""
	case len(test.Sizes) == 0 || slices.Min(test.Sizes) < 0:
		return "needs `sizes`, each 0 or more"
	case test.Generate == "" && len(e.Inputs) > 0:
		return "needs `generate`, the statements that fill its inputs"
	case test.Repeat < 0 || test.Repeat > maxCases:
		return fmt.Sprintf("needs `repeat` from 1 to %d", maxCases)
	case test.Hidden && e.Secret == "":
		return "is hidden, so the exercise needs a `secret`: any long random text"
	}
	return ""
}

package exercise

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"pram"
	"pram/internal/values"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine"
)

// What a checker calls the reference's outputs, and an input that is also an output.
const (
	expectedPrefix = "expected_"
	originalPrefix = "original_"
)

// A checker may do this much work on an answer, given what it did on the reference's. An answer
// can send it into an endless loop, as a list with a cycle does.
const checkerBaseWork, checkerWorkFactor = 1_000_000, 100

// Mistake says how a run's outputs are wrong. It is empty if they are right. The work and any error are the checker's.
func (e *Exercise) Mistake(ctx context.Context, c *Case, outputs []machine.Variable) (mistake string, work int64, _ error) {
	actual := e.AnswerOf(outputs)
	for k, expected := range c.Answer {
		switch difference := e.difference(expected, actual[k].Value); {
		case difference == "":
		case e.Checker == nil:
			return difference, 0, nil
		default:
			return e.check(ctx, c, actual, machine.Limits{Work: checkerBaseWork + checkerWorkFactor*c.checkerWork})
		}
	}
	return "", 0, nil
}

// RightOutputs tells, for each of the exercise's outputs, whether a run's agrees with the reference's.
func (e *Exercise) RightOutputs(c *Case, outputs []machine.Variable) (right []bool) {
	for k, actual := range e.AnswerOf(outputs) {
		right = append(right, e.difference(c.Answer[k], actual.Value) == "")
	}
	return right
}

func (e *Exercise) difference(expected machine.Variable, actual machine.Value) string {
	want := expected.Value
	if !slices.Equal(want.Lens, actual.Lens) && want.Cells()+actual.Cells() > 0 {
		return fmt.Sprintf("%s has the size %v, but should have %v", expected.Name, actual.Lens, want.Lens)
	}
	for field, column := range want.Fields {
		isFloat := want.Type.Kind(field) == ir.FloatKind
		for cell, word := range actual.Fields[field] {
			if word != column[cell] && (!isFloat || !e.near(values.FloatAt(want, field, cell), values.FloatAt(actual, field, cell))) {
				return fmt.Sprintf("%s is %s, but should be %s", cellName(expected.Name, actual, cell), actual.Cell(cell), want.Cell(cell))
			}
		}
	}
	return ""
}

// near is relative above 1 and absolute below, since another order of sums rounds otherwise.
func (e *Exercise) near(want, got float64) bool {
	return math.IsNaN(want) && math.IsNaN(got) || !math.IsInf(want, 0) && math.Abs(want-got) <= e.Tolerance*max(1, math.Abs(want))
}

// cellName uses the indices of the program that made the value.
func cellName(name string, v machine.Value, cell int) string {
	if len(v.Lens) == 0 {
		return name
	}
	indices, rest := make([]string, len(v.Lens)), int64(cell)
	for dim, length := range slices.Backward(v.Lens) {
		indices[dim], rest = fmt.Sprint(v.Lows[dim]+rest%length), rest/length
	}
	return name + "[" + strings.Join(indices, ", ") + "]"
}

// tryChecker gives the checker the reference's answer, which grading accepts without asking it.
func (e *Exercise) tryChecker(ctx context.Context, c *Case) (err error) {
	if e.Checker == nil {
		return nil
	}
	var mistake string
	if mistake, c.checkerWork, err = e.check(ctx, c, c.Answer, machine.Limits{}); mistake != "" {
		return diag.Misuse("the checker rejects the reference's answer: %s", mistake)
	}
	return err
}

// check runs the checker on an answer, beside the inputs as they were before any program ran.
func (e *Exercise) check(ctx context.Context, c *Case, answer []machine.Variable, limits machine.Limits) (mistake string, work int64, _ error) {
	offered := e.offer(c.Values, answer, c.Answer)
	given := map[string]machine.Value{}
	for _, input := range e.Checker.Inputs {
		given[input.Var.Name] = offered[input.Var.Name]
	}
	for _, param := range e.Checker.Params {
		if slices.Contains(e.Params, param.Name) {
			given[param.Name] = offered[param.Name]
		}
	}
	var said strings.Builder
	job := pram.Job{Program: e.Checker, Settings: pram.Defaults(), Values: given, Print: &said, Cores: 1}
	job.Settings.Limits = limits
	run, err := job.Run(ctx)
	if fault, ok := errors.AsType[*diag.Error](err); ok && fault.Kind == diag.Input {
		// The checker has taken the reference's answer, so only this answer's size can be at fault.
		return "an output has the wrong size", 0, nil
	}
	if err != nil {
		return "", 0, err
	}
	if run.Outputs[0].Value.Fields[0][0] != 0 {
		return "", run.Work, nil
	}
	reason, _, _ := strings.Cut(said.String(), "\n")
	return cmp.Or(diag.Shorten(reason, 200), "the checker rejects this answer"), run.Work, nil
}

// offer names all that a checker may declare as an input.
func (e *Exercise) offer(inputs map[string]machine.Value, actual, expected []machine.Variable) map[string]machine.Value {
	offered := maps.Clone(inputs)
	for k, output := range actual {
		if original, both := inputs[output.Name]; both {
			offered[originalPrefix+output.Name] = original
		}
		offered[output.Name], offered[expectedPrefix+output.Name] = output.Value, expected[k].Value
	}
	return offered
}

func (e *Exercise) validateChecker() error {
	inputs, outputs := map[string]machine.Value{}, []machine.Variable(nil)
	for _, input := range e.Interface.Inputs {
		inputs[input.Var.Name] = machine.Value{Type: input.Var.Type}
	}
	for _, output := range e.Interface.Outputs {
		outputs = append(outputs, machine.Variable{Name: output.Name, Value: machine.Value{Type: output.Type}})
	}
	offered := e.offer(inputs, outputs, outputs)
	for _, input := range e.Checker.Inputs {
		if v := input.Var; offered[v.Name].Type.Plain() != v.Type.Plain() {
			return diag.Errorf(diag.Input, v.At, "the exercise has no `%s` of type %s to give the checker", v.Name, v.Type).
				Hint("it may declare %s", strings.Join(slices.Sorted(maps.Keys(offered)), ", "))
		}
	}
	if verdicts := e.Checker.Outputs; len(verdicts) != 1 || verdicts[0].Type != ir.Bool {
		return diag.Errorf(diag.Input, diag.Span{File: e.Checker.File}, "a checker has one output, a bool").Hint("add `output ok = true`")
	}
	return nil
}

package exercise

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pram/internal/driver"
	"pram/internal/values"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine"
)

// The pieces of pram in exercise.toml each become a small program, so they mean just what they
// would in a student's file.

// A recipe is a compiled test: fixed values, or a generator and formulas for its params.
type recipe struct {
	fixed     map[string]machine.Value
	generator *ir.Program
	params    map[string]*Formula
}

// Formula is an expression in an exercise's params and `nodes`.
type Formula struct{ program *ir.Program }

func (e *Exercise) compileSpec() (err error) {

	if e.Interface, err = e.snippet("inputs", e.Declarations()); err != nil {
		return err
	}
	if e.Machine != nil && e.Machine.Procs != "" {
		if e.procs, err = e.formula("int", e.Machine.Procs); err != nil {
			return err
		}
	}
	e.bounds, e.recipes = make([]*Formula, len(e.Ceilings)), make([]recipe, len(e.Tests))
	for k, ceiling := range e.Ceilings {
		if e.bounds[k], err = e.Formula(ceiling.AtMost); err != nil {
			return err
		}
	}
	for k, test := range e.Tests {
		if test.Values != nil {
			e.recipes[k].fixed, err = e.fixedValues(test)
		} else {
			e.recipes[k], err = e.generatorOf(test)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func lines(format string, items []string) string {
	var text strings.Builder
	for _, item := range items {
		fmt.Fprintf(&text, format+"\n", item)
	}
	return text.String()
}

// snippet compiles a program made from the entry of exercise.toml that holds a word.
func (e *Exercise) snippet(word, text string) (*ir.Program, error) {
	name := fmt.Sprintf("(line %d of %s, as a program)", e.place(word).Line(), e.source.Name)
	return Compile(diag.NewFile(name, text))
}

// moved places an error that has no place at a word of exercise.toml.
func (e *Exercise) moved(err error, word string) error {
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		fault.Span = e.place(word)
	}
	return err
}

// paramNames lists n and every other param that is stated or implied.
func (e *Exercise) paramNames() []string {
	names := []string{SizeParam}
	for _, param := range e.Interface.Params {
		if param.Name != SizeParam {
			names = append(names, param.Name)
		}
	}
	return names
}

// Formula compiles an expression such as `8 * log2(n) + 20`.
func (e *Exercise) Formula(text string) (*Formula, error) { return e.formula("float", text) }

func (e *Exercise) formula(kind, text string) (*Formula, error) {
	program, err := e.snippet(text, lines("param %s = 1", e.paramNames())+"output result_: "+kind+" = "+text+"\n")
	return &Formula{program}, err
}

// At is the formula's value for a case.
func (f *Formula) At(ctx context.Context, c *Case) (float64, error) {
	settings := driver.Defaults()
	settings.Procs = c.Settings.Procs
	run, err := driver.Job{Program: f.program, Settings: settings, Values: c.params}.Run(ctx)
	if err != nil {
		return 0, err
	}
	return values.FloatAt(run.Outputs[0].Value, 0, 0), nil
}

func (e *Exercise) fixedValues(test Test) (map[string]machine.Value, error) {
	fixed := map[string]machine.Value{}
	for _, name := range slices.Sorted(maps.Keys(test.Values)) {
		variable, err := values.Lookup(e.Interface, name)
		if err != nil {
			return nil, e.moved(err, test.Name)
		}
		text, err := json.Marshal(test.Values[name])
		if err != nil {
			return nil, e.fault(test.Name, "the value of `%s` is not finite", name).Hint(`write "inf", "-inf" or "nan", in quotes`)
		}
		if fixed[name], err = values.Decode(name, string(text), variable); err != nil {
			return nil, e.moved(err, test.Name)
		}
	}
	for _, name := range append(e.InputNames(), e.Params...) {
		if _, given := fixed[name]; !given {
			return nil, e.fault(test.Name, "test %q gives no value for `%s`", test.Name, name)
		}
	}
	return fixed, nil
}

// InputNames lists the inputs, in order.
func (e *Exercise) InputNames() (names []string) {
	for _, input := range e.Interface.Inputs {
		names = append(names, input.Var.Name)
	}
	return names
}

// generatorOf compiles a test's statements below declarations that make the inputs its outputs.
func (e *Exercise) generatorOf(test Test) (r recipe, err error) {
	others := e.paramNames()[1:]
	if given := slices.Sorted(maps.Keys(test.Params)); !slices.Equal(given, slices.Sorted(slices.Values(others))) {
		return r, e.fault(test.Name, "test %q sets the params %v, but those besides n are %v", test.Name, given, others).
			Hint("give each a formula in n, as in `params = { m = \"2 * n\" }`")
	}
	r.params = map[string]*Formula{}
	for _, name := range others {
		program, err := e.snippet(test.Name, "param n = 1\noutput result_: int = "+test.Params[name]+"\n")
		if err != nil {
			return r, err
		}
		r.params[name] = &Formula{program}
	}
	r.generator, err = e.snippet(test.Name, lines("param %s = 1", e.paramNames())+lines("output %s", e.Inputs)+test.Generate)
	if err == nil && (len(r.generator.Outputs) != len(e.Inputs) || len(r.generator.Inputs) > 0) {
		err = e.fault(test.Name, "`generate` fills the exercise's inputs, and declares no input or output of its own")
	}
	return r, err
}

package grade

import (
	"fmt"
	"slices"
	"strings"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/lang/syntax"
)

// A chain is a proc that the text calls only so many times. Three procs that each call
// the next one three times make 27 rounds, though no number says so.
type chain struct {
	name      string
	top, body diag.Span // the places of its counter and of the test on it
	unchanged string    // the parameters that a call returns if it does nothing
}

// A caller reaches a proc at most so many times whenever it runs. The top level is the zero span.
type caller struct {
	proc  diag.Span
	times int64
}

const unbounded = 1 << 31

// chainsOf gives a literal for each proc whose calls are counted by the text alone.
func (d definitions) chainsOf(program *ir.Program, tree *syntax.File) (all []literal) {
	callers, instances := map[diag.Span][]caller{}, map[diag.Span]*ir.Proc{}
	d.findCalls(program.Main, caller{times: 1}, callers)
	for _, proc := range program.Procs {
		if instances[proc.At] == nil {
			instances[proc.At] = proc
			d.findCalls(proc.Body, caller{proc.At, 1}, callers)
		}
	}
	counts := map[diag.Span]int64{{}: 1}
	var count func(diag.Span) int64
	count = func(proc diag.Span) (total int64) {
		if known, ok := counts[proc]; ok {
			return known
		}
		counts[proc] = unbounded // as it is, if it calls itself
		for _, c := range callers[proc] {
			total = min(total+c.times*count(c.proc), unbounded)
		}
		counts[proc] = total
		return total
	}
	file := program.File
	for _, stmt := range tree.Stmts {
		written, isProc := stmt.(*syntax.Proc)
		if !isProc {
			continue
		}
		at := written.Name.In(file)
		if calls := count(at); smallestConstant <= calls && calls < unbounded {
			brace := written.Body.In(file)
			brace.To = brace.From + 1
			all = append(all, literal{at: at, value: calls, unwritten: &chain{at.Text(), diag.Span{File: file}, brace, unchanged(instances[at])}})
		}
	}
	return all
}

func (d definitions) findCalls(block ir.Block, from caller, callers map[diag.Span][]caller) {
	block.Inspect(func(node ir.Node) bool {
		switch n := node.(type) {
		case *ir.Call:
			callers[n.Proc.At] = append(callers[n.Proc.At], from)
		case *ir.For, *ir.While:
			within := caller{from.proc, unbounded}
			if loop, ok := d.asFixedLoop(n); ok {
				within.times = min(from.times*min(loop.rounds, unbounded), unbounded)
			}
			calls, _, bodies := ir.Parts(n)
			d.findCalls(slices.Concat(calls, bodies[0]), within, callers)
			return false
		}
		return true
	})
}

func unchanged(proc *ir.Proc) string {
	var names []string
	left := slices.Clone(proc.Params)
	for _, result := range proc.Results {
		if k := slices.IndexFunc(left, func(param *ir.Var) bool { return param.Type == result }); k >= 0 {
			names, left = append(names, left[k].Name), slices.Delete(left, k, k+1)
		}
	}
	if names == nil {
		return ""
	}
	return "(" + strings.Join(names, ", ") + ")"
}

func (c *chain) String() string { return "number of calls of " + c.name }

// shortened lets only the first calls do anything.
func (c *chain) shortened(keep int64) []diag.Edit {
	counter := "earlier_calls_of_" + c.name
	return []diag.Edit{
		{Span: c.top, Text: fmt.Sprintf("var %s = 0; ", counter)},
		{Span: c.body, Text: fmt.Sprintf("{ if %[1]s >= %[2]d { return %[3]s }; %[1]s = %[1]s + 1; ", counter, keep, c.unchanged)},
	}
}

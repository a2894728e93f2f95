package machine

import (
	"cmp"
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/code"
)

// Next lists what the coming step will run, in the order of the text.
func (m *Machine) Next() []Activity {
	counts := map[diag.Span]int64{}
	for _, b := range m.main.awake {
		for _, g := range b.groups {
			if stmt := b.body.Stmts[g.pc]; stmt.Timing == code.Timed {
				counts[stmt.At] += int64(g.size())
			}
		}
	}
	var next []Activity
	for at, processors := range counts {
		next = append(next, Activity{at, processors})
	}
	slices.SortFunc(next, func(a, b Activity) int { return a.At.Compare(b.At) })
	return next
}

// Report returns the costs so far. A step that failed is counted.
func (m *Machine) Report() Report {
	r := m.report
	r.Steps, r.Memory = m.main.steps, max(m.census.peak, m.census.alive)
	for i, line := range m.code.Lines {
		if count := m.counters[i*code.Counters:]; count[code.CountWork] > 0 {
			r.Lines = append(r.Lines, LineCost{
				line.File, line.Number,
				count[code.CountSteps], count[code.CountWork], count[code.CountReads], count[code.CountWrites],
			})
		}
	}
	slices.SortFunc(r.Lines, func(a, b LineCost) int {
		return cmp.Or(diag.Span{File: a.File}.Compare(diag.Span{File: b.File}), a.Line-b.Line)
	})
	return r
}

// Outputs returns the outputs that have been declared. Their cells are borrowed from the machine.
func (m *Machine) Outputs() []Variable { return m.Variables(m.program.Outputs) }

// Globals returns the top-level variables that have been declared, borrowed likewise.
func (m *Machine) Globals() []Variable { return m.Variables(m.program.Globals) }

// Array returns the living array with a serial number, or nil.
func (m *Machine) Array(serial int64) *Array {
	for _, a := range m.arrays {
		if a != nil && a.Serial == serial {
			return a
		}
	}
	return nil
}

// Result returns the value of an entry that ends in an expression.
func (m *Machine) Result() (Value, bool) {
	if found := m.Variables([]*ir.Var{m.program.Result}); len(found) > 0 {
		return found[0].Value, true
	}
	return Value{}, false
}

// Variables returns those of some top-level variables that the program has declared or uses.
func (m *Machine) Variables(vars []*ir.Var) (found []Variable) {
	declared := map[*ir.Var]*code.Binding{}
	for _, binding := range m.declared() {
		declared[binding.Var] = binding
	}
	for _, v := range vars {
		if binding := declared[v]; binding != nil {
			found = append(found, Variable{v.Name, m.valueOf(binding.Operand, m.main.root.reader(0))})
		}
	}
	return found
}

// declared lists the top-level variables whose declarations have run.
func (m *Machine) declared() []*code.Binding {
	return slices.DeleteFunc(slices.Clone(m.code.Globals), func(b *code.Binding) bool { return !m.main.hasPassed(b.From) })
}

package machine

import (
	"iter"
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/code"
	"pram/machine/internal/frames"
)

// Outputs returns the outputs that have been declared. Their cells are borrowed from the machine.
func (m *Machine) Outputs() []Variable { return m.Variables(m.program.Outputs) }

// Globals returns the top-level variables that have been declared, borrowed likewise.
func (m *Machine) Globals() []Variable { return m.Variables(m.program.Globals) }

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
			found = append(found, Variable{v.Name, m.valueOf(binding.Operand, m.global)})
		}
	}
	return found
}

func (m *Machine) global(r code.Reg) int64 { return m.main.tree.Root.Word(r, 0) }

// declared lists the top-level variables whose declarations have run.
func (m *Machine) declared() []*code.Binding {
	return slices.DeleteFunc(slices.Clone(m.code.Globals), func(b *code.Binding) bool { return !m.main.tree.Declared(b) })
}

// Processor describes one processor.
type Processor struct {
	Name      string      // such as "i=3, j=0"
	Calls     []diag.Mark // innermost first
	Variables []Variable  // those in scope that are not top-level, outermost first
}

// describe may come after the processor's statement, and then lists the variables that it declared.
func (m *Machine) describe(p frames.Processor, node int, after bool) Processor {
	described := Processor{Name: p.Name(node), Calls: p.Calls()}
	for binding, frame := range locals(p, after) {
		described.Variables = append(described.Variables, Variable{binding.Var.Name, m.valueOf(binding.Operand, frame.Word)})
	}
	slices.Reverse(described.Variables)
	return described
}

// locals yields the variables that a processor sees and that are not top-level, innermost first, each with its frame.
func locals(p frames.Processor, after bool) iter.Seq2[*code.Binding, frames.Processor] {
	return func(yield func(*code.Binding, frames.Processor) bool) {
		var seen []string
		offer := func(binding *code.Binding, frame frames.Processor) bool {
			if binding.Var.Global || slices.Contains(seen, binding.Var.Name) {
				return true
			}
			seen = append(seen, binding.Var.Name)
			return yield(binding, frame)
		}
		for k := len(p.Stmt.Declares) - 1; k >= 0 && after; k-- {
			if !offer(&p.Stmt.Declares[k], p) {
				return
			}
		}
		for frame := range p.Lineage() {
			for binding := frame.Stmt.Scope; binding != nil; binding = binding.Up {
				if !offer(binding, frame) {
					return
				}
			}
			if frame.Page.Body.Index == nil || frame.Stmt.Context.InCall() {
				return
			}
		}
	}
}

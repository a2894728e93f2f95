package driver

import (
	"pram/lang/ir"
	"pram/machine"
)

// Present returns top-level variables as the run has left them so far, those of earlier entries too.
func (r *Run) Present(vars []*ir.Var) (found []machine.Variable) {
	for _, v := range vars {
		if used := r.Variables([]*ir.Var{v}); len(used) > 0 {
			found = append(found, used[0])
		} else if r.job.State == nil {
			continue
		} else if value, ok := r.job.State.Value(v); ok {
			found = append(found, machine.Variable{Name: v.Name, Value: value})
		}
	}
	return found
}

package report

import (
	"fmt"
	"strings"

	"pram"
	"pram/machine"
)

// Notes are what a reader should know before trusting the outputs and costs.
func Notes(r *pram.Result) (list []string) {
	list = append(list, r.Notes...)
	if len(r.Drawn) > 0 {
		list = append(list, fmt.Sprintf("No data was given for %s, so it was drawn at random with seed %d.", strings.Join(r.Drawn, ", "), r.Seed))
	}
	for _, param := range r.Overruled {
		list = append(list, fmt.Sprintf("The size of the data makes %s = %s, so the value given for it was not used.", param.Name, param.Value))
	}
	if lost := r.LostUpdate; lost.At.File != nil {
		outcome := "kept only one update"
		if r.Model.Writes == machine.Sum {
			outcome = "added up their results"
		}
		format := "At %s, processors updated one cell together and %s %s. To apply them all, %s."
		if lost.Presumed {
			format = "At %s, processors wrote one cell together. If they also read it, through another view of its array, %s %s. To apply them all, %s."
		}
		list = append(list, fmt.Sprintf(format, lost.At, r.Model, outcome, lost.Advice))
	}
	if r.Tangled {
		list = append(list, "The procs call each other in too many ways for each to be given its cost.")
	}
	if r.Network != nil {
		list = append(list, r.Network.Why...)
	}
	return list
}

package report

import (
	"fmt"
	"strings"

	"pram/internal/driver"
)

// notes are what a reader should know before trusting the outputs and costs.
func notes(r *driver.Result) (list []string) {
	if len(r.Drawn) > 0 {
		list = append(list, fmt.Sprintf("No data was given for %s, so it was drawn at random with seed %d.", strings.Join(r.Drawn, ", "), r.Seed))
	}
	for _, param := range r.Overruled {
		list = append(list, fmt.Sprintf("The size of the data makes %s = %s, so the value given for it was not used.", param.Name, param.Value))
	}
	if at := r.LostUpdate; at.File != nil {
		list = append(list, fmt.Sprintf(
			"At %s, processors updated one cell together and %s kept only one update. To add them all, use crcw-sum.", at, r.Model))
	}
	if r.Network != nil {
		list = append(list, r.Network.Why...)
	}
	return list
}

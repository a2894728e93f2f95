package main

import (
	"fmt"

	"github.com/posener/complete"

	"pram/emulate"
	"pram/emulate/topology"
	"pram/examples"
	"pram/machine"
)

// predictors say what the shell may offer for a flag or argument, by its `predictor` tag.
func predictors() map[string]complete.Predictor {
	files := complete.PredictFiles("*")
	return map[string]complete.Predictor{
		"file":    files,
		"program": complete.PredictOr(complete.PredictFiles("*.pram"), complete.PredictFunc(exampleNames)),
		"model":   namesOf(machine.Models),
		"layout":  namesOf(emulate.Layouts),
		"machine": complete.PredictOr(namesOf(topology.Families), complete.PredictSet("bsp")),
	}
}

func namesOf[T any](list func() []T) complete.PredictFunc {
	return func(complete.Args) (names []string) {
		for _, item := range list() {
			names = append(names, fmt.Sprint(item))
		}
		return names
	}
}

func exampleNames(complete.Args) (names []string) {
	for _, example := range examples.All() {
		names = append(names, example.Name)
	}
	return names
}

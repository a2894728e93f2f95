package main

import (
	"github.com/posener/complete"

	"pram/emulate/topology"
	"pram/examples"
	"pram/internal/driver"
)

// predictors say what the shell may offer for a flag or argument, by its `predictor` tag.
func predictors() map[string]complete.Predictor {
	files := complete.PredictFiles("*")
	return map[string]complete.Predictor{
		"file":    files,
		"program": complete.PredictOr(complete.PredictFiles("*.pram"), complete.PredictSet(examples.Names()...)),
		"model":   complete.PredictSet(driver.Models()...),
		"layout":  complete.PredictSet(driver.Layouts()...),
		"network": complete.PredictSet(topology.Families()...),
		"machine": complete.PredictSet(driver.Machines()...),
	}
}

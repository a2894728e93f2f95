package programs

import (
	"cmp"
	"context"

	"pram"
	"pram/internal/comparison"
	"pram/playground/internal/worker"
)

type compared struct {
	Models   comparison.Table `json:"models"`
	Networks comparison.Table `json:"networks"`
	Under    string           `json:"under"` // the model on the networks
}

func compare(c worker.Call, p program) (all compared, err error) {
	job, err := p.job(c)
	if err != nil {
		return all, err
	}
	try := func(ctx context.Context, job pram.Job) (*pram.Result, string, error) {
		c.Emit("rows", all)
		c.Emit("progress", cmp.Or(job.Settings.Machine, job.Settings.Model))
		result, err := job.Run(ctx)
		if err != nil {
			return nil, "", err
		}
		return result, comparison.Outcome(result.Outputs), nil
	}
	if all.Under, err = comparison.Models(c, job, try, &all.Models); err == nil {
		job.Settings.Model = all.Under
		err = comparison.Networks(c, job, try, &all.Networks)
	}
	return all, err
}

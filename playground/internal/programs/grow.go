package programs

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pram"
	"pram/internal/present/prose"
	"pram/internal/report"
	"pram/internal/sweep"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/playground/internal/worker"
)

// Unless the user gives a list, the size doubles until the next run would pass mostLabour. That is a count and
// no time, so everybody sees the same plot.
const (
	firstPower, lastPower = 2, 20
	mostLabour            = 4e6
	mostEffort            = 2e9 // for a run that is far larger than those before it let one expect
)

type growRequest struct {
	program
	List string // as in "n=2^4..2^16"; empty to have one chosen
}

type growth struct {
	List   string   `json:"list"`
	Along  string   `json:"along"`
	Curves []curve  `json:"curves"`
	Notes  []string `json:"notes"`
}

type curve struct {
	Metric  sweep.Metric `json:"metric"`
	Points  [][2]float64 `json:"points"`
	Verdict string       `json:"verdict"`
	Sure    bool         `json:"sure"`
}

func grow(c worker.Call, r growRequest) (*growth, error) {
	analysis := r.analyze(c)
	if analysis.Program() == nil {
		return nil, analysis.Errors
	}
	request, notes, err := r.request(analysis.Program())
	if err != nil {
		return nil, err
	}
	request.Open = c.Open
	s, err := sweep.New(request)
	if err != nil {
		return nil, err
	}
	if len(s.Varying()) != 1 || !s.Longest().Numeric {
		return nil, diag.Misuse("a plot needs several numbers for one param").Hint("write, say, n=2^4..2^16 or n=100..1000:100")
	}
	ctx, waiting := &until{Context: c}, slices.Clone(s.Points)
	_ = s.Run(ctx, func(done, _ int) { // what was finished is still shown
		if done == len(s.Points)-len(waiting) { // a run is under way
			return
		}
		k := slices.IndexFunc(waiting, func(p *sweep.Point) bool { return !p.Unfinished() })
		if waiting[k].Err == nil {
			c.Emit("point", growth{Along: s.Longest().Name, Curves: curves(s, waiting[k:k+1])})
		}
		waiting[k], waiting = waiting[0], waiting[1:]
		// Once all points are there, the sweep would go on to measure speedups, which the page does not show.
		ctx.enough = len(waiting) == 0 || r.List == "" && isEnough(s.Points[:done])
	})
	g, err := growthOf(s)
	if err != nil {
		return nil, err
	}
	if g.List, g.Notes = r.List, slices.Concat(notes, s.Notes(), g.Notes); r.List == "" {
		finished := slices.DeleteFunc(slices.Clone(s.Points), (*sweep.Point).Unfinished)
		g.List = doubling(g.Along, firstPower+len(finished)-1)
	}
	if !ctx.enough {
		g.Notes = append(g.Notes, "You stopped the sweep, so these are the runs that had finished.")
	}
	return g, nil
}

// until also ends once there are enough points. Unlike context.WithCancel, it passes Err on to the call.
type until struct {
	context.Context //nolint:containedctx // it is one
	enough          bool
}

func (u *until) Err() error {
	if u.enough {
		return context.Canceled
	}
	return u.Context.Err()
}

func doubling(param string, last int) string {
	return fmt.Sprintf("%s=2^%d..2^%d", param, firstPower, last)
}

// request drops the data that has a size, since that would hold the param still.
func (r growRequest) request(compiled *ir.Program) (request sweep.Request, notes []string, err error) {
	request.Programs = []*ir.Program{compiled}
	if request.Settings, err = r.settings(compiled); err != nil {
		return request, nil, err
	}
	list := r.List
	if list == "" {
		size := sizeOf(compiled)
		if size == nil {
			return request, nil, diag.Misuse("this program has no size that could grow").Hint("declare one, as in `param n = 16`, and use it for the arrays")
		}
		list, request.Settings.Limits.Effort = doubling(size.Name, lastPower), mostEffort
	}
	name, _, _ := strings.Cut(list, "=")
	r.Values = maps.Clone(r.Values)
	delete(r.Values, strings.TrimSpace(name))
	for _, input := range compiled.Inputs {
		if v := input.Var; v.Type.IsArray() && r.Values[v.Name] != "" {
			delete(r.Values, v.Name)
			notes = append(notes, "Your data for "+v.Name+" has one size, so it plays no part here.")
		}
	}
	request.Assignments = append(r.assignments(), list)
	return request, notes, nil
}

// sizeOf is n, or else a param that sizes an input, or else the first that is an int.
func sizeOf(p *ir.Program) *ir.Var {
	params := slices.DeleteFunc(slices.Clone(p.Params), func(v *ir.Var) bool { return v.Type != ir.Int })
	if at := slices.IndexFunc(params, func(v *ir.Var) bool { return strings.EqualFold(v.Name, "n") }); at >= 0 {
		return params[at]
	}
	for _, input := range p.Inputs {
		if len(input.Sizes) > 0 {
			return input.Sizes[0].Param
		}
	}
	if len(params) == 0 {
		return nil
	}
	return params[0]
}

func isEnough(done []*sweep.Point) bool {
	if len(done) < 2 {
		return false
	}
	before, last := done[len(done)-2], done[len(done)-1]
	labour := func(p *sweep.Point) float64 {
		return 1 + p.Metrics[sweep.Work] + p.Metrics[sweep.Memory] + p.Metrics[sweep.Hops] + p.Metrics[sweep.Words]
	}
	return pram.LimitOf(last.Err) != "" || before.Err == nil && labour(last)*labour(last)/labour(before) > mostLabour
}

func growthOf(s *sweep.Sweep) (*growth, error) {
	axis := s.Longest()
	g, all := &growth{Along: axis.Name}, s.Series(axis)
	failed := slices.DeleteFunc(slices.Clone(s.Points), func(p *sweep.Point) bool { return !p.Failed() })
	if len(all) == 0 {
		return nil, s.Points[0].Err
	}
	if len(failed) > 0 {
		g.Notes = []string{fmt.Sprintf("%s failed, the first at %s = %s: %s.",
			prose.Count(len(failed), "run"), axis.Name, s.Choice(failed[0], axis).Text, report.Fault(failed[0].Err).Message)}
	}
	g.Curves = curves(s, all[0])
	for k, line := range g.Curves {
		fit := s.Fit(sweep.Trend{Along: axis, Series: all[0], Metric: line.Metric})
		g.Curves[k].Verdict, g.Curves[k].Sure = fit.String(), len(fit.Likely) == 1
	}
	return g, nil
}

// curves have no verdicts yet.
func curves(s *sweep.Sweep, points []*sweep.Point) (all []curve) {
	axis := s.Longest()
	metrics := s.Growing(axis, s.Programs[0])
	if metrics == nil {
		metrics = []sweep.Metric{sweep.Time, sweep.Work}
	}
	for _, metric := range metrics {
		line := curve{Metric: metric}
		for _, p := range points {
			line.Points = append(line.Points, [2]float64{s.Choice(p, axis).Number, p.Metrics[metric]})
		}
		all = append(all, line)
	}
	return all
}

package exercise

import (
	"bytes"

	"pram/internal/driver"
)

// Metric names a cost that a ceiling can bound.
type Metric string

// The metrics, named after the keys of a run's report.
const (
	Steps        Metric = "steps"
	Work         Metric = "work"
	Processors   Metric = "processors"
	Memory       Metric = "memory"
	NetworkSteps Metric = "network"
	Time         Metric = "time"
	Messages     Metric = "messages"
	Words        Metric = "words"
	Supersteps   Metric = "supersteps"
)

// UnmarshalText takes a name in any letter case.
func (m *Metric) UnmarshalText(text []byte) error {
	*m = Metric(bytes.ToLower(text))
	return nil
}

// metrics lists those that the exercise's machine measures.
func (s *Spec) metrics() []Metric {
	switch {
	case s.Spmd():
		return []Metric{Time, Messages, Words, Supersteps, Work, Memory}
	case s.Machine != nil:
		return []Metric{Steps, Work, Processors, Memory, NetworkSteps}
	}
	return []Metric{Steps, Work, Processors, Memory}
}

// Of reads the metric off a run. What the run's machine does not measure is 0.
func (m Metric) Of(run *driver.Result) float64 {
	counts := map[Metric]int64{Steps: run.Steps, Work: run.Work, Processors: run.Processors, Memory: run.Memory}
	if nodes := run.Spmd; nodes != nil {
		if m == Time {
			return nodes.Time
		}
		counts[Work] += nodes.Work
		counts[Messages], counts[Words], counts[Supersteps] = nodes.Messages, nodes.Words, int64(len(nodes.Supersteps))
	}
	if m == NetworkSteps && run.Network != nil {
		return run.Network.Steps
	}
	return float64(counts[m])
}

// Noun is what a sentence calls the metric, always in the singular.
func (m Metric) Noun() string {
	switch m {
	case Steps, Processors, Messages, Words, Supersteps:
		return "number of " + string(m)
	case NetworkSteps:
		return "network time"
	}
	return string(m)
}

package view

import (
	"pram/emulate/spmd"
)

// observers passes a timeline on to each of its members.
type observers []spmd.Observer

func (all observers) Interval(i spmd.Interval) {
	for _, o := range all {
		o.Interval(i)
	}
}

func (all observers) Message(m spmd.Message) {
	for _, o := range all {
		o.Message(m)
	}
}

func (all observers) Superstep(s spmd.Superstep) {
	for _, o := range all {
		o.Superstep(s)
	}
}

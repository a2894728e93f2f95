package code

import (
	"slices"

	"pram/lang/ir"
)

// Origin stands for the array that some addresses point into.
type Origin struct {
	Fields      string
	Owner       *Processor // that declared it, if the code shows which declaration that was
	Declaration *Declaration
	Unknown     bool // it came as an argument or a result, and may be an older array
	Param       bool // it came as an argument
	borrowed    bool // it is the cell of a scalar that some proc gets as a param
	age         int
	sources     []*Origin // all that calls pass for a param, directly or not; nil if that cannot be told
}

// newOrigin stands for the array that a processor declares or, without one, for an unknown array.
func (c *compiler) newOrigin(t ir.Type, owner *Processor) *Origin {
	c.origins++
	o := &Origin{Fields: t.Fields, Owner: owner, Unknown: owner == nil, age: c.origins}
	if !o.Unknown {
		o.sources = []*Origin{o}
	}
	return o
}

// IsScalar reports whether it is known to be a shared scalar that has no other name.
func (o *Origin) IsScalar() bool {
	return o.Declaration != nil && !o.Declaration.Var.Type.IsArray() && !o.borrowed
}

// MayMeet reports whether two origins, in whatever frames, can be the same array.
func (o *Origin) MayMeet(other *Origin) bool {
	isShared := func(source *Origin) bool { return slices.Contains(other.sources, source) }
	return o.Fields == other.Fields && (o.sources == nil || other.sources == nil || slices.ContainsFunc(o.sources, isShared))
}

// MayAlias is MayMeet for two origins that one frame sees. An array that it has declared is none that it had before.
func (o *Origin) MayAlias(other *Origin) bool {
	if o.age < other.age {
		o, other = other, o
	}
	return o == other || o.Unknown && o.MayMeet(other)
}

// mostTraced keeps tracing and comparing quick.
const mostTraced = 64

// including adds an origin to a set, unless that is too large already.
func including(set []*Origin, origin *Origin) []*Origin {
	if len(set) > mostTraced || slices.Contains(set, origin) {
		return set
	}
	return append(set, origin)
}

// traceParams finds the sources of the procs' params, by following the arguments of all calls back to declarations.
func traceParams(bodies []*Body) {
	passed := map[*Origin][]*Origin{}
	for _, body := range bodies {
		body.Tree.Walk(func(s *Stmt) {
			for k := 0; s.Kind == Call && k < len(s.Spawn.Args); k++ {
				arg := s.Spawn.Args[k]
				if param := s.Spawn.Body.Regs[arg.To].Origin; param != nil {
					passed[param] = including(passed[param], body.Regs[arg.From].Origin)
				}
			}
		})
	}
	for param := range passed {
		param.sources = trace(param, passed)
	}
}

func trace(param *Origin, passed map[*Origin][]*Origin) (sources []*Origin) {
	for found, k := []*Origin{param}, 0; k < len(found); k++ {
		switch origin := found[k]; {
		case origin == nil || origin.Unknown && !origin.Param || len(found) > mostTraced:
			return nil
		case !origin.Param:
			sources = append(sources, origin)
		}
		for _, arg := range passed[found[k]] {
			found = including(found, arg)
		}
	}
	return sources
}

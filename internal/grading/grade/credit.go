package grade

import (
	"cmp"
	"slices"

	"pram/internal/grading/exercise"
	"pram/lang/diag"
	"pram/machine"
)

// This file turns what a trial found into points.

// blankParts lists the exercise's credit, all skipped: the tests, the model, then the ceilings.
func (s *Suite) blankParts() (parts []Part) {
	for _, test := range s.Tests {
		parts = append(parts, Part{Kind: Test, Name: diag.Sanitize(test.Name), Hidden: test.Hidden, Status: Skipped, MaxPoints: test.Worth()})
	}
	parts = append(parts, Part{Kind: Model, Name: string(Model), Status: Skipped, MaxPoints: s.ModelPoints})
	for _, ceiling := range s.Ceilings {
		parts = append(parts, Part{Kind: Ceiling, Name: string(ceiling.On), Status: Skipped, MaxPoints: ceiling.Worth()})
	}
	return parts
}

// Refuse is the result of a program that is not run, for a fault of its own.
func (s *Suite) Refuse(err error) Result {
	return Result{Refusal: new(aboutText(err)), Parts: s.blankParts()}.totalled()
}

// Hold is the result of a submission that is not run, because a person must look at it first.
func (s *Suite) Hold(reason, detail string) Result {
	why := finding(reason, detail)
	return Result{Refusal: &why, Held: why.Message, Parts: s.blankParts()}.totalled()
}

func (t *trial) result() Result {
	parts := t.blankParts()
	var earned, most float64
	byLuck := len(t.wrong) > 0 && ignoresItsInputs(t.program)
	for k, test := range t.tests {
		if parts[k].settle(test.failure, 1); test.held {
			parts[k].Status = Held
		} else if test.failure != nil && !byLuck {
			parts[k].Points = parts[k].MaxPoints * t.shareOfOutputs(test)
		} else if test.failure == nil && byLuck {
			parts[k].Status, parts[k].Points, parts[k].Message = Skipped, 0, "right by luck, since the program reads no input"
		}
		earned, most = earned+parts[k].Points, most+parts[k].MaxPoints
	}
	// A program that does nothing is both exclusive and fast, so those count as far as the answers do.
	modelShare, costShare := earned/most, earned/most*t.shareOfGrowthCases()
	if earned < most && !byLuck && t.failsOnlyAtSomeSizes() {
		modelShare, costShare = 1, 1
	}
	model := &parts[len(t.Tests)]
	model.Message = t.Model.String()
	model.settle(t.modelFinding(), modelShare)
	t.settleCeilings(parts[len(t.Tests)+1:], costShare, model.Status == Passed && len(t.wrong) == 0)
	return Result{Parts: parts, Curves: t.curves()}.totalled()
}

func (p *Part) settle(failure *Finding, share float64) {
	switch {
	case failure != nil:
		p.Status, p.Finding = Failed, *failure
	case share == 0:
		p.Message = "not judged until a test passes"
	default:
		p.Status, p.Points = Passed, p.MaxPoints*share
		if share < 1 {
			p.Message += ", scaled by the share of right answers"
		}
	}
}

// shareOfOutputs is the weight of the outputs that were right throughout a test that failed.
func (t *trial) shareOfOutputs(test outcome) float64 {
	var right, all float64
	for _, output := range t.Interface.Outputs {
		if all += t.OutputWeights[output.Name]; !test.wrongOutputs[output.Name] {
			right += t.OutputWeights[output.Name]
		}
	}
	return right / cmp.Or(all, 1)
}

// shareOfGrowthCases is the share that were right. Growth tests are often worth no points, but
// their answers must matter too.
func (t *trial) shareOfGrowthCases() float64 {
	var right, all float64
	for _, c := range slices.Concat(t.cases...) {
		if c.Test.Growth {
			if all++; t.costs[c] != nil {
				right++
			}
		}
	}
	if all == 0 {
		return 1
	}
	return right / all
}

// failsOnlyAtSomeSizes recognises a working algorithm that forgets n = 1, or needs a power of two. It
// passes a growth test with answers that differ, is right on a random input of some size, and is never
// both right and wrong at one size. An answer that is fixed or lucky cannot do all that.
func (t *trial) failsOnlyAtSomeSizes() bool {
	const someSize = 8
	var grows, computes bool
	for k, test := range t.tests {
		drawn := t.Generator(k) != nil && drawsRandomNumbers(t.Generator(k)) || len(t.Inputs) == 0
		grows = grows || t.Tests[k].Growth && test.failure == nil && test.varied
		computes = computes || drawn && slices.ContainsFunc(t.cases[k], func(c *exercise.Case) bool { return t.costs[c] != nil && c.Size >= someSize })
	}
	right := t.rightCases()
	return grows && computes && !slices.ContainsFunc(t.wrong, func(c *exercise.Case) bool {
		_, sameSize := slices.BinarySearchFunc(right, c, bySize)
		return sameSize
	})
}

func sameCells(a, b machine.Variable) bool {
	return slices.EqualFunc(a.Value.Fields, b.Value.Fields, slices.Equal)
}

func (t *trial) modelFinding() *Finding {
	if t.breach == nil && t.ForbidDataInRanges {
		if breach := dataInRange(t.program); breach != nil {
			return new(aboutText(breach))
		}
	}
	return t.breach
}

// settleCeilings gives nothing for using little unless the program is also fast, since one processor
// does the least work and sends no message. Only a program with no other fault can be too good.
func (t *trial) settleCeilings(parts []Part, share float64, faultless bool) {
	slow := ""
	for k, ceiling := range t.Ceilings {
		part, failure := &parts[k], t.ceilingFinding(k)
		if failure == nil && !t.measurable() {
			part.Message = "not judged until a growth test passes"
			continue
		}
		part.Message = "within " + diag.Sanitize(ceiling.AtMost)
		if part.settle(failure, share); failure != nil && ceiling.On.IsTime() {
			slow = part.Name
		}
		if suspicion := cmp.Or(t.doubt, t.tooGood(k)); failure == nil && faultless && suspicion != nil {
			part.Status, part.Points, part.Finding = Held, 0, *suspicion
		}
	}
	for k, ceiling := range t.Ceilings {
		if part := &parts[k]; slow != "" && (part.Status == Passed || part.Status == Held) && !ceiling.On.IsTime() {
			part.Status, part.Points, part.Finding = Skipped, 0, Finding{Message: "earns nothing until the ceiling on " + slow + " is kept"}
		}
	}
}

// measurable reports whether enough answers are right to show how the costs grow.
func (t *trial) measurable() bool {
	if len(t.series) == 0 {
		return len(t.costs) > 0
	}
	return slices.ContainsFunc(t.series, func(s series) bool { return t.costs.cover(s.cases) || s.separates(t.costs) })
}

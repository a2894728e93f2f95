package grade

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"pram/internal/grading/exercise"
	"pram/internal/growth"
	"pram/lang"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/lang/syntax"
)

// A constant can hide growth from any test: twenty rounds cost the same at every size, though the
// algorithm needs log n of them, and blocks of 150 put off the size at which a slow phase shows.
//
// So each constant in turn gives way to the least stand-in that keeps every answer right: a small number,
// or else a function of n. That program is the same algorithm, and its costs are judged too. An honest
// constant, such as the 8 of an 8-way tree, can shrink without any change in growth, or cannot shrink at all.

const (
	logOfMemory = 28  // no run can hold an input of 2^28 cells
	mostRounds  = 128 // a larger number is no multiple of log n

	// Many replacements make a program loop for ever, so a run may take only so many more actions than
	// the student's own did.
	spareActions, actionsFactor = 200_000, 64
)

// A search replaces the constants of a trial's program, one after another.
type search struct {
	*trial
	variants
	cases  []*exercise.Case // that the program gets right
	beyond *exercise.Case   // the large one, if it gets that right too
	made   []replacement    // so far
}

// A standIn is what a constant may really mean, as a function of n or p.
type standIn struct {
	text string // as a program would write it, with %[1]s for the variable
	at   func(x int64) int64
}

// standIns rise in growth.
var standIns = []standIn{
	{"log2(%[1]s) / 2 + 1", func(x int64) int64 { return log2(x)/2 + 1 }},
	{"log2(%[1]s) + 1", func(x int64) int64 { return log2(x) + 1 }},
	{"2 * log2(%[1]s) + 2", func(x int64) int64 { return 2*log2(x) + 2 }},
	{"4 * log2(%[1]s) + 4", func(x int64) int64 { return 4*log2(x) + 4 }},
	{"isqrt(%[1]s) + 1", func(x int64) int64 { return int64(math.Sqrt(float64(x))) + 1 }},
	{"2^log2(%[1]s)", func(x int64) int64 { return 1 << log2(x) }},
	{"2 * 2^log2(%[1]s)", func(x int64) int64 { return 2 << log2(x) }},
}

// iterated is tried only where a ceiling allows log* n. Elsewhere it would excuse log log n, which is no larger at any tested size.
var iterated = standIn{"log* %[1]s", logStar}

func logStar(x int64) (times int64) {
	for ; x > 1; x = log2(x) {
		times++
	}
	return times
}

func (s *search) standIns() []standIn {
	starred := func(term growth.Product) bool { return term.N.Stars > 0 || term.P.Stars > 0 }
	if slices.ContainsFunc(s.Ceilings, func(c exercise.Ceiling) bool { return slices.ContainsFunc(c.Growth.Sum, starred) }) {
		return append([]standIn{iterated}, standIns...)
	}
	return standIns
}

func log2(x int64) int64 { return int64(bits.Len64(uint64(max(x, 1) - 1))) }

// A replacement puts another value in the places of a constant.
type replacement struct {
	constant
	text  string
	grows bool
	least bool // so small that the constant sets no limit on the input
	at    func(*exercise.Case) int64
}

func (c constant) fixedAt(value int64) replacement {
	return replacement{constant: c, text: fmt.Sprint(value), least: value == 2, at: func(*exercise.Case) int64 { return value }}
}

// shrinkConstants sets what the trial's constants hide, the costs that its algorithm needs, and any doubt of its answers.
func (t *trial) shrinkConstants(ctx context.Context) error {
	t.hidden, t.needed = make([]*Finding, len(t.Ceilings)), t.costs
	if len(t.series) == 0 || !t.measurable() || !t.hasCeilingsAtStake() {
		return nil
	}
	tree := syntax.NewParser(lang.DefaultMaxNesting).Parse(t.program.File.Whole())
	s := &search{trial: t, variants: variantsOf(tree), cases: t.rightCases()}
	t.effort += searchEffort
	literals := literalsOf(t.program, tree, t.Params)
	left := slices.Clone(literals)
	for meanings := largestConstant(left); meanings != nil && t.effort > 0; meanings = largestConstant(left) {
		r, measured, err := s.shrink(ctx, meanings)
		if err != nil {
			return err
		}
		left = slices.DeleteFunc(left, func(l literal) bool { return l.value == meanings[0].value || slices.Contains(r.places, l) })
		if measured == nil {
			continue
		}
		s.made, t.needed = append(s.made, r), measured
		for k := range t.Ceilings {
			if t.hidden[k] == nil && !t.hidesGrowth[k] {
				t.hidden[k] = t.outgrows(measured, k, s.made)
			}
		}
	}
	return s.raiseDoubts(ctx, literals)
}

// hasCeilingsAtStake is false if the program has lost them all already.
func (t *trial) hasCeilingsAtStake() (some bool) {
	for k, ceiling := range t.Ceilings {
		kept := t.ceilingFinding(k) == nil
		if !kept && ceiling.On.IsTime() {
			return false
		}
		some = some || kept
	}
	return some
}

// shrink finds the first replacement of a constant that keeps the answers right, and its costs, or else nil costs.
func (s *search) shrink(ctx context.Context, meanings []constant) (replacement, costs, error) {
	if safeguard, err := s.isSafeguard(ctx, meanings[0]); safeguard || err != nil {
		return replacement{}, nil, err
	}
	for _, c := range meanings {
		for _, r := range s.candidates(c) {
			if measured, err := s.rerun(ctx, r, s.cases...); measured != nil || err != nil {
				return r, measured, err
			}
		}
	}
	return replacement{}, nil, nil
}

// isSafeguard knows a limit on rounds that no input could reach, such as 62 with a `break`. Scaled down from
// the largest input that memory holds to the largest that is tested, it still changes no cost.
func (s *search) isSafeguard(ctx context.Context, c constant) (bool, error) {
	for _, along := range s.series {
		readings := along.readings(s.costs, 0)
		if len(readings) == 0 {
			continue
		}
		largest := readings[len(readings)-1].Case
		log := log2(max(largest.Size, largest.Procs))
		scaled := max(min(c.value, mostRounds)*log/logOfMemory, 2)
		other, err := s.rerun(ctx, c.fixedAt(scaled), largest)
		if err != nil || other == nil || !slices.EqualFunc(other[largest], s.needed[largest], slices.Equal) {
			return false, err
		}
	}
	return true, nil
}

// variables are p, if a growth test varies it, and n.
func (s *search) variables() []series {
	if slices.ContainsFunc(s.series, func(along series) bool { return along.variable == exercise.ProcsParam }) {
		return []series{{variable: exercise.ProcsParam}, {variable: exercise.SizeParam}}
	}
	return []series{{variable: exercise.SizeParam}}
}

// candidates come from the least up. Before each function comes its value at a small size: if that
// will do for all sizes, the constant is truly one.
func (s *search) candidates(c constant) []replacement {
	const small = 8
	all, fixed := []replacement{c.fixedAt(2)}, int64(2)
	for _, f := range s.standIns() {
		if next := min(f.at(small), c.value-1); next > fixed {
			all, fixed = append(all, c.fixedAt(next)), next
		}
		for _, along := range s.variables() {
			r := replacement{c, fmt.Sprintf(f.text, along.variable), true, f.text == iterated.text, func(one *exercise.Case) int64 { return f.at(int64(along.x(one))) }}
			// The constant is enough at every size tested, so it cannot stand for something far larger.
			if !slices.ContainsFunc(s.cases, func(one *exercise.Case) bool { return r.at(one)/2 > c.value }) {
				all = append(all, r)
			}
		}
	}
	return all
}

// rerun gives the costs of the program with one more replacement, or nil if it gets a case wrong.
func (s *search) rerun(ctx context.Context, next replacement, cases ...*exercise.Case) (costs, error) {
	measured := costs{}
	for _, c := range cases {
		program := s.variant(c, append(slices.Clip(s.made), next))
		if program == nil {
			return nil, nil
		}
		sample, a, err := s.sample(ctx, c, program, s.briefly)
		if err != nil || !a.right() {
			return nil, err
		}
		measured[c] = sample
	}
	return measured, nil
}

// variant is the program with the values that some replacements have on a case. It is nil if that
// does not compile, or the effort has run out.
func (s *search) variant(c *exercise.Case, replacements []replacement) *ir.Program {
	var edits []diag.Edit
	for _, r := range replacements {
		for k, l := range r.places {
			if k == 0 || l.unwritten != nil {
				s.effort -= editEffort * int64(len(s.file.Text))
			}
			if s.effort <= 0 {
				return nil
			}
			edits = append(edits, l.edits(r.follow(l, r.at(c)))...)
		}
	}
	program, known := s.with(edits)
	if !known {
		s.effort -= compileEffort * (s.size + int64(len(s.file.Text)))
	}
	return program
}

func (s *search) briefly(ctx context.Context, a attempt) (attempt, error) {
	a.job.Settings.Limits.Actions = spareActions + actionsFactor*s.actions[a.Case]
	return s.leniently(ctx, a)
}

func explainReplacements(replaced []replacement) string {
	if len(replaced) == 0 {
		return ""
	}
	var text strings.Builder
	for _, r := range replaced {
		if r.grows {
			fmt.Fprintf(&text, "The %s has to grow with the input: any fixed number goes wrong from some size on.\n", r.constant)
		} else {
			fmt.Fprintf(&text, "The %s only changes the size from which the growth shows.\n", r.constant)
		}
		fmt.Fprintf(&text, "With %s in its place, your answers are just as right.\n", r.text)
	}
	return text.String() + "Then the algorithm costs:\n\n"
}

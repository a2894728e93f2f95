package grade

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pram/internal/grading/exercise"
	"pram/internal/growth"
	"pram/lang/diag"
)

// Check is one thing that Verify looked at.
type Check struct {
	Subject string
	OK      bool
	Finding
}

// Verification is what an instructor should know before trusting an exercise's scores.
type Verification struct {
	Checks      []Check
	Suggestions []Suggestion
}

// OK reports whether every check passed.
func (v Verification) OK() bool {
	return !slices.ContainsFunc(v.Checks, func(c Check) bool { return !c.OK })
}

// Verify grades an exercise's own programs, and checks that its tests can tell growths apart.
func Verify(ctx context.Context, e *exercise.Exercise, seed uint64) (v Verification, _ error) {
	if _, err := e.Copy(); err != nil {
		return v, err
	}
	s, _, err := prepare(ctx, e, seed)
	if err != nil {
		return v, err
	}
	// Grading puts up with such a reference, but its author should hear of it.
	s.hidesGrowth, s.doubted = make([]bool, len(e.Ceilings)), false
	for _, name := range slices.Concat([]string{exercise.ReferenceFile}, e.Samples("right"), e.Samples("wrong"), []string{exercise.StarterFile}) {
		file, err := e.File(name)
		if err != nil {
			return v, err
		}
		result, err := s.Grade(ctx, diag.NewFile(name, file.Text))
		if err != nil {
			return v, err
		}
		v.Checks = append(v.Checks, checkSample(result.Revealed(), file.Text))
	}
	for k, ceiling := range e.Ceilings {
		if e.StaysZero(ceiling.On) {
			advice := fmt.Sprintf("it is always 0 on this machine, so its ceiling can never fail; `on` is one of %v", e.Metrics())
			v.Checks = append(v.Checks, Check{"ceiling on " + string(ceiling.On), false, finding(advice, "")})
		} else {
			v.Checks = append(v.Checks, s.checkSizes(k)...)
		}
	}
	if run, err := s.cases[0][0].Job(e.Reference).Start(); err == nil {
		for _, note := range run.Summary().Notes { // on prices that play no part
			v.Checks = append(v.Checks, Check{"prices", true, finding(note, "")})
		}
	}
	v.Suggestions, err = s.suggest(ctx)
	return v, err
}

// failures names what a result lost: "refused", or some of "answers", "model", the ceilings and "held".
func failures(r Result) (lost []string) {
	if r.Refusal != nil {
		return []string{"refused"}
	}
	for _, part := range r.Parts {
		if part.Status == Failed && part.Kind == Test {
			lost = append(lost, "answers")
		} else if part.Status == Failed {
			lost = append(lost, part.Name)
		}
	}
	if r.Held != "" {
		lost = append(lost, "held")
	}
	return slices.Compact(lost)
}

// checkSample holds a program to its folder and, in wrong/, to its comment `# fails: model, work`.
func checkSample(r Result, text string) Check {
	lost := failures(r)
	outcome := "full marks"
	if len(lost) > 0 {
		outcome = fmt.Sprintf("%s, fails: %s", Percent(r.Score), strings.Join(lost, ", "))
	}
	var problem string
	stated := regexp.MustCompile(`(?mi)^#\s*fails:(.*)$`).FindStringSubmatch(text)
	switch right := r.File == exercise.ReferenceFile || strings.HasPrefix(r.File, "right/"); {
	case slices.ContainsFunc(r.Parts, func(p Part) bool { return p.Kind == Test && p.Status == Held }):
		problem = "should not make the checker fail"
	case right && len(lost) > 0:
		problem = "should earn full marks"
	case right:
	case len(lost) == 0:
		problem = "should lose points"
	case stated == nil && r.Refusal != nil:
		problem = "should at least run"
	case stated != nil && !sameWords(stated[1], lost):
		problem = "should fail exactly: " + strings.TrimSpace(stated[1])
	}
	if problem == "" {
		return Check{r.File, true, finding(outcome, "")}
	}
	return Check{r.File, false, finding(outcome+"; it "+problem, r.Lessons())}
}

func sameWords(list string, words []string) bool {
	listed := strings.Fields(strings.ReplaceAll(strings.ToLower(list), ",", " "))
	return slices.Equal(slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(words)))
}

// checkSizes requires a growth test, and that each can tell a ceiling's growth from the next worse one,
// in each variable that it varies.
func (s *Suite) checkSizes(ceiling int) (checks []Check) {
	subject := "growth of " + string(s.Ceilings[ceiling].On)
	if len(s.series) == 0 {
		return []Check{{subject, false, finding("no test has `growth = true`; add one, and "+sizesAdvice, "")}}
	}
	for _, variable := range []string{exercise.SizeParam, exercise.ProcsParam} {
		var last Check
		for _, test := range s.cases {
			along := slices.DeleteFunc(slices.Clone(s.series), func(one series) bool {
				return one.variable != variable || one.cases[0].Test != test[0].Test
			})
			if len(along) == 0 {
				continue
			}
			ok, message := along[0].tells(ceiling)
			if last = (Check{subject, ok, finding(message, "")}); !ok {
				break
			}
		}
		if last.Subject != "" {
			checks = append(checks, last)
		}
	}
	return checks
}

const sizesAdvice = "use five or more sizes, such as the powers of two from 32 to 4096"

// tells reports whether a series can tell a ceiling's growth from the next worse one, and words that.
func (s series) tells(ceiling int) (ok bool, message string) {
	var sizes []float64
	for _, c := range s.cases {
		sizes = append(sizes, s.x(c))
	}
	allowed, what := s.allowed[ceiling], "one growth from the next"
	if allowed != nil {
		what = fmt.Sprintf("%s from %s", allowed.In(s.variable), allowed.Next().In(s.variable))
	}
	switch {
	case !growth.Separates(sizes, *cmp.Or(allowed, &growth.Class{})):
		return false, fmt.Sprintf("the values of %s in test %q are too small to tell %s; %s", s.variable, s.cases[0].Test.Name, what, sizesAdvice)
	case allowed == nil:
		return false, "the formula's own growth is unclear; state it, as in `growth = \"log " + s.variable + "\"`"
	}
	return true, "the sizes tell " + what
}

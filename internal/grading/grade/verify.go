package grade

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pram/internal/grading/exercise"
	"pram/internal/grading/submission"
	"pram/internal/growth"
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
func Verify(ctx context.Context, e *exercise.Exercise, seed uint64) (Verification, error) {
	names := slices.Concat([]string{exercise.ReferenceFile}, e.Samples("right"), e.Samples("wrong"), []string{exercise.StarterFile})
	if _, err := e.Copy(); err != nil {
		return Verification{}, err
	}
	var programs []submission.Submission
	var texts []string
	for _, name := range names {
		file, err := e.File(name)
		if err != nil {
			return Verification{}, err
		}
		programs, texts = append(programs, submission.FromText(name, file.Text)), append(texts, file.Text)
	}
	s, err := prepare(ctx, e, seed)
	if err != nil {
		return Verification{}, err
	}
	results, err := s.Class(ctx, programs, func(int) {})
	if err != nil {
		return Verification{}, err
	}
	var v Verification
	for k, result := range results {
		v.Checks = append(v.Checks, checkSample(result.Revealed(), texts[k]))
	}
	for k := range e.Ceilings {
		v.Checks = append(v.Checks, s.checkSizes(k))
	}
	v.Suggestions, err = s.suggest(ctx)
	return v, err
}

// failures names what a result lost: "refused", or some of "answers", "model" and the ceilings.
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

// checkSizes requires a growth test, and that each can tell a ceiling's growth from the next worse one.
func (s *Suite) checkSizes(ceiling int) Check {
	subject := "growth of " + string(s.Ceilings[ceiling].On)
	const advice = "use five or more sizes, such as the powers of two from 32 to 4096"
	check := Check{subject, false, finding("no test has `growth = true`; add one, and "+advice, "")}
	for k, test := range s.Tests {
		if !test.Growth {
			continue
		}
		var sizes []float64
		for _, c := range s.cases[k] {
			sizes = append(sizes, float64(c.Size))
		}
		allowed := s.allowed[k][ceiling]
		if stated := cmp.Or(allowed, &growth.Class{}); !growth.Separates(sizes, *stated) {
			what := "one growth from the next"
			if allowed != nil {
				what = fmt.Sprintf("%s from %s", allowed, allowed.Next())
			}
			return Check{subject, false, finding(fmt.Sprintf("the sizes of test %q are too small to tell %s; %s", test.Name, what, advice), "")}
		}
		if allowed == nil {
			return Check{subject, false, finding("the formula's own growth is unclear; state it, as in `growth = \"log n\"`", "")}
		}
		check = Check{subject, true, finding(fmt.Sprintf("the sizes tell %s from %s", allowed, allowed.Next()), "")}
	}
	return check
}

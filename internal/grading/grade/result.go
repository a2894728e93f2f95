package grade

import (
	"math"
	"slices"

	"pram/internal/grading/submission"
	"pram/lang/diag"
)

// Result is what one submission earned. It holds nothing of a hidden test's data until it is Revealed.
type Result struct {
	File string `json:"file"`
	submission.Author
	Score     float64 `json:"score"` // from 0 to 1
	Points    float64 `json:"points"`
	MaxPoints float64 `json:"max_points"`
	// Refusal says why the submission was never run: it does not compile, or breaks a rule.
	Refusal *Finding `json:"refused,omitempty"`
	Reason  string   `json:"reason,omitempty"` // the first cause of lost points, in one line
	Parts   []Part   `json:"parts"`
}

// Part is one item of credit.
type Part struct {
	Kind      Kind    `json:"kind"`
	Name      string  `json:"name"`
	Hidden    bool    `json:"hidden,omitempty"`
	Status    Status  `json:"status"`
	Points    float64 `json:"points"`
	MaxPoints float64 `json:"max_points"`
	Finding
}

// Kind says what a part gives credit for.
type Kind string

// The kinds of part.
const (
	Test    Kind = "test"
	Model   Kind = "model"
	Ceiling Kind = "ceiling"
)

// Status is a part's verdict.
type Status string

// The verdicts. A part is skipped when an earlier failure leaves nothing to judge.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Finding is feedback. Its texts are safe to write to a terminal.
type Finding struct {
	Message string `json:"message,omitempty"` // one line
	Detail  string `json:"detail,omitempty"`

	size  int64    // of the input that it shows
	staff *Finding // the whole truth, if that involves a hidden test
}

func finding(message, detail string) Finding {
	return Finding{Message: diag.Sanitize(message), Detail: diag.Sanitize(detail)}
}

// veiled hides a finding behind a fixed sentence. A program can spell its input out in any line
// number, size or cost, so the student gets none of them.
func (f Finding) veiled(hidden bool, sentence string) Finding {
	if !hidden {
		return f
	}
	return Finding{Message: sentence, staff: &f}
}

// Revealed is the staff's view, which shows the hidden tests' inputs and what happened on them.
func (r Result) Revealed() Result {
	r.Parts = slices.Clone(r.Parts)
	for k, part := range r.Parts {
		if part.staff != nil {
			r.Parts[k].Finding = *part.staff
		}
	}
	r.Reason = r.reason()
	return r
}

// Title names the part for people.
func (p Part) Title() string {
	switch {
	case p.Kind != Test:
		return p.Name
	case p.Hidden:
		return "hidden test: " + p.Name
	}
	return "test: " + p.Name
}

// Feedback is the part's message, then its detail.
func (f Finding) Feedback() string {
	if f.Detail == "" {
		return f.Message
	}
	return f.Message + "\n\n" + f.Detail
}

// total adds the parts up. It rounds down, so that only full marks show as full marks.
func (r *Result) total() {
	var earned float64
	for k, part := range r.Parts {
		earned, r.MaxPoints = earned+part.Points, r.MaxPoints+part.MaxPoints
		r.Parts[k].Points = floor(part.Points)
	}
	r.Score, r.Points, r.MaxPoints = floor(earned/r.MaxPoints), floor(earned), floor(r.MaxPoints)
	r.Reason = r.reason()
}

func floor(x float64) float64 { return math.Floor(x*1e4+1e-6) / 1e4 }

func (r Result) reason() string {
	if r.Refusal != nil {
		return r.Refusal.Message
	}
	if at := slices.IndexFunc(r.Parts, func(p Part) bool { return p.Status == Failed }); at >= 0 {
		return r.Parts[at].Message
	}
	return ""
}

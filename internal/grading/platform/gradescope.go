package platform

import (
	"io"

	"pram/internal/files"
	"pram/internal/grading/grade"
	"pram/internal/report"
)

type gradescopeResults struct {
	Score            float64          `json:"score"`
	Output           string           `json:"output"`
	OutputFormat     string           `json:"output_format"`
	Visibility       string           `json:"visibility"`
	StdoutVisibility string           `json:"stdout_visibility"`
	Tests            []gradescopeTest `json:"tests"`
}

type gradescopeTest struct {
	Name         string  `json:"name"`
	NameFormat   string  `json:"name_format"`
	Score        float64 `json:"score"`
	MaxScore     float64 `json:"max_score"`
	Status       string  `json:"status,omitempty"`
	Output       string  `json:"output"`
	OutputFormat string  `json:"output_format"`
	Visibility   string  `json:"visibility"`
}

// WriteGradescope writes results.json. The staff's report is a last test, which students never see.
func WriteGradescope(w io.Writer, r grade.Result) error {
	const text = "text" // other formats would let a student's program write HTML
	results := gradescopeResults{Score: r.Points, Output: summary(r), OutputFormat: text, Visibility: "visible", StdoutVisibility: "hidden"}
	for _, p := range r.Parts {
		status := grade.Failed
		if p.Status == grade.Passed {
			status = grade.Passed
		}
		results.Tests = append(results.Tests,
			gradescopeTest{p.Title(), text, p.Points, p.MaxPoints, string(status), p.Feedback(), text, "visible"})
	}
	results.Tests = append(results.Tests,
		gradescopeTest{Name: "staff report", NameFormat: text, Output: r.Revealed().Report(), OutputFormat: text, Visibility: "hidden"})
	return report.Encode(w, results)
}

func summary(r grade.Result) string {
	if r.Refusal != nil {
		return r.Lessons()
	}
	return grade.Points(r.Points) + " of " + grade.Points(r.MaxPoints) + " points"
}

// Gradescope is the contents of the autograder's zip. Gradescope unpacks it into
// /autograder/source, and copies run_autograder up beside submission/ and results/.
func (p *Package) Gradescope() files.Folder {
	folder := files.Folder{
		"setup.sh": script("chmod +x pram\n"),
		"run_autograder": script(`mkdir -p results
exec source/pram grade source/exercise submission --gradescope results/results.json
`),
	}
	folder.Add(".", p.grader)
	return folder
}

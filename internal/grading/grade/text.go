package grade

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pram/internal/present/table"
	"pram/lang/diag"
)

// Percent writes a score. Only full marks show as 100%.
func Percent(score float64) string { return fmt.Sprintf("%.0f%%", math.Floor(score*100+1e-6)) }

// Points writes points with at most two decimals.
func Points(points float64) string {
	return strconv.FormatFloat(math.Floor(points*100+1e-6)/100, 'f', -1, 64)
}

// oneLine keeps a name from breaking a table, or forging a row of it.
func oneLine(text string) string {
	return strings.NewReplacer("\n", `\n`, "\t", `\t`).Replace(diag.Sanitize(text))
}

func indented(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") + "\n" }

// Report is the feedback on one submission.
func (r Result) Report() string {
	text := fmt.Sprintf("%s: %s (%s of %s points)\n\n", oneLine(r.File), Percent(r.Score), Points(r.Points), Points(r.MaxPoints))
	if r.Refusal != nil {
		return text + r.Lessons() + "\n"
	}
	parts := table.Table{Left: func(column int) bool { return column != 1 }}
	for _, p := range r.Parts {
		parts.AddRemark(oneLine(p.Message), "  "+string(p.Status), Points(p.Points)+"/"+Points(p.MaxPoints), oneLine(p.Title()))
	}
	text += parts.String()
	if lessons := r.Lessons(); lessons != "" {
		text += "\n" + lessons + "\n"
	}
	return text
}

// StudentReport is the Report without the folders in which the staff keep the file.
func (r Result) StudentReport() string {
	r.File = filepath.Base(r.File)
	return r.Report()
}

// Lessons gives the details worth reading: the smallest failing input of all tests, and each other failure once.
func (r Result) Lessons() string {
	if r.Refusal != nil {
		return cmp.Or(r.Refusal.Detail, r.Refusal.Message)
	}
	var sections []string
	tests := slices.DeleteFunc(slices.Clone(r.Parts), func(p Part) bool { return p.Kind != Test || p.Detail == "" })
	if len(tests) > 0 {
		smallest := slices.MinFunc(tests, func(a, b Part) int { return cmp.Compare(a.size, b.size) })
		sections = append(sections, "The smallest input that fails ("+smallest.Title()+"):\n"+indented(smallest.Detail))
	}
	shown := map[string]bool{"": true}
	for _, p := range r.Parts {
		if p.Kind != Test && !shown[p.Detail] {
			shown[p.Detail], sections = true, append(sections, "Why "+p.Name+" fails:\n"+indented(p.Detail))
		}
	}
	return strings.TrimSuffix(strings.Join(sections, "\n"), "\n")
}

// WriteTable gives a line to each submission of a class.
func WriteTable(w io.Writer, results []Result) error {
	class, full, sum := table.Table{Left: func(column int) bool { return column > 0 }}, 0, 0.0
	class.AddRemark("reason", "score", "submission")
	for _, r := range results {
		name := r.File
		if r.Student != "" {
			name = r.Student + " (" + r.ID + ")"
		}
		if r.Late {
			name += ", late"
		}
		class.AddRemark(oneLine(diag.Shorten(r.Reason, 100)), Percent(r.Score), oneLine(name))
		if sum += r.Score; r.Score == 1 {
			full++
		}
	}
	_, err := fmt.Fprintf(w, "%s\n%d submissions, %d with full marks, mean %s\n", class.String(), len(results), full, Percent(sum/float64(len(results))))
	return err
}

// Report lists the checks, what went wrong in them, and the suggested ceilings.
func (v Verification) Report() string {
	checks, suggested := table.Table{Left: table.Words}, table.Table{Left: table.Words}
	var details strings.Builder
	for _, c := range v.Checks {
		verdict := "ok"
		if !c.OK {
			verdict = "FAIL"
		}
		checks.AddRemark(oneLine(c.Message), verdict, oneLine(c.Subject))
		if c.Detail != "" {
			fmt.Fprintf(&details, "\n%s:\n%s", oneLine(c.Subject), indented(c.Detail))
		}
	}
	for _, s := range v.Suggestions {
		suggested.Add(fmt.Sprintf("  on = %q", s.On), fmt.Sprintf("at_most = %q", s.AtMost), fmt.Sprintf("growth = %q", s.Growth))
	}
	if len(v.Suggestions) > 0 {
		fmt.Fprintf(&details, "\nCeilings at %d times the reference's costs:\n%s", headroom, suggested.String())
	}
	return checks.String() + details.String()
}

package grade

import (
	"cmp"
	"fmt"
	"math"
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

// OneLine keeps a name from breaking a table, or forging a row of it.
func OneLine(text string) string {
	return strings.NewReplacer("\n", `\n`, "\t", `\t`).Replace(diag.Sanitize(text))
}

func indented(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") + "\n" }

// Headline is the first line of a report.
func Headline(name string, score, points, most float64, held string) string {
	line := fmt.Sprintf("%s: %s (%s of %s points)", OneLine(name), Percent(score), Points(points), Points(most))
	if held != "" {
		line += " so far, and held for review"
	}
	return line + "\n"
}

// Findings is the report below its headline: a row for each part, and then the lessons.
func (r Result) Findings() string {
	if r.Refusal != nil {
		return r.Lessons() + "\n"
	}
	parts := table.Table{Left: func(column int) bool { return column != 1 }}
	for _, p := range r.Parts {
		parts.AddRemark(OneLine(p.Message), "  "+string(p.Status), Points(p.Points)+"/"+Points(p.MaxPoints), OneLine(p.Title()))
	}
	if lessons := r.Lessons(); lessons != "" {
		return parts.String() + "\n" + lessons + "\n"
	}
	return parts.String()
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
			verdict := " fails:\n"
			if p.Status == Held {
				verdict = " is held:\n"
			}
			shown[p.Detail], sections = true, append(sections, "Why "+p.Name+verdict+indented(p.Detail))
		}
	}
	return strings.TrimSuffix(strings.Join(sections, "\n"), "\n")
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
		checks.AddRemark(OneLine(c.Message), verdict, OneLine(c.Subject))
		if c.Detail != "" {
			fmt.Fprintf(&details, "\n%s:\n%s", OneLine(c.Subject), indented(c.Detail))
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

package assignment

import (
	"context"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"pram/internal/files"
	"pram/internal/grading/grade"
)

// Handout is the students' copy, with no reference and no hidden test.
func (a *Assignment) Handout(ctx context.Context) (files.Folder, error) {
	folder, err := a.copy(ctx, (*grade.Suite).Handout)
	if err == nil && !a.Single {
		folder["README.md"] = files.Text(a.readme())
	}
	return folder, err
}

// ForGrader is the copy that a platform grades with. It has the secrets, but no sample or override.
func (a *Assignment) ForGrader(ctx context.Context) (files.Folder, error) {
	return a.copy(ctx, func(s *grade.Suite) (files.Folder, error) { return s.Copy(s.GradingFiles()...) })
}

// copy checks each problem, and gives it a folder of its name, wherever it came from.
func (a *Assignment) copy(ctx context.Context, copyOf func(*grade.Suite) (files.Folder, error)) (files.Folder, error) {
	folder, s := files.Folder{}, spec{Format: format, Title: a.Title, Policy: a.Policy}
	for _, p := range a.Problems {
		suite, err := grade.Prepare(ctx, p.Exercise, grade.FirstSeed)
		if err != nil {
			return nil, err
		}
		inner, err := copyOf(suite)
		if err != nil || a.Single {
			return inner, err
		}
		folder.Add(p.Name, inner)
		s.Problems = append(s.Problems, problemSpec{Exercise: p.Name, Weight: &p.Weight})
	}
	text, err := toml.Marshal(s)
	folder[SpecFile] = files.Entry{Data: text}
	return folder, err
}

func (a *Assignment) readme() string {
	var rows, names strings.Builder
	for _, p := range a.Problems {
		fmt.Fprintf(&rows, "| [%s](%s/README.md) | %s | `%s` |\n", p.Title, p.Name, grade.Points(p.Weight), a.FileFor(p))
		names.WriteString(" " + a.FileFor(p))
	}
	text := fmt.Sprintf("# %s\n\n| Problem | Points | Hand in |\n|---|--:|---|\n%s\n", a.Title, rows.String())
	text += fmt.Sprintf("Each problem's folder has a starter. In this folder, `pram grade .%s` runs the visible tests.\n", names.String())
	text += fmt.Sprintf("If you hand in several programs for a problem, the %s counts.\n", a.Attempt)
	if a.LatePenalty > 0 {
		text += fmt.Sprintf("Late work loses %s of its points.\n", grade.Percent(a.LatePenalty))
	}
	if a.LatePenaltyPerDay > 0 {
		text += fmt.Sprintf("For each day that it is late, work loses %s of its points.\n", grade.Percent(a.LatePenaltyPerDay))
	}
	return text
}

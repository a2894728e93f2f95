package platform

import (
	"encoding/csv"
	"fmt"
	"io"

	"pram/internal/grading/grade"
	"pram/internal/present/table"
)

// WriteCSV writes a row per submission, with a column of points per part. There must be a result.
func WriteCSV(w io.Writer, results []grade.Result) error {
	header := []string{"file", "student", "id", "late", "score", "points", "max_points", "reason"}
	for _, p := range results[0].Parts {
		header = append(header, p.Title())
	}
	rows := [][]string{header}
	for _, r := range results {
		row := []string{table.Inert(r.File), table.Inert(r.Student), r.ID, fmt.Sprint(r.Late),
			fmt.Sprint(r.Score), fmt.Sprint(r.Points), fmt.Sprint(r.MaxPoints), table.Inert(r.Reason)}
		for _, p := range r.Parts {
			row = append(row, fmt.Sprint(p.Points))
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

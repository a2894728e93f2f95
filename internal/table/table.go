// Package table lines up rows of text for a terminal.
package table

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"pram/internal/report"
)

// Table is rows of cells, which are flush right unless Left says otherwise.
type Table struct {
	Left   func(column int) bool // which columns are flush left; nil means the first
	Indent string
	rows   []row
}

type row struct {
	cells  []string
	remark string
}

// Add appends a row.
func (t *Table) Add(cells ...string) { t.AddRemark("", cells...) }

// AddRemark appends a row that ends in a remark, which widens no column.
func (t *Table) AddRemark(remark string, cells ...string) {
	t.rows = append(t.rows, row{cells, remark})
}

// Write prints the rows, two spaces apart.
func (t *Table) Write(w io.Writer) {
	widths := map[int]int{}
	for _, r := range t.rows {
		for column, cell := range r.cells {
			widths[column] = max(widths[column], utf8.RuneCountInString(cell))
		}
	}
	for _, r := range t.rows {
		var line strings.Builder
		line.WriteString(t.Indent)
		for column, cell := range r.cells {
			width := widths[column]
			if t.Left == nil && column == 0 || t.Left != nil && t.Left(column) {
				width = -width
			}
			fmt.Fprintf(&line, "%*s  ", width, cell)
		}
		fmt.Fprintln(w, strings.TrimRight(line.String()+r.remark, " "))
	}
}

// Words makes every column flush left.
func Words(int) bool { return true }

// Number writes a whole number in full, and any other to two decimals or two significant digits.
func Number(x float64) string {
	switch size := math.Abs(x); {
	case size < 1e18 && (x == math.Trunc(x) || size >= 1000):
		return report.Number(int64(math.Round(x)))
	case size < 1e-6 || size >= 1e18:
		return strconv.FormatFloat(x, 'g', 2, 64)
	case size < 0.1:
		return strconv.FormatFloat(x, 'f', 1-int(math.Floor(math.Log10(size))), 64)
	}
	return strconv.FormatFloat(x, 'f', 2, 64)
}

package values

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"pram/internal/present/prose"
	"pram/lang/diag"
	"pram/lang/ir"
)

const dimacs = "DIMACS"

// graphFormat returns the reader of the format that the first lines declare, or nil.
func (f *dataFile) graphFormat() func(*graph) error {
	top := scanner{text: f.text[:min(len(f.text), 1<<20)]}
	for top.skipSpace(); !top.done(); top.skipSpace() {
		line := top.restOfLine()
		words := append(strings.Fields(strings.ToLower(spaced(strings.TrimLeft(line[:min(len(line), 200)], "%#")))), "", "", "", "")
		switch isComment := top.atComment(); {
		case line[0] == '%' && words[0] == "matrixmarket":
			f.at = top.at
			return (*graph).matrixMarket
		case line[0] == '%' && slices.Contains([]string{"sym", "asym", "bip"}, words[0]):
			f.at = top.at
			return (*graph).konect
		case line[0] == '#' && words[0] == "nodes:" && words[2] == "edges:" && f.pick == "" && f.takesGraph():
			return (*graph).snap
		case !isComment && words[0] == "p" && words[1] != "" && !isNumber(words[1]) && startsAsNumber(words[len(words)-5]):
			return (*graph).dimacs
		case !isComment && words[0] != "c":
			return f.graphByName()
		}
		top.skipLine()
	}
	return f.graphByName()
}

// spaced parts a count from its name, since some of SNAP's files have `Nodes:26475`.
func spaced(line string) string { return strings.ReplaceAll(line, ":", ": ") }

// takesGraph is false where a file of plain numbers with comments should stay just that.
func (f *dataFile) takesGraph() bool {
	return f.square || f.v.Type.Dims == 1 && strings.HasPrefix(f.v.Type.Fields, ir.Int.Fields+ir.Int.Fields)
}

// graphByName keeps a Matrix Market file that has lost its first line from being read as plain numbers.
func (f *dataFile) graphByName() func(*graph) error {
	if !f.isNamed(".mtx") {
		return nil
	}
	return func(*graph) error {
		return diag.Misuse("%s does not say what kind of matrix it holds", f.source).
			Hint("start it with a line such as `%%%%MatrixMarket matrix coordinate real general`, or rename a file of plain numbers")
	}
}

// words reads the next line that is neither empty nor a comment. It returns none at the end.
func (g *graph) words(row []cell) []cell {
	const enough = 32
	for row = row[:0]; len(row) == 0 && !g.done(); {
		if g.skipSpace(); g.format == dimacs && !g.done() && unicode.ToLower(rune(g.text[g.at])) == 'c' {
			g.skipComment()
		} else {
			row = g.cells(row, bySpaces, enough)
		}
	}
	return row
}

// sizes reads counts that are not negative.
func (g *graph) sizes(row []cell) (sizes []int64, _ error) {
	for _, c := range row {
		n, err := AtLeast(0, c.text)
		if err == nil && n > 1<<40 {
			err = misfit(c.text, "is too large")
		}
		if err != nil {
			return nil, g.blame(c.from, c.to, err)
		}
		sizes = append(sizes, n)
	}
	return sizes, nil
}

func (g *graph) matrixMarket() error {
	g.format, g.isMatrix = "Matrix Market", true
	from, banner := g.at, strings.Fields(strings.ToLower(strings.TrimLeft(g.restOfLine(), "%")))
	symmetries := map[string]symmetry{"general": directed, "symmetric": symmetric, "hermitian": symmetric, "skew-symmetric": skew}
	known := len(banner) >= 5 && banner[1] == "matrix" && (banner[2] == "coordinate" || banner[2] == "array" && banner[3] != "pattern") &&
		slices.Contains([]string{"real", "double", "integer", "unsigned-integer", "pattern"}, banner[3])
	if known {
		g.symmetry, known = symmetries[banner[4]]
	}
	if !known {
		return g.blame(from, from+len(g.restOfLine()), diag.Misuse("this kind of Matrix Market file cannot be read").
			Note("it must be `matrix`, then `coordinate` or `array`, then `real`, `integer` or `pattern`, then `general`, `symmetric` or `skew-symmetric`"))
	}
	g.skipLine()
	isArray, row := banner[2] == "array", g.words(nil)
	sizes, err := g.sizes(row)
	switch {
	case err != nil:
		return err
	case len(row) == 0:
		return diag.Misuse("%s ends before its sizes", g.source)
	case isArray && len(sizes) != 2, !isArray && len(sizes) != 3, g.symmetry != directed && sizes[0] != sizes[1]:
		return g.blameRow(row, diag.Misuse("these are not the sizes of a %s %s matrix", banner[4], banner[2]))
	}
	if g.rows, g.columns = sizes[0], sizes[1]; isArray {
		return g.matrixColumns()
	}
	width := map[bool]int{true: 2, false: 3}[banner[3] == "pattern"]
	for row = g.words(row); len(row) > 0 && err == nil; row = g.words(row) {
		if len(row) != width {
			return g.blameRow(row, diag.Misuse("this line holds %d numbers, but should hold %d", len(row), width))
		}
		err = g.edge(row)
	}
	if err == nil && int64(len(g.from)) != sizes[2] {
		return g.miscount(sizes[2])
	}
	return err
}

// matrixColumns reads the array format: column after column and, of a symmetric matrix, from the diagonal down.
func (g *graph) matrixColumns() error {
	var row []cell
	for j := int64(0); j < g.columns && g.rows > 0; j++ {
		for i := map[symmetry]int64{symmetric: j, skew: j + 1}[g.symmetry]; i < g.rows; i++ {
			if row = g.words(row); len(row) == 0 {
				return diag.Misuse("%s ends after %d values, before its %d × %d matrix is full", g.source, len(g.from), g.rows, g.columns)
			}
			if len(row) > 1 {
				return g.blameRow(row, diag.Misuse("this line should hold one number"))
			}
			if err := g.entry(i, j, row); err != nil {
				return err
			}
		}
	}
	if row = g.words(row); len(row) > 0 {
		return g.blameRow(row, diag.Misuse("the %d × %d matrix is full before this line", g.rows, g.columns))
	}
	return nil
}

func (g *graph) miscount(stated int64) *diag.Error {
	return diag.Misuse("%s says that it has %d entries, but it has %d", g.source, stated, len(g.from)).Hint("if it was cut on purpose, correct its count")
}

// dimacs reads `p KIND vertices edges`, and then lines `e u v` for edges or `a u v weight` for arcs.
func (g *graph) dimacs() (err error) {
	g.format = dimacs
	stated, vertexLines := int64(unknown), 0
	for row := g.words(nil); len(row) > 0 && err == nil; row = g.words(row) {
		switch kind := strings.ToLower(row[0].text); {
		case kind == "p" && stated == unknown:
			stated, err = g.problem(row)
		case kind == "n" || kind == "v":
			vertexLines++
		case kind == "a" && len(row) > 1:
			err = g.edge(row[1:])
		case kind == "e" && len(row) > 1:
			g.symmetry, err = symmetric, g.edge(row[1:])
		default:
			g.symmetry, err = symmetric, g.edge(row)
		}
	}
	if vertexLines > 0 {
		g.skip("%s about vertices", prose.Count(vertexLines, "line"))
	}
	// Some files count each edge from both its ends.
	if listed := int64(len(g.from)); err == nil && listed != stated && (g.symmetry == directed || 2*listed != stated) {
		return g.miscount(stated)
	} else if err == nil && listed != stated {
		g.remark("%s says that it has %d edges, but lists %d.", g.source, stated, listed)
	}
	return err
}

func (g *graph) problem(row []cell) (edges int64, _ error) {
	if len(row) != 4 || slices.Contains([]string{"cnf", "wcnf", "sat", "aux"}, row[1].text) {
		return 0, g.blameRow(row, diag.Misuse("this DIMACS file holds no graph").Note("a graph has a line such as `p edge 11 20` or `p sp 6 8`"))
	}
	sizes, err := g.sizes(row[2:])
	if err != nil {
		return 0, err
	}
	g.rows, g.columns = sizes[0], sizes[0]
	return sizes[1], nil
}

// konect reads `% KIND WEIGHTS`, perhaps `% edges rows columns`, and then edges.
func (g *graph) konect() error {
	g.format = "KONECT"
	switch strings.Fields(strings.ToLower(strings.TrimLeft(g.restOfLine(), "%#")))[0] {
	case "sym":
		g.symmetry = symmetric
	case "bip":
		g.bipartite = true
	}
	g.skipLine()
	stated := int64(unknown)
	if counts := wholeNumbers(strings.Fields(g.restOfLine())); g.atComment() && len(counts) >= 3 {
		stated, g.rows, g.columns = counts[0], counts[1], counts[2]
		g.skipLine()
	}
	return g.edges(stated)
}

// snap reads edges after comments, of which one is `# Nodes: 4 Edges: 5`. Vertices keep their numbers,
// which may have gaps.
func (g *graph) snap() error {
	g.format, g.first = "SNAP", 0
	var counts []int64
	for g.skipSpace(); g.atComment(); g.skipSpace() {
		line := strings.ToLower(g.restOfLine())
		if strings.Contains(line, "undirected") {
			g.symmetry = symmetric
		}
		if strings.Contains(line, "nodes:") && counts == nil {
			counts = wholeNumbers(strings.Fields(spaced(line)))
		}
		g.skipComment()
	}
	counts = append(counts, unknown, unknown)
	if err := g.edges(counts[1]); err != nil {
		return err
	}
	g.rows = counts[0]
	if g.measure(); g.rows > counts[0] && counts[0] != unknown {
		g.remark("%s says that it has %d vertices, but numbers them up to %d. They keep their numbers.", g.source, counts[0], g.rows-1)
	}
	return nil
}

func wholeNumbers(words []string) (numbers []int64) {
	for _, word := range words {
		if n, err := AtLeast(0, word); err == nil && n <= 1<<40 {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// edges reads the rest of the lines. Files of these formats count their edges in several ways, so
// a count that differs is only noted.
func (g *graph) edges(stated int64) error {
	width := 0
	for row := g.words(nil); len(row) > 0; row = g.words(row) {
		if width = cmp.Or(width, len(row)); min(len(row), 2+len(g.weights)) != min(width, 2+len(g.weights)) {
			return g.blameRow(row, diag.Misuse("this line holds %d numbers, but should hold %d", len(row), width))
		}
		if err := g.edge(row); err != nil {
			return err
		}
	}
	if stated != unknown && stated != int64(len(g.from)) {
		g.remark("%s says that it has %d edges, but lists %d.", g.source, stated, len(g.from))
	}
	return nil
}

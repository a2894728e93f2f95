package grade

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"pram/internal/grading/exercise"
	"pram/lang/diag"
)

const declarations = "input A: int[n]\noutput S: int[n]\n"

// sweeps turns S into its prefix sums, honestly.
const sweeps = `
for h in 0..<log2(n) { pardo i in 2 * 2^h - 1..<n by 2 * 2^h { S[i] += S[i - 2^h] } }
for h in log2(n) - 1..0 by -1 { pardo i in 3 * 2^h - 1..<n by 2 * 2^h { S[i] += S[i - 2^h] } }
`

const honest = declarations + "S = A" + sweeps

func shipped(t testing.TB, name string) *Suite {
	t.Helper()
	e, err := exercise.LoadShipped(name)
	require.NoError(t, err)
	suite, err := Prepare(t.Context(), e, 1)
	require.NoError(t, err)
	return suite
}

// edited is a shipped exercise in which some texts, given as old and new in turn, are replaced.
func edited(t *testing.T, name string, replacements ...string) *exercise.Exercise {
	t.Helper()
	e, err := exercise.LoadShipped(name)
	require.NoError(t, err)
	folder, err := e.Copy(exercise.SpecFile, exercise.ReferenceFile, exercise.StarterFile, exercise.CheckerFile, "right/halves.pram", "wrong/sequential.pram")
	require.NoError(t, err)
	contents, changed := fstest.MapFS{}, false
	for file, entry := range folder {
		text := strings.NewReplacer(replacements...).Replace(string(entry.Data))
		contents[file], changed = &fstest.MapFile{Data: []byte(text)}, changed || text != string(entry.Data)
	}
	require.True(t, changed, "nothing was replaced")
	e, err = exercise.Read(contents, name, name)
	require.NoError(t, err)
	return e
}

func gradeAll(t testing.TB, suite *Suite, texts ...string) (results []Result) {
	t.Helper()
	for k, text := range texts {
		result, err := suite.Grade(t.Context(), diag.NewFile(fmt.Sprintf("student%d.pram", k+1), text))
		require.NoError(t, err)
		results = append(results, result)
	}
	return results
}

func gradeOne(t *testing.T, suite *Suite, text string) Result {
	t.Helper()
	return gradeAll(t, suite, text)[0]
}

// Report is all that a student reads of one program.
func (r Result) Report() string {
	return Headline(r.File, r.Score, r.Points, r.MaxPoints, r.Held) + "\n" + r.Findings()
}

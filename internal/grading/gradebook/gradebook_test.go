package gradebook

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/internal/grading/submission"
)

const canvas = `Student,ID,SIS User ID,SIS Login ID,Section,Quiz (500),Prefix sums (501),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
Student 1,101,S1,student1,A,4.00,,80
Student 2,102,S2,student2,A,-1.00,3.00,60
Student 3,103,S3,student3,A,,EX,
=1+1,104,S4,student4,A,,,
`

const moodle = `Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed","Last modified (grade)","Feedback comments"
"Participant 7","Student 1",student1@example.edu,Submitted,,"50,00",Yes,-,
"Participant 8","Student 2",student2@example.edu,Submitted,,"50,00",Yes,-,See me
"Participant 9","Student 3",student3@example.edu,Submitted,"1,00","50,00",No,-,
`

func mark(platform submission.Platform, id string, score float64) Mark {
	author := submission.Author{Platform: platform, ID: id}
	return Mark{File: id + ".pram", Author: author, Score: score, Feedback: "a <b>"}
}

func fill(t *testing.T, text string, marks ...Mark) (string, Filled) {
	t.Helper()
	book, err := parse("grades.csv", text, Assignment{Title: "prefix sums"})
	require.NoError(t, err)
	filled, err := book.Fill(marks)
	require.NoError(t, err)
	var out strings.Builder
	require.NoError(t, book.Write(&out))
	return out.String(), filled
}

func TestCanvasGetsEachStudentsBestScoreAndNothingElseChanges(t *testing.T) {
	got, filled := fill(t, canvas,
		mark(submission.Canvas, "101", 0.25), mark(submission.Canvas, "101", 0.75), mark(submission.Canvas, "101", 0.5),
		mark(submission.Canvas, "103", 1), mark(submission.Moodle, "102", 1), mark("", "Student4", 1))
	assert.Equal(t, `Student,ID,SIS User ID,SIS Login ID,Section,Quiz (500),Prefix sums (501),Current Score
,,,,,,Manual Posting,
"    Points Possible",,,,,5.00,20.00,(read only)
Student 1,101,S1,student1,A,4.00,15.00,80
Student 2,102,S2,student2,A,-1.00,3.00,60
Student 3,103,S3,student3,A,,EX,
'=1+1,104,S4,student4,A,,20.00,
`, got)
	assert.Equal(t, Filled{2, 2, []string{"103.pram: the student is excused", "102.pram: no row has the Moodle id 102"}}, filled)
}

func TestMoodleGetsGradesAndFeedbackAsText(t *testing.T) {
	got, filled := fill(t, moodle, mark(submission.Moodle, "7", 0.25), mark("", "student2", 1), mark(submission.Moodle, "9", 1))
	assert.Equal(t, `Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade),Feedback comments
Participant 7,Student 1,student1@example.edu,Submitted,"12,50","50,00",Yes,-,"<pre class=""pram"">a &lt;b&gt;</pre>"
Participant 8,Student 2,student2@example.edu,Submitted,"50,00","50,00",Yes,-,See me
Participant 9,Student 3,student3@example.edu,Submitted,"1,00","50,00",No,-,
`, got)
	assert.Equal(t, []string{"9.pram: the student has a locked grade"}, filled.Skipped)
}

func TestAGradebookAsASpreadsheetSavesItGivesTheSameResult(t *testing.T) {
	first := mark(submission.Canvas, "101", 0.5)
	want, _ := fill(t, canvas, first)
	for name, text := range map[string]string{
		"semicolons": strings.ReplaceAll(canvas, ",", ";"),
		"tabs":       strings.ReplaceAll(canvas, ",", "\t"),
		"crlf":       strings.ReplaceAll(canvas, "\n", "\r\n"),
		"cr":         strings.ReplaceAll(canvas, "\n", "\r"),
		"title":      "Grades for \"CS 1\"\n\n" + canvas,
		"empty rows": strings.ReplaceAll(canvas, "\n", "\n,,,,,,,\n\n"),
	} {
		got, _ := fill(t, text, first)
		assert.Equal(t, want, got, name)
	}
}

func TestAnUnclearGradebookIsRefusedWithItsCause(t *testing.T) {
	for want, text := range map[string]string{
		"has no header":                          "a,b\n1,2\n",
		`0 assignments are named "Prefix sums"`:  strings.Replace(canvas, "Prefix sums", "Scan", 1),
		`2 assignments are named "Prefix sums"`:  strings.Replace(canvas, "Quiz", "Prefix Sums", 1),
		"grades.csv:3: the comma":                strings.Replace(canvas, "20.00", `"1,000"`, 1),
		`grades.csv:3: the maximum grade "0.00"`: strings.Replace(canvas, "20.00", "0.00", 1),
		"grades.csv:4: this row has 9 cells":     strings.Replace(canvas, "Student 1", "1, Student", 1),
		"is not in UTF-8":                        strings.Replace(canvas, "Student 1", "\xc9tudiant 1", 1),
		"no row of Points Possible":              strings.Replace(canvas, "Points Possible", "", 1),
		"no column Maximum Grade":                strings.Replace(moodle, "Maximum Grade", "Scale", 1),
	} {
		_, err := parse("grades.csv", text, Assignment{Title: "Prefix sums"})
		require.ErrorContains(t, err, want)
	}
}

func TestAColumnIsNamedByItsTitleOrID(t *testing.T) {
	for _, name := range []string{"quiz", "500", "Quiz (500)"} {
		book, err := parse("grades.csv", canvas, Assignment{Column: name, Title: "Prefix sums"})
		require.NoError(t, err)
		assert.Equal(t, 5, book.column)
	}
}

func TestAnotherClassesSubmissionsAreRefused(t *testing.T) {
	book, err := parse("grades.csv", moodle, Assignment{})
	require.NoError(t, err)
	_, err = book.Fill([]Mark{mark(submission.Canvas, "7", 1)})
	require.ErrorContains(t, err, "no submission has a place")
}

package gradebook

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"pram/internal/grading/submission"
)

const canvas = `Student,ID,SIS User ID,SIS Login ID,Section,Quiz (500),Prefix sums (501),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"Één, Student",101,S1,student1,A,4.00,GRADE,80
Student 2,102,S2,student2,A,-1.00,3.00,60
Student 3,103,S3,student3,A,,EX,
Student 4,1102,S4,student4,A,,N/A,
`

const moodle = `Identifier,"Full name","Email address",Status,Group,Grade,"Maximum Grade","Grade can be changed","Last modified (grade)","Feedback comments"
"Participant 7","Student 1",student1@example.edu,"Submitted for grading - 2 days 3 hours late",Team 12,,"50,00",Yes,-,COMMENT
"Participant 8","Student 2",student2@example.edu,"Submitted for grading - 5 mins 2 secs late",Team 12,,"50,00",Yes,-,
"Participant 9","Student 3",student3@example.edu,"Submitted for grading - 1 day late",Team 21,"1,00","50,00",No,-,
"Participant 10","Student 4",student4@example.edu,Submitted for grading,Default group,,"50,00",Yes,-,
`

func parsed(t *testing.T, text string) *Book {
	t.Helper()
	book, err := Parse("grades.csv", []byte(text), Columns{Title: "prefix sums"})
	require.NoError(t, err)
	return book
}

func written(t *testing.T, book *Book) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, book.Write(&out))
	return out.String()
}

func found(book *Book, platform submission.Platform, name, id string) string {
	rows, doubt := book.Find(submission.Author{Platform: platform, Student: name, ID: id})
	var ids []string
	for _, row := range rows {
		ids = append(ids, row.ID)
	}
	return strings.Join(ids, " ") + doubt
}

func TestTheIDAndTheNameMustAgree(t *testing.T) {
	book := parsed(t, canvas)
	for _, c := range [][3]string{
		{"éénstudent", "101", "101"},
		{"studenteen", "101", "101"},
		{"student1", "101", "101"},
		{"n_student101", "", "101"},
		{"student_2102", "", "102"},
		{"student_41102", "", "1102"},
		{"student2", "101", "the row with the id 101 has another name, Één, Student; if this is a group's work, pass --groups"},
		{"student2", "2026", "no row has this name and id"},
		{"student_3102", "", "no row has this name and id"},
	} {
		assert.Equal(t, c[2], found(book, submission.Canvas, c[0], c[1]), c[0])
	}
	assert.Contains(t, found(book, submission.Moodle, "Student 2", "102"), "the gradebook is Canvas's")
	assert.Equal(t, "is excused, was not given this assignment", book.Rows[2].Locked+", "+book.Rows[3].Locked)
}

func TestAGroupsFolderIsForAllItsMembers(t *testing.T) {
	book := parsed(t, moodle)
	for _, c := range [][3]string{
		{"Team 12", "9", "7 8"},
		{"Team 21", "7", "9"},
		{"Default group", "", "10"},
		{"Team 12-Student 2", "8", "8"},
		{"Student 3", "9", "9"},
		{"Team 3", "9", "the row with the id 9 has another name, Student 3"},
	} {
		assert.Equal(t, c[2], found(book, submission.Moodle, c[0], c[1]), c[0])
	}
	cyrillic := parsed(t, "Identifier,Full name,Grade,Maximum grade\nParticipant 7,Студент,,10.00\n")
	assert.Contains(t, found(cyrillic, submission.Moodle, "Группа", "7"), "has another name")
	blind := parsed(t, "Identifier,Status,Grade,Maximum grade\nParticipant 7,Submitted,,10.00\n")
	assert.Equal(t, "7", found(blind, submission.Moodle, "Participant", "7"))
}

func TestMoodleSaysHowLate(t *testing.T) {
	var days []int
	for _, row := range parsed(t, moodle).Rows {
		days = append(days, row.DaysLate)
	}
	assert.Equal(t, []int{3, 1, 1, 0}, days)
	for status, unread := range map[string]bool{
		"Zur Bewertung abgegeben - Bewertet": false, "Submitted - Extension granted until: 3 May 2027": false,
		"Zur Bewertung abgegeben - 2 Tage später": true, "已提交 - 5 分钟之后": true,
	} {
		_, doubt := daysLate(status)
		assert.Equal(t, unread, doubt != "", status)
	}
}

func TestHoweverItWasSavedOnlyTheGradeChanges(t *testing.T) {
	encode := func(with func(string) (string, error)) func(string) string {
		return func(text string) string {
			encoded, err := with(text)
			require.NoError(t, err)
			return encoded
		}
	}
	for name, save := range map[string]func(string) string{
		"as exported":  strings.NewReplacer().Replace,
		"semicolons":   strings.NewReplacer(", ", ", ", ",", ";").Replace,
		"tabs":         strings.NewReplacer(", ", ", ", ",", "\t").Replace,
		"crlf":         strings.NewReplacer("\n", "\r\n").Replace,
		"cr":           strings.NewReplacer("\n", "\r").Replace,
		"empty rows":   strings.NewReplacer("\n", "\n,,,,,,,\n\n").Replace,
		"decimal ids":  strings.NewReplacer(",101,", ",101.0,").Replace,
		"bom":          func(text string) string { return "\ufeff" + text },
		"title":        func(text string) string { return "Grades for \"CS 1\"\n\n" + text },
		"last cell":    func(text string) string { return regexp.MustCompile(`,[^,]*\n`).ReplaceAllString(text, "\r\n") },
		"windows-1252": encode(charmap.Windows1252.NewEncoder().String),
		"utf-16":       encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String),
	} {
		book := parsed(t, save(strings.Replace(canvas, "GRADE", "", 1)))
		require.Equal(t, "101", found(book, submission.Canvas, "éénstudent", "101"), name)
		book.Enter(book.Rows[0], 0.75)
		assert.Equal(t, save(strings.Replace(canvas, "GRADE", "15.00", 1)), written(t, book), name)
	}
}

func TestARegradeTellsWhatItChanges(t *testing.T) {
	book := parsed(t, moodle)
	assert.Equal(t, " 25,00 false\n", fmt.Sprintln(book.Enter(book.Rows[0], 0.5)))
	assert.Equal(t, "  false\n", fmt.Sprintln(book.Enter(book.Rows[2], 0.02)))
	assert.Equal(t, "1,00 50,00 true\n", fmt.Sprintln(book.Enter(book.Rows[2], 1)))
	assert.Contains(t, written(t, book), `Team 12,"25,00","50,00"`)
}

func TestAReportReplacesAnOldOneAndNoCommentOfTheInstructors(t *testing.T) {
	const report = "<pre>[pram report]\na &lt;b&gt; &#178;\n[end of pram report]</pre>"
	const unmarked = "a.pram: 0% (0 of 10 points)     failed 0/1 test: example  "
	const refused = "a.pram: 0% (0 of 10 points)      error: no    --&gt; a.pram:1:3     |   1 | x := 0"
	exported := html.UnescapeString(strings.NewReplacer("<pre>", "", "</pre>", "", "\n", " ").Replace(report))
	for old, want := range map[string]string{
		"":                                report,
		"See me: 50% of it is missing":    "See me: 50% of it is missing",
		report:                            report,
		"Good. " + exported + " Come by.": "Good. " + report + " Come by.",
		`<pre class="pram">old</pre>Well`: report + "Well",

		"Good. " + unmarked + "at n = 5, total is 0, but should be 14":                                        "Good. " + report,
		unmarked + "passed 2/2 work  within 8 * log2(n) + 20 see me":                                          report + " see me",
		unmarked + "actual total = 0  run with  --model erew --seed 3 It should be 14.":                       report + " It should be 14.",
		unmarked + "work / (n)  32  130  660  4.06  2,048  20,482  40,980  10.00 5 points are off":            report + " 5 points are off",
		unmarked + "failed 0/1 steps  on a hidden test your number of steps grows faster than log² n, see me": report + ", see me",
		unmarked + "passed 1/1 model  erew   You passed 3/4 of it.":                                           report + "   You passed 3/4 of it.",

		// As Moodle exports them, with three spaces for a line break.
		"Good. my sum.pram: 0% (0 of 10 points)      cannot read the file: it is too large   see me":              "Good. " + report + "   see me",
		refused + "     |   ^^ here     = help: write `Sum = 0` on EREW   see me":                                 report + "   see me",
		refused + "     |   ^^ hereSee me":                                                                        report + "See me",
		refused + "     = help: this exercise asks for:             input A: int[n]             output S: int[n]": report,
		refused + "     run with  --model erew --seed 1     printed     Sum is 3     done      see me":            report + "      see me",
	} {
		book := parsed(t, strings.Replace(moodle, "COMMENT", `"`+strings.ReplaceAll(old, `"`, `""`)+`"`, 1))
		book.Comment(book.Rows[0], "a <b> ²\n", []*submission.File{{Path: "class/my sum.pram"}})
		assert.Equal(t, want, parsed(t, written(t, book)).Rows[0].comment.raw, old)
	}
}

func TestAWorksheetMayBeInAnotherLanguage(t *testing.T) {
	const german = `ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Bewertung kann geändert werden,Feedback als Kommentar
Teilnehmer/in7,Student 1,Abgegeben,Rot,"10,00","10,00",Ja,
Teilnehmer/in8,Student 2,Abgegeben,Rot,"10,00","10,00",Ja,
`
	book := parsed(t, german)
	assert.Equal(t, []string{"grade=Bewertung", "id=ID", "maximum=Bestwertung", "name=Vollständiger Name", "changeable=Bewertung kann geändert werden"}, book.Inferred)
	assert.Equal(t, "8", found(book, submission.Moodle, "Student 2", "8"))

	book, err := Parse("grades.csv", []byte(german), Columns{Moodle: map[string]string{"group": "Gruppe", "comments": "feedback als kommentar"}})
	require.NoError(t, err)
	assert.Equal(t, "7 8", found(book, submission.Moodle, "Rot", "1"))
	assert.NotNil(t, book.Rows[0].comment)

	_, err = Parse("grades.csv", []byte(strings.ReplaceAll(german, `Rot,"10,00"`, "Rot,gut")), Columns{})
	require.ErrorContains(t, err, "cannot tell which columns")
}

func TestALockHoldsInAnyLanguage(t *testing.T) {
	locks := func(headings, first, second string, given map[string]string) string {
		text := "A,B,C,D,E," + headings + "\nP 7,Student 1,s,,10.00," + first + "\nP 8,Student 2,s,1.00,10.00," + second + "\n"
		book, err := Parse("grades.csv", []byte(text), Columns{Moodle: given})
		require.NoError(t, err)
		return fmt.Sprint(book.Rows[0].Locked != "", book.Rows[1].Locked != "")
	}
	assert.Equal(t, "false true", locks("F,G", "Ja,-", "Nein,3. Mai", nil))
	assert.Equal(t, "true false", locks("F,G,H", "Publié,Non,-", "Non évalué,Oui,-", nil), "after the marking workflow's state")
	assert.Equal(t, "false false", locks("F", "-", "3 maja", nil), "with no such column")
	assert.Equal(t, "false true", locks("F,G", "-,Ndiyo", "-,Hapana", map[string]string{"changeable": "G", "yes": "ndiyo"}))
	assert.Equal(t, "true true", locks("F", "Ndiyo", "Hapana", nil), "in a language that we do not know")
	assert.Equal(t, "true true", locks("F", "Nein", "Nein", nil))
}

func TestAnUnclearGradebookIsRefusedWithItsCause(t *testing.T) {
	for want, text := range map[string]string{
		"has no header":                          "a,b\n1,2\n",
		`0 assignments are named "Prefix sums"`:  strings.Replace(canvas, "Prefix sums", "Scan", 1),
		`2 assignments are named "Prefix sums"`:  strings.Replace(canvas, "Quiz", "Prefix Sums", 1),
		"grades.csv:3: the comma":                strings.Replace(canvas, "20.00", `"1,000"`, 1),
		`grades.csv:3: the maximum grade "0.00"`: strings.Replace(canvas, "20.00", "0.00", 1),
		"grades.csv:5: this row has 9 cells":     strings.Replace(canvas, "Student 2", "2, Student", 1),
		"no row of Points Possible":              strings.Replace(canvas, "Points Possible", "", 1),
		"cannot tell which columns":              strings.NewReplacer("Maximum Grade", "Scale", "50,00", "Bad Good").Replace(moodle),
	} {
		_, err := Parse("grades.csv", []byte(text), Columns{Title: "Prefix sums"})
		require.ErrorContains(t, err, want)
	}
}

func TestAColumnIsNamedByItsTitleOrID(t *testing.T) {
	for _, name := range []string{"quiz", "500", "Quiz (500)"} {
		book, err := Parse("grades.csv", []byte(canvas), Columns{Assignment: name, Title: "Prefix sums"})
		require.NoError(t, err)
		assert.Equal(t, "4.00", book.Rows[0].grade.text)
	}
}

// FuzzParse requires that any file is refused, or else filled in without a panic.
func FuzzParse(f *testing.F) {
	f.Add(canvas)
	f.Add(moodle)
	f.Fuzz(func(t *testing.T, text string) {
		book, err := Parse("grades.csv", []byte(text), Columns{Title: "Prefix sums"})
		if err != nil {
			return
		}
		for _, row := range book.Rows {
			book.Enter(row, 1)
			book.Comment(row, "a report", nil)
		}
		assert.Len(t, parsed(t, written(t, book)).Rows, len(book.Rows))
	})
}

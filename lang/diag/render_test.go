package diag

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func find(file *File, text string) Span {
	from := strings.Index(file.Text, text)
	return Span{file, from, from + len(text)}
}

func conflict() *Error {
	main := NewFile("main.pram", "fill(B)"+strings.Repeat("\r\n", 10)+"\tA[i] = A[0] + x\r\n")
	library := NewFile("list.pram", "proc rank(L) {\n}")
	err := Errorf(Conflict, find(main, "A[0]"), "two processors read `%s`", "A[0]").Labelled("read here").
		Also(find(main, "A[i]"), "written here").Also(find(library, "rank(L) {\n}"), "in this proc").
		Note("step 2").Hint("use crew,\nor broadcast it").With("step", 2)
	err.Calls = []Mark{{find(main, "fill(B)"), "fill"}}
	return err
}

func TestRender(t *testing.T) {
	assert.Equal(t, "conflict: two processors read `A[0]`"+`
  --> main.pram:11:9
   |
11 |     A[i] = A[0] + x
   |            ^^^^ read here
   |     ---- written here
  --> list.pram:1:6
   |
 1 | proc rank(L) {
   |      --------- in this proc
   = note: step 2
   = in fill, called at main.pram:1:1
   = help: use crew,
           or broadcast it
`, conflict().Render(false))
	assert.Equal(t, "input error: no data\n", Errorf(Input, Span{}, "no data").Render(false))
}

func TestColourAddsOnlyEscapes(t *testing.T) {
	coloured := conflict().Render(true)
	assert.Contains(t, coloured, "\x1b[")
	plain := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, "")
	assert.Equal(t, conflict().Render(false), plain)
}

func TestCaretStandsUnderItsText(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeffé = here":  "1 | é = here\n  |     ^^^^\n",
		"数 = here":        "1 | 数 = here\n  |      ^^^^\n",
		"\x1b[2J here":    "1 | \\x1b[2J here\n  |         ^^^^\n",
		"a\rb here\rrest": "2 | b here\n  |   ^^^^\n",
		strings.Repeat("a", 500) + "here" + strings.Repeat("b", 500): "1 | ..." + strings.Repeat("a", 33) + "here" +
			strings.Repeat("b", 60) + "...\n  | " + strings.Repeat(" ", 36) + "^^^^\n",
	} {
		assert.Contains(t, Errorf(Check, find(NewFile("f", text), "here"), "wrong").Render(false), want)
	}
}

func TestLongCallChainIsShortened(t *testing.T) {
	err := conflict()
	for range 999 {
		err.Calls = append(err.Calls, err.Calls[0])
	}
	assert.Equal(t, 8, strings.Count(err.Render(false), "in fill"))
	assert.Contains(t, err.Render(false), "... 992 more calls ...")
}

func TestNoPartCanDriveATerminal(t *testing.T) {
	const evil = "\x1b]0;x\a\r\u009b\u202e\x9b"
	at := NewFile(evil, evil).Whole()
	err := Errorf(Runtime, at, evil).Labelled(evil).Also(at, evil).Note(evil).Hint(evil)
	err.Calls = []Mark{{at, evil}}
	assert.NotRegexp(t, "[\x1b\a\r\u009b\u202e]", err.Render(false))
	assert.Equal(t, `\x1b]0;x\a\r\u009b\u202e`+"\ufffd\té\n", Sanitize(evil+"\té\n"))
}

func TestJSON(t *testing.T) {
	err := conflict()
	err.Related = nil
	text, failure := json.Marshal(err)
	require.NoError(t, failure)
	assert.JSONEq(t, `{"kind": "conflict", "message": "two processors read `+"`A[0]`"+`", "file": "main.pram",
		"line": 11, "column": 9, "step": 2, "notes": ["step 2"], "help": "use crew,\nor broadcast it",
		"calls": [{"proc": "fill", "file": "main.pram", "line": 1, "column": 1}]}`, string(text))
}

func TestSuggest(t *testing.T) {
	candidates := []string{"total", "totals", "A", "i", "len", "while"}
	for word, want := range map[string]string{
		"totl": "total", "TOTAL": "total", "a": "A", "j": "", "lne": "len", "whiel": "while", "count": "", "len": "",
	} {
		assert.Equal(t, want, Suggest(word, candidates), word)
	}
}

func TestAnInterruptionIsNoLimit(t *testing.T) {
	err := &Error{Kind: Limit, Message: "interrupted", Cause: context.Canceled}
	assert.Equal(t, "stopped: interrupted\n", err.Render(false))
}

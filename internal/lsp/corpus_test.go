package lsp

import (
	"encoding/json"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/examples"
	"pram/lang"
	"pram/lang/diag"
	"pram/stdlib"
)

// corpus is the examples and the library's modules.
func corpus(t testing.TB) (texts []string) {
	for _, name := range examples.Names() {
		example, _ := examples.Lookup(name)
		texts = append(texts, example.Text)
	}
	modules, err := fs.Glob(stdlib.FS, "*.pram")
	require.NoError(t, err)
	for _, name := range modules {
		if name == "collective.pram" { // it needs its other parts
			continue
		}
		text, err := stdlib.FS.ReadFile(name)
		require.NoError(t, err)
		texts = append(texts, string(text))
	}
	return texts
}

// someUses picks, from a program that has no errors, some uses of its own names and of the built-ins.
func someUses(text string, count int, random *rand.Rand) (uses []diag.Span) {
	r := analyze(diag.NewFile("main.pram", text), lang.AnalyzeDraft, nil)
	for _, symbol := range r.Symbols() {
		if symbol.At.File == nil || !symbol.At.File.Library {
			uses = append(uses, symbol.Uses...)
		}
	}
	random.Shuffle(len(uses), func(i, j int) { uses[i], uses[j] = uses[j], uses[i] })
	return uses[:min(count, len(uses))]
}

// TestTypingTheCorpus cuts off a line after the first letter of a name, as if that were being
// typed. The name must be on offer, unless the part of the line that is missing declares it.
func TestTypingTheCorpus(t *testing.T) {
	e, random := start(t, nil), rand.New(rand.NewPCG(1, 2))
	for _, text := range corpus(t) {
		for _, use := range someUses(text, 2, random) {
			rest := text[use.To:use.File.LineSpan(use.Line()).To]
			if strings.Contains(rest, " for ") {
				continue
			}
			_, first := utf8.DecodeRuneInString(use.Text())
			closers := strings.Repeat("}", max(strings.Count(rest, "}")-strings.Count(rest, "{"), 0))
			typed := text[:use.From+first] + mark + closers + text[use.To+len(rest):]
			assert.Contains(t, strings.Fields(offers(e.typed(typed), builtin)), use.Text(), "line %d of %.60s: %s", use.Line(), text, use.File.Line(use.Line()))
		}
	}
}

func TestRenamingInTheCorpus(t *testing.T) {
	e, random := start(t, nil), rand.New(rand.NewPCG(3, 4))
	for _, text := range corpus(t) {
		for _, use := range someUses(text, 1, random) {
			r := e.typed(text[:use.From]+mark+text[use.From:]).try("rename", object{"newName": "fresh_name"})
			if r.Error != nil {
				assert.Contains(t, r.Error.Message, "is built in", "%.60s", text)
				continue
			}
			var edit workspaceEdit
			require.NoError(t, json.Unmarshal(r.Result, &edit))
			renamed := e.applied(edit)["main.pram"]
			assert.Equal(t, text, strings.ReplaceAll(renamed, "fresh_name", use.Text()))
			assert.Empty(t, e.typed(renamed).problems("main.pram"))
		}
	}
}

// TestALongProgram matters in WebAssembly, whose maps behave differently once they are large.
func TestALongProgram(t *testing.T) {
	text := "input A: int[n]\noutput x: int\n" + strings.Repeat("{ var y: int; y = A[0] + 1; x += y }\n", 500) + mark
	assert.Empty(t, start(t, nil).typed(text).problems("main.pram"))
}

// FuzzRequests asks everything at some place of any text.
func FuzzRequests(f *testing.F) {
	for _, text := range append(corpus(f)[:10], points) {
		f.Add(text[:len(text)*2/3], text[len(text)*3/4:])
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		e := start(t, course()).typed(strings.ToValidUTF8(before, "") + mark + strings.ToValidUTF8(after, ""))
		for _, method := range []string{"hover", "completion", "signatureHelp", "definition", "references", "documentSymbol", "codeAction", "formatting", "rename"} {
			if r := e.try(method, object{"newName": "z"}); r.Error != nil && !strings.Contains(before+after, "panic") {
				require.Equal(t, "rename", method, r.Error.Message)
				require.NotContains(t, r.Error.Message, "pram has a bug")
			}
		}
		for _, d := range e.shown["main.pram"] {
			require.True(t, strings.Contains(before+after, "panic") || !strings.Contains(d.Message, "pram has a bug"), d.Message)
		}
	})
}

// BenchmarkKeystroke times a change to 300 lines, up to its diagnostics or its completions.
func BenchmarkKeystroke(b *testing.B) {
	var text strings.Builder
	text.WriteString("import prefix\nimport sort\ninput A: int[n]\n")
	for _, k := range "abcdefghijklmnopqrstuvwxyzABCDEFG" {
		text.WriteString(strings.ReplaceAll(`proc step_@(X: T[m], op) {
  var Y = [x for x in X if x % 2 == 0]
  for h in 0..<log2(len(Y)) {
    pardo i in 2^h..<len(Y) { Y[i] = op(Y[i - 2^h], Y[i]) }
  }
  sort_by(Y, y => -y)
  return reduce(Y ++ X, op)
}
output out_@ = step_@(A, max)
`, "@", string(k)))
	}
	for name, last := range map[string]string{"sound": "print(n)", "broken": "pardo i in 0..<n { A[i] = max(A[i], "} {
		b.Run(name+"/diagnostics", func(b *testing.B) {
			for e := start(b, nil); b.Loop(); {
				e.typed(text.String() + last).problems("main.pram")
			}
		})
		b.Run(name+"/completion", func(b *testing.B) {
			for e := start(b, nil); b.Loop(); {
				e.typed(text.String()+last+mark).try("completion", nil)
			}
		})
	}
}

package exercise

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"pram/examples"
	"pram/lang/diag"
	"pram/machine"
)

const spec = `format = 1
title = "Négation"
secret = "open sesame"
inputs = ["A: int[n]"]
outputs = ["B: float[n]"]
model = "erew"

[[ceiling]]
on = "steps"
at_most = "2 * log2(n) + 1"

[[test]]
name = "fixed"
values = { A = [9007199254740993, -1] }

[[test]]
name = "drawn"
sizes = [8, 2]
generate = "pardo i in 0..<n { A[i] = random(0, 2^40) }"

# The trap is large values.
[[test]]
name = "unseen"
hidden = true
sizes = [8]
repeat = 2
generate = "pardo i in 0..<n { A[i] = random(0, 2^41) }"
`

const reference = "input A: int[n]\noutput B: float[n]\npardo i in 0..<n { B[i] = -A[i] / 3.0 }"

func read(text string) (*Exercise, error) {
	return Read(fstest.MapFS{SpecFile: {Data: []byte(text)}, ReferenceFile: {Data: []byte(reference)}}, "negation", "negation")
}

func casesOf(t *testing.T, text string, seed uint64) (*Exercise, [][]*Case) {
	t.Helper()
	e, err := read(text)
	require.NoError(t, err)
	cases, err := e.Cases(t.Context(), seed)
	require.NoError(t, err)
	return e, cases
}

func TestCasesHaveTheirSizesValuesAndCeilings(t *testing.T) {
	_, cases := casesOf(t, spec, 1)
	assert.Equal(t, "[9007199254740993, -1]", cases[0][0].Values["A"].String())
	var sizes []int64
	var ceilings []float64
	for _, test := range cases {
		for _, c := range test {
			sizes, ceilings = append(sizes, c.Size), append(ceilings, c.Ceilings...)
		}
	}
	assert.Equal(t, []int64{2, 2, 8, 8, 8}, sizes)
	assert.Equal(t, []float64{3, 3, 7, 7, 7}, ceilings)
	assert.NotEqual(t, cases[2][0].Values, cases[2][1].Values)
}

func TestOnlyHiddenInputsDependOnTheSecretAndTheSeed(t *testing.T) {
	_, first := casesOf(t, spec, 1)
	_, again := casesOf(t, spec, 1)
	assert.Equal(t, first, again)
	_, reseeded := casesOf(t, spec, 2)
	_, rekeyed := casesOf(t, strings.Replace(spec, "sesame", "barley", 1), 1)
	for _, other := range [][][]*Case{reseeded, rekeyed} {
		assert.Equal(t, first[:2], other[:2])
		assert.NotEqual(t, first[2][0].Values, other[2][0].Values)
	}
}

func TestASpecAsPeopleSaveItIsTheSame(t *testing.T) {
	clean, _ := casesOf(t, spec, 1)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(spec)
	require.NoError(t, err)
	for _, text := range []string{
		wide, "\ufeff" + spec, strings.ReplaceAll(spec, "\n", "\r\n"), strings.ReplaceAll(spec, "\n", "\r"),
		strings.ReplaceAll(spec, " ", "\u00a0"), strings.NewReplacer("steps", "Steps", "erew", "EREW").Replace(spec),
	} {
		e, _ := casesOf(t, text, 1)
		assert.Equal(t, clean.Spec, e.Spec)
	}
}

func TestAMistakeInTheSpecIsNamedWithItsLine(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"format = 1", "", "does not state its format"},
		{"format = 1", "format = 2\nmodel_points = 'later'", "exercise.toml:1:10: fault in the exercise: this pram reads formats up to 1, not 2"},
		{"at_most", "at_mots", "exercise.toml:10:1: fault in the exercise: there is no key `ceiling.at_mots`"},
		{`"2 * log2(n) + 1"`, "7", "exercise.toml:10:11: fault in the exercise: the value of `at_most` has the wrong type"},
		{"log2(n)", "log2(m)", "exercise.toml:10:21: fault in the exercise: unknown name `m`"},
		{"random(0, 2^41)", "randm(0, 2^41)", "exercise.toml:27:39"},
		{`"pardo i in 0..<n { A[i] = random(0, 2^41) }"`, "\"\"\"\nA[0] = 1\nprint(\\\"A[0] = 1\\\")\nA[0] = 1.5\n\"\"\"", "exercise.toml:30:8"},
		{`"B: float[n]"`, `"B: real[n]"`, "exercise.toml:5:16"},
		{"repeat = 2", "repeat = 2\nprocs = [0]", "exercise.toml:27:1: fault in the exercise: test 3"},
		{"[[ceiling]]", "[[ceiling]]\non = 'work'\nat_most = '1'\ngrowth = 'n'\n[[ceiling]]\ngrowth = 'fast'", "exercise.toml:13:10"},
		{`secret = `, "forbid_builtins = ['max', 'mni']\nsecret = ", "exercise.toml:3:27"},
		{`secret = `, "output_weights = { A = 1 }\nsecret = ", "give a weight to each output"},
		{`values = { A = [9007199254740993, -1] }`, "files = { A = 'a.csv' }", "exercise.toml:14:15"},
		{"[[ceiling]]\non = \"steps\"", "[machine]\nname = 'logp'\n[[ceiling]]\non = 'steps'", "exercise.toml:9:8: fault in the exercise: LogP prices messages"},
		{`"erew"`, `"pram"`, `exercise.toml:6:9: fault in the exercise: there is no model "pram"`},
		{`model = "erew"`, "", "the key `model` is missing"},
		{`"steps"`, `"messages"`, "has no cost `messages`"},
		{`secret = "open sesame"`, "", "needs a `secret`"},
		{`secret = `, "library = ['prefix.scna']\nsecret = ", "or proc `prefix.scna`"},
		{`"unseen"`, `"drawn"`, "has the name of an earlier test"},
		{"repeat = 2", "points = nan", "needs `points`"},
		{"repeat = 2", "repeat = 2000", "more than 2000 inputs"},
		{"repeat = 2", "params = { m = '1' }", "sets the params [m]"},
		{"sizes = [8, 2]", "", "needs `sizes`"},
		{"{ A = [9007199254740993, -1] }", "{ n = 2 }", "gives no value for `A`"},
		{"{ A = [9007199254740993, -1] }", "{ A = [1.5] }", "exercise.toml:14:12"},
		{"[[ceiling]]", "[machine]\nname = 'doughnut'\n[[ceiling]]", "doughnut"},
		{"[[ceiling]]", "x = " + strings.Repeat("[", 100_000), "nest"},
		{"[[ceiling]]", strings.Repeat("a.", 100_000) + "a = 1", "nest"},
	} {
		_, err := read(strings.Replace(spec, c.old, c.new, 1))
		assert.ErrorContains(t, err, c.want)
	}
}

func TestAFaultWhileGeneratingIsShownAtItsLine(t *testing.T) {
	e, err := read(strings.Replace(spec, "A[i] = random(0, 2^41)", "A[i + 1] = 0", 1))
	require.NoError(t, err)
	_, err = e.Cases(t.Context(), 1)
	require.ErrorContains(t, err, "exercise.toml:27:32: fault in the exercise: index 8 is out of range")
}

func TestAHandoutHasTheVisibleAnswersAndNothingSecret(t *testing.T) {
	e, cases := casesOf(t, spec, 1)
	folder, err := e.Handout(cases)
	require.NoError(t, err)
	assert.Equal(t, []string{"README.md", AnswersFile, SpecFile}, folder.Names())
	for name, entry := range folder {
		for _, secret := range []string{"sesame", "unseen", "trap", "2^41", "3.0 }"} {
			assert.NotContains(t, string(entry.Data), secret, name)
		}
	}
	target := filepath.Join(t.TempDir(), "handout")
	require.NoError(t, folder.Write(target))
	handout, err := Load(target)
	require.NoError(t, err)
	recalled, err := handout.Cases(t.Context(), 7)
	require.NoError(t, err)
	require.Len(t, recalled, 2)
	for k, test := range recalled {
		for at, c := range test {
			assert.Equal(t, cases[k][at].Values, c.Values)
			assert.Equal(t, cases[k][at].Answer[0].Value.Fields, c.Answer[0].Value.Fields)
		}
	}
}

func TestEveryShippedSpecSurvivesItsHandout(t *testing.T) {
	for _, name := range Shipped() {
		e, err := LoadShipped(name)
		require.NoError(t, err)
		folder, err := e.Handout(make([][]*Case, len(e.Tests)))
		require.NoError(t, err)
		contents := fstest.MapFS{}
		for file, entry := range folder {
			contents[file] = &fstest.MapFile{Data: entry.Data}
		}
		handout, err := Read(contents, name, name)
		require.NoError(t, err, name)
		assert.Equal(t, e.Rules(), handout.Rules())
		assert.Equal(t, e.Ceilings, handout.Ceilings)
	}
}

func TestFloatsAgreeWithinTheTolerance(t *testing.T) {
	e, cases := casesOf(t, spec, 1)
	c := cases[1][1]
	for offset, wrong := range map[int64]bool{1: false, 1 << 40: true} {
		actual := c.Answer[0].Value
		actual.Fields = [][]int64{append([]int64{actual.Fields[0][0] + offset}, actual.Fields[0][1:]...)}
		mistake, _, err := e.Mistake(t.Context(), c, []machine.Variable{{Name: "B", Value: actual}})
		require.NoError(t, err)
		assert.Equal(t, wrong, strings.HasPrefix(mistake, "B[0] is "), mistake)
	}
}

// FuzzRead requires that any exercise.toml loads, or gets an error that can be drawn.
func FuzzRead(f *testing.F) {
	f.Add(spec)
	for _, name := range Shipped() {
		text, err := fs.ReadFile(examples.FS, shippedFolder+"/"+name+"/"+SpecFile)
		require.NoError(f, err)
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		e, err := read(text)
		if err == nil {
			assert.NotEmpty(t, e.readme())
			return
		}
		var fault *diag.Error
		require.ErrorAs(t, err, &fault)
		assert.Equal(t, diag.Input, fault.Kind)
		assert.Equal(t, diag.Sanitize(fault.Render(false)), fault.Render(false))
	})
}

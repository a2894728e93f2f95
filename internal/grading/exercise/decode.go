package exercise

import (
	"errors"
	"reflect"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"

	"pram/lang/diag"
)

const maxNesting = 64

// decode fills Spec from exercise.toml.
func (e *Exercise) decode() error {
	file, err := e.File(SpecFile)
	if err != nil {
		return err
	}
	e.Spec = defaultSpec()
	e.source = diag.NewFile(file.Name, strings.NewReplacer("\u00a0", " ", "\r\n", "\n", "\r", "\n").Replace(file.Text))
	if err := e.checkNesting(); err != nil {
		return err
	}
	// The version is read alone, since a later format may give a key another type.
	var version struct{ Format int }
	if _, err := toml.Decode(e.source.Text, &version); err != nil {
		return e.syntaxFault(err)
	}
	if version.Format < 1 {
		return e.fault("format", "%s does not state its format", SpecFile).Hint("start it with `format = %d`", Format)
	}
	if version.Format > Format {
		return e.fault("format", "this pram reads formats up to %d, not %d", Format, version.Format).Hint("install a newer pram")
	}
	meta, err := toml.Decode(e.source.Text, &e.Spec)
	if err != nil {
		return e.syntaxFault(err)
	}
	return e.checkKeys(meta)
}

// checkNesting guards the decoder, whose time and memory grow with the square of a key's depth.
func (e *Exercise) checkNesting() error {
	depth := 0
	for at, char := range e.source.Text {
		switch char {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		}
		if depth > maxNesting {
			return diag.Errorf(diag.Input, diag.Span{File: e.source, From: at, To: at + 1}, "brackets nest more than %d deep", maxNesting)
		}
	}
	if at := regexp.MustCompile(`(?:(?:[\w-]+|"[^"\n]*"|'[^'\n]*')[ \t]*\.[ \t]*){16}`).FindStringIndex(e.source.Text); at != nil {
		return diag.Errorf(diag.Input, diag.Span{File: e.source, From: at[0], To: at[1]}, "dotted keys nest more than 16 deep")
	}
	return nil
}

func (e *Exercise) checkKeys(meta toml.MetaData) error {
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		key := unknown[0][len(unknown[0])-1]
		return e.fault(key, "there is no key `%s`", diag.Shorten(unknown[0].String(), 60)).
			Hint("a key belongs to the nearest [table] above it; docs/exercises.md lists them all").Suggest(key, knownKeys())
	}
	for _, key := range meta.Keys() {
		if len(key) == 1 && strings.EqualFold(key[0], "model") {
			return nil
		}
	}
	return e.fault("", "the key `model` is missing").Hint("add a line such as `model = \"erew\"` above the first table")
}

func knownKeys() (keys []string) {
	for _, table := range []any{Spec{}, Machine{}, Ceiling{}, Test{}} {
		for field := range reflect.TypeOf(table).Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
			keys = append(keys, key)
		}
	}
	return keys
}

func (e *Exercise) syntaxFault(err error) error {
	if parse, ok := errors.AsType[toml.ParseError](err); ok {
		from := min(max(parse.Position.Start, 0), len(e.source.Text))
		at := diag.Span{File: e.source, From: from, To: min(from+max(parse.Position.Len, 0), len(e.source.Text))}
		return diag.Errorf(diag.Input, at, "%s", parse.Message)
	}
	// The decoder words a value of the wrong type for Go programmers.
	key := regexp.MustCompile(`last key "(?:.*\.)?([^"]*)"`).FindStringSubmatch(err.Error())
	if key == nil {
		return e.fault("", "%v", err)
	}
	return e.fault(key[1], "the value of `%s` has the wrong type", key[1]).
		Hint("names and formulas stand in quotes, lists in [ ], and a [[test]] or [[ceiling]] in double brackets")
}

// fault is an error at the first place in exercise.toml, outside comments, that holds a word.
func (e *Exercise) fault(word, format string, args ...any) *diag.Error {
	return diag.Errorf(diag.Input, e.place(word), format, args...)
}

func (e *Exercise) place(word string) diag.Span {
	word = regexp.QuoteMeta(strings.ToValidUTF8(diag.Shorten(word, 200), ""))
	for _, pattern := range []string{`(?m)^[ \t]*(` + word + `)[ \t]*=`, `["'](` + word + `)["']`, `(?m)^[^#\n]*?(` + word + `)`} {
		if at := regexp.MustCompile(pattern).FindStringSubmatchIndex(e.source.Text); at != nil && word != "" {
			return diag.Span{File: e.source, From: at[2], To: at[3]}
		}
	}
	return diag.Span{File: e.source}
}

// Package report writes the result of a run, or its fault, for people and as JSON.
package report

import (
	"encoding/json"
	"errors"
	"io"

	"pram/internal/terminal"
	"pram/lang/diag"
)

// Format is the version of the JSON reports. It rises only if a key goes or changes its meaning.
const Format = 1

// Fault returns the diagnostic in an error. Any other error came from the user's call or files.
func Fault(err error) *diag.Error {
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		return fault
	}
	return &diag.Error{Kind: diag.Input, Message: err.Error(), Cause: err}
}

// Error draws an error for people.
func Error(w io.Writer, style terminal.Style, err error) {
	_, _ = io.WriteString(w, Fault(err).Render(style.Colour)) // there is nowhere left to report a failure
}

// ErrorJSON writes the report of a command that failed.
func ErrorJSON(w io.Writer, err error) error {
	return Encode(w, struct {
		Format int         `json:"format"`
		Error  *diag.Error `json:"error"`
	}{Format, Fault(err)})
}

// Encode writes a value as one line of JSON in which no character can drive a terminal.
func Encode(w io.Writer, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	_, err = w.Write(append(escapeControls(text), '\n'))
	return err
}

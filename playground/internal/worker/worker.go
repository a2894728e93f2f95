// Package worker is what the playground's Go code knows of the page.
//
// The page calls a method by its name, with a request in JSON, and gets one reply or one fault. Until then
// the method may send it events. It sends each result as soon as it has it, since Stop may have to end the worker.
package worker

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"path"

	"pram"
	"pram/machine"
)

// The limits that are lower in a tab than on a desktop.
const (
	MaxMemory  = 256 << 20
	MaxPrint   = 256 << 10
	MaxDepth   = 50_000
	MaxNesting = 200
)

// Settings are the defaults of `pram run`, under a tab's limits.
func Settings() pram.Settings {
	s := pram.Defaults()
	s.Limits = machine.Limits{Memory: MaxMemory, Print: MaxPrint, Depth: MaxDepth}
	return s
}

// Loader compiles under a tab's limits.
func Loader(open func(string) (io.ReadCloser, error)) *pram.Loader {
	return &pram.Loader{Open: open, MaxNesting: MaxNesting}
}

// Call is one request under way. Its context ends when the user presses Stop.
type Call struct {
	context.Context //nolint:containedctx // a call lasts just as long
	Files
	Emit func(event string, value any)
	// Print sends "print" events, in order with all others.
	Print io.Writer
	// Fetch reads from the page's own host. It gives fs.ErrNotExist for what is not there.
	Fetch func(address string) ([]byte, error)
}

// Files are those that the user has added, each of which is read when it is needed.
type Files map[string]func() []byte

// Open opens one by its name.
func (f Files) Open(name string) (io.ReadCloser, error) {
	read, ok := f[path.Clean(name)]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return io.NopCloser(bytes.NewReader(read())), nil
}

// Method answers a request.
type Method func(c Call, request []byte) (reply any, err error)

// Methods are all that one worker can do, by name.
type Methods map[string]Method

// Decoded makes a method of a function with types of its own.
func Decoded[Request, Reply any](answer func(Call, Request) (Reply, error)) Method {
	return func(c Call, text []byte) (any, error) {
		var request Request
		if err := json.Unmarshal(text, &request); err != nil {
			return nil, err
		}
		return answer(c, request)
	}
}

package pram

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"pram/examples"
	"pram/internal/files"
	"pram/lang"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/stdlib"
)

const extension = ".pram"

// Loader finds programs and compiles them against the library and the files beside them.
// The zero Loader has the default limits.
type Loader struct {
	MaxSource, MaxNesting int
	// Open stands in for the system's files, as in a browser.
	Open   func(path string) (io.ReadCloser, error)
	Opened []string // the files that it has read, which no command may overwrite
}

// Compile checks a text under the default limits. A program never changes, so any number of runs may share it.
func Compile(file *diag.File) (*ir.Program, error) { return lang.Compile(file, new(Loader).Options()) }

// Load compiles what Source finds.
func (l *Loader) Load(path string) (*ir.Program, error) {
	file, err := l.Source(path)
	if err != nil {
		return nil, err
	}
	return lang.Compile(file, l.Options())
}

// Options are the compiler's, for a caller that keeps a session.
func (l *Loader) Options() lang.Options {
	return lang.Options{Library: stdlib.FS, Load: l.read, MaxSource: l.MaxSource, MaxNesting: l.MaxNesting}
}

// Source reads a program. A name without .pram that is no file means NAME.pram or, failing that,
// an example. A missing NAME.pram never does: the user would take the example's result for their own.
func (l *Loader) Source(path string) (*diag.File, error) {
	if !l.isFile(path) && filepath.Ext(path) != extension {
		if l.isFile(path + extension) {
			return l.read(path + extension)
		}
		if example, ok := examples.Lookup(path); ok {
			return diag.NewFile(example.Path(), example.Text), nil
		}
	}
	file, err := l.read(path)
	if fault, ok := errors.AsType[*diag.Error](err); ok && errors.Is(err, fs.ErrNotExist) {
		suggestExample(fault, path)
	}
	return file, err
}

func (l *Loader) read(path string) (*diag.File, error) {
	text, err := files.ReadWith(l.Open, path, int64(cmp.Or(l.MaxSource, lang.DefaultMaxSource)))
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		if fault.Kind == diag.Limit {
			fault.Hint("pass large data as an input, or raise the limit").About("max-source")
		}
		return nil, fault
	}
	l.Opened = append(l.Opened, path)
	return diag.NewFile(path, text), nil
}

func (l *Loader) isFile(path string) bool {
	if l.Open != nil {
		file, err := l.Open(path)
		return err == nil && file.Close() == nil
	}
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func suggestExample(fault *diag.Error, path string) {
	name := strings.TrimSuffix(filepath.Base(path), extension)
	if example, ok := examples.Lookup(name); ok {
		fault.Hint("to use the built-in example, write just `%s`", example.Name)
		return
	}
	fault.Hint("`pram examples` lists the programs that run by name").Suggest(name, examples.Names())
}

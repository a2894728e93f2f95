// Package lang turns the text of a pram program into a checked program, or into a list of what is
// wrong with it.
//
// The text passes through four packages, each of which hands on one thing. Package syntax gives a
// tree, also of a broken file. The checker resolves its names and types, and records them by node.
// The lowering turns both into package ir, which the engine runs. Last, a look over that finds what
// only shows across procs. Compile wants only the end of this line. Analyze keeps all of it, for
// editors and other tools, and a Session takes one entry at a time.
//
// An error is a diag.List, in which errors.As finds the first *diag.Error.
package lang

import (
	"cmp"
	"io/fs"
	"strings"

	"pram/lang/diag"
	"pram/lang/internal/check"
	"pram/lang/ir"
	"pram/lang/syntax"
)

// The limits on a program's text.
const (
	DefaultMaxSource  = 1 << 20
	DefaultMaxNesting = 1000
	NestingCeiling    = 10_000 // a higher MaxNesting counts as this
)

// Options say where imports come from, and how much text is accepted. The zero value allows no
// import, and has the default limits.
type Options struct {
	// Library holds NAME.pram for `import NAME`. A module holds imports and procs, each of which
	// starts a line. Only the procs that a program calls are parsed.
	Library fs.FS
	// Load reads the file of an `import "path"`. The path is already joined to the folder of the
	// importing file. If Load is nil, files cannot be imported.
	Load func(path string) (*diag.File, error)
	// MaxSource bounds the bytes of the program and of the files that it imports, together.
	MaxSource int
	// MaxNesting bounds the depth of brackets, blocks, `else if`s and prefix operators.
	MaxNesting int
}

func (o Options) config() check.Config {
	return check.Config{
		Library:    o.Library,
		Load:       o.Load,
		MaxSource:  cmp.Or(o.MaxSource, DefaultMaxSource),
		MaxNesting: min(cmp.Or(o.MaxNesting, DefaultMaxNesting), NestingCeiling),
	}
}

// Compile parses and checks a program.
func Compile(file *diag.File, options Options) (*ir.Program, error) {
	a := Analyze(file, options)
	return a.Program(), a.Errors.Err()
}

// Part is a piece of a program that was written in a place of its own, such as a value in a
// configuration file.
type Part = check.Part

// CompileParts checks one or more parts as one program. Each is parsed alone, so none can spill
// into the next, and an error has its place in the part that it is about.
func CompileParts(options Options, parts ...Part) (*ir.Program, error) {
	a := analyze(check.NewTop(options.config()), nil, parts...)
	return a.Program(), a.Errors.Err()
}

// Keywords lists the reserved words, in order.
func Keywords() []string { return syntax.Keywords() }

// Builtin documents a built-in function or constant.
type Builtin = check.Builtin

// ModuleFiles lists the files of a library's module: NAME.pram, and then any in the folder NAME.
func ModuleFiles(library fs.FS, name string) []string { return check.ModuleFiles(library, name) }

// ModuleOf names the module that a file of a library belongs to.
func ModuleOf(path string) string {
	name, _, _ := strings.Cut(strings.TrimSuffix(path, ".pram"), "/")
	return name
}

// Builtins lists the built-in functions and constants, by name.
func Builtins() []Builtin { return check.Builtins() }

// Package check gives meaning to a syntax tree: it resolves names, works out types, and tells known
// values from data. It records what it finds by syntax node, as go/types does (see Instance), and
// builds no code. Package lower does that, from these records.
//
// A proc is checked anew for each set of argument types and kinds, when a call first needs it, and
// each such Instance has records of its own (but see share.go). The main program is an instance too. A recursive proc
// is checked with a guess at its result, and again until the guess holds (instance.go).
//
// Whether a variable is data can depend on any later line, so the walk only notes what follows
// from what, and each consequence is drawn when its cause comes to light (facts.go).
//
// An error never ends the walk. The expression at fault gets the type unknown, which passes every
// check, so one mistake gives one error. Only a limit on the size of the program ends it, by a
// panic of a *diag.Error.
package check

import (
	"io/fs"
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/lang/syntax"
)

// Config says where imports come from, and how much text is accepted.
type Config struct {
	Library               fs.FS
	Load                  func(path string) (*diag.File, error)
	MaxSource, MaxNesting int
	Draft                 bool // half-written statements are mended, for the sake of their names
}

// Top is a top level, to which files are added one after another.
type Top struct {
	OwnSizes bool // the names in an input's size never mean the variables of an earlier file

	config    Config
	parser    *syntax.Parser
	library   map[string]*module // the modules read so far
	lambdas   map[*syntax.Lambda]*proc
	records   map[*ir.Record]*record
	module    *module
	forgotten map[string]diag.Span // where each view was declared that Forget took away
	serial    int                  // counts top-level declarations
	widest    int                  // the most scalars in any record
	undo      []func()             // what Rollback does, last first
}

// NewTop makes an empty top level.
func NewTop(config Config) *Top {
	parser := syntax.NewParser(config.MaxNesting)
	parser.Mends = config.Draft
	return &Top{
		config:    config,
		parser:    parser,
		library:   map[string]*module{},
		lambdas:   map[*syntax.Lambda]*proc{},
		records:   map[*ir.Record]*record{},
		forgotten: map[string]diag.Span{},
		module:    &module{names: map[string]*Object{}},
	}
}

// Part is a file, or a piece of a program that was written in a place of its own.
type Part struct {
	File    *diag.File
	Keyword string // that the text leaves out at its start, such as "input" for `A: int[n]`
	Answers bool   // if it ends in an expression, that is the program's result
}

// Check adds a program to the top level, until Rollback or the next Check takes it back.
func (t *Top) Check(parts ...Part) *Program {
	t.Rollback()
	u := newUnit(t, parts)
	if limit := diag.Catch(u.check); limit != nil {
		u.program.Errors = append(u.syntaxErrors(), limit)
	} else {
		u.collect()
	}
	return u.program
}

// Commit keeps what the last Check declared.
func (t *Top) Commit() { t.undo = nil }

// Rollback forgets what the last Check declared, unless it was committed.
func (t *Top) Rollback() {
	for _, undo := range slices.Backward(t.undo) {
		undo()
	}
	t.undo = nil
}

// change sets something that outlives a Check, so that Rollback can restore it.
func change[T any](t *Top, place *T, value T) {
	old := *place
	t.undo = append(t.undo, func() { *place = old })
	*place = value
}

// unit is the state of one Check.
type unit struct {
	top       *Top
	parts     []Part
	program   *Program
	facts     facts
	loader    loader
	instances instances

	kinds      map[*ir.Var]*fact
	remembered map[*ir.Var]bool // top-level variables that Rollback will restore
	reported   map[*ir.Var]bool // as outputs
	modelAt    diag.Span
	loose      diag.List // errors that belong to no instance
	faults     int       // errors made so far, also in attempts that were discarded
	regions    int
	effort     int // nodes checked
	depth      int // of the recursion
}

func newUnit(top *Top, parts []Part) *unit {
	u := &unit{
		top:        top,
		parts:      parts,
		program:    &Program{Members: map[diag.Span]*Object{}, Imports: map[diag.Span]*diag.File{}},
		facts:      facts{always: &fact{holds: true}},
		instances:  newInstances(),
		kinds:      map[*ir.Var]*fact{},
		remembered: map[*ir.Var]bool{},
		reported:   map[*ir.Var]bool{},
	}
	u.loader = loader{unit: u, files: map[string]*module{}}
	return u
}

func (u *unit) check() {
	u.loader.main()
	for i, part := range u.parts {
		main := u.program.Main[i]
		u.top.module.tree = main.Tree
		u.newBody(main, u.top.module).topLevel(main.Tree.Stmts, part.Answers)
	}
	u.checkUncalled()
	u.relinkCalls()
}

// owns reports whether a file is part of the program that is being checked.
func (u *unit) owns(file *diag.File) bool {
	return slices.ContainsFunc(u.parts, func(part Part) bool { return part.File == file })
}

// report notes an error that belongs to no instance.
func (u *unit) report(err *diag.Error) *diag.Error {
	u.loose = append(u.loose, err)
	return err
}

func (u *unit) syntaxErrors() (list diag.List) {
	for _, tree := range u.program.Trees {
		list = append(list, tree.Errors...)
	}
	return list
}

// collect gathers the errors and warnings of the instances that the program ends up with. What
// does not parse comes first, and nothing else is said about its line.
func (u *unit) collect() {
	p, found := u.program, u.loose
	for _, in := range reachable(slices.Clone(p.Main)) {
		in.Runs = true
	}
	p.Instances = reachable(slices.Concat(p.Main, u.instances.uncalled))
	for _, in := range p.Instances {
		found, p.Warnings = append(found, in.errors...), append(p.Warnings, in.warnings...)
	}
	p.Errors = u.syntaxErrors()
	if len(p.Errors)+len(found) == 0 {
		found = endless(p.Instances)
	}
	found = slices.DeleteFunc(found, func(e *diag.Error) bool {
		return slices.ContainsFunc(p.Errors, func(s *diag.Error) bool { return s.Span.File == e.Span.File && s.Span.Line() == e.Span.Line() })
	})
	p.Errors, p.Warnings = append(p.Errors, found.InOrder()...), p.Warnings.InOrder()
}

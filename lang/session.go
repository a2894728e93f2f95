package lang

import (
	"pram/lang/diag"
	"pram/lang/internal/check"
	"pram/lang/internal/vet"
	"pram/lang/ir"
)

// Session checks one entry at a time against a top level that persists. An entry may redefine a
// variable or proc, and older procs then see the new one. A variable keeps its *ir.Var from entry
// to entry, but a later entry may turn on its Data and Shared. A view goes out of scope once its
// array has been given other cells.
type Session struct {
	top  *check.Top
	lent vet.Lent  // as of the last commit
	last *Analysis // of the last entry, unless that was taken back
}

// NewSession starts with an empty top level.
func NewSession(options Options) *Session {
	return &Session{top: check.NewTop(options.config()), lent: vet.Lent{}}
}

// Check checks an entry. If it ends in an expression, that is the program's Result. After an error
// nothing has changed; otherwise call Commit or Rollback, which the next Check implies.
func (s *Session) Check(entry *diag.File) (*ir.Program, error) {
	a := s.Analyze(entry, false)
	return a.Program(), a.Errors.Err()
}

// Analyze is Check, with all that is known about the entry. In a whole program, the inputs' sizes
// owe nothing to earlier entries.
func (s *Session) Analyze(entry *diag.File, wholeProgram bool) *Analysis {
	s.top.OwnSizes = wholeProgram
	a := analyze(s.top, s.lent, Part{File: entry, Answers: true})
	if s.last = a; a.Program() == nil {
		s.Rollback()
	}
	return a
}

// Commit keeps what the last entry declared.
func (s *Session) Commit() {
	if s.top.Commit(); s.last != nil {
		s.lent = s.last.lent
	}
}

// Rollback forgets the last entry, unless it was committed.
func (s *Session) Rollback() {
	s.top.Rollback()
	s.last = nil
}

// Names lists the variables, procs and records in scope, in order.
func (s *Session) Names() []string { return s.top.Names() }

// Variables lists the top-level variables in scope, oldest first.
func (s *Session) Variables() []*ir.Var { return s.top.Variables() }

// Procs lists the procs, records and named lambdas in scope, imported ones too, by name.
func (s *Session) Procs() (procs []ProcDoc) {
	for _, name := range s.Names() {
		if stmt, tree := s.top.Definition(s.top.Lookup(name)); stmt != nil {
			procs = append(procs, describe(stmt, tree))
		}
	}
	return procs
}

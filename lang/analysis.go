package lang

import (
	"slices"
	"sync"

	"pram/lang/diag"
	"pram/lang/internal/check"
	"pram/lang/internal/lower"
	"pram/lang/internal/vet"
	"pram/lang/ir"
	"pram/lang/syntax"
)

// Analysis is all that is known about a file and its imports. The file may be broken: what parses
// is checked, and the rest is left out.
type Analysis struct {
	Trees    []*syntax.File // the file's own, then those of the files that it imports; none if it is too long
	Errors   diag.List      // those of syntax first, then the others, each in the order of the text
	Warnings diag.List
	Imports  map[diag.Span]*diag.File // what each import of the Trees reads, by the place of its name or path

	file    *diag.File
	top     *check.Top
	checked *check.Program
	program func() *ir.Program // nil if there are errors
	symbols *symbolTable       // made when first needed
	lent    vet.Lent
}

// Program returns the checked program, or nil if there are errors.
func (a *Analysis) Program() *ir.Program {
	if a.program == nil {
		return nil
	}
	return a.program()
}

// Analyze parses and checks a file.
func Analyze(file *diag.File, options Options) *Analysis {
	a := analyze(check.NewTop(options.config()), nil, Part{File: file})
	if len(a.Errors) > 0 && len(a.Trees) > 0 {
		a.Warnings = append(a.Warnings, vet.Unmentioned(a.Trees[0], a.Errors)...).InOrder()
	}
	return a
}

// AnalyzeDraft is Analyze for the symbols of a file that is being typed. It guesses at the rest of
// each half-written statement, so that the names there have their meanings and types too. It gives
// no Program, and only the errors of syntax are sure.
func AnalyzeDraft(file *diag.File, options Options) *Analysis {
	config := options.config()
	config.Draft = true
	return checkParts(check.NewTop(config), Part{File: file})
}

func checkParts(top *check.Top, parts ...Part) *Analysis {
	checked := top.Check(parts...)
	return &Analysis{
		Trees: checked.Trees, Errors: checked.Errors, Warnings: checked.Warnings, Imports: checked.Imports,
		file: parts[0].File, top: top, checked: checked,
	}
}

// analyze runs all the passes. Lent is nil, except for an entry of a session.
func analyze(top *check.Top, lent vet.Lent, parts ...Part) *Analysis {
	a := checkParts(top, parts...)
	if len(a.Errors) > 0 {
		return a
	}
	program, finish := lower.Program(a.checked)
	views := program.Views()
	var stale []*ir.Var
	if a.Errors, a.lent, stale = vet.StaleViews(program, views, lent); len(a.Errors) > 0 {
		return a
	}
	// Neither the stepper nor a later entry may show freed cells.
	program.Globals = slices.DeleteFunc(program.Globals, func(v *ir.Var) bool { return slices.Contains(stale, v) })
	if lent == nil { // in a session, a later entry may use what this one declares
		a.Warnings = append(a.Warnings, vet.Warnings(program, views)...).InOrder()
	} else {
		top.Forget(stale)
		for _, v := range program.Globals {
			if len(views.Of(v)) > 0 {
				v.Owner = views.Owner(v)
			}
		}
	}
	a.program, program.Warnings = sync.OnceValue(func() *ir.Program { finish(); return program }), a.Warnings
	return a
}

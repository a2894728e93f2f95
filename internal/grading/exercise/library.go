package exercise

import (
	"slices"
	"strings"

	"pram/internal/grading/tomlfile"
	"pram/internal/manual"
	"pram/lang"
	"pram/lang/diag"
	"pram/lang/ir"
)

func (e *Exercise) validateLibrary() error {
	if len(e.Library) == 0 {
		return nil
	}
	modules, err := manual.Modules()
	for _, module := range modules {
		e.documented = append(e.documented, module.Name)
		for _, proc := range module.Procs {
			e.documented = append(e.documented, module.Name+"."+proc.Name)
		}
	}
	for k, entry := range e.Library {
		if err == nil && !slices.Contains(e.documented, entry) {
			return e.source.Fault(tomlfile.Path("library", k), "the library has no module or proc `%s`", entry).
				Hint("write MODULE or MODULE.PROC; `pram doc` lists them").Suggest(entry, e.documented)
		}
	}
	return err
}

// ForbiddenProc finds a call of a library proc that the exercise does not list. The library may call
// its own helpers, which an exercise cannot name.
func (e *Exercise) ForbiddenProc(call *ir.Call) *diag.Error {
	name, fromLibrary := call.Proc.StandsFor, call.At.File.Library
	if home := call.Proc.At.File; home.Library && name == "" {
		name = lang.ModuleOf(home.Name) + "." + call.Proc.Name
	}
	if module, _, _ := strings.Cut(name, "."); name == "" || slices.Contains(e.Library, module) || slices.Contains(e.Library, name) ||
		fromLibrary && !slices.Contains(e.documented, name) {
		return nil
	}
	fault := diag.Errorf(diag.Check, call.At, "this exercise does not allow the library's `%s`", name)
	if call.Proc.StandsFor != "" {
		fault.Note("a comprehension with `if` is short for a call of it")
	} else if fromLibrary {
		fault.Note("a library proc that you use calls it")
	}
	if len(e.Library) == 0 {
		return fault.Hint("write the algorithm yourself")
	}
	return fault.Hint("it allows %s", strings.Join(e.Library, ", "))
}

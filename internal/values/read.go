// Package values reads the data that users give a program, and writes its outputs as JSON.
// The declared type directs the reading, so an int never passes through a float.
package values

import (
	"cmp"
	"slices"
	"strings"

	"pram/internal/files"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine"
)

// The limits on data.
const (
	MaxFileBytes = 128 << 20  // of one file
	MaxNumbers   = 20_000_000 // in all the values of one run
)

const commandLine = "command line"

// Read returns the values in a JSON object file, if one is named, and in `name=value` arguments,
// which take precedence.
func Read(p *ir.Program, inputFile string, assignments []string) (map[string]machine.Value, error) {
	given, room := map[string]machine.Value{}, new(MaxNumbers)
	if inputFile != "" {
		s, err := open(inputFile, room)
		if err != nil {
			return nil, err
		}
		if given, err = s.object(p); err != nil {
			return nil, err
		}
	}
	assigned := map[*ir.Var]bool{}
	for _, assignment := range assignments {
		v, text, err := split(p, assignment)
		if err != nil {
			return nil, err
		}
		if assigned[v] {
			return nil, misfit(v.Name, "is given twice")
		}
		assigned[v] = true
		if given[v.Name], err = parse(v, text, room); err != nil {
			return nil, err
		}
	}
	return given, nil
}

// Files lists the files that Read opens.
func Files(inputFile string, assignments []string) (paths []string) {
	if inputFile != "" {
		paths = append(paths, inputFile)
	}
	for _, assignment := range assignments {
		_, text, _ := strings.Cut(assignment, "=")
		if path, ok := strings.CutPrefix(text, "@"); ok {
			paths = append(paths, path)
		}
	}
	return paths
}

func split(p *ir.Program, assignment string) (*ir.Var, string, error) {
	name, text, ok := strings.Cut(assignment, "=")
	if !ok {
		return nil, "", misfit(assignment, "is not of the form name=value").
			Hint("put a value that holds spaces in quotes: 'A=[3, 1, 2]'")
	}
	v, err := Lookup(p, strings.TrimSpace(name))
	return v, text, err
}

// Lookup finds a param or input by its name.
func Lookup(p *ir.Program, name string) (*ir.Var, error) {
	settable := slices.Clone(p.Params)
	for _, input := range p.Inputs {
		settable = append(settable, input.Var)
	}
	var names []string
	for _, v := range settable {
		if v.Name == name {
			return v, nil
		}
		names = append(names, v.Name)
	}
	return nil, diag.Misuse("the program has no param or input %s", quote(name)).
		Note("it takes %s", cmp.Or(diag.Shorten(strings.Join(names, ", "), 200), "none")).
		Suggest(name, names)
}

// Parse reads what follows `name=`: a value written out, or `@file`.
func Parse(v *ir.Var, text string) (machine.Value, error) { return parse(v, text, new(MaxNumbers)) }

func parse(v *ir.Var, text string, room *int) (machine.Value, error) {
	path, isFile := strings.CutPrefix(text, "@")
	if !isFile {
		s := scanner{source: commandLine, text: v.Name + "=" + text, at: len(v.Name) + 1, room: room}
		return s.whole(v)
	}
	s, err := open(path, room)
	if err != nil {
		return machine.Value{}, err
	}
	return s.file(v)
}

// Decode reads a value written out in a text, which source names in errors. It opens no file.
func Decode(source, text string, v *ir.Var) (machine.Value, error) {
	s := scanner{source: source, text: text, room: new(MaxNumbers)}
	return s.whole(v)
}

func open(path string, room *int) (*scanner, error) {
	text, err := files.ReadText(path, MaxFileBytes)
	return &scanner{source: path, text: text, room: room}, err
}

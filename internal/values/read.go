// Package values reads the data that users give a program, and writes its outputs as JSON.
//
// The declared type directs the reading, so an int never passes through a float. A value is written
// out as a literal, or comes from a file whose content tells its format: a literal, a graph or sparse
// matrix, a table with headings, or plain numbers. Every cell of a file is data, a heading, a row
// label or a comment, and a note says which were skipped. Whatever could be read in two ways is an
// error with its place, but a line of plain numbers is data unless the file speaks against that.
package values

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine"
)

// The limits on data.
const (
	MaxFileBytes = 128 << 20  // of one file, unpacked
	MaxNumbers   = 20_000_000 // in all the values of one Reader
)

const commandLine = "command line"

// Data is what a user gave a program.
type Data struct {
	Values map[string]machine.Value
	Notes  []string // what was skipped or renumbered, in sentences
	Files  []string // those that were read

	graphs []graphSize
}

// graphSize is the number of vertices that a file states.
type graphSize struct {
	file     string
	vertices int64
}

// Reader reads the params and inputs of a program.
type Reader struct {
	Program *ir.Program
	Open    func(path string) (io.ReadCloser, error) // nil opens the system's files, and standard input for "-"

	numbers int // read so far
}

// Read returns the values in a JSON object file, if one is named, and in `name=value` arguments,
// which take precedence.
func Read(p *ir.Program, inputFile string, assignments []string) (Data, error) {
	return (&Reader{Program: p}).ReadAll(inputFile, assignments)
}

// ReadAll is the package's Read, with the reader's own files.
func (r *Reader) ReadAll(inputFile string, assignments []string) (Data, error) {
	data, err := r.Read(inputFile, assignments)
	if err == nil {
		err = data.Complete(r.Program)
	}
	return data, err
}

// Read is ReadAll without Complete, for a caller that will add more.
func (r *Reader) Read(inputFile string, assignments []string) (Data, error) {
	data := Data{Values: map[string]machine.Value{}}
	if inputFile != "" {
		s, err := r.open(inputFile)
		if err == nil {
			data.Values, err = s.object(r.Program)
		}
		if data.Files = []string{inputFile}; err != nil {
			return Data{}, err
		}
	}
	assigned := map[*ir.Var]bool{}
	for _, assignment := range assignments {
		v, text, err := split(r.Program, assignment)
		if err != nil {
			return Data{}, err
		}
		if assigned[v] {
			return Data{}, misfit(v.Name, "is given twice")
		}
		assigned[v] = true
		one, err := r.Value(v, text)
		if err != nil {
			return Data{}, err
		}
		data.Add(one)
	}
	return data, nil
}

// Value reads what follows `name=`: a value written out, `@FILE`, or `@FILE:COLUMN,...`.
func (r *Reader) Value(v *ir.Var, text string) (Data, error) {
	if reference, isFile := strings.CutPrefix(text, "@"); isFile {
		return r.file(v, reference)
	}
	s := scanner{source: commandLine, text: v.Name + "=" + text, at: len(v.Name) + 1, numbers: &r.numbers}
	value, err := s.whole(v)
	return Data{Values: map[string]machine.Value{v.Name: value}}, err
}

// Add takes in other data, which takes precedence. It never changes that.
func (d *Data) Add(other Data) {
	if d.Values == nil {
		d.Values = map[string]machine.Value{}
	}
	maps.Copy(d.Values, other.Values)
	d.Notes, d.Files, d.graphs = append(d.Notes, other.Notes...), append(d.Files, other.Files...), append(d.graphs, other.graphs...)
}

// Complete gives a graph file's number of vertices to the param n, unless other data sets that.
func (d *Data) Complete(p *ir.Program) error {
	const name = "n"
	setsIt := func(input *ir.Input) bool {
		_, given := d.Values[input.Var.Name]
		return given && slices.ContainsFunc(input.Sizes, func(rule ir.SizeRule) bool { return rule.Param.Name == name })
	}
	_, given := d.Values[name]
	takesIt := slices.ContainsFunc(p.Params, func(v *ir.Var) bool { return v.Name == name && v.Type == ir.Int })
	if len(d.graphs) == 0 || !takesIt || given || slices.ContainsFunc(p.Inputs, setsIt) {
		return nil
	}
	first := d.graphs[0]
	for _, other := range d.graphs {
		if other.vertices != first.vertices {
			return diag.Misuse("%s has %d vertices, but %s has %d", first.file, first.vertices, other.file, other.vertices).Hint("give n yourself")
		}
	}
	d.Values[name] = machine.Int(first.vertices)
	d.Notes = append(d.Notes, "The vertices of "+first.file+" make n = "+d.Values[name].String()+".")
	return nil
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

// Decode reads a value written out in a text, which source names in errors. It opens no file.
func Decode(source, text string, v *ir.Var) (machine.Value, error) {
	s := scanner{source: source, text: text, numbers: new(0)}
	return s.whole(v)
}

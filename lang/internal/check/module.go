package check

import (
	"path/filepath"
	"slices"
	"strings"

	"pram/lang/diag"
	"pram/lang/syntax"
)

// module is the top level of one file, or of a session.
type module struct {
	path      string
	library   bool
	names     map[string]*symbol
	variables map[string]diag.Span // where the latest file declares each, whether checked yet or not
	imports   []imported
}

// imported is a module whose procs are in scope. Of two procs with one name, the lower rank wins.
type imported struct {
	*module
	rank int
}

// loader reads a file and all that it imports.
type loader struct {
	top   *Top
	files map[string]*module
	chain []string // the files that are being read
	bytes int      // of the main file
	procs []*proc  // of the user's files
}

func (l *loader) main(file *diag.File) *syntax.File {
	l.chain = []string{filepath.Clean(file.Name)}
	return l.read(l.top.module, file)
}

// read enters the imports and procs of one of the user's files in a module.
func (l *loader) read(m *module, file *diag.File) *syntax.File {
	if l.bytes += len(file.Text); l.bytes > l.top.config.MaxSource {
		panic(diag.Errorf(diag.Limit, diag.Span{}, "%s takes the program past %d bytes of source", file.Name, l.top.config.MaxSource).
			Hint("pass large data as an input, or raise --max-source"))
	}
	m.variables = map[string]diag.Span{}
	return l.survey(m, file.Whole())
}

// skim enters the imports and procs of a library module, but leaves each proc unparsed.
func (l *loader) skim(m *module, file *diag.File) {
	m.variables = map[string]diag.Span{}
	for _, section := range syntax.Outline(file) {
		if section.Proc == "" {
			l.survey(m, section.Text)
			continue
		}
		at := section.Text
		at.From += strings.Index(at.Text(), "proc ") + len("proc ")
		at.To = at.From + len(section.Proc)
		l.define(section.Proc, at, &proc{file: file, module: m, unparsed: section.Text})
	}
}

func (l *loader) survey(m *module, text diag.Span) *syntax.File {
	tree := l.top.parse(text)
	for _, stmt := range tree.Stmts {
		switch s := stmt.(type) {
		case *syntax.Import:
			l.bring(m, l.find(s, text.File))
		case *syntax.Proc:
			l.define(s.Name.Name, s.Name.In(text.File), &proc{Proc: s, file: text.File, module: m, givesValue: returnsValue(s.Body)})
		case *syntax.Decl:
			m.foresee(s, text.File)
		}
	}
	return tree
}

func (t *Top) parse(text diag.Span) *syntax.File {
	tree, fault := t.parser.Parse(text)
	if fault != nil {
		panic(fault)
	}
	return tree
}

// parsed returns a proc with its tree.
func (t *Top) parsed(p *proc) *proc {
	if p.Proc == nil {
		p.Proc = t.parse(p.unparsed).Stmts[0].(*syntax.Proc)
		p.givesValue = returnsValue(p.Body)
	}
	return p
}

func (l *loader) define(name string, at diag.Span, p *proc) {
	l.enter(p.module, &symbol{name: name, at: at, role: procRole, function: function{name: name, proc: p}})
	if p.module == l.top.module {
		l.procs = append(l.procs, p)
	}
}

// enter adds a top-level name. A later entry of a session may redefine it.
func (l *loader) enter(m *module, sym *symbol) {
	old := m.names[sym.name]
	if old != nil && old.at.File == sym.at.File {
		panic(redeclared(sym, old))
	}
	m.names[sym.name] = sym
	if m != l.top.module {
		return
	}
	l.top.undo = append(l.top.undo, func() {
		if m.names[sym.name] = old; old == nil {
			delete(m.names, sym.name)
		}
	})
}

// foresee notes the names that a declaration will declare.
func (m *module) foresee(s *syntax.Decl, file *diag.File) {
	note := func(name string, at syntax.Node) {
		if _, seen := m.variables[name]; !seen {
			m.variables[name] = at.In(file)
		}
	}
	if s.Keyword == "input" && s.Type != nil {
		for _, name := range sizeNames(s.Type.Dims...) {
			if name.Name != "nodes" {
				note(name.Name, name)
			}
		}
	}
	if s.Keyword != "output" || s.Type != nil || s.Value != nil {
		for _, name := range s.Names {
			note(name.Name, name)
		}
	}
}

// bring makes a module's procs visible in another, and behind them those that it imports.
func (l *loader) bring(into, from *module) {
	const perLevel = 2 // within a level, the user's files hide the library
	first := imported{from, 0}
	if from.library {
		first.rank++
	}
	imports := append(slices.Clone(into.imports), first)
	imports = slices.DeleteFunc(imports, func(old imported) bool { return old.path == from.path && old.module != from })
	for _, further := range from.imports {
		imports = append(imports, imported{further.module, further.rank + perLevel})
	}
	slices.SortStableFunc(imports, func(a, b imported) int { return a.rank - b.rank })
	seen := map[*module]bool{}
	imports = slices.DeleteFunc(imports, func(i imported) bool {
		repeated := seen[i.module]
		seen[i.module] = true
		return repeated
	})
	if into == l.top.module {
		change(l.top, &into.imports, imports)
	}
	into.imports = imports
}

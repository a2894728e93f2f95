package check

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"pram/lang/diag"
	"pram/lang/syntax"
)

const (
	extension = ".pram"
	maxFiles  = 200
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
	bytes int      // of the user's files
	procs []*proc  // of the user's files
}

func (l *loader) main(file *diag.File) *syntax.File {
	l.chain = []string{filepath.Clean(file.Name)}
	return l.read(l.top.module, file)
}

// read parses a file, and enters its imports and procs in a module.
func (l *loader) read(m *module, file *diag.File) *syntax.File {
	if !m.library {
		if l.bytes += len(file.Text); l.bytes > l.top.config.MaxSource {
			panic(diag.Errorf(diag.Limit, diag.Span{}, "%s takes the program past %d bytes of source", file.Name, l.top.config.MaxSource).
				Hint("pass large data as an input, or raise --max-source"))
		}
	}
	tree, fault := l.top.parser.Parse(file)
	if fault != nil {
		panic(fault)
	}
	m.variables = map[string]diag.Span{}
	for _, stmt := range tree.Stmts {
		switch s := stmt.(type) {
		case *syntax.Import:
			l.bring(m, l.find(s, file))
		case *syntax.Proc:
			l.define(m, s, file)
		case *syntax.Decl:
			m.foresee(s, file)
		}
	}
	return tree
}

func (l *loader) define(m *module, s *syntax.Proc, file *diag.File) {
	p := newProc(s, file, m)
	sym := &symbol{name: s.Name.Name, at: s.Name.In(file), role: procRole, function: function{name: s.Name.Name, proc: p}}
	l.enter(m, sym)
	if !m.library {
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

func (l *loader) find(s *syntax.Import, importer *diag.File) *module {
	if s.Module != nil {
		return l.libraryModule(s.Module.Name, s.Module.In(importer))
	}
	at := s.Path.In(importer)
	name, ok := s.Path.(*syntax.String)
	if !ok {
		panic(diag.Errorf(diag.Syntax, at, "expected the name of one file, in quotes"))
	}
	if l.top.config.Load == nil {
		panic(diag.Errorf(diag.Check, at, "files cannot be imported here").Hint("copy the procs that you need into this file"))
	}
	path := filepath.Clean(filepath.FromSlash(name.Value))
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(importer.Name), path)
	}
	return l.cached(l.files, &module{path: path}, at, func() *diag.File { return l.load(path, at) })
}

func (l *loader) load(path string, at diag.Span) *diag.File {
	file, err := l.top.config.Load(path)
	if err == nil {
		return file
	}
	fault := diag.Errorf(diag.Check, at, "cannot import this file: %v", err)
	if cause, ok := errors.AsType[*diag.Error](err); ok && cause.Kind == diag.Limit {
		fault.Kind, fault.Help = cause.Kind, cause.Help
	}
	if name := strings.TrimSuffix(filepath.Base(path), extension); slices.Contains(l.libraryNames(), name) {
		fault.Hint("a library module takes no quotes: `import %s`", name)
	} else if errors.Is(err, fs.ErrNotExist) {
		fault.Hint("the path starts from the folder of the importing file")
	}
	fault.Cause = err
	panic(fault)
}

func (l *loader) libraryModule(name string, at diag.Span) *module {
	m := &module{path: "library/" + name, library: true}
	return l.cached(l.top.library, m, at, func() *diag.File {
		names := l.libraryNames()
		if !slices.Contains(names, name) {
			fault := diag.Errorf(diag.Check, at, "the library has no module `%s`", name).
				Hint("a file of your own stands in quotes: `import \"%s.pram\"`", name).Suggest(name, names)
			if len(names) > 0 {
				fault.Note("its modules are %s", strings.Join(names, ", "))
			}
			panic(fault)
		}
		text, err := fs.ReadFile(l.top.config.Library, name+extension)
		if err != nil {
			panic(diag.Errorf(diag.Check, at, "cannot import `%s`: %v", name, err))
		}
		file := diag.NewFile(name+extension, string(text))
		file.Library = true
		return file
	})
}

func (l *loader) libraryNames() []string {
	if l.top.config.Library == nil {
		return nil
	}
	names, _ := fs.Glob(l.top.config.Library, "*"+extension) // the pattern is well formed
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, extension)
	}
	return names
}

// cached reads a module unless the cache has it.
func (l *loader) cached(cache map[string]*module, m *module, at diag.Span, open func() *diag.File) *module {
	if known := cache[m.path]; known != nil {
		return known
	}
	if start := slices.Index(l.chain, m.path); start >= 0 {
		panic(diag.Errorf(diag.Check, at, "these imports form a cycle").
			Note("%s imports %s", strings.Join(l.chain[start:], " imports "), m.path).
			Hint("move what the files share into one that imports none of them"))
	}
	if len(l.chain)+len(l.files) > maxFiles {
		panic(diag.Errorf(diag.Limit, at, "the program imports more than %d files", maxFiles).Hint("merge some of them"))
	}
	l.chain = append(l.chain, m.path)
	m.names = map[string]*symbol{}
	l.read(m, open())
	l.chain = l.chain[:len(l.chain)-1]
	cache[m.path] = m
	return m
}

// offering finds the library module that has a proc, for a hint.
func (l *loader) offering(proc string) (module string) {
	for _, name := range l.libraryNames() {
		_ = diag.Catch(func() { // a module that cannot be read offers nothing
			if l.libraryModule(name, diag.Span{}).names[proc] != nil {
				module = name
			}
		})
		if module != "" {
			break
		}
	}
	return module
}

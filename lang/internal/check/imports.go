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

// find returns the module that an import names.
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
	m := &module{path: path}
	return l.cached(l.files, m, at, func() { l.read(m, l.load(path, at)) })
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
	return l.cached(l.top.library, m, at, func() {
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
		l.skim(m, file)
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
func (l *loader) cached(cache map[string]*module, m *module, at diag.Span, read func()) *module {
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
	read()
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

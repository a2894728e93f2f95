// Package manual looks up the library's modules and procs, and the built-ins, in their own comments.
//
// A module's page is its opening comment, and a proc's is the comment above it, whose last line states
// what it costs. The lists of docs/library.md come from the same comments, by a test.
package manual

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"pram/internal/present/prose"
	"pram/internal/present/terminal"
	"pram/lang"
	"pram/lang/diag"
	"pram/stdlib"
)

// Module is a library module.
type Module struct {
	Name, Doc string
	Procs     []lang.ProcDoc // without its helpers
}

// ModuleNames lists what `import` may name.
func ModuleNames() []string {
	names, _ := fs.Glob(stdlib.FS, "*.pram") // fails only on a malformed pattern
	for k, path := range names {
		names[k] = strings.TrimSuffix(path, ".pram")
	}
	return names
}

// Modules reads the whole library.
func Modules() ([]Module, error) {
	var modules []Module
	for _, name := range ModuleNames() {
		module := Module{Name: name}
		for _, path := range lang.ModuleFiles(stdlib.FS, name) {
			text, err := stdlib.FS.ReadFile(path)
			if err != nil {
				return nil, err
			}
			doc, err := lang.Describe(diag.NewFile(path, string(text)))
			if err != nil {
				return nil, err
			}
			module.Doc = cmp.Or(module.Doc, strings.TrimSpace(doc.Doc))
			module.Procs = append(module.Procs, slices.DeleteFunc(doc.Procs, func(proc lang.ProcDoc) bool { return proc.Helper })...)
		}
		modules = append(modules, module)
	}
	return modules, nil
}

// Manual writes the pages.
type Manual struct {
	Style   terminal.Style
	Source  bool // show each proc's code too
	modules []Module
}

// Open reads the library.
func Open(style terminal.Style) (*Manual, error) {
	modules, err := Modules()
	return &Manual{Style: style, modules: modules}, err
}

// Topics lists every name that has a page.
func (m *Manual) Topics() []string {
	topics := []string{"builtins"}
	for _, module := range m.modules {
		topics = append(topics, module.Name)
		for _, proc := range module.Procs {
			topics = append(topics, proc.Name)
		}
	}
	for _, builtin := range lang.Builtins() {
		topics = append(topics, builtin.Name)
	}
	return topics
}

// Index lists the modules and what each holds.
func (m *Manual) Index() string {
	const width = 73
	var pages []string
	for _, module := range m.modules {
		summary, _, _ := strings.Cut(module.Doc, "\n")
		var names []string
		for _, proc := range module.Procs {
			names = append(names, proc.Name)
		}
		lines := prose.Wrap(strings.Join(names, " "), width)
		pages = append(pages, fmt.Sprintf("%s: %s\n%s", m.Style.Bold(module.Name), summary, indent(strings.Join(lines, "\n"))))
	}
	return strings.Join(pages, "\n")
}

// Page describes a module, a proc (as NAME or MODULE.NAME), a built-in, or all of the "builtins".
func (m *Manual) Page(topic string) (string, error) {
	name := strings.ToLower(strings.TrimSuffix(topic, ".pram"))
	var pages []string
	for _, module := range m.modules {
		if module.Name == name {
			pages = append(pages, m.module(module))
		}
		for _, proc := range module.Procs {
			if name == proc.Name || name == module.Name+"."+proc.Name {
				pages = append(pages, m.Style.Dim("import "+module.Name)+"\n"+m.Proc(proc))
			}
		}
	}
	if builtins := m.builtins(name); builtins != "" {
		pages = append(pages, builtins)
	}
	if pages == nil {
		return "", diag.Misuse("there is no module, proc or built-in `%s`", diag.Shorten(topic, 40)).
			Hint("`pram doc` lists the library").Suggest(name, m.Topics())
	}
	return strings.Join(pages, "\n"), nil
}

func (m *Manual) module(module Module) string {
	pages := []string{m.Style.Bold("import "+module.Name) + "\n" + indent(module.Doc)}
	for _, proc := range module.Procs {
		pages = append(pages, m.Proc(proc))
	}
	return strings.Join(pages, "\n")
}

// Proc describes any proc, also one of the user's.
func (m *Manual) Proc(proc lang.ProcDoc) string {
	page := m.Style.Bold(diag.Sanitize(proc.Signature)) + "\n" + indent(diag.Sanitize(proc.Doc))
	if m.Source {
		page += "\n" + indent(diag.Sanitize(proc.At.Text()))
	}
	return page
}

func (m *Manual) builtins(name string) string {
	var page strings.Builder
	for _, builtin := range lang.Builtins() {
		if slices.Contains([]string{"builtins", builtin.Name}, name) {
			page.WriteString(m.Style.Bold(builtin.Signature) + "\n" + indent(builtin.Doc))
		}
	}
	return page.String()
}

func indent(text string) string {
	var indented strings.Builder
	for line := range strings.Lines(strings.TrimSpace(text)) {
		indented.WriteString(strings.TrimRight("    "+line, " \n") + "\n")
	}
	return indented.String()
}

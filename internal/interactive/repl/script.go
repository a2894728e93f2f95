package repl

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pram/internal/report"
	"pram/lang"
	"pram/lang/diag"
	"pram/lang/syntax"
	"pram/machine"
)

// script is the top-level statements of a session, made fit to stand in one file.
type script struct {
	folder     string
	imports    []string
	statements []*saved
	ran        map[diag.Span]bool // the names of the procs that some entry has called
	renamed    int
	words      *regexp.Regexp // matches comments and literals too, so that they are passed over
}

// saved is one statement.
type saved struct {
	comments   string
	head, tail string // a declaration's head ends with the names that it declares
	file       *diag.File
	declares   []string
	proc       *syntax.Proc // if it is one
	output     bool
}

// newScript prepares entries for a file in a folder.
func newScript(parser *syntax.Parser, entries []entry, folder string) (*script, error) {
	s := &script{folder: folder, ran: map[diag.Span]bool{}, words: regexp.MustCompile(notCode + `|[\pL\pM\pN_]+`)}
	for _, e := range entries {
		tree, err := parser.Parse(e.source.file.Whole())
		if err != nil {
			return nil, err
		}
		s.addEntry(e, tree.Stmts)
		for _, proc := range e.job.Program.Procs {
			s.ran[proc.At] = true
		}
	}
	return s, nil
}

func (s *script) addEntry(e entry, nodes []syntax.Stmt) {
	file, end := e.source.file, 0
	for k, node := range nodes {
		at := node.In(file)
		statement := &saved{comments: commentsIn(file.Text[end:at.From]), tail: at.Text(), file: file}
		end = at.To
		switch node := node.(type) {
		case *syntax.Model:
			continue
		case *syntax.Import:
			s.addImport(node, file)
			continue
		case *syntax.Proc:
			statement.head, statement.tail, statement.declares, statement.proc = at.Text(), "", []string{node.Name.Name}, node
		case *syntax.Decl:
			statement.readDecl(node, e.job.Values)
		case *syntax.Simple:
			if k == len(nodes)-1 && e.job.Program.Result != nil {
				statement.head = "let _ = " // the same steps, on which random draws depend
			}
		}
		for _, name := range statement.declares {
			s.supersede(name, statement)
		}
		s.statements = append(s.statements, statement)
	}
}

// commentsIn keeps the comments that stand on lines of their own.
func commentsIn(text string) (comments string) {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "#") {
			comments += strings.TrimSpace(line) + "\n"
		}
	}
	return comments
}

func (s *script) addImport(node *syntax.Import, file *diag.File) {
	line := node.In(file).Text()
	if name, ok := node.Path.(*syntax.String); ok && !filepath.IsAbs(name.Value) {
		from, _ := filepath.Abs(s.folder) // a path that goes wrong fails the trial run
		to, _ := filepath.Abs(filepath.Join(filepath.Dir(file.Name), name.Value))
		path, _ := filepath.Rel(from, to)
		line = "import " + strconv.Quote(filepath.ToSlash(path))
	}
	if !slices.Contains(s.imports, line) {
		s.imports = append(s.imports, line)
	}
}

// readDecl also turns the value that a param or input was given into its default.
func (s *saved) readDecl(node *syntax.Decl, given map[string]machine.Value) {
	at, name := node.In(s.file), node.Names[len(node.Names)-1]
	cut := name.In(s.file).To - at.From
	if s.output = node.Keyword == "output"; s.output && node.Type == nil && node.Value == nil {
		s.head, s.tail = "", "" // the end of the file marks every variable
		return
	}
	s.head, s.tail = at.Text()[:cut], at.Text()[cut:]
	if value, ok := given[name.Name]; ok && value.Cells() < lang.DefaultMaxSource {
		if s.tail = " = " + literal(value); node.Type != nil {
			s.tail = ": " + node.Type.In(s.file).Text() + s.tail
		}
	}
	for _, name := range node.Names {
		if name.Name != "_" {
			s.declares = append(s.declares, name.Name)
		}
	}
}

// supersede makes way for a second declaration of a name, which a file does not allow. It drops
// the first if that is a proc that never ran, and otherwise renames it.
func (s *script) supersede(name string, by *saved) {
	at := slices.IndexFunc(s.statements, func(old *saved) bool { return slices.Contains(old.declares, name) })
	if at < 0 {
		return
	}
	old := s.statements[at]
	if old.proc != nil && !s.ran[old.proc.Name.In(old.file)] {
		s.statements = slices.Delete(s.statements, at, at+1)
		return
	}
	if rest, ok := strings.CutPrefix(old.head, "output"); ok {
		old.head, old.output = "var"+rest, false
	}
	s.renamed++
	fresh := fmt.Sprintf("%s_old%d", name, s.renamed)
	old.declares[slices.Index(old.declares, name)] = fresh
	for _, statement := range s.statements {
		if statement.file != by.file || by.proc == nil {
			statement.head, statement.tail = s.rename(statement.head, name, fresh), s.rename(statement.tail, name, fresh)
		}
	}
	by.tail = s.rename(by.tail, name, fresh)
}

func (s *script) rename(text, name, fresh string) string {
	if !strings.Contains(text, name) {
		return text
	}
	return s.words.ReplaceAllStringFunc(text, func(word string) string {
		if word == name {
			return fresh
		}
		return word
	})
}

func (s *script) preamble(model string) *strings.Builder {
	text := &strings.Builder{}
	text.WriteString(strings.Join(append([]string{"model " + model}, s.imports...), "\n") + "\n\n")
	return text
}

// replay is the statements in order, with every variable as an output.
func (s *script) replay(model string, variables []machine.Variable) string {
	text, marked := s.preamble(model), map[string]bool{}
	for _, statement := range s.statements {
		if statement.head+statement.tail != "" {
			text.WriteString(statement.comments + statement.head + statement.tail + "\n")
		}
		for _, name := range statement.declares {
			marked[name] = statement.output
		}
	}
	text.WriteString("\n")
	for _, v := range variables {
		if !marked[v.Name] {
			fmt.Fprintf(text, "output %s\n", v.Name)
		}
	}
	return text.String()
}

// snapshot declares each variable with its value, then the procs; the other statements become comments.
func (s *script) snapshot(model string, variables []machine.Variable) (_ string, fits bool) {
	text := s.preamble(model)
	for _, v := range variables {
		if text.Len()+v.Value.Cells() > lang.DefaultMaxSource {
			return "", false
		}
		fmt.Fprintf(text, "output %s: %s", v.Name, report.Type(v.Value))
		if v.Value.Cells() > 0 {
			text.WriteString(" = " + literal(v.Value))
		}
		text.WriteString("\n")
	}
	text.WriteString("\n# The values above came from the statements that are comments below.\n")
	for _, statement := range s.statements {
		if proc := statement.proc; proc != nil && statement.declares[0] == proc.Name.Name {
			text.WriteString(statement.comments + proc.In(statement.file).Text() + "\n")
		} else if code := statement.head + statement.tail; code != "" {
			text.WriteString("# " + strings.ReplaceAll(code, "\n", "\n# ") + "\n")
		}
	}
	return text.String(), true
}

func literal(v machine.Value) string {
	return strings.NewReplacer("nan", "0.0 / 0.0", "-9223372036854775808", "minint").Replace(v.String())
}

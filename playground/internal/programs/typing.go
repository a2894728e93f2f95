package programs

import (
	"encoding/json"
	"slices"
	"strings"

	"pram/internal/files"
	"pram/internal/lsp"
	"pram/lang"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/lang/syntax"
	"pram/playground/internal/worker"
)

// languageServer passes messages between the editor and package lsp, whose answers are events.
type languageServer struct {
	in    chan []byte
	files worker.Files
}

func (s *languageServer) receive(c worker.Call, message json.RawMessage) (bool, error) {
	if s.files = c.Files; s.in == nil {
		s.in = make(chan []byte, 64)
		go func() { // it ends with the worker
			_ = lsp.Serve(lsp.Host{Read: s.read}, s.in, func(answer []byte) error {
				c.Emit("lsp", json.RawMessage(answer))
				return nil
			})
		}()
	}
	s.in <- message
	return true, nil
}

func (s *languageServer) read(path string) (*diag.File, error) {
	text, err := files.ReadWith(s.files.Open, strings.TrimPrefix(path, "/"), lang.DefaultMaxSource)
	return diag.NewFile(path, text), err
}

// read gives the text of a program that was dropped, however it was saved.
func read(c worker.Call, name string) (string, error) {
	return files.ReadWith(c.Open, name, lang.DefaultMaxSource)
}

// description is what the controls need to know of a program.
type description struct {
	Model  string  `json:"model"`
	Spmd   bool    `json:"spmd"`
	Fields []field `json:"fields"`
}

// field is a param or an input.
type field struct {
	Name    string `json:"name"`
	Input   bool   `json:"input"`
	Type    string `json:"type"`
	Default string `json:"default"`
}

// describe gives nil while the program has errors.
func describe(c worker.Call, p program) (*description, error) {
	analysis := p.analyze(c)
	compiled := analysis.Program()
	if compiled == nil {
		return nil, nil
	}
	d := &description{Model: compiled.Model, Spmd: compiled.Spmd, Fields: []field{}}
	for _, param := range compiled.Params {
		d.Fields = append(d.Fields, fieldOf(analysis, param, false))
	}
	for _, input := range compiled.Inputs {
		d.Fields = append(d.Fields, fieldOf(analysis, input.Var, true))
	}
	return d, nil
}

func fieldOf(analysis *lang.Analysis, v *ir.Var, input bool) field {
	f, file := field{Name: v.Name, Input: input, Type: v.Type.String()}, analysis.Program().File
	for _, stmt := range analysis.Trees[0].Stmts {
		decl, ok := stmt.(*syntax.Decl)
		if !ok || decl.Keyword == "output" || !slices.ContainsFunc(decl.Names, func(name *syntax.Ident) bool { return name.Name == v.Name }) {
			continue
		}
		if decl.Type != nil {
			f.Type = decl.Type.In(file).Text()
		}
		if decl.Value != nil {
			f.Default = diag.Shorten(decl.Value.In(file).Text(), 60)
		}
	}
	return f
}

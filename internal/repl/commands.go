package repl

import (
	"context"
	"slices"
	"strings"

	"pram/emulate"
	"pram/examples"
	"pram/internal/console"
	"pram/internal/debug"
	"pram/internal/manual"
	"pram/lang"
	"pram/machine"
)

// statement marks a command whose argument may run over several lines.
const statement = "[STATEMENT]"

const introduction = `Type a statement or an expression. An open brace goes on to the next line.
Tab completes, Ctrl-C stops an entry and undoes it, and Ctrl-D leaves.

`

const cheatSheet = `  var A: int[8]                      an array from 0; int[1..8] runs from 1
  let n = len(A)                     a name for a value
  pardo i in 0..<n { A[i] = i * i }  one processor for each i, in lock step
  pardo { f(L); f(R) }               one processor for each statement
  for h in 1..log2(n) { }            a sequential loop; also while, and if and else
  proc add(a, b) { return a + b }    a procedure; it may hold pardo
  import prefix                      a library module; :help library lists them
  print(A); assert n > 0, "empty"    free, and outside the model
  spmd { send x to 0; ... }          a block that every node runs
`

func (r *REPL) commands() console.Commands {
	return console.Commands{
		{Names: []string{":model"}, Argument: "[MODEL]", Summary: "set the model: erew, crew, crcw-common, crcw-priority, ...",
			Run: r.setting(setModel), Complete: oneOf(namesOf(machine.Models()))},
		{Names: []string{":machine"}, Argument: "[NETWORK]", Summary: "run on a network: ring, mesh, hypercube, ..., bsp, or none",
			Run: r.setting(setMachine), Complete: oneOf(append(machines(), none))},
		{Names: []string{":procs"}, Argument: "[P]", Summary: "share the work among P processors or nodes, or none", Run: r.setting(setProcs)},
		{Names: []string{":layout"}, Argument: "[LAYOUT]", Summary: "place cells on the network by hash, cyclic or block",
			Run: r.setting(setLayout), Complete: oneOf(namesOf(emulate.Layouts()))},
		{Names: []string{":seed"}, Argument: "[S]", Summary: "set the seed of all that is random", Run: r.setting(setSeed)},
		{Names: []string{":debug"}, Argument: statement, Summary: "step through it, or through the entry that just failed", Run: r.debug, Complete: r.completeCode},
		{Names: []string{":compare"}, Argument: statement, Summary: "try it on every model and network, and change nothing", Run: r.compare, Complete: r.completeCode},
		{Names: []string{":cost"}, Summary: "show the last entry's costs in full", Run: r.cost},
		{Names: []string{":view"}, Argument: "[FILE] [A..B]", Summary: "write a web page that replays the last entry", Run: r.view, Complete: filesOf(".html", nil)},
		{Names: []string{":vars"}, Summary: "list your variables and procs", Run: r.vars},
		{Names: []string{":load"}, Argument: "FILE [x=v ...]", Summary: "run a file or an example, and keep what it declares", Run: r.load, Complete: filesOf(".pram", examples.Names)},
		{Names: []string{":save"}, Argument: "FILE", Summary: "write a program that gives the present values", Run: r.save, Complete: filesOf(".pram", nil)},
		{Names: []string{":reset"}, Summary: "forget all variables and procs; the settings stay", Run: r.reset},
		{Names: []string{":help", ":h", ":?", ":doc"}, Argument: "[TOPIC]", Summary: "explain: language, library, debug, or any name", Run: r.help, Complete: r.completeTopic},
		{Names: []string{":quit", ":q", ":exit"}, Summary: "leave", Run: func(context.Context, string) error { return console.ErrQuit }},
	}
}

func (r *REPL) reset(context.Context, string) error {
	r.forget()
	r.remark("All variables and procs are forgotten.")
	return nil
}

func (r *REPL) help(_ context.Context, topic string) error {
	page, err := r.page(topic)
	r.console.Printf("%s", page)
	return err
}

func (r *REPL) page(topic string) (string, error) {
	library, err := manual.Open(r.console.Style)
	if err != nil {
		return "", err
	}
	for _, proc := range r.names.Procs() {
		if proc.Name == topic && !proc.At.File.Library {
			return library.Proc(proc), nil
		}
	}
	command, found := r.commands().Find(":" + strings.TrimPrefix(topic, ":"))
	switch {
	case topic == "":
		return introduction + r.commands().Help(), nil
	case topic == "library":
		return library.Index(), nil
	case topic == "language" || slices.Contains(lang.Keywords(), topic) && !found:
		return cheatSheet, nil
	case found && command.Names[0] == ":debug":
		return console.Commands{command}.Help() + "\nAt its prompt:\n" + debug.Help(), nil
	case found:
		return console.Commands{command}.Help(), nil
	}
	return library.Page(topic)
}

// splitWords splits a path, which may be in quotes, from the `name=value` words after it. A value may hold spaces.
func splitWords(text string) ([]string, error) {
	path, rest := console.Cut(text)
	if strings.HasPrefix(text, `"`) {
		var closed bool
		if path, rest, closed = strings.Cut(text[1:], `"`); !closed {
			return nil, console.Misuse("the quote before the file's name is not closed")
		}
	}
	words := []string{path}
	for word := range strings.FieldsSeq(rest) {
		if last := len(words) - 1; last > 0 && !strings.Contains(word, "=") {
			words[last] += " " + word
		} else {
			words = append(words, word)
		}
	}
	return words, nil
}

package console

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"pram/internal/present/table"
	"pram/lang/diag"
)

// ErrQuit is returned by the command that leaves a prompt.
var ErrQuit = errors.New("quit")

// Command is something that a user may ask for at a prompt.
type Command struct {
	Names    []string // the full name, then shorter ones
	Argument string   // as the help shows it; in brackets if it may be left out
	Summary  string
	Run      func(ctx context.Context, argument string) error
	Complete Completer // of the argument; may be nil
}

// Usage is how the command is typed.
func (c Command) Usage() string { return strings.TrimSpace(c.Names[0] + " " + c.Argument) }

// Commands are all that one prompt understands.
type Commands []Command

// Names lists the full names.
func (all Commands) Names() []string {
	var names []string
	for _, command := range all {
		names = append(names, command.Names[0])
	}
	return names
}

// Find looks a command up by any of its names, in any letter case.
func (all Commands) Find(name string) (Command, bool) {
	for _, command := range all {
		if slices.Contains(command.Names, strings.ToLower(name)) {
			return command, true
		}
	}
	return Command{}, false
}

// Run carries out a line.
func (all Commands) Run(ctx context.Context, line string) error {
	name, argument := Cut(line)
	command, found := all.Find(name)
	switch {
	case !found:
		return diag.Misuse("there is no command `%s`", diag.Shorten(name, 40)).
			Hint("the commands are %s", strings.Join(all.Names(), " ")).Suggest(name, all.Names())
	case argument == "" && command.Argument != "" && command.Argument[0] != '[':
		return diag.Misuse("`%s` needs an argument", name).Hint("write `%s`", command.Usage())
	case argument != "" && command.Argument == "":
		return diag.Misuse("`%s` takes no argument", name)
	}
	return command.Run(ctx, argument)
}

// Complete is a Completer of command names and their arguments.
func (all Commands) Complete(before string) (string, []string) {
	name, argument, spaced := strings.Cut(strings.TrimLeft(before, " "), " ")
	if !spaced {
		return name, all.Names()
	}
	if command, found := all.Find(name); found && command.Complete != nil {
		return command.Complete(strings.TrimLeft(argument, " "))
	}
	return "", nil
}

// Help has a line for each command.
func (all Commands) Help() string {
	lines := table.Table{Left: table.Words, Indent: "  "}
	for _, command := range all {
		short := ""
		if len(command.Names) > 1 {
			short = " (" + command.Names[1] + ")"
		}
		lines.AddRemark(command.Summary+short, command.Usage())
	}
	return lines.String()
}

// Cut splits the first word off a line.
func Cut(line string) (word, rest string) {
	line = strings.TrimSpace(line)
	if at := strings.IndexFunc(line, unicode.IsSpace); at >= 0 {
		return line[:at], strings.TrimSpace(line[at:])
	}
	return line, ""
}

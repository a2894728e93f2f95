// Package terminal holds what pram does only for a person at a screen: colour and a progress line.
package terminal

import (
	"io"
	"os"
	"runtime"

	"golang.org/x/term"
)

// Is reports whether a reader or writer is a terminal.
func Is(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Style colours text. The zero Style leaves it plain.
type Style struct{ Colour bool }

// StyleFor uses colour only on a terminal that shows it, and honours NO_COLOR.
func StyleFor(w io.Writer) Style {
	// Of the consoles on Windows, only Windows Terminal obeys escape codes without being asked to.
	capable := os.Getenv("TERM") != "dumb" && (runtime.GOOS != "windows" || os.Getenv("WT_SESSION") != "")
	return Style{Colour: capable && os.Getenv("NO_COLOR") == "" && Is(w)}
}

// Bold marks a headline.
func (s Style) Bold(text string) string { return s.paint("1", text) }

// Dim marks an explanation.
func (s Style) Dim(text string) string { return s.paint("2", text) }

// Red marks a fault.
func (s Style) Red(text string) string { return s.paint("31", text) }

// Green marks a success.
func (s Style) Green(text string) string { return s.paint("32", text) }

// Yellow marks a warning.
func (s Style) Yellow(text string) string { return s.paint("33", text) }

// Blue marks a place or a name.
func (s Style) Blue(text string) string { return s.paint("34", text) }

func (s Style) paint(code, text string) string {
	if !s.Colour || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

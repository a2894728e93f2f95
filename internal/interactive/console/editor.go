package console

import (
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/chzyer/readline"
)

const (
	defaultWidth = 80
	historyLimit = 1000
	// lineBreak stands for a newline in the history, whose entries must each be one line.
	lineBreak = "↵"
)

// editor reads lines from a person.
type editor struct {
	lines      *readline.Instance
	interrupts chan os.Signal // never read: a Ctrl-C between two entries must not end the session
}

func newEditor(c *Console) (*editor, error) {
	lines, err := readline.NewEx(&readline.Config{
		Stdin:                  io.NopCloser(c.input),
		Stdout:                 c.Out,
		Stderr:                 c.Err,
		HistoryFile:            historyFile(),
		HistoryLimit:           historyLimit,
		DisableAutoSaveHistory: true,
		AutoComplete:           completion{c},
		FuncGetWidth:           screenWidth,
	})
	if err != nil {
		return nil, err
	}
	e := &editor{lines, make(chan os.Signal, 1)}
	signal.Notify(e.interrupts, os.Interrupt)
	return e, nil
}

func (e *editor) close() {
	signal.Stop(e.interrupts)
	_ = e.lines.Close() // each line has already restored the terminal's mode
}

func (e *editor) line(prompt string) (string, error) {
	e.lines.SetPrompt(prompt)
	line, err := e.lines.Readline()
	return strings.ReplaceAll(line, lineBreak, "\n"), err
}

func (e *editor) remember(entry string) {
	_ = e.lines.SaveHistory(strings.ReplaceAll(entry, "\n", lineBreak)) // a session can do without its history
}

// screenWidth never returns 0, on which the editor would spin.
func screenWidth() int {
	if width := readline.GetScreenWidth(); width > 0 {
		return width
	}
	return defaultWidth
}

// historyFile is empty where no history is to be kept.
func historyFile() string {
	if path, set := os.LookupEnv("PRAM_HISTORY"); set {
		return path
	}
	config, err := os.UserConfigDir()
	folder := filepath.Join(config, "pram")
	if err != nil || os.MkdirAll(folder, 0o700) != nil {
		return ""
	}
	return filepath.Join(folder, "history")
}

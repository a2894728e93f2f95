package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// block is a fenced piece of a page.
type block struct {
	line       int    // of its opening fence, counted from 1
	kind, name string // the words after the fence
	lines      []string
}

func (b block) text() string { return strings.Join(b.lines, "\n") + "\n" }

func blocksOf(page []string) (blocks []block) {
	for at := 0; at < len(page); at++ {
		indent, info, fenced := strings.Cut(page[at], "```")
		if !fenced || strings.TrimSpace(indent) != "" {
			continue
		}
		b := block{line: at + 1}
		b.kind, b.name, _ = strings.Cut(info, " ")
		for at++; at < len(page) && strings.TrimSpace(page[at]) != "```"; at++ {
			b.lines = append(b.lines, strings.TrimPrefix(page[at], indent))
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// exchange is a command of a console block, and the output shown under it.
type exchange struct {
	command string
	shown   []string
}

func exchangesOf(lines []string) (list []exchange) {
	for _, line := range lines {
		last := len(list) - 1
		switch {
		case strings.HasPrefix(line, "$ ") || last < 0:
			list = append(list, exchange{command: strings.TrimPrefix(line, "$ ")})
		case strings.HasSuffix(list[last].command, `\`):
			list[last].command += "\n" + line
		default:
			list[last].shown = append(list[last].shown, line)
		}
	}
	return list
}

// linesOf splits an output, and drops the space at the ends of its lines and of the whole.
func linesOf(output string) (lines []string) {
	for line := range strings.Lines(strings.TrimRight(output, " \r\n")) {
		lines = append(lines, strings.TrimRight(line, " \r\n"))
	}
	return lines
}

func isEllipsis(line string) bool { return strings.TrimSpace(line) == "..." }

// matches compares an output with the lines shown for it, where `...` stands for any lines.
func matches(shown []string, output string) bool {
	var pattern, text strings.Builder
	for _, line := range linesOf(strings.Join(shown, "\n")) {
		if isEllipsis(line) {
			pattern.WriteString(`(.*\n)*`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(line) + `\n`)
		}
	}
	for _, line := range linesOf(output) {
		text.WriteString(line + "\n")
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`).MatchString(text.String())
}

func showsOutput(shown []string) bool {
	return slices.ContainsFunc(shown, func(line string) bool { return line != "" && !isEllipsis(line) })
}

func TestAnEllipsisStandsForWholeLinesOnly(t *testing.T) {
	assert.True(t, matches([]string{"a", "...", "d", ""}, "a\nb\nc\nd\n"))
	assert.True(t, matches([]string{"a", "..."}, "a\n"))
	assert.False(t, matches([]string{"a", "...", "d"}, "a\nbd\n"))
	assert.False(t, matches([]string{"a"}, "a\nb\n"))
	assert.False(t, matches(nil, "a\n"))
}

package editors_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/lang"
)

// coloured returns the words that the grammar lists, as \b(one|two)\b, for scopes with some prefixes.
func coloured(t *testing.T, scopes ...string) (words []string) {
	t.Helper()
	text, err := os.ReadFile("vscode/pram.tmLanguage.json")
	require.NoError(t, err)
	var grammar struct {
		Patterns []struct{ Name, Match string }
	}
	require.NoError(t, json.Unmarshal(text, &grammar))
	wordList := regexp.MustCompile(`^\\b\(([\w|]+)\)\\b`)
	for _, pattern := range grammar.Patterns {
		for _, scope := range scopes {
			if list := wordList.FindStringSubmatch(pattern.Match); list != nil && strings.HasPrefix(pattern.Name, scope) {
				words = append(words, strings.Split(list[1], "|")...)
			}
		}
	}
	return words
}

func TestTheDocsQuoteTheSetups(t *testing.T) {
	page, err := os.ReadFile("../docs/editors.md")
	require.NoError(t, err)
	for _, name := range []string{"neovim.lua", "helix.toml"} {
		setup, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.Contains(t, string(page), string(setup))
	}
}

func TestGrammarHasTheKeywords(t *testing.T) {
	assert.ElementsMatch(t, lang.Keywords(), coloured(t, "keyword.", "storage.modifier."))
}

func TestNeovimHasTheKeywords(t *testing.T) {
	setup, err := os.ReadFile("neovim.lua")
	require.NoError(t, err)
	var words []string
	for _, list := range regexp.MustCompile(`syntax keyword Statement (.*)`).FindAllStringSubmatch(string(setup), -1) {
		words = append(words, strings.Fields(list[1])...)
	}
	assert.ElementsMatch(t, lang.Keywords(), words)
}

func TestGrammarHasTheBuiltins(t *testing.T) {
	var names []string
	for _, builtin := range lang.Builtins() {
		names = append(names, builtin.Name)
	}
	assert.ElementsMatch(t, names, coloured(t, "support.function.", "constant.language."))
}

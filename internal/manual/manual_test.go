package manual

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/internal/present/terminal"
)

var update = flag.Bool("update", false, "rewrite the lists of docs/library.md")

// TestLibraryPageMatchesTheComments leaves out collective, which docs/collectives.md describes.
func TestLibraryPageMatchesTheComments(t *testing.T) {
	const path, heading = "../../docs/library.md", "\n## Modules\n"
	modules, err := Modules()
	require.NoError(t, err)
	var lists strings.Builder
	for _, module := range modules {
		if module.Name == "collective" {
			continue
		}
		fmt.Fprintf(&lists, "\n### %s\n\n%s\n\n", module.Name, module.Doc)
		for _, proc := range module.Procs {
			doc := strings.TrimSpace(proc.Doc)
			cost := doc[strings.LastIndex(doc, "\n")+1:]
			fmt.Fprintf(&lists, "- `%s`: %s\n", proc.Signature, strings.ReplaceAll(strings.TrimSuffix(cost, "."), "*", `\*`))
		}
	}
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	introduction, have, _ := strings.Cut(strings.ReplaceAll(string(page), "\r", ""), heading)
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(introduction+heading+lists.String()), 0o644))
		return
	}
	assert.Equal(t, lists.String(), have, "run `go test ./internal/manual -update`")
}

func TestEveryTopicHasAPageAndEveryProcAComment(t *testing.T) {
	library, err := Open(terminal.Style{})
	require.NoError(t, err)
	for _, topic := range library.Topics() {
		page, err := library.Page(topic)
		require.NoError(t, err)
		assert.Contains(t, page, "\n    ", topic)
	}
}

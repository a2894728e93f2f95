package terminal

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSafeWriterDisarmsControlsWhereverTheTextIsCut(t *testing.T) {
	const text = "é\x1b[2J\u009b世\r\n"
	for cut := range len(text) {
		var shown strings.Builder
		w := SafeWriter(&shown)
		for _, part := range []string{text[:cut], text[cut:]} {
			n, err := w.Write([]byte(part))
			require.NoError(t, err)
			assert.Equal(t, len(part), n)
		}
		assert.Equal(t, `é\x1b[2J\u009b世\r`+"\n", shown.String())
	}
}

func TestOnlyATerminalGetsColourAndProgress(t *testing.T) {
	var shown strings.Builder
	assert.Equal(t, "a", StyleFor(&shown).Red("a"))
	progress := NewProgress(&shown)
	progress.due = time.Time{}
	progress.Update("step %d", 1)
	progress.Clear()
	assert.Empty(t, shown.String())
}

func TestProgressMakesWayForOutput(t *testing.T) {
	var shown strings.Builder
	progress := &Progress{w: &shown, enabled: true}
	progress.Update("step %d", 1)
	fmt.Fprint(progress.Above(&shown), "hello")
	assert.Equal(t, "\rstep 1\r        \rhello", shown.String())
}

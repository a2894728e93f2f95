package console

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/lang"
)

func TestPipedLinesAreTheSameHoweverTheyWereSaved(t *testing.T) {
	for _, text := range []string{
		"é\n\nb\n", "é\r\n\r\nb", "\xef\xbb\xbfé\n\nb", "\xff\xfe\xe9\x00\r\x00\n\x00\n\x00b\x00",
	} {
		c, err := Open(iotest.OneByteReader(strings.NewReader(text)), io.Discard, io.Discard)
		require.NoError(t, err)
		var lines []string
		for line, err := c.Line(""); !errors.Is(err, io.EOF); line, err = c.Line("") {
			require.NoError(t, err)
			lines = append(lines, line)
		}
		assert.Equal(t, []string{"é", "", "b"}, lines, "%q", text)
	}
}

func TestAnEndlessLineIsRefused(t *testing.T) {
	c, err := Open(strings.NewReader(strings.Repeat("x", 2*lang.DefaultMaxSource)), io.Discard, io.Discard)
	require.NoError(t, err)
	_, err = c.Line("")
	assert.ErrorContains(t, err, "a line is longer")
}

func TestTheEditorGetsOneLineOfAPasteAtATime(t *testing.T) {
	in, keys := rawInput(strings.NewReader("\tvar\tx = ab\t\relse")), make([]byte, 100)
	n, err := in.Read(keys)
	require.NoError(t, err)
	assert.Equal(t, " var x = ab\t\r", string(keys[:n]), "only the tab before Enter asks for completion")
	assert.Equal(t, "else", in.pending.String())
}

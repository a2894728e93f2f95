package table_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pram/internal/present/table"
)

func TestColumnsLineUpAndRemarksWidenNone(t *testing.T) {
	rows := table.Table{Indent: "> "}
	rows.Add("network", "steps")
	rows.Add("√p", "7")
	rows.AddRemark("failed at a limit", "ring")
	assert.Equal(t, "> network  steps\n> √p           7\n> ring     failed at a limit\n", rows.String())
}

func TestACellNeverBecomesAFormula(t *testing.T) {
	for _, cell := range []string{"=1+1", " @A1", "-2", "+2"} {
		assert.Equal(t, "'"+cell, table.Inert(cell))
	}
	assert.Equal(t, "a=b", table.Inert("a=b"))
	assert.Equal(t, `\x1b`, table.Inert("\x1b"))
}

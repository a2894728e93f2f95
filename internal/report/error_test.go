package report_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pram/internal/present/terminal"
	"pram/internal/report"
	"pram/lang/diag"
)

func TestCtrlCIsNeitherTheCallsFaultNorShownAsALimit(t *testing.T) {
	assert.Equal(t, diag.Limit, report.Fault(context.Canceled).Kind)
	var shown strings.Builder
	report.Error(&shown, terminal.Style{}, context.Canceled)
	assert.Equal(t, "stopped: interrupted\n", shown.String())
}

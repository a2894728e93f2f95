package view

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// startBrowser starts headless Chromium, or skips the test if there is none and none is required.
func startBrowser(t *testing.T) context.Context {
	t.Helper()
	names := []string{os.Getenv("PRAM_BROWSER"), "chromium", "chromium-browser", "google-chrome", "chrome"}
	found := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if found < 0 {
		require.Empty(t, os.Getenv("PRAM_REQUIRE_BROWSER"), "PRAM_REQUIRE_BROWSER is set, but there is no Chromium")
		t.Skip("skipping the browser tests: put Chromium on PATH, or name it in PRAM_BROWSER")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(names[found]), chromedp.WindowSize(1366, 900), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Minute)
	ctx, stopProcess := chromedp.NewExecAllocator(ctx, options...)
	ctx, stopTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { stopTab(); stopProcess(); stop() })
	require.NoError(t, chromedp.Do(ctx))
	return ctx
}

// tab is a page in the browser, opened from a file as a reader would.
type tab struct {
	*testing.T
	ctx context.Context
}

// open shows a recording. The test fails if the page throws, logs or tries to fetch anything.
func open(ctx context.Context, t *testing.T, r *Recording, fragment string) tab {
	t.Helper()
	path := filepath.Join(t.TempDir(), "run.html")
	require.NoError(t, os.WriteFile(path, pageText(t, r), 0o600))
	listening, stop := context.WithCancel(ctx)
	messages := chromedp.Console(listening)
	page := tab{t, ctx}
	t.Cleanup(func() {
		defer stop()
		page.do(chromedp.Evaluate[chromedp.Void](`console.log("done")`))
		for message, err := range messages {
			if !assert.NoError(t, err) || assert.Equal(t, "done", message.Text) {
				return
			}
		}
	})
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), Fragment: fragment}
	page.do(chromedp.Navigate(address.String()))
	return page
}

func (p tab) do(action chromedp.Action[chromedp.Void]) {
	p.Helper()
	require.NoError(p, chromedp.Do(p.ctx, action))
}

func evaluate[T any](p tab, expression string) T {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression))
	require.NoError(p, err)
	return value
}

// texts returns the text of each element that a selector matches.
func (p tab) texts(selector string) []string {
	p.Helper()
	return evaluate[[]string](p, "[...document.querySelectorAll(`"+selector+"`)].map((element) => element.textContent)")
}

func (p tab) text(selector string) string {
	p.Helper()
	return strings.Join(p.texts(selector), " | ")
}

func (p tab) press(keys string) {
	p.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// click clicks the middle of the first element that a selector matches, with the mouse.
func (p tab) click(selector string) {
	p.Helper()
	box := evaluate[struct{ X, Y, Width, Height float64 }](p, "document.querySelector(`"+selector+"`).getBoundingClientRect().toJSON()")
	p.do(chromedp.MouseClickXY(box.X+box.Width/2, box.Y+box.Height/2))
}

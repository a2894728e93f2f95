package browsertest

import (
	"bytes"
	"fmt"
	"html"
	"image"
	"image/draw"
	"image/png"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Screen is a size in CSS pixels, and the colours that the reader prefers. WebKit ignores Dark.
type Screen struct {
	Width, Height int
	Dark          bool
}

// Desktop is a small laptop's screen.
func Desktop() Screen { return Screen{Width: 1366, Height: 768} }

// Phone is what a phone leaves for the page.
func Phone() Screen { return Screen{Width: 390, Height: 750} }

// Keys that Press takes among plain characters. A modifier stays down until the text ends.
const (
	Backspace = "\uE003"
	Tab       = "\uE004"
	Enter     = "\uE007"
	Shift     = "\uE008"
	Control   = "\uE009"
	Escape    = "\uE00C"
	PageDown  = "\uE00F"
	End       = "\uE010"
	Home      = "\uE011"
	Left      = "\uE012"
	Up        = "\uE013"
	Right     = "\uE014"
	Down      = "\uE015"
)

// prelude starts every page. Its $$ finds elements inside shadow roots too, and $ the first of them.
const prelude = `<script>
const faults = (top.faults ??= []), logError = console.error;
addEventListener("error", (event) => faults.push(event.message + " " + event.error?.stack));
addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => faults.push("refused: " + event.blockedURI));
console.error = (...parts) => (faults.push(parts.join(" ")), logError(...parts));
window.$$ = (selector, root = document) => [...root.querySelectorAll(selector),
  ...[...root.querySelectorAll("div")].flatMap((host) => (host.shadowRoot ? $$(selector, host.shadowRoot) : []))];
window.$ = (selector) => $$(selector)[0];
</script>`

// Page is an open page. Its methods fail the test if the browser does.
type Page struct {
	*testing.T
	browser *Browser
}

// HTML is a site that has one page.
func HTML(text []byte) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(text) // the browser may have gone on
	})
}

// Open shows a path of a site, such as "/index.html#step=3", in place of the last page.
func (b *Browser) Open(t *testing.T, site http.Handler, path string, screen Screen) *Page {
	t.Helper()
	const framePath = "/browsertest"
	scheme := map[bool]string{false: "light", true: "dark"}[screen.Dark]
	mux := http.NewServeMux()
	mux.Handle("/", withPrelude(site))
	mux.Handle(framePath, HTML(fmt.Appendf(nil,
		`<!doctype html><body style="margin: 0"><iframe src="%s" style="display: block; border: 0; width: %dpx; height: %dpx; color-scheme: %s"></iframe>`,
		html.EscapeString(path), screen.Width, screen.Height, scheme)))
	server := httptest.NewServer(mux)
	p := &Page{t, b}
	t.Cleanup(func() {
		defer server.Close()
		defer server.CloseClientConnections()
		assert.Empty(t, Eval[[]string](p, "top.faults?.splice(0) ?? []"))
	})
	p.visit(server.URL + framePath)
	return p
}

func (p *Page) visit(address string) {
	p.Helper()
	p.post("/url", object{"url": address}, nil)
	p.post("/frame", object{"id": 0}, nil)
	p.Do("focus()")
}

// OpenFile shows a file as a reader would, in the whole window. Its scripts have no $$, and its errors go unseen.
func (b *Browser) OpenFile(t *testing.T, address string) *Page {
	t.Helper()
	p := &Page{t, b}
	p.post("/url", object{"url": address}, nil)
	return p
}

// withPrelude puts the prelude before the head of each page, where no policy of the page's applies yet.
func withPrelude(site http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := httptest.NewRecorder()
		site.ServeHTTP(answer, r)
		maps.Copy(w.Header(), answer.Header())
		body := answer.Body.Bytes()
		if strings.HasPrefix(w.Header().Get("Content-Type"), "text/html") {
			w.Header().Del("Content-Length")
			body = bytes.Replace(body, []byte(">"), []byte(">"+prelude), 1) // after the doctype
		}
		w.WriteHeader(answer.Code)
		_, _ = io.Copy(w, bytes.NewReader(body)) // the browser may have gone on
	})
}

func (p *Page) post(path string, body object, result any) {
	p.Helper()
	require.NoError(p, p.browser.post(path, body, result))
}

// Eval returns the value of an expression, or of its promise. The expression finds the rest of the
// arguments in `args`.
func Eval[T any](p *Page, expression string, args ...any) (value T) {
	p.Helper()
	p.post("/execute/sync", object{"script": "const args = arguments, {$, $$} = window; return (" + expression + "\n)", "args": append([]any{}, args...)}, &value)
	return value
}

// Do evaluates an expression for its effect.
func (p *Page) Do(expression string, args ...any) {
	p.Helper()
	Eval[any](p, "Promise.resolve(("+expression+"\n)).then(() => null)", args...)
}

// Wait waits until an expression is true.
func (p *Page) Wait(condition string, args ...any) {
	p.Helper()
	for end := time.Now().Add(patience); !Eval[bool](p, "Boolean("+condition+"\n)", args...); time.Sleep(20 * time.Millisecond) {
		require.True(p, time.Now().Before(end), "still false: %s", condition)
	}
}

// Reload loads the page again, from its present address.
func (p *Page) Reload() {
	p.Helper()
	p.post("/frame", object{"id": nil}, nil)
	p.Do(`new Promise((done) => ((document.querySelector("iframe").onload = done), frames[0].location.reload()))`)
	p.post("/frame", object{"id": 0}, nil)
	p.Do("focus()")
}

// Crash kills the browser, starts it again with the same profile, and opens the page as Open did.
func (p *Page) Crash() {
	p.Helper()
	if p.browser.process == 0 {
		p.Skip(p.browser.Name, "cannot be started again")
	}
	address := Eval[string](p, "top.location.href")
	process, err := os.FindProcess(p.browser.process)
	require.NoError(p, err)
	require.NoError(p, process.Kill())
	_ = call("DELETE", p.browser.session, nil, nil) // the driver may complain that its browser is gone
	p.browser.openWindow(p.T)
	p.visit(address)
}

// Texts returns the text of each element that a selector matches.
func (p *Page) Texts(selector string) []string {
	p.Helper()
	return Eval[[]string](p, "$$(args[0]).map((element) => element.textContent)", selector)
}

// Text joins those with " | ".
func (p *Page) Text(selector string) string {
	p.Helper()
	return strings.Join(p.Texts(selector), " | ")
}

// Box is where something is on the screen.
type Box struct{ X, Y, Width, Height float64 }

// Middle is a box's centre.
func (b Box) Middle() (x, y float64) { return b.X + b.Width/2, b.Y + b.Height/2 }

// Box finds the first element that a selector matches.
func (p *Page) Box(selector string) Box {
	p.Helper()
	box := Eval[*Box](p, "$(args[0])?.getBoundingClientRect().toJSON() ?? null", selector)
	require.NotNil(p, box, "nothing matches %s", selector)
	return *box
}

// Click clicks with the mouse on the middle of the first element that a selector matches, once that is in view.
func (p *Page) Click(selector string) {
	p.Helper()
	p.Do(`$(args[0])?.scrollIntoView({block: "nearest", inline: "nearest"})`, selector)
	p.ClickAt(p.Box(selector).Middle())
}

// ClickAt clicks on a point.
func (p *Page) ClickAt(x, y float64) {
	p.Helper()
	p.Drag(x, y, 0, 0, 0)
}

// Drag presses the mouse on a point, holds it for a time, moves it by some distance, and lets go.
func (p *Page) Drag(x, y, dx, dy float64, hold time.Duration) {
	p.Helper()
	move := func(part float64) object {
		return object{"type": "pointerMove", "duration": 0, "x": int(x + part*dx), "y": int(y + part*dy)}
	}
	actions := []object{move(0), {"type": "pointerDown", "button": 0}, {"type": "pause", "duration": hold.Milliseconds()}}
	if dx != 0 || dy != 0 {
		actions = append(actions, move(0.5), move(1))
	}
	p.post("/actions", object{"actions": []object{{"type": "pointer", "id": "mouse", "actions": append(actions, object{"type": "pointerUp", "button": 0})}}}, nil)
}

// Press types some keys.
func (p *Page) Press(keys string) {
	p.Helper()
	var actions, releases []object
	for _, r := range keys {
		key := string(r)
		actions = append(actions, object{"type": "keyDown", "value": key})
		if up := (object{"type": "keyUp", "value": key}); key == Shift || key == Control {
			releases = append(releases, up)
		} else {
			actions = append(actions, up)
		}
	}
	p.post("/actions", object{"actions": []object{{"type": "key", "id": "keyboard", "actions": append(actions, releases...)}}}, nil)
}

// Screenshot saves the screen as a PNG file.
func (p *Page) Screenshot(path string) {
	p.Helper()
	var encoded []byte
	require.NoError(p, call("GET", p.browser.session+"/screenshot", nil, &encoded))
	window, err := png.Decode(bytes.NewReader(encoded))
	require.NoError(p, err)
	screen := image.NewRGBA(image.Rect(0, 0, Eval[int](p, "innerWidth"), Eval[int](p, "innerHeight")))
	draw.Draw(screen, screen.Bounds(), window, image.Point{}, draw.Src)
	var cut bytes.Buffer
	require.NoError(p, png.Encode(&cut, screen))
	require.NoError(p, os.WriteFile(path, cut.Bytes(), 0o600))
}

package main

import (
	"bytes"
	"compress/zlib"
	"context"
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"pram/internal/browsertest"
	"pram/playground/internal/site"
)

var built = sync.OnceValues(func() (fs.FS, error) { return site.Build(context.Background()) })

func files(t *testing.T) fs.FS {
	t.Helper()
	all, err := built()
	require.NoError(t, err)
	return all
}

// inEachBrowser builds the site only once a browser is there to show it.
func inEachBrowser(t *testing.T, test scenario) {
	t.Helper()
	if testing.Short() {
		t.Skip("building the site takes a while")
	}
	browsertest.Each(t, test)
}

type scenario func(*testing.T, *browsertest.Browser)

// play shares one browser among some tests, since starting it takes longer than most of them.
func play(t *testing.T, scenarios map[string]scenario) {
	t.Helper()
	inEachBrowser(t, func(t *testing.T, b *browsertest.Browser) {
		for name, test := range scenarios {
			t.Run(name, func(t *testing.T) { test(t, b) })
		}
	})
}

// binary runs the command line's pram, with which the page must agree.
func binary(t *testing.T) func(args ...string) string {
	t.Helper()
	folder := t.TempDir()
	output, err := exec.Command("go", "build", "-o", folder, "pram/cmd/pram").CombinedOutput()
	require.NoError(t, err, "%s", output)
	return func(args ...string) string {
		output, _ := exec.Command(filepath.Join(folder, "pram"), args...).Output() // some runs are meant to fail
		return string(output)
	}
}

func contentsOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

// host has the site in a folder, as a course's web space would.
func host(t *testing.T) *http.ServeMux {
	t.Helper()
	mux := http.NewServeMux()
	mux.Handle("/course/pram/", http.StripPrefix("/course/pram", http.FileServerFS(files(t))))
	return mux
}

// page is the playground in a browser, with storage of its own.
type page struct{ *browsertest.Page }

func open(t *testing.T, b *browsertest.Browser, fragment string) page {
	t.Helper()
	return openOn(t, b, host(t), fragment, browsertest.Desktop())
}

func openOn(t *testing.T, b *browsertest.Browser, server http.Handler, fragment string, screen browsertest.Screen) page {
	t.Helper()
	p := page{b.Open(t, server, "/course/pram/"+fragment, screen)}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("The page says:", strings.Fields(browsertest.Eval[string](p.Page, "document.body.innerText")), p.Texts(".cm-line, .cm-tooltip"))
		}
		// A later test may get the same port.
		p.Do(`(localStorage.clear(), sessionStorage.clear(), void indexedDB.deleteDatabase("pram-copies"))`)
	})
	return p
}

// linkTo makes a link in the way that docs/instructors/hosting.md describes.
func linkTo(program string) string {
	var packed bytes.Buffer
	packer := zlib.NewWriter(&packed)
	_, _ = packer.Write([]byte(program))
	_ = packer.Close()
	return "#code=" + base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

// sees waits until an element has some text.
func (p page) sees(selector, text string) {
	p.Helper()
	p.Wait(fmt.Sprintf(`$$(%q).some((each) => each.checkVisibility() && each.textContent.includes(%q))`, selector, text))
}

func (p page) idle() {
	p.Helper()
	p.Wait(`$$(".status").every((each) => !each.textContent)`)
}

func (p page) saved() {
	p.Helper()
	p.Wait(`$("#saved").textContent === "saved"`)
}

// deafen keeps runs from hearing of Stop, which must then end their worker.
func (p page) deafen() {
	p.Helper()
	p.Do("URL.revokeObjectURL = () => {}")
}

func (p page) follow(fragment string) {
	p.Helper()
	p.Do("location.hash = args[0]", fragment)
}

const editor = `$("#code").shadowRoot.querySelector(".cm-content")`

func (p page) program() string {
	p.Helper()
	return browsertest.Eval[string](p.Page, `[...`+editor+`.querySelectorAll(".cm-line")].map((line) => line.textContent).join("\n")`)
}

// write types at the end of the program.
func (p page) write(keys string) {
	p.Helper()
	p.Do(editor + ".focus()")
	p.Press(browsertest.Control + browsertest.End)
	p.Press(keys)
}

func (p page) run() {
	p.Helper()
	p.Press(browsertest.Control + browsertest.Enter)
}

// set fills in a control.
func (p page) set(name, value string) {
	p.Helper()
	p.Do(`((control) => {
		control.value = args[1];
		for (const name of ["input", "change"]) control.dispatchEvent(new Event(name, { bubbles: true }));
	})($("[name='" + args[0] + "']"))`, name, value)
}

func (p page) drop(name string, contents []byte) {
	p.Helper()
	p.Do(`((data) => {
		data.items.add(new File([Uint8Array.from(atob(args[1]), (c) => c.charCodeAt(0))], args[0]));
		document.body.dispatchEvent(new DragEvent("drop", { dataTransfer: data, bubbles: true, cancelable: true }));
	})(new DataTransfer())`, name, contents)
}

// download clicks on a button, and returns what would be saved.
func (p page) download(selector string) (name, text string) {
	p.Helper()
	p.Do(`(() => {
		const blobs = new Map(), create = (window.create ??= URL.createObjectURL);
		window.offered = undefined;
		URL.createObjectURL = (blob) => ((address) => (blobs.set(address, blob), address))(create(blob));
		HTMLAnchorElement.prototype.click = async function () { window.offered = [this.download, await blobs.get(this.href).text()] };
	})()`)
	p.Click(selector)
	p.Wait("window.offered")
	file := browsertest.Eval[[]string](p.Page, "window.offered")
	return file[0], file[1]
}

// Package browsertest drives real browsers from Go tests: Chromium, Firefox and WebKit, each through its
// W3C WebDriver.
//
// Each runs a test in every browser whose driver is on PATH. PRAM_BROWSERS, such as "chromium,firefox",
// chooses some instead, and a missing one is then a failure.
//
// A Page is served from localhost, and shown in a frame of an exact size, since no browser makes its
// window as narrow as a phone. The test fails if the page throws, logs an error, or is refused
// something by its content security policy.
package browsertest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// patience is how long anything may take, on a busy machine.
const patience = 60 * time.Second

type object = map[string]any

// kind is what it takes to start one browser.
type kind struct {
	name, driver string
	capabilities func(profile string) object
	needsDisplay bool
}

func kinds() []kind {
	return []kind{
		{name: "chromium", driver: "chromedriver", capabilities: func(profile string) object {
			args := []string{"--headless", "--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"}
			args = append(args, "--user-data-dir="+profile)
			if os.Geteuid() == 0 {
				args = append(args, "--no-sandbox") // it refuses to start as root otherwise
			}
			return object{"goog:chromeOptions": object{"args": args}}
		}},
		{name: "firefox", driver: "geckodriver", capabilities: func(profile string) object {
			options := object{"args": []string{"-headless", "-profile", profile}}
			if path, err := exec.LookPath("firefox-esr"); err == nil {
				options["binary"] = path // Debian's `firefox` is a script, which the driver does not take
			}
			return object{"moz:firefoxOptions": options}
		}},
		{name: "webkit", driver: "WebKitWebDriver", capabilities: func(string) object {
			return object{"webkitgtk:browserOptions": object{"args": []string{"--automation", "--geometry=1600x1200"}}}
		}, needsDisplay: true},
	}
}

// Browser is a running browser with one window.
type Browser struct {
	Name            string
	driver, session string // their addresses
	capabilities    object
	process         int // 0 for WebKit, which also stores nothing under a driver
}

// Each runs a test in each browser, one after another.
func Each(t *testing.T, test func(*testing.T, *Browser)) {
	t.Helper()
	chosen := strings.FieldsFunc(os.Getenv("PRAM_BROWSERS"), func(r rune) bool { return r == ',' })
	for _, name := range chosen {
		require.True(t, slices.ContainsFunc(kinds(), func(k kind) bool { return k.name == name }), "PRAM_BROWSERS names %q", name)
	}
	for _, k := range kinds() {
		if len(chosen) > 0 && !slices.Contains(chosen, k.name) {
			continue
		}
		t.Run(k.name, func(t *testing.T) {
			if _, err := exec.LookPath(k.driver); err != nil && len(chosen) == 0 {
				t.Skipf("put %s on PATH to test in %s", k.driver, k.name)
			}
			test(t, start(t, k))
		})
	}
}

func start(t *testing.T, k kind) *Browser {
	port := freePort(t)
	driver, address := exec.Command(k.driver, "--port="+port), "http://127.0.0.1:"+port
	if k.needsDisplay {
		driver.Env = append(os.Environ(), "DISPLAY="+display(t), "WEBKIT_DISABLE_COMPOSITING_MODE=1") // software GL crashes now and then
	}
	launch(t, driver)
	require.Eventually(t, func() bool { return call("GET", address+"/status", nil, nil) == nil }, patience, 20*time.Millisecond, "%s does not answer", k.driver)

	profile, err := os.MkdirTemp("", "pram-browser") //nolint:usetesting // t.TempDir fails the test if it cannot remove all
	require.NoError(t, err)
	b := &Browser{Name: k.name, driver: address, capabilities: k.capabilities(profile)}
	t.Cleanup(func() {
		_ = call("DELETE", b.session, nil, nil) // the driver is killed next in any case
		_ = os.RemoveAll(profile)               // a last process may still be writing
	})
	b.openWindow(t)
	return b
}

func (b *Browser) openWindow(t *testing.T) {
	var session struct {
		SessionID    string
		Capabilities struct {
			Chromium int `json:"goog:processID"`
			Firefox  int `json:"moz:processID"`
		}
	}
	require.NoError(t, call("POST", b.driver+"/session", object{"capabilities": object{"alwaysMatch": b.capabilities}}, &session))
	b.session, b.process = b.driver+"/session/"+session.SessionID, max(session.Capabilities.Chromium, session.Capabilities.Firefox)
	require.NoError(t, b.post("/window/rect", object{"width": 1600, "height": 1200}, nil))
}

func launch(t *testing.T, program *exec.Cmd) {
	require.NoError(t, program.Start())
	t.Cleanup(func() {
		if program.Process.Signal(os.Interrupt) != nil {
			_ = program.Process.Kill()
		}
		_ = program.Wait() // it reports the signal
	})
}

// display starts an X server that draws in memory.
func display(t *testing.T) string {
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1700x1300x24")
	out, err := server.StdoutPipe()
	require.NoError(t, err)
	launch(t, server)
	number, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err)
	return ":" + strings.TrimSpace(number)
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

func (b *Browser) post(path string, body object, result any) error {
	return call("POST", b.session+path, body, result)
}

// call makes one request of the protocol, whose answer is always under the key "value".
func call(method, address string, body object, result any) error {
	var text []byte
	if body != nil {
		var err error
		if text, err = json.Marshal(body); err != nil {
			return err
		}
	}
	request, err := http.NewRequest(method, address, bytes.NewReader(text))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := (&http.Client{Timeout: 2 * patience}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var answer struct{ Value json.RawMessage }
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		var failure struct{ Error, Message string }
		return errors.Join(json.Unmarshal(answer.Value, &failure), fmt.Errorf("%s: %s", failure.Error, failure.Message))
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(answer.Value, result)
}

package cli_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"github.com/itda-go/itda/browser/browsertest"
)

// A viewer is a person with a browser of their own, which itda opens its page in.
type viewer struct {
	*desktop
	chromium *rod.Browser
	page     *rod.Page
	handed   string // the file that lists each address that itda gave the browser
	followed int    // how many of those have been opened
}

func newViewer(t *testing.T) *viewer {
	t.Parallel()
	return viewerAt(newComputer(t, ""))
}

func viewerAt(d *desktop) *viewer {
	v := &viewer{desktop: d, handed: filepath.Join(d.TempDir(), "handed")}
	script := v.handed + ".sh"
	v.must(os.WriteFile(script, fmt.Appendf(nil, `echo "$@" >> '%s'; echo noise`, v.handed), 0o600))
	v.system.Environ = append(v.system.Environ, "BROWSER=/bin/sh "+script)

	launch := launcher.New().Bin(browsertest.Path(v)).Leakless(false).NoSandbox(true).
		Set("disable-gpu").Append("disable-features", browsertest.CostlyFeatures).
		Set("hide-scrollbars").Set("no-proxy-server").Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	control, err := launch.Launch()
	v.must(err)
	v.chromium = rod.New().ControlURL(control).NoDefaultDevice()
	v.must(v.chromium.Connect())
	v.Cleanup(func() {
		_ = v.chromium.Close()
		launch.Cleanup()
	})
	v.page, err = v.chromium.Page(proto.TargetCreateTarget{})
	v.must(err)
	v.resize(wideWindow, 800)
	return v
}

// addresses returns those that itda has given the browser.
func (v *viewer) addresses() []string {
	listed, _ := os.ReadFile(v.handed) // there is none before the first
	return strings.Fields(string(listed))
}

// nextAddress waits until itda gives the browser one more.
func (v *viewer) nextAddress() string {
	v.Helper()
	v.await("the browser to be opened", func() bool { return len(v.addresses()) > v.followed })
	v.followed++
	return v.addresses()[v.followed-1]
}

// openUI runs `itda ui`, and lets it open the page.
func (v *viewer) openUI() *sitting {
	v.Helper()
	s := v.start("ui")
	v.visit(v.nextAddress()).see("Waiting for you")
	return s
}

func (v *viewer) visit(address string) *viewer {
	v.Helper()
	v.must(v.page.Navigate(address))
	return v
}

// eval returns the value of an expression, or "" while the page is being replaced.
func (v *viewer) eval(expression string) string {
	result, err := v.page.Eval("async () => String(await (" + expression + "))")
	if err != nil {
		return ""
	}
	return result.Value.Str()
}

func (v *viewer) text() string { return v.eval("document.body.innerText") }

// until waits for a condition, and shows the page if it never holds.
func (v *viewer) until(what string, holds func() bool) {
	v.Helper()
	for end := time.Now().Add(40 * time.Second); !holds(); time.Sleep(80 * time.Millisecond) {
		if time.Now().After(end) {
			v.Fatalf("waited in vain for %s; the page says:\n%s", what, v.text())
		}
	}
}

func (v *viewer) see(texts ...string) *viewer {
	v.Helper()
	for _, text := range texts {
		v.until(text, func() bool { return strings.Contains(v.text(), text) })
	}
	return v
}

// control waits for the first enabled button, link, label or summary whose text starts so.
func (v *viewer) control(label string) (found *rod.Element) {
	v.Helper()
	const find = `label => document.readyState === "complete" && [...document.querySelectorAll("button:enabled, a, label, summary")]
		.find(e => e.innerText.trim().replace(/\s+/g, " ").startsWith(label)) || null`
	v.until("a control called "+label, func() bool {
		found, _ = v.page.Sleeper(rod.NotFoundSleeper).ElementByJS(rod.Eval(find, label))
		return found != nil
	})
	return found
}

// press clicks a control with the mouse.
func (v *viewer) press(label string) *viewer {
	v.Helper()
	control := v.control(label)
	v.must(control.ScrollIntoView())
	shape, err := control.Shape()
	v.must(err)
	v.clickAt(*shape.OnePointInside())
	return v
}

func (v *viewer) clickAt(point proto.Point) {
	v.Helper()
	v.must(v.page.Mouse.MoveTo(point))
	v.must(v.page.Mouse.Click(proto.InputMouseButtonLeft, 1))
}

func (v *viewer) fill(selector, text string) *viewer {
	v.Helper()
	field, err := v.page.Timeout(time.Minute).Element(selector)
	v.must(err)
	v.must(field.Input(text))
	return v
}

const wideWindow, narrowWindow = 1000, 360

func (v *viewer) resize(width, height int) {
	v.must(v.page.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: width, Height: height, DeviceScaleFactor: 1}))
}

// inspect requires that the screen fits a narrow window, and that a screen reader
// has a name for each control. It saves pictures in ITDA_SCREENSHOTS, if that is set.
func (v *viewer) inspect(name string) *viewer {
	v.Helper()
	v.until(name+" to load", func() bool { return v.eval("document.readyState") == "complete" })
	tree, err := proto.AccessibilityGetFullAXTree{}.Call(v.page)
	v.must(err)
	for _, node := range tree.Nodes {
		controls := []string{"button", "link", "textbox", "checkbox", "combobox"}
		if !node.Ignored && slices.Contains(controls, node.Role.Value.Str()) && node.Name.Value.Str() == "" {
			v.Errorf("%s: a %s has no name", name, node.Role.Value.Str())
		}
	}
	v.resize(narrowWindow, 400)
	v.until(name+" to fit a narrow window", func() bool {
		return v.eval(fmt.Sprintf("innerWidth == %d && document.documentElement.scrollWidth <= innerWidth", narrowWindow)) == "true"
	})
	v.photograph(name+"-narrow", "light")
	v.resize(wideWindow, 400)
	v.photograph(name+"-dark", "dark")
	v.photograph(name+"-light", "light")
	v.resize(wideWindow, 800)
	return v
}

func (v *viewer) photograph(name, scheme string) {
	dir := os.Getenv("ITDA_SCREENSHOTS")
	if dir == "" {
		return
	}
	features := []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	v.must(proto.EmulationSetEmulatedMedia{Features: features}.Call(v.page))
	picture, err := v.page.Screenshot(true, nil)
	v.must(err)
	v.must(os.WriteFile(filepath.Join(dir, name+".png"), picture, 0o600))
}

// ask has an agent ask for a change, and returns the approval's id.
func (v *viewer) ask(args ...string) string {
	v.Helper()
	var asked struct{ Approval string }
	v.must(json.Unmarshal([]byte(v.pipe(20, slices.Concat([]string{"call"}, args, []string{"--json"})...)), &asked))
	return asked.Approval
}

func (v *viewer) install(definition string) {
	v.Helper()
	file := filepath.Join(v.TempDir(), "spec.yaml")
	v.must(os.WriteFile(file, []byte(definition), 0o600))
	v.pipe(0, "add", file, "-y")
}

const notebookSpec = `
site: {name: notes, title: Notebook, base_url: "%s"}
operations:
  - {name: get-note, path: "/notes/{id}", effect: read, params: {id: {}}, response: {format: json, required_pointers: [/title]}}
  - name: edit-note
    desc: Change a note
    method: PATCH
    path: /notes/{id}
    effect: write
    params: {id: {}}
    body: {json: {title: {}, state: {}, text: {}}}
    current: {read: get-note, args: {id: "{{id}}"}, title: /title, values: {title: /title, state: /state, text: /text}}
`

// A notebook is a site whose notes can be edited. It refuses the state "lost".
type notebook struct {
	mu    sync.Mutex
	notes map[string]map[string]string
	edits []string // the id and body of each that came
}

func (v *viewer) withNotebook() *notebook {
	const text = "The ferry leaves the north pier at nine on weekdays.\nBring the blue pass, and a coat if it rains."
	n := &notebook{notes: map[string]map[string]string{
		"1": {"title": "Ferry times", "state": "draft", "text": text},
		"2": {"title": "Lunch", "state": "draft"},
		"3": {"title": "Tides", "state": "draft"},
	}}
	server := httptest.NewServer(n)
	v.Cleanup(server.Close)
	v.install(fmt.Sprintf(notebookSpec, server.URL))
	return n
}

func (n *notebook) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	n.mu.Lock()
	defer n.mu.Unlock()
	id := strings.TrimPrefix(r.URL.Path, "/notes/")
	note := n.notes[id]
	w.Header().Set("Content-Type", "application/json")
	if r.Method == http.MethodPatch {
		body, _ := io.ReadAll(r.Body)
		n.edits = append(n.edits, id+" "+string(body))
		if strings.Contains(string(body), "lost") {
			http.Error(w, `{"error": "no such state"}`, http.StatusUnprocessableEntity)
			return
		}
		_ = json.Unmarshal(body, &note)
	}
	_ = json.NewEncoder(w).Encode(note)
}

func (n *notebook) set(id, field, value string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.notes[id][field] = value
}

func (v *viewer) received(n *notebook, edits ...string) {
	v.Helper()
	n.mu.Lock()
	defer n.mu.Unlock()
	if !slices.Equal(n.edits, edits) {
		v.Errorf("the site received %q, want %q", n.edits, edits)
	}
}

package cli_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/itda-go/itda/browser"
	"github.com/itda-go/itda/browser/browsertest"
	"github.com/itda-go/itda/browser/worker"
)

const teaShopSpec = `
site: {name: teas, base_url: "%s"}
operations:
  - {name: list-drawn, path: /drawn, effect: read, response: {format: html, html: {items: li.tea, fields: {name: {selector: a, required: true}}}}}
  - {name: search, path: "/{page}", effect: read, params: {page: {}}, query: {q: {}},
     response: {required_html_fields: [{selector: "#app"}], html: {items: li.tea, fields: {name: {selector: a}}}}}
  - {name: list-guarded, path: /guarded, effect: read, response: {format: json, required_pointers: [/items]}}
  - {name: list-walled, path: /walled, effect: read, response: {format: json, required_pointers: [/items]}}
`

const (
	teaChallenge = `<html><script>document.cookie = "pass=1"; location.reload()</script>`
	teaPage      = `<!doctype html><title>Teas</title><ul id="app"></ul><script>fetch("/teas").then(r => r.json()).then(({items}) =>
		app.innerHTML = items.map(t => '<li class="tea"><a href="/tea/' + t.id + '">' + t.name + '</a>').join(""))</script>`
)

// A teaShop is an installed site that only a browser can read, and the shell of its user.
type teaShop struct {
	*testing.T
	url     string
	browser browser.Installed
	env     []string
	relents atomic.Bool // /walled lets everyone in

	mu   sync.Mutex
	ways map[string][]string // how each path was asked for
}

func newTeaShop(t *testing.T, env ...string) *teaShop {
	browsertest.Path(t)
	s := &teaShop{T: t, browser: browser.Installed{Home: t.TempDir(), Helper: "itda"}, ways: map[string][]string{}}
	if !slices.Contains(env, "ITDA_TRANSPORT=http") {
		browsertest.KnowUserAgent(t, s.browser)
	}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	t.Cleanup(func() { _ = worker.New(s.browser, "").Stop(context.Background()) })
	s.url = server.URL
	s.env = append([]string{"ITDA_HOME=" + s.browser.Home, "ITDA_ALLOW_LOCAL=1", "ITDA_SECRET_STORE=env", "ITDA_TRANSPORT=auto"}, env...)
	file := filepath.Join(t.TempDir(), "spec.yaml")
	if err := os.WriteFile(file, fmt.Appendf(nil, teaShopSpec, s.url), 0o600); err != nil {
		t.Fatal(err)
	}
	s.run(0, "", "add", file, "-y")
	return s
}

func (s *teaShop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	way := map[string]string{"": "http", "cors": "fetch", "navigate": "render"}[r.Header.Get("Sec-Fetch-Mode")]
	s.ways[r.URL.Path] = append(s.ways[r.URL.Path], way)
	s.mu.Unlock()
	_, uncleared := r.Cookie("pass")
	switch path := r.URL.Path; {
	case path == "/drawn":
		_, _ = fmt.Fprint(w, teaPage)
	case path == "/silent":
		_, _ = fmt.Fprint(w, `<!doctype html><title>Teas</title><ul id="app"></ul><script>var seen = 1</script>`)
	case path == "/walled" && !s.relents.Load(), strings.HasPrefix(path, "/guarded") && uncleared != nil:
		_, _ = fmt.Fprint(w, teaChallenge)
	case path == "/guarded/board":
		_, _ = fmt.Fprint(w, `<title>Board</title><table><tr><th>Name<th>Price`+strings.Repeat(`<tr><td>Tea<td>3`, 5)+`</table>`)
	default:
		teas := make([]string, 30)
		for i := range teas {
			teas[i] = fmt.Sprintf(`{"id":%d,"name":"Tea %[1]d"}`, i+1)
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"items":[%s]}`, strings.Join(teas, ","))
	}
}

func (s *teaShop) command(args ...string) *exec.Cmd {
	cmd := exec.Command("itda", args...)
	cmd.Env = append(cmd.Environ(), s.env...)
	return cmd
}

// run checks a command's exit status, and its output with the spaces taken out.
func (s *teaShop) run(exit int, holds string, args ...string) {
	s.Helper()
	cmd := s.command(args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != exit || !strings.Contains(strings.Join(strings.Fields(string(out)), ""), holds) {
		s.Fatalf("itda %s: %v, want exit %d and %s\n%s", strings.Join(args, " "), err, exit, holds, out)
	}
}

func (s *teaShop) wantWays(path, want string) {
	s.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if got := strings.Join(s.ways[path], " "); got != want {
		s.Errorf("%s was asked for by %q, want %q", path, got, want)
	}
}

func (s *teaShop) profiles() []string {
	found, _ := filepath.Glob(filepath.Join(s.browser.Dir(), "profiles", "*", "Default"))
	return found
}

func TestBrowserPassesAChallenge(t *testing.T) {
	t.Parallel()
	s := newTeaShop(t)
	s.run(0, `"name":"Tea30"`, "call", "teas.list-guarded", "--json")
	s.wantWays("/guarded", "http fetch render render")
	s.run(0, "price:", "draft", "page", s.url+"/guarded/board")
}

func TestBrowserSettlesWhetherAFilteredListIsEmpty(t *testing.T) {
	t.Parallel()
	s := newTeaShop(t)
	s.run(0, `"items":[]`, "call", "teas.search", "--page", "silent", "--q", "tea", "--json")
	s.wantWays("/silent", "http fetch render")
	s.run(0, "", "resume", "teas")
	s.run(0, `{"name":"Tea30"}`, "call", "teas.search", "--page", "drawn", "--q", "tea", "--json")
}

func TestBrowserThatIsNeverLetInPausesNothing(t *testing.T) {
	t.Parallel()
	s := newTeaShop(t)
	s.run(12, `"paused":false`, "call", "teas.list-walled", "--json")
	s.run(12, "blocked_by_site", "draft", "page", s.url+"/walled")
	s.run(0, "Tea30", "call", "teas.list-guarded", "--json")
}

func TestBrowserTurnedOffPausesUntilResume(t *testing.T) {
	t.Parallel()
	s := newTeaShop(t, "ITDA_TRANSPORT=http")
	s.run(12, `"paused":true`, "call", "teas.list-walled", "--json")
	s.relents.Store(true)
	s.run(12, `"paused":true`, "call", "teas.list-walled", "--json")
	s.wantWays("/walled", "http")
	s.run(0, "", "resume", "teas")
	s.run(0, "Tea30", "call", "teas.list-walled", "--json")
	if _, err := os.Stat(s.browser.Dir()); err == nil {
		t.Error("a browser was started")
	}
}

func TestBrowserStaysWarmBetweenCalls(t *testing.T) {
	t.Parallel()
	s := newTeaShop(t)
	s.run(0, `{"name":"Tea30"}`, "call", "teas.list-drawn", "--json")
	first := s.profiles()
	s.run(0, `{"name":"Tea30"}`, "call", "teas.list-drawn", "--json")
	s.wantWays("/drawn", "http fetch render render")
	if len(first) != 1 || !slices.Equal(first, s.profiles()) {
		t.Errorf("the profiles were %v, then %v", first, s.profiles())
	}
	for _, closing := range [][]string{{"resume", "teas"}, {"remove", "teas", "-y"}} {
		s.run(0, "Tea30", "call", "teas.list-drawn", "--json")
		if s.run(0, "", closing...); len(s.profiles()) > 0 {
			t.Errorf("%s left the session open", closing[0])
		}
	}
}

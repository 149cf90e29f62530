package runtime_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock/clocktest"
	"github.com/itda-go/itda/types/jsontree"
)

type inputs = map[string]any

var quiet = log.New(io.Discard, "", 0)

// A received is one request as the site saw it.
type received struct {
	line   string // "GET /path?query"
	header http.Header
	body   string
}

// A world is a data directory with one site, "s", served on loopback.
type world struct {
	*runtime.Parts
	t      testing.TB
	config runtime.Config
	clock  *clocktest.Clock
	env    map[string]string
	server *httptest.Server

	mu       sync.Mutex
	handler  http.Handler
	requests []received
}

// newWorld installs definition, which is all of one but its site block.
func newWorld(t testing.TB, definition string, handler http.HandlerFunc, adjust ...func(*runtime.Config)) *world {
	t.Helper()
	w := &world{t: t, clock: &clocktest.Clock{}, env: map[string]string{}, handler: handler}
	w.server = httptest.NewServer(w)
	t.Cleanup(w.server.Close)
	w.config = runtime.Config{Home: t.TempDir(), AllowLocal: true, Clock: w.clock, Secrets: vault.Config{
		Keyring: &keyring{}, Getenv: func(name string) string { return w.env[name] },
	}}
	for _, change := range adjust {
		change(&w.config)
	}
	w.Parts = w.open()
	w.define(definition)
	return w
}

// open returns another runtime on the same data directory, as another process has.
func (w *world) open() *runtime.Parts {
	r, err := runtime.OpenParts(w.config)
	must(w.t, err)
	w.t.Cleanup(func() { _ = r.Close() })
	return r
}

func (w *world) define(definition string) { w.defineAt(w.server.URL, definition) }

func (w *world) defineAt(base, definition string) {
	w.install("s", fmt.Appendf(nil, "site: {name: s, base_url: %q}\n%s", base, definition))
}

func (w *world) install(name string, definition []byte) {
	w.t.Helper()
	must(w.t, os.MkdirAll(w.Sites.Dir(name), 0o700))
	must(w.t, os.WriteFile(filepath.Join(w.Sites.Dir(name), "spec.yaml"), definition, 0o600))
}

func (w *world) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	w.mu.Lock()
	w.requests = append(w.requests, received{r.Method + " " + r.RequestURI, r.Header, string(body)})
	handler := w.handler
	w.mu.Unlock()
	handler.ServeHTTP(out, r)
}

func (w *world) serve(handler http.HandlerFunc) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.handler = handler
}

// take returns what the site has received since it was last asked.
func (w *world) take() []received {
	w.mu.Lock()
	defer w.mu.Unlock()
	taken := w.requests
	w.requests = nil
	return taken
}

// saw checks the request lines that the site has received since it was last asked.
func (w *world) saw(want ...string) []received {
	w.t.Helper()
	taken := w.take()
	var lines []string
	for _, r := range taken {
		lines = append(lines, r.line)
	}
	if !slices.Equal(lines, want) {
		w.t.Fatalf("the site received %q, want %q", lines, want)
	}
	return taken
}

func (w *world) call(req runtime.Request) (*runtime.Result, error) {
	if !strings.Contains(req.Action, ".") {
		req.Action = "s." + req.Action
	}
	return w.Runtime().Call(w.t.Context(), req)
}

func (w *world) ok(req runtime.Request) *runtime.Result {
	w.t.Helper()
	result, err := w.call(req)
	must(w.t, err)
	return result
}

// fails makes a call that must end with code and a remedy.
func (w *world) fails(req runtime.Request, code types.Code) types.Error {
	w.t.Helper()
	_, err := w.call(req)
	e := types.AsError(err)
	if e == nil || e.Code != code || e.Remedy == "" {
		w.t.Fatalf("got %s (%v), want %s with a remedy", types.CodeOf(err), err, code)
	}
	return *e
}

// approved returns req with an approval that a person has granted.
func (w *world) approved(req runtime.Request) runtime.Request {
	w.t.Helper()
	req.Approval = ""
	req.Approval = w.fails(req, types.ApprovalRequired).Approval
	_, err := w.Runtime().Decide(w.t.Context(), req.Approval, true)
	must(w.t, err)
	return req
}

// login stores the secret of the named auth entry of s.
func (w *world) login(auth, account, value string) {
	w.t.Helper()
	site, err := w.Sites.Load("s")
	must(w.t, err)
	for _, a := range site.Spec.Auth {
		if a.Name == auth {
			key := vault.Key{Site: "s", Account: cmp.Or(account, types.DefaultAccount), Name: a.Secret()}
			must(w.t, w.Vault.Put(w.t.Context(), key, "", credential.Identity{Spec: site.Spec, Auth: &a}.NewSecret(value)))
		}
	}
}

// log returns the audit log, which must verify.
func (w *world) log() []audit.Record {
	w.t.Helper()
	_, err := w.Audit.Verify(w.t.Context())
	must(w.t, err)
	records, err := w.Audit.Last(w.t.Context(), "", 1000)
	must(w.t, err)
	return records
}

func (w *world) lastRecord() audit.Record {
	records := w.log()
	return records[len(records)-1]
}

// filesIn returns the contents of every file under dir, by path.
func filesIn(t testing.TB, dir string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			data, err := os.ReadFile(path)
			must(t, err)
			files[path] = string(data)
		}
		return nil
	})
	return files
}

// answer returns a handler that always says the same. A body that starts with <
// is a page; header holds names and values in turn.
func answer(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if strings.HasPrefix(body, "<") {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
		}
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// routes returns a handler that picks one by path.
func routes(handlers map[string]http.HandlerFunc) http.HandlerFunc {
	mux := http.NewServeMux()
	for pattern, handler := range handlers {
		mux.HandleFunc(pattern, handler)
	}
	return mux.ServeHTTP
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func stall(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// impatientFor shortens the time limit of the case called "silence" alone, so
// that a busy machine fails no other.
func impatientFor(name string) string {
	if name == "silence" {
		return "defaults: {timeout: 1s}"
	}
	return ""
}

func data(r *runtime.Result) string { return string(jsontree.Encode(r.Data)) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%s: %v", types.CodeOf(err), err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func contains(t testing.TB, what, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%s lacks %q: %s", what, part, got)
		}
	}
}

// A keyring is kept in memory.
type keyring struct{ items sync.Map }

func (k *keyring) Get(_ context.Context, id string) ([]byte, bool, error) {
	value, found := k.items.Load(id)
	data, _ := value.([]byte)
	return data, found, nil
}

func (k *keyring) Set(_ context.Context, id string, data []byte) error {
	k.items.Store(id, data)
	return nil
}

func (k *keyring) Remove(_ context.Context, id string) error {
	k.items.Delete(id)
	return nil
}

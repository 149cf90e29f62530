package login_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/internal/login"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock/clocktest"
)

// A rig is a data directory, a site on loopback, and a person who is told things.
type rig struct {
	t     *testing.T
	home  *home.Home
	clock *clocktest.Clock
	site  *httptest.Server

	mu    sync.Mutex
	posts []string // "/path body"
	told  []string
}

func newRig(t *testing.T, site http.Handler) *rig {
	r := &rig{t: t, clock: &clocktest.Clock{}}
	r.site = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if body, _ := io.ReadAll(req.Body); req.Method == http.MethodPost {
			req.Body = io.NopCloser(strings.NewReader(string(body)))
			r.mu.Lock()
			r.posts = append(r.posts, req.URL.Path+" "+string(body))
			r.mu.Unlock()
		}
		site.ServeHTTP(w, req)
	}))
	t.Cleanup(r.site.Close)
	var err error
	r.home, err = home.Open(home.Config{Runtime: runtime.Config{
		Home: t.TempDir(), AllowLocal: true, Clock: r.clock,
		Secrets: vault.Config{Store: vault.StoreFile, Passphrase: "made up"},
	}})
	r.must(err)
	t.Cleanup(func() { _ = r.home.Close() })
	return r
}

func (r *rig) Step(int, int, string) {}

func (r *rig) Tell(line string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.told = append(r.told, line)
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("%s: %v", types.CodeOf(err), err)
	}
}

// piped returns a reader of these lines, as from a pipe.
func piped(lines ...string) login.SecretReader {
	return func(context.Context, string) (string, error) {
		if len(lines) == 0 {
			return "", nil
		}
		line := lines[0]
		lines = lines[1:]
		return line, nil
	}
}

// discover signs in from the site's front page, as setup does.
func (r *rig) discover(answers login.Answers) (*login.Way, error) {
	u, _ := url.Parse(r.site.URL + "/")
	site := login.Site{Request: net.Request{URL: u, Name: "s"}}
	site.Answer, site.Refusal = r.home.Fetch(r.t.Context(), site.Request)
	return login.Discover(r.t.Context(), r.home, site, answers, r)
}

// define installs the site as s, with one auth entry and a read of /me. $SITE is its address.
func (r *rig) define(entry string) {
	definition := fmt.Sprintf("site: {name: s, base_url: '$SITE'}\nauth: [{name: a, %s}]\n"+
		"operations: [{name: me, path: /me, effect: read, auth: a}]", entry)
	r.must(os.MkdirAll(r.home.Sites.Dir("s"), 0o700))
	path := filepath.Join(r.home.Sites.Dir("s"), "spec.yaml")
	r.must(os.WriteFile(path, []byte(strings.ReplaceAll(definition, "$SITE", r.site.URL)), 0o600))
}

func (r *rig) login(request login.Options) error {
	request.Site = "s"
	_, err := login.Run(r.t.Context(), r.home, request, r)
	return err
}

func (r *rig) callMe() error {
	_, err := r.home.Runtime().Call(r.t.Context(), runtime.Request{Action: "s.me"})
	return err
}

// posted checks what the site has been sent since it was last asked.
func (r *rig) posted(want ...string) {
	r.t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if got := strings.Join(r.posts, "\n"); got != strings.Join(want, "\n") {
		r.t.Errorf("the site received\n%s\nwant\n%s", got, strings.Join(want, "\n"))
	}
	r.posts = nil
}

// A reply is a status, a cookie or challenge, and a Location or a body.
type reply struct {
	status       int
	header, text string
}

func page(text string) reply { return reply{status: http.StatusOK, text: text} }

func (r reply) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if r.status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", r.header)
	} else if r.header != "" {
		w.Header().Set("Set-Cookie", r.header+"; Path=/; HttpOnly")
	}
	if r.status/100 == 3 {
		w.Header().Set("Location", r.text)
	}
	w.WriteHeader(r.status)
	_, _ = io.WriteString(w, r.text)
}

// routes are a site's answers, by the patterns of [http.ServeMux].
type routes map[string]http.Handler

func (all routes) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	mux := http.NewServeMux()
	for pattern, handler := range all {
		mux.Handle(pattern, handler)
	}
	mux.ServeHTTP(w, r)
}

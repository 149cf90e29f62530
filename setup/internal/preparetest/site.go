// Package preparetest is a site for tests whose API is documented only in prose.
// Every value that it holds, on its pages and in its answers, contains [Canary].
package preparetest

import (
	"embed"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Canary is in each of the site's values, in one case or the other.
const Canary = "canary"

// SessionCookie signs a request in.
const SessionCookie = "sid=canary-5f2c8e1d9b7a4c36"

//go:embed pages
var pages embed.FS

// A Site is a running seed library.
type Site struct {
	*http.ServeMux // for a test's own routes
	URL            string

	mu       sync.Mutex
	requests []string
}

// Empty starts a site with no routes, for as long as t runs.
func Empty(t testing.TB) *Site {
	s := &Site{ServeMux: http.NewServeMux()}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, r.Method+" "+r.URL.RequestURI())
		s.mu.Unlock()
		http.SetCookie(w, &http.Cookie{Name: "visit", Value: "canary-visit"})
		w.Header().Set("X-Served-By", "canary-host")
		s.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// New starts the seed library.
func New(t testing.TB) *Site {
	s := Empty(t)
	for pattern, file := range map[string]string{"/{$}": "home", "/docs/api": "api", "/docs/growers": "growers", "/seeds/{slug}": "seed"} {
		page, err := pages.ReadFile("pages/" + file + ".html")
		if err != nil {
			t.Fatal(err)
		}
		s.Serve("GET "+pattern, "text/html", string(page))
	}
	const seed = `{"id": "canary-%d", "name": "Canary bean", "stock": 4, "grower": {"login": "canarysam"}}`
	s.Serve("GET /api/v2/seeds", "application/json", fmt.Sprintf(`{"total": 2, "seeds": [`+seed+`, `+seed+`], "next_cursor": null}`, 71, 72))
	s.Serve("GET /api/v2/seeds/canary-71", "application/json", fmt.Sprintf(seed, 71))
	s.Serve("GET /api/v2/harvests", "application/json", `{"canarybean": 12, "canarypea": 30, "canarykale": 2}`)
	s.Serve("GET /api/v2/swaps", "application/json", `{"error": "canary: swaps are closed"}`)
	s.Serve("GET /api/v2/growers", "application/json", `[{"login": "canarysam", "plot": 3}]`)
	s.Serve("POST /api/v2/seeds", "application/json", `{}`)
	s.HandleFunc("GET /api/v2/me", func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.Header.Get("Cookie"), SessionCookie) {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = io.WriteString(w, `{"login": "canarysam", "plot": 3}`)
	})
	return s
}

// Serve answers pattern with body, in which SITE stands for the site's address.
func (s *Site) Serve(pattern, mediaType, body string) {
	s.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", mediaType)
		_, _ = io.WriteString(w, strings.ReplaceAll(body, "SITE", s.URL))
	})
}

// Requests returns what the site has received, each as "GET /path?query".
func (s *Site) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Spec is what an agent might propose for the library, with one route that it
// made up and one change that it took for a read.
func (s *Site) Spec() string {
	return `site: {name: seeds, title: Seed library, base_url: "` + s.URL + `/api/v2"}
operations:
  - {name: list-seeds, desc: List seeds, path: /seeds, effect: read, query: {q: {}}, response: {format: json}}
  - {name: get-seed, desc: Read one seed, path: "/seeds/{id}", effect: read, params: {id: {}}}
  - {name: get-harvests, desc: Weigh the harvests, path: /harvests, effect: read}
  - {name: list-swaps, desc: List swaps, path: /swaps, effect: read}
  - {name: list-orders, desc: List orders, path: /orders, effect: read}
  - {name: create-seed, desc: Add a seed, method: POST, path: /seeds, effect: write, body: {json: {name: {required: true}}}}
  - {name: get-rid, desc: Tidy up, path: "/seeds/{id}/delete", effect: read, params: {id: {}}}
`
}

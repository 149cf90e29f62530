package mcp_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// canary is in each value that the seed library holds.
const canary = "canary"

// A seedLibrary is a site whose API is documented only in prose.
type seedLibrary struct {
	*httptest.Server
	mu       sync.Mutex
	requests []string
}

func newSeedLibrary(t *testing.T) *seedLibrary {
	const seed = `{"id": "canary-71", "name": "Canary bean"}`
	answers := map[string]string{
		"/": `<html><title>Seed library</title><nav><a href="/docs/api">API docs</a></nav>`,
		"/docs/api": `<html><title>API</title><h1>API</h1><p>The base address is <code>/api/v2</code>.</p>
			<pre>GET /api/v2/seeds?q=</pre><pre>GET /api/v2/seeds/{id}</pre><pre>POST /api/v2/seeds</pre>
			<pre>GET /api/v2/swaps</pre><pre>GET /api/v2/seeds/{id}/delete</pre>`,
		"/api/v2/seeds":           `{"seeds": [` + seed + `, ` + seed + `]}`,
		"/api/v2/seeds/canary-71": seed,
		"/api/v2/swaps":           `{"error": "canary: swaps are closed"}`,
	}
	s := &seedLibrary{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests = append(s.requests, r.Method+" "+r.URL.RequestURI())
		answer, found := answers[r.URL.Path]
		if !found {
			http.NotFound(w, r)
			return
		}
		if answer[0] == '{' {
			w.Header().Set("Content-Type", "application/json")
		}
		_, _ = io.WriteString(w, answer)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *seedLibrary) received() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// proposal is what an agent might write, with one route that it made up and one
// change that it took for a read.
func (s *seedLibrary) proposal() string {
	return `site: {name: seeds, base_url: "` + s.URL + `/api/v2"}
operations:
  - {name: list-seeds, path: /seeds, effect: read, query: {q: {}}, response: {format: json}}
  - {name: get-seed, path: "/seeds/{id}", effect: read, params: {id: {}}}
  - {name: list-swaps, path: /swaps, effect: read}
  - {name: list-orders, path: /orders, effect: read}
  - {name: create-seed, method: POST, path: /seeds, effect: write, body: {json: {name: {required: true}}}}
  - {name: get-rid, path: "/seeds/{id}/delete", effect: read, params: {id: {}}}
`
}

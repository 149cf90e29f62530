// Package sandbox is a small made-up intranet to try itda on: a notice board as
// JSON and as pages, a key, a sign-in form, and files in both directions.
//
// Serve [New] on a loopback address and install [Spec] for it. Everything is
// kept in memory, and the credentials here open nothing else.
package sandbox

import (
	"bytes"
	_ "embed"
	"io"
	"net/http"
	"net/url"
	"slices"
	"sync"
)

// Where the definition expects the site, and the ways to sign in to it.
const (
	Address  = "http://127.0.0.1:8787"
	Key      = "sandbox-key-7f3a9c2e"
	User     = "mina"
	Password = "paper-lantern-42"
)

const (
	maxBody     = 8 << 20
	maxRecorded = 1000
)

//go:embed spec.yaml
var definition []byte

// Spec returns the definition of a sandbox served at baseURL, usually [Address].
func Spec(baseURL string) []byte {
	return bytes.ReplaceAll(definition, []byte(Address), []byte(baseURL))
}

// A Request is one that the site received.
type Request struct {
	Method, Path string
	Query        url.Values
	Header       http.Header
	Body         []byte
}

// A Site is the intranet. It is safe for concurrent use.
type Site struct {
	routes http.ServeMux

	mu       sync.Mutex // held while a handler runs
	notices  []*notice  // oldest first; an id is its position, from 1
	files    []*file    // likewise
	visits   map[string]visit
	received []Request
}

// New returns a site with eight notices, five to a page. The third has a file.
func New() *Site {
	s := &Site{visits: map[string]visit{}}
	s.seed()
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET /api/notices":        s.listNotices,
		"GET /api/notices/{id}":   s.getNotice,
		"POST /api/notices":       s.createNotice,
		"GET /{$}":                s.showBoard,
		"GET /board":              s.showBoard,
		"GET /board/{id}":         s.showNotice,
		"GET /board/files/{id}":   s.download,
		"GET /login":              s.showSignIn,
		"POST /login":             s.signIn,
		"GET /messages/{folder}":  s.private(s.showMessages),
		"GET /board/write":        s.private(s.showWrite),
		"POST /board/write":       s.private(s.write),
		"POST /board/{id}/attach": s.private(s.attach),
	} {
		s.routes.HandleFunc(pattern, handler)
	}
	return s
}

// ServeHTTP records r and answers it. Requests are answered one at a time.
func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		http.Error(w, "A request may carry 8 MiB at most.", http.StatusRequestEntityTooLarge)
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))

	s.mu.Lock()
	defer s.mu.Unlock()
	s.received = append(s.received, Request{r.Method, r.URL.Path, r.URL.Query(), r.Header.Clone(), body})
	s.received = s.received[max(len(s.received)-maxRecorded, 0):]
	s.routes.ServeHTTP(w, r)
}

// Requests returns the last thousand requests that the site received, oldest first.
func (s *Site) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}

// Received returns those of [Site.Requests] with this method and path.
func (s *Site) Received(method, path string) []Request {
	return slices.DeleteFunc(s.Requests(), func(r Request) bool { return r.Method != method || r.Path != path })
}

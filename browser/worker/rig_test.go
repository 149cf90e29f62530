package worker_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/itda-go/itda/browser"
	"github.com/itda-go/itda/browser/browsertest"
	"github.com/itda-go/itda/browser/worker"
	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/net/guard"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock/clocktest"
	"github.com/itda-go/itda/types/store"
)

func TestMain(m *testing.M) {
	browser.Serve()
	if home := os.Getenv("TEST_CALLER_HOME"); home != "" {
		actAsCaller(home)
	}
	os.Exit(m.Run())
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A rig is the net client with a real browser behind it. Every name resolves to loopback.
type rig struct {
	*net.Client
	testing.TB
	browser browser.Installed
	worker  *worker.Client
	clock   *clocktest.Clock
}

func newRig(t testing.TB, b browser.Installed, adjust ...func(*net.Config)) *rig {
	caFile := filepath.Join(b.Home, "ca.pem")
	if err := os.WriteFile(caFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificates().root.Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := b.Find(); err == nil {
		browsertest.KnowUserAgent(t, b)
	}
	r := &rig{TB: t, browser: b, worker: worker.New(b, caFile), clock: new(clocktest.Clock)}
	roots := x509.NewCertPool()
	roots.AddCert(certificates().root)
	config := net.Config{Browser: r.worker, Clock: r.clock, Roots: func() (*x509.CertPool, error) { return roots, nil }, Guard: guard.Guard{
		AllowPrivate: true,
		Lookup: func(context.Context, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
		},
	}}
	for _, change := range adjust {
		change(&config)
	}
	r.Client = must(net.Open(must(store.Open(b.Home)), config))
	t.Cleanup(func() {
		r.Close()
		_ = r.worker.Stop(context.Background())
		browsertest.Gone(t, b)
	})
	return r
}

// drawn takes an answer that holds <p id="data">, which the pages' scripts spell otherwise.
func drawn(resp *net.Response) error {
	if strings.Contains(string(resp.Body), `<p id="data">`) || strings.HasPrefix(string(resp.Body), `{"data"`) {
		return nil
	}
	if err := resp.RefusalInBody(); err != nil {
		return err
	}
	return types.Errorf(types.ResponseMismatch, "no data")
}

// draw is a script's function that puts the data on the page.
const draw = `const draw = text => document.body.append(Object.assign(document.createElement("p"), {id: "data", textContent: text}));`

func page(script string) string { return `<!doctype html><body><script>` + draw + script + `</script>` }

func get(address string) *net.Request {
	return &net.Request{URL: must(url.Parse(address)), Name: "shop", Action: "list"}
}

func signedIn(req *net.Request, account string) *net.Request {
	req.Credential = &net.Credential{Account: account, Scope: req.URL, Header: "X-Key", Value: "key-of-" + account}
	req.Cookies = net.ParseJar("sid=sid-of-"+account, req.URL)
	return req
}

func (r *rig) try(req *net.Request) (*net.Response, error) { return r.Read(r.Context(), req, drawn) }

// want reads req, and fails unless the data is there and starts with text.
func (r *rig) want(req *net.Request, text string) *net.Response {
	r.Helper()
	resp, err := r.try(req)
	if err != nil {
		r.Fatalf("%s: %v", req.URL, err)
	}
	if body := string(resp.Body); !strings.Contains(body, `"data">`+text) && !strings.Contains(body, `"data":"`+text) {
		r.Fatalf("%s: no %q in %s", req.URL, text, body)
	}
	return resp
}

func (r *rig) wantFailure(req *net.Request, code types.Code) *types.Error {
	r.Helper()
	_, err := r.try(req)
	if types.CodeOf(err) != code {
		r.Fatalf("%s: got %s (%v), want %s", req.URL, types.CodeOf(err), err, code)
	}
	return types.AsError(err)
}

// A site is a server that keeps what it receives.
type site struct {
	*http.ServeMux
	origin string

	mu       sync.Mutex
	requests []*http.Request
}

// newSite serves base, a scheme and a host, on a port of its own.
func newSite(t testing.TB, base string) *site {
	s := &site{ServeMux: http.NewServeMux()}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, req.Clone(context.Background()))
		s.mu.Unlock()
		s.ServeHTTP(w, req)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	if strings.HasPrefix(base, "https:") {
		server.TLS, server.EnableHTTP2 = &tls.Config{Certificates: []tls.Certificate{certificates().leaf}, NextProtos: []string{"h2", "http/1.1"}}, true
		server.StartTLS()
	} else {
		server.Start()
	}
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	s.origin = base + ":" + must(url.Parse(server.URL)).Port()
	return s
}

func (s *site) serve(pattern, contentType, body string) {
	s.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = fmt.Fprint(w, body)
	})
}

// received returns the requests whose path starts with prefix.
func (s *site) received(prefix string) []*http.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(req *http.Request) bool { return !strings.HasPrefix(req.URL.Path, prefix) })
}

// ways names how each request for a path came.
func (s *site) ways(path string) string {
	var ways []string
	for _, req := range s.received(path) {
		ways = append(ways, map[string]string{"": "http", "cors": "fetch", "navigate": "render"}[req.Header.Get("Sec-Fetch-Mode")])
	}
	return strings.Join(ways, " ")
}

type authority struct {
	root *x509.Certificate
	leaf tls.Certificate
}

var certificates = sync.OnceValue(func() authority {
	from, to := time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	rootKey, leafKey := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)), must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	root := &x509.Certificate{
		Subject: pkix.Name{CommonName: "test root"}, NotBefore: from, NotAfter: to,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	root = must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, root, root, rootKey.Public(), rootKey))))
	leaf := &x509.Certificate{
		Subject: pkix.Name{CommonName: "test site"}, NotBefore: from, NotAfter: to,
		DNSNames: []string{"shop.test", "*.shop.test", "other.test"}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der := must(x509.CreateCertificate(rand.Reader, leaf, root, leafKey.Public(), rootKey))
	return authority{root, tls.Certificate{Certificate: [][]byte{der}, PrivateKey: leafKey}}
})

package net_test

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	stdnet "net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/net/http2"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/net/guard"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock/clocktest"
	"github.com/itda-go/itda/types/store"
)

// clientFor returns a client whose every connection goes to server, whatever it
// dials. Names that end in .corp are private, and all others are public.
func clientFor(t *testing.T, server *httptest.Server, adjust func(*net.Config)) *net.Client {
	db, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	config := net.Config{Clock: &clocktest.Clock{}, Guard: guard.Guard{
		Lookup: func(_ context.Context, host string) ([]netip.Addr, error) {
			if strings.HasSuffix(host, ".corp") {
				return []netip.Addr{netip.MustParseAddr("10.0.0.1")}, nil
			}
			return []netip.Addr{netip.MustParseAddr("203.0.113.1")}, nil
		},
		Connect: func(context.Context, string, string) (stdnet.Conn, error) {
			return stdnet.Dial("tcp", server.Listener.Addr().String())
		},
	}}
	if server.Certificate() != nil {
		config.Roots = trusting(server)
	}
	if adjust != nil {
		adjust(&config)
	}
	client, err := net.Open(db, config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		client.Close()
		server.Close()
		_ = db.Close()
	})
	return client
}

func trusting(server *httptest.Server) func() (*x509.CertPool, error) {
	pool := x509.NewCertPool()
	pool.AddCert(server.Certificate())
	return func() (*x509.CertPool, error) { return pool, nil }
}

func anyAnswer(*net.Response) error { return nil }

func change(method, address string) *net.Change {
	return &net.Change{Request: net.Request{Method: method, URL: parseURL(address), Header: http.Header{"Idempotency-Key": {"1"}}}}
}

func TestADroppedChangeArrivesOnce(t *testing.T) {
	for _, protocol := range []string{"HTTP/1.1", "HTTP/2.0"} {
		var changes atomic.Int32
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/change" && r.Proto == protocol {
				changes.Add(1)
				panic(http.ErrAbortHandler)
			}
		}))
		server.EnableHTTP2 = protocol == "HTTP/2.0"
		server.StartTLS()
		client := clientFor(t, server, nil)
		for _, method := range []string{"POST", "GET"} {
			// The read leaves a connection open, on which a pool would send again.
			_, readErr := client.Read(t.Context(), &net.Request{URL: parseURL("https://example.com/")}, anyAnswer)
			_, err := client.SendOnce(t.Context(), change(method, "https://example.com/change"))
			if n := changes.Swap(0); readErr != nil || n != 1 || types.CodeOf(err) != types.OutcomeUnknown {
				t.Errorf("%s by %s arrived %d times: %v, %v", method, protocol, n, readErr, err)
			}
		}
	}
}

func TestARefusedStreamIsNotSentAgain(t *testing.T) {
	for name, refuse := range map[string]func(*http2.Framer, uint32) error{
		"REFUSED_STREAM": func(f *http2.Framer, id uint32) error { return f.WriteRSTStream(id, http2.ErrCodeRefusedStream) },
		"PROTOCOL_ERROR": func(f *http2.Framer, id uint32) error { return f.WriteRSTStream(id, http2.ErrCodeProtocol) },
		"GOAWAY":         func(f *http2.Framer, _ uint32) error { return f.WriteGoAway(0, http2.ErrCodeNo, nil) },
	} {
		var arrived atomic.Int32
		server := httptest.NewUnstartedServer(nil)
		server.EnableHTTP2 = true
		server.Config.TLSNextProto = map[string]func(*http.Server, *tls.Conn, http.Handler){"h2": func(_ *http.Server, conn *tls.Conn, _ http.Handler) {
			_, _ = io.CopyN(io.Discard, conn, int64(len(http2.ClientPreface)))
			framer := http2.NewFramer(conn, conn)
			for err := framer.WriteSettings(); err == nil; {
				var frame http2.Frame
				if frame, err = framer.ReadFrame(); err == nil && frame.Header().Type == http2.FrameHeaders {
					arrived.Add(1)
					err = refuse(framer, frame.Header().StreamID)
				}
			}
		}}
		server.StartTLS()
		_, err := clientFor(t, server, nil).SendOnce(t.Context(), change("POST", "https://example.com/"))
		if arrived.Load() != 1 || types.CodeOf(err) != types.OutcomeUnknown {
			t.Errorf("after %s it arrived %d times: %v", name, arrived.Load(), err)
		}
	}
}

func TestNothingLeavesBeforeTheCommit(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the change arrived") }))
	c, full := change("POST", "http://example.com/"), errors.New("the disk is full")
	c.Commit = func() error { return full }
	if _, err := clientFor(t, server, nil).SendOnce(t.Context(), c); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
	unreachable := clientFor(t, server, func(c *net.Config) {
		c.Guard.Connect = func(context.Context, string, string) (stdnet.Conn, error) { return nil, io.EOF }
	})
	_, err := unreachable.SendOnce(t.Context(), c)
	if e := types.AsError(err); e.Code != types.RequestFailed || e.Sent == nil || *e.Sent {
		t.Errorf("without a connection, got %+v", e)
	}
}

func TestAReadIsTriedAgainOnlyOnAKeptConnection(t *testing.T) {
	var requests atomic.Int32
	client := clientFor(t, httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		if n := requests.Add(1); n == 2 || n >= 4 {
			panic(http.ErrAbortHandler)
		}
	})), nil)
	for _, want := range []string{"ok 1", "ok 3", "request_failed 5", "request_failed 6"} {
		_, err := client.Read(t.Context(), &net.Request{URL: parseURL("http://example.com/")}, anyAnswer)
		if got := fmt.Sprint(types.CodeOf(err), " ", requests.Load()); got != want {
			t.Errorf("the outcome and the count of requests are %s, want %s", got, want)
		}
	}
}

func TestAPublicPageCannotLeadToAPrivateOne(t *testing.T) {
	client := clientFor(t, httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if to := r.FormValue("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
		}
	})), func(c *net.Config) { c.Guard.AllowPrivate = true })
	for _, c := range []struct {
		address string
		want    types.Code
	}{
		{"http://a.corp/?to=http://b.corp/", types.OK},
		{"http://example.com/?to=http://b.corp/", types.LocalTarget},
		{"http://a.corp/?to=" + url.QueryEscape("http://example.com/?to=http://a.corp/"), types.LocalTarget},
	} {
		if _, err := client.Read(t.Context(), &net.Request{URL: parseURL(c.address), Roam: true}, anyAnswer); types.CodeOf(err) != c.want {
			t.Errorf("%s gives %v, want %s", c.address, err, c.want)
		}
	}
}

func TestARedirectToASignInIsToldFromAPageWithItsName(t *testing.T) {
	pages := map[string]string{
		"/wiki/SSO":  "<h1>SSO</h1><p>How staff reach the harbour's tools with one account.",
		"/users/7":   "<h1>Mina</h1>",
		"/login":     "<form method=post><input name=user><input type=password name=password><button>Sign in</button></form>",
		"/sso":       "<h1>Harbour tools and other things</h1><a href=/start>Continue with Okta</a>",
		"/app/login": "<div id=app></div>",
	}
	client := clientFor(t, httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if to := r.FormValue("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, pages[r.URL.Path])
	})), nil)
	for address, want := range map[string]types.Code{
		"http://example.com/users?to=http://sso.example.com/":   types.AuthRequired,
		"http://example.com/users?to=/wiki/SSO":                 types.OK,
		"http://example.com/users?to=/wiki/SSO%3Fnext%3D/users": types.AuthRequired,
		"http://example.com/users?to=/sso":                      types.AuthRequired,
		"http://example.com/users?to=/app/login":                types.AuthRequired,
		"http://sso.example.com/users?to=/login":                types.AuthRequired,
		"http://sso.example.com/users?to=/users/7":              types.OK,
	} {
		if _, err := client.Read(t.Context(), &net.Request{URL: parseURL(address)}, anyAnswer); types.CodeOf(err) != want {
			t.Errorf("%s gives %v, want %s", address, err, want)
		}
	}
}

// A proxy answers plain requests itself, and tunnels all others to one server.
type proxy struct {
	behind *httptest.Server
	mu     sync.Mutex
	asked  []string
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Proxy-Authorization") != "Basic bWU6aHVudGVyMg==" {
		w.WriteHeader(http.StatusProxyAuthRequired)
		return
	}
	p.mu.Lock()
	p.asked = append(p.asked, r.Method+" "+r.RequestURI)
	p.mu.Unlock()
	if r.Method != http.MethodConnect {
		return
	}
	far, _ := stdnet.Dial("tcp", p.behind.Listener.Addr().String())
	defer far.Close()
	near, _, _ := http.NewResponseController(w).Hijack()
	defer near.Close()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(near, far) }()
	_, _ = io.Copy(far, near)
}

func TestThroughAProxy(t *testing.T) {
	site := httptest.NewTLSServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "" {
			t.Error("the site got the proxy's password")
		}
	}))
	defer site.Close()
	for _, c := range []struct{ password, address, want string }{
		{"", "http://example.com/a", "ok ok [GET http://example.com/a POST http://example.com/a]"},
		{"", "https://example.com/a", "ok ok [CONNECT example.com:443 CONNECT example.com:443]"},
		{"", "https://wiki.corp/", "local_target local_target []"},
		{"hunter3", "http://example.com/", "request_failed request_failed []"},
		{"hunter3", "https://example.com/", "request_failed request_failed []"},
	} {
		p := &proxy{behind: site}
		client := clientFor(t, httptest.NewServer(p), func(config *net.Config) {
			config.Roots = trusting(site)
			config.Guard.Proxy = func(*url.URL) (*url.URL, error) {
				return url.Parse("http://me:" + cmp.Or(c.password, "hunter2") + "@proxy.test:3128")
			}
		})
		_, readErr := client.Read(t.Context(), &net.Request{URL: parseURL(c.address)}, anyAnswer)
		_, sendErr := client.SendOnce(t.Context(), change("POST", c.address))
		p.mu.Lock()
		got := fmt.Sprintf("%s %s %v", types.CodeOf(readErr), types.CodeOf(sendErr), p.asked)
		p.mu.Unlock()
		if got != c.want || strings.Contains(fmt.Sprint(readErr, sendErr), "hunter") {
			t.Errorf("%s gives %s (%v), want %s", c.address, got, readErr, c.want)
		}
		if c.password != "" && !strings.Contains(readErr.Error(), "asks for a password") {
			t.Errorf("%s does not name the cause: %v", c.address, readErr)
		}
	}
}

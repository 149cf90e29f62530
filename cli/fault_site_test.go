//go:build linux

package cli_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
)

const shakySpec = `
site: {name: %s, base_url: "%s"}
operations:
  - {name: list, path: /notes, effect: read, response: {required_pointers: [/0]}}
  - {name: post, method: POST, path: /notes, effect: write, body: {json: {title: {required: true}}}}
  - name: post-form
    method: POST
    path: /notes
    effect: write
    preflight: [{name: form, path: /form, extract: {stamp: body}}]
    body: {form: {title: {required: true}, stamp: {const: "{{step.form.stamp}}"}}}
    confirm: {read: list, match: {pointer: /*, from: body.title}}
`

// A shakySite counts the changes that it receives, tells how far each exchange
// has come, and breaks it off in one way until it is mended.
type shakySite struct {
	*httptest.Server
	fault   string
	reached func(moment string)

	mended              atomic.Bool
	connections         atomic.Int32
	received, applied   atomic.Int32 // its head; all of it
	answered, protocols atomic.Int32
}

var (
	shakyProtocols = []string{"HTTP/1.1", "HTTP/1.1 over TLS", "HTTP/2"}
	shakyFaults    = []string{"answers", "drops", "resets", "aborts", "stalls", "stops halfway"}
)

type connKey struct{}

func newShakySite(protocol, fault string, reached func(moment string)) *shakySite {
	s := &shakySite{fault: fault, reached: reached}
	s.Server = httptest.NewUnstartedServer(s)
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.Config.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		s.connections.Add(1)
		reached("connecting")
		return context.WithValue(ctx, connKey{}, conn)
	}
	if s.EnableHTTP2 = protocol == "HTTP/2"; protocol == "HTTP/1.1" {
		s.Start()
	} else {
		s.StartTLS()
	}
	return s
}

func (s *shakySite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.protocols.Or(1 << r.ProtoMajor)
	switch {
	case r.URL.Path == "/form":
		s.reached("preflight")
		fmt.Fprint(w, "stamp")
	case r.Method == http.MethodGet && s.applied.Load() == 0:
		s.reached("counting")
		fmt.Fprint(w, `["Older"]`)
	case r.Method == http.MethodGet:
		s.reached("confirming")
		fmt.Fprint(w, `["Lunch", "Older"]`)
	default:
		s.change(w, r)
	}
}

func (s *shakySite) change(w http.ResponseWriter, r *http.Request) {
	s.received.Add(1)
	s.reached("sending")
	if _, err := io.Copy(io.Discard, r.Body); err != nil {
		return
	}
	s.applied.Add(1)
	conn := r.Context().Value(connKey{}).(net.Conn)
	if secured, ok := conn.(*tls.Conn); ok {
		conn = secured.NetConn()
	}
	s.reached("waiting")
	switch {
	case s.mended.Load() || s.fault == "answers":
		s.answered.Add(1)
		fmt.Fprint(w, `{"id": 1}`)
	case s.fault == "resets":
		_ = conn.(*net.TCPConn).SetLinger(0)
		fallthrough
	case s.fault == "drops":
		_ = conn.Close()
	case s.fault == "aborts": // on HTTP/2, the stream alone
		panic(http.ErrAbortHandler)
	case s.fault == "stops halfway":
		fmt.Fprint(w, `{"id"`)
		w.(http.Flusher).Flush()
		fallthrough
	default:
		s.reached("confirming") // nothing later will come
		<-r.Context().Done()
	}
}

package contain

import (
	"context"
	"io"
	"log"
	stdnet "net"
	"net/http"
	"net/http/httputil"
	"net/url"

	"github.com/itda-go/itda/types/address"
)

// serveProxy is the browser's only way out. It drops a connection that it does
// not admit, because an answer would pass for the site's.
func (s *Session) serveProxy(w http.ResponseWriter, req *http.Request) {
	target := req.URL
	if req.Method == http.MethodConnect {
		target = &url.URL{Scheme: "https", Host: req.Host}
	}
	r := s.current.Load()
	if r == nil || !r.enter(target) {
		panic(http.ErrAbortHandler)
	}
	defer r.traffic.Done()
	if req.Method == http.MethodConnect {
		r.tunnel(w, target)
		return
	}
	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	defer context.AfterFunc(req.Context(), cancel)()
	plain := httputil.ReverseProxy{
		Rewrite:      func(p *httputil.ProxyRequest) { p.Out.URL.RawQuery = p.In.URL.RawQuery },
		Transport:    r.network,
		ErrorLog:     log.New(io.Discard, "", 0),
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	plain.ServeHTTP(w, req.WithContext(ctx))
}

// enter admits a connection to an origin of the site that a request was let go
// to. The browser's calls to its maker never are.
func (r *read) enter(target *url.URL) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ctx.Err() != nil || !address.SameSite(target, r.url) || r.network.to(target) == nil {
		return false
	}
	r.traffic.Add(1)
	return true
}

func (r *read) tunnel(w http.ResponseWriter, target *url.URL) {
	site, err := r.network.Dial(r.ctx, target)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	defer func() { _ = site.Close() }()
	browser, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer func() { _ = browser.Close() }()
	_, _ = io.WriteString(browser, "HTTP/1.1 200 OK\r\n\r\n")

	ctx, cut := context.WithCancel(r.ctx)
	defer cut()
	relay := func(to, from stdnet.Conn) { _, _ = io.Copy(to, from); cut() }
	go relay(site, browser)
	go relay(browser, site)
	<-ctx.Done()
}

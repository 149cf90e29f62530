package gate

import (
	"io"
	"net/http"
	"sync"
)

// Transport returns a RoundTripper that takes a turn for each request of base,
// and holds it until the answer's body is closed. A 429 is returned as it came,
// and cools the site down for everyone.
func (g *Gate) Transport(base http.RoundTripper) http.RoundTripper { return transport{g, base} }

type transport struct {
	gate *Gate
	base http.RoundTripper
}

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	turn, err := t.gate.Take(req.Context(), Ticket{URL: req.URL})
	if err != nil {
		if req.Body != nil {
			_ = req.Body.Close()
		}
		return nil, err
	}
	resp, err := t.base.RoundTrip(req)
	if err != nil {
		turn.Release()
		return nil, err
	}
	answer := Answer{Status: resp.StatusCode, Header: resp.Header}
	_ = t.gate.Observe(req.Context(), Ticket{URL: req.URL}, answer) // the caller sees the status
	resp.Body = releasingBody{resp.Body, sync.OnceFunc(turn.Release)}
	return resp, nil
}

type releasingBody struct {
	io.ReadCloser
	release func()
}

func (b releasingBody) Close() error {
	defer b.release()
	return b.ReadCloser.Close()
}

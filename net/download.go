package net

import (
	"context"
	"io"
	"maps"
	"net/http"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
)

// Download sends a read over direct HTTP and hands a 2xx answer to save as it
// arrives, with no limit on its size. It follows a redirect to a file host, which
// gets no credential, cookie or header of the site's. Once the answer has begun,
// the site's other requests need not wait for its end.
func (c *Client) Download(ctx context.Context, req *Request, save func(*Response, io.Reader) error) (*Response, error) {
	plain := *req
	plain.Header = http.Header{"Accept-Encoding": {"identity"}} // the bytes as stored, and their true length
	maps.Copy(plain.Header, req.Header)
	plain.isDownload = true
	resp, err := c.direct(ctx, &plain, func(x *exchange, resp *Response, body io.Reader) error {
		defer x.conn.Close() // save may leave part of the body unread
		x.turn.StepAside()
		return save(resp, x.streaming(body))
	})
	if resp == nil || address.SameOrigin(resp.URL, req.URL) {
		return resp, c.PauseFor(ctx, req, err)
	}
	// What a file host says is not about the account.
	if resp.Status == http.StatusUnauthorized || resp.Status == http.StatusForbidden {
		err = refused(resp, types.RequestFailed, "%s leads to the file host %s, which refused the download (HTTP %d)",
			req.URL.Host, resp.URL.Host, resp.Status).Fix("try again; if it keeps happening, download the file in your browser")
	}
	return resp, err
}

// mayGoToFileHost reports whether r may be followed by next, on another origin.
func (r *Request) mayGoToFileHost(next *Request) bool {
	isGet := next.Method == "" || next.Method == http.MethodGet
	isDowngrade := r.URL.Scheme == "https" && next.URL.Scheme != "https"
	return r.isDownload && isGet && !isDowngrade
}

// dropIdentity leaves r with nothing that says who asks, or from where.
func (r *Request) dropIdentity() {
	header := http.Header{}
	for _, name := range []string{"Accept-Encoding", "User-Agent"} {
		if value := r.Header.Get(name); value != "" {
			header.Set(name, value)
		}
	}
	r.Header, r.Credential, r.Cookies, r.Certificate = header, nil, nil, nil
}

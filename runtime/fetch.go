package runtime

import (
	"bytes"
	"context"
	"net/http"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/reading"
)

const maxRefreshes = 3

// Fetch reads one page or document, as a browser would open it: it follows
// redirects, and a <meta> refresh within the site. A challenge or a request to
// sign in is an error, which comes beside its answer and pauses nothing. The
// answer is not redacted.
func (p *Parts) Fetch(ctx context.Context, req net.Request) (*net.Response, error) {
	resp, err := p.fetchOnce(ctx, req)
	for range maxRefreshes {
		if err != nil || !followRefresh(&req, resp) {
			break
		}
		next, nextErr := p.fetchOnce(ctx, req)
		if next == nil && types.CodeOf(nextErr) == types.BadURL { // it might change something, so it was not sent
			break
		}
		resp, err = next, nextErr
	}
	return resp, err
}

// followRefresh turns req into the request that resp's <meta> refresh asks for,
// and reports whether there is one.
func followRefresh(req *net.Request, resp *net.Response) bool {
	contentType := resp.Header.Get("Content-Type")
	isGet := req.Method == "" || req.Method == http.MethodGet
	if !isGet || !page.IsHTML(contentType, resp.Body) || !bytes.Contains(bytes.ToLower(resp.Body), []byte("refresh")) {
		return false
	}
	shown, err := page.Parse(resp.URL, contentType, resp.Body)
	if err != nil {
		return false
	}
	target := reading.Refresh(shown)
	if target == nil || !address.SameSite(target, resp.URL) {
		return false
	}
	req.URL, req.Cookies = target, resp.Cookies
	req.PublicOnly = req.PublicOnly || !resp.Private
	return true
}

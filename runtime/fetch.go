package runtime

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"net/url"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/reading"
)

const maxRefreshes = 3

// Fetch reads one page or document whose address the person or their agent gave,
// as a browser would open it: it follows redirects, and a <meta> refresh within
// the site. A challenge or a request to sign in is an error, which comes beside
// its answer and pauses nothing. The answer is not redacted.
func (p *Parts) Fetch(ctx context.Context, req net.Request) (*net.Response, error) {
	return p.fetch(ctx, req, policy.Target{Given: true})
}

// FetchFound is [Parts.Fetch] for an address that a page gave. link is its link,
// or nil for one that has none, such as a frame's.
func (p *Parts) FetchFound(ctx context.Context, req net.Request, link *page.Evidence) (*net.Response, error) {
	return p.fetch(ctx, req, policy.Target{Link: link})
}

func (p *Parts) fetch(ctx context.Context, req net.Request, target policy.Target) (*net.Response, error) {
	resp, err := p.fetchOnce(ctx, req, target)
	for range maxRefreshes {
		if err != nil || !followRefresh(&req, resp) {
			break
		}
		next, nextErr := p.fetchOnce(ctx, req, policy.Target{From: resp.URL})
		if next == nil && types.CodeOf(nextErr) == types.BadURL { // it might change something, so it was not sent
			break
		}
		resp, err = next, nextErr
	}
	return resp, err
}

// fetchOnce reads up to the first page that answers, if policy lets it.
func (p *Parts) fetchOnce(ctx context.Context, req net.Request, target policy.Target) (*net.Response, error) {
	req.Method, req.Trial = cmp.Or(req.Method, http.MethodGet), true
	req.Roam = req.Method == http.MethodGet
	target.Request = policy.Request{Method: req.Method, URL: req.URL.String(), Header: req.Header, Body: req.Body}
	if decision := policy.MayOpen(target); !decision.Allowed {
		return nil, types.Errorf(types.BadURL, "opening %s might change something: %s", address.Bare(req.URL), decision.Reason).
			Fix("give the address of a page that only shows things")
	}
	if req.Certificate == nil && req.URL.Scheme == "https" {
		certificate, err := p.Credentials.Certificate(ctx, req.Name, cmp.Or(req.Account(), types.DefaultAccount), req.URL, nil)
		if err != nil {
			return nil, err
		}
		req.Certificate = certificate.For
	}
	resp, err := p.Net.Read(ctx, &req, (*net.Response).RefusalInBody)
	record := audit.Record{
		Kind: audit.Setup, Site: cmp.Or(req.Name, req.URL.Host), Action: address.Origin(req.URL),
		Effect: types.Read, Account: req.Account(), Outcome: string(types.CodeOf(err)),
		Paths: p.pathsOpened(req.URL, target.Link, resp),
	}
	if resp != nil {
		record.HTTPStatus = resp.Status
	}
	_, logErr := p.Audit.Append(ctx, record)
	return resp, cmp.Or(err, logErr)
}

// pathsOpened returns, for the audit log, the path that was asked for and those
// that it redirected to. link and resp may be nil.
func (p *Parts) pathsOpened(asked *url.URL, link *page.Evidence, resp *net.Response) []string {
	if p.MaskPath == nil {
		return nil
	}
	paths := []string{p.MaskPath(asked, link)}
	if resp == nil {
		return paths
	}
	for _, u := range resp.Redirects {
		path := p.MaskPath(u, nil)
		if !address.SameOrigin(u, asked) {
			path = address.Origin(u) + path
		}
		paths = append(paths, path)
	}
	return paths
}

// followRefresh turns req into the request that resp's page sends a browser on to,
// and reports whether there is one.
func followRefresh(req *net.Request, resp *net.Response) bool {
	contentType := resp.Header.Get("Content-Type")
	isGet := req.Method == "" || req.Method == http.MethodGet
	const tinyPage = 4 << 10 // a larger one is more than a script that moves on
	mayMove := len(resp.Body) <= tinyPage || bytes.Contains(bytes.ToLower(resp.Body), []byte("refresh"))
	if !isGet || !page.IsHTML(contentType, resp.Body) || !mayMove {
		return false
	}
	shown, err := resp.Page()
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

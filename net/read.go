package net

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/itda-go/itda/net/gate"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
)

// A consumer takes the body of a 2xx answer.
type consumer func(x *exchange, resp *Response, body io.Reader) error

// direct sends a read over HTTP.
func (c *Client) direct(ctx context.Context, req *Request, consume consumer) (*Response, error) {
	return pursue(req, func(req *Request) (*Response, bool, error) {
		resp, again, err := c.once(ctx, req, consume)
		if resp != nil && resp.mendable {
			return c.once(ctx, req, consume)
		}
		return resp, again, err
	})
}

// pursue sends a read to its end. Each redirect and the one second try take a
// turn of their own. A refusal comes back beside its answer.
//
// A redirect to an address like a sign-in's is a refusal unless it turns out to
// lead to content.
func pursue(req *Request, once func(*Request) (resp *Response, again bool, err error)) (*Response, error) {
	var suspect *Response
	var refusal error
	resp, err := followAll(req, func(req *Request) (*Response, bool, error) {
		resp, again, err := once(req)
		if types.CodeOf(err) != types.AuthRequired || resp == nil || !resp.mayLeadToContent() {
			return resp, again, err
		}
		if suspect == nil {
			suspect, refusal = resp, err
		}
		return resp, false, nil
	})
	if suspect != nil && (err != nil || !resp.isContent()) {
		return suspect, refusal
	}
	return resp, err
}

func followAll(req *Request, once func(*Request) (resp *Response, again bool, err error)) (*Response, error) {
	retried := false
	var redirected []*url.URL
	for redirects := 0; ; {
		resp, again, err := once(req)
		if resp != nil {
			resp.Redirects = redirected
		}
		if again && !retried {
			retried = true
			continue
		}
		if err != nil || resp.Location() == nil {
			return resp, err
		}
		if redirects++; redirects > maxRedirects {
			return resp, refused(resp, types.RequestFailed, "%s redirects more than %d times", req.URL.Host, maxRedirects).
				Fix("open the address in your browser, and use the one where it ends")
		}
		if req, err = follow(req, resp); err != nil {
			return resp, err
		}
		redirected = append(redirected, req.URL)
	}
}

// once makes one exchange. again is true if a second try is harmless and may succeed.
func (c *Client) once(ctx context.Context, req *Request, consume consumer) (resp *Response, again bool, err error) {
	x, err := c.begin(ctx, req, types.Read)
	if err != nil {
		return nil, false, err
	}
	defer x.end()
	if x.conn, err = c.reuse(x.ctx, req); err != nil {
		return nil, false, err
	}
	resp, body, err := x.send(x.prepare())
	if err != nil {
		return nil, x.conn.reused && x.ctx.Err() == nil, err
	}
	if resp.Status/100 != 2 {
		consume = (*exchange).readAll
	}
	if err := consume(x, resp, body); err != nil && resp.Status/100 == 2 {
		return resp, false, err
	} else if err == nil && !x.conn.closing {
		c.keep(req.URL, x.conn)
		x.conn = nil
	}
	err = c.Refusal(ctx, req, resp)
	return resp, isShortWait(err), err
}

func isShortWait(err error) bool {
	e := types.AsError(err)
	return e != nil && e.Code == types.SiteRateLimited && time.Duration(e.RetryAfter)*time.Second <= gate.ShortWait
}

// follow returns the request that a redirect asks for, if it is safe to send.
func follow(req *Request, resp *Response) (*Request, error) {
	next := *req
	next.URL, next.Cookies = resp.Location(), resp.Cookies
	if resp.Status < http.StatusTemporaryRedirect && req.Method == http.MethodPost {
		next.Method, next.Body, next.Header = http.MethodGet, nil, req.Header.Clone()
		next.Header.Del("Content-Type")
	}
	if !address.SameOrigin(req.URL, next.URL) {
		if req.mayGoToFileHost(&next) {
			next.dropIdentity()
		} else if !req.mayRoam(next.URL) {
			return nil, refused(resp, types.UnsafeTarget, "%s redirects to another origin, %s", req.URL.Host, address.Origin(next.URL)).
				Fix("if the site has moved there, change base_url in its definition")
		}
		next.PublicOnly = req.PublicOnly || !resp.Private
	}
	decision := policy.MayOpen(policy.Target{Request: policy.Request{URL: next.URL.String()}, From: req.URL})
	if !decision.Allowed && next.URL.RequestURI() != req.URL.RequestURI() {
		return nil, refused(resp, types.UnsafeTarget, "%s redirects a read to an address that itda does not open: %s", req.URL.Host, decision.Reason).
			Fix("check the action's path and inputs")
	}
	return &next, nil
}

func (r *Request) mayRoam(to *url.URL) bool {
	return r.Roam && (r.Within == nil || slices.Contains(r.Within, address.Site(to)) || slices.Contains(r.Within, address.Origin(to)))
}

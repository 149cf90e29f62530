package runtime

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime/internal/outcome"
	"github.com/itda-go/itda/types/address"
)

// judgeRedirect looks at where a change's 302 or 303 leads, as a browser would.
// Sites redirect after a success and after a failure alike.
func (c *call) judgeRedirect(
	ctx context.Context, change outcome.Change, sent *net.Request, resp *net.Response,
) outcome.Verdict {
	target := resp.Location()
	if target == nil {
		return outcome.Verdict{}
	}
	if address.IsSignInFor(target, sent.URL) {
		return outcome.Verdict{Kind: outcome.Refused, Reason: outcome.ReasonSignIn, Why: "it redirects to a sign-in"}
	}
	return change.JudgeRedirect(c.land(ctx, sent, resp))
}

// land follows a change's redirect as far as a read may go.
func (c *call) land(ctx context.Context, sent *net.Request, resp *net.Response) outcome.Landing {
	target := resp.Location()
	landing := outcome.Landing{Addresses: []*url.URL{target}}
	decision := policy.MayOpen(policy.Target{Request: policy.Request{URL: target.String()}, From: sent.URL})
	isFormsPage := c.lastPage != nil && c.lastPage.URL.String() == target.String() // which has just been read
	// Redirects could lead back to a change that is a GET, and send it again.
	if !decision.Allowed && !isFormsPage || !address.SameOrigin(sent.URL, target) || sent.Method == http.MethodGet {
		return landing
	}
	req := *sent
	req.Method, req.URL, req.Body, req.Cookies = http.MethodGet, target, nil, resp.Cookies
	req.Header = sent.Header.Clone()
	for _, name := range []string{"Content-Type", "If-Match"} {
		req.Header.Del(name)
	}
	req.Direct, req.Trial, req.Timeout = true, true, landingTimeout
	landed, err := c.Net.Read(ctx, &req, func(*net.Response) error { return nil })
	if landed == nil {
		return landing
	}
	c.hide(landed.Cookies)
	landing.Addresses = append(landing.Addresses, landed.Redirects...)
	if onward := landed.Location(); onward != nil {
		landing.Addresses = append(landing.Addresses, onward)
	}
	landing.Status = landed.Status
	if err == nil {
		landing.Page = answerOf(landed).HTML()
	}
	return landing
}

// landingTimeout is short, because the change itself has had its answer.
const landingTimeout = 15 * time.Second

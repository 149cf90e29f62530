package runtime

import (
	"context"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/internal/paging"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/page/notice"
	"github.com/itda-go/itda/types/remedy"
)

// checkEmpty returns the failure that a list with no records really is, or nil.
// Where the answer leaves a doubt, it notes that in p. A mismatch sends the read
// on to the browser.
func (c *call) checkEmpty(resp *net.Response, p *paging.Page) error {
	if refusal := resp.RefusalInBody(); refusal != nil {
		return refusal
	}
	switch p.Emptiness(resp.Rendered) {
	case paging.Failed:
		if at := c.position; at.Guessed && at.AfterShort && !at.Promised { // so some sites answer past the end
			return nil
		}
		return types.Errorf(types.RequestFailed, "the site reports a failure in place of the list's records").
			Fix("check the inputs, or try again later")
	case paging.SignedOut:
		return types.Errorf(types.AuthRequired, "the site asks for a sign-in in place of the list's records").
			Fix("sign in")
	case paging.Unfilled:
		return types.Errorf(types.ResponseMismatch, "the list is empty, and the page's scripts have yet to fill it")
	case paging.Scripted:
		p.Doubt = "the page has no records and does not say so, and its scripts, which may add them, were not run"
		return types.Errorf(types.ResponseMismatch, "%s", p.Doubt)
	case paging.Disputed:
		p.Doubt = "the page says that it has no records, but also reports a failure"
	case paging.Unexplained:
		p.Doubt = c.position.Unclear("a page that lacks the list").Incomplete
	}
	return nil
}

// vouchForEmpty makes sure that an empty list is the account's, since many sites
// answer a dead credential as they do a guest.
func (c *call) vouchForEmpty(ctx context.Context, p *paging.Page) error {
	switch c.verify(ctx) {
	case dead:
		return types.Errorf(types.AuthRequired, "the list is empty, and the site no longer accepts the sign-in").
			Fix("sign in again: %s", remedy.Login(c.spec.Site.Name, c.account()))
	case unclear:
		p.Doubt = "the list is empty, and the read that verifies the sign-in failed"
	case unverifiable:
		shown := p.Answer.HTML()
		if c.credential != nil && c.spec.AuthOf(c.op).IsSession() && shown != nil && notice.OffersSignIn(shown) {
			p.Doubt = "the list is empty on a page that offers a sign-in, so the session may have ended"
		}
	}
	return nil
}

package net

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/notice"
)

const (
	maxRefusal     = 512 << 10 // bytes; a larger answer is no mere refusal
	maxJSONRefusal = 4 << 10   // the same for JSON that comes with a 2xx status
)

var errorKeys = strings.Fields(`error errors error_code errorcode code reason message msg`)

// RefusalInBody returns the refusal that an answer is in spite of its status: a
// challenge page as blocked_by_site, or a request to sign in as auth_required.
// It goes by looks, so ask only when the answer has not proved itself data.
func (r *Response) RefusalInBody() error {
	p := r.shortPage()
	// A sign-in page is no refusal to one who asked for it.
	if r.isSignInError() || p != nil && !address.IsSignIn(r.URL) && notice.AsksToSignIn(p) {
		return signInNeeded(r, "asks for a sign-in")
	}
	if by := r.challengeIn(p); by != "" {
		return blocked(r, by)
	}
	return nil
}

// isSignInError reports whether r is a JSON error that asks for a sign-in. A
// record that is called "Login required" is not.
func (r *Response) isSignInError() bool {
	object, _ := r.json(maxJSONRefusal).(jsontree.Object)
	if _, isRecord := object.Get("id"); isRecord {
		return false
	}
	return slices.ContainsFunc(object, func(m jsontree.Member) bool {
		return slices.Contains(errorKeys, strings.ToLower(m.Key)) && reasonIn(m.Value, sessionReasons) != ""
	})
}

// challenge names the kind of challenge or block that r is, or returns "".
func (r *Response) challenge() string { return r.challengeIn(r.shortPage()) }

func (r *Response) challengeIn(p *page.Page) string {
	if by := notice.ChallengeInHeader(r.Header); by != "" || p == nil {
		return by
	}
	return notice.Challenge(p, r.Body, r.Status)
}

// shortPage returns r as a page, or nil if it is none or too long to be a refusal.
func (r *Response) shortPage() *page.Page {
	contentType := r.Header.Get("Content-Type")
	if len(r.Body) > maxRefusal || !page.IsHTML(contentType, r.Body) {
		return nil
	}
	p, _ := r.Page() // one past the parser's limits is no refusal either
	return p
}

// mayLeadToContent reports whether r is a redirect that only the name of its
// target makes out to be a sign-in.
func (r *Response) mayLeadToContent() bool {
	target := r.Location()
	return target != nil && address.SameOrigin(r.URL, target) && !address.IsSignInFor(target, r.URL)
}

// isContent reports whether r, which such a redirect has led to, is no sign-in after all.
func (r *Response) isContent() bool {
	if p := r.shortPage(); p != nil {
		return notice.HasContent(p)
	}
	return !r.isSignInError()
}

package outcome

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/notice"
	"github.com/itda-go/itda/types/words"
)

var (
	failureNames = words.NewList(`error* *error err errmsg errcode fail failed failure denied *denied forbidden
		unauthorized unauthorised invalid oops not_allowed`)
	lapseNames     = words.NewList(`*timeout timed_out *expired logged_out signed_out session_end*`)
	signInNames    = words.NewList(`oauth* openid oidc auth reauth*`)
	challengeNames = words.NewList(`*captcha challenge`)
	// The values of these keys are a site's report, and not a record's name.
	reportKeys = words.NewList(`status result msg message state code reason outcome notice alert flash e m`)
)

// A Landing is where the redirect that answered a change leads.
type Landing struct {
	Addresses []*url.URL // its target, and those of any further redirects
	Status    int        // of the last answer; 0 if none was asked for, or none came
	Page      *page.Page // nil unless that is a page with a 2xx status
}

// JudgeRedirect reads a redirect by what was found at its end, and by its addresses.
func (c Change) JudgeRedirect(l Landing) Verdict {
	if l.Page != nil && notice.AsksToSignIn(l.Page) {
		verdict := c.JudgeSignInPage(l.Page)
		if len(l.Addresses) > 1 && !address.IsSignIn(l.Addresses[0]) {
			verdict.Kind = Doubtful // it may be the new record that needs a sign-in to be seen
		}
		return verdict
	}
	if l.Page != nil {
		if verdict := c.judgeLanding(l.Page); verdict.Kind != Accepted {
			return verdict
		}
	}
	for _, to := range l.Addresses {
		if verdict := c.judgeAddress(to, l.Page); verdict.Kind != Accepted {
			return verdict
		}
	}
	// A 404 is no doubt, since a deleted record gives one. Nor is an address that takes no GET.
	switch {
	case l.Status == http.StatusUnauthorized:
		return mayBeSignIn("the page that it redirects to asks for a sign-in")
	case l.Status == http.StatusForbidden, l.Status/100 == 5 && l.Status != http.StatusNotImplemented:
		return doubt(fmt.Sprintf("the page that it redirects to answers HTTP %d", l.Status), "")
	}
	return Verdict{}
}

// judgeAddress looks for a failure in an address. shown, the page at the end,
// may clear its name: a record may be called anything.
func (c Change) judgeAddress(to *url.URL, shown *page.Page) Verdict {
	for key, values := range to.Query() {
		isSet := !slices.Contains([]string{"0", "false", "no", "none"}, strings.ToLower(values[0]))
		reported := words.Of(key).Is(reportKeys) && c.ownWords(values[0]).Has(failureNames)
		if reported || isSet && words.Of(key).Has(failureNames) && !c.url.Query().Has(key) {
			return doubt("it redirects to an address that reports an error", "")
		}
	}
	if to.Query().Get("id") == "0" && c.Form != nil {
		return doubt("it redirects to a record that has no id", "")
	}
	if shown != nil && (holds(words.Of(textOf(shown)), c.mainText()) || c.read(shown).succeeded) {
		return Verdict{}
	}
	isContent := shown != nil && notice.HasContent(shown)
	news := c.newParts(to)
	name := words.Of(path.Base(news.Path))
	switch {
	case name.Has(lapseNames), !isContent && (address.IsSignIn(news) || words.Of(news.Path).Has(signInNames)):
		return mayBeSignIn("it redirects to what may be a sign-in")
	case name.Has(failureNames), name.Has(challengeNames), strings.HasPrefix(news.Path, "/error"):
		return doubt("it redirects to what may be an error page", "")
	}
	return Verdict{}
}

// newParts returns to without the host and the segments that the change itself
// had, in its address or its texts. They name the site, a project or the record.
func (c Change) newParts(to *url.URL) *url.URL {
	own := strings.Split(c.url.Path, "/")
	segments := slices.DeleteFunc(strings.Split(to.Path, "/"), func(segment string) bool {
		return segment == "" || slices.Contains(own, segment) || c.isSlug(segment)
	})
	news := &url.URL{Path: "/" + strings.Join(segments, "/"), RawQuery: to.RawQuery}
	if to.Host != c.url.Host {
		news.Host = to.Host
	}
	return news
}

// isSlug reports whether segment is made of a text of the change, with or without an id.
func (c Change) isSlug(segment string) bool {
	slug := words.Of(strings.Trim(segment, "0123456789"))
	isOneWord := len(strings.Fields(string(slug))) == 1 // "error" is in many texts
	return slices.ContainsFunc(c.texts, func(text words.Phrase) bool {
		return text == slug || !isOneWord && holds(text, slug)
	})
}

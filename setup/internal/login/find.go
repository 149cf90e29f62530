package login

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/notice"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/words"
)

// maxLooks is how many pages are opened to find where a site asks for a password.
const maxLooks = 12

// usualPaths are tried when nothing leads to a sign-in, as after a bare 403.
var usualPaths = []string{"/login", "/"}

// Wanted reports whether err, the refusal of a page to someone who has not signed
// in, may be the site's way of asking them to.
func Wanted(err error) bool {
	code := types.CodeOf(err)
	return code == types.AuthRequired || code == types.APIDenied
}

// AsksOnlyForPassword reports whether resp is a sign-in page that takes no user name.
func AsksOnlyForPassword(resp *net.Response) bool {
	t := &tab{}
	shown := t.show(resp, nil).page
	f := t.signInForm(shown)
	if f == nil || !notice.AsksToSignIn(shown) {
		return false
	}
	user, password := f.Credentials()
	return user == nil && password != nil
}

// A tab goes from page to page within one site, and keeps its cookies.
type tab struct {
	*attempt
	site  *url.URL
	next  net.Request // what the next request is like
	known *spec.Login // the form's fields, if a definition names them

	scriptedPages []*url.URL // where scripts may ask for the password, likeliest first
	withPasswords int        // how many of those have a box for it as they come
}

func (a *attempt) newTab(start net.Request, known *spec.Login) *tab {
	return &tab{attempt: a, site: start.URL, next: start, known: known}
}

// A view is an answer, with its page if it is one.
type view struct {
	*net.Response
	page    *page.Page
	refusal error
}

// isOwn reports whether u is on the site, which may have moved to HTTPS.
func (t *tab) isOwn(u *url.URL) bool {
	return address.SameSite(u, t.site) || address.IsUpgrade(t.site, u)
}

// show takes note of an answer.
func (t *tab) show(resp *net.Response, refusal error) *view {
	t.next.Cookies, t.next.PublicOnly = resp.Cookies, t.next.PublicOnly || !resp.Private
	v := &view{Response: resp, refusal: refusal}
	if contentType := resp.Header.Get("Content-Type"); page.IsHTML(contentType, resp.Body) {
		v.page, _ = page.Parse(resp.URL, contentType, resp.Body) // past the parser's limits, it has no form
	}
	return v
}

// open returns the answer at u, even if that is a refusal.
func (t *tab) open(ctx context.Context, u *url.URL) (*view, error) {
	req := t.next
	req.URL = u
	resp, err := t.home.Fetch(ctx, req)
	t.trace(http.MethodGet, u, resp, "opened, to sign in")
	code := types.CodeOf(err)
	if resp == nil || code == types.BlockedBySite || code == types.SiteRateLimited {
		return nil, err
	}
	return t.show(resp, err), nil
}

// trace tells the person of a request, without its values, if they want to know. resp may be nil.
func (t *tab) trace(method string, u *url.URL, resp *net.Response, why string) {
	outcome := "no answer"
	if resp != nil {
		outcome = strconv.Itoa(resp.Status)
	}
	person.Trace(t.person, fmt.Sprintf("%s %s: %s; %s", method, route.WithoutValues(u, nil), outcome, why))
}

// A prompt is where a site asks for a password: by a form, or by an HTTP scheme.
type prompt struct {
	*view
	form   *form.Form
	scheme string
}

// A search looks for a prompt.
type search struct {
	*tab
	queue, seen []string
	further     []string // what the pages lead to, one of which may be for members
	sideBox     *prompt  // a form at the side of a page, which may work only with its scripts
	obstacle    error    // the likeliest reason why there is no prompt
}

// findPrompt looks at first, and at what that leads to. It returns nil if the
// site asks nowhere.
func (t *tab) findPrompt(ctx context.Context, first *view) (*prompt, error) {
	s := &search{tab: t, seen: []string{first.URL.String()}}
	for _, usual := range usualPaths {
		s.queue = append(s.queue, t.site.ResolveReference(&url.URL{Path: usual}).String())
	}
	s.queue = append(s.queue, lastGuesses(first)...)
	found := s.lookAt(first)
	for looks := 0; found == nil && looks < maxLooks; looks++ {
		u := s.pop()
		if u == nil {
			break
		}
		v, err := t.open(ctx, u)
		if types.CodeOf(err) == types.BadURL { // it might change something, so it was not opened
			continue
		} else if err != nil {
			return nil, err
		}
		s.seen = append(s.seen, v.URL.String())
		found = s.lookAt(v)
	}
	if found != nil {
		return found, nil
	} else if s.sideBox != nil {
		return s.sideBox, nil
	}
	return nil, s.obstacle
}

var ownPageWords = words.NewList(`preferences my_account`)

// lastGuesses are where a site may ask that has no link to its sign-in: below its
// own path, or at a page that only a member can have.
func lastGuesses(first *view) []string {
	below := first.URL.JoinPath("login")
	below.RawQuery = ""
	var guesses []string
	if path.Ext(first.URL.Path) == "" {
		guesses = append(guesses, below.String())
	}
	if first.page == nil {
		return guesses
	}
	for _, link := range first.page.Evidence() {
		if words.Of(link.Label).Is(ownPageWords) && link.Handler == "" && address.SameOrigin(link.URL, first.URL) {
			return append(guesses, link.URL.String())
		}
	}
	return guesses
}

// pop returns the next address that has not been seen, or nil.
func (s *search) pop() *url.URL {
	waiting := s.queue
	if s.sideBox == nil && s.obstacle == nil {
		waiting = slices.Concat(s.queue, s.further)
	}
	for _, next := range waiting {
		if u, err := url.Parse(next); err == nil && !slices.Contains(s.seen, next) {
			s.seen = append(s.seen, next)
			return u
		}
	}
	return nil
}

// lookAt returns the prompt that v is, or else queues what v leads to.
func (s *search) lookAt(v *view) *prompt {
	if !s.isOwn(v.URL) {
		s.lead(v.URL)
		return nil
	}
	s.noteScripts(v)
	f := s.signInForm(v.page)
	links := linksToSignIn(v.page)
	switch scheme := schemeFor(v.Response); {
	case f != nil && (len(links) == 0 || s.known != nil || notice.AsksToSignIn(v.page)):
		return &prompt{view: v, form: f}
	case f != nil && s.sideBox == nil:
		s.sideBox, s.queue = &prompt{view: v, form: f}, nil // there is no need to guess any more
	case scheme != "":
		return &prompt{view: v, scheme: scheme}
	case v.UnsupportedScheme() != nil:
		s.obstacle = v.UnsupportedScheme()
	case v.Location() != nil:
		s.lead(v.Location())
	case v.Status >= http.StatusInternalServerError && address.IsSignIn(v.URL) && s.obstacle == nil && !isGuess(v.URL):
		s.obstacle = types.Errorf(types.RequestFailed, "the sign-in page at %s fails with HTTP %d", address.Bare(v.URL), v.Status).
			Fix("try again once that page opens in a browser")
	case v.page != nil && s.obstacle == nil && hasPasswordBox(v.page):
		s.obstacle = s.cannot(types.AuthRequired, "the sign-in at %s is sent by scripts, not by a form that posts",
			address.Bare(v.URL))
		if address.IsSignIn(v.URL) { // a guess could only find a sign-in to something else
			s.queue = nil
		}
	}
	for _, u := range slices.Backward(links) {
		s.lead(u)
	}
	s.further = append(s.further, waysInward(v)...)
	return nil
}

// isGuess reports whether u is tried even if nothing leads there.
func isGuess(u *url.URL) bool { return slices.Contains(usualPaths, u.Path) }

// waysInward returns the first few menu entries and records that v links to. A form
// comes first, since a site that anyone may read asks who is there only for that.
func waysInward(v *view) []string {
	if v.page == nil || v.refusal != nil {
		return nil
	}
	var forms, ways []string
	for _, link := range v.page.Evidence() {
		isOwn := address.SameOrigin(link.URL, v.URL) && !isSamePage(link.URL, v.URL)
		switch {
		case !isOwn || !policy.MayOpenLink(link).Allowed:
		case policy.ShowsForm(link) && forms == nil:
			forms = append(forms, link.URL.String())
		case (link.Role == page.Menu || link.Role == page.Record) && len(ways) < maxLinksTried:
			ways = append(ways, link.URL.String())
		}
	}
	return append(forms, ways...)
}

// lead has u opened next, if it is on the site.
func (s *search) lead(u *url.URL) {
	if s.isOwn(u) {
		s.queue = slices.Insert(s.queue, 0, u.String())
	} else if s.obstacle == nil {
		s.obstacle = s.signsInElsewhere(u)
	}
}

func (t *tab) signsInElsewhere(u *url.URL) error {
	return t.cannot(types.AuthRequired, "%s signs people in at another site, %s, and itda sends no password there",
		t.site.Host, u.Host)
}

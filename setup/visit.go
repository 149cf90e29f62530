package setup

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/login"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	maxFrames     = 4
	maxFrameDepth = 2
)

// A visit is one look at a site, to draft from what it shows.
type visit struct {
	*Manager
	person  person.Person
	options draft.Options // Name is always set
	sources *install.Sources
	notes   []string

	pages   []*extract.Answer // to draft from
	last    *net.Response     // the latest answer to a page, a refusal included
	public  bool              // the site is on a public address, so nothing it names may be private
	stopped bool              // the site refused itda, so nothing more is sent

	// user, if set, is signed in when a page asks for it. Without one, a frame that
	// asks stops the visit if framesCount, and is otherwise noted.
	user        string
	password    SecretReader
	framesCount bool
	auth        *spec.Auth // once signed in
	credential  *net.Credential
	session     map[string]vault.Secret // just made, and not stored yet
}

func (m *Manager) newVisit(first *url.URL, o draft.Options, p person.Person) (*visit, error) {
	o.Name = cmp.Or(strings.ToLower(strings.TrimSpace(o.Name)), draft.SiteName(first))
	if !spec.IsID(o.Name) || o.Name == "itda" {
		return nil, types.Errorf(types.BadRequest, "%q cannot be a site's name", text.Line(o.Name, 80)).
			Fix("use lower-case letters, digits and -, starting with a letter")
	}
	return &visit{Manager: m, person: p, options: o, sources: install.NewSources(o)}, nil
}

func (v *visit) request(u *url.URL) net.Request {
	header := http.Header{"Accept": {"text/html,application/xhtml+xml,*/*;q=0.8"}}
	if v.options.Lang != "" {
		header.Set("Accept-Language", v.options.Lang)
	}
	return net.Request{URL: u, Header: header, Name: v.options.Name, Credential: v.credential, PublicOnly: v.public}
}

// fetch sends one request, unless the site has refused an earlier one.
func (v *visit) fetch(ctx context.Context, req net.Request) (*net.Response, error) {
	if v.stopped {
		return nil, types.Errorf(types.BlockedBySite, "%s refused an earlier request", req.URL.Host).Fix("try again later")
	}
	resp, err := v.home.Fetch(ctx, req)
	code := types.CodeOf(err)
	v.stopped = (code == types.BlockedBySite || code == types.SiteRateLimited) && (v.last == nil || address.SameSite(v.last.URL, req.URL))
	return resp, err
}

// document fetches something that is not a page, and returns nil if that fails.
func (v *visit) document(ctx context.Context, u *url.URL) *extract.Answer {
	req := v.request(u)
	req.Direct = true
	req.Header.Set("Accept", "application/json, application/yaml, application/linkset+json, */*;q=0.8")
	stopped := v.stopped
	resp, err := v.fetch(ctx, req)
	if types.CodeOf(err) == types.BlockedBySite { // a guessed address often is, on a site whose pages are not
		v.stopped = stopped
	}
	if err != nil {
		return nil
	}
	return extract.New(resp.URL, resp.Header, resp.Body)
}

// page fetches one page, signing in first if it asks and the person gave a user.
func (v *visit) page(ctx context.Context, u *url.URL) (*extract.Answer, error) {
	resp, err := v.fetch(ctx, v.request(u))
	if resp != nil {
		v.last, v.public = resp, v.public || !resp.Private
	}
	if login.Wanted(err) && v.user != "" && v.auth == nil {
		if err := v.signIn(ctx, cmp.Or(resp.Location(), u)); err != nil {
			return nil, err
		}
		return v.page(ctx, u)
	}
	if types.CodeOf(err) == types.AuthRequired || login.Wanted(err) && v.auth == nil {
		at := install.Shareable(u)
		types.AsError(err).Fix("%s; for single sign-on, %s and sign in there",
			remedy.Setup(at).With("--user").Blank("name"), remedy.Record(at).With("--install"))
	}
	if err != nil {
		return nil, err
	}
	return extract.New(resp.URL, resp.Header, resp.Body), nil
}

// open reads a page that the person named, and the frames that it is a shell for.
func (v *visit) open(ctx context.Context, u *url.URL) error {
	v.sources.Pages = append(v.sources.Pages, install.Shareable(u))
	top, err := v.page(ctx, u)
	if err != nil {
		return err
	}
	var followed []string
	pages, err := v.frames(ctx, top, 0, &followed)
	if len(followed) > 0 {
		person.Tell(v.person, "Followed %s: %s.", text.Count(len(followed), "frame"), strings.Join(followed, ", "))
	}
	// A menu's frame often comes before the content's, which should name the site.
	slices.SortStableFunc(pages, func(a, b *extract.Answer) int { return interest(b) - interest(a) })
	v.pages = append(v.pages, pages...)
	return err
}

func interest(a *extract.Answer) int {
	switch summary := webpage.Summarize(a); {
	case summary.Record != nil:
		return 2
	case !summary.TitleOnly:
		return 1
	}
	return 0
}

// frames returns the pages that a stands for: its frames' if it is a shell, else itself.
func (v *visit) frames(ctx context.Context, a *extract.Answer, depth int, followed *[]string) ([]*extract.Answer, error) {
	summary := webpage.Summarize(a)
	for _, other := range summary.OtherFrames {
		v.notes = append(v.notes, "Left out the frame "+address.Bare(other)+": it is on another origin.")
	}
	var pages []*extract.Answer
	for _, u := range summary.Frames {
		if !summary.Shell || depth == maxFrameDepth || len(*followed) == maxFrames {
			break
		}
		*followed = append(*followed, u.EscapedPath())
		frame, err := v.page(ctx, u)
		switch code := types.CodeOf(err); {
		case code == types.AuthRequired && v.framesCount, ctx.Err() != nil, code == types.IdentityUnavailable:
			return nil, err
		case code == types.AuthRequired:
			v.notes = append(v.notes, "Left out the frame "+u.EscapedPath()+": it leads to a sign-in.")
		case err != nil || len(bytes.TrimSpace(frame.Body())) == 0:
			v.notes = append(v.notes, "Left out the frame "+u.EscapedPath()+": it answered with nothing.")
		default:
			inner, err := v.frames(ctx, frame, depth+1, followed)
			if err != nil {
				return nil, err
			}
			pages = append(pages, inner...)
		}
	}
	if pages == nil {
		return []*extract.Answer{a}, nil
	}
	return pages, nil
}

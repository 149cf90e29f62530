package setup

import (
	"context"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/openapi"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/login"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// A visitor is who a visit goes as.
type visitor struct {
	answers login.Answers // with a User, the visit signs in
	tried   bool          // to sign in, which is done once
	auth    *spec.Auth    // once signed in
	session credential.Unsaved
	landing *url.URL   // where the sign-in led, if that is a page
	beside  []*url.URL // the frames beside that page
	// description is the site's OpenAPI document, if that is what says how to sign in.
	description *extract.Answer
}

// maySignIn reports whether the person has given a user, or the site needs none.
func (v *visit) maySignIn() bool {
	if v.tried {
		return false
	}
	return v.answers.User != "" || v.answers.Read != nil && v.last != nil && login.AsksOnlyForPassword(v.last)
}

func (v *visitor) failedToSignIn() bool { return v.tried && v.auth == nil }

// keep holds a secret until the site is saved.
func (v *visitor) keep(name string, secret vault.Secret) {
	if v.session == nil {
		v.session = credential.Unsaved{}
	}
	v.session[name] = secret
}

// showCertificate has the visit use the client certificate in a file.
func (v *visit) showCertificate(ctx context.Context, file string, site *url.URL) error {
	secret, err := login.ReadCertificate(file, site)
	if err != nil {
		return err
	}
	v.keep(spec.CertificateSecret, secret)
	certificate, err := v.home.Credentials.Certificate(ctx, v.options.Name, types.DefaultAccount, site, v.session)
	if err != nil {
		return err
	}
	v.explorer.Certificate = certificate.For
	return v.home.Vault.Ready(ctx)
}

// openAsUser opens the page that the person named, and signs in if they gave a
// user, whether or not the page asks for that.
func (v *visit) openAsUser(ctx context.Context, u *url.URL) error {
	unread := v.open(ctx, u)
	mayBePrivate := unread == nil || types.CodeOf(unread) == types.NotFound
	if v.maySignIn() && mayBePrivate {
		// Opening the sign-in page again would end some sites' sessions.
		leadsToSignIn := onlyLeadsToSignIn(u, v.last.URL)
		if err := v.signIn(ctx, u, unread); err != nil {
			return err
		}
		if leadsToSignIn && v.landing != nil && v.startAtLanding(ctx) == nil {
			v.sources.FrontSignsIn = true
			return nil
		}
		unread = v.startAt(ctx, u)
	}
	if !v.goesOnFromLanding(u, unread) {
		return unread
	}
	if v.startAtLanding(ctx) == nil {
		return nil
	}
	return v.startAt(ctx, u)
}

// onlyLeadsToSignIn reports whether u, which has led to landed, is the sign-in page
// or the front of the application that has it.
func onlyLeadsToSignIn(u, landed *url.URL) bool {
	isItsFolder := u.RawQuery == "" && path.Clean(u.Path) == path.Dir(landed.Path)
	hasMoved := (isFront(u) || isItsFolder) && landed.Path != u.Path
	return address.IsSignIn(u) || hasMoved && address.IsSignIn(landed)
}

// goesOnFromLanding reports whether the page where the sign-in led is a better
// start than u, which has just been opened. It is, unless u is a page of its own.
func (v *visit) goesOnFromLanding(u *url.URL, unread error) bool {
	if v.landing == nil || v.isStopped() || unread == nil && address.Bare(v.landing) == address.Bare(v.last.URL) {
		return false
	}
	return isFront(u) || address.IsSignIn(u) || types.CodeOf(unread) == types.AuthRequired
}

// landInstead returns the page where the sign-in led, if the front address may be
// nothing but a way to the sign-in page, where asked ended. Opening that page
// again would end some sites' sessions.
func (v *visit) landInstead(ctx context.Context, front explore.Lead, asked *net.Response) *extract.Answer {
	location := asked.Header.Get("Location")
	comesBack := asked.URL.RawQuery != "" || strings.Contains(location, "?") // as with ?next=/
	if v.landing == nil || !front.Given || !isFront(front.URL) || comesBack {
		return nil
	}
	landed, err := v.page(ctx, explore.Lead{URL: v.landing, Given: true})
	if err != nil {
		return nil
	}
	v.sources.Pages[len(v.sources.Pages)-1], v.sources.FrontSignsIn = install.Shareable(v.landing), true
	return landed
}

// startAt opens u in place of the pages so far.
func (v *visit) startAt(ctx context.Context, u *url.URL) error {
	v.pages, v.notes, v.sources.Pages = nil, nil, nil
	return v.open(ctx, u)
}

// startAtLanding opens where the sign-in led, in place of the pages so far.
func (v *visit) startAtLanding(ctx context.Context) error {
	err := v.startAt(ctx, v.landing)
	for _, frame := range v.beside {
		if err == nil {
			_ = v.open(ctx, frame) // the first frame is enough to go on from
		}
	}
	return err
}

// signIn signs in to the site of u, whose answer was v.last and amounts to refusal.
func (v *visit) signIn(ctx context.Context, u *url.URL, refusal error) error {
	v.tried = true
	if refusal == nil && !address.IsSignIn(v.last.URL) { // the site may have moved
		u = v.last.URL
	}
	site := login.Site{Request: v.request(u), Answer: v.last, Refusal: refusal, PasswordFlow: v.passwordFlow}
	way, err := login.Discover(ctx, v.home, site, v.answers, v.person)
	if err != nil {
		return err
	}
	if way.Origin != address.Origin(v.last.URL) {
		way.Auth.Origin = way.Origin
	}
	v.landing, v.beside = way.Landing, way.Beside
	v.explorer.Storage, v.explorer.Cookies = way.Storage, way.Cookies
	v.keep(way.Auth.Secret(), way.Secret)
	return v.use(ctx, &spec.Spec{Site: spec.Site{Name: v.options.Name, BaseURL: way.Origin}}, &way.Auth)
}

// passwordFlow looks for a token endpoint in the site's description of its API.
func (v *visit) passwordFlow(ctx context.Context) *spec.Auth {
	shown := extract.New(v.last.URL, v.last.Header, v.last.Body)
	description := shown
	if !openapi.Is(shown.Body()) {
		description = v.explorer.Description(ctx, []*extract.Answer{shown})
	}
	if description == nil {
		return nil
	}
	auth := openapi.PasswordFlow(description.Body(), description.URL().String(), v.options)
	if auth != nil {
		v.description = description
	}
	return auth
}

// draftDescription drafts from the description that was given, or that the visit signed in by.
func (v *visit) draftDescription(ctx context.Context, description *extract.Answer) (*Candidate, error) {
	v.pages, v.sources.Pages = nil, nil
	v.sources.Description = install.Shareable(description.URL())
	d, err := openapi.Draft(description.Body(), v.sources.Description, v.options)
	if err != nil {
		return nil, err
	}
	switch {
	case description == v.description: // it declares that sign-in itself
		v.sources.Auth = ""
	case address.SameOrigin(install.BaseOf(d.Spec), description.URL()):
		v.lendSignIn(ctx, d)
	default: // the sign-in is not for that server
		v.sources.Auth, v.session = "", nil
	}
	return v.finish(d)
}

// adviseSignIn gives the refusal of the page at u its remedy, which is never the
// command that has just been run.
func (v *visit) adviseSignIn(u *url.URL, refusal *types.Error) {
	at := install.Shareable(u)
	byHand := remedy.Record(at).With("--install")
	switch {
	case refusal.Code == types.AuthRequired && refusal.Paused != nil: // no password will help
	case v.tried && refusal.Code == types.AuthRequired:
		refusal.Message += ", though itda has just signed in"
		refusal.Fix("check that the account may see that page; or %s and sign in there", byHand)
	case refusal.Code == types.AuthRequired || login.Wanted(refusal) && v.auth == nil:
		refusal.Fix("%s; for single sign-on, %s and sign in there", remedy.Setup(at).With("--user").Blank("name"), byHand)
	}
}

// use has the rest of the visit go signed in.
func (v *visit) use(ctx context.Context, s *spec.Spec, auth *spec.Auth) (err error) {
	v.auth, v.sources.Auth = auth, auth.Name
	id := credential.Identity{Spec: s, Auth: auth, Account: types.DefaultAccount}
	v.explorer.Credential, err = v.home.Credentials.Require(ctx, id, v.session)
	return err
}

// signActions has the actions of d sign in as the visit did, but for those that
// need a credential of another kind.
func (v *visit) signActions(d *draft.Draft) {
	if v.auth == nil {
		return
	}
	auth := *v.auth
	d.Spec.Auth = slices.DeleteFunc(d.Spec.Auth, func(a spec.Auth) bool {
		isSamePassword := a.Scheme != "" && a.Scheme == auth.Scheme
		return a.SendsCookies() || isSamePassword || a.Name == auth.Name
	})
	d.Spec.Auth = append(d.Spec.Auth, auth)
	for i := range d.Spec.Operations {
		op := &d.Spec.Operations[i]
		if d.Spec.AuthOf(op) == nil {
			op.Auth = auth.Name
		}
		if source, key := auth.Source(); source == "query" {
			dropSessionInput(op, key)
		}
	}
}

// dropSessionInput removes the input for a session that rides in the site's links.
func dropSessionInput(op *spec.Operation, key string) {
	op.Query = slices.DeleteFunc(op.Query, func(in spec.Input) bool { return in.WireName() == key })
	if op.Body != nil {
		op.Body.Form = slices.DeleteFunc(op.Body.Form, func(in spec.Input) bool {
			return in.WireName() == key && !in.FromStep()
		})
	}
}

package setup

import (
	"context"
	"net/url"
	"slices"

	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/login"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// signIn sends the sign-in form at u, or near it.
func (v *visit) signIn(ctx context.Context, u *url.URL) error {
	if err := v.home.Vault.Ready(ctx); err != nil {
		return err
	}
	if v.last != nil && !address.SameSite(u, v.last.URL) {
		return types.Errorf(types.AuthRequired, "%s signs people in at another site, %s", v.last.URL.Host, u.Host).
			Fix("%s and sign in there", remedy.Record(install.Shareable(v.last.URL)).With("--install"))
	}
	form, err := v.findForm(ctx, u)
	if err != nil {
		return err
	}
	outcome, err := submit(ctx, form, v.user, v.options.Name, "", v.password)
	if err != nil {
		return err
	}
	person.Tell(v.person, "Signed in as %s.", v.user)
	formPage, _ := url.Parse(install.Shareable(form.Page)) // it was a URL a moment ago
	auth := &spec.Auth{
		Name: spec.SessionSecret, Kind: spec.AuthBrowser, ValueFrom: outcome.ValueFrom,
		Login: &spec.Login{Path: formPage.RequestURI(), User: form.User, Password: form.Password},
	}
	if !address.SameOrigin(form.Page, v.last.URL) {
		auth.Origin = address.Origin(form.Page)
	}
	secret := vault.Secret{Value: outcome.Encode(), Scope: address.Site(form.Page)}
	v.session = map[string]vault.Secret{spec.SessionSecret: secret}
	return v.use(ctx, &spec.Spec{Site: spec.Site{Name: v.options.Name, BaseURL: address.Origin(form.Page)}}, auth)
}

// findForm looks for the sign-in form at u. A bare 401 or 403 names none, so it
// goes on to the usual address and to the front page.
func (v *visit) findForm(ctx context.Context, u *url.URL) (*login.Form, error) {
	form, err := login.Find(ctx, v.home.Parts, v.request(u), nil)
	if types.CodeOf(err) != types.AuthRequired {
		return form, err
	}
	for _, path := range []string{"/login", "/"} {
		form, other := login.Find(ctx, v.home.Parts, v.request(u.ResolveReference(&url.URL{Path: path})), nil)
		if code := types.CodeOf(other); code != types.AuthRequired && code != types.NotFound {
			return form, other
		}
	}
	return nil, err
}

// use has the rest of the visit go signed in.
func (v *visit) use(ctx context.Context, s *spec.Spec, auth *spec.Auth) (err error) {
	v.auth, v.sources.Auth = auth, auth.Name
	id := credential.Identity{Spec: s, Auth: auth, Account: types.DefaultAccount}
	v.explorer.Credential, err = v.home.Credentials.Require(ctx, id, v.session)
	return err
}

// signInAnyway signs in to a site whose page opened without, and opens it again.
func (v *visit) signInAnyway(ctx context.Context, u *url.URL) error {
	if err := v.signIn(ctx, v.last.URL); err != nil {
		return err
	}
	v.pages, v.notes, v.sources.Pages = nil, nil, nil
	return v.open(ctx, u)
}

// signActions has every action of d sign in as the visit did.
func (v *visit) signActions(d *draft.Draft) {
	if v.auth == nil {
		return
	}
	auth := *v.auth
	d.Spec.Auth = append(slices.DeleteFunc(d.Spec.Auth, func(a spec.Auth) bool { return a.Kind == spec.AuthBrowser || a.Name == auth.Name }), auth)
	kind, key := auth.Source()
	for i := range d.Spec.Operations {
		op := &d.Spec.Operations[i]
		if d.Spec.AuthOf(op) == nil {
			op.Auth = auth.Name
		}
		if kind == "query" { // the session rides in the site's links, and is no input
			isSession := func(in spec.Input) bool { return in.WireName() == key }
			if op.Query = slices.DeleteFunc(op.Query, isSession); op.Body != nil {
				op.Body.Form = slices.DeleteFunc(op.Body.Form, func(in spec.Input) bool { return isSession(in) && !in.FromStep() })
			}
		}
	}
}

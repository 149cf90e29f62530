// Package login signs a person in through a site's own form.
//
// [Find] opens the form and [Form.Submit] sends it. That is the only change that
// itda sends without an approval: the person has just typed the password for it.
package login

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/htmlform"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// A Form is a sign-in form as the site has just served it.
type Form struct {
	Page           *url.URL
	User, Password string // the names of its two fields

	parts *runtime.Parts
	form  *htmlform.Form
	req   net.Request // with the page's cookies
}

// Wanted reports whether err, the refusal of a page to someone who has not signed
// in, may be the site's way of asking them to.
func Wanted(err error) bool {
	code := types.CodeOf(err)
	return code == types.AuthRequired || code == types.APIDenied
}

// Find opens the page that req asks for, and finds the sign-in form on it or one
// redirect or link away. known, which may be nil, names its fields.
func Find(ctx context.Context, parts *runtime.Parts, req net.Request, known *spec.Login) (*Form, error) {
	site := req.URL
	for range 3 {
		resp, err := parts.Fetch(ctx, req)
		if resp == nil || err != nil && !Wanted(err) {
			return nil, err
		}
		page := extract.New(resp.URL, resp.Header, resp.Body)
		req.Cookies, req.PublicOnly = resp.Cookies, !resp.Private
		if f := formOn(page, known); f != nil {
			f.parts, f.req = parts, req
			return f, f.checkTarget(site)
		}
		if req.URL = cmp.Or(resp.Location(), linkToSignIn(page)); req.URL == nil {
			break
		}
	}
	return nil, types.Errorf(types.AuthRequired, "%s shows no sign-in form that itda can fill in", address.Bare(site)).
		Fix("sign in yourself in a browser window: %s, or for a new site, %s",
			remedy.Run("login").Blank("site").With("--browser"), remedy.Record("").With("--install"))
}

func formOn(page *extract.Answer, known *spec.Login) *Form {
	if known == nil {
		if form, user, password := htmlform.SignIn(page); form != nil {
			return &Form{Page: page.URL(), User: user, Password: password, form: form}
		}
		return nil
	}
	for _, form := range htmlform.All(page) {
		has := func(name string) bool {
			return name == "" || slices.ContainsFunc(form.Controls, func(c htmlform.Control) bool { return c.Name == name })
		}
		if has(known.User) && has(known.Password) && form.Method == http.MethodPost {
			return &Form{Page: page.URL(), User: known.User, Password: known.Password, form: form}
		}
	}
	return nil
}

func linkToSignIn(page *extract.Answer) *url.URL {
	doc, err := page.Document()
	if err != nil {
		return nil
	}
	links, _ := css.Compile("a[href], iframe[src], frame[src]") // a constant
	for _, link := range links.All(doc) {
		href, _ := css.Attr(link, "href")
		src, _ := css.Attr(link, "src")
		if u := page.Resolve(cmp.Or(href, src)); u != nil && address.IsSignIn(u) && address.SameSite(u, page.URL()) && *u != *page.URL() {
			return u
		}
	}
	return nil
}

// checkTarget refuses a form that would take the password anywhere but to site.
func (f *Form) checkTarget(site *url.URL) error {
	action := f.form.Action
	if action == nil || f.form.Method != http.MethodPost || !address.SameSite(action, site) || site.Scheme == "https" && action.Scheme != "https" {
		return types.Errorf(types.UnsafeTarget, "the sign-in form does not post to %s itself, so itda will not send it a password", address.Site(site)).
			Fix("sign in yourself in a browser window: %s, or for a new site, %s",
				remedy.Run("login").Blank("site").With("--browser"), remedy.Record("").With("--install"))
	}
	return nil
}

// An Outcome is a session, and what carries it.
type Outcome struct {
	credential.Session
	ValueFrom string // for a definition: cookie:<name>, query:<key> or ""
}

// Submit sends the form once. queryKey names the key of a session that travels in
// addresses; if it is "", one is looked for only when no cookie changes.
func (f *Form) Submit(ctx context.Context, user, password, queryKey string) (*Outcome, error) {
	change, err := f.render(user, password)
	if err != nil {
		return nil, err
	}
	resp, err := f.parts.Net.SendOnce(ctx, change)
	var hidden redact.Redactor
	hidden.Add(password)
	refused := types.Errorf(types.AuthRequired, "%s did not accept that user name and password", f.Page.Host).
		Fix("check them and try again; if the site asks for more, sign in with --browser")
	switch code := types.CodeOf(err); {
	case code == types.AuthRequired || code == types.APIDenied || code == types.SiteRejected:
		return nil, refused
	case err != nil:
		return nil, hidden.Error(err)
	}
	redirect, landing := resp.Location(), resp
	if redirect != nil && address.SameSite(redirect, f.Page) {
		next := f.req
		next.URL, next.Cookies = redirect, resp.Cookies
		if first, _ := f.parts.Fetch(ctx, next); first != nil { // the sign-in stands even if this page fails
			landing = first
		}
	}
	outcome := f.session(landing, redirect, queryKey)
	shownAgain := formOn(extract.New(landing.URL, landing.Header, landing.Body), nil) != nil
	sentBack := landing.Location() != nil && address.IsSignIn(landing.Location())
	if shownAgain || sentBack || redirect == nil && (outcome.ValueFrom == "" || landing.RefusalInBody() != nil) || len(outcome.Cookies) == 0 && outcome.Query == "" {
		return nil, refused
	}
	return outcome, nil
}

// render fills the form in as an action would be, so that it has the page's
// encoding and no value is taken for a placeholder.
func (f *Form) render(user, password string) (*net.Change, error) {
	fields := slices.DeleteFunc(f.form.Fields(), func(p spec.Pair) bool { return p.Name == f.User || p.Name == f.Password })
	if f.User != "" {
		fields = append(fields, spec.Pair{Name: f.User, Value: user})
	}
	values := spec.Values{Op: &spec.Operation{Method: http.MethodPost, Path: "/", Body: &spec.Body{Charset: f.form.Charset}}}
	for i, field := range append(fields, spec.Pair{Name: f.Password, Value: password}) {
		name := strconv.Itoa(i)
		values.Op.Body.Form = append(values.Op.Body.Form, spec.Input{Name: name, Wire: field.Name})
		values.Given = append(values.Given, jsontree.Member{Key: name, Value: jsontree.String(field.Value)})
	}
	if f.form.Multipart {
		values.Op.Body.Multipart = &spec.Multipart{Fields: values.Op.Body.Form}
	}
	rendered, err := (&spec.Spec{Site: spec.Site{BaseURL: address.Origin(f.form.Action)}}).Render(values)
	if err != nil {
		return nil, err
	}
	req := f.req
	req.Method, req.URL, req.Body, req.Header, req.Trial = http.MethodPost, f.form.Action, rendered.Body, rendered.Header, true
	maps.Copy(req.Header, f.req.Header)
	req.Header.Set("Referer", address.Bare(f.Page))
	return &net.Change{Request: req}, nil
}

// session finds what the sign-in handed out.
func (f *Form) session(landing *net.Response, redirect *url.URL, queryKey string) *Outcome {
	o := &Outcome{Session: credential.Session{Cookies: landing.Cookies.Within(f.Page, f.parts.Clock.Now())}}
	changed := slices.DeleteFunc(slices.Clone(o.Cookies), func(c net.Cookie) bool { return f.req.Cookies.Value(c.Name) == c.Value })
	if len(changed) > 0 {
		likeliest := slices.IndexFunc(changed, func(c net.Cookie) bool { return c.HTTPOnly && redact.Opaque(c.Value) })
		o.ValueFrom = "cookie:" + changed[max(likeliest, 0)].Name
	}
	if queryKey == "" && o.ValueFrom != "" {
		return o
	}
	addresses := landing.URL.String() + " " + string(landing.Body)
	if redirect != nil {
		addresses = redirect.String() + " " + addresses
	}
	for _, pair := range regexp.MustCompile(`[?&;]([\w.-]+)=([^&;#\s"'<>]+)`).FindAllStringSubmatch(addresses, -1) {
		key := pair[1]
		if value, err := url.QueryUnescape(pair[2]); err == nil && (key == queryKey || queryKey == "" && redact.IsSessionName(key) && redact.Opaque(value)) {
			o.Query, o.ValueFrom = value, "query:"+key
			break
		}
	}
	return o
}

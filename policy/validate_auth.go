package policy

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
)

func (c checker) auth(a *spec.Auth, earlier []spec.Auth) {
	isTaken := slices.ContainsFunc(earlier, func(e spec.Auth) bool { return e.Name == a.Name })
	c.require(!isTaken, "name", "another entry is called %q", a.Name)
	switch a.Kind {
	case spec.AuthHeader:
		c.headerAuth(a)
	case spec.AuthQuery, spec.AuthBody:
		c.require(a.Key != "", "key", "is required for kind %s", a.Kind)
		c.keySource(a)
	case spec.AuthBrowser:
		c.browserAuth(a)
	case spec.AuthOAuth:
		c.oauth(a)
	}
	if a.HasSecret() {
		c.keysOfOtherKinds(a)
	}
	if a.Login != nil && a.Login.Path != "" {
		path, _, _ := strings.Cut(a.Login.Path, "?")
		c.path("login.path", path)
	}
	if a.Origin != "" && !isBareOrigin(a.Origin) {
		c.badURL("origin", "must be a bare origin, like https://api.example.com")
	}
	if read := c.read("verify", a.Verify, nil); read != nil {
		c.require(read.Auth == a.Name, "verify", "%s must have auth: %s", read.Name, a.Name)
	}
}

func isBareOrigin(written string) bool {
	u, err := address.Parse(written)
	return err == nil && u.Path == "" && !strings.ContainsAny(written, "?#")
}

func (c checker) keysOfOtherKinds(a *spec.Auth) {
	ofOAuth := a.Flow + a.ClientID + a.TokenURL + a.AuthorizeURL + a.RedirectURL + a.DeviceURL + strings.Join(a.Scopes, "")
	c.require(a.Kind == spec.AuthHeader || a.Header+a.Prefix+a.Scheme == "", "kind",
		"header, prefix and scheme are for kind header")
	c.require(a.Kind == spec.AuthQuery || a.Kind == spec.AuthBody || a.Key == "", "key", "is for kind query or body")
	c.require(a.Kind == spec.AuthOAuth || ofOAuth == "", "kind",
		"flow, client_id, scopes and their addresses are for kind oauth")
	c.require(a.Kind == spec.AuthHeader || a.HeaderFor == nil, "header_for", "is for kind header")
	c.require(a.Scheme != "" || a.UserLabel+a.PasswordLabel == "", "scheme", "is needed for user_label and password_label")
	takesPassword := a.SendsCookies() || a.Scheme != "" || a.Kind == spec.AuthHeader && a.HasScriptedLogin()
	c.require(a.Login == nil || takesPassword, "login", "is for kind browser, or a header with a scheme or scripted: true")
}

func (c checker) headerAuth(a *spec.Auth) {
	if c.require(a.Header != "", "header", "is required for kind header") {
		c.headerName("header", a.Header)
	}
	c.require(httpguts.ValidHeaderFieldValue(a.Prefix), "prefix", "holds a line break or a control character")
	for _, other := range a.HeaderFor {
		c.headerName("header_for."+other.Name, other.Name)
		c.pattern("header_for."+other.Name, other.Value)
	}
	c.require(a.HeaderFor == nil || a.Scheme == "", "header_for", "cannot go with scheme")
	c.noSecret("prefix", jsontree.String(a.Prefix))
	c.keySource(a)
}

func (c checker) keySource(a *spec.Auth) {
	source, key := a.Source()
	c.require(c.namesStoredKey(a) || source == "storage" && key != "", "value_from",
		"must be store:%s/<key> or storage:<key>; a stored key is named with letters, digits, - and _", c.spec.Site.Name)
}

func (c checker) namesStoredKey(a *spec.Auth) bool {
	isName := spec.IsID(strings.ReplaceAll(strings.ToLower(a.Secret()), "_", "-"))
	return a.ValueFrom == "store:"+c.spec.Site.Name+"/"+a.Secret() && isName
}

func (c checker) browserAuth(a *spec.Auth) {
	source, key := a.Source()
	c.require(a.ValueFrom == "" || key != "" && (source == "cookie" || source == "query"), "value_from",
		"must be cookie:<name> or query:<key>, or be left out")
	namesOnlyUser := a.Login != nil && a.Login.User != "" && a.Login.Password == "" && !a.Login.Scripted
	c.require(!namesOnlyUser, "login.password", "is required")
}

func (c checker) oauth(a *spec.Auth) {
	c.require(a.Flow != "", "flow", "is required for kind oauth: code, device, client or password")
	c.require(a.ValueFrom == "" || c.namesStoredKey(a), "value_from",
		"must be store:%s/<key>, or be left out", c.spec.Site.Name)
	c.endpoint("token_url", a.TokenURL, true)
	c.endpoint("authorize_url", a.AuthorizeURL, a.Flow == spec.FlowCode)
	c.endpoint("device_url", a.DeviceURL, a.Flow == spec.FlowDevice)
	if u, err := address.Parse(a.RedirectURL); a.RedirectURL != "" && (err != nil || !isLoopback(u)) {
		c.badURL("redirect_url", "must be an http address on this computer, like http://127.0.0.1:8400/callback")
	}
}

// endpoint checks one address of an OAuth provider.
func (c checker) endpoint(field, written string, needed bool) {
	if written == "" {
		c.require(!needed, field, "is required for this flow")
		return
	}
	u, err := address.Parse(written)
	siteIsSecure := strings.HasPrefix(strings.ToLower(c.spec.Site.BaseURL), "https:")
	switch {
	case err != nil:
		c.badURL(field, "must be a whole http or https address")
	case u.Scheme != "https" && siteIsSecure:
		c.badURL(field, "must be https, as the site is")
	}
}

func isLoopback(u *url.URL) bool {
	ip, _ := netip.ParseAddr(u.Hostname())
	return u.Scheme == "http" && (ip.IsLoopback() || u.Hostname() == "localhost")
}

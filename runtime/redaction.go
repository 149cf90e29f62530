package runtime

import (
	"context"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
)

// hideSiteSecrets teaches the redactor the secrets that this call does not send.
func (c *call) hideSiteSecrets(ctx context.Context) {
	own := c.spec.AuthOf(c.op)
	for i := range c.spec.Auth {
		a := &c.spec.Auth[i]
		if a != own && a.Kind != spec.AuthNone && (own != nil || c.getenv != nil && c.getenv(c.key(a).Variable()) != "") {
			_, _, _ = c.secret(ctx, a)
		}
	}
}

// hideSecret teaches the redactor the parts of a's secret.
func (c *call) hideSecret(a *spec.Auth, value string) {
	if a.Kind == spec.AuthBrowser {
		scope, _ := address.Parse(c.spec.ScopeOf(a)) // the definition was validated
		session := sessionOf(a, value, scope)
		_, named := a.Source()
		c.redactor.Add(session.Query, session.Cookies.Value(named))
		c.hide(session.Cookies)
		return
	}
	c.redactor.Add(value, value[strings.LastIndexByte(value, ' ')+1:]) // also without its scheme
	if _, password, ok := strings.Cut(value, ":"); ok {
		c.redactor.Add(password)
	}
}

// hide adds the cookies that could be secrets to the redactor: not lang=en.
func (c *call) hide(cookies net.Jar) {
	for _, cookie := range cookies {
		c.redactor.AddCookie(cookie.Name, cookie.Value)
	}
}

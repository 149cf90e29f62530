package runtime

import (
	"context"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/credential"
)

// hideSiteSecrets teaches the redactor the secrets that this call does not send.
func (c *call) hideSiteSecrets(ctx context.Context) {
	own := c.spec.AuthOf(c.op)
	for i := range c.spec.Auth {
		id := c.identity(&c.spec.Auth[i])
		// An anonymous call is no reason to have the keyring unlocked.
		inVariable := c.getenv != nil && c.getenv(id.Key().Variable()) != ""
		if id.Auth == own || !id.Auth.HasSecret() || own == nil && !inVariable {
			continue
		}
		if secret, found, _ := c.Credentials.Find(ctx, id.Key(), c.unsaved); found {
			credential.Parse(id, secret.Value).Hide(c.redactor)
		}
	}
}

// hide adds the cookies that could be secrets to the redactor: not lang=en.
func (c *call) hide(cookies net.Jar) {
	for _, cookie := range cookies {
		c.redactor.AddCookie(cookie.Name, cookie.Value)
	}
}

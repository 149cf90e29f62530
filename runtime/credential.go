package runtime

import (
	"context"
	"strings"

	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

func (c *call) identity(a *spec.Auth) credential.Identity {
	return credential.Identity{Spec: c.spec, Auth: a, Account: c.account()}
}

// signIn finds the call's credential, and teaches the redactor the account's secrets.
func (c *call) signIn(ctx context.Context) (err error) {
	c.hideSiteSecrets(ctx)
	if err := c.findCertificate(ctx); err != nil {
		return err
	}
	if err := c.findBodyKeys(ctx); err != nil {
		return err
	}
	own := c.spec.AuthOf(c.op)
	if own == nil {
		return nil
	}
	id := c.identity(own)
	c.credential, err = c.Credentials.Open(ctx, id, c.unsaved, c.redactor)
	switch {
	case c.credential != nil || err != nil:
		c.record.Account = id.Account
		return err
	case own.Optional && id.Account == types.DefaultAccount && !c.needsAuth():
		return nil
	}
	return c.lacksSecret(id)
}

func (c *call) lacksSecret(id credential.Identity) error {
	login := remedy.Login(c.spec.Site.Name, id.Account)
	if id.Auth.Kind == spec.AuthBody {
		login = login.With("--secret", id.Auth.Secret())
	}
	return types.Errorf(types.AuthRequired, "%s needs a sign-in, and account %s has no %s", c.op.Name, id.Account, id.Auth.Secret()).
		Fix("%s, or set %s", login, id.Key().Variable())
}

func (c *call) findCertificate(ctx context.Context) error {
	if !strings.HasPrefix(strings.ToLower(c.spec.BaseOf(c.op)), "https:") {
		return nil
	}
	base, err := address.Parse(c.spec.Site.BaseURL)
	if err != nil {
		return err
	}
	c.certificate, err = c.Credentials.Certificate(ctx, c.spec.Site.Name, c.account(), base, c.unsaved)
	if c.certificate != nil {
		c.record.Account = c.account()
	}
	return err
}

// signedInAs returns what an approval is bound to: a digest that changes with each
// new sign-in, and not with a renewal. It is "" for an anonymous call.
func (c *call) signedInAs() string {
	var logins string
	if c.credential != nil {
		logins = c.credential.Revision
	}
	for _, key := range c.bodyKeys {
		logins += key.Revision
	}
	if c.certificate != nil {
		logins += c.certificate.Login
	}
	return logins
}

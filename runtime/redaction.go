package runtime

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
)

// hideSiteSecrets teaches the redactor the secrets that this call does not send. A
// page may show any account's key, also to a caller who is not signed in.
func (c *call) hideSiteSecrets(ctx context.Context) {
	sent := vault.Key{Site: c.spec.Site.Name, Account: c.account()}
	if own := c.spec.AuthOf(c.op); own != nil {
		sent.Name = own.Secret()
	}
	if _, isUnsaved := c.unsaved[sent.Name]; isUnsaved {
		sent.Name = ""
	}
	entries := map[string]*spec.Auth{}
	for i := range c.spec.Auth {
		if a := &c.spec.Auth[i]; a.HasSecret() {
			entries[a.Secret()] = a
		}
	}
	// A call that needs no stored secret works without the vault.
	others, _ := c.Vault.Others(ctx, sent, slices.Collect(maps.Keys(entries)))
	for name, secret := range c.unsaved {
		others[name] = append(others[name], secret.Value)
	}
	for name, values := range others {
		id := c.identity(cmp.Or(entries[name], formerAuth(name)))
		for _, value := range values {
			credential.Parse(id, value).Hide(c.redactor)
		}
	}
}

// formerAuth stands for the auth entry of a secret that the definition no longer names.
func formerAuth(secret string) *spec.Auth {
	kinds := map[string]string{spec.SessionSecret: spec.AuthBrowser, spec.OAuthSecret: spec.AuthOAuth}
	return &spec.Auth{Kind: cmp.Or(kinds[secret], spec.AuthHeader)}
}

// redacted returns how many values are hidden in data, which is the part of an
// answer that the caller gets.
func (c *call) redacted(data jsontree.Value) int {
	// The rest of a cut answer was redacted by an earlier call.
	if c.attempted && c.redactor.Hidden() == 0 {
		return 0
	}
	marks := bytes.Count(jsontree.Encode(data), []byte(redact.Private))
	if c.attempted {
		return min(marks, c.redactor.Hidden()) // the site's own text may have the word too
	}
	return marks
}

// hide adds the cookies that could be secrets to the redactor: not lang=en.
func (c *call) hide(cookies net.Jar) {
	for _, cookie := range cookies {
		c.redactor.AddCookie(cookie.Name, cookie.Value)
	}
}

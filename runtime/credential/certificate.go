package credential

import (
	"context"
	"crypto/tls"
	"net/url"

	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A Certificate is a client certificate with its key. It needs no auth entry: it
// goes with every connection to its origin, beside any other credential.
type Certificate struct {
	Login  string // as in [vault.Secret]
	origin string
	pair   tls.Certificate
}

// For returns the certificate to show to u's server, or nil. So does a nil
// Certificate. It is a [net.Request]'s Certificate.
func (c *Certificate) For(u *url.URL) *tls.Certificate {
	if c == nil || address.Origin(u) != c.origin {
		return nil
	}
	return &c.pair
}

// NewCertificate checks a PEM file, and returns it as a secret for u's origin.
func NewCertificate(pem []byte, u *url.URL) (vault.Secret, error) {
	if u.Scheme != "https" {
		return vault.Secret{}, types.Errorf(types.BadRequest, "a client certificate needs HTTPS, and the site is at %s",
			address.Origin(u)).
			Fix("use the site's https:// address")
	}
	pem = text.FromFile(pem)
	pair, err := tls.X509KeyPair(pem, pem)
	if err != nil {
		return vault.Secret{}, types.Errorf(types.BadRequest, "that is not a certificate with its key: %w", err).
			Fix("give one PEM file with the certificate and its unencrypted key; " +
				"`openssl pkcs12 -in me.p12 -nodes -out me.pem` makes one of a .p12 or .pfx file")
	}
	return vault.Secret{Value: string(pem), Scope: address.Origin(u), Expires: pair.Leaf.NotAfter}, nil
}

// Certificate returns an account's client certificate, or nil if it has none. One
// from a variable goes to base's origin.
func (s *Store) Certificate(
	ctx context.Context, site, account string, base *url.URL, unsaved Unsaved,
) (*Certificate, error) {
	secret, found, err := s.Find(ctx, vault.Key{Site: site, Account: account, Name: spec.CertificateSecret}, unsaved)
	if !found {
		return nil, err
	}
	c := &Certificate{Login: secret.Login, origin: secret.Scope}
	if c.origin == "" {
		c.origin = address.Origin(base)
	}
	unusable := func(format string, args ...any) error {
		return types.Errorf(types.AuthRequired, "the client certificate for %s "+format, append([]any{site}, args...)...).
			Fix("to store another, %s", remedy.Login(site, account).With("--cert").Blank("pem"))
	}
	if c.pair, err = tls.X509KeyPair([]byte(secret.Value), []byte(secret.Value)); err != nil {
		return nil, unusable("cannot be read: %w", err)
	}
	if expires := c.pair.Leaf.NotAfter; expires.Before(s.Clock.Now()) {
		return nil, unusable("expired on %s", expires.Format("2006-01-02"))
	}
	return c, nil
}

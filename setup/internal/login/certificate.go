package login

import (
	"context"
	"net/url"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/credential"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const maxCertificateFile = 256 << 10

// ReadCertificate returns a PEM file as the client certificate for u's origin.
func ReadCertificate(file string, u *url.URL) (vault.Secret, error) {
	pem, err := text.ReadFile(file, maxCertificateFile)
	if err != nil {
		return vault.Secret{}, err
	}
	return credential.NewCertificate(pem, u)
}

// storeCertificate stores a client certificate, unless the site refuses it.
func (s *signIn) storeCertificate(ctx context.Context) (*Result, error) {
	base, err := address.Parse(s.id.Spec.Site.BaseURL)
	if err != nil {
		return nil, err
	}
	secret, err := ReadCertificate(s.options.Certificate, base)
	if err != nil {
		return nil, err
	}
	key := vault.Key{Site: s.name, Account: s.id.Account, Name: spec.CertificateSecret}
	certificate, err := s.home.Credentials.Certificate(ctx, key.Site, key.Account, base, credential.Unsaved{key.Name: secret})
	if err != nil {
		return nil, types.AsError(err).Fix("ask the site's owner for a new one")
	}
	resp, err := s.home.Fetch(ctx, net.Request{URL: base, Name: s.name, Certificate: certificate.For, Direct: true})
	if resp == nil && types.CodeOf(err) == types.AuthRequired {
		return nil, types.AsError(err).Fix("it was not stored; ask the site's owner which certificate to use")
	} else if resp == nil {
		person.Tell(s.person, "It could not be tried: %s.", err)
	}
	result := &Result{Site: key.Site, Account: key.Account, Secret: key.Name}
	return result, s.home.StoreSecret(ctx, key, s.options.Label, secret, s.person)
}

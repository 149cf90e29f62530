package credential

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/icholy/digest"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
)

// A digestPassword is HTTP Digest (RFC 7616). Each request answers a challenge.
// A read gets one from its own first 401. A change cannot be sent twice, so it
// gets a new one from the page that asks for the password.
type digestPassword struct {
	password
	id        Identity
	challenge *digest.Challenge
	uses      int // of the challenge
}

func (d *digestPassword) Apply(req *net.Request, _ time.Time) error {
	req.Credential.Header = d.id.Auth.Header
	if d.challenge == nil || req.URL == nil {
		return token(d.password).check()
	}
	d.uses++
	user, secret := d.split()
	answer, err := digest.Digest(d.challenge, digest.Options{
		Method: cmp.Or(req.Method, http.MethodGet), URI: req.URL.RequestURI(), Count: d.uses,
		Username: user, Password: secret,
		GetBody: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(req.Body)), nil },
	})
	if err != nil {
		return fmt.Errorf("cannot answer the site's Digest challenge: %w", err)
	}
	req.Credential.Value = answer.String()
	return nil
}

func (d *digestPassword) due(effect types.Effect, _ time.Time) bool { return effect == types.Write }

func (d *digestPassword) renew(ctx context.Context, via Sender, like *net.Request) error {
	probe, err := d.id.LoginPage()
	if err != nil {
		return err
	}
	probe.Certificate, probe.Direct, probe.Trial = like.Certificate, true, true
	resp, err := via.Net.Read(ctx, probe, func(*net.Response) error { return nil })
	if resp == nil {
		return err
	}
	if !d.take(resp) && d.challenge == nil {
		return types.Errorf(types.AuthRequired, "%s gives no Digest challenge, and a change needs one first",
			address.Bare(probe.URL)).
			Fix("give the auth entry %s a page that asks for the password, as login: {path: /…}", d.id.Auth.Name)
	}
	return nil
}

func (d *digestPassword) refused(resp *net.Response, _ time.Time) bool {
	wasNew := d.uses == 1 // then the password is what was refused
	return d.take(resp) && (!wasNew || d.challenge.Stale)
}

// take keeps the first challenge in resp that can be answered, if there is one.
func (d *digestPassword) take(resp *net.Response) bool {
	for _, written := range resp.AuthChallenges() {
		challenge, err := digest.ParseChallenge(written)
		if err != nil {
			continue
		}
		for i, qop := range challenge.QOP {
			challenge.QOP[i] = strings.TrimSpace(qop)
		}
		if digest.CanDigest(challenge) {
			d.challenge, d.uses = challenge, 0
			return true
		}
	}
	return false
}

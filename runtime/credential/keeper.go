package credential

import (
	"context"
	"net/http"
	"time"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/redact"
)

// A keeper is the [net.Keeper] of one credential, for one request at a time.
type keeper struct {
	via    Sender
	id     Identity
	place  place
	hidden *redact.Redactor

	secret     vault.Secret // as its place last had it
	credential Credential
}

// adopt goes on with secret.
func (k *keeper) adopt(secret vault.Secret) {
	if k.credential == nil || secret.Value != k.secret.Value {
		k.credential = Parse(k.id, secret.Value)
		k.credential.Hide(k.hidden)
	}
	k.secret = secret
}

// catchUp takes any renewal that another call has made.
func (k *keeper) catchUp(ctx context.Context) error {
	latest, err := k.place.latest(ctx, k.secret)
	if err == nil {
		k.adopt(latest)
	}
	return err
}

// save stores a renewal. If that fails, this keeper still goes on with it.
func (k *keeper) save(ctx context.Context) error {
	k.credential.Hide(k.hidden)
	renewed := k.secret
	renewed.Value, renewed.Expires = k.credential.Encode(), k.credential.Expires()
	if renewed.Value == k.secret.Value {
		return nil
	}
	// The site may have ended the old secret, so the caller's giving up must not lose this one.
	saved, err := k.place.save(context.WithoutCancel(ctx), renewed)
	if err == nil {
		k.secret = saved
	}
	return err
}

func (k *keeper) apply(req *net.Request) error {
	now := k.via.Clock.Now()
	if expires := k.credential.Expires(); !expires.IsZero() && expires.Before(now) {
		return k.id.signedOut("expired at %s", expires.Format(time.RFC3339))
	}
	req.Credential = &net.Credential{Account: k.id.Account, Revision: k.secret.Login, Scope: k.id.Scope()}
	if err := k.credential.Apply(req, now); err != nil {
		return k.id.signedOut("%w", err)
	}
	return nil
}

func (k *keeper) dueFor(effect types.Effect) (renewable, bool) {
	r, ok := k.credential.(renewable)
	return r, ok && r.due(effect, k.via.Clock.Now())
}

// Renew implements [net.Keeper]. Of several processes that find one token run
// out, the first renews it, and the others wait and take its result.
func (k *keeper) Renew(ctx context.Context, req *net.Request, effect types.Effect) error {
	if _, due := k.dueFor(effect); !due {
		return nil
	}
	release, err := k.place.hold(ctx)
	if err != nil {
		return err
	}
	defer release()
	if err := k.catchUp(ctx); err != nil {
		return err
	}
	r, due := k.dueFor(effect)
	if !due {
		return nil
	}
	if err := r.renew(ctx, k.via, req); err != nil {
		return err
	}
	return k.save(ctx)
}

// Sign implements [net.Keeper].
func (k *keeper) Sign(ctx context.Context, req *net.Request) error {
	if _, rotates := k.credential.(rotating); rotates {
		if err := k.catchUp(ctx); err != nil {
			return err
		}
	}
	return k.apply(req)
}

// Observe implements [net.Keeper].
func (k *keeper) Observe(ctx context.Context, sent net.Jar, resp *net.Response) (mendable bool) {
	if r, ok := k.credential.(rotating); ok && r.absorb(sent, resp.Cookies, k.via.Clock.Now()) {
		_ = k.save(ctx) // the answer stands; at worst the next call asks for a sign-in
	}
	r, ok := k.credential.(renewable)
	isOwn := address.SameOrigin(resp.URL, k.id.Scope())
	if !ok || !isOwn || resp.Status != http.StatusUnauthorized {
		return false
	}
	return r.refused(resp, k.via.Clock.Now())
}

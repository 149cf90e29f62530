package runtime

import (
	"context"
	"net/http"
	"slices"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// A verification is what the auth entry's verify read says of the call's credential.
type verification int

const (
	unverifiable verification = iota // there is no credential, or no such read
	alive
	dead
	unclear // the read failed for some other cause
)

// verifyRead returns the read that tries the call's credential, or nil.
func (c *call) verifyRead() *spec.Operation {
	if c.credential == nil {
		return nil
	}
	return c.spec.Operation(c.spec.VerifyOf(c.spec.AuthOf(c.op)))
}

// verify runs the verify read, at most once in a call.
func (c *call) verify(ctx context.Context) verification {
	read := c.verifyRead()
	if read == nil || read.Name == c.op.Name {
		return unverifiable
	}
	if c.verified == nil {
		_, err := c.readFor(ctx, read.Name, nil)
		switch types.CodeOf(err) {
		case types.OK:
			c.verified = new(alive)
		case types.AuthRequired:
			c.verified = new(dead)
		default:
			c.verified = new(unclear)
		}
	}
	return *c.verified
}

func (c *call) credentialWorks(ctx context.Context) bool { return c.verify(ctx) == alive }

// checkCredential turns a 403 or a 404 into auth_required if the credential is
// dead. It asks only on a site whose verify read declares that it answers so then.
func (c *call) checkCredential(ctx context.Context, err error) error {
	e := types.AsError(err)
	if e == nil || e.Code != types.APIDenied && e.Code != types.NotFound {
		return err
	}
	isRefusal := e.UpstreamStatus == http.StatusForbidden || e.UpstreamStatus == http.StatusNotFound
	if !isRefusal || !refusesDeadCredential(c.verifyRead()) || c.verify(ctx) != dead {
		return err
	}
	return types.Errorf(types.AuthRequired, "%s no longer accepts the credential", c.spec.Site.Name).
		With(types.Details{UpstreamStatus: e.UpstreamStatus, Sent: e.Sent})
}

func refusesDeadCredential(verify *spec.Operation) bool {
	if verify == nil || verify.Response == nil {
		return false
	}
	return slices.ContainsFunc(verify.Response.FailsWhen, func(rule spec.FailureRule) bool {
		return rule.HTTP != 0 && rule.Status == types.AuthRequired
	})
}

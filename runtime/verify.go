package runtime

import (
	"context"

	"github.com/itda-go/itda/types"
)

// A verification is what the auth entry's verify read says of the call's credential.
type verification int

const (
	unverifiable verification = iota // there is no credential, or no such read
	alive
	dead
	unclear // the read failed for some other cause
)

// verify runs the verify read, at most once in a call.
func (c *call) verify(ctx context.Context) verification {
	auth := c.spec.AuthOf(c.op)
	if c.credential == nil || auth.Verify == "" || auth.Verify == c.op.Name {
		return unverifiable
	}
	if c.verified == nil {
		_, err := c.readFor(ctx, auth.Verify, nil)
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

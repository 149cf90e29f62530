package runtime

import (
	"context"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/types/spec"
)

// A bodyKey is a stored secret that a change sends in its body.
type bodyKey struct {
	key string // of its auth entry
	*net.Credential
}

// findBodyKeys fails before anyone is asked to approve a change that could not be sent.
func (c *call) findBodyKeys(ctx context.Context) error {
	c.bodyKeys = nil
	for _, a := range c.spec.AuthsOf(c.op) {
		if a.Kind != spec.AuthBody {
			continue
		}
		id := c.identity(a)
		found, err := c.Credentials.Open(ctx, id, c.unsaved, c.redactor)
		if err != nil {
			return err
		}
		if found == nil {
			return c.lacksSecret(id)
		}
		c.bodyKeys, c.record.Account = append(c.bodyKeys, bodyKey{a.Key, found}), id.Account
	}
	return nil
}

// bodySecret fills the placeholder for key.
func (c *call) bodySecret(key string) string {
	for _, k := range c.bodyKeys {
		if k.key == key {
			return k.Value
		}
	}
	return ""
}

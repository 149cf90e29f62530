package vault

import (
	"context"
	"errors"

	"github.com/itda-go/itda/types"
)

// service starts the name of every entry, for keyrings that show no service.
const service = "itda"

// A Keyring keeps small secrets by name. A missing name is not an error.
type Keyring interface {
	Get(ctx context.Context, name string) (value []byte, found bool, err error)
	Set(ctx context.Context, name string, value []byte) error
	Remove(ctx context.Context, name string) error
}

// explained is a Keyring, or none, whose failures say what else a person can do.
type explained struct{ ring Keyring }

func (x explained) Get(ctx context.Context, name string) (value []byte, found bool, err error) {
	err = x.ask(ctx, func() (err error) {
		value, found, err = x.ring.Get(ctx, name)
		return err
	})
	return value, found && err == nil, err
}

func (x explained) Set(ctx context.Context, name string, value []byte) error {
	return x.ask(ctx, func() error { return x.ring.Set(ctx, name, value) })
}

func (x explained) Remove(ctx context.Context, name string) error {
	return x.ask(ctx, func() error { return x.ring.Remove(ctx, name) })
}

func (x explained) ask(ctx context.Context, call func() error) error {
	err := errors.New("this program is built without one")
	if x.ring != nil {
		err = call()
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return types.Errorf(types.IdentityUnavailable, "the system keyring cannot be used: %w", err).
		Fix("unlock or start it; or set ITDA_SECRET_STORE=file and ITDA_VAULT_PASSPHRASE to keep secrets in an encrypted file; " +
			"or set ITDA_SECRET_STORE=env and give each in ITDA_SECRET__<SITE>__<ACCOUNT>__<NAME>")
}

// Package home is the data directory as setup works on it: the runtime's parts,
// the knowledge base, and the files that are kept beside each definition.
package home

import (
	"context"

	"github.com/itda-go/itda/browser"
	"github.com/itda-go/itda/kb"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/setup/request"
	"github.com/itda-go/itda/types/remedy"
)

// Config sets up a [Home].
type Config struct {
	Runtime runtime.Config
	Browser browser.Installed // for the windows that a person signs in to or records in
	// NPMRegistry, if set, returns the address of the person's npm registry, or "".
	NPMRegistry func(context.Context) string
	// OpenInBrowser, if set, shows an address in the person's own browser, for OAuth.
	OpenInBrowser func(address string)
	// Environ is the environment that Runtime came from; see [Home.CheckUnclaimed].
	Environ []string
}

// A Home is an open data directory.
type Home struct {
	*runtime.Parts
	KB       *kb.Base
	Requests *request.Store
	Config   Config
}

// Open opens the data directory, and creates it if need be.
func Open(config Config) (*Home, error) {
	config.Runtime.Secrets.Environ = config.Environ
	parts, err := runtime.OpenParts(config.Runtime)
	if err != nil {
		return nil, err
	}
	base, err := kb.Open(parts.DB, policy.EffectOf)
	if err != nil {
		_ = parts.Close()
		return nil, err
	}
	requests, err := request.NewStore(parts.DB, parts.Clock)
	if err != nil {
		_ = parts.Close()
		return nil, err
	}
	parts.Recorder, parts.MaskPath = base, route.WithoutValues
	return &Home{parts, base, requests, config}, nil
}

// Reset withdraws a site's approvals and requests, and drops the pauses, remembered ways and
// browser session of one account, or of all if that is "".
func (h *Home) Reset(ctx context.Context, site, account string) error {
	if err := h.Approvals.Withdraw(ctx, site); err != nil {
		return err
	}
	if err := h.Requests.Withdraw(ctx, site); err != nil {
		return err
	}
	return h.Net.Forget(ctx, site, account)
}

// StoreSecret stores a secret, and ends all that rested on the one before.
func (h *Home) StoreSecret(ctx context.Context, key vault.Key, label string, secret vault.Secret, p person.Person) error {
	if err := h.Vault.Put(ctx, key, label, secret); err != nil {
		return err
	}
	if used, _, _ := h.Vault.Get(ctx, key); used.FromEnv {
		person.Tell(p, "Warning: %s is set, and calls will use it in place of what was just stored.", key.Variable())
	}
	if err := h.Reset(ctx, key.Site, key.Account); err != nil { // the secret is stored all the same
		person.Tell(p, "Warning: %s. Once that is mended, %s.", err, remedy.Resume(key.Site))
	}
	return nil
}

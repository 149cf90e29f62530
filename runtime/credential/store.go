package credential

import (
	"context"
	"slices"
	"sync"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/remedy"
)

// A Sender is what a renewal's requests go through.
type Sender struct {
	Net   *net.Client
	Clock clock.Clock
}

// Unsaved holds secrets, by name, that are used ahead of the vault's. It gets
// their renewals, so store them only after their last use.
type Unsaved map[string]vault.Secret

// A Store finds credentials. It is safe for concurrent use.
type Store struct {
	Sender
	vault *vault.Vault

	mu sync.Mutex // guards each Unsaved too
	// variables has the renewals of secrets that came from variables, by their
	// Login. They last as long as the process.
	variables Unsaved
}

// NewStore returns a store of v's secrets.
func NewStore(v *vault.Vault, via Sender) *Store {
	return &Store{Sender: via, vault: v, variables: Unsaved{}}
}

// Find returns the secret at key, and whether there is one.
func (s *Store) Find(ctx context.Context, key vault.Key, unsaved Unsaved) (vault.Secret, bool, error) {
	secret, _, found, err := s.find(ctx, key, unsaved)
	return secret, found, err
}

func (s *Store) find(ctx context.Context, key vault.Key, unsaved Unsaved) (vault.Secret, place, bool, error) {
	s.mu.Lock()
	secret, found := unsaved[key.Name]
	s.mu.Unlock()
	if found {
		return secret, inMemory{&s.mu, unsaved, key.Name}, true, nil
	}
	secret, found, err := s.vault.Get(ctx, key)
	if !secret.FromEnv {
		return secret, inVault{s.vault, key}, found, err
	}
	kept := inMemory{&s.mu, s.variables, secret.Login}
	secret, err = kept.latest(ctx, secret)
	return secret, kept, true, err
}

// Open returns the credential of id, or nil if it has no secret. hidden, if not
// nil, is taught its secret values, now and after each renewal.
func (s *Store) Open(
	ctx context.Context, id Identity, unsaved Unsaved, hidden *redact.Redactor,
) (*net.Credential, error) {
	secret, place, found, err := s.find(ctx, id.Key(), unsaved)
	if !found {
		return nil, err
	}
	if hidden == nil {
		hidden = &redact.Redactor{}
	}
	k := &keeper{via: s.Sender, id: id, place: place, hidden: hidden}
	k.adopt(secret)
	if err := s.checkScope(ctx, id, secret); err != nil {
		return nil, err
	}
	var signed net.Request
	if err := k.apply(&signed); err != nil {
		return nil, err
	}
	signed.Credential.Keeper = k
	return signed.Credential, nil
}

// checkScope keeps a secret from following a replaced definition to another origin.
func (s *Store) checkScope(ctx context.Context, id Identity, secret vault.Secret) error {
	reach := id.Auth.Reach(id.Scope())
	if !secret.FromEnv {
		if secret.Scope != reach {
			return id.signedOut("was given for %s, and the definition now sends it to %s", secret.Scope, reach)
		}
		return nil
	}
	return s.checkVariable(ctx, id)
}

// checkVariable holds a variable to where it went at its first use.
func (s *Store) checkVariable(ctx context.Context, id Identity) error {
	destinations := id.destinations()
	for i := range id.Spec.Auth { // one variable may serve several auth entries
		other := Identity{id.Spec, &id.Spec.Auth[i], id.Account}
		if other.Auth.HasSecret() && other.Key() == id.Key() {
			destinations = append(destinations, other.destinations()...)
		}
	}
	bound, err := s.vault.BindVariable(ctx, id.Key(), destinations)
	if err != nil {
		return err
	}
	for _, destination := range id.destinations() {
		if !slices.Contains(bound, destination) {
			logout := remedy.Step{Verb: "logout", Site: id.Spec.Site.Name}.As(id.Account)
			return types.Errorf(types.AuthRequired, "%s was first used for %s, and the definition now sends it to %s",
				id.Key().Variable(), bound[0], destination).
				Fix("if it is meant for the new address, have the person %s", logout)
		}
	}
	return nil
}

// destinations returns where id's variable, or a token that it is traded for, goes.
func (id Identity) destinations() []string {
	all := []string{id.Auth.Reach(id.Scope())}
	if takesClientSecret(id.Auth) {
		all = append(all, id.Auth.TokenURL)
	}
	return all
}

// Require is [Store.Open] for work that cannot go on without a sign-in.
func (s *Store) Require(ctx context.Context, id Identity, unsaved Unsaved) (*net.Credential, error) {
	credential, err := s.Open(ctx, id, unsaved, nil)
	if err == nil && credential == nil {
		site := id.Spec.Site.Name
		err = types.Errorf(types.AuthRequired, "account %s is not signed in to %s", id.Account, site).
			Fix("%s first", remedy.Login(site, id.Account))
	}
	return credential, err
}

// A place is where a secret's renewals are kept.
type place interface {
	// latest returns known with any renewal since. A new sign-in is no renewal:
	// what was begun as one person is not finished as another.
	latest(ctx context.Context, known vault.Secret) (vault.Secret, error)
	// save puts renewed in place of the secret that it was made from.
	save(ctx context.Context, renewed vault.Secret) (vault.Secret, error)
	// hold keeps others from renewing the secret until release is called.
	hold(ctx context.Context) (release func(), err error)
}

type inVault struct {
	vault *vault.Vault
	key   vault.Key
}

func (p inVault) latest(ctx context.Context, known vault.Secret) (vault.Secret, error) {
	now, found, err := p.vault.Get(ctx, p.key)
	if !found || now.Login != known.Login {
		return known, err
	}
	return now, nil
}

func (p inVault) save(ctx context.Context, renewed vault.Secret) (vault.Secret, error) {
	now, _, err := p.vault.Update(ctx, p.key, func(stored vault.Secret) (vault.Secret, error) {
		if stored.Login != renewed.Login {
			return stored, nil
		}
		return renewed, nil
	})
	if err != nil || now.Login != renewed.Login {
		return renewed, err
	}
	return now, nil
}

func (p inVault) hold(ctx context.Context) (func(), error) { return p.vault.Hold(ctx, p.key) }

type inMemory struct {
	mu      *sync.Mutex
	secrets Unsaved
	name    string
}

func (p inMemory) latest(_ context.Context, known vault.Secret) (vault.Secret, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if now, found := p.secrets[p.name]; found {
		return now, nil
	}
	return known, nil
}

func (p inMemory) save(_ context.Context, renewed vault.Secret) (vault.Secret, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.secrets[p.name] = renewed
	return renewed, nil
}

// hold has nobody to keep out: a variable holds no refresh token to spend, and an
// unsaved secret has one user.
func (p inMemory) hold(context.Context) (func(), error) { return func() {}, nil }

package net

import (
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/store"
)

const grantsSchema = `CREATE TABLE grants (name TEXT NOT NULL, host TEXT NOT NULL, PRIMARY KEY (name, host)) WITHOUT ROWID`

// A Grant lets one definition reach one private host.
type Grant struct {
	Site string `json:"site"`
	Host string `json:"host"` // without a port, on any
}

// Grants are the private hosts that a person has allowed.
type Grants struct{ db *store.DB }

// ParseGrant reads a host[:port], or takes it from a whole address.
func ParseGrant(site, host string) (Grant, error) {
	host = strings.TrimSpace(host)
	whole := strings.Contains(host, "://")
	if !whole {
		host = "http://" + host
	}
	u, err := address.Parse(host)
	if err != nil {
		return Grant{}, types.Errorf(types.BadURL, "that is not a host").Fix("write it like wiki.corp or 10.0.0.5:8080")
	}
	if whole || strings.HasSuffix(host, ":80") {
		return GrantFor(site, u), nil
	}
	return Grant{site, u.Host}, nil
}

// GrantFor returns the narrowest grant that lets site reach u.
func GrantFor(site string, u *url.URL) Grant {
	return Grant{site, strings.TrimSuffix(u.Host, ":"+u.Port()) + ":" + address.Port(u)}
}

// Add records g. Only a person may ask for it.
func (s Grants) Add(ctx context.Context, g Grant) error {
	return s.db.Do(ctx, `INSERT OR IGNORE INTO grants VALUES (?, ?)`, g.Site, g.Host)
}

// Revoke removes g, or all of its site's grants, old TLS too, if its Host is "".
func (s Grants) Revoke(ctx context.Context, g Grant) error {
	if g.Host == "" {
		if err := s.SetOldTLS(ctx, g.Site, false); err != nil {
			return err
		}
	}
	return s.db.Do(ctx, `DELETE FROM grants WHERE name = ? AND ? IN ('', host)`, g.Site, g.Host)
}

// List returns every grant.
func (s Grants) List(ctx context.Context) ([]Grant, error) {
	return store.Rows(ctx, s.db, func(g *Grant) []any { return []any{&g.Site, &g.Host} }, `SELECT name, host FROM grants`)
}

// MayBePrivate reports whether req may reach u if that is a private address.
func (c *Client) MayBePrivate(ctx context.Context, req *Request, u *url.URL) bool {
	if req.PublicOnly || c.config.Guard.AllowPrivate {
		return !req.PublicOnly
	}
	exact := GrantFor(req.Name, u).Host
	var granted bool
	err := c.db.QueryRowContext(ctx, `SELECT 1 FROM grants WHERE name = ? AND host IN (?, ?)`,
		req.Name, exact, strings.TrimSuffix(exact, ":"+address.Port(u))).Scan(&granted)
	return err == nil && granted
}

// CheckPrivate returns local_target if u is a private address that the definition
// called name may not reach. It looks u's name up, briefly, and sends nothing.
func (c *Client) CheckPrivate(ctx context.Context, name string, u *url.URL) error {
	req := &Request{Name: name}
	if c.MayBePrivate(ctx, req, u) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if _, err := c.Route(ctx, req, u); types.CodeOf(err) == types.LocalTarget {
		return err
	}
	return nil
}

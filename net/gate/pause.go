package gate

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"net/url"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/store"
)

// A Pause stops requests until a person acts.
type Pause struct {
	Site    string // as address.Site gives it
	Name    string // the definition whose request was refused
	Account string // "" when the whole site is paused
	Status  int    // of the answer that caused it
}

// Err returns the refusal that a request meets during p.
func (p Pause) Err() *types.Error {
	details := types.Details{UpstreamStatus: p.Status, Paused: new(true)}
	if p.Account == "" {
		return types.Errorf(types.BlockedBySite, "%s blocked itda, so requests to it are paused", p.Site).
			Fix("look at the site in your browser, then %s", remedy.Resume(p.Name)).With(details)
	}
	return types.Errorf(types.AuthRequired, "%s does not accept the credential of account %s, which is paused", p.Name, p.Account).
		Fix("sign in again: %s; if the credential is good, %s", remedy.Login(p.Name, p.Account), remedy.Resume(p.Name)).
		With(details)
}

// Pause pauses the credential that t carries, or the whole site if it has none.
// A credential with another revision is not affected.
func (g *Gate) Pause(ctx context.Context, t Ticket, status int) error {
	return g.db.Do(ctx, `INSERT OR REPLACE INTO pauses VALUES (?, ?, ?, ?, ?)`,
		address.Site(t.URL), t.Name, t.Account, t.Revision, status)
}

func (g *Gate) paused(ctx context.Context, t Ticket) error {
	p := Pause{Site: address.Site(t.URL)}
	err := g.db.QueryRowContext(ctx, `SELECT name, account, status FROM pauses
		WHERE site = ? AND (account = '' OR name = ? AND account = ? AND revision = ?) ORDER BY account`,
		p.Site, t.Name, t.Account, t.Revision).Scan(&p.Name, &p.Account, &p.Status)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return nil
	case err != nil:
		return g.db.Failure(err)
	case p.Account == "" && t.Unblock:
		if err := g.Unblock(ctx, t.URL); err != nil {
			return err
		}
		return g.paused(ctx, t)
	}
	p.Name = cmp.Or(t.Name, p.Name)
	return p.Err()
}

// Unblock ends the pause of u's whole site.
func (g *Gate) Unblock(ctx context.Context, u *url.URL) error {
	return g.db.Do(ctx, `DELETE FROM pauses WHERE site = ? AND account = ''`, address.Site(u))
}

// Resume ends the pauses of one account of the definition called name, or, if
// account is "", all that its requests caused. Cooldowns stay.
func (g *Gate) Resume(ctx context.Context, name, account string) error {
	return g.db.Do(ctx, `DELETE FROM pauses WHERE name = ?1 AND ?2 IN ('', account)`, name, account)
}

// Pauses lists what is paused.
func (g *Gate) Pauses(ctx context.Context) ([]Pause, error) {
	return store.Rows(ctx, g.db, func(p *Pause) []any { return []any{&p.Site, &p.Name, &p.Account, &p.Status} },
		`SELECT site, name, account, max(status) FROM pauses GROUP BY name, site, account`)
}

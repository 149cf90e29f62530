// Package gate makes all processes that share a data directory polite to a site:
// one request at a time, in the order they came, spaced apart, and none while the
// site has asked for a wait or is paused.
//
// Call [Gate.Take] before a request and [Turn.Release] after it, or wrap an
// http.RoundTripper with [Gate.Transport]. A site is an address.Site, never a
// definition's name.
package gate

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/clock"
	"github.com/itda-go/itda/types/store"
)

const (
	// Interval is the least time between two requests to one site.
	Interval = 1200 * time.Millisecond
	// ShortWait is the longest cooldown that a request sits out.
	ShortWait = 10 * time.Second
	// MaxTransfers is how many answers of one site may still arrive beside its next request.
	MaxTransfers = 3

	longestQueue = 5 * time.Minute
	lockPoll     = 10 * time.Millisecond
	// A request has reached the site by the time its answer starts, and surely within this.
	longestFlight = 250 * time.Millisecond
)

const schema = `
CREATE TABLE pace (
	site TEXT PRIMARY KEY, sent_at INTEGER NOT NULL DEFAULT 0, gap INTEGER NOT NULL DEFAULT 0,
	cooled_at INTEGER NOT NULL DEFAULT 0, cooldown INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
CREATE TABLE pauses (
	site TEXT NOT NULL, name TEXT NOT NULL, account TEXT NOT NULL, revision TEXT NOT NULL, status INTEGER NOT NULL,
	PRIMARY KEY (site, name, account, revision)
) WITHOUT ROWID`

// A Gate hands out turns.
type Gate struct {
	// Waiting, if set, is told what a request waits for when that will take a while.
	Waiting func(reason string)

	db    *store.DB
	clock clock.Clock
}

// Open returns the gate kept in db.
func Open(db *store.DB, c clock.Clock) (*Gate, error) {
	return &Gate{db: db, clock: c}, db.Migrate("gate", schema, quotasSchema)
}

// A Ticket says who wants to send what.
type Ticket struct {
	URL      *url.URL
	Interval time.Duration // raised to [Interval]
	// Name is the definition's. Account and Revision are those of the
	// credential that the request carries, if any.
	Name, Account, Revision string
	// Unblock ends a pause of the whole site, for a sender that can meet a challenge.
	Unblock bool
}

// A Turn is the right to send one request. It is a lock held by the operating
// system, so it ends with the process and cannot run out before.
type Turn struct {
	gate    *Gate
	site    string
	id      string // the site, in the names of files
	lock    *flock.Flock
	sending time.Time
	isAside bool
}

type (
	meterKey struct{}
	timerKey struct{}
)

// Timed returns a context under which each turn adds the time that it was waited
// for to waited. Take the turns one at a time.
func Timed(ctx context.Context, waited *time.Duration) context.Context {
	return context.WithValue(ctx, timerKey{}, waited)
}

// Metered returns a context under which each turn first calls spend, and is
// refused with its error.
func Metered(ctx context.Context, spend func() error) context.Context {
	return context.WithValue(ctx, meterKey{}, spend)
}

// Take waits until a request may go to t's site.
func (g *Gate) Take(ctx context.Context, t Ticket) (*Turn, error) {
	if spend, ok := ctx.Value(meterKey{}).(func() error); ok {
		if err := spend(); err != nil {
			return nil, err
		}
	}
	if waited, ok := ctx.Value(timerKey{}).(*time.Duration); ok {
		defer func(since time.Time) { *waited += g.clock.Now().Sub(since) }(g.clock.Now())
	}
	site := address.Site(t.URL)
	digest := sha256.Sum256([]byte(site))
	id := hex.EncodeToString(digest[:12])
	turn := &Turn{gate: g, site: site, id: id, lock: flock.New(g.db.LockPath("site-" + id))}
	if err := turn.queue(ctx); err != nil {
		return nil, err
	}
	if err := turn.pace(ctx, t); err != nil {
		_ = turn.lock.Close()
		return nil, err
	}
	return turn, nil
}

func (g *Gate) waiting(format string, args ...any) {
	if g.Waiting != nil {
		g.Waiting(fmt.Sprintf(format, args...))
	}
}

func (t *Turn) queue(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, longestQueue)
	defer cancel()
	notice := time.AfterFunc(2*Interval, func() { t.gate.waiting("another request to %s to finish", t.site) })
	defer notice.Stop()
	err := queue{dir: t.gate.db.LockPath("queue-" + t.id)}.wait(limited, t.lock)
	if ctx.Err() == nil && limited.Err() != nil {
		_ = t.lock.Close()
		return types.Errorf(types.Timeout, "other requests have kept %s busy for %v", t.site, longestQueue).
			Fix("try again when they are done")
	}
	return t.gate.db.Failure(err)
}

func (t *Turn) pace(ctx context.Context, ticket Ticket) error {
	g := t.gate
	if err := g.paused(ctx, ticket); err != nil {
		return err
	}
	p, err := g.load(ctx, t.site)
	if err != nil {
		return err
	}
	forQuota, err := g.quotaWait(ctx, ticket)
	if err != nil {
		return err
	}
	now, gap := g.clock.Now(), max(ticket.Interval, Interval)
	wait := left(now, p.sentAt, max(p.gap, gap))
	cooldown := max(left(now, p.cooledAt, p.cooldown), forQuota)
	switch {
	case cooldown > ShortWait:
		return rateLimited(ticket.URL, cooldown)
	case cooldown > max(wait, Interval):
		g.waiting("%v, as %s asked", cooldown.Round(time.Second), t.site)
	case wait > 2*Interval:
		g.waiting("%v between requests to %s", wait.Round(time.Second), t.site)
	}
	if err := g.clock.Sleep(ctx, max(wait, cooldown)); err != nil {
		return err
	}
	return g.db.Do(ctx, `INSERT INTO pace (site, sent_at, gap) VALUES (?1, ?2, ?3)
		ON CONFLICT DO UPDATE SET sent_at = ?2, gap = ?3, cooldown = iif(cooled_at = ?4, 0, cooldown)`,
		t.site, g.clock.Now().UnixNano(), gap, p.cooledAt)
}

// left returns what remains of a wait that began at since. A clock that was set
// back cannot make it longer than it was.
func left(now time.Time, since int64, wait time.Duration) time.Duration {
	return min(wait, time.Unix(0, since).Add(wait).Sub(now))
}

type pace struct {
	sentAt, cooledAt int64
	gap, cooldown    time.Duration
}

func (g *Gate) load(ctx context.Context, site string) (p pace, err error) {
	err = g.db.QueryRowContext(ctx, `SELECT sent_at, gap, cooled_at, cooldown FROM pace WHERE site = ?`, site).
		Scan(&p.sentAt, &p.gap, &p.cooledAt, &p.cooldown)
	if errors.Is(err, sql.ErrNoRows) {
		return p, nil
	}
	// After the clock is set back a cooldown starts again, rather than last until the clock catches up.
	if now := g.clock.Now().UnixNano(); err == nil && p.cooledAt > now {
		p.cooledAt, err = now, g.db.Do(ctx, `UPDATE pace SET cooled_at = ? WHERE site = ?`, now, site)
	}
	return p, g.db.Failure(err)
}

// Sending notes that the request leaves now. Without it, the next request is
// spaced from the release.
func (t *Turn) Sending() { t.sending = t.gate.clock.Now() }

// Held returns an error if the turn's lock file was removed, after which another
// process could take a turn beside this one.
func (t *Turn) Held() error {
	held, err := t.lock.Stat()
	if onDisk, statErr := os.Stat(t.lock.Path()); err == nil && statErr == nil && os.SameFile(held, onDisk) {
		return nil
	}
	return types.Errorf(types.RequestLeaseLost, "the lock for %s was removed during the transfer", t.site).
		Fix("leave the data directory's locks folder alone, and call again")
}

// StepAside lets the next request go, at the usual pace, while this one's answer
// still arrives. With [MaxTransfers] already aside, the turn goes on as it was.
// Either way, call Release at the end.
func (t *Turn) StepAside() {
	for i := range MaxTransfers {
		transfer := flock.New(t.gate.db.LockPath(fmt.Sprintf("transfer-%s-%d", t.id, i)))
		if isTaken, _ := transfer.TryLock(); isTaken {
			t.Release()
			t.lock, t.isAside = transfer, true
			return
		}
	}
}

// Release ends the turn.
func (t *Turn) Release() {
	defer t.lock.Close()
	if t.isAside { // later requests have set the pace since
		return
	}
	arrived := t.gate.clock.Now()
	if latest := t.sending.Add(longestFlight); !t.sending.IsZero() && latest.Before(arrived) {
		arrived = latest
	}
	// If this fails, the time that Take wrote stands.
	_ = t.gate.db.Do(context.Background(), `UPDATE pace SET sent_at = ? WHERE site = ?`, arrived.UnixNano(), t.site)
}

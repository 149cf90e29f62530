package gate

import (
	"context"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
)

const (
	defaultCooldown   = 30 * time.Second // after a 429 that names no time
	secondaryCooldown = time.Minute      // as GitHub's documentation asks
	longestCooldown   = 24 * time.Hour
)

// An Answer is what a site said to a request.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte // of a refusal, if it is at hand
}

// Observe looks at the answer to t's request. If the site asks for a wait, it
// starts a cooldown for every process, and returns it as a site_rate_limited error.
// The cooldown is the whole site's, unless the answer is about one account.
func (g *Gate) Observe(ctx context.Context, t Ticket, a Answer) (err error) {
	wait, asked := askedWait(g.clock.Now(), a)
	if !asked {
		return nil
	}
	if quota, ok := a.limitedQuota(t.URL); ok {
		err = g.coolQuota(ctx, t, quota, wait)
	} else {
		err = g.coolSite(ctx, t.URL, wait)
	}
	if err != nil {
		return err
	}
	limited := rateLimited(t.URL, wait)
	limited.UpstreamStatus = a.Status
	return limited
}

func (g *Gate) coolSite(ctx context.Context, u *url.URL, wait time.Duration) error {
	return g.db.Do(ctx, `INSERT INTO pace (site, cooled_at, cooldown) VALUES (?1, ?2, ?3)
		ON CONFLICT DO UPDATE SET cooled_at = ?2, cooldown = ?3 WHERE cooled_at + cooldown < ?2 + ?3`,
		address.Site(u), g.clock.Now().UnixNano(), wait)
}

// Cooling returns a site_rate_limited error while u's site has asked for a wait.
// It is all that applies to what a page loads.
func (g *Gate) Cooling(ctx context.Context, u *url.URL) error {
	p, err := g.load(ctx, address.Site(u))
	if wait := left(g.clock.Now(), p.cooledAt, p.cooldown); wait > 0 {
		return rateLimited(u, wait)
	}
	return err
}

func askedWait(now time.Time, a Answer) (wait time.Duration, asked bool) {
	status, header := a.Status, a.Header
	if status < http.StatusBadRequest || status == http.StatusUnauthorized {
		return 0, false
	}
	serverNow, err := http.ParseTime(header.Get("Date")) // the times below are by the server's clock
	if err != nil {
		serverNow = now
	}
	retryAfter := strings.TrimSpace(header.Get("Retry-After"))
	seconds, secondsErr := strconv.ParseFloat(retryAfter, 64)
	date, dateErr := http.ParseTime(retryAfter)
	reset, resetErr := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64)
	switch {
	case secondsErr == nil && seconds >= 0:
		wait = time.Duration(min(seconds, longestCooldown.Seconds()) * float64(time.Second))
	case dateErr == nil:
		wait = date.Sub(serverNow)
	case a.isSpent() && resetErr == nil && reset > serverNow.Unix():
		wait = time.Unix(reset, 0).Sub(serverNow)
	case a.isSecondaryLimit():
		wait = secondaryCooldown
	case status == http.StatusTooManyRequests:
		wait = defaultCooldown
	}
	return min(max(wait, 0), longestCooldown), wait > 0 || status == http.StatusTooManyRequests
}

func rateLimited(u *url.URL, wait time.Duration) *types.Error {
	seconds := max(int(math.Ceil(wait.Seconds())), 1)
	return types.Errorf(types.SiteRateLimited, "%s asked itda to slow down", u.Host).
		Fix("call again in %v; if it keeps happening, raise defaults.interval in the definition", time.Duration(seconds)*time.Second).
		With(types.Details{RetryAfter: seconds, UpstreamOrigin: address.Origin(u), Paused: new(false)})
}

package gate

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/itda-go/itda/types/address"
)

// A server that names its quota in this header, as GitHub does, limits each
// account by itself, and searches apart from the rest.
const quotaHeader = "X-RateLimit-Resource"

// allQuotas stands for every quota of an account.
const allQuotas = ""

const quotasSchema = `CREATE TABLE quotas (
	site TEXT NOT NULL, revision TEXT NOT NULL, quota TEXT NOT NULL, cooled_at INTEGER NOT NULL, cooldown INTEGER NOT NULL,
	PRIMARY KEY (site, revision, quota)
) WITHOUT ROWID`

// quotaOf returns the quota that a request for u draws on. The server says so
// only in its answer, which is too late.
func quotaOf(u *url.URL) string {
	route := strings.TrimPrefix(strings.TrimPrefix(u.Path, "/api"), "/v3") // GitHub Enterprise Server
	first, rest, _ := strings.Cut(strings.TrimPrefix(route, "/"), "/")
	switch {
	case first == "search" && rest == "code":
		return "code_search"
	case slices.Contains([]string{"search", "graphql", "rate_limit"}, first):
		return first
	}
	return "core"
}

// isSecondaryLimit knows GitHub's refusal of too much at once, which comes while
// the quota lasts, and often with no header that tells it from a lack of permission.
func (a Answer) isSecondaryLimit() bool {
	const longestMessage = 2 << 10
	return a.isRefusal() && len(a.Body) <= longestMessage && bytes.Contains(a.Body, []byte("secondary rate limit"))
}

func (a Answer) isRefusal() bool {
	return a.Status == http.StatusTooManyRequests || a.Status == http.StatusForbidden
}

func (a Answer) isSpent() bool { return a.isRefusal() && a.Header.Get("X-RateLimit-Remaining") == "0" }

// limitedQuota returns which of the asking account's quotas a is about. ok is false
// if it may be about the whole site.
func (a Answer) limitedQuota(asked *url.URL) (quota string, ok bool) {
	switch {
	case a.isSecondaryLimit():
		return allQuotas, true
	case a.Header.Get(quotaHeader) == "" || !a.isRefusal():
		return "", false
	case a.isSpent():
		return quotaOf(asked), true
	}
	return allQuotas, true
}

func (g *Gate) coolQuota(ctx context.Context, t Ticket, quota string, wait time.Duration) error {
	return g.db.Do(ctx, `INSERT OR REPLACE INTO quotas VALUES (?, ?, ?, ?, ?)`,
		address.Site(t.URL), t.Revision, quota, g.clock.Now().UnixNano(), wait)
}

// quotaWait returns how long t's account must wait for its quota. One that was
// noted before the clock was set back is dropped: the server will say it again.
func (g *Gate) quotaWait(ctx context.Context, t Ticket) (wait time.Duration, err error) {
	err = g.db.QueryRowContext(ctx, `SELECT coalesce(max(cooled_at + cooldown - ?1), 0) FROM quotas
		WHERE site = ?2 AND revision = ?3 AND quota IN (?4, ?5) AND cooled_at <= ?1`,
		g.clock.Now().UnixNano(), address.Site(t.URL), t.Revision, quotaOf(t.URL), allQuotas).Scan(&wait)
	return wait, g.db.Failure(err)
}

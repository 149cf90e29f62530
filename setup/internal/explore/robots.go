package explore

import (
	"context"
	"net/http"
	"net/url"

	"github.com/temoto/robotstxt"

	"github.com/itda-go/itda/types/address"
)

// robotsName is the name by which a robots.txt may address itda.
const robotsName = "itda"

// maxRobots is how much of a robots.txt is read, the least that RFC 9309 allows.
const maxRobots = 500 << 10

// Robots is what an origin's robots.txt asks of programs that follow links.
type Robots struct {
	origin string
	rules  *robotstxt.RobotsData // nil if there are none
}

// ObeyRobots fetches the robots.txt of u's origin. From then on, the explorer
// opens nothing there that it disallows, but for addresses that were given.
func (e *Explorer) ObeyRobots(ctx context.Context, u *url.URL) *Robots {
	robots := &Robots{origin: address.Origin(u)}
	resp, _ := e.Open(ctx, Lead{URL: u.ResolveReference(&url.URL{Path: "/robots.txt"}), Kind: Document})
	switch {
	case resp == nil: // if the site cannot be reached, its pages will say so
	case resp.Status == http.StatusOK, resp.Status >= http.StatusInternalServerError: // the second disallows all
		robots.rules, _ = robotstxt.FromStatusAndBytes(resp.Status, resp.Body[:min(len(resp.Body), maxRobots)])
	}
	e.robots = robots
	return robots
}

// Exists reports whether the origin has a robots.txt that could be read.
func (r *Robots) Exists() bool { return r.rules != nil }

// Allows reports whether u may be opened. A nil Robots allows everything.
func (r *Robots) Allows(u *url.URL) bool {
	if r == nil || r.rules == nil || address.Origin(u) != r.origin {
		return true
	}
	return r.rules.TestAgent(u.RequestURI(), robotsName)
}

package explore

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/temoto/robotstxt"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/text"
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
		robots.rules = parseRobots(resp.Status, resp.Body)
	}
	e.robots = robots
	return robots
}

// parseRobots passes over the lines that it cannot read, as RFC 9309 asks. For
// one of those, the library would drop all the rules.
func parseRobots(status int, body []byte) *robotstxt.RobotsData {
	var kept strings.Builder
	isLineEnd := func(r rune) bool { return r == '\n' || r == '\r' }
	for line := range strings.FieldsFuncSeq(string(text.FromFile(body[:min(len(body), maxRobots)])), isLineEnd) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
		value, _, _ = strings.Cut(strings.ReplaceAll(value, "\t", " "), " ")
		isRule := kept.Len() > 0 && (key == "allow" || key == "disallow")
		switch {
		case value != "" && (isRule || key == "user-agent"):
			kept.WriteString(key + ": " + strings.ToValidUTF8(value, "*") + "\n")
		case isRule, kept.Len() > 0 && key == "crawl-delay":
			kept.WriteString("crawl-delay: 0\n") // it only ends the list of the group's agents
		}
	}
	rules, _ := robotstxt.FromStatusAndString(status, kept.String())
	return rules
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

package prepare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
)

// A request is the method and address of something that a definition would send.
type request struct {
	method, origin string
	parts          []string
}

func requestOf(method, base, p string) request {
	origin, p, _ := splitAddress(strings.TrimSuffix(base, "/") + p)
	return request{cmp.Or(method, "GET"), origin, segments(p)}
}

// routesFor returns the routes that carry req. Docs often leave out a start such
// as /api/v10, so one of the two may lack it.
func (s *session) routesFor(req request) []*endpoint {
	below := s.belowBase(req.parts)
	return slices.DeleteFunc(s.near(req.parts), func(r *endpoint) bool {
		if r.Method != req.method && (req.method != "HEAD" || r.Method != "GET") || r.Server != "" && r.Server != req.origin {
			return true
		}
		// Only a read may leave out what the route has, since its try will tell.
		return !r.matches(req.parts, 0) && (r.Server != "" || !r.matches(below, 0)) && (req.method != "GET" || !r.matches(req.parts, r.prefix))
	})
}

const anyTopic = "{}"

// topics returns the segments that say what a path is about, with and without a base.
func (s *session) topics(parts []string) []string {
	var topics []string
	for _, rest := range [][]string{parts, s.belowBase(parts)} {
		topic := strings.Join(first(route.WithoutPrefix(rest), 1), "")
		if isOpen(topic) {
			topic = anyTopic
		}
		topics = appendNew(topics, topic)
	}
	return topics
}

// near returns the routes that a path could match, so that no lookup goes through all.
func (s *session) near(parts []string) []*endpoint {
	var near []*endpoint
	for _, topic := range appendNew(s.topics(parts), anyTopic) {
		near = append(near, s.routesByTopic[topic]...)
	}
	return near
}

// matches reports whether parts are r's segments from the given one on.
func (r *endpoint) matches(parts []string, from int) bool {
	if len(parts) != len(r.raw)-from {
		return false
	}
	for i, part := range parts {
		known, raw := r.parts[from+i], r.raw[from+i]
		same := part == raw || isOpen(part) && blank(part) == blank(known) || isOpen(known) && strings.Trim(part, "0123456789") == ""
		// What itda read may be one record of many, though nothing in its path says so.
		if !same && (r.source != fromRead || !isOpen(part) || len(route.WithoutPrefix(parts[:i])) == 0) {
			return false
		}
	}
	return true
}

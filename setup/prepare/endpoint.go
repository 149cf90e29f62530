package prepare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
)

const (
	maxRoutes = spec.MaxOperations
	maxBases  = 8
)

// A source is where a route was found.
type source string

const (
	fromDocs        source = "docs"
	fromDescription source = "description"
	fromScript      source = "script"
	fromPage        source = "page" // a form, a feed or the links of a list
	fromRead        source = "read" // itda read the path itself
)

// What a description says of a route's sign-in.
const (
	signInNeeded   = "needed"
	signInUnusable = "unusable"
)

// An endpoint is a request that the evidence carries.
type endpoint struct {
	Route
	source source
	doc    *document
	parts  []string // the segments of Path
	prefix int      // how many of them are a base
	raw    []string // the same as they were written, with any values
}

func (r *endpoint) String() string { return r.Method + " " + r.Server + r.Path }

// cited returns the id under which the agent has seen r.
func (r *endpoint) cited() string {
	if r.source == fromRead {
		return r.From
	}
	return r.ID
}

// isDocumented reports whether the site offers r as part of its API.
func (r *endpoint) isDocumented() bool { return r.source != fromPage && r.source != fromRead }

func (r *endpoint) isRead() bool {
	op := spec.Operation{Name: "get", Method: r.Method, Path: r.Path, Effect: types.Read}
	return r.Method == "GET" && policy.ClassifyAction(&op).Effect == types.Read
}

// addMentions takes in the routes that doc writes of.
func (s *session) addMentions(doc *document, from source, mentions []*mention) {
	// Templates first, so that each example can fold into the route that it shows.
	examples := slices.DeleteFunc(slices.Clone(mentions), (*mention).isTemplate)
	templates := slices.DeleteFunc(mentions, func(m *mention) bool { return !m.isTemplate() })
	for _, m := range slices.Concat(templates, examples) {
		origin, p, query := splitAddress(m.address)
		if doc.isRecord {
			m.doubt = route.Sampled
		}
		r := &endpoint{
			Route:  Route{Method: m.method, Server: origin, Path: route.Mask(p, m.doubt)},
			source: from,
			doc:    doc,
			raw:    segments(p),
		}
		if m.isTemplate() || m.heads && !isOpen(r.Path) {
			r = s.addRoute(r)
		} else {
			r = s.addExample(r)
		}
		r.Query = first(appendNew(r.Query, route.QueryKeys(query)...), maxFields)
		r.Fields = first(appendNew(r.Fields, m.fields...), maxFields)
		r.Body = first(appendNew(r.Body, m.body...), maxFields)
		if m.sample != nil && r.Sample == nil {
			r.Sample = shape.Within(m.sample, maxSampleBytes)
		}
	}
}

// addExample returns the documented route that example fills in, and learns
// where that route is served. An example of no known route is one itself.
func (s *session) addExample(example *endpoint) *endpoint {
	below := s.belowBase(example.raw)
	for _, r := range s.near(example.raw) {
		if r.Method != example.Method || !r.isDocumented() || r.Server != "" && example.Server != "" && r.Server != example.Server {
			continue
		}
		for _, given := range [][]string{example.raw, below} {
			if !slices.EqualFunc(r.parts, given, func(part, value string) bool { return part == value || isOpen(part) && !route.IsRouteWord(value) }) {
				continue
			}
			if prefix := example.raw[:len(example.raw)-len(given)]; r.Server == "" && (example.Server != "" || len(prefix) > 0) {
				s.addBase(example.Server + "/" + strings.Join(prefix, "/"))
			}
			return r
		}
	}
	return s.addRoute(example)
}

// A base is an address that the docs say routes start from.
type base struct {
	origin string // "" for the site's own
	parts  []string
}

func (s *session) addBase(written string) {
	origin, p, _ := splitAddress(written)
	b := base{origin, segments(p)}
	if route.Mask(p, route.Declared) != p || len(s.bases) == maxBases ||
		slices.ContainsFunc(s.bases, func(known base) bool { return known.origin == origin && slices.Equal(known.parts, b.parts) }) {
		return
	}
	s.bases = append(s.bases, b)
	s.servers = appendNew(s.servers, cmp.Or(origin, s.origin()))
}

func (b base) starts(parts []string) bool { return slices.Equal(first(parts, len(b.parts)), b.parts) }

func (b base) path() string { return strings.TrimSuffix("/"+strings.Join(b.parts, "/"), "/") }

func (s *session) baseURL(b base) string { return cmp.Or(b.origin, s.origin()) + b.path() }

// addRoute returns the session's route that is r, which it adds if need be.
func (s *session) addRoute(r *endpoint) *endpoint {
	key := string(r.source) + " " + blank(r.String())
	if !r.isDocumented() {
		key += " " + r.doc.ID
	}
	if known := s.routeByKey[key]; known != nil {
		return known
	}
	r.ID, r.From, r.parts = s.newID(), r.doc.ID, segments(r.Path)
	if len(r.raw) != len(r.parts) {
		r.raw = r.parts
	}
	r.prefix = len(r.parts) - len(s.belowBase(r.parts))
	if len(s.routes) < maxRoutes {
		s.routes, s.routeByKey[key] = append(s.routes, r), r
		for _, topic := range s.topics(r.parts) {
			s.routesByTopic[topic] = append(s.routesByTopic[topic], r)
		}
	}
	if r.Server != "" {
		s.servers = appendNew(s.servers, r.Server)
	}
	return r
}

// belowBase returns parts without the documented base path, or else without a
// start such as /api/v2.
func (s *session) belowBase(parts []string) []string {
	for _, b := range s.bases {
		if len(b.parts) > 0 && b.starts(parts) {
			return parts[len(b.parts):]
		}
	}
	return route.WithoutPrefix(parts)
}

// addressOf returns where r is, going by the documented base address.
func (s *session) addressOf(r *endpoint) (origin, p string) {
	if r.Server != "" {
		return r.Server, r.Path
	}
	if len(s.bases) == 0 || r.source != fromDocs {
		return s.origin(), r.Path
	}
	b := s.bases[0]
	if p = r.Path; !b.starts(r.parts) && !strings.HasPrefix(p, "/api/") {
		p = b.path() + p
	}
	return cmp.Or(b.origin, s.origin()), p
}

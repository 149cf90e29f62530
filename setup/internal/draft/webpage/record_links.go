package webpage

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// recordLinks are the links with which a list opens its records.
type recordLinks struct {
	route     route.Route // with the input id, and one for each record that they lie within
	page      *sourcePage
	at        *candidate
	attribute string
	id        *spec.HTMLField // in place of those two, if a script makes the links
	oddKeys   []string        // of the links in that place that lead to something else
	links     []RecordLink    // in order
	subpages  []string        // what some links have below the name of a record, as /Sales/Training has
}

// What makes one of a record's links the one that opens it.
const (
	titleLinkWorth = 4
	viewLinkWorth  = 2
	editLinkWorth  = 1
	akinFactor     = 2.1 // its address names the same kind of thing as the list's
)

// findRecordLinks returns the links that open the records of the page's list, or
// nil if they have none that itda may open and that differ only by an id.
func (s *sourcePage) findRecordLinks() *recordLinks { return s.findLinks(s.openingWorth) }

// findEditLinks is findRecordLinks for the links to the records' Edit forms.
func (s *sourcePage) findEditLinks() *recordLinks {
	return s.findLinks(func(c *candidate, _ route.Route) float64 { return oneIf(c.distinct <= 1 && c.saysEdit()) })
}

func (c *candidate) saysEdit() bool { return c.example.saysEdit() }

func (n *node) saysEdit() bool {
	label := words.Of(n.text(), n.attr("title"), n.attr("aria-label"))
	return label.Has(words.Edit) || words.Of(n.href()).Has(words.Edit) && !label.Has(words.New)
}

// findLinks returns the link of each record that is worth most.
func (s *sourcePage) findLinks(worth func(*candidate, route.Route) float64) *recordLinks {
	if s.list == nil {
		return nil
	}
	at := s.list.fieldFinder().best(func(c *candidate) float64 {
		opens := c.share(func(_ int, n *node) bool { return s.navigation(n) != nil })
		if opens <= 0.5 {
			return 0
		}
		shared, ok := s.routeOfRecords(c.matches)
		if !ok {
			return 0
		}
		return opens * s.variety(c) * worth(c, shared)
	})
	if at == nil {
		return nil
	}
	found := &recordLinks{page: s, at: at}
	found.route, _ = s.routeOfRecords(at.matches)
	usualKeys := s.usualKeys(at.matches)
	for i, record := range s.list.records {
		elements := at.find(record)
		if len(elements) == 0 || s.navigation(elements[0]) == nil {
			continue
		}
		link := RecordLink{Record: Record{Title: elements[0].text()}}
		link.Evidence, _ = s.evidenceOf(elements[0].Node)
		if s.list.titles != nil {
			link.Title = s.list.titles[i].text()
		}
		to := s.parse(link.URL).Without(s.isListState)
		hasMoreKeys := len(to.Query) > usualKeys
		own, fits := found.match(s.parse(link.URL))
		// It has the id of the list's own page, which every link there carries.
		if hasMoreKeys && fits && s.route.FindLast(own.ID().Text()) != nil {
			found.noteOddKeys(to)
		} else if fits {
			link.ID, link.Parents = own.ID().Text(), parentsIn(own)
			found.links = append(found.links, link)
			_, found.attribute = s.page.Target(elements[0].Node)
		} else {
			found.noteSubpage(to)
		}
	}
	isMenuEntry := func(link RecordLink) bool { return link.Role == page.Menu && !route.IsID(link.ID) }
	sorts := func(link RecordLink) bool { return s.tree.byHTML[link.Node].within(atom.Thead) != nil }
	if all(found.links, isMenuEntry) || all(found.links, sorts) {
		return nil
	}
	return found
}

func (l *recordLinks) noteSubpage(r route.Route) {
	before, _, _ := strings.Cut(l.route.Pattern("id"), "{")
	rest, isBelow := strings.CutPrefix(r.Path(), before)
	if _, below, goesOn := strings.Cut(strings.TrimSuffix(rest, "/"), "/"); isBelow && goesOn {
		l.subpages = append(l.subpages, below)
	}
}

// idsMaySpan reports whether the ids are names that end a path, with no verb seen after
// one. What follows such a name is a part of it: cut off, the id is another record's.
func (l *recordLinks) idsMaySpan() bool {
	endsPath := strings.HasSuffix(strings.TrimSuffix(l.route.Path(), "/"), "{id}"+l.route.ID().Suffix)
	names := slices.DeleteFunc(slices.Clone(l.links), func(link RecordLink) bool { return route.IsID(link.ID) })
	return endsPath && 2*len(names) > len(l.links) && !slices.ContainsFunc(l.subpages, route.IsRouteWord)
}

// allowSlashes lets the id of op span segments, if those of the records do. l may be nil.
func (l *recordLinks) allowSlashes(op *spec.Operation) {
	if place, id := op.Input("id"); l != nil && id != nil && place == spec.InPath {
		id.Slashes = l.subpages != nil && l.idsMaySpan()
	}
}

func (l *recordLinks) noteOddKeys(r route.Route) {
	const maxOddKeys = 3
	for _, p := range r.Query {
		isNew := l.route.Get(p.Key) == nil && !slices.Contains(l.oddKeys, p.Key)
		if isNew && isIdentifier(p.Key) && len(l.oddKeys) < maxOddKeys {
			l.oddKeys = append(l.oddKeys, p.Key)
		}
	}
}

// usualKeys returns how many keys the queries of most of links have.
func (s *sourcePage) usualKeys(links []*node) int {
	return len(route.Group(s.routesOf(links), route.Route.Shape)[0][0].Query)
}

// routesOf returns the addresses of those of links that are navigation. A link may be nil.
func (s *sourcePage) routesOf(links []*node) []route.Route {
	var routes []route.Route
	for _, n := range links {
		if n != nil && s.navigation(n) != nil {
			routes = append(routes, s.parse(s.navigation(n)))
		}
	}
	kept := s.opaqueParentKeys(routes)
	kept = append(kept, opaqueIDKey(routes, kept))
	for i, r := range routes {
		routes[i] = r.Without(func(p route.Part) bool { return !slices.Contains(kept, p.Key) && s.isListState(p) })
	}
	return routes
}

// opaqueParentKeys returns the keys whose values look like secrets, and may name what the
// records lie within. Records share such a value, unlike a signature, and most of the
// menu lacks it, unlike a session.
func (s *sourcePage) opaqueParentKeys(routes []route.Route) (keys []string) {
	if len(routes) == 0 {
		return nil
	}
	for _, p := range routes[0].Query {
		isOfVisit := redact.IsSecretName(p.Key) || route.IsListSetting(p.Key) || isWayBack(text.Words(p.Key)...)
		hasKey := func(r route.Route) bool { return r.Get(p.Key) != nil }
		if !redact.LooksSecret(p.Value) || isOfVisit || !all(routes, hasKey) {
			continue
		}
		parents := route.Group(routes, func(r route.Route) string { return r.Get(p.Key).Value })
		menu := s.menu()
		plain := slices.DeleteFunc(slices.Clone(menu), func(u *url.URL) bool { return u.Query().Has(p.Key) })
		if 2*len(parents) <= len(routes) && 2*len(plain) >= len(menu) {
			keys = append(keys, p.Key)
		}
	}
	return keys
}

// opaqueIDKey returns the key of an id that looks like a secret, or "". It is all that
// tells the routes apart beside the keys of parents, and its name is not that of a secret.
func opaqueIDKey(routes []route.Route, parents []string) string {
	groups := route.Group(routes, route.Route.Shape)
	if len(groups) == 0 {
		return ""
	}
	_, varying := route.Differences(groups[0])
	varying = slices.DeleteFunc(varying, func(p *route.Part) bool {
		return isWayBack(text.Words(p.Key)...) || slices.Contains(parents, p.Key)
	})
	if len(varying) != 1 || redact.IsSecretName(varying[0].Key) {
		return ""
	}
	isOpaque := func(r route.Route) bool {
		p := r.Get(varying[0].Key)
		return p != nil && isSecret(*p)
	}
	if !slices.ContainsFunc(groups[0], isOpaque) {
		return ""
	}
	return varying[0].Key
}

func parentsIn(r route.Route) []Scope {
	var parents []Scope
	for _, p := range r.Inputs() {
		if p.Input != "id" {
			parents = append(parents, Scope{Name: p.Input, Key: p.Key, Value: p.Text()})
		}
	}
	return parents
}

// openingWorth is 0 for links that lead to something else than their record, such
// as its author.
func (s *sourcePage) openingWorth(c *candidate, to route.Route) float64 {
	noun := text.Singular(nounOf(s.route))
	worth := s.list.fieldFinder().openingWorth(c)
	if worth == 0 && s.standsInForTitle(c, to) {
		return editLinkWorth
	}
	if noun == "" || noun != text.Singular(nounOf(to)) {
		return worth
	}
	if worth == 0 && c.distinct == c.filled { // a short name, beside a longer link to something else
		worth = viewLinkWorth
	}
	return worth * akinFactor
}

// standsInForTitle reports whether each of c's links names its record as the title's
// link does, which may not be opened.
func (s *sourcePage) standsInForTitle(c *candidate, to route.Route) bool {
	titles, key := s.list.fieldFinder().titles, to.ID().Key
	return titles != nil && key != "" && c.share(func(i int, n *node) bool {
		own, other := s.target(titles[i]), s.target(n)
		isNamed := own != nil && other != nil && own.Query().Has(key) && own.Query().Get(key) == other.Query().Get(key)
		return isNamed && s.navigation(titles[i]) == nil
	}) > nearlyAll
}

// variety is 1 if each record's link leads to another address, and far less if
// several share one, as they do an owner.
func (s *sourcePage) variety(c *candidate) float64 {
	routes, distinct := s.routesOf(c.matches), map[string]bool{}
	for _, r := range routes {
		distinct[r.String()] = true
	}
	share := float64(len(distinct)) / float64(len(routes))
	return share * share
}

func (r *fieldFinder) openingWorth(c *candidate) float64 {
	isTitle := func(i int, n *node) bool { return r.titles == nil || n == r.records[i] || n.overlaps(r.titles[i]) }
	isPermalink := func(i int, n *node) bool {
		return n.hasDate || n.hasRel("bookmark") || route.IsNumber(strings.TrimPrefix(c.texts[i], "#"))
	}
	isButton := c.distinct <= 1
	isInEveryRow := isButton && len(r.records) > 1
	switch {
	case c.share(isTitle) > 0.5 && !isInEveryRow:
		return titleLinkWorth
	case !isButton && c.share(isPermalink) <= 0.5:
		return 0
	case c.saysEdit():
		return editLinkWorth
	}
	return viewLinkWorth
}

// match is [route.Route.Match] for an address that may have a slug after its id.
func (l *recordLinks) match(r route.Route) (route.Route, bool) {
	if own, ok := l.route.Match(r); ok {
		return own, true
	}
	last := len(l.route.Segments) - 1
	if last >= len(r.Segments) || l.route.Segments[last].Input == "" || !r.IsIDAt(last) {
		return r, false
	}
	rest := slices.DeleteFunc(slices.Clone(r.Segments[last+1:]), func(p route.Part) bool { return p.Value == "" })
	if len(rest) != 1 || route.IsRouteWord(rest[0].Value) {
		return r, false
	}
	r.Segments = r.Segments[:last+1]
	return l.route.Match(r)
}

// find returns the link to the record that has id.
func (l *recordLinks) find(id string) (RecordLink, bool) {
	i := slices.IndexFunc(l.links, func(link RecordLink) bool { return link.ID == id })
	if i < 0 {
		return RecordLink{}, false
	}
	return l.links[i], true
}

// toSample returns the links to the records that are worth opening. l may be nil.
func (l *recordLinks) toSample() []page.Evidence {
	if l == nil {
		return nil
	}
	// The last is the oldest of most lists, and the likeliest to have comments.
	first, last := l.links[0], l.links[len(l.links)-1]
	if first.ID == last.ID {
		return []page.Evidence{first.Evidence}
	}
	return []page.Evidence{first.Evidence, last.Evidence}
}

// addFields gives each record its link, and the id that its read takes.
func (l *recordLinks) addFields(r *fieldFinder) {
	if l.id != nil {
		if shown := r.field("id"); shown != nil {
			shown.Name = "number"
		}
		r.fields = slices.Insert(r.fields, 0, *l.id)
		return
	}
	if own := r.field("link"); own == nil {
		r.add(l.at.link(l.attribute))
	} else if r.table != nil && !l.mayOpen(r, own) {
		*own = l.at.link(l.attribute)
	}
	id := l.at.field("id")
	id.Attribute = l.attribute
	id.Part = l.route.Pattern("id")
	for _, key := range l.oddKeys {
		if id.Selector != "" {
			id.Selector += ":not([" + l.attribute + "*=" + quoted("&"+key+"=") + "])"
		}
	}
	for _, parent := range l.route.Inputs() {
		if parent.Input != "id" {
			f := id
			f.Name, f.Part = parent.Input, l.route.Pattern(parent.Input)
			hasItsName := func(known spec.HTMLField) bool { return known.Name == f.Name }
			r.fields = append(slices.DeleteFunc(r.fields, hasItsName), f)
		}
	}
	id.Slashes = l.idsMaySpan()
	shown := r.field("id")
	switch {
	case shown == nil:
		r.fields = slices.Insert(r.fields, 0, id)
	case shown.Attribute != "" || l.isShownBy(r, shown):
		id.Required = shown.Required
		*shown = id
	default: // a column that only numbers the rows
		other := *shown
		other.Name = "number"
		*shown = id
		r.add(other)
	}
}

// mayOpen reports whether f gives a link that only opens something, as a row's switch does not.
func (l *recordLinks) mayOpen(r *fieldFinder, f *spec.HTMLField) bool {
	link := r.try(locationOf(*f)).example
	return link == nil || l.page.target(link) == nil || l.page.navigation(link) != nil
}

// isShownBy reports whether a field shows the ids that the links have.
func (l *recordLinks) isShownBy(r *fieldFinder, f *spec.HTMLField) bool {
	c := r.try(locationOf(*f))
	return c.share(func(i int, n *node) bool {
		link := l.at.matches[i]
		return link != nil && slices.Contains(text.Words(link.attr(l.attribute)), strings.TrimPrefix(c.texts[i], "#"))
	}) == 1
}

// opensByScript reports whether l's records lead somewhere that only a script knows.
func (s *sourcePage) opensByScript() bool {
	l := s.list
	if l == nil || s.records != nil {
		return false
	}
	return mean(l.records, func(i int, n *node) float64 {
		if l.titles != nil {
			n = l.titles[i]
		}
		target, _ := s.page.Target(n.Node)
		hasHandler := n.attr("onclick") != "" || l.records[i].attr("onclick") != ""
		isScriptLink := n.is(atom.A) && strings.HasPrefix(strings.ToLower(n.attr("href")), "javascript:")
		return oneIf(target == nil && (hasHandler || isScriptLink))
	}) > 0.5
}

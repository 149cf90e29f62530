package webpage

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// recordLinks are the links with which a list opens its records.
type recordLinks struct {
	route     route.Route // with the input id, and one for each record that they lie within
	at        *candidate
	attribute string
	oddKeys   []string     // of the links in that place that lead to something else
	links     []RecordLink // in order
}

// What makes one of a record's links the one that opens it.
const (
	titleLinkWorth = 4
	viewLinkWorth  = 2
	editLinkWorth  = 1
)

// findRecordLinks returns the links that open the records of the page's list, or
// nil if they have none that itda may open and that differ only by an id.
func (s *sourcePage) findRecordLinks() *recordLinks { return s.findLinks((*fieldFinder).openingWorth) }

// findEditLinks is findRecordLinks for the links to the records' Edit forms.
func (s *sourcePage) findEditLinks() *recordLinks {
	return s.findLinks(func(_ *fieldFinder, c *candidate) float64 { return oneIf(c.distinct <= 1 && c.saysEdit()) })
}

func (c *candidate) saysEdit() bool {
	n := c.example
	label := words.Of(n.text(), n.attr("title"), n.attr("aria-label"))
	return label.Has(words.Edit) || words.Of(n.href()).Has(words.Edit) && !label.Has(words.New)
}

// findLinks returns the link of each record that is worth most.
func (s *sourcePage) findLinks(worth func(*fieldFinder, *candidate) float64) *recordLinks {
	if s.list == nil {
		return nil
	}
	finder := s.list.fieldFinder()
	at := finder.best(func(c *candidate) float64 {
		opens := c.share(func(_ int, n *node) bool { return s.navigation(n) != nil })
		if opens <= 0.5 {
			return 0
		}
		if _, ok := s.routeOfRecords(c.matches); !ok {
			return 0
		}
		return opens * worth(finder, c)
	})
	if at == nil {
		return nil
	}
	found := &recordLinks{at: at}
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
		to := route.Parse(link.URL, s.Charset()).Without(isListState)
		hasMoreKeys := len(to.Query) > usualKeys
		own, fits := found.match(route.Parse(link.URL, s.Charset()))
		// It has the id of the list's own page, which every link there carries.
		if hasMoreKeys && fits && s.route.FindLast(own.ID().Text()) != nil {
			found.noteOddKeys(to)
		} else if fits {
			link.ID, link.Parents = own.ID().Text(), parentsIn(own)
			found.links = append(found.links, link)
			_, found.attribute = s.page.Target(elements[0].Node)
		}
	}
	if found.links == nil {
		return nil
	}
	return found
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
			routes = append(routes, route.Parse(s.navigation(n), s.Charset()).Without(isListState))
		}
	}
	return routes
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

// routeOfRecords returns the address that most of links share, if they differ
// in just an id and what comes with it. A record without a link is nil.
func (s *sourcePage) routeOfRecords(links []*node) (route.Route, bool) {
	groups := route.Group(s.routesOf(links), route.Route.Shape)
	if len(groups) == 0 || 2*len(groups[0]) <= len(links) {
		return route.Route{}, false
	}
	shared, varying := route.Differences(groups[0])
	switch len(varying) {
	case 0: // one record, or all lead to the same
		shared = s.withLoneID(shared)
		return shared, len(shared.Inputs()) == 1 && len(links) < minRecords
	case 1:
		varying[0].Input = "id"
		return shared, true
	}
	if r, ok := withParents(groups[0]); ok {
		return r, true
	}
	return withoutCompanions(shared, varying)
}

// withLoneID finds the id in the address of a list's only record: by its looks, or
// as what it adds to the list's own path.
func (s *sourcePage) withLoneID(r route.Route) route.Route {
	r = r.WithIDs()
	own := strings.TrimSuffix(s.route.Path(), "/")
	rest, goesOn := strings.CutPrefix(strings.TrimSuffix(r.Path(), "/"), own+"/")
	if len(r.Inputs()) == 0 && goesOn && own != "" && !strings.Contains(rest, "/") && !route.IsRouteWord(rest) {
		r.Segments[strings.Count(own, "/")].Input = "id"
	}
	return r
}

// withParents makes /{project}/issues/{id} of the addresses of several projects'
// issues, and /{year}/{month}/{id} of dated ones.
func withParents(routes []route.Route) (route.Route, bool) {
	const maxParents = 3
	r, varying := route.Differences(routes)
	id, parents := varying[len(varying)-1], varying[:len(varying)-1]
	isDated := address.HasDate(r.Path())
	if id.Key != "" || len(parents) > maxParents || !isDated && !route.IsID(id.Value) {
		return r, false
	}
	id.Input = "id"
	dateParts, owner := []string{"year", "month", "day"}, ""
	for i, p := range r.Segments {
		isParent := slices.Contains(parents, &r.Segments[i])
		switch {
		case p.Input != "":
		case isDated && route.IsNumber(p.Value) && len(dateParts) > 0:
			r.Claim(&r.Segments[i], dateParts[0])
			dateParts = dateParts[1:]
		case isParent && route.NamesMany(owner):
			r.Claim(&r.Segments[i], text.Singular(owner))
		case isParent:
			r.Claim(&r.Segments[i], "parent")
		}
		owner = ""
		if !isParent {
			owner = p.Text()
		}
	}
	return r, true
}

// isListState reports whether p only tells a record's page which list led to it.
func isListState(p route.Part) bool {
	isPage := route.IsPageKey(p.Key) && fold(p.Key) != "pageid"
	return p.Value == "" || isSecret(p) || isPage || route.IsSearchKey(p.Key) || strings.HasPrefix(p.Key, "_")
}

// withoutCompanions makes /questions/{id} of /questions/7/how-to, and ?id={id} of
// ?id=7&row=3. Sites that add to a record's number do not need what they add.
func withoutCompanions(r route.Route, varying []*route.Part) (route.Route, bool) {
	id, others := varying[0], varying[1:]
	if i := slices.IndexFunc(varying, func(p *route.Part) bool { return route.IsIDKey(p.Key) }); i >= 0 {
		id, others = varying[i], slices.Delete(slices.Clone(varying), i, i+1)
	}
	if !route.IsID(id.Value) || id.Key != "" && !route.IsIDKey(id.Key) {
		return r, false
	}
	id.Input = "id"
	last := len(r.Segments) - 1
	if r.Segments[last].Value == "" {
		last--
	}
	var dropped []string
	for _, p := range others {
		isSlug := last >= 2 && p == &r.Segments[last] && id == &r.Segments[last-1] && !route.IsNumber(p.Value)
		switch {
		case isSlug && !r.IsIDAt(last-2): // not /2026/11/how-to
			r.Segments = r.Segments[:last]
		case p.Key != "" && !route.ChoosesPage(p.Key) && !redact.IsSecretName(p.Key):
			dropped = append(dropped, p.Key)
		default:
			return r, false
		}
	}
	return r.Without(func(p route.Part) bool { return slices.Contains(dropped, p.Key) }), true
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
	if !r.has("link") {
		r.add(l.at.link(l.attribute))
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

// isShownBy reports whether a field shows the ids that the links have.
func (l *recordLinks) isShownBy(r *fieldFinder, f *spec.HTMLField) bool {
	c := r.try(location{sibling: f.Sibling, column: f.Column, selector: f.Selector})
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

package webpage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/text"
)

// routeOfRecords returns the address that most of links share, with an input for
// the id and for whatever else a record is not found without. A link may be nil.
func (s *sourcePage) routeOfRecords(links []*node) (route.Route, bool) {
	r, ok := s.sharedRoute(links)
	for i, p := range r.Query {
		if p.Input == "" && isSecret(p) { // a definition must not hold it, so each record carries it
			r.Claim(&r.Query[i], cmp.Or(fieldName(p.Key), "parent"))
		}
	}
	return r, ok
}

func (s *sourcePage) sharedRoute(links []*node) (route.Route, bool) {
	groups := route.Group(s.routesOf(links), route.Route.Shape)
	if filed := slices.Concat(groups...); areFiledByFolder(groups) && 2*len(filed) > len(links) {
		return withParents(filed)
	}
	if len(groups) == 0 || 2*len(groups[0]) <= len(links) {
		return route.Route{}, false
	}
	routes := groups[0]
	shared, varying := route.Differences(routes)
	switch len(varying) {
	case 0: // one record, or all lead to the same
		shared = s.withLoneID(shared)
		return shared, len(shared.Inputs()) == 1 && len(links) < minRecords
	case 1:
		varying[0].Input = "id"
		return shared, !route.IsListSetting(varying[0].Key) || varying[0].MayBeID() // not a choice of how to sort
	}
	last := varying[len(varying)-1]
	endsInID := last.Key == "" && (route.IsID(last.Value) || address.HasDate(shared.Path()))
	if !endsInID {
		if r, ok := withoutCompanions(routes); ok {
			return r, true
		}
	}
	return withParents(routes)
}

// areFiledByFolder reports whether groups are like /sales/price-list and /support/night-shifts:
// pages with titles for names, in folders at the root, of which none has most.
func areFiledByFolder(groups [][]route.Route) bool {
	routes := slices.Concat(groups...)
	isFiled := func(r route.Route) bool { return len(r.Segments) == 2 && r.Query == nil }
	if len(groups) < 2 || len(routes) < minRecords*len(groups) || 2*len(groups[0]) > len(routes) || !all(routes, isFiled) {
		return false
	}
	oneWord := slices.DeleteFunc(slices.Clone(routes), func(r route.Route) bool { return strings.Contains(r.Segments[1].Value, "-") })
	return 2*len(oneWord) < len(routes)
}

var isWayBack = text.Set(`back destination next redirect referrer return url`)

// isReturn reports whether p says where to go afterwards.
func isReturn(p route.Part) bool {
	isAddress := strings.HasPrefix(p.Value, "/") || strings.Contains(p.Value, "://")
	return isAddress && isWayBack(text.Words(p.Key)...)
}

// isListState reports whether p only tells a record's page which list led to it.
func (s *sourcePage) isListState(p route.Part) bool {
	own := s.route.Get(p.Key)
	switch {
	case p.Value == "", isSecret(p):
		return true
	case p.ChoosesPage(), p.MayBeID():
		return false
	case isReturn(p):
		return true
	case route.IsSearchKey(p.Key): // some sites route by such a key, as in ?q=node/7
		return own != nil && own.Value == p.Value || !isWord(p.Value)
	}
	return p.NumbersPage() || route.IsOffsetKey(p.Key) || strings.HasPrefix(p.Key, "_")
}

// withLoneID finds the id in the address of a list's only record: by its looks, or
// as what it adds to the list's own address.
func (s *sourcePage) withLoneID(r route.Route) route.Route {
	if r = r.WithIDs(); len(r.Inputs()) > 0 {
		return r
	}
	isNewID := func(p route.Part) bool { return p.MayBeID() && s.route.Get(p.Key) == nil }
	if i := slices.IndexFunc(r.Query, isNewID); i >= 0 {
		r.Query[i].Input = "id"
		return r
	}
	own := strings.TrimSuffix(s.route.Path(), "/")
	rest, goesOn := strings.CutPrefix(strings.TrimSuffix(r.Path(), "/"), own+"/")
	if goesOn && own != "" && !strings.Contains(rest, "/") && !route.IsRouteWord(rest) {
		r.Segments[strings.Count(own, "/")].Input = "id"
	}
	return r
}

// withoutCompanions makes /questions/{id} of /questions/7/how-to, and ?id={id} of
// ?id=7&row=3. Sites that add to a record's number do not need what they add.
func withoutCompanions(routes []route.Route) (route.Route, bool) {
	r, varying := route.Differences(routes)
	at := max(slices.IndexFunc(varying, func(p *route.Part) bool { return route.IsIDKey(p.Key) }), 0)
	id, others := varying[at], slices.Concat(varying[:at], varying[at+1:])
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
		case p.Key != "" && !p.ChoosesPage() && !redact.IsSecretName(p.Key) && !isSecret(*p):
			dropped = append(dropped, p.Key)
		default:
			return r, false
		}
	}
	return r.Without(func(p route.Part) bool { return slices.Contains(dropped, p.Key) }), true
}

// withParents makes an input of all in which routes differ: /{project}/issues/{id},
// /{year}/{month}/{id} or ?task_id={id}&project_id={project_id}.
func withParents(routes []route.Route) (route.Route, bool) {
	const maxParents = 3
	r, varying := route.Differences(routes)
	id := idAmong(varying, routes)
	isOtherPage := func(p *route.Part) bool { return p.ChoosesPage() || redact.IsSecretName(p.Key) }
	if id == nil || len(varying) > 1+maxParents || slices.ContainsFunc(varying, isOtherPage) {
		return r, false
	}
	isDated := address.HasDate(r.Path())
	id.Input = "id"
	dateParts, owner := []string{"year", "month", "day"}, ""
	for i, p := range r.Segments {
		isParent := slices.Contains(varying, &r.Segments[i])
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
	for _, p := range varying {
		if p.Input == "" {
			r.Claim(p, cmp.Or(fieldName(p.Key), "parent"))
		}
	}
	return r, true
}

// idAmong returns the one of the varying parts of routes that names the record
// itself, or nil. In a path that is the last. In a query it is the id that varies most.
func idAmong(varying []*route.Part, routes []route.Route) *route.Part {
	var id *route.Part
	most := 0
	for _, p := range varying {
		if p.Key == "" {
			id = p
			continue
		}
		values := map[string]bool{}
		for _, r := range routes {
			values[r.Get(p.Key).Value] = true
		}
		isID := p.MayBeID() || route.IsID(p.Value) && len(values) == len(routes)
		if isID && len(values) > most {
			id, most = p, len(values)
		}
	}
	return id
}

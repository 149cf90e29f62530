package walk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/route"
)

// mayHaveRecord reports whether id may be on a page of k's list that was not seen.
func (k *kind) mayHaveRecord(id string) bool {
	known := k.listing.Records.Links[0].ID
	isAlike := route.IsID(known) && route.IsID(id) || strings.Contains(known, "-") && strings.Contains(id, "-")
	return k.listing.HasPager && isAlike
}

// scopesOf returns the records that the address r lies within, but for those of the kind own.
func (w *Walk) scopesOf(r route.Route, own *kind) []webpage.Scope {
	var scopes []webpage.Scope
	for _, k := range w.kinds {
		isSampled := k.found.Records != nil && k.listing.Records != nil
		if k == own || k.isMenu || !isSampled || len(k.listing.Records.Route.Inputs()) > 1 {
			continue
		}
		p := cmp.Or(partWithin(r, k.listing.Records.Route), partWithin(r, k.titleRoute()))
		if key := k.listing.Records.Route.ID().Key; k.found.AreFolders && key != "" {
			p = r.Get(key) // whatever it is called, no other kind has it
		}
		if id := k.listing.Records.Route.ID(); p == nil && id.Key != "" && w.choosesList(r, id.Key) && !route.IsID(r.Get(id.Key).Value) {
			p = r.Get(id.Key)
		}
		if p == nil || p.Input != "" || !k.hasRecord(p.Text()) && !k.mayHaveRecord(p.Text()) {
			continue
		}
		scope := webpage.Scope{Key: p.Key, Value: p.Text()}
		scope.Name, _ = k.nouns()
		isTheSame := func(s webpage.Scope) bool { return s.Key == scope.Key && s.Value == scope.Value }
		if !slices.ContainsFunc(scopes, isTheSame) {
			scopes = append(scopes, scope)
		}
	}
	return inOrderOf(r, scopes)
}

// inOrderOf puts the outermost of scopes first. What lies in /mina/{id} is no "mina".
func inOrderOf(r route.Route, scopes []webpage.Scope) []webpage.Scope {
	placeOf := func(s webpage.Scope) int {
		return slices.IndexFunc(r.Parts(), func(p route.Part) bool { return p.Key == s.Key && p.Text() == s.Value })
	}
	slices.SortStableFunc(scopes, func(a, b webpage.Scope) int { return placeOf(a) - placeOf(b) })
	for i := 1; i < len(scopes); i++ {
		if fold(scopes[i].Name) == fold(scopes[i-1].Value) {
			scopes[i].Name = "parent"
		}
	}
	return scopes
}

// choosesList reports whether the address r, with another value for key, has given other records of one shape.
func (w *Walk) choosesList(r route.Route, key string) bool {
	if r.Get(key) == nil {
		return false
	}
	var lists []*webpage.Listing
	for _, p := range w.opened {
		other := p.Route(p.URL())
		isAlike := other.Path() == r.Path() && !slices.ContainsFunc(differingKeys(r, other), func(k string) bool { return k != key })
		if isAlike && other.Get(key) != nil && p.Listing() != nil && p.Listing().Records != nil {
			lists = append(lists, p.Listing())
		}
	}
	return slices.ContainsFunc(lists, func(l *webpage.Listing) bool {
		return l.Fingerprint != lists[0].Fingerprint && l.Records.Route.Get(key) != nil && l.Records.Route.Get(key).Input == ""
	})
}

// titleRoute returns where the titles of k's records lead, even if their forms stand for them.
func (k *kind) titleRoute() route.Route { return k.page.Listing().Records.Route }

// partWithin returns the part of r that stands where records has its id, if r
// goes on from such an address, or else nil.
func partWithin(r, records route.Route) *route.Part {
	if id := records.ID(); id.Key != "" {
		isAnyRecords := route.IsIDKey(id.Key) || route.ChoosesPage(id.Key)
		if isAnyRecords {
			return nil
		}
		return r.Get(id.Key)
	}
	at := slices.IndexFunc(records.Segments, func(p route.Part) bool { return p.Input != "" })
	sameValue := func(a, b route.Part) bool { return a.Value == b.Value }
	if len(r.Segments) <= at {
		return nil
	}
	shared := at
	if at > 1 && !route.IsID(r.Segments[at].Value) { // a verb may come first: /lists/members/staff is within /lists/admin/staff
		shared--
	}
	if !slices.EqualFunc(r.Segments[:shared], records.Segments[:shared], sameValue) {
		return nil
	}
	return &r.Segments[at]
}

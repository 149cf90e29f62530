package walk

import (
	"slices"

	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/route"
)

// A query may choose a page (?m=tasks) or only a view of one (?state=open), and
// its keys do not say which. The site's answers do.

// learnViewKeys notes the keys by which p differs from a page that is the same but for its records.
func (w *Walk) learnViewKeys(p *webpage.Page) {
	here := p.Route(p.URL())
	for _, other := range w.opened {
		if other == p || other.URL().Path != p.URL().Path {
			continue
		}
		keys := differingKeys(here, other.Route(other.URL()))
		if !areViews(p, other) {
			if len(keys) == 1 && areOtherTables(p, other) {
				w.pageKeys[keys[0]] = true
			}
			continue
		}
		for _, key := range keys {
			if !route.ChoosesPage(key) && !route.IsPageKey(key) && !route.IsIDKey(key) {
				w.viewKeys[key] = true
			}
		}
	}
}

func areViews(a, b *webpage.Page) bool {
	return !areOtherTables(a, b) && a.Signature() == b.Signature()
}

func areOtherTables(a, b *webpage.Page) bool {
	ours, theirs := a.Listing(), b.Listing()
	return ours != nil && theirs != nil && ours.Columns != theirs.Columns
}

// areOtherPages reports whether a and b give a key that chooses a page different values.
func (w *Walk) areOtherPages(a, b route.Route) bool {
	return a.Path() == b.Path() && slices.ContainsFunc(differingKeys(a, b), func(key string) bool {
		return w.pageKeys[key] && a.Get(key) != nil && b.Get(key) != nil
	})
}

// isViewOfOpened reports whether r differs from an opened page only in such keys.
func (w *Walk) isViewOfOpened(r route.Route) bool {
	choosesPage := func(key string) bool { return !w.viewKeys[key] && !route.IsListSetting(key) }
	return slices.ContainsFunc(w.opened, func(p *webpage.Page) bool {
		opened := p.Route(p.URL())
		return opened.Path() == r.Path() && !slices.ContainsFunc(differingKeys(r, opened), choosesPage)
	})
}

func differingKeys(a, b route.Route) []string {
	valueIn := func(r route.Route, key string) string {
		if p := r.Get(key); p != nil {
			return p.Value
		}
		return ""
	}
	var keys []string
	for _, p := range slices.Concat(a.Query, b.Query) {
		if valueIn(a, p.Key) != valueIn(b, p.Key) && !slices.Contains(keys, p.Key) {
			keys = append(keys, p.Key)
		}
	}
	return keys
}

package webpage

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
)

// guessSecondPage returns what to add to the query for the second page of a list
// that has no link to one: its pager is a script or a form, or it loads more as one
// scrolls. The key is "" if nothing hints at a second page. Only the site's answer
// shows whether the guess is right.
func (s *sourcePage) guessSecondPage(size int) route.Part {
	if marker := cmp.Or(s.loadsMoreBy(), s.nextButtonSends()); marker.Key != "" {
		return marker
	}
	count := len(s.list.records)
	goesOn := size > count
	if !goesOn && !isUsualPageSize(count) {
		return route.Part{}
	}
	keys := s.mentionedKeys()
	if goesOn || s.list.table != nil && s.records != nil {
		keys = append(keys, route.Part{Key: "page"})
	}
	for _, p := range keys {
		switch own := s.route.Get(p.Key); {
		case own != nil && own.ChoosesPage(), p.Value != "" && !route.IsNumber(p.Value):
		case route.IsPageKey(p.Key) && p.Value == "0":
			return route.Part{Key: p.Key, Value: "1"}
		case route.IsPageKey(p.Key):
			return route.Part{Key: p.Key, Value: "2"}
		case route.MayBeOffsetKey(p.Key) && p.Value == "1": // it counts its records from 1
			return route.Part{Key: p.Key, Value: strconv.Itoa(count + 1)}
		case route.IsOffsetKey(p.Key), route.MayBeOffsetKey(p.Key) && p.Value != "":
			return route.Part{Key: p.Key, Value: strconv.Itoa(count)}
		}
	}
	return route.Part{}
}

// loadsMoreBy returns the marker in an attribute such as hx-get="/notes?page=2", if one has any.
func (s *sourcePage) loadsMoreBy() route.Part {
	for _, n := range s.tree.nodes {
		for _, a := range n.Attr {
			if a.Key == "href" || !strings.Contains(a.Val, "?") {
				continue
			}
			if u := s.page.Resolve(a.Val); u != nil && u.Path == s.URL().Path {
				query := s.parse(u).Query
				if i := slices.IndexFunc(query, s.asksForSecond); i >= 0 {
					return query[i]
				}
			}
		}
	}
	return route.Part{}
}

func (s *sourcePage) asksForSecond(p route.Part) bool {
	shown := strconv.Itoa(len(s.list.records))
	return route.MentionsPage(p.Key) && p.Value == "2" || p.NumbersPage() && p.Value == "2" ||
		route.MayBeOffsetKey(p.Key) && p.Value == shown
}

// nextButtonSends returns the marker that the pager's button sends, if it has one.
func (s *sourcePage) nextButtonSends() route.Part {
	for _, f := range s.forms {
		i := slices.IndexFunc(f.Buttons, func(b *form.Button) bool { return s.pager.Next != nil && b.Node == s.pager.Next.Node })
		if i < 0 {
			continue
		}
		sent, err := f.Submit(f.Buttons[i])
		if err != nil {
			break
		}
		for _, p := range s.parse(asGET(sent)).Query {
			// A button's value is its label, so some have the number in their name: start[20].
			if key, number, found := strings.Cut(p.Key, "["); found {
				p = route.Part{Key: key, Value: strings.TrimSuffix(number, "]")}
			}
			if s.asksForSecond(p) {
				return p
			}
		}
	}
	return route.Part{}
}

func (s *sourcePage) hasPager() bool { return s.pager.Next != nil || len(s.pager.Numbers) > 1 }

// firstPage returns the address of the link to the next page, less its marker, if
// that says better than the page's own which list is meant. A front page often
// shows another's list, or whichever was seen last.
func (s *sourcePage) firstPage() *url.URL {
	const maxAdded = 2 // some pagers repeat a whole search form
	next := s.pager.Next
	if next == nil || next.URL == nil || !address.SameOrigin(next.URL, s.URL()) {
		return nil
	}
	isMarker := func(p route.Part) bool {
		isNumbered := route.IsPageKey(p.Key) || route.MayBeOffsetKey(p.Key) || p.Key == "p"
		return isNumbered && route.IsNumber(p.Value)
	}
	to := s.parse(next.URL)
	first := to.Without(func(p route.Part) bool { return isMarker(p) || isSecret(p) })
	added := len(first.Without(func(p route.Part) bool {
		return p.Value == "" || route.IsListSetting(p.Key) || s.route.Get(p.Key) != nil
	}).Query)
	saysMore := s.nextPage() == nil || added > 0 && added <= maxAdded
	if !slices.ContainsFunc(to.Query, isMarker) || !saysMore {
		return nil
	}
	u := first.On(s.URL())
	if u.RequestURI() == s.URL().RequestURI() {
		return nil
	}
	return u
}

// size estimates how many records the list has, by its count or by its pager.
func (s *sourcePage) size() int {
	shown, pages := len(s.list.records), 1+int(oneIf(s.hasPager()))
	for _, selector := range s.totalSelectors() {
		if count := s.count(selector); count.HasRecords && count.Records >= shown {
			return count.Records
		}
	}
	for _, link := range s.pager.Numbers {
		pages = max(pages, link.Number)
	}
	return max(shown, shown*pages-shown/2) // the last page is seldom full
}

// fullSize returns how many records s, which is not the last page, shows, or 0. With no
// pager, an odd number may count pinned records that a search lacks.
func (s *sourcePage) fullSize() int {
	if s.list == nil || !s.hasPager() && !isUsualPageSize(len(s.list.records)) {
		return 0
	}
	return len(s.list.records)
}

func isUsualPageSize(n int) bool {
	return slices.Contains([]int{10, 12, 15, 20, 24, 25, 30, 40, 50, 100}, n)
}

// mentionedKeys returns the keys that the page's address, forms and scripts have,
// with any present value.
func (s *sourcePage) mentionedKeys() []route.Part {
	parts := slices.Clone(s.route.Query)
	for _, f := range s.forms {
		for _, field := range f.Fields {
			parts = append(parts, route.Part{Key: field.Name, Value: field.Text()})
		}
	}
	for _, key := range scriptedKeys(s.page) {
		parts = append(parts, route.Part{Key: key})
	}
	return parts
}

package webpage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

var (
	isNextWord = text.Set(`next older more nextpostslink weiter nächste suivant suivante siguiente próxima volgende neste nästa далее следующая вперед 다음 次へ 次のページ 下一页 下一頁 › » → > ❯`)
)

// isNext reports whether n is a link that says it leads to the next page.
func (n *node) isNext() bool {
	if !n.is(atom.A, atom.Link) || n.size > 30 || n.end-n.at > 8 {
		return false
	}
	if n.hasRel("next") {
		return true
	}
	label := n.text()
	said := text.Words(label + " " + n.attr("aria-label") + " " + n.attr("title"))
	return n.is(atom.A) && (isNextWord(label) || len(said) <= 4 && isNextWord(said...) && (!slices.Contains(said, "more") || len(said) == 1) ||
		slices.Contains(n.words(), "next") || n.parent.size == n.size && slices.Contains(n.parent.words(), "next"))
}

// number returns the page number that the link n shows, or 0.
func (n *node) number() int {
	if !n.is(atom.A) || n.size == 0 || n.size > 8 || n.end-n.at > 8 {
		return 0
	}
	number, _ := strconv.Atoi(strings.Trim(strings.TrimPrefix(strings.ToLower(n.text()), "page"), "[] "))
	return number
}

// pagers returns the links that are part of a row of page numbers or that lead
// to a next page, in order.
func (t *tree) pagers() []*node {
	var pagers []*node
	var previous *node
	for _, n := range t.nodes {
		if number := n.number(); number > 0 {
			if previous != nil && n.at-previous.end < 4 && previous.number()+1 == number || pagePattern().MatchString(n.attr("href")) {
				pagers = append(pagers, n)
			}
			previous = n
		} else if n.is(atom.A) && n.size <= 30 && (n.hasRel("next") && n.size <= 12 && strings.ContainsAny(n.attr("href"), "?") || pagePattern().MatchString(n.attr("href")) && (n.size < 8 || n.isNext())) {
			pagers = append(pagers, n)
		}
	}
	return pagers
}

var (
	pagePattern = text.Pattern(`(?i)page\w*[=/-]?\d|[?&;](?:pg|start|offset)=\d`)
)

// A turn is a link to another page of the same list.
type turn struct {
	link  *node
	key   string // of the query; "" if the page is in the path
	value string
	// path and first are set if the first page has a path of its own.
	path, first string
}

// turnOf returns the turn that the link n makes from s, if it makes one.
func (s *sourcePage) turnOf(n *node) (turn, bool) {
	u := s.target(n)
	if u == nil {
		return turn{}, false
	}
	to, here := route.Parse(u, s.Charset()), route.Parse(s.URL(), "").Path()
	if paged, ok := to.Paged(); ok {
		if ours, ok := route.Parse(s.URL(), "").Paged(); ok {
			here = ours.First
		}
		t := turn{link: n, value: paged.Number, path: paged.Template, first: here}
		return t, strings.TrimSuffix(paged.First, "/") == strings.TrimSuffix(here, "/")
	}
	changed := slices.DeleteFunc(to.Clone().Query, func(p route.Part) bool {
		ours := s.route.Get(p.Key)
		return p.Value == "" || isSecret(p) || ours != nil && ours.Value == p.Value
	})
	i := slices.IndexFunc(changed, func(p route.Part) bool { return route.IsPageKey(p.Key) && route.IsID(p.Value) })
	if i < 0 {
		i = slices.IndexFunc(changed, func(p route.Part) bool { return route.MayBeOffsetKey(p.Key) || p.Value == strconv.Itoa(n.number()) })
	}
	if i < 0 && len(changed) != 1 {
		return turn{}, false
	}
	t := turn{link: n, key: changed[max(i, 0)].Key, value: changed[max(i, 0)].Value}
	if to.Path() == here {
		return t, true
	}
	// A list at / may go on at /news?p=2. Only its own pager is trusted for that.
	t.path, t.first = to.Path(), here
	return t, len(changed) == 1 && t.value == "2" && s.list != nil && s.list.isFollowedBy([]*node{n}) && policy.MayOpen(policy.Target{Request: policy.Request{URL: u.String()}}).Allowed
}

// turns returns the link to the next page and the lowest numbered link. Either
// may be zero.
func (s *sourcePage) turns() (next, numbered turn) {
	for _, n := range s.tree.nodes {
		isNext, number := n.isNext(), n.number()
		if !isNext && number < 2 || s.list != nil && s.list.holds(n) {
			continue
		}
		switch t, ok := s.turnOf(n); {
		case !ok:
		case number > 0 && (numbered.link == nil || number < numbered.link.number()):
			numbered = t
		case isNext && number == 0 && (next.link == nil || n.hasRel("next") && !next.link.hasRel("next")):
			next = t
		}
	}
	if next.link != nil && next.key != numbered.key { // such as a choice of 20 or 50 to a page
		numbered = turn{}
	}
	// On Korean boards "next" often skips to the next ten pages.
	if next.link != nil && numbered.link != nil && numbered.link.number() == 2 && next.value != numbered.value && s.route.Get(next.key) == nil && next.key != "" {
		next = turn{}
	}
	return next, numbered
}

// paginate declares how op, the read of s, turns pages.
func (s *sourcePage) paginate(op *spec.Operation) {
	next, numbered := s.turns()
	t := cmp.Or(next, numbered)
	if t.link == nil || t.first != "" && op.Params != nil {
		return
	}
	p := &spec.Pagination{Style: spec.StylePage, Next: s.nextSource(next), First: t.first}
	if op.Path = cmp.Or(t.path, op.Path); t.first != "" && t.key != "" {
		p.Next = "" // a call follows no link to another path, but it can count
	}
	in := spec.Input{Name: "page", Type: spec.Int}
	value, err := strconv.Atoi(t.value)
	label := 2
	if numbered.link != nil {
		value, _ = strconv.Atoi(numbered.value)
		label = numbered.link.number()
	}
	switch {
	case t.key == "":
		in.Default, p.Send.Params = jsontree.Int(1), in.Name
		op.Params, op.Pagination = []spec.Input{in}, p
		return
	case err != nil || !route.IsPageKey(t.key) && !route.MayBeOffsetKey(t.key) && numbered.link == nil && value > 2:
		p.Style, in = spec.StyleCursor, spec.Input{Name: "cursor"}
	case route.MayBeOffsetKey(t.key) && value != label || !route.IsPageKey(t.key) && value > label:
		p.Style, in.Name = spec.StyleOffset, "offset"
	case value == label-1 && p.Next == "":
		in.Default = jsontree.Int(0) // counting on from 1 would skip the second page
	}
	if p.Style == spec.StyleCursor && p.Next == "" {
		return
	}
	op.Query = slices.DeleteFunc(op.Query, func(known spec.Input) bool { return known.WireName() == t.key })
	if in.Name = namesOf(op).Input(in.Name).Name; in.Name != t.key {
		in.Wire = t.key
	}
	p.Send.Query = in.Name
	op.Query, op.Pagination = append(op.Query, in), p
}

// nextSource returns the source that finds the link to the next page and no
// other, or "". A link's place in the pager changes from page to page, so only
// what it is called will do.
func (s *sourcePage) nextSource(next turn) string {
	n := next.link
	if n == nil {
		return ""
	}
	ways := []string{n.Data + "[rel~=next]"}
	for _, owner := range []*node{n, n.parent} {
		for _, h := range owner.hooks {
			if isNextWord(h.words...) || slices.Contains(h.words, "morelink") {
				ways = append(ways, "a"+h.selector, h.selector+" > a")
			}
		}
	}
	for _, attribute := range []string{"aria-label", "title"} {
		if label := n.attr(attribute); !strings.ContainsAny(label, "0123456789") {
			ways = append(ways, "a["+attribute+"="+quoted(label)+"]")
		}
	}
	marker := next.key + "="
	if next.key == "" {
		marker = strings.Split(next.path, "{")[0]
	}
	if label := strings.TrimRight(n.text(), "0123456789 "); !strings.ContainsAny(label, "0123456789") {
		ways = append(ways, "a[href*="+quoted(marker)+"]:contains("+quoted(label)+")")
	}
	for _, way := range ways {
		found := s.tree.root().find(way)
		if len(found) > 0 && !slices.ContainsFunc(found, func(other *node) bool { t, _ := s.turnOf(other); return t.value != next.value }) {
			return "css:" + way + "@href"
		}
	}
	return ""
}

func namesOf(op *spec.Operation) draft.InputNames {
	taken := draft.InputNames{}
	for _, in := range op.Inputs() {
		taken[in.Name] = true
	}
	return taken
}

// holds reports whether n is in one of l's records.
func (l *list) holds(n *node) bool {
	i, _ := slices.BinarySearchFunc(l.records, n.at+1, func(record *node, at int) int { return record.at - at })
	if i == 0 {
		return false
	}
	record := l.records[i-1]
	return record.holds(n) || l.paired && record.next() != nil && record.next().holds(n)
}

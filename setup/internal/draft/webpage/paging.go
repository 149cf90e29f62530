package webpage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// pagerLinks returns the page's links to its other pages, in order.
func (s *sourcePage) pagerLinks() []*node {
	var links []*node
	for _, link := range s.pager.Numbers {
		links = append(links, s.tree.byHTML[link.Node])
	}
	if next := s.pager.Next; next != nil {
		links = append(links, s.tree.byHTML[next.Node])
	}
	links = slices.DeleteFunc(links, func(n *node) bool { return n == nil })
	slices.SortFunc(links, func(a, b *node) int { return a.at - b.at })
	return links
}

// A pageLink is a link to another page of the same list.
type pageLink struct {
	node   *node
	number int    // that it shows, or 0
	key    string // of the query; "" if the page is in the path
	value  string
	// path and first are set if the first page has a path of its own.
	path, first string
}

// pageLinkOf takes the link n apart, if it leads to another page of s.
func (s *sourcePage) pageLinkOf(n *node, number int) (pageLink, bool) {
	u, _ := s.page.Target(n.Node)
	if u == nil || u.Host != s.URL().Host || !isOrdinary(u) { // behind a proxy, links often have the wrong scheme
		return pageLink{}, false
	}
	link := pageLink{node: n, number: number}
	to, here := s.parse(u), s.parse(s.URL())
	if paged, ok := to.Paged(); ok {
		link.value, link.path, link.first = paged.Number, paged.Template, here.Path()
		if ours, ok := here.Paged(); ok {
			link.first = ours.First
		}
		return link, strings.TrimSuffix(paged.First, "/") == strings.TrimSuffix(link.first, "/")
	}
	if template, ok := s.numberedPath(); ok && len(to.Query) == 0 {
		link.value, link.path, link.first = strconv.Itoa(cmp.Or(number, 2)), template, here.Path()
		return link, to.Path() == strings.Replace(template, "{page}", link.value, 1)
	}
	changed := to.Without(func(p route.Part) bool {
		ours := here.Get(p.Key)
		return p.Value == "" || isSecret(p) || ours != nil && ours.Value == p.Value
	}).Query
	marker, found := pageMarker(changed, number)
	link.key, link.value = marker.Key, marker.Value
	if !found || to.Path() == here.Path() {
		return link, found
	}
	// A list at / may go on at /news?p=2. Only its own pager is trusted for that.
	link.path, link.first = to.Path(), here.Path()
	isOwnPager := len(changed) == 1 && link.value == "2" && s.list != nil && s.list.isFollowedBy([]*node{n})
	return link, isOwnPager && policy.MayOpen(policy.Target{Request: policy.Request{URL: u.String()}}).Allowed
}

// numberedPath returns the template of a path such as /news/list-2.html, if the
// page is the first and its links to pages 2 and 3 differ by just that number, or
// its one link onward adds that number.
func (s *sourcePage) numberedPath() (template string, ok bool) {
	paths := map[int]string{}
	for _, link := range s.pager.Numbers {
		if link.URL != nil && paths[link.Number] == "" {
			paths[link.Number] = link.URL.EscapedPath()
		}
	}
	if next := s.pager.Next; paths[2] == "" && next != nil && next.URL != nil { // as in /members/2/25/name
		own := strings.TrimSuffix(s.URL().EscapedPath(), "/")
		rest, goesOn := strings.CutPrefix(next.URL.EscapedPath(), own+"/2/")
		return own + "/{page}/" + rest, goesOn
	}
	second, at := paths[2], strings.LastIndex(paths[2], "2")
	if at < 0 || paths[3] != second[:at]+"3"+second[at+1:] {
		return "", false
	}
	isFirst := s.pager.Next != nil && s.pager.Next.URL != nil && s.pager.Next.URL.EscapedPath() == second
	return second[:at] + "{page}" + second[at+1:], isFirst
}

// pageMarker returns the part that chooses the page, of those that a link changes.
func pageMarker(changed []route.Part, number int) (route.Part, bool) {
	for _, isMarker := range []func(route.Part) bool{
		func(p route.Part) bool { return route.IsPageKey(p.Key) && route.IsNumber(p.Value) },
		func(p route.Part) bool { return route.MayBeOffsetKey(p.Key) || p.Value == strconv.Itoa(number) },
		func(route.Part) bool { return len(changed) == 1 },
		func(p route.Part) bool { return route.MentionsPage(p.Key) && route.IsNumber(p.Value) },
		func(p route.Part) bool { return route.IsPageSizeKey(p.Key) && route.IsNumber(p.Value) && number == 0 },
	} {
		if i := slices.IndexFunc(changed, isMarker); i >= 0 {
			return changed[i], true
		}
	}
	return route.Part{}, false
}

// pageLinks returns the link that says "next", and the lowest numbered link past
// the first page. Either may be zero.
func (s *sourcePage) pageLinks() (next, numbered pageLink) {
	numbers := map[*node]int{}
	for _, link := range s.pager.Numbers {
		numbers[s.tree.byHTML[link.Node]] = link.Number
	}
	for _, n := range s.pagerLinks() {
		link, ok := s.pageLinkOf(n, numbers[n])
		switch {
		case !ok || link.number == 1 || s.list != nil && s.list.holds(n):
		case link.number == 0:
			next = link
		case numbered.node == nil || link.number < numbered.number:
			numbered = link
		}
	}
	if next.node != nil && next.key != numbered.key {
		numbered = pageLink{}
	}
	return next, numbered
}

// paginate declares how r turns pages, or says that it cannot.
func (d *drafter) paginate(r *read) {
	s := r.source
	if s.paginate(&r.Operation) || s.paginateByPostBack(r) || s.pager.Next == nil {
		return
	}
	if to := s.pager.Next.URL; to != nil && strings.HasPrefix(to.Path, strings.TrimSuffix(s.URL().Path, "/")+"/") {
		return // a call may follow that link, and says so if it cannot
	}
	if next := s.tree.byHTML[s.pager.Next.Node]; next == nil || s.list == nil || !s.list.holds(next) {
		d.Notef("%s has further pages, which its read cannot reach; to add them, %s.", r.Path, remedy.Record(""))
	}
}

func (s *sourcePage) paginate(op *spec.Operation) bool {
	next, numbered := s.pageLinks()
	link := cmp.Or(next, numbered)
	if link.node == nil || link.first != "" && op.Params != nil {
		return false
	}
	p := &spec.Pagination{Style: spec.StylePage, Next: s.nextSource(next), First: link.first}
	if link.key == "" {
		p.Send.Params = "page"
		op.Params = []spec.Input{{Name: "page", Type: spec.Int, Default: jsontree.Int(1)}}
		op.Path, op.Pagination = link.path, p
		return true
	}
	if link.first != "" {
		p.Next = "" // a call follows no link to another path, but it can count
	}
	var in spec.Input
	p.Style, in = pageInput(cmp.Or(numbered, next), p.Next != "")
	if s.list != nil && p.Style == spec.StyleOffset && link.value == strconv.Itoa(len(s.list.records)+1) {
		in.Default = jsontree.Int(1) // it counts its records from 1
	}
	if p.Style == spec.StyleCursor && p.Next == "" {
		return false
	}
	op.Query = slices.DeleteFunc(op.Query, func(known spec.Input) bool { return known.WireName() == link.key })
	in.Name = namesOf(op).Input(in.Name).Name
	if in.Name != link.key {
		in.Wire = link.key
	}
	p.Send.Query = in.Name
	op.Path, op.Query, op.Pagination = cmp.Or(link.path, op.Path), append(op.Query, in), p
	return true
}

// paginateBy has r count its pages in the key of second, which asks for the second page.
func (r *read) paginateBy(second route.Part) {
	r.Query = slices.DeleteFunc(r.Query, func(known spec.Input) bool { return known.WireName() == second.Key })
	style, in := pageInput(pageLink{number: 2, key: second.Key, value: second.Value}, false)
	if style == spec.StyleOffset { // a site may remember where it was
		countsFromOne := r.source.list != nil && second.Value == strconv.Itoa(len(r.source.list.records)+1)
		in.Default = jsontree.Int(int(oneIf(countsFromOne)))
	}
	in.Name = namesOf(&r.Operation).Input(in.Name).Name
	if in.Name != second.Key {
		in.Wire = second.Key
	}
	r.Query = append(r.Query, in)
	r.Pagination = &spec.Pagination{Style: style, Send: spec.Send{Query: in.Name}}
}

// pageInput returns the style of paging that link shows, and the input for its marker.
func pageInput(link pageLink, followsLinks bool) (style string, in spec.Input) {
	value, err := strconv.Atoi(link.value)
	page := cmp.Or(link.number, 2)
	isPage, isOffset := route.IsPageKey(link.key), route.MayBeOffsetKey(link.key)
	switch {
	case err != nil, !isPage && !isOffset && link.number == 0 && value > page:
		return spec.StyleCursor, spec.Input{Name: "cursor"}
	case isOffset && value != page, !isPage && value > page:
		return spec.StyleOffset, spec.Input{Name: "offset", Type: spec.Int}
	case value == page-1 && !followsLinks: // counting on from 1 would skip the second page
		return spec.StylePage, spec.Input{Name: "page", Type: spec.Int, Default: jsontree.Int(0)}
	}
	return spec.StylePage, spec.Input{Name: "page", Type: spec.Int}
}

// nextSource returns the source that finds the link to the next page and no
// other, or "". A link's place in the pager changes from page to page, so only
// what it is called will do.
func (s *sourcePage) nextSource(next pageLink) string {
	if next.node == nil || next.node.href() == "" {
		return ""
	}
	leadsOn := func(n *node) bool {
		link, _ := s.pageLinkOf(n, 0)
		return link.value == next.value
	}
	for _, selector := range next.selectors() {
		if found := s.tree.root().find(selector); len(found) > 0 && all(found, leadsOn) {
			if s.tree.has("a.disabled[href]") { // as this link will be on the last page
				selector += ":not(.disabled)"
			}
			return "css:" + selector + "@href"
		}
	}
	return ""
}

var isOnwardWord = text.Set(`next older more morelink nextpostslink forward right`)

// selectors returns ways to select a "next" link by what it or its icon is called.
func (link pageLink) selectors() []string {
	n := link.node
	selectors := []string{n.Data + "[rel~=next]"}
	for _, name := range append(n.onwardNames(), n.parent.onwardNames()...) {
		if !strings.Contains(name, "right") { // of a link, that is only where it floats
			selectors = append(selectors, "a"+name, name+" > a")
		}
	}
	for _, name := range n.attributeNames() {
		selectors = append(selectors, "a"+name)
	}
	marker := link.key + "="
	if link.key == "" {
		marker, _, _ = strings.Cut(link.path, "{")
	}
	pagerLink := "a[href*=" + quoted(marker) + "]"
	if label := strings.TrimRight(n.text(), "0123456789 "); !hasDigit(label) {
		selectors = append(selectors, pagerLink+":contains("+quoted(label)+")")
	}
	for icon := range n.visible(4) {
		for _, name := range append(icon.onwardNames(), icon.attributeNames()...) {
			selectors = append(selectors, pagerLink+":has("+name+")")
		}
	}
	return selectors
}

// onwardNames returns the selectors of those of n's classes that point onward.
func (n *node) onwardNames() (selectors []string) {
	for name := range strings.FieldsSeq(n.attr("class")) {
		if isIdentifier(name) && isOnwardWord(text.Words(name)...) {
			selectors = append(selectors, "."+name)
		}
	}
	return selectors
}

// attributeNames returns selectors for what n's attributes call it on every page.
func (n *node) attributeNames() (selectors []string) {
	for _, attribute := range []string{"aria-label", "title", "alt", "src"} {
		if value := n.attr(attribute); quoted(value) != "" && !hasDigit(value) {
			selectors = append(selectors, "["+attribute+"="+quoted(value)+"]")
		}
	}
	return selectors
}

func namesOf(op *spec.Operation) draft.InputNames {
	taken := draft.InputNames{}
	for _, in := range op.Inputs() {
		taken[in.Name] = true
	}
	return taken
}

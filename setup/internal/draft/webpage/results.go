package webpage

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page/notice"
	"github.com/itda-go/itda/types/page/reading"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// learnSearch drafts the read of a search's results, unless the read of a list
// reads them too, and has that read know a total and an empty list.
func (d *drafter) learnSearch(sample SearchSample) {
	if sample.Empty == nil || !sample.Empty.IsHTML() {
		return
	}
	empty := newPageIn(setting{columns: sample.Table}, sample.Empty)
	if empty.tree == nil {
		return
	}
	var r *read
	if sample.Post == nil {
		r = d.listAt(empty, sample.Key)
	}
	var found *sourcePage
	if sample.Found != nil {
		found = newResultsPage(sample.Found, empty)
	} else if r != nil {
		found = r.source
	}
	if found == nil || found.tree == nil {
		return
	}
	switch {
	case r != nil && found.list == nil: // the word was not in the field that is searched
		found = r.source
	case r == nil || !r.reads(found):
		r = d.readResults(found, sample)
	}
	if r != nil {
		r.isSearched = true
		r.learnWordsKey(found, sample.Key)
		r.learnWordsKey(empty, sample.Key)
		r.learnTotal(found, empty)
		r.learnEmpty(found, empty)
	}
}

// listAt returns the read of the list that a search with key narrows, or nil.
func (d *drafter) listAt(results *sourcePage, key string) *read {
	asked := results.parse(results.URL())
	for _, r := range d.reads {
		_, isThere := r.route.Without(func(p route.Part) bool { return p.Key == key }).Match(asked)
		isThere = isThere && r.source.columns == results.columns
		if isThere && r.source.list != nil && r.Response.HTML != nil && r.Response.HTML.Items != "" {
			return r
		}
	}
	return nil
}

// newResultsPage studies a page that is known to be results. What it has in common
// with the empty one is none, and however few they are, they are what it is about.
func newResultsPage(a *extract.Answer, empty *sourcePage) *sourcePage {
	s := newPageIn(setting{columns: empty.columns}, a)
	if s.tree == nil {
		return s
	}
	frame := frameOf(empty.tree)
	for _, n := range s.tree.nodes {
		n.weight = navigationWeight
		if frame.differsIn(n) {
			n.weight = 1
		}
	}
	s.tree.expectsList = true
	s.list, s.embedded, s.subject = s.tree.mainList(s.pagerLinks()), nil, nil
	s.route, s.records = s.parse(a.URL()), s.findRecordLinks()
	return s
}

// reads reports whether r finds the records that s shows.
func (r *read) reads(s *sourcePage) bool {
	data, err := s.Data(extract.Want{Response: r.Response})
	items, _ := jsontree.Child(data, "items")
	records, _ := items.(jsontree.Array)
	return err == nil && len(records) > 0 && (s.list == nil || len(records) >= len(s.list.records))
}

// readResults drafts the search whose results s shows, or returns nil.
func (d *drafter) readResults(s *sourcePage, sample SearchSample) *read {
	if sample.Asked != nil { // the pager's keys are not passed on with the words
		s.route, s.pager = s.parse(sample.Asked), reading.Paging{}
	}
	words := s.route.Get(sample.Key)
	if sample.Word != "" {
		words = s.route.FindLast(sample.Word)
	}
	if s.list == nil || words == nil {
		return nil
	}
	s.route.Claim(words, cmp.Or(sample.Key, "q"))
	for _, scope := range sample.Scopes { // a form may send it by a key of its own
		namesIt := func(p route.Part) bool { return p.Input == "" && p.Text() == scope.Value }
		if i := slices.IndexFunc(s.route.Query, namesIt); i >= 0 && (scope.Key == s.route.Query[i].Key || !route.IsNumber(scope.Value)) {
			scope.Key = s.route.Query[i].Key
		}
		s.route = Claim(s.route, []Scope{scope})
	}
	r := &read{source: s, route: s.route, Operation: d.operation(s, s.route, false)}
	for _, scope := range sample.Scopes {
		if _, in := r.Input(scope.input()); in != nil {
			in.Desc = scope.desc()
		}
	}
	d.readList(r)
	r.Name, r.Desc = searchName(cmp.Or(nounOf(s.route), "site")), "Search, and list the records found at "+s.route.Path()
	if !r.reads(s) {
		return nil
	}
	r.findIDsInAnyScope(sample.Scopes)
	if sample.Post != nil {
		sample.Post.sendAs(r, sample.Key)
	}
	d.reads = append(d.reads, r)
	return r
}

// learnWordsKey notes under which other key the pager of results sends the words that key
// asked for. Such a site starts at its first page whenever it is sent the form's key.
func (r *read) learnWordsKey(results *sourcePage, key string) {
	asked := results.URL().Query().Get(key)
	for _, link := range results.page.Links() {
		to := results.parse(link.URL)
		turnsPage := link.URL.Path == results.URL().Path && slices.ContainsFunc(to.Query, route.Part.NumbersPage)
		i := slices.IndexFunc(to.Query, func(p route.Part) bool { return p.Value == asked })
		if turnsPage && asked != "" && i >= 0 && to.Get(key) == nil {
			r.wordsKeys = spec.Pair{Name: key, Value: to.Query[i].Key}
		}
	}
}

// learnTotal keeps the totals that follow the search. One that stays the same
// counts all that the site has.
func (r *read) learnTotal(found, empty *sourcePage) {
	var kept []string
	for _, s := range []*sourcePage{found, r.source} {
		for _, selector := range s.totalSelectors() {
			if empty.count(selector).Records == 0 {
				kept = append(kept, selector)
				break
			}
		}
	}
	r.Response.HTML.Total = strings.Join(slices.Compact(kept), ", ")
}

// learnEmpty finds what the site says when it has found nothing.
func (r *read) learnEmpty(found, empty *sourcePage) {
	if r.reads(empty) { // it shows other records, as suggestions
		return
	}
	frame := frameOf(found.tree)
	var messages []*node
	for _, n := range empty.tree.nodes {
		if n.own > 0 && n.size <= 2*shortText && !n.unseen && n.weight >= asideWeight && !n.isControl() && !frame.has(n) {
			messages = append(messages, n)
		}
	}
	saysSo := func(n *node) bool { return reading.SaysNothingFound(n.text()) }
	fails := func(n *node) bool { return notice.Message{Text: n.text()}.SaysFailure() && !saysSo(n) }
	if slices.ContainsFunc(messages, fails) { // its search takes more than words, and an error is no empty list
		return
	}
	if slices.ContainsFunc(messages, saysSo) {
		messages = slices.DeleteFunc(messages, func(n *node) bool { return !saysSo(n) })
	}
	var selectors []string
	for _, n := range messages {
		selectors = append(selectors, n.messageSelector())
	}
	if t := r.source.list.table; t != nil { // its server leaves it bare, and no script fills it
		selectors = append(selectors, t.element.selector()+":not(:has(td + td))")
	}
	for _, selector := range selectors {
		if empty.tree.has(selector) && !found.tree.has(selector) && !r.source.tree.has(selector) {
			r.Response.HTML.Empty = selector
			return
		}
	}
}

// messageSelector selects an element like n that says what n says, whatever was
// searched for. It finds nothing if n only counts, since "10 results" holds "0 results".
func (n *node) messageSelector() string {
	const maxQuoted = 60
	longest := ""
	for child := range n.ChildNodes() {
		for piece := range strings.SplitSeq(strings.ReplaceAll(child.Data, Unfindable, "\n"), "\n") {
			piece = strings.TrimFunc(piece, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
			if child.Type == html.TextNode && len(piece) > len(longest) && !hasDigit(piece) {
				longest = piece
			}
		}
	}
	own, _ := compound(n)
	return own + ":contains(" + quoted(strings.TrimSuffix(text.Line(longest, maxQuoted), "…")) + ")"
}

// usualEmptyMarks are how pages often say that nothing was found. Many then leave
// out the list's container, which would look like a changed page.
const usualEmptyMarks = "[class*=no-result], [class*=noresult], [class*=nonefound], .nodata, .no-data, .empty-list"

// expectEmpty lets r, which can be searched, come back with no records.
func (r *read) expectEmpty() {
	h := r.Response.HTML
	if h != nil && h.Empty == "" && !r.source.tree.has(usualEmptyMarks) {
		h.Empty = usualEmptyMarks
	}
}

// searchedFirst returns the reads, with those known to read a search's results first.
func (d *drafter) searchedFirst() []*read {
	searched := slices.DeleteFunc(slices.Clone(d.reads), func(r *read) bool { return !r.isSearched })
	return append(searched, d.reads...)
}

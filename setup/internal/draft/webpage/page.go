package webpage

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// A Page is an answer that has been studied once, to choose what to open next
// and then to draft from.
type Page struct {
	// Asked, if set, is the address that was opened, from which the site may have led on.
	Asked *url.URL
	// IsDrawn says that the page was studied once its scripts had run.
	IsDrawn bool

	source  *sourcePage
	listing *Listing
	ways    []page.Evidence
	frame   frame // made on demand
}

// Study studies an answer. One that is not HTML has no links, forms or list.
func Study(a *extract.Answer) *Page { return newPage(newSourcePage(a)) }

// StudyOther studies another page of p's site. A list that p shows too is likely
// the site's frame, and gives way to one of the page's own.
func (p *Page) StudyOther(a *extract.Answer) *Page {
	if p.frame == nil && p.source.tree != nil {
		p.frame = frameOf(p.source.tree)
	}
	return newPage(newPageIn(setting{frame: p.frame, routingKey: p.source.routingKey}, a))
}

func newPage(s *sourcePage) *Page {
	return &Page{source: s, listing: s.listing()}
}

// URL returns where the page is.
func (p *Page) URL() *url.URL { return p.source.URL() }

// Route takes an address apart as the page's links are, in its charset.
func (p *Page) Route(u *url.URL) route.Route { return p.source.parse(u) }

// Forms returns the page's forms.
func (p *Page) Forms() []*form.Form { return p.source.forms }

// Form returns the form that a change would find by selector, or nil.
func (p *Page) Form(selector string) *form.Form {
	if p.source.tree == nil {
		return nil
	}
	found, _ := form.Find(p.source.page, selector)
	return found
}

// HasScripts reports whether a browser would run any on the page.
func (p *Page) HasScripts() bool { return p.source.page != nil && p.source.page.HasScripts() }

// Name returns the part of the page's title that names it.
func (p *Page) Name() string { return p.source.shortTitle() }

// Heading returns the nearest one above the page's list, or "".
func (p *Page) Heading() string {
	heading, s := "", p.source
	if s.list == nil {
		return ""
	}
	for _, n := range s.tree.nodes[:s.list.records[0].at] {
		if n.isHeading() && n.isContent() && !n.unseen {
			heading = n.text()
		}
	}
	return heading
}

// IsEnglish reports whether the page is in English, or does not say.
func (p *Page) IsEnglish() bool {
	lang := page.Attr(p.source.page.Elements(atom.Html)[0], "lang")
	return lang == "" || strings.HasPrefix(strings.ToLower(lang), "en")
}

// Signature is equal for views of one page, such as a list under two filters.
func (p *Page) Signature() string {
	const maxHeadings = 3
	s := p.source
	if s.tree == nil {
		return s.URL().String()
	}
	parts := []string{s.page.Title()}
	for _, n := range s.tree.nodes {
		isOwn := n.isHeading() && n.isContent() && !n.unseen && (s.list == nil || !s.list.holds(n))
		if isOwn && len(parts) <= maxHeadings {
			parts = append(parts, n.text())
		}
	}
	for _, f := range s.forms {
		if len(f.Fields) > 0 {
			parts = append(parts, f.Fields[0].Name)
		}
	}
	return strings.Join(parts, "\n")
}

// Links returns the page's links, with the evidence by which policy judges them.
func (p *Page) Links() []page.Evidence { return p.source.links() }

// SearchOf returns what to ask of the page's search, or nil. It looks for a word of
// list, which may be the page itself.
func (p *Page) SearchOf(list *Page) *Search {
	if p.source.tree == nil {
		return nil
	}
	return p.source.search(list.source)
}

// BlankSearches returns what the search forms in the page's content send when
// nothing is filled in. Some sites list their records in no other way. Each is an
// address, since most servers take the fields of a POST in the query too.
func (p *Page) BlankSearches() []*url.URL {
	var found []*url.URL
	for _, f := range p.source.forms {
		n := p.source.tree.byHTML[f.Node]
		if n == nil || !n.isContent() || n.unseen || f.Purpose() != form.Search {
			continue
		}
		if u := p.source.searchAddress(f, nil, f.MainButton()); u != nil {
			found = append(found, u)
		}
	}
	return found
}

// IsAnsweredBy reports whether u is the page's own address, perhaps with more in its query.
func (p *Page) IsAnsweredBy(u *url.URL) bool { return p.source.isAnsweredBy(p.Route(u)) }

// InList reports whether a link is in one of the records of the page's list.
func (p *Page) InList(link page.Evidence) bool {
	n := p.source.tree.byHTML[link.Node]
	return p.source.list != nil && n != nil && p.source.list.holds(n)
}

// MarksUnread reports whether the record that has a link is drawn as not yet read.
func (p *Page) MarksUnread(link page.Evidence) bool {
	for n := p.source.tree.byHTML[link.Node]; n != nil && p.source.list.holds(n); n = n.parent {
		class := strings.ToLower(n.attr("class"))
		if strings.Contains(class, "unread") && !holdsUnread().MatchString(class) {
			return true
		}
	}
	return false
}

// holdsUnread matches the class of a folder or a feed, of which only some entries are unread.
var holdsUnread = text.Pattern(`(has|with)[-_]?unread`)

// InContent reports whether a link is in the page's content, and not in the site's frame.
func (p *Page) InContent(link page.Evidence) bool {
	n := p.source.tree.byHTML[link.Node]
	return n != nil && n.isContent()
}

// A Listing is what a page's main list shows of its records.
type Listing struct {
	Count    int
	Size     int    // how many records there seem to be on all its pages
	Columns  string // a table's header, or ""
	Noun     string // what the records' markup calls them, in the plural, or ""
	HasPager bool
	IsFaint  bool // it is little more than a few links
	IsBranch bool // it is what one folder of a tree holds
	IsRecent bool // the words above it say that it has only the latest records

	Records  *RecordLinks   // nil if no link opens them
	Edits    *RecordLinks   // to their Edit forms, if each row has one
	NextPage *page.Evidence // nil if the list ends here
	// FirstPage is the list's own address, if its pager shows that to be another than the page's.
	FirstPage *url.URL
	// PageGuess, if no link leads on, is a part of a query that may ask for the second page.
	PageGuess route.Part
	// Fingerprint is equal for lists that show the same records.
	Fingerprint string
}

// RecordLinks lead to one page for each record of a list.
type RecordLinks struct {
	Route route.Route // with the input id, and one for each of their parents
	Links []RecordLink
}

// Overlaps reports whether some of l's records are among other's, though at another
// address: they have the same noun, ids and titles.
func (l *RecordLinks) Overlaps(other *RecordLinks) bool {
	const enough = 2
	titles := map[string]string{}
	for _, link := range other.Links {
		titles[link.ID] = link.Title
	}
	shared := 0
	for _, link := range l.Links {
		ours, theirs := link.Title, titles[link.ID]
		isSame := theirs != "" && (strings.HasSuffix(ours, theirs) || strings.HasSuffix(theirs, ours)) // one may name its folder first
		shared += int(oneIf(ours != link.ID && ours != "" && isSame))
	}
	return shared >= enough && nounOf(l.Route) == nounOf(other.Route)
}

// A RecordLink leads to one record.
type RecordLink struct {
	page.Evidence
	Record
}

// A Record is one entry of a list.
type Record struct {
	ID      string
	Title   string  // as the list shows it
	Parents []Scope // that it lies within, where those differ from record to record
}

// Listing returns the page's main list, or nil if it is not about one.
func (p *Page) Listing() *Listing { return p.listing }

func (s *sourcePage) listing() *Listing {
	if s.list == nil || s.list.records[0].unseen || s.isSignIn() {
		return nil
	}
	size, next := s.size(), s.nextPage()
	listing := &Listing{
		Count:       len(s.list.records),
		Size:        size,
		Columns:     s.list.table.names(),
		Noun:        s.list.noun(),
		HasPager:    s.hasPager(),
		IsFaint:     s.list.isFaint(),
		IsBranch:    s.list.isBranch,
		IsRecent:    s.list.isCalledRecent(),
		Records:     s.records.exported(),
		Edits:       s.findEditLinks().exported(),
		NextPage:    next,
		FirstPage:   s.firstPage(),
		Fingerprint: s.list.records[0].text() + "\n" + s.list.records[len(s.list.records)-1].text(),
	}
	if next == nil {
		listing.PageGuess = s.guessSecondPage(size)
	}
	return listing
}

var recentCaption = text.Pattern(`(?i)^(recent|latest|newest) \pL+$|\bin the (last|past) \d+ (hours|days|weeks|months)$`)

func (l *list) isCalledRecent() bool {
	const nodesAbove = 12
	first := l.records[0]
	return slices.ContainsFunc(first.tree.nodes[max(first.at-nodesAbove, 0):first.at], func(n *node) bool {
		return n.own > 0 && n.within(atom.A, atom.Option) == nil && recentCaption().MatchString(n.ownText())
	})
}

func (l *recordLinks) exported() *RecordLinks {
	if l == nil {
		return nil
	}
	return &RecordLinks{Route: l.route, Links: l.links}
}

// names returns the text of the header of t, which may be nil.
func (t *table) names() string {
	if t == nil {
		return ""
	}
	var names []string
	for _, row := range t.header {
		names = append(names, row.text())
	}
	return strings.Join(names, " ")
}

func (s *sourcePage) nextPage() *page.Evidence {
	next, numbered := s.pageLinks()
	for _, n := range slices.DeleteFunc([]*node{next.node, numbered.node}, func(n *node) bool { return n == nil }) {
		if link, isLink := s.evidenceOf(n.Node); isLink {
			return &link
		}
	}
	return nil
}

// NounOf returns what an address is about in a word or two, or "".
func NounOf(r route.Route) string { return nounOf(r) }

// RoutedNoun is [NounOf] for a site whose one path names nothing.
func RoutedNoun(r route.Route) string { return routedNoun(r) }

// RecordNoun returns what one record is called in a list of this name: a forum has threads.
func RecordNoun(list string) string { return recordNouns[list] }

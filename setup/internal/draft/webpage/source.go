package webpage

import (
	"cmp"
	"net/url"
	"strings"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/reading"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A sourcePage is a page to draft from, and what was found on it. Of list,
// embedded and subject, the first that is not nil is what the page is about.
type sourcePage struct {
	*extract.Answer
	setting
	err   error
	route route.Route
	tree  *tree // nil unless the answer is HTML
	forms []*form.Form

	allLinks    []page.Evidence
	evidence    map[*html.Node]page.Evidence // of its links, once one has been judged
	navigations map[*node]*url.URL

	page     *page.Page
	pager    reading.Paging
	list     *list
	embedded *embeddedList
	subject  *subject
	sideList *list // one that only accompanies the subject

	records *recordLinks  // of its list
	samples []*sourcePage // those of its records that are among the pages

	parent      *sourcePage // the list that it is a record of
	listedTitle string      // what that list calls it
}

// A setting is what is known of a page before it is studied. All of it may be missing.
type setting struct {
	frame frame // of another page of the site
	// routingKey chooses the site's pages, if its links show that of a key. See [route.Part.ChoosesPage].
	routingKey string
	columns    string // of the table that is to be its list
}

func newSourcePage(a *extract.Answer) *sourcePage { return newPageIn(setting{}, a) }

func newPageIn(known setting, a *extract.Answer) *sourcePage {
	a = a.InOwnCharset()
	s := &sourcePage{Answer: a, setting: known, navigations: map[*node]*url.URL{}}
	s.route = s.parse(a.URL())
	_, notJSON := a.Data(extract.Want{}) // some servers call their JSON HTML
	if a.IsHTML() && notJSON != nil {
		s.err = s.study()
	}
	if s.list == nil && s.embedded == nil && s.route.EndsInID() {
		s.route = s.route.WithIDs()
	}
	return s
}

func (s *sourcePage) study() error {
	p, err := s.Page()
	if err != nil {
		return err
	}
	if err := checkSize(p.Root); err != nil {
		return err
	}
	s.page, s.tree, s.pager = p, newTree(p), s.Pager()
	s.tree.setting = s.setting
	if s.frame == nil {
		s.routingKey = s.findRoutingKey()
		s.route = s.parse(s.URL())
	}
	nameScriptedControls(p)
	adoptLooseFilters(p, s.route)
	s.forms = form.All(p)
	s.list, s.embedded = s.tree.mainList(s.pagerLinks()), findEmbedded(s.Answer)
	s.list = cmp.Or(s.openBranch(), s.list)
	s.subject = s.findSubject()
	s.records = s.findRecordLinks()
	s.settleWhatItIsAbout()
	return nil
}

// maxElements bounds drafting, which takes far more of each element than reading does.
const maxElements = 100_000

func checkSize(doc *html.Node) error {
	elements := 0
	for n := range doc.Descendants() {
		if n.Type == html.ElementNode {
			elements++
		}
	}
	if elements > maxElements {
		return types.Errorf(types.TooLarge, "the page has more than %d elements to draft from", maxElements).
			Fix("give the address of a shorter page")
	}
	return nil
}

// target returns where on the page's origin the link n leads, or nil.
func (s *sourcePage) target(n *node) *url.URL {
	u, _ := s.page.Target(n.Node)
	if u == nil || !address.SameOrigin(u, s.URL()) || !isOrdinary(u) {
		return nil
	}
	u.Fragment, u.RawFragment = "", ""
	return u
}

// isOrdinary reports whether u is short enough to be worth taking apart.
func isOrdinary(u *url.URL) bool {
	const maxBytes, maxSegments = 2048, 24
	return len(u.Path)+len(u.RawQuery) <= maxBytes && strings.Count(u.Path, "/") <= maxSegments
}

// shortTitle returns the first part of the title, which names the page.
func (s *sourcePage) shortTitle() string {
	if s.page == nil {
		return ""
	}
	first := s.page.TitleParts()[0]
	return strings.NewReplacer("“", "", "”", "").Replace(text.Line(first, 40))
}

// siteTitle returns the site's name, which titles usually end with.
func (s *sourcePage) siteTitle() string {
	if s.page == nil {
		return ""
	}
	parts := s.page.TitleParts()
	return text.Line(cmp.Or(s.page.Meta("og:site_name"), parts[len(parts)-1]), 60)
}

// setCharset makes op send its text as the page's own forms and links do.
func (s *sourcePage) setCharset(op *spec.Operation) {
	if s.tree != nil && !strings.HasPrefix(s.Charset(), "utf-") {
		op.Body = &spec.Body{Charset: s.Charset()}
	}
}

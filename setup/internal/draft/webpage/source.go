package webpage

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/htmlform"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A sourcePage is a page to draft from, and what was found on it. Of list, embedded and subject,
// the first that is not nil is what the page is about.
type sourcePage struct {
	*extract.Answer
	err   error
	route route.Route
	tree  *tree // nil unless the answer is HTML
	forms []*htmlform.Form

	evidence map[*html.Node]page.Evidence // of its links, once one has been judged

	list     *list
	embedded *embeddedList
	subject  *subject

	record *route.Route // the address of its list's records
	parent *sourcePage  // the list that it is a record of
}

func newSourcePage(a *extract.Answer) *sourcePage {
	s := &sourcePage{Answer: a, route: route.Parse(a.URL(), a.Charset())}
	if _, err := a.Data(extract.Want{}); a.IsHTML() && err != nil { // some servers call their JSON HTML
		s.study()
	}
	if s.list == nil && s.embedded == nil && s.route.EndsInID() {
		s.route = s.route.WithIDs()
	}
	return s
}

func (s *sourcePage) study() {
	doc, err := s.Document()
	if err == nil {
		err = checkSize(doc)
	}
	if s.err = err; err != nil {
		return
	}
	s.tree, s.forms = newTree(doc), htmlform.All(s.Answer)
	s.list, s.embedded = s.tree.mainList(s.tree.pagers()), findEmbedded(s.Answer)
	s.subject = s.findSubject()
	s.record = s.recordRoute()
	if s.list != nil && (s.list.score < sureScore/3 && s.list.header == nil && s.embedded != nil && s.embedded.score > 2*s.list.score || s.isAboutSubject()) {
		s.list, s.record = nil, nil
	}
	if s.list == nil && s.subject != nil && s.subject.prose > 4*shortText {
		s.embedded = nil
	}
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
		return types.Errorf(types.TooLarge, "the page has more than %d elements to draft from", maxElements).Fix("give the address of a shorter page")
	}
	return nil
}

// isAboutSubject reports whether the page's list only accompanies its subject,
// as comments and related links do.
func (s *sourcePage) isAboutSubject() bool {
	if s.subject == nil {
		return false
	}
	l, prose := s.list, s.subject.prose
	listed := int(mean(l.records, func(i int, _ *node) float64 { return float64(l.size(i)) })) * len(l.records)
	if l.lines > 0 {
		prose -= listed
	} else if between := l.stride()*len(l.records) - listed; between > 0 {
		prose, listed = prose-between, listed+between
	}
	numbered := s.route.EndsInID()
	switch {
	case s.record != nil && s.isNumberedRecord(*s.record):
		return true
	case l.isTalk() && l.paged && !numbered && prose < 8*shortText && listed > 3*prose: // a page of reviews or replies
		return false
	case l.isTalk(), l.isShort():
		return prose > 2*shortText || numbered || l.isTalk() && l.score < sureScore
	case l.paged:
		return false
	case l.header == nil && !l.leadsAway() && listed > 5*shortText*len(l.records) && !l.records[0].hasDate:
		return true
	case l.score >= sureScore:
	case l.header != nil || l.titles != nil && l.kinship() > 1:
		return prose > 2*listed+shortText || numbered && l.header == nil && l.score < sureScore/2
	default:
		return 2*prose > listed || numbered
	}
	return prose > 3*listed || prose > listed && s.meta("og:type") == "article"
}

// isNumberedRecord reports whether s has the address of a record with a number.
func (s *sourcePage) isNumberedRecord(record route.Route) bool {
	own, ok := record.Match(s.route)
	return ok && !slices.ContainsFunc(own.Inputs(), func(p route.Part) bool { return p.Input == "id" && !route.IsID(p.Value) })
}

// target returns where on the page's origin the link n leads, or nil.
func (s *sourcePage) target(n *node) *url.URL {
	u := s.Resolve(n.href())
	if n.href() == "" || u == nil || !address.SameOrigin(u, s.URL()) || !isOrdinary(u) {
		return nil
	}
	u.Fragment, u.RawFragment = "", ""
	return u
}

// isOrdinary reports whether u is short enough to be worth taking apart.
func isOrdinary(u *url.URL) bool {
	return len(u.Path)+len(u.RawQuery) <= 2048 && strings.Count(u.Path, "/") <= 24
}

func (s *sourcePage) title() string {
	if n := s.tree.first(func(n *node) bool { return n.is(atom.Title) }); n != nil {
		return n.text()
	}
	return ""
}

var titleSeparator = text.Pattern(`\s+(?:[-–—|·:»>/]|::)\s+|\s*[|｜]\s*`)

// shortTitle returns the first part of the title, which names the page.
func (s *sourcePage) shortTitle() string {
	if s.tree == nil {
		return ""
	}
	return strings.NewReplacer("“", "", "”", "").Replace(text.Line(titleSeparator().Split(s.title(), 2)[0], 40))
}

// siteTitle returns the site's name, which titles usually end with.
func (s *sourcePage) siteTitle() string {
	if s.tree == nil {
		return ""
	}
	parts := titleSeparator().Split(s.title(), -1)
	return text.Line(cmp.Or(s.meta("og:site_name"), parts[len(parts)-1]), 60)
}

func (s *sourcePage) meta(property string) string {
	if n := s.tree.first(func(n *node) bool { return n.is(atom.Meta) && n.attr("property") == property }); n != nil {
		return n.attr("content")
	}
	return ""
}

// setCharset makes op send its text as the page's own forms and links do.
func (s *sourcePage) setCharset(op *spec.Operation) {
	if s.tree != nil && !strings.HasPrefix(s.Charset(), "utf-") {
		op.Body = &spec.Body{Charset: s.Charset()}
	}
}

// textFields read any page of the site as a title and its text, for pages that
// were not seen.
func (s *sourcePage) textFields() (fields []spec.HTMLField, region string) {
	region = "body"
	for _, selector := range []string{"main", "[role=main]", "#content", "#main"} {
		if found := s.tree.root().find(selector); len(found) == 1 && (s.list == nil || found[0].holds(s.list.records[0])) {
			region = selector
			break
		}
	}
	return []spec.HTMLField{{Name: "title", Selector: "title"}, {Name: "body", Selector: region, Required: true}}, region
}
